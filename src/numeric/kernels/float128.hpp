// PositiveMatrix's centres of two limbs, in registers: about ten times faster than GMP's calls, and enough for 20
// digits of a large problem. Errors are in its units, 2^−128 of the logarithm; docs/error-bounds.md derives them.
#pragma once

#include "src/numeric/kernels/shortest_decimal.hpp"
#include "src/numeric/positive_matrix.hpp"

namespace couplet {

/// a b / 2^128, less something in [0, 3).
inline DoubleLimb high_product(DoubleLimb a, DoubleLimb b) {
  const auto wide = [](DoubleLimb x, DoubleLimb y) {
    return DoubleLimb{static_cast<mp_limb_t>(x)} * static_cast<mp_limb_t>(y);
  };
  return wide(a >> 64, b >> 64) + (wide(a >> 64, b) >> 64) + (wide(a, b >> 64) >> 64);
}

/// mantissa · 2^(exponent − 128), where the mantissa has its top bit set or is 0.
struct Float128 {
  static constexpr Bits kBits = 128;
  static constexpr double kProductError = 13;

  DoubleLimb mantissa = 0;
  Bits exponent = 0;

  /// Exact.
  static Float128 of(std::uint64_t whole) {
    const int zeros = std::countl_zero(whole | 1);
    return {DoubleLimb{whole << zeros} << 64, 64 - zeros};
  }
  /// |x|, truncated.
  static Float128 of(const Integer& x);
  static Float128 of(const Rational& x);

  /// A centre of two limbs or more, truncated.
  static Float128 at(const PositiveMatrix& a, std::size_t entry) {
    const mp_limb_t* limbs = a.top_limbs(entry, 2);
    return {DoubleLimb{limbs[1]} << 64 | limbs[0], a.exponent(entry)};
  }
  /// Into a matrix of two limbs.
  void store(PositiveMatrix& a, std::size_t entry) const {
    mp_limb_t* limbs = a.mantissa(entry);
    limbs[0] = static_cast<mp_limb_t>(mantissa);
    limbs[1] = static_cast<mp_limb_t>(mantissa >> 64);
    a.exponent(entry) = limbs[1] == 0 ? 0 : exponent;
  }

  /// ⌊value · 2^(128 − top)⌋, for a top that is not below the exponent.
  [[nodiscard]] DoubleLimb fraction_of(Bits top) const {
    return static_cast<std::size_t>(top - exponent) < kBits ? mantissa >> (top - exponent) : 0;
  }

  friend Float128 operator*(Float128 x, Float128 y) {
    const DoubleLimb high = high_product(x.mantissa, y.mantissa);
    const auto short_by = static_cast<mp_limb_t>(high >> 127) ^ 1;
    const mp_limb_t mask = -short_by;
    return {high + (high & (DoubleLimb{mask} << 64 | mask)), x.exponent + y.exponent - static_cast<Bits>(short_by)};
  }
};

/// 2^−y and 2^y, for 0 ≤ y < 2^60.
class PowersOfTwo {
 public:
  static constexpr double kError = 66;

  /// The one instance, made on first use.
  static const PowersOfTwo& tables();

  [[nodiscard]] Float128 operator()(Float128 y, bool is_negative) const {
    const bool has_whole = y.exponent > 0 && y.mantissa != 0;
    auto whole = has_whole ? static_cast<Bits>(static_cast<mp_limb_t>(y.mantissa >> 64) >> (64 - y.exponent)) : 0;
    DoubleLimb part = has_whole ? y.mantissa << (y.exponent & 63) : y.fraction_of(0);
    if (!is_negative) {
      whole = -whole - (part != 0 ? 1 : 0);
      part = -part;
    }
    // 2^−part is a product of four tabulated factors and of e^−z, where z < 2^−32.
    const auto top = static_cast<mp_limb_t>(part >> 96);
    const DoubleLimb coarse = high_product(high_product(factors_[0][top >> 24], factors_[1][top >> 16 & 255]),
                                           high_product(factors_[2][top >> 8 & 255], factors_[3][top & 255]));
    const DoubleLimb z = high_product(part << 32 >> 32, ln2_);
    const auto leading = static_cast<mp_limb_t>(z >> 32);
    const auto square = static_cast<mp_limb_t>(DoubleLimb{leading} * leading >> 64);
    const mp_limb_t cube = (square >> 32) * (leading >> 32) >> 32;
    const DoubleLimb value = coarse - high_product(coarse, z - square / 2 + cube / 6);
    return {std::max(value, DoubleLimb{1} << 127), -whole};
  }

 private:
  PowersOfTwo();

  std::array<std::array<DoubleLimb, 256>, 4> factors_{};  ///< 2^(−d/256^(k+1)) at [k][d], as fractions of 2^128
  DoubleLimb ln2_;
};

/// a ← diag(u) a diag(v), at a's precision, for columns u and v of that precision.
void scale_in_place(PositiveMatrix& a, const PositiveMatrix& u, const PositiveMatrix& v);

/// Doubles lower ≤ a(i, j) ≤ upper, for the j of row i. Rounding adds about one unit in the last place to each.
void round_outward(const PositiveMatrix& a, std::size_t i, std::span<double> lower, std::span<double> upper);

}  // namespace couplet
