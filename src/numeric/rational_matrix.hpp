// PositiveMatrix's operations in exact rationals, under the same names, so that a formula is written once for both.
// Entries may have any sign. A product or a quotient past the limit on exact numbers throws LimitError.
#pragma once

#include "src/numeric/matrix.hpp"
#include "src/numeric/rational.hpp"

namespace couplet {

using RationalMatrix = Matrix<Rational>;

RationalMatrix operator*(const RationalMatrix& a, const RationalMatrix& b);
/// a ⊙ b. If b is a single column or a single row, it scales each row or each column of a.
RationalMatrix hadamard(const RationalMatrix& a, const RationalMatrix& b);
/// 1/a entry by entry, and 0 where a is 0.
RationalMatrix reciprocals(const RationalMatrix& a);
/// A single column.
RationalMatrix row_sums(const RationalMatrix& a);

/// The longest numerator or denominator.
Bits bit_length(const RationalMatrix& a);

}  // namespace couplet
