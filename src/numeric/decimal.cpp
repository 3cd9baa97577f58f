#include "src/numeric/decimal.hpp"

#include <cmath>
#include <vector>

#include "src/base/arithmetic_scope.hpp"

namespace couplet {
namespace {

constexpr long kMostLeadingZeros = 4;
constexpr long kMostPlainDigits = 21;
constexpr long kMostTabulatedDecades = 400;

/// ±0.DIGITS · 10^exponent, with the sign at the front of `digits`, laid out as people write it.
std::string lay_out(std::string_view digits, long exponent) {
  std::string text;
  text.reserve(digits.size() + 8);
  if (digits.starts_with('-')) {
    text += '-';
    digits.remove_prefix(1);
  }
  digits = digits.substr(0, digits.find_last_not_of('0') + 1);
  if (exponent <= 0 && exponent >= -kMostLeadingZeros) {
    return text.append("0.").append(static_cast<std::size_t>(-exponent), '0').append(digits);
  }
  const bool plain = exponent > 0 && exponent <= kMostPlainDigits;
  const std::size_t whole = plain ? static_cast<std::size_t>(exponent) : 1;
  text.append(digits.substr(0, whole));
  if (digits.size() > whole) {
    text.append(".").append(digits.substr(whole));
  } else {
    text.append(whole - digits.size(), '0');
  }
  if (!plain) text.append("e").append(std::to_string(exponent - 1));
  return text;
}

/// integer · 10^−scale.
std::string print_scaled(const Integer& integer, long scale) {
  thread_local std::string digits;
  digits.resize(mpz_sizeinbase(gmp(integer), 10) + 2);
  const std::string_view written = mpz_get_str(digits.data(), 10, gmp(integer));
  return lay_out(written, std::ssize(written) - (integer < 0 ? 1 : 0) - scale);
}

const Integer& power_of_ten(long exponent) {
  static const std::vector<Integer> powers = [] {
    std::vector<Integer> table{1};
    while (std::ssize(table) <= kMostTabulatedDecades) table.push_back(table.back() * 10);
    return table;
  }();
  return powers[static_cast<std::size_t>(exponent)];
}

/// Rounded down or up to `significant` digits. Exact integers do that three times faster than MPFR, where they are
/// short.
std::string print_end(mpfr_srcptr value, int significant, mpfr_rnd_t direction) {
  if (mpfr_zero_p(value)) return "0";
  if (mpfr_number_p(value) == 0) return direction == MPFR_RNDD ? "-inf" : "inf";
  // 10^scale |value| has that many digits before the point, or one more.
  const double decades = std::floor(static_cast<double>(mpfr_get_exp(value) - 1) * std::log10(2.0));
  auto scale = significant - 1 - static_cast<long>(decades);
  if (decades < significant - 1 && std::max<long>(scale, significant) <= kMostTabulatedDecades) {
    thread_local Integer whole;
    const mp_size_t limbs = (mpfr_get_prec(value) + GMP_NUMB_BITS - 1) / GMP_NUMB_BITS;
    const mpfr_exp_t twos = mpfr_get_exp(value) - limbs * GMP_NUMB_BITS;
    mpz_t mantissa;
    mpz_roinit_n(mantissa, static_cast<const mp_limb_t*>(mpfr_custom_get_significand(value)), mpfr_sgn(value) * limbs);
    mpz_mul(gmp(whole), mantissa, gmp(power_of_ten(scale)));
    const bool is_down = direction == MPFR_RNDD;
    if (twos > 0) whole <<= twos;
    if (twos < 0)
      (is_down ? mpz_fdiv_q_2exp : mpz_cdiv_q_2exp)(gmp(whole), gmp(whole), static_cast<mp_bitcnt_t>(-twos));
    if (mpz_cmpabs(gmp(whole), gmp(power_of_ten(significant))) >= 0) {
      (is_down ? mpz_fdiv_q_ui : mpz_cdiv_q_ui)(gmp(whole), gmp(whole), 10);
      --scale;
    }
    return print_scaled(whole, scale);
  }
  std::string digits(static_cast<std::size_t>(significant) + 7, '\0');
  mpfr_exp_t exponent = 0;
  mpfr_get_str(digits.data(), &exponent, 10, static_cast<std::size_t>(significant), value, direction);
  return lay_out(digits.c_str(), exponent);
}

/// In integers, so that a short decimal such as 1/10 prints as itself.
Enclosure print_rational(const Rational& x, int significant) {
  // The guess of log10 |x| is lowered a little, so that there may be a digit too many but never too few.
  const auto leading = static_cast<long>(std::floor(approximate_log2(Real(x)) * std::log10(2.0) - 1e-6));
  const long scale = significant - 1 - leading;
  const Rational ten_power = power(10, static_cast<unsigned long>(std::abs(scale)));
  const Rational scaled = scale < 0 ? x / ten_power : x * ten_power;
  return {print_scaled(floor_of(scaled), scale), print_scaled(ceiling_of(scaled), scale), to_string(x)};
}

}  // namespace

Enclosure print_outward(const Real& x, int digits) {
  const ArithmeticScope arithmetic;
  if (certainly_zero(x)) return {"0", "0", "0"};
  if (x.exact() != nullptr) return print_rational(*x.exact(), digits + 2);
  return {
      print_end(x.enclosed()->lo(), digits + 2, MPFR_RNDD), print_end(x.enclosed()->hi(), digits + 2, MPFR_RNDU), {}};
}

}  // namespace couplet
