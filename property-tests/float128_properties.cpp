// The bridge's hand-counted error bounds, against rationals and MPFR.
#include <doctest/doctest.h>

#include <cmath>

#include "src/base/random.hpp"
#include "src/bridge/cuts.hpp"
#include "src/bridge/gibbs.hpp"
#include "src/bridge/squared_distances.hpp"
#include "src/numeric/kernels/float128.hpp"
#include "tests/support/cheap_property.hpp"

namespace couplet {
namespace {

constexpr Bits kTrueBits = 400;

/// Often with long runs of equal bits, where truncations and carries are at their worst.
std::uint64_t awkward_word(Random& random) {
  const std::uint64_t word = random.next() >> random.below(64);
  return std::array{random.next(), word, ~word, word << random.below(64)}[random.below(4)];
}

/// Exact centres of two limbs, with exponents from 0 down to −spread.
PositiveMatrix awkward_matrix(std::size_t rows, std::size_t columns, long spread, Random& random) {
  PositiveMatrix a(rows, columns, Float128::kBits);
  for (std::size_t entry = 0; entry < rows * columns; ++entry) {
    const std::array<mp_limb_t, 2> limbs{awkward_word(random), awkward_word(random) | 1UL << 63};
    a.set_centre(entry, limbs.data(), 2, -Float128::kBits - random.between(0, spread));
  }
  return a;
}

Rational exact_centre(const PositiveMatrix& a, std::size_t i, std::size_t j) { return lower_bound(a.centre(i, j)); }

bool holds_within(const Interval& outer, const Interval& inner) {
  return certainly_at_most(lower_end(outer), inner) && certainly_at_most(inner, upper_end(outer));
}

CostMatrix awkward_cost(Random& random) {
  const auto number = [&](std::size_t, std::size_t) {
    const double size =
        std::ldexp(static_cast<double>(awkward_word(random) >> 11), static_cast<int>(random.between(-110, -40)));
    return random.below(4) == 0 ? -size : size;
  };
  const auto rational = [&](std::size_t i, std::size_t j) { return as_written(number(i, j)) / random.between(1, 3); };
  const std::size_t form = random.below(3);
  if (form == 0) return {tabulate(2, 3, number), {}};
  if (form == 1) return tabulate(2, 3, rational);
  return PointClouds{tabulate(2, 2, rational), tabulate(3, 2, rational)};
}

TEST_SUITE("float128") {
  TEST_CASE("the shortest decimal of a double is the one that to_chars prints") {
    CHECK(test::check_cheap([](std::uint64_t seed) {
      Random random(seed);
      const auto trimmed = [](ShortestDecimal x) {
        for (; x.digits != 0 && x.digits % 10 == 0; x.digits /= 10) ++x.exponent;
        return std::pair(x.digits, x.exponent);
      };
      for (int k = 0; k < 300; ++k) {
        const double binary = std::bit_cast<double>((980 + random.below(100)) << 52 | awkward_word(random) >> 12);
        const double decimal = static_cast<double>(1 + random.below(100'000)) / std::pow(10, random.below(14));
        for (const double x : {binary, decimal, std::nextafter(decimal, 0.0)}) {
          RC_ASSERT(trimmed(shortest_decimal_of(x)) == trimmed(printed_decimal(x)));
        }
      }
    }));
  }

  TEST_CASE("a scaled matrix holds the exact products") {
    CHECK(test::check_cheap([](std::uint64_t seed) {
      Random random(seed);
      const PositiveMatrix a = awkward_matrix(3, 3, 5, random);
      const PositiveMatrix u = awkward_matrix(3, 1, 5, random);
      const PositiveMatrix v = awkward_matrix(3, 1, 5, random);
      PositiveMatrix scaled = a;
      scale_in_place(scaled, u, v);
      for (std::size_t k = 0; k < 9; ++k) {
        const Rational truth = exact_centre(u, k / 3, 0) * exact_centre(a, k / 3, k % 3) * exact_centre(v, k % 3, 0);
        const Rational miss = truth / exact_centre(scaled, k / 3, k % 3) - 1;
        RC_ASSERT(abs(times_power_of_two(miss, Float128::kBits)) <= Rational(scaled.error()));
      }
    }));
  }

  TEST_CASE("a power of two is within its stated error") {
    CHECK(test::check_cheap([](std::uint64_t seed) {
      Random random(seed);
      PositiveMatrix y = awkward_matrix(1, 1, 0, random);
      y.exponent(0) = random.below(4) == 0 ? random.between(-140, 0) : random.between(-2, 55);
      for (const bool is_negative : {false, true}) {
        PositiveMatrix found(1, 1, Float128::kBits);
        ShortRow(found, 0).set(0, PowersOfTwo::tables()(ShortRow(y, 0)[0], is_negative));
        const Interval exponent = y.centre(0, 0) * log(Interval(2, kTrueBits));
        const Interval miss = log(with_precision(found.centre(0, 0), kTrueBits)) + (is_negative ? exponent : -exponent);
        RC_ASSERT(
            certainly_at_most(times_power_of_two(abs(miss), Float128::kBits), Interval::point(PowersOfTwo::kError)));
      }
    }));
  }

  TEST_CASE("the kernel and the mean of a cost in each form hold the true ones") {
    CHECK(test::check_cheap([](std::uint64_t seed) {
      Random random(seed);
      const GibbsKernel gibbs{awkward_cost(random), fraction(random.between(1, 999), 1000)};
      const PositiveMatrix kernel = optimum::gibbs_kernel(gibbs, 70);
      PositiveMatrix p = awkward_matrix(2, 3, 200, random);
      const double error =
          random.below(2) == 0 ? 0x1p12 : 0x1p79;  // the least that the short sums serve, and the rough
      p.set_error(error);
      Rational least;
      Rational most;
      for (std::size_t k = 0; k < 6; ++k) {
        const Rational cost = gibbs.cost(k / 3, k % 3);
        RC_ASSERT(holds_within(kernel(k / 3, k % 3), exp(Interval(-cost / gibbs.epsilon, kTrueBits))));
        const Rational term = exact_centre(p, k / 3, k % 3) * cost;
        least += term - times_power_of_two(abs(term) * Rational(error * 0.9999), -Float128::kBits);
        most += term + times_power_of_two(abs(term) * Rational(error * 0.9999), -Float128::kBits);
      }
      const Interval mean = optimum::mean_cost(p, gibbs.cost);
      RC_ASSERT(contains(mean, least) && contains(mean, most));
    }));
  }

  TEST_CASE("squared distances in words are the exact ones, up to the longest coordinates that fit") {
    CHECK(test::check_cheap([](std::uint64_t seed) {
      Random random(seed);
      const long bits = std::array{20, 49, 96, 97}[random.below(4)];
      const auto coordinate = [&](std::size_t, std::size_t) {
        const Integer size = (Integer(awkward_word(random)) << 64 | awkward_word(random)) >> (128 - bits);
        return Rational(random.below(2) == 0 ? size : -size);
      };
      const std::size_t dimension = 1 + random.below(6);
      const PointClouds points{tabulate(2, dimension, coordinate), tabulate(2, dimension, coordinate)};
      const optimum::SquaredDistances distances(points);
      for (std::size_t k = 0; k < 4; ++k) {
        Integer total;
        distances.numerator(k / 2, k % 2, total);
        RC_ASSERT(fraction(total, distances.denominator()) == CostMatrix(points)(k / 2, k % 2));
      }
    }));
  }

  TEST_CASE("the flow across each cut holds the exact one, however light the cut") {
    CHECK(test::check_cheap([](std::uint64_t seed) {
      Random random(seed);
      const std::size_t n = 1 + random.below(5);
      const std::size_t m = 1 + random.below(5);
      const PositiveMatrix p = awkward_matrix(n, m, std::array{3, 150, 3000}[random.below(3)], random);
      const optimum::Forest tree = optimum::heaviest_tree(p);
      const Bits bits = random.between(2, 250);
      const std::vector<Interval> flows = optimum::cut_flows(p, tree, bits).value();
      for (std::size_t e = 0; e < tree.size(); ++e) {
        std::vector<int> is_below(n + m);
        is_below[tree[e].child] = 1;
        for (std::size_t k = e; k-- > 0;) is_below[tree[k].child] = is_below[tree[k].parent];
        Rational out;
        for (std::size_t k = 0; k < n * m; ++k)
          out += exact_centre(p, k / m, k % m) * (is_below[k / m] - is_below[n + k % m]);
        RC_ASSERT(contains(flows[e], tree[e].child < n ? out : -out));
        const Rational width = upper_bound(flows[e]) - lower_bound(flows[e]);
        RC_ASSERT(times_power_of_two(width, bits - 2) <= exact_centre(p, tree[e].row(), tree[e].column(n)));
      }
    }));
  }

  TEST_CASE("doubles rounded outward hold their entries, to the ends of their range") {
    CHECK(test::check_cheap([](std::uint64_t seed) {
      Random random(seed);
      PositiveMatrix a = awkward_matrix(1, 8, 1100, random);
      a.exponent(0) = random.between(-1080, -1015);
      const long error_bits = random.between(0, 124);
      a.set_error(std::ldexp(1.0, static_cast<int>(error_bits)));
      Matrix<double> ends(2, 8);
      round_outward(a, 0, MPFR_RNDD, ends.row(0));
      round_outward(a, 0, MPFR_RNDU, ends.row(1));
      const Interval theta =
          times_power_of_two(with_precision(Interval::point(a.error()), kTrueBits), -Float128::kBits);
      for (std::size_t j = 0; j < 8; ++j) {
        const Interval doubles = hull(Interval::point(ends(0, j)), Interval::point(ends(1, j)));
        RC_ASSERT(holds_within(doubles, a.centre(0, j) * exp(hull(-theta, theta))));
        RC_ASSERT(error_bits > 60 || ends(1, j) <= std::nextafter(std::nextafter(ends(0, j), 2.0), 2.0));
      }
    }));
  }
}

}  // namespace
}  // namespace couplet
