// Each term of each hand-counted error bound, on inputs that need it. An enclosure stands for many true values, and an
// operation must hold the result of every one, so the true values here lie at the edge of what the arguments allow.
#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <cfenv>

#include "src/base/random.hpp"
#include "src/imf/subspaces.hpp"
#include "src/numeric/kernels/elementary.hpp"
#include "src/numeric/kernels/extremes.hpp"
#include "src/numeric/kernels/product.hpp"
#include "tests/support/cheap_property.hpp"

using namespace couplet;

namespace {

/// Between 1 and 2, and with no short binary expansion.
Rational any_mantissa(Random& random) { return 1 + fraction(random.between(1, 1'000'002), 1'000'003); }

RationalMatrix exact_centres(const PositiveMatrix& a) {
  return tabulate(a.rows(), a.columns(), [&](std::size_t i, std::size_t j) { return lower_bound(a.centre(i, j)); });
}

/// A 3 by 3 enclosure, and a matrix that it only just stands for.
struct PositiveEdge {
  PositiveEdge(Random& random, bool above)
      : enclosure(tabulate(3, 3, [&](std::size_t, std::size_t) { return any_mantissa(random); }),
                  64 * random.between(1, 3)) {
    const Bits log_theta = random.below(2) == 0 ? random.between(-6, 3) : -random.between(0, enclosure.precision());
    enclosure.set_error(std::ldexp(1.0, static_cast<int>(log_theta + enclosure.precision())));
    const Rational theta = times_power_of_two(1, log_theta);
    const Rational growth = 1 + theta + theta * theta / 2;  // below e^θ
    truth = hadamard(exact_centres(enclosure), {{above ? growth : 1 / growth}});
  }

  PositiveMatrix enclosure;
  RationalMatrix truth;
};

FixedMatrix fixed_matrix(const Matrix<Integer>& centres, Bits room, Bits scale, double error) {
  FixedMatrix result(centres.rows(), centres.columns(), room, scale, error);
  for (std::size_t entry = 0; entry < result.size(); ++entry) result.set_centre(entry, centres.entries()[entry]);
  return result;
}

/// Likewise with signs. All entries are equal, so that their errors add up.
struct FixedEdge {
  explicit FixedEdge(Random& random) {
    const long centre = random.between(-(1L << 20), 1L << 20) >> random.between(0, 20);
    const long error = (1L << random.between(0, 24)) * random.between(0, 1);
    enclosure = fixed_matrix(Matrix<Integer>(3, 3, centre), 21, random.between(0, 12), static_cast<double>(error));
    truth = RationalMatrix(3, 3, times_power_of_two(centre + error * random.between(-1, 1), -enclosure.scale));
  }

  FixedMatrix enclosure;
  RationalMatrix truth;
};

bool stands_for(const PositiveMatrix& a, const RationalMatrix& truth) {
  for (std::size_t i = 0; i < truth.rows(); ++i) {
    for (std::size_t j = 0; j < truth.columns(); ++j) {
      if (!contains(a(i, j), truth(i, j))) return false;
    }
  }
  return true;
}

bool stands_for(const FixedMatrix& a, const RationalMatrix& truth) {
  for (std::size_t entry = 0; entry < a.size() && !std::isinf(a.error); ++entry) {
    if (abs(times_power_of_two(truth.entries()[entry], a.scale) - a.centre(entry)) > Rational(a.error)) return false;
  }
  return true;
}

RationalMatrix minus(const RationalMatrix& a, const RationalMatrix& b) {
  return tabulate(a.rows(), a.columns(), [&](std::size_t i, std::size_t j) { return a(i, j) - b(i, j); });
}

/// Runs a property on many seeds at a time, as each needs only microseconds and few of them reach a given edge.
void check_on_many_seeds(const std::function<void(Random&)>& property) {
  CHECK(test::check_cheap([&](std::uint64_t seed) {
    Random random(seed);
    property(random);
  }));
}

}  // namespace

TEST_SUITE("numeric") {
  TEST_CASE("every operation on positive matrices passes on the errors of all its arguments") {
    check_on_many_seeds([](Random& random) {
      const bool above = random.below(2) == 0;
      const auto [a, x] = PositiveEdge(random, above);
      const auto [b, y] = PositiveEdge(random, above);
      RC_ASSERT(stands_for(a, x) && stands_for(transposed(a), transposed(x)));
      RC_ASSERT(stands_for(truncated(a, 64), x) && stands_for(coarsened(a, random.between(1, 200)), x));
      RC_ASSERT(stands_for(reciprocals(a), reciprocals(x)) && stands_for(hadamard(a, b), hadamard(x, y)));
      RC_ASSERT(stands_for(row_sums(a), row_sums(x)) && stands_for(row_minima(a), row_minima(x)));
      RC_ASSERT(stands_for(min_times(a, b), min_times(x, y)) && stands_for(product_by_limbs(a, b), x * y));
      RC_ASSERT(stands_for(product_by_residues(a, b, fastest_instructions()), x * y));
      RC_ASSERT(stands_for(difference(a, b, random.between(2, 200)), minus(x, y)));
      RC_ASSERT(stands_for(a + b, minus(x, hadamard(y, {{-1}}))));
    });
  }

  TEST_CASE("a scaled difference passes on the errors of all three arguments") {
    check_on_many_seeds([](Random& random) {
      const bool above = random.below(2) == 0;
      const auto [a, x] = PositiveEdge(random, above);
      const auto [b, y] = PositiveEdge(random, !above);
      auto [unit, z] = PositiveEdge(random, !above);
      const RationalMatrix factor{{times_power_of_two(1, random.between(-40, 100))}};
      unit = hadamard(unit, PositiveMatrix(factor, 256));
      const Bits scale = random.between(0, 250);
      const FixedMatrix result = scaled_difference(a, b, unit, scale);
      const RationalMatrix truth = hadamard(minus(x, y), reciprocals(hadamard(z, factor)));
      RC_ASSERT(stands_for(result, truth));
      const auto [least, most] = std::ranges::minmax(truth.entries());
      RC_ASSERT(contains(largest_magnitude(result), std::max(most, -least)));
      // Centres that share their leading bits, with no error to hide the kernel's own.
      const Rational nudge = 1 + times_power_of_two(any_mantissa(random), -random.between(0, 190));
      PositiveMatrix near(x, 256);
      PositiveMatrix base(hadamard(exact_centres(near), {{1 / nudge}}), 256);
      near.set_error(0);
      base.set_error(0);
      const FixedMatrix close = scaled_difference(near, base, base, scale);
      RC_ASSERT(close.error < 5);
      RC_ASSERT(stands_for(
          close, hadamard(minus(exact_centres(near), exact_centres(base)), reciprocals(exact_centres(base)))));
    });
  }

  TEST_CASE("an entry that may be 0 is not enclosed as a positive one") {
    const PositiveMatrix a(Matrix<Interval>(1, 1, Interval::between(0, 5, 64)), 64);
    CHECK((contains(a(0, 0), 0) && contains(a(0, 0), 5)));
  }

  TEST_CASE("the product by residues adds no more than it says to entries at the edge of its fixed point") {
    Random random(1);
    for (const double inherited : {0.0, 0x1p40}) {
      for (Bits depth = 310; depth < 345; ++depth) {
        const auto small = [&] { return times_power_of_two(any_mantissa(random), -depth); };
        PositiveMatrix a(RationalMatrix{{any_mantissa(random), small()}}, 128);
        PositiveMatrix b(RationalMatrix{{small()}, {any_mantissa(random)}}, 128);
        a.set_error(inherited);
        b.set_error(0);
        PositiveMatrix product = product_by_residues(a, b, fastest_instructions());
        product.set_error(product.error() - a.error());
        CHECK(stands_for(product, exact_centres(a) * exact_centres(b)));
      }
    }
  }

  TEST_CASE("a product holds under any rounding mode of the host program") {
    Random random(1);
    const auto any_entry = [&](std::size_t, std::size_t) { return any_mantissa(random); };
    const PositiveMatrix a = coarsened(PositiveMatrix(tabulate(8, 8, any_entry), 128), 70);
    for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
      std::fesetround(mode);
      const PositiveMatrix product = a * a;
      std::fesetround(FE_TONEAREST);
      CHECK(exact_centres(product) == exact_centres(product_by_limbs(a, a)));
    }
  }

  TEST_CASE("a (min, ×) product finds the least of terms that rough logarithms cannot tell apart") {
    check_on_many_seeds([](Random& random) {
      const Bits exponent = random.below(2) == 0 ? 0 : Bits{1} << 45;
      const Rational tie = any_mantissa(random);
      Matrix<Interval> a(1, 4);
      Matrix<Interval> b(4, 1);
      Rational least = 3;
      for (std::size_t k = 0; k < 4; ++k) {
        const Rational factor = any_mantissa(random);
        const Rational term = tie + times_power_of_two(any_mantissa(random), -50);
        a(0, k) = times_power_of_two(Interval(factor, 128), exponent);
        b(k, 0) = times_power_of_two(Interval(term / factor, 128), -exponent);
        least = std::min(least, term);
      }
      RC_ASSERT(contains(min_times(PositiveMatrix(a, 128), PositiveMatrix(b, 128))(0, 0), least));
    });
  }

  TEST_CASE("every operation in fixed point passes on the errors of all its arguments") {
    check_on_many_seeds([](Random& random) {
      const auto [a, x] = FixedEdge(random);
      const auto [b, y] = FixedEdge(random);
      const auto [weights, w] = PositiveEdge(random, random.below(2) == 0);
      RC_ASSERT(stands_for(a - b, minus(x, y)));
      RC_ASSERT(stands_for(squares(a), hadamard(x, x)));
      RC_ASSERT(contains(squared_norm(a, 100), total(hadamard(x, x))(0, 0)));
      RC_ASSERT(contains(weighted_sum(weights, a), total(hadamard(w, x))(0, 0)));
    });
  }

  TEST_CASE("sums and differences of centres are exact at the edges of their limbs") {
    check_on_many_seeds([](Random& random) {
      const auto any_table = [&] {
        const Bits room = 64 * random.between(1, 8) + random.between(-4, 1);
        const Integer full = (Integer(1) << room) - 1;
        const auto any_centre = [&](std::size_t, std::size_t) -> Integer {
          const Integer size = random.below(2) == 0 ? full : floor_of(full / any_mantissa(random)) >> random.below(70);
          return size * random.between(-1, 1);
        };
        const Matrix<Integer> centres = tabulate(2, 3, any_centre);
        const Bits scale = random.below(2) == 0 ? 0 : random.between(0, 600);
        return std::pair(fixed_matrix(centres, room, scale, 0), tabulate(2, 3, [&](std::size_t i, std::size_t j) {
                           return times_power_of_two(centres(i, j), -scale);
                         }));
      };
      const auto [a, x] = any_table();
      const auto [b, y] = any_table();
      RC_ASSERT(stands_for(a - b, minus(x, y)) && stands_for(squares(a), hadamard(x, x)));
      const TableSums sums(a);
      const Rational unit = times_power_of_two(1, -a.scale);
      RC_ASSERT(sums.squares * unit * unit == total(hadamard(x, x))(0, 0) && sums.total * unit == total(x)(0, 0));
      RC_ASSERT(sums.rows[1] * unit == row_sums(x)(1, 0) && sums.columns[2] * unit == column_sums(x)(0, 2));
      const RationalMatrix w = tabulate(2, 3, [&](std::size_t, std::size_t) { return any_mantissa(random); });
      RC_ASSERT(contains(weighted_sum(PositiveMatrix(w, 640), a), total(hadamard(w, x))(0, 0)));
    });
  }

  TEST_CASE("each logarithm is within its error") {
    check_on_many_seeds([](Random& random) {
      const auto [a, x] = PositiveEdge(random, random.below(2) == 0);
      const auto logarithm = [&x = x](std::size_t i, std::size_t j) {
        return lower_bound(log(Interval(x(i, j), 600)));
      };
      RC_ASSERT(stands_for(logarithms(a, random.between(2, 200)), tabulate(3, 3, logarithm)));
    });
  }

  TEST_CASE("a logarithm from the tables is within its error at the edges of their digits") {
    check_on_many_seeds([](Random& random) {
      // Runs of ones and zeros put every stage at its first or last digit.
      std::array<mp_limb_t, 5> limbs{};
      for (mp_limb_t& limb : limbs) limb = random.below(2) == 0 ? random.next() : -random.below(2);
      const mp_limb_t run = ~mp_limb_t{0} >> random.below(64);
      limbs.back() = (random.below(2) == 0 ? limbs.back() | run : limbs.back() & ~run) | mp_limb_t{1} << 63U;
      const Bits exponent = random.below(2) == 0 ? random.between(-1, 2) : random.between(-70'000, 70'000);
      PositiveMatrix a(1, 1, 64 * random.between(1, 5));
      a.set_centre(0, limbs.data(), limbs.size(), exponent - 320);
      // The largest scales for each number of limbs, and for each number of stages.
      constexpr std::array<Bits, 8> kEdges = {3, 74, 104, 114, 154, 168, 194, 232};
      const FixedMatrix computed = logarithms(a, kEdges[random.below(kEdges.size())] + random.between(-2, 1));
      RC_ASSERT(computed.error < 6 && stands_for(computed, {{lower_bound(log(with_precision(a.centre(0, 0), 400)))}}));
    });
  }

  TEST_CASE("the projections of a gradient hold those of every vector that it stands for") {
    // Each of these tables is orthogonal to the functions of one time, so its error survives projection on L_C.
    const auto alternating = [](long size, double error) {
      return fixed_matrix({{size, -size}, {-size, size}}, 8, 4, error);
    };
    for (const std::size_t interior_times : {1U, 3U}) {
      for (const long truth : {93, 107}) {
        const auto of_ends = [&](const FixedMatrix& u) {
          return imf::project_endpoint_function(u, interior_times, 64);
        };
        const auto of_steps = [&](const FixedMatrix& g) {
          return imf::project_sum_of_steps(std::vector(interior_times + 1, TableSums(g)), 64);
        };
        CHECK(contains(of_ends(alternating(100, 7)).enclosed.c.enclosure(64),
                       *of_ends(alternating(truth, 0)).of_centre.c.exact()));
        CHECK(contains(of_steps(alternating(100, 7)).enclosed.c.enclosure(64),
                       *of_steps(alternating(truth, 0)).of_centre.c.exact()));
      }
    }
  }
}
