#include "src/distance/corrector.hpp"

#include <gmpxx.h>

#include "src/distance/guess/float_solver.hpp"
#include "src/distance/tables.hpp"

namespace couplet::bicausal {
namespace {

/// Of a float's bits these are noise, and a double has the others.
constexpr Bits kNoisyBits = 6;
constexpr Bits kDoubleReach = 53 - kNoisyBits;
constexpr Bits kGuardBeyondReach = 16;
constexpr Bits kMostAmplificationInDoubles = 32;
constexpr Bits kLeastGainInDoubles = 6;
/// In doubles 1 − γ is at least 2^−this. Stochastic rows amplify by that much, so they leave more bits for the rest.
constexpr Bits kMostHorizon = 44;
constexpr Bits kMostStochasticHorizon = 30;
constexpr Bits kSpareBits = 4;
constexpr Bits kLongStep = 900;

using bicausal::scaled;

mpf_class scaled(mpf_class x, Bits exponent) {
  if (exponent >= 0) return x <<= static_cast<mp_bitcnt_t>(exponent);
  return x >>= static_cast<mp_bitcnt_t>(-exponent);
}

}  // namespace

struct Corrector::Solvers {
  std::optional<FloatSolver<double>> doubles;
  std::optional<FloatSolver<mpf_class>> long_floats;  ///< if it is there, it is used
  SparseRows<mpf_class> long_rows;
  Bits long_precision = 0;
};

/// The correction is solved for residual / 2^top, to `gain` bits.
struct Corrector::Correction {
  std::vector<Integer>& x;
  const std::vector<Integer>& residual;
  Bits guard;
  Bits top;
  Bits gain;

  /// What x must be multiplied by to hold so many more bits, and the solution to be in its units: as powers of two.
  [[nodiscard]] Bits rescaled(Bits gained) const { return std::max<Bits>(0, gained + kSpareBits - (top - guard)); }
  [[nodiscard]] Bits exponent(Bits gained) const { return top - guard + rescaled(gained); }

  /// set_change(i, change) gives the term to add.
  template <class SetChange>
  [[nodiscard]] Step apply(Bits gained, SetChange set_change) const {
    const Step step{rescaled(gained), gained};
    over_batches(x.size(), 30, [&](std::size_t begin, std::size_t end) {
      Integer change;
      for (std::size_t i = begin; i < end; ++i) {
        set_change(i, change);
        if (step.rescaled > 0) shift(x[i], step.rescaled);
        x[i] += change;
      }
    });
    return step;
  }
};

Bits horizon_bits(const Rational& discount) { return bit_length(Integer(ceiling_of(1 / (1 - discount)) - 1)); }

Corrector::Corrector(System system)
    : system_(std::move(system)), guard_(kDoubleReach + kGuardBeyondReach), solvers_(std::make_unique<Solvers>()) {
  if (system_.rows == Rows::any && system_.amplification > kMostAmplificationInDoubles)
    use_long_floats(system_.amplification + 64);
}

Corrector::~Corrector() = default;

void Corrector::use_long_floats(Bits reach) {
  const Bits precision = solvers_->long_precision = reach + 2 * system_.amplification + kNoisyBits;
  require_within(Limit::precision_bits, static_cast<double>(precision), "a linear system in long floats");
  require_within(Limit::memory_bytes,
                 static_cast<double>(system_.approximate.weights.size()) * static_cast<double>(precision) / 2,
                 "a linear system in long floats");
  const mpf_class one(1, static_cast<mp_bitcnt_t>(precision));
  mpf_class discount = one;
  mpf_set_q(discount.get_mpf_t(), gmp(system_.discount));
  solvers_->doubles.reset();
  solvers_->long_floats.emplace(solvers_->long_rows, discount, scaled(one, kNoisyBits - precision),
                                1000 + static_cast<double>(precision) / 8);
  guard_ = reach + kGuardBeyondReach;
  is_stale_ = true;
}

// With h′ > h in place of h, a solution z leaves the residual (h′ − h) A z. For stochastic rows that mix, z is nearly
// a constant m, and adding m (h′ − h)/h to it leaves only (h′ − h) A (z − m). So doubles serve for any discount.
std::optional<Corrector::Step> Corrector::correct_in_doubles(const Correction& correction) {
  const bool is_stochastic = system_.rows == Rows::stochastic;
  const Rational h = 1 - system_.discount;
  const Rational larger_h = std::max(h, times_power_of_two(1, is_stochastic ? -kMostStochasticHorizon : -kMostHorizon));
  if (!solvers_->doubles)
    solvers_->doubles.emplace(system_.approximate, approximate(1 - larger_h), scaled(1.0, -kDoubleReach), 32);
  if (std::exchange(is_stale_, false)) solvers_->doubles->matrix_changed();
  std::vector<double> z(correction.x.size());
  over_batches(z.size(), 10, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) z[i] = to_double(correction.residual[i], -correction.top);
  });
  solvers_->doubles->solve(z, scaled(1.0, -correction.gain - 2));
  double least = z[0];
  double greatest = z[0];
  for (const double entry : z) {
    least = std::min(least, entry);
    greatest = std::max(greatest, entry);
  }
  const double m = is_stochastic ? (least + greatest) / 2 : 0;
  const double left =
      scaled(std::max(-least, greatest), -kDoubleReach) + approximate(larger_h - h) * std::max(m - least, greatest - m);
  if (!(left < scaled(1.0, -kLeastGainInDoubles))) return std::nullopt;
  const Bits gained = left < scaled(1.0, -correction.gain) ? correction.gain : -std::ilogb(left) - 1;
  const Bits exponent = correction.exponent(gained);
  const Integer constant = fixed_point(Rational(m) * (larger_h - h) / h, exponent);
  return correction.apply(gained, [&](std::size_t i, Integer& change) {
    set_integer(change, z[i], exponent);
    if (constant != 0) change += constant;
  });
}

Corrector::Step Corrector::correct_in_long_floats(const Correction& correction) {
  const mpf_class one(1, static_cast<mp_bitcnt_t>(solvers_->long_precision));
  if (std::exchange(is_stale_, false)) {
    solvers_->long_rows = in_floats(system_.exact(), [&](const Rational& mass) {
      mpf_class weight = one;
      mpf_set_q(weight.get_mpf_t(), gmp(mass));
      return weight;
    });
    solvers_->long_floats->matrix_changed();
  }
  std::vector<mpf_class> z(correction.x.size(), one);
  for (std::size_t i = 0; i < z.size(); ++i) {
    mpf_set_z(z[i].get_mpf_t(), gmp(correction.residual[i]));
    z[i] = scaled(std::move(z[i]), -correction.top);
  }
  solvers_->long_floats->solve(z, scaled(one, -correction.gain - 2));
  return correction.apply(correction.gain, [&](std::size_t i, Integer& change) {
    mpz_set_f(gmp(change), scaled(z[i], correction.exponent(correction.gain)).get_mpf_t());
  });
}

Corrector::Step Corrector::correct(std::vector<Integer>& x, const std::vector<Integer>& residual, Bits wanted) {
  // Rounding x alone leaves a residual of about one unit, so a smaller one counts as that.
  const auto [least, greatest] = extremes(residual);
  const Bits top = std::max({bit_length(least), bit_length(greatest), guard_});
  const Correction correction{x, residual, guard_, top, std::min(wanted, guard_ - kGuardBeyondReach)};
  const std::optional<Step> step = solvers_->long_floats ? std::nullopt : correct_in_doubles(correction);
  if (!step) {
    if (!solvers_->long_floats) use_long_floats(system_.amplification + 64);
    return correct_in_long_floats(correction);
  }
  // Where elimination is cheap, fewer and longer steps gain many bits sooner.
  const double steps_left = static_cast<double>(wanted) / static_cast<double>(step->gained);
  if (wanted >= 2 * kLongStep && solvers_->doubles->factoring_products() <= steps_left / 4) {
    use_long_floats(kLongStep);
    solvers_->long_floats->eliminate_at_once();
  }
  return *step;
}

}  // namespace couplet::bicausal
