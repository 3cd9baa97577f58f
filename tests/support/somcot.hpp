// Short ways for tests to run SOMCOT and to read its checks.
#pragma once

#include <algorithm>

#include "proofs-check/claims/somcot/claims.hpp"
#include "src/somcot/run.hpp"
#include "src/somcot/sampler.hpp"
#include "tests/oracles/dense_somcot.hpp"

namespace couplet::test {

/// The last checkpoint of run_in_doubles or run_enclosed.
template <class Run>
somcot::Checkpoint last_checkpoint(Run run, const somcot::Instance& instance, const somcot::RunPlan& plan) {
  somcot::Checkpoint last;
  run(instance, plan, [&](somcot::Checkpoint& checkpoint) {
    last = std::move(checkpoint);
    return true;
  });
  return last;
}

inline std::vector<OccupancySample> samples_of(const somcot::Instance& instance, const somcot::RunPlan& plan) {
  somcot::SampleStream stream(instance, nullptr, plan.seed, plan.rounds * plan.batch);
  const std::span<const OccupancySample> samples = stream.next();
  return {samples.begin(), samples.end()};
}

inline Verdict worst_verdict(const std::vector<Check>& checks) {
  return checks.empty() ? Verdict::not_applicable : std::ranges::min(checks, {}, &Check::verdict).verdict;
}

inline bool is_confirmed(const std::vector<Check>& checks) {
  return worst_verdict(checks) == Verdict::holds || worst_verdict(checks) == Verdict::consistent;
}

inline std::vector<Check> check_regrets(const Claim& claim, const somcot::Instance& instance,
                                        const somcot::RunPlan& plan, const somcot::Checkpoint& checkpoint) {
  const somcot::PointView view(instance, *checkpoint.average);
  const somcot::Steps steps = somcot::steps_of(plan.schedule, instance.shape(), instance.h(), plan.rounds, 200);
  return claim.check(somcot::RegretView{view, checkpoint.average_error, checkpoint.rounds, steps, *checkpoint.sampled,
                                        checkpoint.expected ? &*checkpoint.expected : nullptr});
}

/// The ℓ1 distance over all six variables, with the duals times h.
inline Rational distance_from_oracle(const somcot::Point& point, const DenseAverages& dense, const Rational& h) {
  Rational total;
  const auto add = [&](std::span<const Rational> ours, const Matrix<Rational>& theirs, const Rational& unit) {
    for (std::size_t i = 0; i < ours.size(); ++i) total += unit * abs(ours[i] - theirs.entries()[i]);
  };
  add(tabulate(dense.mu.rows(), dense.mu.rows(), point.mu).entries(), dense.mu, 1);
  add(point.lambda[somcot::kX], dense.lambda_x, 1);
  add(point.lambda[somcot::kY], dense.lambda_y, 1);
  add(point.dual.alpha[somcot::kX].entries(), dense.alpha_x, h);
  add(point.dual.alpha[somcot::kY].entries(), dense.alpha_y, h);
  add(point.dual.v, dense.v, h);
  return total;
}

}  // namespace couplet::test
