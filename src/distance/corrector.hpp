// One step of iterative refinement for x = b + γ A x. The caller keeps x in fixed point and computes its residual
// exactly; this guesses the correction in floats. Nothing here is trusted.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "src/distance/problem.hpp"
#include "src/distance/sparse_rows.hpp"

namespace couplet::bicausal {

/// A b ≥ 0 with 1/(1 − γ) ≤ 2^b: the bits by which an error can exceed its residual.
Bits horizon_bits(const Rational& discount);

class Corrector {
 public:
  enum class Rows : std::uint8_t {
    any,
    stochastic,  ///< each sums to 1, so a constant residual is corrected by a constant
    leaking      ///< some are empty, so the amplification may be far less than its bound
  };
  struct System {
    Rational discount;
    const SparseRows<double>& approximate;          ///< A. It must outlive the corrector
    std::function<std::vector<SparseLaw>()> exact;  ///< its rows, for where doubles are too short
    Bits amplification;                             ///< ‖(I − γA)⁻¹‖∞ ≤ 2^this
    Rows rows = Rows::any;
  };

  explicit Corrector(System system);
  Corrector(const Corrector&) = delete;
  Corrector& operator=(const Corrector&) = delete;
  ~Corrector();

  /// Residuals are in units of 2^−guard of those of x. It may grow with a step.
  [[nodiscard]] Bits guard() const { return guard_; }
  void matrix_changed() { is_stale_ = true; }

  /// Adds about (I − γA)⁻¹ residual to x, to shrink the residual by 2^wanted. First x is multiplied by a power of two,
  /// so that it can hold the new bits. Returns the exponent of that power, and the bits that it probably gained.
  struct Step {
    Bits rescaled;
    Bits gained;
  };
  Step correct(std::vector<Integer>& x, const std::vector<Integer>& residual, Bits wanted);

 private:
  struct Solvers;
  struct Correction;

  std::optional<Step> correct_in_doubles(const Correction& correction);
  Step correct_in_long_floats(const Correction& correction);
  void use_long_floats(Bits reach);

  System system_;
  Bits guard_;
  bool is_stale_ = true;
  std::unique_ptr<Solvers> solvers_;
};

}  // namespace couplet::bicausal
