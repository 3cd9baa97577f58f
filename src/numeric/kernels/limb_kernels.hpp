// What the kernels on PositiveMatrix share: shifts of limbs, sums of floating-point terms, and their errors.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "src/base/instructions.hpp"
#include "src/numeric/positive_matrix.hpp"

namespace couplet {

static_assert(GMP_NUMB_BITS == 64 && sizeof(Bits) == 8, "the kernels assume 64-bit limbs and exponents");

__extension__ using DoubleLimb = unsigned __int128;

/// Past this many limbs, GMP's loops are worth a call.
inline constexpr std::size_t kMostLimbsInline = 6;

/// Calls body(limbs). The counts of ordinary runs are made constants, so that the loops over limbs in it unroll.
template <class Body>
void unrolled(std::size_t limbs, const Body& body) {
  if (limbs < 2 || limbs > 4) return body(limbs);
  with_avx2_if_present([&] { limbs == 2 ? body(2) : limbs == 3 ? body(3) : body(4); });
}

/// The exponent of a sum with no terms: below every other, and safe to add to itself.
inline constexpr Bits kNoExponent = -(Bits{1} << 61);

constexpr std::size_t limbs_for(Bits bits) {
  return static_cast<std::size_t>((bits + GMP_NUMB_BITS - 1) / GMP_NUMB_BITS);
}

/// ⌈log2 count⌉.
constexpr Bits bits_to_count(std::size_t count) { return count < 2 ? 0 : static_cast<Bits>(std::bit_width(count - 1)); }

/// The bits of the integer in `size` limbs; 0 for 0.
inline Bits length_of(const mp_limb_t* integer, std::size_t size) {
  while (size > 0 && integer[size - 1] == 0) --size;
  return size == 0 ? 0 : static_cast<Bits>(size) * GMP_NUMB_BITS - std::countl_zero(integer[size - 1]);
}

/// The rough cost of one product for each entry of a row.
inline double nanoseconds_per_row(const PositiveMatrix& a) {
  return static_cast<double>(a.columns() * (20 + a.limbs() * std::min<std::size_t>(a.limbs(), 40)));
}

/// a's error, in units of 2^−precision, when only that many bits of its mantissas are read.
inline double error_when_read_at(const PositiveMatrix& a, Bits precision) {
  return a.error_at(precision) + (precision < a.precision() ? PositiveMatrix::kTruncation : 0);
}

/// The error that a product inherits from its two factors.
inline double error_of_factors(const PositiveMatrix& a, const PositiveMatrix& b, Bits precision) {
  return error_when_read_at(a, precision) + error_when_read_at(b, precision);
}

/// The largest exponent of the nonzero entries first, first + step, …, of which there are `count`.
inline Bits largest_exponent(const PositiveMatrix& a, std::size_t first, std::size_t step, std::size_t count) {
  Bits largest = kNoExponent;
  for (std::size_t entry = first; entry < first + step * count; entry += step) {
    if (!a.is_zero(entry)) largest = std::max(largest, a.exponent(entry));
  }
  return largest;
}

/// out = ⌊in / 2^shift⌋, which must fit in `out_size` limbs. The shift may have any size, and either sign.
/// For an integer in two's complement, `fill` is the limb that extends its sign, and the shift is not negative.
inline void shift_limbs(mp_limb_t* out, std::size_t out_size, const mp_limb_t* in, std::size_t in_size, Bits shift,
                        mp_limb_t fill = 0) {
  const auto bits = static_cast<unsigned>(shift & (GMP_NUMB_BITS - 1));
  auto index = static_cast<std::size_t>(shift >> 6);
  const auto limb = [&] { return *(index < in_size ? in + index : &fill); };
  mp_limb_t low = limb();
#pragma GCC unroll 6
  for (std::size_t i = 0; i < out_size; ++i) {
    ++index;
    const mp_limb_t high = limb();
    out[i] = (low >> bits) | ((high << 1U) << (GMP_NUMB_BITS - 1 - bits));
    low = high;
  }
}

/// sum += term, and returns the carry.
inline mp_limb_t add_limbs(mp_limb_t* sum, const mp_limb_t* term, std::size_t limbs) {
  if (limbs > kMostLimbsInline) return mpn_add_n(sum, sum, term, static_cast<mp_size_t>(limbs));
  mp_limb_t carry = 0;
#pragma GCC unroll 6
  for (std::size_t i = 0; i < limbs; ++i) {
    const mp_limb_t partial = term[i] + carry;
    sum[i] += partial;
    carry = static_cast<mp_limb_t>(partial < carry) + static_cast<mp_limb_t>(sum[i] < partial);
  }
  return carry;
}

/// x −= term, and returns the borrow.
inline mp_limb_t subtract_limbs(mp_limb_t* x, const mp_limb_t* term, std::size_t limbs) {
  if (limbs > kMostLimbsInline) return mpn_sub_n(x, x, term, static_cast<mp_size_t>(limbs));
  mp_limb_t borrow = 0;
#pragma GCC unroll 6
  for (std::size_t i = 0; i < limbs; ++i) {
    const mp_limb_t partial = term[i] + borrow;
    borrow = static_cast<mp_limb_t>(partial < borrow) + static_cast<mp_limb_t>(x[i] < partial);
    x[i] -= partial;
  }
  return borrow;
}

/// x ← −x in two's complement if `fill` is all ones, and nothing if it is 0. There is no branch to mispredict.
inline void negate_limbs(mp_limb_t* x, std::size_t limbs, mp_limb_t fill = GMP_NUMB_MAX) {
  mp_limb_t carry = fill & 1U;
#pragma GCC unroll 6
  for (std::size_t i = 0; i < limbs; ++i) {
    x[i] = (x[i] ^ fill) + carry;
    carry = static_cast<mp_limb_t>(x[i] < carry);
  }
}

/// out = a b, in 2 · limbs. Data such as 1/4 fill only the top limb of a long mantissa, and the rest is not multiplied.
inline void multiply_limbs(mp_limb_t* out, const mp_limb_t* a, const mp_limb_t* b, std::size_t limbs) {
  if (a[0] == 0) std::swap(a, b);
  std::size_t zeros = 0;
  while (limbs > kMostLimbsInline && zeros + 1 < limbs && b[zeros] == 0) out[zeros++] = 0;
  if (zeros == 0) return mpn_mul_n(out, a, b, static_cast<mp_size_t>(limbs));
  mpn_mul(out + zeros, a, static_cast<mp_size_t>(limbs), b + zeros, static_cast<mp_size_t>(limbs - zeros));
}

/// A sum of fewer than 2^32 terms below 2^top, of which one is at least 2^(top − 2). It is kept in fixed point with one
/// limb more than the result, so the terms' truncations together are below 2^(−p−30) of it.
class FloatingSum {
 public:
  /// What summing and storing add to the error.
  static constexpr double kError = PositiveMatrix::kTruncation + 1;

  explicit FloatingSum(std::size_t limbs) : size_(limbs + 2), sum_(size_), term_(size_) {}

  void restart(Bits top) {
    std::ranges::fill(sum_, 0);
    unit_ = top - static_cast<Bits>(size_ - 1) * GMP_NUMB_BITS;
  }

  /// Whether a term below 2^exponent would be truncated to 0.
  [[nodiscard]] bool ignores(Bits exponent) const { return exponent <= unit_; }

  /// Adds (the `size` limbs, read as a fraction in [0, 1)) · 2^exponent.
  void add(const mp_limb_t* fraction, std::size_t size, Bits exponent) {
    shift_limbs(term_.data(), size_, fraction, size, unit_ - exponent + static_cast<Bits>(size) * GMP_NUMB_BITS);
    add_limbs(sum_.data(), term_.data(), size_);
  }

  void store(PositiveMatrix& result, std::size_t entry) const { result.set_centre(entry, sum_.data(), size_, unit_); }

 private:
  std::size_t size_;
  std::vector<mp_limb_t> sum_;
  std::vector<mp_limb_t> term_;
  Bits unit_ = 0;
};

}  // namespace couplet
