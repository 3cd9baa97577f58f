#include <algorithm>

#include "real.hpp"

namespace checker {
namespace {

using Row = std::vector<Real>;

// Rationals over one denominator, so that a product reduces each entry once and not each term.
struct ExactRow {
  explicit ExactRow(const Row& row) {
    for (const Real& x : row) denominator = lcm(denominator, x.exact->get_den());
    for (const Real& x : row) numerators.emplace_back(denominator / x.exact->get_den() * x.exact->get_num());
  }

  std::vector<mpz_class> numerators;
  mpz_class denominator = 1;
};

Real dot(const ExactRow& a, const ExactRow& b) {
  mpz_class sum;
  for (std::size_t k = 0; k < a.numerators.size(); ++k) sum += a.numerators[k] * b.numerators[k];
  return rational(mpq_class(sum) / (a.denominator * b.denominator));
}

// No entry is negative, so the sum grows with each of them.
Real dot(const Row& a, const Row& b) {
  Real sum;
  for (std::size_t k = 0; k < a.size(); ++k) {
    mpfr_fma(sum.lo, a[k].lo, b[k].lo, sum.lo, MPFR_RNDD);
    mpfr_fma(sum.hi, a[k].hi, b[k].hi, sum.hi, MPFR_RNDU);
  }
  return sum;
}

Matrix dots(const auto& rows, const auto& columns) {
  return tabulate(rows.size(), columns.size(), [&](std::size_t i, std::size_t j) { return dot(rows[i], columns[j]); });
}

bool is_exact(const Matrix& a) {
  return std::ranges::all_of(
      a, [](const Row& row) { return std::ranges::all_of(row, [](const Real& x) { return x.exact.has_value(); }); });
}

}  // namespace

Matrix product(const Matrix& a, const Matrix& b) {
  const Matrix columns = transpose(b);
  if (!is_exact(a) || !is_exact(b)) return dots(a, columns);
  return dots(std::vector<ExactRow>(a.begin(), a.end()), std::vector<ExactRow>(columns.begin(), columns.end()));
}

Matrix min_product(const Matrix& a, const Matrix& b) {
  return tabulate(a.size(), b[0].size(), [&](std::size_t i, std::size_t j) {
    Real least = a[i][0] * b[0][j];
    for (std::size_t k = 1; k < b.size(); ++k) least = min(least, a[i][k] * b[k][j]);
    return least;
  });
}

Matrix power(const Matrix& a, std::size_t exponent) {
  if (exponent == 1) return a;
  const Matrix half = power(a, exponent / 2);
  return exponent % 2 == 0 ? product(half, half) : product(product(half, half), a);
}

Matrix transpose(const Matrix& a) {
  return tabulate(a[0].size(), a.size(), [&](std::size_t i, std::size_t j) { return a[j][i]; });
}

Matrix rationals(const Table<mpq_class>& values) {
  return tabulate(values.size(), values[0].size(),
                  [&](std::size_t i, std::size_t j) { return rational(values[i][j]); });
}

Matrix rounded(Matrix a) {
  for (Row& row : a)
    for (Real& entry : row) entry.exact.reset();
  return a;
}

}  // namespace checker
