#include "src/numeric/kernels/float128.hpp"

#include <cmath>
#include <limits>

#include "src/base/execution.hpp"
#include "src/base/instructions.hpp"

namespace couplet {
namespace {

constexpr Bits kTableBits = 192;

/// x · 2^128 less at most 2, for a narrow x in (1/2, 1].
DoubleLimb fraction_below(const Interval& x) {
  const auto* limbs = static_cast<const mp_limb_t*>(mpfr_custom_get_significand(x.lo()));
  return mpfr_get_exp(x.lo()) > 0 ? ~DoubleLimb{0} : joined(limbs[2], limbs[1]);
}

}  // namespace

Float128 Float128::of(const Integer& x) {
  const Bits length = length_of(mpz_limbs_read(gmp(x)), mpz_size(gmp(x)));
  std::array<mp_limb_t, 2> limbs{};
  shift_limbs(limbs.data(), 2, mpz_limbs_read(gmp(x)), mpz_size(gmp(x)), length - kBits);
  return {joined(limbs[1], limbs[0]), length};
}

// The quotient has more than 128 bits, so cutting it is one truncation of x itself.
Float128 Float128::of(const Rational& x) {
  const Bits shift = kBits + static_cast<Bits>(mpz_sizeinbase(mpq_denref(gmp(x)), 2));
  thread_local Integer quotient;
  mpz_mul_2exp(gmp(quotient), mpq_numref(gmp(x)), static_cast<mp_bitcnt_t>(shift));
  mpz_tdiv_q(gmp(quotient), gmp(quotient), mpq_denref(gmp(x)));
  Float128 result = of(quotient);
  result.exponent -= shift;
  return result;
}

PowersOfTwo::PowersOfTwo() {
  const Interval ln2 = log(Interval(2, kTableBits));
  ln2_ = fraction_below(ln2);
  for (std::size_t k = 0; k < factors_.size(); ++k) {
    const Interval step = exp(-times_power_of_two(ln2, -8 * static_cast<Bits>(k + 1)));
    Interval value(1, kTableBits);
    for (DoubleLimb& factor : factors_[k]) {
      factor = fraction_below(value);
      value *= step;
    }
  }
}

const PowersOfTwo& PowersOfTwo::tables() {
  static const PowersOfTwo instance;
  return instance;
}

void scale_in_place(PositiveMatrix& a, const PositiveMatrix& u, const PositiveMatrix& v) {
  if (a.precision() != Float128::kBits) {
    a = hadamard(a, u);
    a = hadamard(a, transposed(v));
    return;
  }
  parallel_for(a.rows(), 2 * static_cast<double>(a.columns()), [&](std::size_t i) {
    with_avx2_if_present([&] {
      const ShortRow row(a, i);
      const ShortRow right(v, 0);
      const Float128 left = ShortRow(u, i)[0];
      for (std::size_t j = 0, m = a.columns(); j < m; ++j) row.set(j, row[j] * left * right[j]);
    });
  });
  a.set_error(a.error() + u.error() + v.error() + 2 * Float128::kProductError);
}

// The top 62 bits c of a centre are less than a unit below it, and θ times the centre is at most `margin` units. The
// bits of doubles count them in order, in steps of 2^9 units from 2^61 to 2^62, half that below, and twice that above.
void round_outward(const PositiveMatrix& a, std::size_t i, mpfr_rnd_t side, std::span<double> ends) {
  const bool is_narrow = a.error_at(0) < 0.125;
  const auto margin = is_narrow ? static_cast<std::int64_t>(std::ceil(a.error_at(62))) : 0;
  const bool is_upper = side == MPFR_RNDU;
  const std::int64_t offset = is_upper ? 1 + 2 * margin + 511 : -margin;
  const mp_limb_t* top = a.top_limbs(i * a.columns(), 1);
  const Bits* exponents = &a.exponent(i * a.columns());
  for (std::size_t j = 0, stride = a.limbs(); j < ends.size(); ++j) {
    const auto c = static_cast<std::int64_t>(top[j * stride] >> 2);
    if (c != 0 && is_narrow && std::abs(exponents[j]) < 1020) [[likely]] {
      const std::int64_t end = c + offset + std::min(c + offset - (1L << 61), 0L);
      ends[j] = std::bit_cast<double>((exponents[j] + 1021) * (1L << 52) + (end >> 9));
    } else if (c == 0 || (is_narrow && exponents[j] < -1075)) {
      ends[j] = c != 0 && is_upper ? std::numeric_limits<double>::denorm_min() : 0;
    } else {
      const Interval x = a(i, j);
      ends[j] = mpfr_get_d(is_upper ? x.hi() : x.lo(), side);
    }
  }
}

}  // namespace couplet
