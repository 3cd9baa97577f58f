#include "src/numeric/rational_matrix.hpp"

#include <algorithm>

#include "src/base/execution.hpp"

namespace couplet {
namespace {

/// Each row over its own denominator. `longest` grows to the bits of the longest integer in them.
std::vector<Fractions> cleared_rows(const RationalMatrix& a, Bits& longest) {
  std::vector<Fractions> rows;
  for (std::size_t i = 0; i < a.rows(); ++i) {
    throw_if_interrupted();
    const Fractions& row = rows.emplace_back(a.row(i));
    longest = std::max(longest, bit_length(row.denominator));
    for (const Integer& numerator : row.numerators) longest = std::max(longest, bit_length(numerator));
  }
  return rows;
}

/// Refuses a matrix of such numbers before it is made, and returns the rough cost in nanoseconds of making one.
double admit_exact(std::size_t entries, Bits bits) {
  const auto length = static_cast<double>(bits);
  require_within(Limit::exact_bits, length, "an exact matrix");
  require_within(Limit::memory_bytes, static_cast<double>(entries) * length / 4, "an exact matrix");
  return 100 + 10 * length;
}

}  // namespace

// In integers, so that each entry is reduced to lowest terms once.
RationalMatrix operator*(const RationalMatrix& a, const RationalMatrix& b) {
  Bits left_bits = 0;
  Bits right_bits = 0;
  const std::vector<Fractions> rows = cleared_rows(a, left_bits);
  const std::vector<Fractions> columns = cleared_rows(transposed(b), right_bits);
  const double cost = admit_exact(a.rows() * b.columns(), left_bits + right_bits);
  RationalMatrix result(a.rows(), b.columns());
  parallel_for(a.rows() * b.columns(), cost + 20 * static_cast<double>(a.columns()), [&](std::size_t entry) {
    const std::size_t i = entry / b.columns();
    const std::size_t j = entry % b.columns();
    Integer total;
    for (std::size_t k = 0; k < a.columns(); ++k) {
      mpz_addmul(gmp(total), gmp(rows[i].numerators[k]), gmp(columns[j].numerators[k]));
    }
    result(i, j) = fraction(total, rows[i].denominator * columns[j].denominator);
  });
  return result;
}

RationalMatrix hadamard(const RationalMatrix& a, const RationalMatrix& b) {
  RationalMatrix result(a.rows(), a.columns());
  const std::size_t entries = a.entries().size();
  parallel_for(entries, admit_exact(entries, bit_length(a) + bit_length(b)), [&](std::size_t entry) {
    const std::size_t i = entry / a.columns();
    const std::size_t j = entry % a.columns();
    result(i, j) = a(i, j) * b(b.rows() == 1 ? 0 : i, b.columns() == 1 ? 0 : j);
  });
  return result;
}

RationalMatrix reciprocals(const RationalMatrix& a) {
  RationalMatrix result = a;
  for (Rational& x : result.entries()) {
    if (x != 0) mpq_inv(gmp(x), gmp(x));
  }
  return result;
}

RationalMatrix row_sums(const RationalMatrix& a) { return a * RationalMatrix(a.columns(), 1, 1); }

Bits bit_length(const RationalMatrix& a) {
  Bits longest = 0;
  for (const Rational& x : a.entries()) longest = std::max(longest, bit_length(x));
  return longest;
}

}  // namespace couplet
