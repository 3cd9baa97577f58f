// What a double means to couplet: the shortest decimal that reads back as it, and the nearest of several.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "src/numeric/kernels/limb_kernels.hpp"

namespace couplet {

/// digits · 10^exponent. The digits may end in zeros.
struct ShortestDecimal {
  std::uint64_t digits = 0;
  int exponent = 0;
};

/// That of a finite |x|, as std::to_chars prints it.
ShortestDecimal printed_decimal(double x);

/// The same number, many times faster from 2^−33 to 2^52. docs/error-bounds.md has the argument.
inline ShortestDecimal shortest_decimal_of(double x) {
  static constexpr std::size_t kMostTwos = 85;
  static constexpr auto places_for = [](std::size_t twos) { return (twos * 78913 >> 18) + 1; };  // 10^places ≥ 2^twos
  static constexpr auto kGaps = [] {  // between neighbouring doubles, in units of 10^−places / 2^60
    std::array<std::uint64_t, kMostTwos + 1> gaps{};
    for (std::size_t twos = 1; twos <= kMostTwos; ++twos) {
      gaps[twos] = 1UL << (60 + places_for(twos) - twos);
      for (std::size_t k = 0; k < places_for(twos); ++k) gaps[twos] *= 5;
    }
    return gaps;
  }();
  const auto bits = std::bit_cast<std::uint64_t>(x);
  const std::uint64_t stored = bits & ((1UL << 52) - 1);
  const std::size_t twos = 1075 - (bits >> 52 & 0x7ff);  // |x| = (2^52 + stored) / 2^twos
  if (twos < 1 || twos > kMostTwos || stored == 0) return x == 0 ? ShortestDecimal{} : printed_decimal(x);
  const DoubleLimb scaled = DoubleLimb{(stored | 1UL << 52) << 4} * kGaps[twos];
  const auto whole = static_cast<std::uint64_t>(scaled >> 64);
  const auto part = static_cast<std::uint64_t>(scaled);
  const std::uint64_t nearest = whole + ((part | (whole & 1)) > 1UL << 63 ? 1 : 0);
  const std::uint64_t tens = (whole + 5) / 10 * 10;
  const auto from_tens = static_cast<std::int64_t>((whole - tens) << 60 | part >> 4);
  const std::uint64_t has_tens = std::abs(from_tens) < static_cast<std::int64_t>(kGaps[twos] / 2) ? 1 : 0;
  return {nearest + ((tens - nearest) & -has_tens), -static_cast<int>(places_for(twos))};  // a branch would mispredict
}

/// That of a finite x, with its sign.
Rational as_written(double x);

}  // namespace couplet
