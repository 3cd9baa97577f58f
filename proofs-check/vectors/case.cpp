#include "proofs-check/vectors/case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "src/base/execution.hpp"

namespace couplet::vectors {
namespace {

std::vector<std::string> parts_of(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    parts.emplace_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(parts.back().size() + 1, text.size()));
  }
  return parts;
}

}  // namespace

Json new_case(std::string_view solver, std::string_view name, std::string_view verdict, std::string_view flags) {
  throw_if_interrupted();
  const std::vector<std::string> names = parts_of(flags, ' ');
  return Json::object({{"id", fmt::format("{}/{}", solver, name)},
                       {"solver", solver},
                       {"verdict", verdict},
                       {"flags", json_list(names)}});
}

Json forged_case(std::string_view condition, std::size_t place, Json problem, Json certificate) {
  constexpr std::array<std::string_view, 3> kPlaces = {"first", "middle", "last"};
  Json node = new_case(*certificate.at("certificate").string(),
                       fmt::format("forged-{}-{}", condition, kPlaces.at(place)), "forged", "unchecked-condition");
  node.set("problem", std::move(problem));
  node.set("expected", Json::object({{"status", 1}, {"condition", condition}}));
  node.set("certificate", std::move(certificate));
  return node;
}

Random random_for(std::string_view name) {
  std::uint64_t seed = 0;
  for (const char letter : name) seed = Random(seed, static_cast<unsigned char>(letter)).next();
  return Random(seed);
}

Json& node_at(Json& root, std::string_view path) {
  Json* node = &root;
  for (const std::string& step : parts_of(path, '/')) {
    if (Json::Array* elements = node->array()) {
      node = &elements->at(std::stoul(step));
    } else if (node->find(step) == nullptr) {
      node = &node->set(step, Json());
    } else {
      node = &std::ranges::find(*node->members(), step, &Json::Member::first)->second;
    }
  }
  return *node;
}

}  // namespace couplet::vectors
