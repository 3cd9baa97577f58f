// Each grades those keys of the gradebook's output that it knows.
#pragma once

#include <map>
#include <memory>

#include "proofs-check/compare/grade.hpp"

namespace couplet::compare {

/// A value that is made when first asked for. Copies share it.
template <class Value>
using Lazy = std::function<const Value&()>;

auto lazily(auto make) {
  return [make, kept = std::make_shared<std::optional<decltype(make())>>()]() -> const auto& {
    return *kept ? **kept : kept->emplace(make());
  };
}

/// For telling one kind of law from another, in any arithmetic.
inline bool is_about_one(const Rational& mass) { return abs(mass - 1) < fraction(1, 10'000); }

/// Up to here the excess cost of a coupling kernel is exact.
inline constexpr std::size_t kMostPairsWithExactExcess = 36;

/// The unit of the default atol for a cost: the largest, if that is between 0 and 1.
Rational cost_unit(const DistanceProblem& problem);

/// Null unless the reference is given by the matrices of its steps.
auto* steps_of(auto& problem) {
  auto* markov = std::get_if<MarkovReference>(&problem.reference);
  auto* steps = markov != nullptr ? std::get_if<Transitions>(&markov->steps) : nullptr;
  return steps != nullptr ? &steps->matrices : nullptr;
}

/// couplet's own comes first. The problem and the quantities must outlive them.
std::vector<Convention> bridge_conventions(const BridgeProblem& problem, const std::vector<Quantity>& all, int digits);
/// The description of one of them.
inline constexpr std::string_view kCountsFromOne = "k starts at 1, not 0";

/// optimum, its two costs, constants, iterates, last_coupling and sharp_rate.
void grade_bridge_output(const BridgeProblem& problem, Gradebook& book);

/// distance, total_cost and pairs, then the two below.
void grade_distance_output(const DistanceProblem& problem, bool is_first_try, Gradebook& book);

/// coupling_kernel, by its marginals and its cost.
void grade_coupling_kernel(const DistanceProblem& problem, const Real& distance, Gradebook& book);

/// estimate, checkpoints, occupancy, and the other variables of a SOMCOT state. It calls `distance` only if it must.
void grade_somcot_output(const DistanceProblem& problem, const Lazy<Real>& distance, Gradebook& book);

/// Those of occupancy, lambda_x, lambda_y, alpha_x, alpha_y and v that an output has.
using SomcotState = std::map<std::string, Quantity>;

enum class Role : std::uint8_t {
  optimum,      ///< its residuals and its cost are graded too
  replayed,     ///< it has been graded number by number
  unknown_run,  ///< nothing says what it should be
};

/// Grades that each variable lies in its domain and that the estimate is ⟨μ,c⟩, and checks Lemmas 1 and 2.
/// It needs the occupancy.
void grade_somcot_state(const DistanceProblem& problem, const SomcotState& tables,
                        const std::optional<Quantity>& estimate, Role role, Gradebook& book);

}  // namespace couplet::compare
