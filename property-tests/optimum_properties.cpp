#include <doctest/doctest.h>

#include "app/commands/bridge.hpp"
#include "proofs-check/search/rapidcheck.hpp"
#include "src/bridge/support.hpp"
#include "tests/oracles/planted_optimum.hpp"
#include "tests/support/cheap_property.hpp"
#include "tests/support/numbers.hpp"

namespace couplet {
namespace {

template <class T>
T any_between(T least, T most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<T>(least, most + 1));
}

/// Row i and column j of the result are rows[i] and columns[j] of a problem with a static reference.
BridgeProblem relabelled(BridgeProblem problem, const std::vector<std::size_t>& rows,
                         const std::vector<std::size_t>& columns) {
  const BridgeProblem old = problem;
  auto* gibbs = std::get_if<GibbsKernel>(&problem.reference);
  Matrix<Rational>& matrix =
      gibbs != nullptr ? gibbs->cost.spelt_out() : std::get<StaticKernel>(problem.reference).kernel;
  matrix = tabulate(rows.size(), columns.size(), [&](auto i, auto j) { return matrix(rows[i], columns[j]); });
  if (gibbs != nullptr && gibbs->cost.forbidden.rows() > 0)
    gibbs->cost.forbidden = submatrix(gibbs->cost.forbidden, rows, columns);
  for (std::size_t i = 0; i < rows.size(); ++i) problem.mu[i] = old.mu[rows[i]];
  for (std::size_t j = 0; j < columns.size(); ++j) problem.nu[j] = old.nu[columns[j]];
  return problem;
}

TEST_SUITE("optimum") {
  TEST_CASE("a planted optimum is enclosed, as narrowly as asked") {
    CHECK(rc::check([] {
      Random random(any_between(0, 1'000'000));
      const auto [problem, truth] =
          test::planted_optimum(any_between(1, 7), any_between(1, 7), *rc::gen::element(0, 5, 40, 400), random);
      const Bits accuracy = any_between(2, 700);
      const PositiveMatrix coupling = solve_bridge(problem, accuracy).coupling;
      for (std::size_t i = 0; i < truth.rows(); ++i) {
        for (std::size_t j = 0; j < truth.columns(); ++j) {
          RC_ASSERT(contains(coupling(i, j), truth(i, j)));
          RC_ASSERT(accurate_bits(coupling(i, j)) >= accuracy);
        }
      }
    }));
  }

  TEST_CASE("a planted optimum with zeros and nested clusters is enclosed, and its zeros are exact") {
    CHECK(rc::check([] {
      Random random(any_between(0, 1'000'000));
      const auto [problem, truth] = test::planted_with_zeros(any_between(1, 9), any_between(1, 9), any_between(1, 3),
                                                             *rc::gen::element(0, 6, 30, 300), random);
      const Bits accuracy = any_between(2, 400);
      const PositiveMatrix coupling = solve_bridge(problem, accuracy).coupling;
      for (std::size_t i = 0; i < truth.rows(); ++i) {
        for (std::size_t j = 0; j < truth.columns(); ++j) {
          RC_ASSERT(contains(coupling(i, j), truth(i, j)) && certainly_zero(coupling(i, j)) == (truth(i, j) == 0));
          RC_ASSERT(accurate_bits(coupling(i, j)) >= accuracy);
        }
      }
    }));
  }

  TEST_CASE("there is no coupling exactly when some rows have more mass than the columns that they reach") {
    CHECK(test::check_cheap([](std::uint64_t seed) {
      Random random(seed);
      const std::vector<Rational> mu = law_with_zeros(2 + random.below(4), random);
      const std::vector<Rational> nu = law_with_zeros(2 + random.below(4), random);
      const auto allowed =
          tabulate(mu.size(), nu.size(), [&](auto, auto) -> std::uint8_t { return random.below(3) > 0; });
      const auto excess = [&](const std::vector<std::size_t>& rows) {
        Rational amount;
        for (const std::size_t i : rows) amount += mu[i];
        for (std::size_t j = 0; j < nu.size(); ++j) {
          if (std::ranges::any_of(rows, [&](std::size_t i) { return allowed(i, j) != 0; })) amount -= nu[j];
        }
        return amount;
      };
      Rational worst;
      for (std::size_t set = 0; set >> mu.size() == 0; ++set) {
        std::vector<std::size_t> rows;
        for (std::size_t i = 0; i < mu.size(); ++i) {
          if ((set >> i & 1) != 0) rows.push_back(i);
        }
        worst = std::max(worst, excess(rows));
      }
      const auto found = optimum::blocks_of(allowed, mu, nu);
      const auto* shortage = std::get_if<optimum::Shortage>(&found);
      RC_ASSERT((shortage != nullptr) == (worst > 0));
      if (shortage != nullptr) RC_ASSERT(excess(shortage->senders.rows) == worst);
    }));
  }

  TEST_CASE("huge costs give the optimum of forbidden moves, whatever is added to a row") {
    CHECK(rc::check([] {
      Random random(any_between(0, 1'000'000));
      BridgeProblem problem = random_bridge("forced-zeros", {any_between(1UL, 7UL), 1, any_between(1UL, 7UL)}, random);
      Matrix<Rational> cost = std::get<StaticKernel>(problem.reference).kernel;
      const auto zeros =
          tabulate(cost.rows(), cost.columns(), [&](auto i, auto j) -> std::uint8_t { return cost(i, j) == 0; });
      problem.reference = GibbsKernel{{cost, zeros}, 1};
      const BridgeResult forbidden = solve_bridge(problem, 100);
      const Rational huge = power(10, *rc::gen::element(6, 12, 16, 32, 300));
      for (Rational& entry : cost.entries()) entry = entry == 0 ? huge * random.between(1, 3) : entry;
      for (Rational& entry : cost.row(0)) entry += huge * 7;
      problem.reference = GibbsKernel{cost, 1};
      const BridgeResult result = solve_bridge(problem, 60);
      for (std::size_t i = 0; i < cost.rows(); ++i) {
        for (std::size_t j = 0; j < cost.columns(); ++j) {
          const Interval entry = result(i, j).enclosure(200);
          RC_ASSERT(!certainly_zero(entry));
          if (certainly_zero(forbidden(i, j))) {
            RC_ASSERT(approximate_log2(entry) < -1e5);
          } else {
            RC_ASSERT(overlap(entry, forbidden(i, j).enclosure(200)) && accurate_bits(entry) >= 60);
          }
        }
      }
      const Real added = huge * 7 * problem.mu[0];
      RC_ASSERT(overlap(result.regularized_cost->enclosure(200), (*forbidden.regularized_cost + added).enclosure(200)));
    }));
  }

  TEST_CASE("more bits never contradict fewer, and the marginals are met") {
    CHECK(rc::check([] {
      const BridgeProblem problem = *gen::bridge_problem({5, 3});
      const PositiveMatrix coarse = solve_bridge(problem, any_between(2, 100)).coupling;
      const PositiveMatrix fine = solve_bridge(problem, 500).coupling;
      const BridgeResult fresh = solve_bridge(problem, 70);
      for (std::size_t i = 0; i < fine.rows(); ++i) {
        RC_ASSERT(contains(row_sums(fine)(i, 0), problem.mu[i]));
        for (std::size_t j = 0; j < fine.columns(); ++j) {
          RC_ASSERT(contains(row_sums(transposed(fine))(j, 0), problem.nu[j]));
          RC_ASSERT(overlap(coarse(i, j), fine(i, j)) && overlap(fresh(i, j).enclosure(600), fine(i, j)));
          RC_ASSERT(accurate_bits(fine(i, j)) >= 500);
          RC_ASSERT(certainly_zero(fine(i, j)) || problem.mu[i] * problem.nu[j] != 0);
        }
      }
    }));
  }

  TEST_CASE("relabelling the states relabels the optimum") {
    CHECK(rc::check([] {
      const BridgeProblem problem = *gen::bridge_problem({6, 1}, static_shapes());
      Random random(any_between(0, 1'000'000));
      const auto rows = random_permutation(problem.mu.size(), random);
      const auto columns = random_permutation(problem.nu.size(), random);
      const PositiveMatrix before = solve_bridge(problem, 150).coupling;
      const PositiveMatrix after = solve_bridge(relabelled(problem, rows, columns), 150).coupling;
      for (std::size_t i = 0; i < rows.size(); ++i) {
        for (std::size_t j = 0; j < columns.size(); ++j) RC_ASSERT(overlap(after(i, j), before(rows[i], columns[j])));
      }
    }));
  }
}

}  // namespace
}  // namespace couplet
