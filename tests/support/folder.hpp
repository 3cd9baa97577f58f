// A temporary folder of input files, and the problems and refusals that reading them gives.
#pragma once

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "src/base/errors.hpp"
#include "src/formats/json.hpp"
#include "src/formats/problem_reader.hpp"

namespace couplet::test {

class Folder {
 public:
  Folder() : path_((std::filesystem::temp_directory_path() / "couplet-XXXXXX").string()) {
    REQUIRE(mkdtemp(path_.data()) != nullptr);
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() { std::filesystem::remove_all(path_); }

  [[nodiscard]] std::string path(std::string_view name) const { return fmt::format("{}/{}", path_, name); }
  [[nodiscard]] Origin origin() const { return {.folder = path_, .name = "p.json"}; }
  void write(std::string_view name, std::string_view bytes) const { std::ofstream(path(name)) << bytes; }

  /// The problem with these members, and with the `defaults` that it does not mention.
  [[nodiscard]] Problem read(std::string_view defaults, std::string_view members) const {
    Json root = parse_json(defaults, "defaults");
    const Json given = parse_json(fmt::format("{{{}}}", members), "p.json");
    for (const auto& [key, value] : *given.members()) root.set(key, value);
    return read_problem(root, origin());
  }

  [[nodiscard]] DistanceProblem distance(std::string_view members) const {
    return std::get<DistanceProblem>(
        read(R"({"problem": "distance", "discount": 0.9, "cost": {"x": [0, 1], "y": [0, 1]},
        "x": {"transition": [[0, 1], [1, 0]]}, "y": {"transition": [[0.5, 0.5], [0, 1]]}})",
             members));
  }

  [[nodiscard]] BridgeProblem bridge(std::string_view members) const {
    return std::get<BridgeProblem>(read(R"({"problem": "bridge", "mu": [0.5, 0.5], "nu": [0.25, 0.75],
        "reference": {"family": "uniform", "alpha": 0.5, "interior_times": 1}})",
                                        members));
  }

 private:
  std::string path_;
};

/// Checks that `read` is refused in one line, with a remedy after a semicolon, that holds `part`.
template <class Error = InputError>
void check_refusal(const std::function<void()>& read, std::string_view part) {
  std::string message = "(accepted)";
  try {
    read();
  } catch (const Error& error) {
    message = error.what();
  }
  INFO(message, " should hold: ", part);
  CHECK(message.find(part) != std::string::npos);
  CHECK(message.find("; ") != std::string::npos);
  CHECK(message.find('\n') == std::string::npos);
}

/// "1/4 3/4".
inline std::string written(std::span<const Rational> vector) {
  std::string text;
  for (const Rational& entry : vector) text += (text.empty() ? "" : " ") + to_string(entry);
  return text;
}

/// "0:1/4 1:3/4 | 1:1".
inline std::string written(const std::vector<SparseLaw>& laws) {
  std::string text;
  for (const SparseLaw& law : laws) {
    if (&law != laws.data()) text += " |";
    for (const Atom& atom : law) text += fmt::format(" {}:{}", atom.state, to_string(atom.mass));
  }
  return text.erase(0, 1);
}

}  // namespace couplet::test
