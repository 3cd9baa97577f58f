#include "src/transport/integer_law.hpp"

#include <cmath>

#include "src/base/limits.hpp"

namespace couplet::bicausal {
namespace {

const SparseLaw& within_memory(const SparseLaw& law) {
  const auto bits = static_cast<double>(bit_length(common_denominator(law, &Atom::mass)));
  require_within(Limit::memory_bytes, static_cast<double>(law.size()) * bits / 8, "a law over its common denominator");
  return law;
}

}  // namespace

IntegerLaw::IntegerLaw(const SparseLaw& law)
    : Fractions(within_memory(law), &Atom::mass), bits(bit_length(denominator)) {
  for (std::size_t k = 0; k < law.size(); ++k) {
    states.push_back(static_cast<std::uint32_t>(law[k].state));
    if (bits < 64) machine_numerators.push_back(mpz_get_si(gmp(numerators[k])));
  }
}

Integer numerator_over(const Rational& x, const Integer& common) {
  Integer result;
  mpz_divexact(gmp(result), gmp(common), mpq_denref(gmp(x)));
  mpz_mul(gmp(result), gmp(result), mpq_numref(gmp(x)));
  return result;
}

void shift(Integer& x, Bits exponent) {
  if (exponent >= 0) {
    mpz_mul_2exp(gmp(x), gmp(x), static_cast<mp_bitcnt_t>(exponent));
  } else {
    mpz_fdiv_q_2exp(gmp(x), gmp(x), static_cast<mp_bitcnt_t>(-exponent));
  }
}

Integer fixed_point(const Rational& x, Bits exponent) {
  Integer result = numerator(x);
  shift(result, exponent);
  mpz_fdiv_q(gmp(result), gmp(result), mpq_denref(gmp(x)));
  return result;
}

double approximate_ratio(const Integer& p, const Integer& q) {
  long above = 0;
  long below = 0;
  const double ratio = mpz_get_d_2exp(&above, gmp(p)) / mpz_get_d_2exp(&below, gmp(q));
  return std::scalbln(ratio, above - below);
}

}  // namespace couplet::bicausal
