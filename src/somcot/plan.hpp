// What a user asks of a SOMCOT run, and the checked plan and step sizes that follow from it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/numeric/kernels/exact_doubles.hpp"
#include "src/somcot/instance.hpp"

namespace couplet {

struct SomcotOptions {
  /// By default as many as the given samples last; else 10,000, or 200 with `certify_iterates`.
  std::optional<std::uint64_t> iterations{};
  std::uint64_t seed = 0;
  /// `batch` for each round, in place of draws from the seed.
  std::optional<std::vector<OccupancySample>> samples{};
  /// "theorem", or "decaying" for η_k = η/√(1 + decay·k). Either may be followed by settings of eta, eta_x, eta_y,
  /// beta, beta_x, beta_y and decay, as in "decaying,eta=2,decay=0.01".
  std::string steps = "theorem";
  std::uint64_t batch = 1;
  Rational delta = Rational(1) / 20;  ///< the confidence interval and Theorem 1 may each fail so often
  /// Rounds after which the average is checked, beside the last. By default 1, 10, 100 and so on.
  std::vector<std::uint64_t> checkpoints{};
  bool certify_iterates = false;  ///< enclose the algorithm's true iterates, and check the regret bounds
  bool iterates = false;
  bool claims = true;
};

/// The samples that a run uses under these options, in order.
std::vector<OccupancySample> somcot_samples(const DistanceProblem& problem, const SomcotOptions& options);

namespace somcot {

/// That side's (state, next state).
inline BySide<std::size_t> transition_of(const OccupancySample& sample, std::size_t side) {
  return {side == kX ? sample.x : sample.y, side == kX ? sample.x_next : sample.y_next};
}

/// Round k uses η/√(1 + decay·k) for μ and likewise for λ. The steps of α and V stay constant.
struct Steps {
  Real mu;              ///< η
  BySide<Real> lambda;  ///< η_X and η_Y
  BySide<Real> alpha;   ///< β_X and β_Y
  Real v;               ///< β
  Rational decay;
};

struct Schedule {
  bool decaying = false;
  std::map<std::string, Rational> settings{};  ///< by name; `eta` and `beta` also stand for those of the two sides

  [[nodiscard]] bool is_the_theorems() const { return !decaying && settings.empty(); }
};

/// "theorem" or "decaying", then any settings, as in "decaying,eta=2,decay=0.01". Throws InputError.
Schedule parse_schedule(std::string_view text);

/// The theorem's steps are, for K rounds and h = 1 − γ,
///   η = h √(ln(n²m²)/K)   η_X = h √(n ln m / K)   β = √(nm/K) / h   β_X = √(n²m/K) / h,   and Y mirrors X.
Steps steps_of(const Schedule& schedule, const PairGrid& shape, const Rational& h, std::uint64_t rounds,
               Bits precision);

struct RunPlan {
  std::uint64_t rounds = 1;                  ///< K ≥ 1; round 1 is the uniform start
  std::vector<std::uint64_t> checkpoints{};  ///< rounds before the last at which to report as well, increasing
  Schedule schedule{};
  std::size_t batch = 1;
  std::uint64_t seed = 0;
  const std::vector<OccupancySample>* samples = nullptr;  ///< if not null, rounds × batch of them replace the draws
  bool whole_average = false;                             ///< also Checkpoint::average
  bool plays = false;  ///< in enclosures, and with `whole_average`: also Checkpoint::sampled and Checkpoint::expected
  Instructions instructions = fastest_instructions();
};

/// The plan points to the options' samples. Throws InputError.
RunPlan plan_of(const Instance& instance, const SomcotOptions& options);

}  // namespace somcot
}  // namespace couplet
