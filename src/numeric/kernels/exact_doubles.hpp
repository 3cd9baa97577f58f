// Matrix products of small integers held in doubles. Every partial sum is an integer below 2^53, so nothing is rounded,
// and the order of the sums and the use of fused multiply-adds change nothing.
#pragma once

#include <cstddef>

#include "src/base/instructions.hpp"

namespace couplet {

/// With entries of at most 2^22 in size, this many products and one more entry sum to less than 2^53 − 2^23.
inline constexpr std::size_t kLongestExactSum = 511;
/// Rows are best padded to a multiple of this.
inline constexpr std::size_t kColumnPadding = 4;

/// c = a · b, or c + a · b. Each matrix is stored by rows, a stride apart.
struct DoubleProduct {
  std::size_t rows;
  std::size_t inner;
  std::size_t columns;
  const double* a;
  std::size_t a_stride;
  const double* b;
  std::size_t b_stride;
  double* c;
  std::size_t c_stride;
  bool accumulate = false;
  /// For integers. Without it every term is rounded and added in order, so any doubles give the same bits everywhere.
  bool may_fuse = false;
  /// If given, row i of c is reduced modulo p = moduli[i · moduli_stride], to at most p/2 + 4 in size. 2^22 < p < 2^23.
  const double* moduli = nullptr;
  std::size_t moduli_stride = 0;
};

void multiply(const DoubleProduct& product, Instructions instructions);

}  // namespace couplet
