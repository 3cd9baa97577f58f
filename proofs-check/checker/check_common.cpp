// What certificates of every kind are checked for: their claims, and their problem.
#include <algorithm>

#include "check.hpp"

namespace checker {
namespace {

Place inside(Place place, std::size_t index) {
  place.indices.push_back(index);
  return place;
}

template <class Value>
void same(const Value& a, const Value& b, const Place& place) {
  require(kSameProblem, truth(a == b), place);
}

template <class Value>
void same(const std::vector<Value>& a, const std::vector<Value>& b, const Place& place) {
  same(a.size(), b.size(), place);
  for (std::size_t i = 0; i < a.size() && i < b.size(); ++i)
    if (a[i] != b[i]) same(a[i], b[i], inside(place, i));
}

template <class Value>
void same(const std::map<std::size_t, Value>& a, const std::map<std::size_t, Value>& b, const Place& place) {
  for (const auto& [key, value] : a) same(value, b.contains(key) ? b.at(key) : Value{}, inside(place, key));
  for (const auto& [key, value] : b) same(a.contains(key), true, inside(place, key));
}

void same_parts(const BridgeProblem& a, const BridgeProblem& b) {
  same(a.mu, b.mu, {"mu"});
  same(a.nu, b.nu, {"nu"});
  same(a.form, b.form, {"reference"});
  same(a.matrices, b.matrices, {"reference.matrix"});
  same(a.parameter, b.parameter, {a.form == "cost" ? "reference.epsilon" : "reference.alpha"});
  same(a.interior_times, b.interior_times, {"reference.interior_times"});
  same(a.repeat, b.repeat, {"reference.repeat"});
  same(a.initial_coupling, b.initial_coupling, {"initial_coupling"});
}

void same_parts(const DistanceProblem& a, const DistanceProblem& b) {
  same(a.discount, b.discount, {"discount"});
  for (const std::size_t side : {0, 1}) {
    const std::string name = side == 0 ? "x" : "y";
    same(a.chains.at(side).states, b.chains.at(side).states, {name + ".states"});
    same(a.chains.at(side).rows, b.chains.at(side).rows, {name + ".transition"});
    same(a.chains.at(side).start, b.chains.at(side).start, {name + ".start"});
  }
  same(a.first_difference, b.first_difference, {"metric"});
  same(a.logs, b.logs, {"logs"});
  same(a.cost_form, b.cost_form, {"cost"});
  same(a.cost, b.cost, {"cost"});
  same(a.independent_starts, b.independent_starts, {"start_coupling"});
}

}  // namespace

// The main parts are compared first, so that a rejection names a number that differs.
void check_same_problem(const Problem& certified, Problem given) {
  // Only a confidence interval depends on where the rows came from.
  const auto* chains = std::get_if<DistanceProblem>(&certified);
  if (auto* other = std::get_if<DistanceProblem>(&given); other != nullptr && chains != nullptr && chains->logs.empty())
    other->logs.clear();
  std::visit(
      [&]<class Kind>(const Kind& problem) {
        if (std::holds_alternative<Kind>(given)) same_parts(problem, std::get<Kind>(given));
      },
      certified);
  same(certified, given, {"problem"});
}

void check_claim(const Claim& claim, const Real& lower, const Real& upper, const Place& place) {
  require(kClaimLower, at_most(from_literal(claim.lo, lower.exact.has_value()), lower), place);
  require(kClaimUpper, at_most(upper, from_literal(claim.hi, upper.exact.has_value())), place);
  if (claim.exact) {
    const Real value = from_literal(*claim.exact, true);
    require(kClaimExact, std::min(equal(value, lower), equal(value, upper)), place);
  }
}

}  // namespace checker
