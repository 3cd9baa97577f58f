#include "proofs-check/vectors/case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/split.hpp>

#include "src/base/execution.hpp"

namespace couplet::vectors {
namespace {

std::vector<std::string> parts_of(std::string_view text, char separator) {
  std::vector<std::string> parts;
  return boost::split(parts, text, [separator](char letter) { return letter == separator; });
}

}  // namespace

Json new_case(std::string_view solver, std::string_view name, std::string_view verdict, std::string_view flags) {
  throw_if_interrupted();
  return Json::object({{"id", fmt::format("{}/{}", solver, name)},
                       {"solver", solver},
                       {"verdict", verdict},
                       {"flags", json_list(parts_of(flags, ' '))}});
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

Json flag_meanings() {
  return Json::object({
      {"underflow", "The kernel is formed in doubles, where its small entries become 0."},
      {"overflow", "An exponential is formed before its largest exponent is subtracted."},
      {"epsilon-in-log", "A probability p enters as log(p + 1e-20)."},
      {"zero-mass", "A state or an entry without mass meets 0/0 or 0 log 0."},
      {"single-precision", "The problem's numbers pass through 32-bit floats."},
      {"early-stopping", "The optimum or the distance is read after a fixed 100 sweeps."},
      {"ties", "The transport simplex stops at a pivot that moves no mass."},
      {"false-zero", "A distance below 1e-9 is reported as 0."},
      {"transposed-index", "A matrix is read by columns, or a sample (x, x') as (x', x)."},
      {"duplicated-index",
       "One index stands for two: every step has the first matrix, the second chain's row is that of x and not of y, "
       "or a sample (x, x') is read as (x, x)."},
      {"off-by-one", "N interior times give N steps and not N + 1, or an average is taken after each round's update."},
      {"ignored-repeat", "A step is its matrix, and not the power that repeat asks for."},
      {"ignored-start", "IMF starts from the independent coupling, or the chains from state 0, whatever is given."},
      {"reversed-kl", "The two arguments of the divergence are exchanged."},
      {"independent-coupling", "The successors are coupled independently, and not optimally."},
      {"unscaled-distance", "The distance lacks its factor 1 - discount."},
      {"wrong-metric", "The discounted sum is computed where the first difference is asked for."},
      {"unscaled-cost", "SOMCOT runs on a cost above 1 without scaling it."},
      {"fresh-values", "SOMCOT's dual step reads the new occupancy, and not that of the same round."},
      {"last-iterate", "SOMCOT's estimate is that of the last iterate, and not of the average."},
      {"no-clipping", "SOMCOT's dual variables are not kept within their radii."},
      {"summed-batch", "The samples of a minibatch are summed, and not averaged."},
      {"unchecked-law", "A vector or a row that is no probability law is accepted."},
      {"unchecked-support", "A reference with a zero where it must be positive is accepted."},
      {"unchecked-size", "Arrays or states that do not fit each other are accepted."},
      {"unchecked-range", "A parameter or a cost outside its range is accepted."},
      {"unchecked-number", "Something that is no finite number is accepted as one."},
      {"unchecked-key", "A key that is unknown, or that this solver cannot honour, is passed over."},
      {"unchecked-condition", "A checker omits the case's condition, at least at this index."},
  });
}

}  // namespace couplet::vectors
