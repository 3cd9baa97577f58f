// The exact solution of a discounted linear system, one strongly connected component at a time.
#pragma once

#include <vector>

#include "src/distance/sparse_rows.hpp"

namespace couplet::bicausal {

/// The x with x = b + γ A x, where b ≥ 0, A has these rows, and γA has a spectral radius below 1.
/// Its denominator need not be the least.
Fractions solve_discounted(const std::vector<SparseLaw>& rows, const Rational& discount,
                           const std::vector<Rational>& b);

/// The same for x = b + A x in one piece, however much it fills. It is verified before it is returned.
Fractions solve_by_lifting(const SparseRows<Rational>& a, std::vector<Integer> b);

}  // namespace couplet::bicausal
