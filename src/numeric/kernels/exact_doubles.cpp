#include "src/numeric/kernels/exact_doubles.hpp"

#include <cstring>

namespace couplet {
namespace {

template <std::size_t Count>
struct LanesOf {
  using Type [[gnu::vector_size(Count * sizeof(double))]] = double;
};

/// Adding it and taking it away rounds a double below 2^51 to the nearest integer.
constexpr double kRounder = 0x1.8p52;

/// The block of c at (row, column), kept in registers.
template <std::size_t Count, std::size_t Rows, std::size_t Vectors>
[[gnu::always_inline]] inline void multiply_tile(const DoubleProduct& p, std::size_t row, std::size_t column) {
  using Lanes = typename LanesOf<Count>::Type;
  Lanes sums[Rows][Vectors] = {};
  const double* a = p.a + row * p.a_stride;
  const double* b = p.b + column;
  for (std::size_t k = 0; k < p.inner; ++k, b += p.b_stride) {
    Lanes b_row[Vectors];
#pragma GCC unroll 4
    for (std::size_t v = 0; v < Vectors; ++v) std::memcpy(&b_row[v], b + v * Count, sizeof(Lanes));
#pragma GCC unroll 8
    for (std::size_t r = 0; r < Rows; ++r) {
#pragma GCC unroll 4
      for (std::size_t v = 0; v < Vectors; ++v) sums[r][v] += a[r * p.a_stride + k] * b_row[v];
    }
  }
#pragma GCC unroll 8
  for (std::size_t r = 0; r < Rows; ++r) {
    double* c = p.c + (row + r) * p.c_stride + column;
    const double modulus = p.moduli != nullptr ? p.moduli[(row + r) * p.moduli_stride] : 1;
    const double inverse = 1 / modulus;
#pragma GCC unroll 4
    for (std::size_t v = 0; v < Vectors; ++v) {
      Lanes sum{};
      if (p.accumulate) std::memcpy(&sum, c + v * Count, sizeof(Lanes));
      sum += sums[r][v];
      // The quotient is an integer within 1/2 + 2^−21 of sum/modulus, and its product with the modulus is exact.
      if (p.moduli != nullptr) sum -= ((sum * inverse + kRounder) - kRounder) * modulus;
      std::memcpy(c + v * Count, &sum, sizeof(Lanes));
    }
  }
}

/// The rows from `row` on, in ever lower tiles.
template <std::size_t Count, std::size_t Rows, std::size_t Vectors>
[[gnu::always_inline]] inline void multiply_strip(const DoubleProduct& p, std::size_t row, std::size_t column) {
  for (; row + Rows <= p.rows; row += Rows) multiply_tile<Count, Rows, Vectors>(p, row, column);
  if constexpr (Rows > 1) multiply_strip<Count, Rows / 2, Vectors>(p, row, column);
}

/// The columns from `column` on, in ever narrower strips.
template <std::size_t Count, std::size_t Rows, std::size_t Vectors = 3>
[[gnu::always_inline]] inline void multiply_in(const DoubleProduct& p, std::size_t column = 0) {
  for (; column + Vectors * Count <= p.columns; column += Vectors * Count) {
    multiply_strip<Count, Rows, Vectors>(p, 0, column);
  }
  if constexpr (Vectors > 1) {
    multiply_in<Count, Rows, Vectors - 1>(p, column);
  } else if constexpr (Count > 1) {
    multiply_in<Count / 2, Rows, 1>(p, column);
  }
}

#ifdef __x86_64__
#ifdef __clang__
#define COUPLET_FUSING
#else
#define COUPLET_FUSING [[gnu::optimize("fp-contract=fast")]]
#endif
COUPLET_FUSING [[gnu::target("avx2,fma")]] void fused_avx2(DoubleProduct p) { multiply_in<4, 4>(p); }
COUPLET_FUSING [[gnu::target("avx512f,avx512vl,fma")]] void fused_avx512(DoubleProduct p) { multiply_in<8, 8>(p); }
[[gnu::target("avx2")]] void unfused_avx2(DoubleProduct p) { multiply_in<4, 4>(p); }
[[gnu::target("avx512f,avx512vl")]] void unfused_avx512(DoubleProduct p) { multiply_in<8, 8>(p); }
#endif

}  // namespace

void multiply(const DoubleProduct& product, [[maybe_unused]] Instructions instructions) {
#ifdef __x86_64__
  if (instructions == Instructions::avx512) return product.may_fuse ? fused_avx512(product) : unfused_avx512(product);
  if (instructions == Instructions::avx2) return product.may_fuse ? fused_avx2(product) : unfused_avx2(product);
#endif
  multiply_in<2, 4>(DoubleProduct(product));
}

}  // namespace couplet
