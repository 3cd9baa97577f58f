#include <doctest/doctest.h>
#include <fmt/format.h>

#include "proofs-check/search/rapidcheck.hpp"
#include "src/somcot/rounded_kernel.hpp"
#include "tests/oracles/kernel_free_lp.hpp"
#include "tests/support/numbers.hpp"
#include "tests/support/somcot.hpp"

namespace couplet::somcot {
namespace {

using test::is_confirmed;
using test::last_checkpoint;
using test::q;
using test::worst_verdict;

Random any_stream() { return Random(*rc::gen::noShrink(rc::gen::arbitrary<std::uint64_t>())); }

/// A law with many zeros and a few heavy entries.
std::vector<Rational> rough_law(std::size_t size, Random& random) {
  std::vector<Rational> law(size);
  for (Rational& mass : law) mass = random.below(3) == 0 ? power(Rational(random.between(1, 9)), 3) : Rational(0);
  law[random.below(size)] += 1;
  const Rational total = sum(law);
  for (Rational& mass : law) mass /= total;
  return law;
}

/// Anywhere in the domain, or a small step from the optimum, where the lemmas are tightest.
Point any_point(const Instance& instance, Random& random) {
  const PairGrid& shape = instance.shape();
  const Rational step = times_power_of_two(1, -10 * random.between(0, 2));
  const std::vector<Rational> law = rough_law(shape.pairs() * shape.pairs(), random);
  const PointView best(instance, *instance.optimum());
  const Matrix<Rational> mu = tabulate(shape.pairs(), shape.pairs(), [&](std::size_t s, std::size_t next) {
    return (1 - step) * best.mu()(s, next) + step * law[s * shape.pairs() + next];
  });
  Point point{joint_table(mu), best.lambda(), zero_dual(shape)};
  for (const std::size_t side : kSides) {
    for (std::size_t own = 0; own < shape.states[side]; ++own) {
      const std::vector<Rational> row = rough_law(shape.other_states(side), random);
      for (std::size_t other = 0; other < row.size(); ++other) {
        Rational& lambda = point.lambda[side][shape.pair(side, own, other)];
        lambda += step * (row[other] - lambda);
      }
    }
    for (Rational& alpha : point.dual.alpha[side].entries()) alpha = step * random.between(-6, 6) / instance.h();
  }
  for (Rational& v : point.dual.v) v = step * random.between(-2, 2) / instance.h();
  return point;
}

RunPlan short_plan(Random& random) {
  return {.rounds = static_cast<std::uint64_t>(random.between(1, 25)),
          .batch = static_cast<std::size_t>(random.between(1, 5)),
          .seed = random.next(),
          .whole_average = true,
          .plays = true};
}

Point vertex_point(const test::KernelFreeVertex& vertex, const PairGrid& shape) {
  const std::size_t m = shape.states[kY];
  const auto value = [&](const std::string& name) {
    return vertex.variables.contains(name) ? vertex.variables.at(name) : Rational(0);
  };
  Point point{joint_table(tabulate(shape.pairs(), shape.pairs(),
                                   [&](std::size_t s, std::size_t t) {
                                     return value(fmt::format("mu_{}_{}_{}_{}", s / m, s % m, t / m, t % m));
                                   })),
              {}};
  for (std::size_t s = 0; s < shape.pairs(); ++s) {
    point.lambda[kX].push_back(value(fmt::format("lambdax_{}_{}", s / m, s % m)));
    point.lambda[kY].push_back(value(fmt::format("lambday_{}_{}", s / m, s % m)));
  }
  return point;
}

}  // namespace

TEST_SUITE("somcot") {
  TEST_CASE("Proposition 1 and Lemmas 1 and 2 hold exactly at any point") {
    CHECK(rc::check([] {
      const Instance instance(*gen::somcot_problem());
      Random random = any_stream();
      const PointView view(instance, any_point(instance, random));
      for (const Claim& claim : point_claims()) RC_ASSERT(worst_verdict(claim.check(view)) == Verdict::holds);
      const Claim strongest =
          with_constants(std::vector{lemma1()}, {{"somcot.lemma1.alpha_radius", 2}, {"somcot.lemma1.v_radius", 1}})[0];
      RC_ASSERT(worst_verdict(strongest.check(view)) == Verdict::holds);
    }));
  }

  TEST_CASE("couplings with a memory meet the constraints, and those that look ahead do not") {
    CHECK(rc::check([] {
      const Instance instance(*gen::somcot_problem({4, 4, 3}));
      const std::vector<Specimen> specimens = proposition1_specimens(instance);
      RC_ASSERT(specimens.size() >= 2U);
      for (const auto& [name, view] : specimens) {
        RC_ASSERT(is_confirmed(proposition1().check(view)));
        if (view.provenance().error != 0) continue;
        // Each chain keeps its own law, even in the coupling that looks ahead.
        for (const std::size_t side : kSides) {
          Matrix<Rational> own(instance.shape().states[side], instance.shape().states[side]);
          for (std::size_t s = 0; s < instance.shape().pairs(); ++s) {
            for (std::size_t next = 0; next < own.columns(); ++next) {
              own(instance.shape().state(side, s), next) += view.marginals().step[side](s, next);
            }
          }
          RC_ASSERT(own == instance.nu(side));
        }
      }
    }));
  }

  TEST_CASE("a vertex of the kernel-free program, found by QSopt_ex, is the occupancy of an optimal coupling") {
    CHECK(rc::check([] {
      const DistanceProblem problem = *gen::somcot_problem();
      const Instance instance(problem);
      const PointView view(instance, vertex_point(test::kernel_free_vertex(problem), instance.shape()),
                           {Provenance::Kind::solves_constraints});
      RC_ASSERT(proposition1().check(view).size() == 6U);
      RC_ASSERT(is_confirmed(proposition1().check(view)));
      RC_ASSERT(certainly_zero(view.rounding().distance));
      RC_ASSERT(certainly_zero(view.gap()) && certainly_zero(view.error()));
    }));
  }

  TEST_CASE("the rounding is the stated one, and its enclosures hold at any precision") {
    CHECK(rc::check([] {
      const DistanceProblem problem = *gen::somcot_problem();
      const Instance instance(problem);
      Random random = any_stream();
      const JointTable mu = any_point(instance, random).mu;
      const std::size_t pairs = instance.shape().pairs();
      const Matrix<Rational> expected = test::dense_rounding(problem, tabulate(pairs, pairs, mu));
      Rational distance;
      Rational cost;
      for (std::size_t s = 0; s < pairs; ++s) {
        cost += sum(expected.row(s)) * instance.cost()[s];
        for (std::size_t next = 0; next < pairs; ++next) distance += abs(mu(s, next) - expected(s, next));
      }
      const JointMarginals marginals = marginals_of(mu, instance.shape());
      const Rounding exact = round_exactly(instance, mu, marginals);
      RC_ASSERT(tabulate(pairs, pairs, *exact.table(instance.shape())) == expected);
      RC_ASSERT(test::encloses(exact.distance, distance) && test::encloses(exact.cost, cost));
      for (const Bits bits : {2, 20, 64, 125, 150}) {
        const Rounding found = round_enclosed(instance, mu, marginals, bits);
        RC_ASSERT(test::encloses(found.distance, distance) && test::encloses(found.cost, cost));
        RC_ASSERT(bits < 125 || certainly_less(abs(found.distance - distance), q("1e-20")));
      }
    }));
  }

  TEST_CASE("a kernel that is rounded in fixed point is within its stated error of the exact one") {
    CHECK(rc::check([] {
      const Instance instance(*gen::somcot_problem({5, 5, 3}));
      Random random = any_stream();
      const std::size_t pairs = instance.shape().pairs();
      const JointTable mu{tabulate(pairs, pairs, [&](std::size_t, std::size_t) {
        return Integer(random.below(3) == 0 ? 0 : random.next()) << random.between(0, 70);
      })};
      const JointMarginals marginals = marginals_of(mu, instance.shape());
      const RoundedKernel exact(instance, mu, marginals, ExactFractions());
      const auto check = [&]<class Fractions>(const Fractions& fractions) {
        const RoundedKernel kernel(instance, mu, marginals, fractions);
        for (const std::size_t s : instance.reached()) {
          std::vector<Rational> units(pairs);
          kernel.for_each_step(s, [&](std::size_t next, const auto& p) { units[next] = Fractions::integer(p); });
          RC_ASSERT(std::ranges::min(units) >= 0 && sum(units) == times_power_of_two(1, fractions.bits));
          exact.for_each_step(
              s, [&](std::size_t next, const Rational& p) { units[next] -= times_power_of_two(p, fractions.bits); });
          RC_ASSERT(l1_norm(units) <= kUnitsLostInRounding * pairs);
        }
      };
      check(ShortFractions(random.between(1, 125)));
      check(ShortFractions(125));
      check(LongFractions{random.between(1, 200)});
    }));
  }

  TEST_CASE("both arithmetics follow the dense algorithm") {
    CHECK(rc::check([] {
      const DistanceProblem problem = *gen::somcot_problem({3, 4, 3});
      const Instance instance(problem);
      Random random = any_stream();
      RunPlan plan = short_plan(random);
      plan.plays = false;
      std::optional<test::DenseSteps> steps;
      if (random.below(2) == 0) {
        plan.schedule = parse_schedule("decaying,eta=2,beta=0.3,decay=0.5");
        steps = {2, q("0.3"), q("0.5")};
      }
      const test::DenseAverages dense = dense_somcot(problem, test::samples_of(instance, plan), plan.batch, steps);
      const Checkpoint enclosed = last_checkpoint(run_enclosed, instance, plan);
      const Real blurred = nonnegative_within(enclosed.estimate, q("1e-80"), 400);
      RC_ASSERT(has_digits(enclosed.estimate, 20) && test::encloses(blurred, dense.estimate));
      RC_ASSERT(test::distance_from_oracle(*enclosed.average, dense, 1) <= enclosed.average_error + q("1e-70"));
      const Checkpoint computed = last_checkpoint(run_in_doubles, instance, plan);
      RC_ASSERT(test::distance_from_oracle(*computed.average, dense, instance.h()) < q("1e-9"));
    }));
  }

  TEST_CASE("the regret bounds hold on the true iterates") {
    CHECK(rc::check([] {
      const Instance instance(*gen::somcot_problem());
      Random random = any_stream();
      const RunPlan plan = short_plan(random);
      const std::vector<Check> checks =
          test::check_regrets(regret(), instance, plan, last_checkpoint(run_enclosed, instance, plan));
      RC_ASSERT(checks.size() == 7U && is_confirmed(checks));
      RC_ASSERT(std::ranges::count(checks, Verdict::holds, &Check::verdict) >= 6);
    }));
  }

  TEST_CASE("every claim stands on a computed average, whose estimate is the bare run's") {
    CHECK(rc::check([] {
      const Instance instance(*gen::somcot_problem({5, 5, 3}));
      RunPlan plan{.rounds = *rc::gen::inRange<std::uint64_t>(1, 500), .seed = any_stream().next()};
      const Checkpoint bare = last_checkpoint(run_in_doubles, instance, plan);
      plan.whole_average = true;
      const PointView view(instance, *last_checkpoint(run_in_doubles, instance, plan).average);
      RC_ASSERT(view.cost() == *bare.estimate.exact());
      for (const Claim& claim : {lemma1(), lemma2(), lemma2_sharp()}) RC_ASSERT(is_confirmed(claim.check(view)));
      const RunView run{instance.shape(), instance.h(), plan.rounds, q("0.05"), view.error()};
      RC_ASSERT(worst_verdict(theorem1().check(run)) == Verdict::vacuous);
    }));
  }

  TEST_CASE("evenly spaced words give each transition its share of the occupancy") {
    CHECK(rc::check([] {
      const DistanceProblem problem = *gen::somcot_problem({5, 1, 3});
      const Instance instance(problem);
      const TransitionSampler sampler(instance, kX);
      constexpr std::uint64_t kWords = 4096;
      Matrix<Rational> missing(problem.x.states, problem.x.states);
      const std::vector<Rational> mass = test::plain_occupancy(problem.x, problem.discount);
      for (std::size_t x = 0; x < mass.size(); ++x) {
        for (const auto& [next, probability] : problem.x.rows[x]) missing(x, next) = kWords * mass[x] * probability;
      }
      const Matrix<Rational> shares = missing;
      for (std::uint64_t i = 0; i < kWords; ++i) {
        const auto [x, next] = sampler.draw(i << 52U, 0, i);
        RC_ASSERT(shares(x, next) > 0);
        missing(x, next) -= 1;
      }
      for (const Rational& entry : missing.entries()) RC_ASSERT(abs(entry) <= 1);
    }));
  }
}

}  // namespace couplet::somcot
