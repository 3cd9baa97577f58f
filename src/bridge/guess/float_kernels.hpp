// The inner loops of the guess. They add in a fixed order, so their bits do not depend on the processor.
#pragma once

#include <span>

#include "src/numeric/matrix.hpp"

namespace couplet::optimum {

double dot(std::span<const double> a, std::span<const double> b);

struct ScaledRow {
  double factor;
  const double* row;
};

/// target += Σ factor · row.
void add_rows(std::span<double> target, std::span<const ScaledRow> terms);

/// target += term, and gives a · b. Memory delivers a while the term is added.
double add_row_and_dot(std::span<double> target, ScaledRow term, const double* a, const double* b);

/// Overwrites a with L and U, where a = L U and L has a unit diagonal. It does not pivot, which is stable for a
/// positive definite matrix with scaled rows. Entries are taken to be at most about 1, and the tiny ones are dropped.
void factor_in_place(Matrix<double>& a);

}  // namespace couplet::optimum
