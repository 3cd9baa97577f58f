#include "src/somcot/run.hpp"

#include <bit>
#include <cmath>
#include <utility>

#include "src/base/errors.hpp"
#include "src/base/execution.hpp"
#include "src/somcot/couplings.hpp"
#include "src/somcot/doubles.hpp"
#include "src/somcot/rounding.hpp"
#include "src/somcot/sampler.hpp"
#include "src/somcot/totals.hpp"

namespace couplet::somcot {
namespace {

constexpr double kOperationsBetweenReports = 1 << 24;
/// Measured. A transition is held as a rational in the problem, in the instance and in the sampler's linear system.
constexpr double kBytesPerTransition = 600;
/// At a checkpoint a multiplier is held as a rational twice and as a whole number twice, with its line's marginal.
constexpr double kCopiesOfMultiplier = 8;

double operations_per_round(const PairGrid& shape, const RunPlan& plan) {
  const auto pairs = static_cast<double>(shape.pairs());
  const auto states = static_cast<double>(shape.states[kX] + shape.states[kY]);
  return pairs * (pairs + 8 * states) + static_cast<double>(plan.batch) * (100 + 8 * states) + 1000;
}

/// Below this, no sum of steps over any number of rounds overflows.
void require_finite_steps(const Steps& steps, const Rational& h) {
  for (const Real& step : {steps.mu / h, steps.lambda[kX] / h, steps.lambda[kY] / h, steps.v * h, steps.alpha[kX] * h,
                           steps.alpha[kY] * h, Real(steps.decay)}) {
    if (certainly_at_most(step, power(Rational(10), 100))) continue;
    throw InputError(setting("steps") +
                     ": η/(1 − γ), β(1 − γ) or the decay exceeds 1e100, too much for doubles; take less");
  }
}

template <class Block>
Checkpoint read_doubles(const Instance& instance, const RunPlan& plan, const Totals<Block>& totals,
                        Matrix<Integer> room) {
  if (totals.rounds == 1) return uniform_checkpoint(instance, plan);
  // Round 1 alone puts 1/(nm)² into every sum of μ, so this many places lose none of its bits.
  const Bits bits = 54 + 2 * static_cast<Bits>(std::bit_width(instance.shape().pairs()));
  const std::vector<Integer> weights = totals.state_weights(bits);
  const std::vector<Rational> state(weights.begin(), weights.end());
  Checkpoint checkpoint{totals.rounds, Rational(instance.cost_of(state) / sum(state))};
  if (plan.whole_average) checkpoint.average = totals.average(instance.h(), bits, std::move(room));
  return checkpoint;
}

template <Instructions Set>
void run_in_lanes(const Instance& instance, const RunPlan& plan, const Steps& steps, const CheckpointHandler& handle) {
  const PairGrid& shape = instance.shape();
  SampleStream samples(instance, plan.samples, plan.seed, plan.batch);
  Iteration iteration(instance, steps, Doubles<Set>(shape, plan.whole_average));
  Totals<Lanes<Set>> totals(shape, plan.whole_average);
  const auto between_reports =
      1 + static_cast<std::uint64_t>(kOperationsBetweenReports / operations_per_round(shape, plan));
  Matrix<Integer> room;
  auto checkpoint = plan.checkpoints.begin();
  for (std::uint64_t k = 1;; ++k) {
    totals.add_next(iteration, k == 1 ? std::span<const OccupancySample>() : samples.next());
    if (k == plan.rounds || (checkpoint != plan.checkpoints.end() && k == *checkpoint)) {
      iteration.settle(totals.mu);
      Checkpoint reached = read_doubles(instance, plan, totals, std::exchange(room, {}));
      handle(reached);
      if (k == plan.rounds) return;
      if (reached.average) room = std::move(reached.average->mu.weights);
      ++checkpoint;
    }
    if (k % between_reports == 0) report_progress("rounds", static_cast<double>(k), static_cast<double>(plan.rounds));
  }
}

}  // namespace

double bytes_to_run(const Instance& instance, const RunPlan& plan, Bits precision) {
  const PairGrid& shape = instance.shape();
  const auto pairs = static_cast<double>(shape.pairs());
  const double lines = pairs * static_cast<double>(shape.states[kX] + shape.states[kY]);
  const double number = precision == 0 ? sizeof(double) : sizeof(Interval) + 32 + static_cast<double>(precision) / 4;
  const std::size_t samples = plan.samples != nullptr ? 2 * plan.samples->size() : plan.batch;
  double bytes =
      (6 * lines + 100 * pairs) * number + 500 * pairs + static_cast<double>(samples) * sizeof(OccupancySample);
  bytes += kBytesPerTransition * (instance.transitions(kX) + instance.transitions(kY));
  if (!plan.whole_average) return bytes;
  const double integer = bytes_of_integer(precision);
  bytes += pairs * pairs * ((plan.plays ? 4 : 1) * number + integer);
  bytes += lines * (kMostRoundsWaiting * number + kCopiesOfMultiplier * integer);
  if (!instance.has_kernels()) return bytes;
  return bytes + bytes_to_round(instance, bits_to_round(instance)) + bytes_of_couplings(instance);
}

void require_affordable(const Instance& instance, const RunPlan& plan, Bits precision) {
  const std::string what =
      !plan.whole_average
          ? "SOMCOT"
          : fmt::format("SOMCOT with the whole average of μ, which a run with {} and without {} does not keep,",
                        setting("no-claims"), setting("iterates"));
  require_within(Limit::memory_bytes, bytes_to_run(instance, plan, precision), what);
  const double limbs = static_cast<double>(precision) / 64;
  const double each = precision == 0 ? 1 : 1000 + 50 * limbs * std::sqrt(limbs);
  require_within(Limit::operations,
                 each * operations_per_round(instance.shape(), plan) * static_cast<double>(plan.rounds), "SOMCOT");
}

Checkpoint uniform_checkpoint(const Instance& instance, const RunPlan& plan) {
  const PairGrid& shape = instance.shape();
  const std::size_t pairs = shape.pairs();
  Checkpoint checkpoint{1, Rational(sum(instance.cost()) / pairs)};
  if (!plan.whole_average) return checkpoint;
  Matrix<Integer> ones(pairs, pairs);
  parallel_for(pairs, 30 * static_cast<double>(pairs), [&](std::size_t s) { std::ranges::fill(ones.row(s), 1); });
  checkpoint.average =
      Point{{std::move(ones), Integer(pairs) * pairs},
            {std::vector(pairs, fraction(1, shape.states[kY])), std::vector(pairs, fraction(1, shape.states[kX]))},
            zero_dual(shape)};
  return checkpoint;
}

void run_in_doubles(const Instance& instance, const RunPlan& plan, const CheckpointHandler& handle) {
  const PairGrid& shape = instance.shape();
  require_affordable(instance, plan, 0);
  const Steps steps = steps_of(plan.schedule, shape, instance.h(), plan.rounds, 128);
  require_finite_steps(steps, instance.h());
  const auto run = plan.instructions == Instructions::avx512 ? run_in_lanes<Instructions::avx512>
                   : plan.instructions == Instructions::avx2 ? run_in_lanes<Instructions::avx2>
                                                             : run_in_lanes<Instructions::portable>;
  run(instance, plan, steps, handle);
}

}  // namespace couplet::somcot
