// Interval against exact rationals, down to 2 bits, where a rounding slip shows.
#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "src/numeric/precision.hpp"
#include "tests/support/cheap_property.hpp"
#include "tests/support/numbers.hpp"

using namespace couplet;
using couplet::test::q;

namespace {

Rational any_rational() {
  return times_power_of_two(fraction(*rc::gen::inRange(-50, 50), *rc::gen::inRange(1, 50)), *rc::gen::inRange(-9, 9));
}

Bits any_precision() { return *rc::gen::element<Bits>(2, 3, 5, 24, 64, 65, 192, 193, 500); }

/// An interval with `value` at one of its ends or inside.
Interval any_interval_around(const Rational& value) {
  const auto margin = [] { return *rc::gen::arbitrary<bool>() ? Rational(0) : abs(any_rational()); };
  const Rational below = margin();
  return Interval::between(value - below, value + margin(), any_precision());
}

}  // namespace

TEST_SUITE("numeric") {
  TEST_CASE("arithmetic encloses the exact result") {
    CHECK(test::check_cheap([] {
      for (int trial = 0; trial < 20; ++trial) {
        const Rational a = any_rational();
        const Rational b = any_rational();
        const Interval x = any_interval_around(a);
        const Interval y = any_interval_around(b);
        RC_ASSERT(contains(x + y, a + b) && contains(x - y, a - b) && contains(x * y, a * b));
        RC_ASSERT((b == 0 ? !is_bounded(x / y) : contains(x / y, a / b)));
        RC_ASSERT(contains(abs(x), abs(a)) && contains(square(x), a * a) && contains(sqrt(square(x)), abs(a)));
        RC_ASSERT(contains(power(x, 3), a * a * a) && contains(power(x, 4), a * a * a * a));
        RC_ASSERT(contains(min(x, y), std::min(a, b)) && contains(max(x, y), std::max(a, b)));
        RC_ASSERT(contains(with_precision(x, 2), a) && contains(Interval(x) += y, a + b));
        RC_ASSERT(!certainly_less(x, y) || a < b);
      }
    }));
  }

  TEST_CASE("a printed enclosure holds the value and is as narrow as it promises") {
    CHECK(test::check_cheap([] {
      const Rational a = any_rational() * q("1e" + std::to_string(*rc::gen::inRange(-30, 30)));
      const int digits = *rc::gen::inRange(1, 60);
      for (const Real& x : {Real(a), Real(Interval(a, bits_for_digits(digits) + *rc::gen::inRange(-3, 6)))}) {
        const Enclosure printed = print_outward(x, digits);
        RC_ASSERT(q(printed.lo) <= a && a <= q(printed.hi));
        RC_ASSERT(!has_digits(x, digits) || (q(printed.hi) - q(printed.lo)) * power(10, digits) <= abs(a));
      }
    }));
  }

  TEST_CASE("each printed end is the nearest decimal of its length on the outside") {
    CHECK(test::check_cheap([] {
      const int digits = *rc::gen::element(1, 2, 12, 17, 20, 60, 397, 399);
      const int decades = *rc::gen::oneOf(rc::gen::inRange(-30, 30), rc::gen::inRange(-420, 420));
      const Rational leading = *rc::gen::element(any_rational(), Rational(1), Rational(-1), 1 - q("1e-15"));
      const Interval x(leading * q("1e" + std::to_string(decades)), any_precision());
      RC_PRE(leading != 0);
      const auto in_last_places = [&](const Rational& end) {
        Rational unit = q("1e" + std::to_string(decades - digits - 9));
        while (abs(end) >= unit * power(10, digits + 2)) unit *= 10;
        return std::pair(end / unit, unit);
      };
      const auto [lower, lower_unit] = in_last_places(lower_bound(x));
      const auto [upper, upper_unit] = in_last_places(upper_bound(x));
      const Enclosure printed = print_outward(x, digits);
      RC_ASSERT(q(printed.lo) == floor_of(lower) * lower_unit && q(printed.hi) == ceiling_of(upper) * upper_unit);
    }));
  }
}
