// Eight doubles that move together, in one register of AVX-512, two of AVX2 or four of any other. Every operation is an
// IEEE addition, multiplication, division or comparison in a fixed order, with no fused multiply-add and no libm, so
// every processor gives the same bits.
#pragma once

#include <cstdint>
#include <functional>
#include <numbers>

#include "src/base/instructions.hpp"

namespace couplet::somcot {

template <std::size_t Width>
struct Vector {
  using Doubles [[gnu::vector_size(Width * sizeof(double))]] = double;
  using Words [[gnu::vector_size(Width * sizeof(double))]] = std::int64_t;
};

template <Instructions Set>
class alignas(64) Lanes {
 public:
  static constexpr Instructions kSet = Set;
  static constexpr std::size_t kRegisters = Set == Instructions::avx512 ? 1 : Set == Instructions::avx2 ? 2 : 4;

  Lanes() = default;
  Lanes(double x) { *this = Lanes() + x; }
  /// Copies are spelt out: GCC copies a plain struct in 16-byte pieces, which stall the next wide load.
  Lanes(const Lanes& other) { *this = other; }
  Lanes& operator=(const Lanes& other) {  // NOLINT(bugprone-unhandled-self-assignment, cert-oop54-cpp)
    fill([&](std::size_t i) { return other.part_[i]; });
    return *this;
  }
  ~Lanes() = default;

  Lanes& operator+=(const Lanes& other) { return *this = *this + other; }

  friend Lanes operator+(const Lanes& a, const Lanes& b) {
    return of([&](std::size_t i) { return a.part_[i] + b.part_[i]; });
  }
  friend Lanes operator-(const Lanes& a, const Lanes& b) {
    return of([&](std::size_t i) { return a.part_[i] - b.part_[i]; });
  }
  friend Lanes operator*(const Lanes& a, const Lanes& b) {
    return of([&](std::size_t i) { return a.part_[i] * b.part_[i]; });
  }
  /// GCC makes one broadcast of a double only if it never passes through a struct.
  friend Lanes operator*(const Lanes& a, double b) {
    return of([&](std::size_t i) { return a.part_[i] * b; });
  }
  friend Lanes operator+(const Lanes& a, double b) {
    return of([&](std::size_t i) { return a.part_[i] + b; });
  }
  friend Lanes operator/(const Lanes& a, const Lanes& b) {
    return of([&](std::size_t i) { return a.part_[i] / b.part_[i]; });
  }
  friend Lanes min(const Lanes& a, const Lanes& b) {
    return of([&](std::size_t i) { return a.part_[i] < b.part_[i] ? a.part_[i] : b.part_[i]; });
  }
  friend Lanes max(const Lanes& a, const Lanes& b) {
    return of([&](std::size_t i) { return a.part_[i] > b.part_[i] ? a.part_[i] : b.part_[i]; });
  }
  /// The lowest 12 bits of each lane become its sign and exponent.
  friend Lanes exponent_from_lowest_bits(const Lanes& x) {
    using Words = typename Vector<8 / kRegisters>::Words;
    return of([&](std::size_t i) { return reinterpret_cast<Register>(reinterpret_cast<Words>(x.part_[i]) << 52); });
  }

  friend double lane_sum(const Lanes& x) { return x.folded(std::plus()); }
  friend double lane_max(const Lanes& x) {
    return x.folded([](const auto& a, const auto& b) { return a > b ? a : b; });
  }

 private:
  using Register = typename Vector<8 / kRegisters>::Doubles;

  template <class Part>
  void fill(const Part& part) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < kRegisters; ++i) part_[i] = part(i);
  }
  template <class Part>
  static Lanes of(const Part& part) {
    Lanes result;
    result.fill(part);
    return result;
  }

  /// Joins each lane with the one 4 further on, then 2 further, then 1.
  template <class Join>
  [[nodiscard]] double folded(const Join& join) const {
    const auto halved = [&](const auto& four) {
      return join(__builtin_shufflevector(four, four, 0, 1), __builtin_shufflevector(four, four, 2, 3));
    };
    Vector<2>::Doubles two;
    if constexpr (kRegisters == 1) {
      two = halved(join(__builtin_shufflevector(part_[0], part_[0], 0, 1, 2, 3),
                        __builtin_shufflevector(part_[0], part_[0], 4, 5, 6, 7)));
    } else if constexpr (kRegisters == 2) {
      two = halved(join(part_[0], part_[1]));
    } else {
      two = join(join(part_[0], part_[2]), join(part_[1], part_[3]));
    }
    return join(double{two[0]}, double{two[1]});
  }

  Register part_[kRegisters]{};
};

/// 2^Shift · e^x, which must be a normal double and below 2^1023, to a relative error of (4 + 2|x|)·2^−53.
template <int Shift = 0, class Block>
Block shifted_exp(const Block& x) {
  // Adding this rounds to a whole number k, and leaves the biased exponent of 2^(k + Shift + 1) in the lowest bits.
  constexpr double kRounder = 0x1.8p52 + 1024 + Shift;
  const Block binary = x * std::numbers::log2e;
  const Block rounded = binary + kRounder;
  const Block r = binary - (rounded + -kRounder);
  // 2^r = (even + odd)/(even − odd), fitted at Chebyshev's points of |r| ≤ 1/2, where it is off by 3.3e-18.
  const Block square = r * r;
  const Block odd = r * (square * (square * 0x1.7a5c86e1290ebp-6 + 0x1.433ba8a0a12a5p+4) + 0x1.7a7a07f77ac8dp+10);
  const Block even = square * (square + 0x1.d25e4fce34840p+7) + 0x1.1103623a70207p+12;
  return (odd / (even - odd) + 0.5) * exponent_from_lowest_bits(rounded);
}

}  // namespace couplet::somcot
