// Exact draws from the occupancy ν(x, x′) of a chain. A draw is the transition at which the cumulative sum of ν first
// exceeds a uniform real U, of which only as many bits are made as it takes to decide. That is the law of walking on
// with probability γ and then taking one more step, but it costs the same for any discount, and it depends on nothing
// but the seed and the exact ν.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "src/base/random.hpp"
#include "src/distance/confidence.hpp"
#include "src/somcot/plan.hpp"

namespace couplet::somcot {

class TransitionSampler {
 public:
  /// The instance must outlive it.
  TransitionSampler(const Instance& instance, std::size_t side);

  /// (x, x′) for the U whose first 64 bits are `word`. Any further bits are stream `stream` of the seed.
  [[nodiscard]] BySide<std::uint32_t> draw(std::uint64_t word, std::uint64_t seed, std::uint64_t stream) const;

 private:
  [[nodiscard]] std::size_t decide_exactly(std::uint64_t word, Random further) const;

  const Instance* instance_;
  std::size_t side_;
  std::vector<BySide<std::uint32_t>> transitions_;
  std::vector<std::uint64_t> starts_;  ///< 2^64 times the mass before each transition, to within 2
};

/// A run's samples, a minibatch at a time.
class SampleStream {
 public:
  /// Reads `given`, which must last, or if that is null draws from the seed. Throws InputError if a kernel is unknown.
  SampleStream(const Instance& instance, const std::vector<OccupancySample>* given, std::uint64_t seed,
               std::size_t batch);

  std::span<const OccupancySample> next();

 private:
  const std::vector<OccupancySample>* given_;
  std::uint64_t seed_;
  Random random_;
  std::vector<TransitionSampler> samplers_;
  std::vector<OccupancySample> batch_;
  std::uint64_t taken_ = 0;
};

/// What the plan's samples show of the true distance, whatever SOMCOT makes of them. They are counted for a chain that
/// has no kernel, and for two chains that are both known, whose kernels are then set aside. A logged chain keeps its
/// log: draws from its frequencies say nothing new, and given samples may repeat it.
ConfidenceInterval confidence_from_samples(const Instance& instance, const RunPlan& plan, const Rational& delta);

}  // namespace couplet::somcot
