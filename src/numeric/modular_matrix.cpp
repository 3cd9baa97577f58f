#include "src/numeric/modular_matrix.hpp"

#include "src/numeric/kernels/limb_kernels.hpp"

namespace couplet {
namespace {

/// Below 2^48, so that 2^32 products fit a DoubleLimb.
constexpr std::uint64_t kPrime = 271'828'182'845'909;

Residue times(Residue x, Residue y) { return {static_cast<std::uint64_t>(DoubleLimb{x.value} * y.value % kPrime)}; }

/// x^(p − 2), which is 0 for 0.
Residue inverse(Residue x) {
  Residue result{1};
  for (std::uint64_t exponent = kPrime - 2; exponent > 0; exponent /= 2, x = times(x, x)) {
    if (exponent % 2 == 1) result = times(result, x);
  }
  return result;
}

}  // namespace

ModularMatrix residues(const RationalMatrix& a) {
  return tabulate(a.rows(), a.columns(), [&](std::size_t i, std::size_t j) {
    const mpq_srcptr x = gmp(a(i, j));
    return times({mpz_fdiv_ui(mpq_numref(x), kPrime)}, inverse({mpz_fdiv_ui(mpq_denref(x), kPrime)}));
  });
}

ModularMatrix operator*(const ModularMatrix& a, const ModularMatrix& b) {
  return tabulate(a.rows(), b.columns(), [&](std::size_t i, std::size_t j) {
    DoubleLimb sum = 0;
    for (std::size_t k = 0; k < a.columns(); ++k) sum += DoubleLimb{a(i, k).value} * b(k, j).value;
    return Residue{static_cast<std::uint64_t>(sum % kPrime)};
  });
}

ModularMatrix hadamard(const ModularMatrix& a, const ModularMatrix& b) {
  return tabulate(a.rows(), a.columns(), [&](std::size_t i, std::size_t j) {
    return times(a(i, j), b(b.rows() == 1 ? 0 : i, b.columns() == 1 ? 0 : j));
  });
}

ModularMatrix reciprocals(const ModularMatrix& a) {
  return tabulate(a.rows(), a.columns(), [&](std::size_t i, std::size_t j) { return inverse(a(i, j)); });
}

ModularMatrix row_sums(const ModularMatrix& a) { return a * ModularMatrix(a.columns(), 1, {1}); }

}  // namespace couplet
