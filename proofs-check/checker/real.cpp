#include "real.hpp"

#include <algorithm>

#include "stop.hpp"

namespace checker {
namespace {

void need(bool known_sign) {
  if (!known_sign) throw Stop(undecided, "undecided: an operand's sign is unknown at the certificate's precision");
}

int sign(mpfr_srcptr x) { return mpfr_sgn(x); }

// Completes an interval whose lower end was rounded down with this MPFR return value.
void close_above(Real& x, int rounding) {
  mpfr_set(x.hi, static_cast<mpfr_srcptr>(x.lo), MPFR_RNDU);
  if (rounding != 0) mpfr_nextabove(x.hi);
}

// Applies an operation that increases from the operands' `lo` to their `hi`.
Real monotone(int (*operation)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t), const Real& a, const Real& b) {
  Real result;
  operation(result.lo, a.lo, b.lo, MPFR_RNDD);
  operation(result.hi, a.hi, b.hi, MPFR_RNDU);
  return result;
}

}  // namespace

void set_precision(std::size_t bits) {
  mpfr_set_default_prec(static_cast<mpfr_prec_t>(bits));
  mpfr_set_emin(mpfr_get_emin_min());
  mpfr_set_emax(mpfr_get_emax_max());
}

Real rational(const mpq_class& value) {
  if (std::max(mpz_sizeinbase(value.get_num_mpz_t(), 2), mpz_sizeinbase(value.get_den_mpz_t(), 2)) > kMaxExactBits)
    throw past_limit("2^26 bits in an exact number");
  Real result{{}, {}, value};
  close_above(result, mpfr_set_q(result.lo, value.get_mpq_t(), MPFR_RNDD));
  return result;
}

Real from_literal(const Literal& literal, bool exactly) {
  if (literal.is_fraction || (exactly && literal.can_expand)) return rational(literal.expand());
  Real result;
  close_above(result, mpfr_strtofr(result.lo, literal.text.c_str(), nullptr, 10, MPFR_RNDD));
  return result;
}

// With x ≤ exponent ≤ x + 2^−p, the value lies between exp(x) and exp(x) (1 + 2^(1−p)). One step up from the rounded
// exp(x) passes exp(x), and each further step multiplies by more than 1 + 2^−p.
Real exp_of(const mpq_class& exponent) {
  if (exponent == 0) return rational(1);
  const auto integer_bits = static_cast<mpfr_prec_t>(mpz_sizeinbase(mpz_class(exponent).get_mpz_t(), 2));
  Float x;
  mpfr_set_prec(x, mpfr_get_default_prec() + integer_bits);
  mpfr_set_q(x, exponent.get_mpq_t(), MPFR_RNDD);
  Real result;
  close_above(result, mpfr_exp(result.lo, x, MPFR_RNDD));
  mpfr_nextabove(result.hi);
  mpfr_nextabove(result.hi);
  return result;
}

Real increasing(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), const Real& a) {
  Real result;
  function(result.lo, a.lo, MPFR_RNDD);
  function(result.hi, a.hi, MPFR_RNDU);
  return result;
}

Real operator+(const Real& a, const Real& b) {
  return a.exact && b.exact ? rational(*a.exact + *b.exact) : monotone(mpfr_add, a, b);
}

Real operator-(const Real& a, const Real& b) {
  return a.exact && b.exact ? rational(*a.exact - *b.exact) : monotone(mpfr_sub, a, {b.hi, b.lo, {}});
}

Real operator*(const Real& a, const Real& b) {
  if (a.exact && b.exact) return rational(*a.exact * *b.exact);
  need(sign(a.lo) >= 0);
  Real result;
  mpfr_mul(result.lo, sign(b.lo) >= 0 ? a.lo : a.hi, b.lo, MPFR_RNDD);
  mpfr_mul(result.hi, sign(b.hi) >= 0 ? a.hi : a.lo, b.hi, MPFR_RNDU);
  return result;
}

Real operator/(const Real& a, const Real& b) {
  need(sign(a.lo) >= 0 && sign(b.lo) > 0);
  if (a.exact && b.exact) return rational(*a.exact / *b.exact);
  Real result;
  mpfr_div(result.lo, a.lo, b.hi, MPFR_RNDD);
  mpfr_div(result.hi, a.hi, b.lo, MPFR_RNDU);
  return result;
}

// The logarithm is concave, so ln hi ≤ ln lo + (hi − lo) / lo.
Real log(const Real& a) {
  need(sign(a.lo) > 0);
  Real result;
  close_above(result, mpfr_log(result.lo, a.lo, MPFR_RNDD));
  Float rise;
  mpfr_sub(rise, a.hi, a.lo, MPFR_RNDU);
  mpfr_div(rise, rise, a.lo, MPFR_RNDU);
  mpfr_add(result.hi, result.hi, rise, MPFR_RNDU);
  return result;
}

Real min(const Real& a, const Real& b) {
  return a.exact && b.exact ? (*a.exact < *b.exact ? a : b) : monotone(mpfr_min, a, b);
}

Real max(const Real& a, const Real& b) {
  return a.exact && b.exact ? (*a.exact < *b.exact ? b : a) : monotone(mpfr_max, a, b);
}

Real between(const Real& lower, const Real& upper) {
  return {lower.lo, upper.hi, lower.exact == upper.exact ? lower.exact : std::nullopt};
}

Truth at_most(const Real& a, const Real& b) {
  if (a.exact && b.exact) return truth(*a.exact <= *b.exact);
  if (mpfr_lessequal_p(a.hi, b.lo) != 0) return Truth::yes;
  return mpfr_greater_p(a.lo, b.hi) != 0 ? Truth::no : Truth::unknown;
}

Truth equal(const Real& a, const Real& b) { return std::min(at_most(a, b), at_most(b, a)); }

Truth positive(const Real& a) { return sign(a.lo) > 0 ? Truth::yes : sign(a.hi) > 0 ? Truth::unknown : Truth::no; }

bool certainly_zero(const Real& a) { return sign(a.lo) == 0 && sign(a.hi) == 0; }

}  // namespace checker
