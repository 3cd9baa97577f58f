// The checker's arithmetic against rationals and against itself at far more bits. It runs from 2 bits up, where a slip
// in rounding shows at once, and exits with 1 at the first result that misses the truth.
#include <iostream>
#include <random>

#include "real.hpp"

namespace checker {
namespace {

std::mt19937 engine(1);  // NOLINT: the cases are meant to repeat

// 0, or a positive number that is short in binary or not, anywhere within 600 bits of 1 or close to it.
mpq_class random_number() {
  const mpq_class value =
      mpq_class(engine() % 8 == 0 ? 0 : engine() % 1000) / (engine() % 2 == 0 ? 256 : 1 + engine() % 999);
  const auto shift = engine() % 2 == 0 ? engine() % 600 : 0;
  return engine() % 2 == 0 ? mpq_class(value << shift) : mpq_class(value >> shift);
}

Matrix random_matrix(std::size_t size) {
  return tabulate(size, size, [](std::size_t, std::size_t) { return rational(random_number()); });
}

bool encloses(const Real& x, const Real& truth) {
  return mpfr_cmp_q(x.lo, truth.exact->get_mpq_t()) <= 0 && mpfr_cmp_q(x.hi, truth.exact->get_mpq_t()) >= 0;
}

bool encloses(const Real& x, int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), const mpq_class& argument) {
  Float value;
  mpfr_set_prec(value, 2000);
  mpfr_set_q(value, argument.get_mpq_t(), MPFR_RNDN);
  function(value, value, MPFR_RNDN);
  return mpfr_lessequal_p(x.lo, value) != 0 && mpfr_lessequal_p(value, x.hi) != 0;
}

bool products_hold(std::size_t size) {
  const Matrix a = random_matrix(size), b = random_matrix(size);
  const Matrix sums = product(rounded(a), rounded(b)), minima = min_product(rounded(a), rounded(b));
  const Matrix exact = product(a, b);
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < size; ++j) {
      Real sum = rational(0), least = a[i][0] * b[0][j];
      for (std::size_t k = 0; k < size; ++k) {
        sum = sum + a[i][k] * b[k][j];
        least = min(least, a[i][k] * b[k][j]);
      }
      if (!encloses(sums[i][j], sum) || !encloses(minima[i][j], least) || exact[i][j].exact != sum.exact) return false;
    }
  }
  return true;
}

bool scalars_hold() {
  const Real a = rational(random_number()), b = rational(random_number() + mpq_class(1, 7));
  const Real c = rational(*a.exact - *b.exact);
  const std::vector<Real> x = rounded({{a, b, c}})[0];
  const mpq_class exponent = mpq_class(static_cast<long>(engine() % 20'000) - 15'000) / (1 + engine() % 99);
  const Literal written = *Literal::parse(std::to_string(engine() % 1000) + ".37e-" + std::to_string(engine() % 30));
  return encloses(x[0] + x[2], a + c) && encloses(x[0] - x[1], c) && (a - b).exact == c.exact &&
         encloses(increasing(mpfr_sqrt, x[1]), mpfr_sqrt, *b.exact) && encloses(x[1] * x[2], b * c) &&
         encloses(x[0] / x[1], a / b) && encloses(max(x[0], x[1]), max(a, b)) &&
         encloses(from_literal(written, false), from_literal(written, true)) &&
         encloses(log(x[1]), mpfr_log, *b.exact) && encloses(exp_of(exponent), mpfr_exp, exponent);
}

}  // namespace
}  // namespace checker

int main() {
  for (std::size_t round = 0; round < 4000; ++round) {
    checker::set_precision(2 + round % (round % 2 == 0 ? 7 : 150));
    if (!checker::products_hold(1 + round % 4) || !checker::scalars_hold()) {
      std::cerr << "an enclosure misses the truth in round " << round << '\n';
      return 1;
    }
  }
  return 0;
}
