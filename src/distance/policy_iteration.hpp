// Policy iteration, as Newton's method on the exact residual of the fixed-point equation D = T D.
//
// The estimate V is in fixed point, and exact on settled pairs. A sweep solves every transport exactly, which gives T V
// − V. T is monotone and T(V + k) ≤ T V + γk for a constant k ≥ 0, so after every sweep
//   V − max(V − T V, 0) / h  ≤  D  ≤  V + max(T V − V, 0) / h.
// Floats only propose the next V.
#pragma once

#include <optional>
#include <vector>

#include "src/distance/corrector.hpp"
#include "src/distance/policy.hpp"
#include "src/distance/relative_margin.hpp"

namespace couplet::bicausal {

/// D / unit lies from (1 − share) values − below to (1 + share) values + above, on the open pairs. The policy's own
/// cost lies there too.
struct Estimate {
  std::vector<Integer> values;
  Integer below;
  Integer above;
  Rational unit;
  /// At the discount 1 or with a share, where values + above need not satisfy Bellman's inequality: a table that does.
  std::vector<Integer> upper{};
  Rational share{};  ///< 0 unless the last step was a relative one
};

/// For a number of places below 2^20.
inline constexpr Bits kRelativeRestBits = 26;

class PolicyIteration {
 public:
  enum class Task : std::uint8_t {
    distance,
    /// Keeps the policy, and takes the cost to be 1 outside the zero set. That gives 1 − E γ^T, for the time T at which
    /// the policy enters the zero set: at least the probability that it never does.
    escape
  };

  /// Makes the first sweep, with V = c. The discount is below 1.
  PolicyIteration(const PairGraph& graph, Policy& policy, const Rational& discount, Task task = Task::distance);

  /// It holds whenever a call has returned, and not after one has thrown.
  [[nodiscard]] const Estimate& estimate() const { return estimate_; }
  /// Every value is below 2^places units.
  [[nodiscard]] Bits places() const { return scale_ + cost_exponent_; }
  Estimate take_estimate() { return std::move(estimate_); }

  /// One step, which narrows the bounds by about `wanted` bits if the policy has settled, and by fewer until then.
  /// Without `wanted`, it adds half as many bits again.
  void advance(std::optional<Bits> wanted);

  /// One step towards these bits in every value, down to the least that matters, which has `least` bits or is still 0.
  /// It returns false, having done nothing, if the linear system is too slow for it.
  bool advance_relatively(Bits bits, std::optional<Bits> least);

  /// Moves V down to the lower bound, or to 0. Then below = 0 and V ≤ T V, and one coupling at each pair proves both
  /// bounds. This widens them by at most horizon_bits + 1 bits, and relative ones by kRelativeRestBits more.
  void rest_on_lower_bound();

 private:
  Bits next_gain(std::optional<Bits> wanted);
  void write_costs(std::vector<Integer>& table, const Rational& factor, Bits scale) const;
  void update_costs();
  [[nodiscard]] Policy::Visit residual_writer();
  void sweep(bool roughly = false);
  void bound_relatively(Bits floor);
  void restore_settled();

  const PairGraph& graph_;
  Policy& policy_;
  Task task_;
  Rational discount_;
  Bits horizon_;
  Corrector corrector_;
  std::size_t changed_ = 0;  ///< the couplings that have changed since the last call to `advance`
  Bits residual_bits_ = 0;   ///< of the longest, at the last sweep
  Bits correct_before_ = 0;  ///< the places that were right before the last step

  Estimate estimate_;
  std::optional<RelativeMargin> margin_;  ///< behind the estimate's share
  Bits scale_ = 0;                        ///< unit = 2^−scale
  Bits cost_exponent_ = 0;                ///< every cost is below 2^this
  std::vector<Integer> costs_;            ///< ⌊h c · 2^cost_scale⌋
  Bits cost_scale_ = 0;
  std::vector<Integer> residuals_;  ///< in units of 2^−(scale + guard), too low by less than 2
};

/// Solves exactly for the policy's cost and improves the policy, until V = T V. Then below = above = 0.
Estimate exact_distances(const PairGraph& graph, Policy& policy, const Rational& discount);

}  // namespace couplet::bicausal
