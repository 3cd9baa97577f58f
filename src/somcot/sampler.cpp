#include "src/somcot/sampler.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "src/base/arithmetic_scope.hpp"
#include "src/base/errors.hpp"
#include "src/base/execution.hpp"
#include "src/distance/occupancy.hpp"
#include "src/transport/integer_law.hpp"

namespace couplet::somcot {
namespace {

constexpr std::uint64_t kLastWord = std::numeric_limits<std::uint64_t>::max();
/// A word this far from both ends of a transition's range decides it.
constexpr std::uint64_t kSafeDistance = 4;

/// Makes the chain that of a log with these counts.
void set_counts(Chain& chain, const Matrix<std::uint64_t>& counts) {
  chain = {
      .states = chain.states, .rows = std::vector<SparseLaw>(chain.states), .start = chain.start, .empirical = true};
  for (std::size_t x = 0; x < chain.states; ++x) {
    const std::uint64_t visits = chain.visits.emplace_back(std::reduce(counts.row(x).begin(), counts.row(x).end()));
    for (std::size_t next = 0; next < chain.states; ++next) {
      if (counts(x, next) > 0) chain.rows[x].push_back({next, fraction(counts(x, next), visits)});
    }
  }
}

}  // namespace

TransitionSampler::TransitionSampler(const Instance& instance, std::size_t side) : instance_(&instance), side_(side) {
  const Chain& chain = instance.chain(side);
  const Occupancy found = enclosed_occupancy(chain, instance.discount(), 65);
  // Each mass is cut at 2^−128, so all of the cuts together are far below one unit of 2^−64.
  Integer before;
  for (std::size_t x = 0; x < chain.states; ++x) {
    for (const auto& [next, probability] : chain.rows[x]) {
      transitions_.push_back({static_cast<std::uint32_t>(x), static_cast<std::uint32_t>(next)});
      starts_.push_back(std::min<Integer>(before >> 64, kLastWord).convert_to<std::uint64_t>());
      before += bicausal::fixed_point(found.mass[x] * probability, 128);
    }
  }
  starts_.push_back(kLastWord);
}

BySide<std::uint32_t> TransitionSampler::draw(std::uint64_t word, std::uint64_t seed, std::uint64_t stream) const {
  // A binary search with no branch to mispredict.
  std::size_t i = 0;
  for (std::size_t length = transitions_.size(); length > 1; length -= length / 2) {
    i += starts_[i + length / 2] <= word ? length / 2 : 0;
  }
  const bool decided = word - starts_[i] >= kSafeDistance && starts_[i + 1] - word >= kSafeDistance;
  return transitions_[decided ? i : decide_exactly(word, Random(seed, stream))];
}

std::size_t TransitionSampler::decide_exactly(std::uint64_t word, Random further) const {
  const Matrix<Rational> nu = instance_->nu(side_);
  Rational width = times_power_of_two(1, -64);
  Rational low = width * word;  // low ≤ U < low + width
  Rational cumulative;
  for (std::size_t i = 0;; ++i) {
    cumulative += nu(transitions_[i][0], transitions_[i][1]);
    while (low < cumulative && cumulative < low + width) {
      width = times_power_of_two(width, -64);
      low += width * further.next();
    }
    if (low < cumulative) return i;
  }
}

SampleStream::SampleStream(const Instance& instance, const std::vector<OccupancySample>* given, std::uint64_t seed,
                           std::size_t batch)
    : given_(given), seed_(seed), random_(seed), batch_(batch) {
  if (given != nullptr) return;
  if (!instance.has_kernels()) {
    throw ProblemError(
        "x or y: a chain has only a number of states, so nothing can be drawn from it; give its \"transition\", or "
        "give " +
        setting("occupancy-samples"));
  }
  for (const std::size_t side : kSides) samplers_.emplace_back(instance, side);
}

std::span<const OccupancySample> SampleStream::next() {
  if (given_ != nullptr) {
    taken_ += batch_.size();
    return std::span(*given_).subspan(taken_ - batch_.size(), batch_.size());
  }
  for (OccupancySample& sample : batch_) {
    ++taken_;
    const auto [x, x_next] = samplers_[kX].draw(random_.next(), seed_, 2 * taken_);
    const auto [y, y_next] = samplers_[kY].draw(random_.next(), seed_, 2 * taken_ + 1);
    sample = {x, x_next, y, y_next};
  }
  return batch_;
}

ConfidenceInterval confidence_from_samples(const Instance& instance, const RunPlan& plan, const Rational& delta) {
  const ArithmeticScope arithmetic;
  DistanceProblem problem = instance.problem();
  const bool are_both_known = instance.has_kernels() && !problem.x.empirical && !problem.y.empirical;
  const BySide<Chain*> chains = {&problem.x, &problem.y};
  BySide<Matrix<std::uint64_t>> counts;
  std::vector<std::size_t> counted;
  for (const std::size_t side : kSides) {
    if (chains[side]->has_kernel() && !are_both_known) continue;
    counted.push_back(side);
    counts[side] = Matrix<std::uint64_t>(chains[side]->states, chains[side]->states);
  }
  SampleStream stream(instance, plan.samples, plan.seed, plan.batch);
  for (std::uint64_t k = 0; k < plan.rounds && !counted.empty(); ++k) {
    throw_if_interrupted();
    for (const OccupancySample& sample : stream.next()) {
      for (const std::size_t side : counted) {
        const auto [x, next] = transition_of(sample, side);
        ++counts[side](x, next);
      }
    }
  }
  for (const std::size_t side : counted) set_counts(*chains[side], counts[side]);
  return confidence_interval(problem, delta);
}

}  // namespace couplet::somcot

std::vector<couplet::OccupancySample> couplet::somcot_samples(const DistanceProblem& problem,
                                                              const SomcotOptions& options) {
  const ArithmeticScope arithmetic;
  const somcot::Instance instance(problem);
  const somcot::RunPlan plan = plan_of(instance, options);
  const double count = static_cast<double>(plan.rounds) * static_cast<double>(plan.batch);
  require_within(Limit::memory_bytes, 4 * count * sizeof(OccupancySample), "keeping the samples");
  somcot::SampleStream stream(instance, plan.samples, plan.seed, plan.batch);
  std::vector<OccupancySample> samples;
  samples.reserve(plan.rounds * plan.batch);
  for (std::uint64_t k = 0; k < plan.rounds; ++k) {
    throw_if_interrupted();
    std::ranges::copy(stream.next(), std::back_inserter(samples));
  }
  return samples;
}
