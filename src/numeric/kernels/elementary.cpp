#include "src/numeric/kernels/elementary.hpp"

#include <cmath>

#include "src/base/execution.hpp"
#include "src/numeric/kernels/limb_kernels.hpp"

// Last, as its macros clash with other headers.
#include "src/numeric/flint.hpp"

namespace couplet {
namespace {

/// Working numbers for each thread. FLINT's caches belong to a thread too, and go with it.
struct ArbScratch {
  ArbScratch() {
    arb_init(argument);
    arb_init(value);
    arb_init(factor);
  }
  ArbScratch(const ArbScratch&) = delete;
  ArbScratch& operator=(const ArbScratch&) = delete;
  ~ArbScratch() {
    arb_clear(argument);
    arb_clear(value);
    arb_clear(factor);
    flint_cleanup();
  }

  arb_t argument;
  arb_t value;
  arb_t factor;
};

ArbScratch& arb_scratch() {
  thread_local ArbScratch scratch;
  return scratch;
}

/// At least the bits of ln x before the point, for an x with an exponent of at most this size.
Bits whole_bits_of_logarithm(Bits exponent) { return bits_to_count(static_cast<std::size_t>(std::abs(exponent)) + 2); }

/// Sets a centre of `out` to ln(a's centre), rounded towards 0, and returns a bound on Arb's error in its units.
double logarithm_by_arb(FixedMatrix& out, const PositiveMatrix& a, std::size_t entry) {
  ArbScratch& scratch = arb_scratch();
  arf_ptr x = arb_midref(scratch.argument);
  arf_set_mpn(x, a.mantissa(entry), static_cast<mp_size_t>(a.limbs()), 0);
  arf_mul_2exp_si(x, x, a.exponent(entry) - a.precision());
  arb_log_arf(scratch.value, x, out.scale + whole_bits_of_logarithm(a.exponent(entry)));
  arb_mul_2exp_si(scratch.value, scratch.value, out.scale);
  if (arf_srcptr y = arb_midref(scratch.value); arf_is_zero(y) == 0) {
    mp_srcptr limbs = nullptr;
    mp_size_t size = 0;
    ARF_GET_MPN_READONLY(limbs, size, y);
    shift_limbs(out.words(entry), out.limbs(), limbs, static_cast<std::size_t>(size),
                size * GMP_NUMB_BITS - fmpz_get_si(ARF_EXPREF(y)));
    if (arf_sgn(y) < 0) negate_limbs(out.words(entry), out.limbs());
  }
  return mag_get_d(arb_radref(scratch.value));
}

/// ln x for x in [1/2, 1), in two to four limbs of fixed point. Up to six factors 1 + f from tables take x so near 1
/// that four terms of the series do. It is several times faster than Arb, whose logarithms fill the tables.
class ShortLogarithm {
 public:
  static constexpr Bits kGuardBits = 24;
  static constexpr Bits kLargestScale = 4 * GMP_NUMB_BITS - kGuardBits;
  static constexpr Bits kLargestExponent = 1 << 16;

  ShortLogarithm() {
    log_of_two_ = logarithm_of(0, 2);
    for (std::size_t stage = 0; stage < kShifts.size(); ++stage) {
      for (mp_limb_t digit = 0; digit < (stage == 0 ? 128 : kDigits); ++digit) {
        // With y = digit · 2^−shift, 1 + f is 1/(1 − y) rounded down.
        const auto f =
            static_cast<mp_limb_t>((DoubleLimb{digit} << GMP_NUMB_BITS) / ((mp_limb_t{1} << kShifts[stage]) - digit));
        factors_[stage][digit] = {f, logarithm_of(f, 1)};
      }
    }
  }

  /// As logarithm_by_arb, in n limbs that hold the scale and the guard bits.
  double operator()(FixedMatrix& out, const PositiveMatrix& a, std::size_t entry, std::size_t n) const {
    Fraction x{};
    shift_limbs(x.data(), n, a.mantissa(entry), a.limbs(), a.precision() - static_cast<Bits>(n) * GMP_NUMB_BITS);
    Fraction sum{};  // −ln x, as x was at first
    for (std::size_t stage = 0; stage < 2 || 5 * Bits{kShifts[stage - 1]} <= out.scale; ++stage) {
      const Factor& factor = factors_[stage][~x[n - 1] >> (GMP_NUMB_BITS - kShifts[stage])];
      add_limbs(x.data(), times(x.data(), factor.f, n).data(), n);
      add_limbs(sum.data(), &factor.logarithm[kLimbs - n], n);
    }
    // y + y (y (1/2 + y (1/3 + y/4))), for y = 1 − x.
    const Fraction y = {~x[0], ~x[1], ~x[2], ~x[3]};
    Fraction series = times(y.data(), mp_limb_t{1} << 62U, n);
    add_limbs(series.data(), kThird.data(), n);
    series = times(y, series, n);
    series[n - 1] += mp_limb_t{1} << 63U;
    add_limbs(sum.data(), times(y, times(y, series, n), n).data(), n);
    add_limbs(sum.data(), y.data(), n);

    // e ln 2 − sum, in two's complement.
    const Bits e = a.exponent(entry);
    Fraction whole = product(&log_of_two_[kLimbs - n], static_cast<mp_limb_t>(std::abs(e)), n);
    negate_limbs(whole.data(), n + 1, e < 0 ? GMP_NUMB_MAX : 0);
    subtract_limbs(whole.data(), sum.data(), n + 1);
    shift_limbs(out.words(entry), out.limbs(), whole.data(), n + 1, static_cast<Bits>(n) * GMP_NUMB_BITS - out.scale,
                -(whole[n] >> 63U));
    return table_error_;
  }

 private:
  static constexpr std::size_t kLimbs = 4;
  /// The first n limbs lie after the point, and the next before it.
  using Fraction = std::array<mp_limb_t, kLimbs + 1>;
  using Tabulated = std::array<mp_limb_t, kLimbs>;
  struct Factor {
    mp_limb_t f;
    Tabulated logarithm;
  };

  /// After a stage 1 − x < 2^−shift/(1 − y) + 2^−63, so no digit reaches kDigits.
  static constexpr std::array<unsigned, 6> kShifts = {8, 15, 23, 31, 39, 47};
  static constexpr std::size_t kDigits = 264;
  static constexpr Tabulated kThird = {GMP_NUMB_MAX / 3, GMP_NUMB_MAX / 3, GMP_NUMB_MAX / 3, GMP_NUMB_MAX / 3};

  /// a b, for an a of n limbs, exactly.
  static Fraction product(const mp_limb_t* a, mp_limb_t b, std::size_t n) {
    Fraction result{};
#pragma GCC unroll 4
    for (std::size_t i = 0; i < n; ++i) {
      const DoubleLimb term = DoubleLimb{a[i]} * b + result[i];
      result[i] = static_cast<mp_limb_t>(term);
      result[i + 1] = static_cast<mp_limb_t>(term >> GMP_NUMB_BITS);
    }
    return result;
  }

  /// a b/2^64, cut.
  static Fraction times(const mp_limb_t* a, mp_limb_t b, std::size_t n) {
    const Fraction whole = product(a, b, n);
    return {whole[1], whole[2], whole[3], whole[4], 0};
  }

  /// a b, less under 2n units.
  static Fraction times(const Fraction& a, const Fraction& b, std::size_t n) {
    Fraction result{};
#pragma GCC unroll 4
    for (std::size_t i = 0; i < kLimbs; ++i) {
      if (i < n) add_limbs(result.data(), times(&a[n - 1 - i], b[i], i + 1).data(), i + 2);
    }
    return result;
  }

  /// Of high + low/2^64.
  Tabulated logarithm_of(mp_limb_t low, mp_limb_t high) {
    PositiveMatrix number(1, 1, 2 * GMP_NUMB_BITS);
    number.set_centre(0, std::array{low, high}.data(), 2, -GMP_NUMB_BITS);
    FixedMatrix value(1, 1, kLimbs * GMP_NUMB_BITS, kLimbs * GMP_NUMB_BITS);
    const double error = logarithm_by_arb(value, number, 0) + 2;  // it is cut here, and again to n limbs
    // In units of 2^−scale: the tables, then the series' tail and all the other cuts.
    table_error_ = std::max(table_error_, std::ldexp(error * (kLargestExponent + 6), -kGuardBits) + 0.5);
    return {value.words(0)[0], value.words(0)[1], value.words(0)[2], value.words(0)[3]};
  }

  double table_error_ = 0;
  Tabulated log_of_two_{};
  std::array<std::array<Factor, kDigits>, kShifts.size()> factors_{};
};

void set_ball(arb_t ball, const Rational& x, Bits precision, arb_t spare) {
  arf_set_mpz(arb_midref(ball), mpq_numref(gmp(x)));
  mag_zero(arb_radref(ball));
  arf_set_mpz(arb_midref(spare), mpq_denref(gmp(x)));
  arb_div_arf(ball, ball, arb_midref(spare), precision);
}

/// Sets a centre to the midpoint of a positive ball, and returns a b with radius ≤ 2^b · midpoint.
Bits set_centre_from_ball(PositiveMatrix& a, std::size_t entry, const arb_t ball) {
  mp_srcptr limbs = nullptr;
  mp_size_t size = 0;
  ARF_GET_MPN_READONLY(limbs, size, arb_midref(ball));
  a.set_centre(entry, limbs, static_cast<std::size_t>(size),
               fmpz_get_si(ARF_EXPREF(arb_midref(ball))) - size * GMP_NUMB_BITS);
  return arb_rel_error_bits(ball);
}

}  // namespace

// ln(centre · e^θ) = ln centre + θ, so the error is a's, Arb's, and 1 for the truncation.
FixedMatrix logarithms(const PositiveMatrix& a, Bits scale) {
  Bits farthest = 0;
  for (std::size_t entry = 0; entry < a.size(); ++entry) {
    farthest = std::max(farthest, std::abs(a.exponent(entry)));
  }
  FixedMatrix result(a.rows(), a.columns(), scale + whole_bits_of_logarithm(farthest), scale);
  static const ShortLogarithm short_logarithm;
  const bool is_short =
      scale >= 0 && scale <= ShortLogarithm::kLargestScale && farthest <= ShortLogarithm::kLargestExponent;
  std::vector<double> row_errors(a.rows() + 1);
  parallel_for(a.rows(), static_cast<double>(a.columns()) * static_cast<double>(scale), [&](std::size_t i) {
    unrolled(std::clamp<std::size_t>(limbs_for(scale + ShortLogarithm::kGuardBits), 2, 4), [&](std::size_t limbs) {
      for (std::size_t entry = i * a.columns(); entry < (i + 1) * a.columns(); ++entry) {
        if (a.is_zero(entry)) continue;
        const double error = is_short ? short_logarithm(result, a, entry, limbs) : logarithm_by_arb(result, a, entry);
        row_errors[i] = std::max(row_errors[i], error);
      }
    });
  });
  result.error = (a.error_at(scale) + std::ranges::max(row_errors) + 1) * (1 + 0x1p-40);
  return result;
}

Interval exponential(const Rational& x, Bits precision) {
  const Interval exponent(x, precision + std::ilogb(std::abs(approximate(x)) + 1) + 2);
  ArbScratch& scratch = arb_scratch();
  arb_set_interval_mpfr(scratch.argument, exponent.lo(), exponent.hi(), exponent.precision() + 1);
  arb_exp(scratch.value, scratch.argument, precision + 2);
  Interval result = Interval::zero(precision);
  arb_get_interval_mpfr(result.writable_lo(), result.writable_hi(), scratch.value);
  return result;
}

// For a relative radius r ≤ 1/2, the true value is the midpoint times e^θ with |θ| ≤ 2r.
PositiveMatrix exponentials(const Matrix<Rational>& x, const Rational& factor, Bits whole_bits, Bits precision) {
  PositiveMatrix result(x.rows(), x.columns(), precision);
  const Bits working = precision + 8;
  std::vector<Bits> radius_bits(x.rows() + 1, -working);
  parallel_for(x.rows(), static_cast<double>(x.columns()) * 4 * static_cast<double>(precision), [&](std::size_t i) {
    ArbScratch& scratch = arb_scratch();
    set_ball(scratch.factor, factor, working + whole_bits, scratch.value);
    for (std::size_t j = 0; j < x.columns(); ++j) {
      set_ball(scratch.argument, x(i, j), working + whole_bits, scratch.value);
      arb_mul(scratch.argument, scratch.argument, scratch.factor, working + whole_bits);
      arb_exp(scratch.value, scratch.argument, working);
      radius_bits[i] = std::max(radius_bits[i], set_centre_from_ball(result, i * x.columns() + j, scratch.value));
    }
  });
  const Bits widest = std::ranges::max(radius_bits);
  result.set_error(widest < 0
                       ? std::ldexp(2.0, static_cast<int>(widest + result.precision())) + PositiveMatrix::kTruncation
                       : HUGE_VAL);
  return result;
}

}  // namespace couplet
