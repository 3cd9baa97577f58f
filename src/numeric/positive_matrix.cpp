#include "src/numeric/positive_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "src/base/errors.hpp"
#include "src/base/execution.hpp"
#include "src/base/fresh_memory.hpp"
#include "src/numeric/kernels/limb_kernels.hpp"

namespace couplet {
namespace {

/// Far enough inside both a long and MPFR's range that sums of a few exponents stay inside too.
constexpr Bits kLargestExponent = Bits{1} << 58;

Bits within_range(Bits exponent) {
  if (std::abs(exponent) <= kLargestExponent) [[likely]]
    return exponent;
  throw LimitError("a number of the order 2^±(2^58) arose, past a fixed limit; use a less peaked reference");
}

/// Makes `view` read a centre where it lies.
void view_centre(mpfr_ptr view, const PositiveMatrix& a, std::size_t entry) {
  auto* mantissa = const_cast<mp_limb_t*>(a.mantissa(entry));
  mpfr_custom_init_set(view, a.is_zero(entry) ? MPFR_ZERO_KIND : MPFR_REGULAR_KIND, a.exponent(entry), a.precision(),
                       mantissa);
}

/// ⌊x · 2^s⌋ has more bits than a mantissa, so cutting it is one truncation of x itself.
void set_from_rational(PositiveMatrix& a, std::size_t entry, const Rational& x, std::vector<mp_limb_t>& scratch) {
  mpz_srcptr numerator = mpq_numref(gmp(x));
  mpz_srcptr denominator = mpq_denref(gmp(x));
  if (mpz_size(numerator) == 1 && mpz_size(denominator) == 1) {
    const auto fraction_limbs = static_cast<mp_size_t>(a.limbs() + 1);
    mpn_divrem_1(scratch.data(), fraction_limbs, mpz_limbs_read(numerator), 1, mpz_getlimbn(denominator, 0));
    a.set_centre(entry, scratch.data(), a.limbs() + 2, -fraction_limbs * GMP_NUMB_BITS);
    return;
  }
  const Bits shift = a.precision() + static_cast<Bits>(mpz_sizeinbase(denominator, 2));
  Integer quotient;
  mpz_mul_2exp(gmp(quotient), numerator, static_cast<mp_bitcnt_t>(shift));
  mpz_tdiv_q(gmp(quotient), gmp(quotient), denominator);
  a.set_centre(entry, mpz_limbs_read(gmp(quotient)), mpz_size(gmp(quotient)), -shift);
}

/// An upper bound of 2^precision · (hi − lo)/lo, hence of 2^precision · ln(hi/lo).
double relative_width(const Interval& x, Bits precision) {
  MPFR_DECL_INIT(width, 32);
  mpfr_sub(width, x.hi(), x.lo(), MPFR_RNDU);
  mpfr_div(width, width, x.lo(), MPFR_RNDU);
  mpfr_mul_2si(width, width, precision, MPFR_RNDU);
  return mpfr_get_d(width, MPFR_RNDU);
}

/// Entry (i, j) is a's entry number source(i, j), cut to `precision`.
template <class Source>
PositiveMatrix rearranged(const PositiveMatrix& a, std::size_t rows, std::size_t columns, Bits precision,
                          Source source) {
  PositiveMatrix result(rows, columns, std::min(precision, a.precision()));
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < columns; ++j) {
      result.copy_centre(i * columns + j, a, source(i, j));
    }
  }
  result.set_error(error_when_read_at(a, result.precision()));
  return result;
}

}  // namespace

PositiveMatrix::PositiveMatrix(std::size_t rows, std::size_t columns, Bits precision)
    : rows_(static_cast<std::uint32_t>(rows)),
      columns_(static_cast<std::uint32_t>(columns)),
      limbs_(static_cast<std::uint32_t>(limbs_for(std::max<Bits>(precision, 1)))) {
  resize_in_fresh_memory(mantissas_, rows * columns * limbs_);
  resize_in_fresh_memory(exponents_, rows * columns);
}

PositiveMatrix::PositiveMatrix(const Matrix<Rational>& exact, Bits precision)
    : PositiveMatrix(exact.rows(), exact.columns(), precision) {
  parallel_for(rows_, nanoseconds_per_row(*this), [&](std::size_t i) {
    std::vector<mp_limb_t> scratch(limbs_ + 2);
    for (std::size_t j = 0; j < columns_; ++j) set_from_rational(*this, i * columns_ + j, exact(i, j), scratch);
  });
  set_error(kTruncation);
}

PositiveMatrix::PositiveMatrix(const Matrix<Interval>& enclosed, Bits precision)
    : PositiveMatrix(enclosed.rows(), enclosed.columns(), precision) {
  double widest = 0;
  for (std::size_t entry = 0; entry < size(); ++entry) {
    const Interval& x = enclosed.entries()[entry];
    if (certainly_positive(x) && is_bounded(x)) {
      const std::size_t count = limbs_for(x.precision());
      set_centre(entry, static_cast<const mp_limb_t*>(mpfr_custom_get_significand(x.lo())), count,
                 mpfr_get_exp(x.lo()) - static_cast<Bits>(count) * GMP_NUMB_BITS);
      widest = std::max(widest, relative_width(x, this->precision()));
    } else if (!certainly_zero(x)) {
      const mp_limb_t one = 1;
      set_centre(entry, &one, 1, 0);
      widest = HUGE_VAL;
    }
  }
  set_error(widest + kTruncation);
}

double PositiveMatrix::error_at(Bits precision) const {
  if (error_ == 0) return 0;
  const auto shift = static_cast<int>(std::clamp<Bits>(precision - this->precision(), -4096, 4096));
  return std::max(std::ldexp(error_, shift), std::numeric_limits<double>::min());
}

void PositiveMatrix::set_error(double error) { error_ = error * (1 + 0x1p-40); }

Interval PositiveMatrix::centre(std::size_t i, std::size_t j) const {
  Interval result = Interval::zero(precision());
  mpfr_t view;
  view_centre(view, *this, i * columns_ + j);
  mpfr_set(result.writable_lo(), view, MPFR_RNDD);
  mpfr_set(result.writable_hi(), view, MPFR_RNDU);
  return result;
}

// For θ ≤ 1/2:  1 − θ ≤ e^−θ  and  e^θ ≤ 1 + 2θ.
Interval PositiveMatrix::operator()(std::size_t i, std::size_t j) const {
  Interval result = Interval::zero(precision());
  if (is_zero(i * columns_ + j)) return result;
  if (error_at(0) > 0.5) {
    mpfr_set_inf(result.writable_hi(), 1);
    return result;
  }
  mpfr_t view;
  view_centre(view, *this, i * columns_ + j);
  MPFR_DECL_INIT(radius, 53);
  MPFR_DECL_INIT(theta, 53);
  mpfr_set_d(theta, error_, MPFR_RNDU);
  mpfr_mul_2si(theta, theta, -precision(), MPFR_RNDU);
  mpfr_set(radius, view, MPFR_RNDU);
  mpfr_mul(radius, radius, theta, MPFR_RNDU);
  mpfr_sub(result.writable_lo(), view, radius, MPFR_RNDD);
  mpfr_mul_2ui(radius, radius, 1, MPFR_RNDU);
  mpfr_add(result.writable_hi(), view, radius, MPFR_RNDU);
  return result;
}

void PositiveMatrix::set_centre(std::size_t entry, const mp_limb_t* integer, std::size_t size, Bits scale) {
  const Bits length = length_of(integer, size);
  shift_limbs(mantissa(entry), limbs_, integer, size, length - precision());
  exponents_[entry] = length == 0 ? 0 : within_range(scale + length);
}

PositiveMatrix operator+(const PositiveMatrix& a, const PositiveMatrix& b) {
  PositiveMatrix result(a.rows(), a.columns(), std::min(a.precision(), b.precision()));
  FloatingSum sum(result.limbs());
  for (std::size_t entry = 0; entry < a.size(); ++entry) {
    sum.restart(std::max(largest_exponent(a, entry, 1, 1), largest_exponent(b, entry, 1, 1)));
    for (const PositiveMatrix* term : {&a, &b}) {
      if (!term->is_zero(entry)) sum.add(term->mantissa(entry), term->limbs(), term->exponent(entry));
    }
    sum.store(result, entry);
  }
  result.set_error(std::max(a.error_at(result.precision()), b.error_at(result.precision())) + FloatingSum::kError);
  return result;
}

PositiveMatrix hadamard(const PositiveMatrix& a, const PositiveMatrix& b) {
  PositiveMatrix result(a.rows(), a.columns(), std::min(a.precision(), b.precision()));
  parallel_for(a.rows(), nanoseconds_per_row(result), [&](std::size_t i) {
    unrolled(result.limbs(), [&](std::size_t limbs) {
      std::vector<mp_limb_t> product(2 * limbs);
      std::size_t other = b.rows() == 1 ? 0 : i * b.columns();
      for (std::size_t entry = i * a.columns(), end = entry + a.columns(); entry < end; ++entry) {
        multiply_limbs(product.data(), a.top_limbs(entry, limbs), b.top_limbs(other, limbs), limbs);
        // The product of two mantissas is 0, or has at most one leading zero.
        const auto zeros = static_cast<Bits>(product.back() >> 63U ^ 1U);
        shift_limbs(result.mantissa(entry), limbs, &product[limbs - 1], limbs + 1, GMP_NUMB_BITS - zeros);
        result.exponent(entry) = product.back() == 0 ? 0 : within_range(a.exponent(entry) + b.exponent(other) - zeros);
        other += b.columns() == 1 ? 0 : 1;
      }
    });
  });
  result.set_error(error_of_factors(a, b, result.precision()) + PositiveMatrix::kTruncation);
  return result;
}

PositiveMatrix reciprocals(const PositiveMatrix& a) {
  PositiveMatrix result(a.rows(), a.columns(), a.precision());
  const std::size_t limbs = a.limbs();
  parallel_for(a.rows(), 3 * nanoseconds_per_row(a), [&](std::size_t i) {
    std::vector<mp_limb_t> dividend(2 * limbs + 1);  // 2^(2p), so that the quotient has more than p bits
    dividend.back() = 1;
    std::vector<mp_limb_t> quotient(limbs + 2);
    std::vector<mp_limb_t> remainder(limbs);
    for (std::size_t entry = i * a.columns(); entry < (i + 1) * a.columns(); ++entry) {
      if (a.is_zero(entry)) continue;
      mpn_tdiv_qr(quotient.data(), remainder.data(), 0, dividend.data(), static_cast<mp_size_t>(dividend.size()),
                  a.mantissa(entry), static_cast<mp_size_t>(limbs));
      result.set_centre(entry, quotient.data(), quotient.size(), -a.precision() - a.exponent(entry));
    }
  });
  result.set_error(a.error() + PositiveMatrix::kTruncation);
  return result;
}

PositiveMatrix row_sums(const PositiveMatrix& a) {
  PositiveMatrix result(a.rows(), 1, a.precision());
  parallel_for(a.rows(), nanoseconds_per_row(a), [&](std::size_t i) {
    const std::size_t first = i * a.columns();
    unrolled(a.limbs(), [&](std::size_t limbs) {
      FloatingSum total(limbs);
      total.restart(largest_exponent(a, first, 1, a.columns()));
      for (std::size_t entry = first; entry < first + a.columns(); ++entry) {
        if (!a.is_zero(entry)) total.add(a.mantissa(entry), limbs, a.exponent(entry));
      }
      total.store(result, i);
    });
  });
  result.set_error(a.error() + FloatingSum::kError);
  return result;
}

PositiveMatrix transposed(const PositiveMatrix& a) {
  return rearranged(a, a.columns(), a.rows(), a.precision(),
                    [&](std::size_t i, std::size_t j) { return j * a.columns() + i; });
}

PositiveMatrix truncated(const PositiveMatrix& a, Bits precision) {
  return rearranged(a, a.rows(), a.columns(), precision,
                    [&](std::size_t i, std::size_t j) { return i * a.columns() + j; });
}

PositiveMatrix coarsened(const PositiveMatrix& a, Bits accuracy) {
  constexpr Bits kRoomForRoundings = 6;
  PositiveMatrix result = truncated(a, accuracy + kRoomForRoundings);
  const auto unwanted = static_cast<int>(std::max<Bits>(result.precision() - accuracy, 0));
  result.set_error(std::max(result.error(), std::ldexp(1.0, unwanted)));
  return result;
}

PositiveMatrix submatrix(const PositiveMatrix& a, std::span<const std::size_t> rows,
                         std::span<const std::size_t> columns) {
  return rearranged(a, rows.size(), columns.size(), a.precision(),
                    [&](std::size_t i, std::size_t j) { return rows[i] * a.columns() + columns[j]; });
}

}  // namespace couplet
