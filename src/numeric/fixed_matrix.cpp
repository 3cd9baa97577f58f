#include "src/numeric/fixed_matrix.hpp"

#include <cmath>
#include <cstring>

#include "src/numeric/kernels/limb_kernels.hpp"

namespace couplet {
namespace {

constexpr Bits kErrorPrecision = 53;

/// integer · 2^−scale.
Interval scaled_integer(const Integer& integer, Bits scale, Bits precision) {
  Interval result = Interval::zero(precision);
  mpfr_set_z_2exp(result.writable_lo(), gmp(integer), -scale, MPFR_RNDD);
  mpfr_set_z_2exp(result.writable_hi(), gmp(integer), -scale, MPFR_RNDU);
  return result;
}

/// units · 2^exponent.
Interval in_units(double units, Bits exponent) { return times_power_of_two(Interval::point(units), exponent); }

double upper_double(const Interval& x) { return mpfr_get_d(x.hi(), MPFR_RNDU); }

/// out = ⌊centre · 2^(bits − top)⌋, for a centre below 2^top.
void floor_centre(mp_limb_t* out, std::size_t limbs, const PositiveMatrix& a, std::size_t entry, Bits top, Bits bits) {
  shift_limbs(out, limbs, a.mantissa(entry), a.limbs(), a.precision() - a.exponent(entry) + top - bits);
}

/// All ones for a negative centre, and else 0.
mp_limb_t sign_of(const FixedMatrix& a, std::size_t entry) { return -(a.words(entry)[a.limbs() - 1] >> 63U); }

/// out = ⌊centre / 2^dropped⌋, in two's complement.
void read_centre(mp_limb_t* out, std::size_t limbs, const FixedMatrix& a, std::size_t entry, Bits dropped = 0) {
  shift_limbs(out, limbs, a.words(entry), a.limbs(), dropped, sign_of(a, entry));
}

/// out = |centre|, which must fit in these limbs. They are no more than a's.
void read_magnitude(mp_limb_t* out, std::size_t limbs, const FixedMatrix& a, std::size_t entry) {
  std::memcpy(out, a.words(entry), limbs * sizeof(mp_limb_t));
  negate_limbs(out, limbs, sign_of(a, entry));
}

/// The bits of the largest |centre|, or 1 if all are 0.
Bits longest_centre(const FixedMatrix& a) {
  std::vector<mp_limb_t> magnitude(a.limbs());
  std::vector<mp_limb_t> any(a.limbs());
  unrolled(a.limbs(), [&](std::size_t limbs) {
    for (std::size_t entry = 0; entry < a.size(); ++entry) {
      read_magnitude(magnitude.data(), limbs, a, entry);
      for (std::size_t i = 0; i < limbs; ++i) any[i] |= magnitude[i];
    }
  });
  return std::max<Bits>(length_of(any.data(), any.size()), 1);
}

/// Σ factor · centre, where factor(out, limbs, entry) writes a magnitude in as many limbs as a centre of `length` bits
/// takes, and returns its sign as sign_of does.
template <class Factor>
Integer sum_of_products(const FixedMatrix& a, Bits length, const Factor& factor) {
  const std::size_t size = 2 * limbs_for(length);
  FixedMatrix by_sign(2, 1, static_cast<Bits>(size + 1) * GMP_NUMB_BITS - 1, 0);
  std::vector<mp_limb_t> factors(size);
  std::vector<mp_limb_t> product(size);
  unrolled(size / 2, [&](std::size_t limbs) {
    for (std::size_t entry = 0; entry < a.size(); ++entry) {
      mp_limb_t* total = by_sign.words((factor(factors.data(), limbs, entry) ^ sign_of(a, entry)) & 1U);
      read_magnitude(&factors[limbs], limbs, a, entry);
      multiply_limbs(product.data(), factors.data(), &factors[limbs], limbs);
      total[2 * limbs] += add_limbs(total, product.data(), 2 * limbs);
    }
  });
  return by_sign.centre(0) - by_sign.centre(1);
}

Integer sum_of_squares(const FixedMatrix& a) {
  return sum_of_products(a, longest_centre(a), [&](mp_limb_t* out, std::size_t limbs, std::size_t entry) {
    read_magnitude(out, limbs, a, entry);
    return sign_of(a, entry);
  });
}

/// Sets each centre to a difference. term(out, limbs, entry, 0 or 1) writes its first or its second term.
template <class Term>
void set_differences(FixedMatrix& result, const Term& term) {
  std::vector<mp_limb_t> second(result.limbs());
  unrolled(result.limbs(), [&](std::size_t limbs) {
    for (std::size_t entry = 0; entry < result.size(); ++entry) {
      term(result.words(entry), limbs, entry, 0);
      term(second.data(), limbs, entry, 1);
      subtract_limbs(result.words(entry), second.data(), limbs);
    }
  });
}

Bits top_exponent(const PositiveMatrix& a) {
  const Bits top = largest_exponent(a, 0, 1, a.size());
  return top == kNoExponent ? 0 : top;
}

/// How far floor_centre's integer is from the true entry · 2^(bits − top): 2θ · 2^bits + 1, as e^θ ≤ 1 + 2θ for θ ≤
/// 1/2.
Interval floor_error(const PositiveMatrix& a, Bits bits) {
  if (a.error_at(0) > 0.5) return Interval::unbounded(kErrorPrecision);
  return in_units(a.error(), bits + 1 - a.precision()) + Interval::point(1);
}

}  // namespace

FixedMatrix::FixedMatrix(std::size_t rows, std::size_t columns, Bits room, Bits binary_places, double units)
    : scale(binary_places),
      error(units),
      rows_(static_cast<std::uint32_t>(rows)),
      columns_(static_cast<std::uint32_t>(columns)),
      room_(std::max<Bits>(room, 1)),
      limbs_(static_cast<std::uint32_t>(limbs_for(room_ + 1))),
      words_(size() * limbs_) {}

Interval FixedMatrix::radius() const { return in_units(error, -scale); }

Integer FixedMatrix::centre(std::size_t entry) const {
  Integer result;
  const auto count = static_cast<mp_size_t>(limbs());
  read_magnitude(mpz_limbs_write(gmp(result), count), limbs(), *this, entry);
  mpz_limbs_finish(gmp(result), sign_of(*this, entry) == 0 ? count : -count);
  return result;
}

void FixedMatrix::set_centre(std::size_t entry, const Integer& centre) {
  shift_limbs(words(entry), limbs(), mpz_limbs_read(gmp(centre)), mpz_size(gmp(centre)), 0);
  negate_limbs(words(entry), limbs(), centre.sign() < 0 ? GMP_NUMB_MAX : 0);
}

// At most one of the two is cut.
FixedMatrix operator-(const FixedMatrix& a, const FixedMatrix& b) {
  const Bits scale = std::min(a.scale, b.scale);
  FixedMatrix result(a.rows(), a.columns(), std::max(a.room() - a.scale, b.room() - b.scale) + scale + 1, scale,
                     upper_double(times_power_of_two(a.radius() + b.radius(), scale) + Interval::point(1)));
  set_differences(result, [&](mp_limb_t* out, std::size_t limbs, std::size_t entry, int which) {
    read_centre(out, limbs, which == 0 ? a : b, entry, (which == 0 ? a : b).scale - scale);
  });
  return result;
}

FixedMatrix difference(const PositiveMatrix& a, const PositiveMatrix& b, Bits bits) {
  const Bits top = std::max(top_exponent(a), top_exponent(b));
  FixedMatrix result(a.rows(), a.columns(), bits, bits - top,
                     upper_double(floor_error(a, bits) + floor_error(b, bits)));
  set_differences(result, [&](mp_limb_t* out, std::size_t limbs, std::size_t entry, int which) {
    floor_centre(out, limbs, which == 0 ? a : b, entry, top, bits);
  });
  return result;
}

// With a/unit and b/unit below 2^ratio and errors θ ≤ 1/4, a true quotient is within 2^(ratio+1) (θ + θ_unit) of that
// of the centres. Flooring both to `bits` places adds less than 2^(ratio − bits), and the division 1.
FixedMatrix scaled_difference(const PositiveMatrix& a, const PositiveMatrix& b, const PositiveMatrix& unit,
                              Bits scale) {
  constexpr Bits kLargestRatio = 33;
  const Bits bits = std::max<Bits>(scale, 0) + kLargestRatio;
  FixedMatrix result(a.rows(), a.columns(), bits + 1, scale, HUGE_VAL);
  Bits ratio = 0;
  Integer gap;
  Integer subtrahend;
  for (std::size_t entry = 0; entry < a.size(); ++entry) {
    const Bits top = std::max(largest_exponent(a, entry, 1, 1), largest_exponent(b, entry, 1, 1));
    if (top == kNoExponent) continue;
    ratio = std::max(ratio, top - unit.exponent(entry) + 1);
    if (unit.is_zero(entry) || ratio > kLargestRatio) return result;
    for (const auto& [out, term] : {std::pair(gmp(gap), &a), std::pair(gmp(subtrahend), &b)}) {
      const auto size = static_cast<mp_size_t>(result.limbs());
      floor_centre(mpz_limbs_write(out, size), result.limbs(), *term, entry, top, bits);
      mpz_limbs_finish(out, size);
    }
    gap -= subtrahend;
    // The divisor keeps at least 64 bits more than the quotient has, which moves the quotient by less than 1.
    const std::size_t limbs = std::min(unit.limbs(), mpz_size(gmp(gap)) + 1);
    const Bits shift = scale + top - bits - unit.exponent(entry) + static_cast<Bits>(limbs) * GMP_NUMB_BITS;
    (shift < 0 ? mpz_tdiv_q_2exp : mpz_mul_2exp)(gmp(gap), gmp(gap), static_cast<mp_bitcnt_t>(std::abs(shift)));
    mpz_t divisor;
    mpz_tdiv_q(gmp(subtrahend), gmp(gap),
               mpz_roinit_n(divisor, unit.top_limbs(entry, limbs), static_cast<mp_size_t>(limbs)));
    result.set_centre(entry, subtrahend);
  }
  if (std::max({a.error_at(0), b.error_at(0), unit.error_at(0)}) > 0.25) return result;
  const double inherited = a.error_at(scale) + b.error_at(scale) + 2 * unit.error_at(scale);
  result.error = (std::ldexp(inherited, static_cast<int>(ratio) + 1) + 4) * (1 + 0x1p-40);
  return result;
}

Interval largest_magnitude(const FixedMatrix& a) {
  std::vector<mp_limb_t> magnitude(a.limbs());
  FixedMatrix largest(1, 1, a.room(), a.scale);
  for (std::size_t entry = 0; entry < a.size(); ++entry) {
    read_magnitude(magnitude.data(), a.limbs(), a, entry);
    const bool is_larger = mpn_cmp(magnitude.data(), largest.words(0), static_cast<mp_size_t>(a.limbs())) > 0;
    if (is_larger) std::ranges::copy(magnitude, largest.words(0));
  }
  return max(widened(scaled_integer(largest.centre(0), a.scale, 2 * kErrorPrecision), a.radius()), Interval());
}

// A centre below 2^length, off by e, has a square off by (2^(length+1) + e) e. The low `length` bits are then dropped.
FixedMatrix squares(const FixedMatrix& a) {
  const Bits length = longest_centre(a);
  const Interval e = Interval::point(a.error);
  FixedMatrix result(a.rows(), a.columns(), length, 2 * a.scale - length,
                     upper_double((Interval::point(2) + times_power_of_two(e, -length)) * e + Interval::point(1)));
  std::vector<mp_limb_t> magnitude(limbs_for(length));
  std::vector<mp_limb_t> square(2 * magnitude.size());
  for (std::size_t entry = 0; entry < a.size(); ++entry) {
    read_magnitude(magnitude.data(), magnitude.size(), a, entry);
    multiply_limbs(square.data(), magnitude.data(), magnitude.data(), magnitude.size());
    shift_limbs(result.words(entry), result.limbs(), square.data(), square.size(), length);
  }
  return result;
}

// In units, a weight is an integer w ≤ 2^bits off by at most ω, and a value an integer below 2^length off by at most
// its error e. Their product is then off by at most ω · 2^length + (2^bits + ω) · e.
Interval weighted_sum(const PositiveMatrix& weights, const FixedMatrix& values) {
  const Bits top = top_exponent(weights);
  const Bits length = longest_centre(values);
  const Bits bits = std::max<Bits>(length, GMP_NUMB_BITS);
  const Integer total = sum_of_products(values, length, [&](mp_limb_t* out, std::size_t limbs, std::size_t entry) {
    floor_centre(out, limbs, weights, entry, top, bits);
    return mp_limb_t{0};
  });
  const Interval omega = floor_error(weights, bits);
  const Interval each = times_power_of_two(omega, length) + (in_units(1, bits) + omega) * Interval::point(values.error);
  const Bits scale = values.scale + bits - top;
  return widened(scaled_integer(total, scale, bits + GMP_NUMB_BITS),
                 each * in_units(static_cast<double>(values.size()), -scale));
}

TableSums::TableSums(const FixedMatrix& table)
    : squares(sum_of_squares(table)), scale(table.scale), radius(table.radius()) {
  FixedMatrix lines(table.rows() + table.columns(), 1, table.room() + bits_to_count(table.size()), scale);
  std::vector<mp_limb_t> centre(lines.limbs());
  unrolled(lines.limbs(), [&](std::size_t limbs) {
    for (std::size_t i = 0; i < table.rows(); ++i) {
      for (std::size_t j = 0; j < table.columns(); ++j) {
        read_centre(centre.data(), limbs, table, i * table.columns() + j);
        add_limbs(lines.words(i), centre.data(), limbs);
        add_limbs(lines.words(table.rows() + j), centre.data(), limbs);
      }
    }
  });
  for (std::size_t i = 0; i < table.rows(); ++i) total += rows.emplace_back(lines.centre(i));
  for (std::size_t j = 0; j < table.columns(); ++j) columns.push_back(lines.centre(table.rows() + j));
}

Interval squared_norm(const FixedMatrix& a, Bits precision) {
  const Interval count = Interval::point(static_cast<double>(a.size()));
  return squared_norm_within(scaled_integer(sum_of_squares(a), 2 * a.scale, precision), sqrt(count) * a.radius());
}

Interval squared_norm_within(const Interval& squared_norm_of_centre, const Interval& radius) {
  return square(max(widened(sqrt(squared_norm_of_centre), radius), Interval()));
}

}  // namespace couplet
