// PositiveMatrix's centres of two limbs, in registers: about ten times faster than GMP's calls, and enough for 20
// digits of a large problem. Errors are in its units, 2^−128 of the logarithm; docs/error-bounds.md derives them.
#pragma once

#include "src/numeric/kernels/limb_kernels.hpp"
#include "src/numeric/kernels/shortest_decimal.hpp"

namespace couplet {

inline mp_limb_t high_limb(DoubleLimb x) { return static_cast<mp_limb_t>(x >> 64); }
inline mp_limb_t low_limb(DoubleLimb x) { return static_cast<mp_limb_t>(x); }
inline DoubleLimb joined(mp_limb_t high, mp_limb_t low) { return DoubleLimb{high} << 64 | low; }

/// a b / 2^128, less something in [0, 3).
inline DoubleLimb high_product(DoubleLimb a, DoubleLimb b) {
  const auto wide = [](mp_limb_t x, mp_limb_t y) { return DoubleLimb{x} * y; };
  return wide(high_limb(a), high_limb(b)) + high_limb(wide(high_limb(a), low_limb(b))) +
         high_limb(wide(low_limb(a), high_limb(b)));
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
    return {joined(whole << zeros, 0), 64 - zeros};
  }
  /// |x|, truncated.
  static Float128 of(const Integer& x);
  static Float128 of(const Rational& x);

  /// ⌊value · 2^(128 − top)⌋, or 0 for a top below the exponent. It has no branch to mispredict.
  [[nodiscard]] DoubleLimb fraction_of(Bits top) const {
    const auto depth = static_cast<std::size_t>(top - exponent);
    const mp_limb_t is_near = -static_cast<mp_limb_t>(depth < 64);
    const mp_limb_t is_far = -static_cast<mp_limb_t>(depth - 64 < 64);
    const mp_limb_t high = high_limb(mantissa) >> (depth & 63);
    const mp_limb_t low = low_limb(mantissa) >> (depth & 63) | high_limb(mantissa) << 1 << (~depth & 63);
    return joined(high & is_near, (low & is_near) | (high & is_far));
  }

  friend Float128 operator*(Float128 x, Float128 y) {
    const DoubleLimb product = high_product(x.mantissa, y.mantissa);
    const mp_limb_t short_by = ~high_limb(product) >> 63;
    return {
        joined(high_limb(product) << short_by | (low_limb(product) >> 63 & short_by), low_limb(product) << short_by),
        x.exponent + y.exponent - static_cast<Bits>(short_by)};
  }
};

/// The centres of a PositiveMatrix of two limbs or more, from row i on. A loop that stores through the matrix itself
/// must read its fields again at every turn, and is three times slower.
template <class Positive>
class ShortRow {
 public:
  ShortRow(Positive& a, std::size_t i)
      : limbs_(a.mantissa(i * a.columns()) + a.limbs() - 2),
        stride_(a.limbs()),
        exponents_(&a.exponent(i * a.columns())) {}

  /// Truncated.
  Float128 operator[](std::size_t j) const {
    return {joined(limbs_[j * stride_ + 1], limbs_[j * stride_]), exponents_[j]};
  }
  /// kNoExponent for 0.
  [[nodiscard]] Bits exponent(std::size_t j) const {
    const Bits stored = exponents_[j];
    return limbs_[j * stride_ + 1] == 0 ? kNoExponent : stored;
  }
  /// For a matrix of two limbs.
  void set(std::size_t j, Float128 x) const {
    limbs_[2 * j] = low_limb(x.mantissa);
    limbs_[2 * j + 1] = high_limb(x.mantissa);
    exponents_[j] = high_limb(x.mantissa) == 0 ? 0 : x.exponent;
  }

 private:
  decltype(std::declval<Positive&>().mantissa(0)) limbs_;
  std::size_t stride_;
  decltype(&std::declval<Positive&>().exponent(0)) exponents_;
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

/// For each j a double at or below a(i, j) with MPFR_RNDD, or at or above it with MPFR_RNDU. Rounding adds about one
/// unit in the last place.
void round_outward(const PositiveMatrix& a, std::size_t i, mpfr_rnd_t side, std::span<double> ends);

}  // namespace couplet
