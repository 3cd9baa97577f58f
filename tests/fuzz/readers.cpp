// A libFuzzer target over all the readers. An input is an extension on a line of its own, then the bytes of a file,
// which is tried in each part that such a file can play. A refusal must be one line, and a problem that is accepted
// must be written and read back unchanged, with no adjustment.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iostream>

#include "src/base/errors.hpp"
#include "src/base/execution.hpp"
#include "src/formats/arrays.hpp"
#include "src/formats/json.hpp"
#include "src/formats/problem_reader.hpp"
#include "src/formats/problem_writer.hpp"
#include "src/formats/samples.hpp"

namespace fuzzing {
namespace {

using namespace couplet;

void require(bool condition, std::string_view what) {
  if (condition) return;
  std::cerr << what << '\n';
  std::abort();
}

void attempt(const std::function<void()>& read) {
  try {
    read();
  } catch (const InputError& error) {
    require(std::string_view(error.what()).find_first_of("\r\n") == std::string_view::npos, error.what());
  } catch (const LimitError&) {
    return;
  }
}

std::string as_text(const Problem& problem) {
  return to_json_text(std::visit([](const auto& either) { return problem_to_json(either); }, problem));
}

void read_and_write(const Json& tree) {
  std::string text;
  attempt([&] { text = as_text(read_problem(tree, {})); });
  if (text.empty()) return;
  try {
    const Problem again = read_problem(parse_json(text, ""), {});
    require(as_text(again) == text && std::visit([](const auto& either) { return either.adjustments.empty(); }, again),
            text);
  } catch (const LimitError&) {
    return;
  }
}

/// So that a mutated problem names no file outside the working directory.
bool leaves_the_folder(const Json& node) {
  if (const std::string* text = node.string()) return text->starts_with('/') || text->find("..") != std::string::npos;
  if (node.array() != nullptr) return std::ranges::any_of(*node.array(), leaves_the_folder);
  return node.members() != nullptr && std::ranges::any_of(*node.members(), leaves_the_folder, &Json::Member::second);
}

std::string distance(std::string_view x, std::string_view cost) {
  return fmt::format(R"({{"problem": "distance", "normalize": true, "discount": 0.5, "x": {}, "cost": {},
                         "y": {{"transition": [[1, 1], [0, 1]], "labels": {{"init": [0]}}}}}})",
                     x, cost);
}

std::string bridge(std::string_view rest) {
  return fmt::format(R"({{"problem": "bridge", "normalize": true, "nu": [1, 1], {}}})", rest);
}

/// Problems in which @ stands for the file.
std::vector<std::string> parts_played(const std::string& extension) {
  const std::string by_label = R"({"labels": ["init"]})";
  const std::string as_rewards = distance(R"({"states": ["a", "b", "c"]})", R"({"x": "@", "y": [0, 1]})");
  const std::string as_chain = distance(R"({"transition": "@", "labels": {"init": [0]}})", by_label);
  if (extension == "lab") return {distance(R"({"states": 3, "labels": "@"})", by_label)};
  const std::string as_log = distance(R"({"observed": "@", "labels": {"init": []}})", by_label);
  if (extension == "tra" || extension == "mtx") return {as_chain};
  if (extension == "drn") return {distance(R"({"transition": "@"})", by_label), as_rewards};
  if (extension == "srew")
    return {as_rewards, bridge(R"("mu": "@", "reference": {"family": "uniform", "alpha": 1, "interior_times": 1})")};
  if (extension == "npy")
    return {as_chain, as_rewards, as_log, bridge(R"("mu": [1, 1], "reference": {"transitions": "@"})")};
  return {as_chain,
          as_rewards,
          as_log,
          distance(R"({"observed": "@"})", R"({"x": [0, 1, 2], "y": [0, 1]})"),
          distance(R"({"observed": "@", "states": ["a", "b", "1"]})", R"({"x": [0, 1, 2], "y": [0, 1]})"),
          bridge(R"("mu": [1, 1], "reference": {"cost": "@", "epsilon": 1}, "initial_coupling": "@")")};
}

void read_file_in_every_part(const std::string& extension, std::string_view bytes) {
  const std::string name = "input." + extension;
  std::ofstream(name, std::ios::binary) << bytes;
  for (std::string problem : parts_played(extension)) {
    while (problem.find('@') != std::string::npos) problem.replace(problem.find('@'), 1, name);
    read_and_write(parse_json(problem, ""));
  }
  attempt([&] { read_foreign_array(formats::Field(name, {}), {.shape = {2, 2}}); });
  if (extension == "csv") attempt([&] { read_occupancy_samples(name, {.x = {.states = 3}, .y = {.states = 2}}); });
}

Execution small_limits() {
  Execution settings;
  settings.threads = 1;
  for (const auto& [which, value] : {std::pair(Limit::literal_digits, 500), std::pair(Limit::states, 100),
                                     std::pair(Limit::pairs, 2'000), std::pair(Limit::memory_bytes, 10'000'000)}) {
    settings.limits.at(static_cast<std::size_t>(which)).value = value;
  }
  return settings;
}

void read_input(std::string_view input) {
  const ExecutionScope scope(small_limits());
  const std::string extension(input.substr(0, input.find('\n')));
  const std::string_view bytes = input.substr(std::min(extension.size() + 1, input.size()));
  constexpr std::array kExtensions{"csv", "npy", "tra", "lab", "srew", "drn", "mtx"};
  if (std::ranges::count(kExtensions, extension) == 1) read_file_in_every_part(extension, bytes);
  if (extension != "json") return;
  Json tree;
  attempt([&] { tree = parse_json(bytes, "input"); });
  if (leaves_the_folder(tree)) return;
  read_and_write(tree);
  attempt([&] { read_foreign_array(formats::Field(tree, {})); });
}

}  // namespace
}  // namespace fuzzing

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  fuzzing::read_input(std::string(data, data + size));
  return 0;
}
