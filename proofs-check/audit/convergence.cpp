#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "proofs-check/audit/audit.hpp"
#include "src/base/random.hpp"
#include "src/numeric/precision.hpp"

namespace couplet::audit {
namespace {

constexpr std::size_t kSeeds = 40;
constexpr std::size_t kSeedsAboveQuantile = 2;
/// The step sizes depend on K, so each K is a run of its own.
constexpr std::array<std::uint64_t, 4> kRounds = {4'000, 16'000, 64'000, 256'000};

DistanceProblem measured_instance() {
  const auto chain = [](const Rational& leave, const Rational& come_back) {
    return Chain{2, {{{0, 1 - leave}, {1, leave}}, {{0, come_back}, {1, 1 - come_back}}}, {{0, 1}}};
  };
  return {chain(fraction(1, 2), fraction(1, 4)), chain(fraction(1, 5), fraction(3, 5)), RewardCost{{0, 1}, {0, 1}},
          fraction(1, 2)};
}

/// |⟨μ̄,c⟩ − d| for each seed, in increasing order.
std::vector<Rational> sorted_errors(std::uint64_t rounds, Random& seeds) {
  std::vector<SomcotOptions> runs(kSeeds, {.iterations = rounds, .checkpoints = {rounds}, .claims = false});
  for (SomcotOptions& run : runs) run.seed = seeds.next();
  std::vector<Rational> errors(kSeeds);
  parallel_for(kSeeds, 500 * static_cast<double>(rounds), [&](std::size_t i) {
    const somcot::Instance instance(measured_instance());
    errors[i] = *abs(solve_somcot(instance, runs[i]).checkpoints.back().estimate - instance.distance()).exact();
  });
  std::ranges::sort(errors);
  return errors;
}

Interval fitted_exponent(const std::vector<Convergence::Row>& rows, int digits) {
  return with_enough_precision(bits_for_digits(digits) + 32, "the fitted exponent", [&](Bits bits) {
    Interval centre;
    for (const std::uint64_t k : kRounds) centre += log(Interval(k, bits)) / Interval(kRounds.size(), bits);
    Interval covariance;
    Interval variance;
    for (const Convergence::Row& row : rows) {
      const Interval x = log(Interval(row.rounds, bits)) - centre;
      covariance += x * log(Interval(row.mean_error, bits));
      variance += square(x);
    }
    const Interval slope = covariance / variance;
    return has_digits(slope, digits) ? std::optional(slope) : std::nullopt;
  });
}

}  // namespace

Convergence measure_convergence(const Claim& theorem, std::uint64_t seed, int digits) {
  Convergence found{measured_instance(), kSeeds, fraction(kSeedsAboveQuantile, kSeeds)};
  const somcot::Instance instance(found.instance);
  Random seeds(seed, UINT64_MAX);
  for (const std::uint64_t k : kRounds) {
    const std::vector<Rational> errors = sorted_errors(k, seeds);
    const Rational& quantile = errors[kSeeds - kSeedsAboveQuantile - 1];
    const std::vector<Check> checks =
        theorem.check(somcot::RunView{instance.shape(), instance.h(), k, found.delta, quantile});
    found.ledger.record(theorem, checks, fmt::format("k = {}", k));
    found.rows.push_back({k, sum(errors) / kSeeds, quantile, checks.front().right});
  }
  found.fitted_exponent = fitted_exponent(found.rows, digits);
  return found;
}

}  // namespace couplet::audit
