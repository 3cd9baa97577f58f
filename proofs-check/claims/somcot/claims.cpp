#include "proofs-check/claims/somcot/claims.hpp"

#include <algorithm>

namespace couplet::somcot {
namespace {

bool samples_are_possible(const Instance& instance, const RunPlan& plan) {
  if (plan.samples == nullptr || !instance.has_kernels()) return true;
  const auto is_possible = [&](std::size_t side, std::size_t state, std::size_t next) {
    return !instance.visits(side)[state].is_zero() &&
           std::ranges::binary_search(instance.chain(side).rows[state], next, {}, &Atom::state);
  };
  return std::ranges::all_of(std::span(*plan.samples).first(plan.rounds * plan.batch), [&](const OccupancySample& one) {
    return is_possible(kX, one.x, one.x_next) && is_possible(kY, one.y, one.y_next);
  });
}

RunView run_view(const CheckpointView& view) {
  const RunPlan& plan = view.plan;
  const Instance& instance = view.average.value().instance();
  RunView run{instance.shape(),
              instance.h(),
              plan.rounds,
              view.delta,
              {},
              plan.schedule.is_the_theorems(),
              samples_are_possible(instance, plan),
              plan.samples != nullptr,
              plan.batch,
              instance.digits()};
  if (instance.has_kernels()) run.error = abs(view.estimate - view.average->distance());
  return run;
}

}  // namespace

std::vector<Claim> point_claims() { return {proposition1(), lemma2(), lemma2_sharp(), lemma1()}; }

std::vector<Claim> all_claims() {
  std::vector<Claim> claims = point_claims();
  claims.insert(claims.end(), {regret(), theorem1()});
  return claims;
}

std::vector<Check> sides_at(const CheckpointView& view, const Claim& claim) {
  const PointView& average = view.average.value();
  if (claim.is_about<PointView>()) return claim.sides_on(average);
  if (claim.is_about<RunView>() && view.rounds == view.plan.rounds) return claim.sides_on(run_view(view));
  if (!claim.is_about<RegretView>() || !view.sampled) return {};
  const Plays* expected = view.expected ? &*view.expected : nullptr;
  return claim.sides_on(RegretView{average, view.average_error, view.rounds, view.steps, *view.sampled, expected});
}

}  // namespace couplet::somcot
