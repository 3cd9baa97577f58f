// The one driver of SOMCOT. It runs the algorithm, shows each checkpoint to an observer, and returns numbers.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "src/somcot/point_view.hpp"
#include "src/somcot/run.hpp"
#include "src/somcot/sampler.hpp"

namespace couplet {
namespace somcot {

/// One of the averaged variables, as results lay it out: the last index runs fastest.
struct AverageTable {
  std::string_view key;
  std::vector<std::size_t> sizes;
  std::function<Real(std::size_t entry)> at;
};

/// The first `rounds` rounds of a run, with costs scaled as in the Instance. That must outlive it.
struct CheckpointView {
  RunPlan plan;
  Steps steps;
  Rational delta;
  std::size_t index = 0;  ///< its place among the checkpoints
  std::uint64_t rounds = 0;
  Real estimate;                       ///< ⟨μ̄,c⟩
  std::optional<PointView> average{};  ///< with `claims` or `iterates`: a point within `average_error` of it, in ℓ1
  Rational average_error{};
  std::optional<Plays> sampled{};   ///< with `claims` and `certify_iterates`
  std::optional<Plays> expected{};  ///< the same, if the kernels are known

  /// occupancy[x][y][x′][y′], lambda_x[x][y] = λ_X(y|x), lambda_y[y][x] = λ_Y(x|y), alpha_x[x][x′][y],
  /// alpha_y[x][y][y′] and v[x][y]. They need `average`, and point into the view.
  [[nodiscard]] std::vector<AverageTable> tables() const;
};

/// False asks for more bits. A run of the true iterates then shows the same checkpoint again, up to twice.
using Observer = std::function<bool(const CheckpointView&)>;

}  // namespace somcot

/// The values at the average that the run means: see run.hpp. Costs are in the problem's own units.
struct SomcotCheckpoint {
  /// What takes the kernels to know.
  struct Accuracy {
    Real error;  ///< |estimate − d|
    Real gap;
    Real lower;                      ///< min L(·; ᾱ,V̄) ≤ d
    Real upper;                      ///< ⟨r(μ̄),c⟩ ≥ d
    somcot::BySide<Real> coherence;  ///< ∂C_X and ∂C_Y
    Real rounding;                   ///< ‖μ̄ − r(μ̄)‖₁
  };

  std::uint64_t k = 0;
  Real estimate;
  std::optional<Real> flow{};  ///< ∂F, with `claims`
  std::optional<Accuracy> accuracy{};
};

struct SomcotRun {
  somcot::RunPlan plan;
  somcot::Steps steps;
  std::vector<SomcotCheckpoint> checkpoints{};  ///< at least one
  std::optional<Real> distance{};               ///< d, with `claims` and both kernels
  /// The last checkpoint. A run that stopped early keeps it only with `iterates`.
  std::optional<somcot::CheckpointView> last{};
  std::string stopped{};  ///< if not empty: the limit or the interruption that ended the run
};

/// Each value has the instance's digits, but one that is 0 by some symmetry of the true iterates stays a tiny
/// enclosure of 0. The instance and the options must outlive the run. Throws LimitError if no checkpoint was reached.
SomcotRun solve_somcot(const somcot::Instance& instance, const SomcotOptions& options,
                       const somcot::Observer& observe = {});

}  // namespace couplet
