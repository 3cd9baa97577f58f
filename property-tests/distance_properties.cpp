// The distance against its definition, a linear program and its own symmetries, on every shape of problem.
#include <doctest/doctest.h>

#include <numeric>

#include <array>
#include <set>

#include "proofs-check/search/rapidcheck.hpp"
#include "src/distance/distance.hpp"
#include "src/distance/occupancy.hpp"
#include "src/transport/transport.hpp"
#include "tests/oracles/kernel_free_lp.hpp"
#include "tests/support/chains.hpp"
#include "tests/support/drawn_random.hpp"
#include "tests/support/numbers.hpp"

namespace couplet::test {
namespace {

/// A generated problem, at times with a discount that doubles cannot tell from 0 or 1.
DistanceProblem drawn_problem(const DistanceSize& largest) {
  DistanceProblem problem = *gen::distance_problem(largest);
  const std::vector<Rational> discounts = {problem.discount, problem.discount, problem.discount,
                                           1 - q("1e-9"),    1 - q("1e-30"),   q("1e-40")};
  problem.discount = *rc::gen::resize(rc::kNominalSize, rc::gen::elementOf(discounts));
  return problem;
}

Matrix<Real> exact_pairs(const DistanceProblem& problem) {
  return solve_distance(problem, {.exact = true, .all_pairs = true}).pairs;
}

SparseLaw relabelled(SparseLaw law, const std::vector<std::size_t>& label) {
  for (Atom& atom : law) atom.state = label[atom.state];
  std::ranges::sort(law, {}, &Atom::state);
  return law;
}

/// Gives the states random new numbers, and returns the old number of each.
std::vector<std::size_t> shuffle_states(Chain& chain, Random& random) {
  std::vector<std::size_t> old(chain.states);
  std::iota(old.begin(), old.end(), 0);
  for (std::size_t k = 1; k < old.size(); ++k) std::swap(old[k], old[random.below(k + 1)]);
  std::vector<std::size_t> label(old.size());
  for (std::size_t k = 0; k < old.size(); ++k) label[old[k]] = k;
  const std::vector<SparseLaw> rows = chain.rows;
  for (std::size_t k = 0; k < old.size(); ++k) chain.rows[k] = relabelled(rows[old[k]], label);
  chain.start = relabelled(chain.start, label);
  return old;
}

/// A sum of small digits at a few far-apart scales, so that comparisons tie until the last of them.
Integer layered_integer(Random& random, const std::vector<unsigned>& scales) {
  Integer total;
  for (const unsigned scale : scales) total += Integer(random.below(3)) << scale;
  return total;
}

bicausal::IntegerLaw layered_law(Random& random, std::size_t states, const std::vector<unsigned>& scales) {
  std::vector<Rational> weights(states);
  for (Rational& weight : weights) weight = 1 + layered_integer(random, scales);
  return bicausal::IntegerLaw(law_of(weights));
}

/// The flows have the right marginals, and potentials that are tight on the tree are feasible: so they are optimal.
void require_optimal(const bicausal::Transport& transport, const bicausal::IntegerLaw& p, const bicausal::IntegerLaw& r,
                     const std::vector<Integer>& costs, const std::vector<bicausal::Cell>& tree) {
  std::vector<Integer> shipped(p.size() + r.size());
  std::vector<std::optional<Integer>> potentials(p.size() + r.size());
  potentials[tree.back().row] = 0;
  for (std::size_t k = tree.size(); k-- > 0;) {
    const std::size_t row = tree[k].row;
    const std::size_t column = p.size() + tree[k].column;
    RC_ASSERT(transport.flow(k) >= 0);
    shipped[row] += transport.flow(k);
    shipped[column] += transport.flow(k);
    RC_ASSERT(potentials[row].has_value() != potentials[column].has_value());
    const auto [known, unknown] = potentials[row] ? std::pair{row, column} : std::pair{column, row};
    potentials[unknown] = costs[row * r.size() + tree[k].column] - *potentials[known];
  }
  for (std::size_t i = 0; i < p.size(); ++i) {
    RC_ASSERT(shipped[i] * p.denominator == p.numerators[i] * transport.denominator());
    for (std::size_t j = 0; j < r.size(); ++j) {
      RC_ASSERT(shipped[p.size() + j] * r.denominator == r.numerators[j] * transport.denominator());
      RC_ASSERT(*potentials[i] + *potentials[p.size() + j] <= costs[i * r.size() + j]);
    }
  }
}

}  // namespace

TEST_SUITE("distance") {
  TEST_CASE("transport is exactly optimal, from no tree or an old one, on ties and near ties of any length") {
    CHECK(rc::check([] {
      Random random = drawn_random();
      const std::vector<std::vector<unsigned>> mass_scales = {{}, {0}, {0, 22}, {0, 23}, {0, 100}};
      std::array<std::size_t, 2> sides = {1 + random.below(12), 1 + random.below(12)};
      if (random.below(5) == 0) sides.at(random.below(2)) = random.below(2) == 0 ? 30 : 600;
      if (random.below(30) == 0) sides = {60 + random.below(10), 60 + random.below(80)};
      const bicausal::IntegerLaw p = layered_law(random, sides[0], mass_scales[random.below(mass_scales.size())]);
      const bicausal::IntegerLaw r = layered_law(random, sides[1], mass_scales[random.below(mass_scales.size())]);
      std::vector<bicausal::Cell> tree(p.size() + r.size() - 1);
      bicausal::Transport transport;
      for (const std::vector<unsigned>& scales :
           {std::vector{0U, 30U}, {0, 1, 50}, {0, 2, 4, 6, 48}, {0, 40, 80, 200, 245}}) {
        const Bits dropped = std::max<Bits>(0, scales.back() + 3 - bicausal::cost_bits(tree.size() + 1));
        std::vector<Integer> values;
        bicausal::CellCosts costs;
        for (std::uint32_t k = 0; k < p.size() * r.size(); ++k) {
          values.push_back(layered_integer(random, scales));
          costs.successors.push_back(k);
          costs.coarse.push_back(static_cast<double>(values.back() >> dropped));
        }
        costs.values = dropped > 0 ? values.data() : nullptr;
        transport.optimise(p, r, costs, tree);
        require_optimal(transport, p, r, values, tree);
        transport.load(p, r, tree);
        require_optimal(transport, p, r, values, tree);
      }
    }));
  }

  TEST_CASE("the distance is the value of the kernel-free linear program") {
    CHECK(rc::check([] {
      const DistanceProblem problem = *gen::distance_problem();
      RC_ASSERT(*solve_distance(problem, {.exact = true}).distance.exact() == kernel_free_distance(problem));
    }));
  }

  TEST_CASE("every enclosure has its digits and holds the exact value, so more digits never contradict fewer") {
    CHECK(rc::check([] {
      const DistanceProblem problem = drawn_problem({6, 6, 3});
      const DistanceSolution exact = solve_distance(problem, {.exact = true, .all_pairs = true});
      for (const int digits : {1, 12, 60}) {
        const auto require_enclosed = [&](const Real& x, const Real& value) {
          RC_ASSERT(encloses(x, *value.exact()));
          RC_ASSERT(has_digits(x, digits));
          RC_ASSERT(certainly_zero(x) == certainly_zero(value));
        };
        const DistanceSolution solution = solve_distance(
            problem,
            {.digits = digits, .all_pairs = *rc::gen::arbitrary<bool>(), .bounds = *rc::gen::arbitrary<bool>()});
        require_enclosed(solution.distance, exact.distance);
        require_enclosed(solution.total_cost, exact.distance / (1 - problem.discount));
        for (std::size_t k = 0; k < solution.pairs.entries().size(); ++k)
          require_enclosed(solution.pairs.entries()[k], exact.pairs.entries()[k]);
        if (!solution.bounds) continue;
        for (const BellmanBounds::Pair& bound : solution.bounds->pairs) {
          const Rational scaled = *exact.pairs(bound.pair.x, bound.pair.y).exact() * solution.bounds->denominator;
          RC_ASSERT(bound.lower <= scaled && scaled <= bound.upper);
        }
      }
    }));
  }

  TEST_CASE("a distance far below the costs has its digits, in either metric") {
    CHECK(rc::check([] {
      Random random = drawn_random();
      const std::size_t states = 6 + random.below(4);
      const auto ladder = [&] {
        const Rational rare = power(q("0.01"), 2 + random.below(30));
        Chain chain{.states = states, .start = {{random.below(2), 1}}};
        for (std::size_t x = 0; x < states; ++x) {
          std::vector<Rational> weights(states);
          weights[std::min(x + 1, states - 1)] = rare * (1 + random.below(3));
          for (int back = 0; back < 2; ++back) weights[random.below(x + 1)] += 1 + random.below(3);
          chain.rows.push_back(law_of(weights));
        }
        return chain;
      };
      std::vector<Rational> rewards(states);
      rewards.back() = 1;
      const std::vector<Rational> discounts = {q("1e-9"), q("0.5"), q("0.95"), q("0.9999")};
      DistanceProblem problem{ladder(), ladder(), RewardCost{rewards, rewards}, discounts[random.below(4)]};
      if (random.below(3) == 0) problem.metric = Metric::first_difference;
      const Matrix<Real> exact = exact_pairs(problem);
      for (const int digits : {1, 25}) {
        const DistanceSolution solution = solve_distance(
            problem, {.digits = digits, .all_pairs = random.below(2) == 0, .bounds = random.below(2) == 0});
        const Rational distance = *exact(problem.x.start[0].state, problem.y.start[0].state).exact();
        RC_ASSERT(encloses(solution.distance, distance) && has_digits(solution.distance, digits));
        for (std::size_t k = 0; k < solution.pairs.entries().size(); ++k) {
          const Real& value = solution.pairs.entries()[k];
          RC_ASSERT(encloses(value, *exact.entries()[k].exact()) && has_digits(value, digits));
        }
      }
      if (problem.metric != Metric::discounted_sum) return;
      const auto [kernel, excess] = *solve_distance(problem, {.digits = 3, .coupling = true}).coupling;
      const Rational cost = cost_of(kernel, exact_occupancy(kernel.chain, problem.discount), problem.cost);
      const Rational distance = *exact(problem.x.start[0].state, problem.y.start[0].state).exact();
      RC_ASSERT(is_feasible(kernel, problem));
      RC_ASSERT(distance <= cost && cost <= distance + std::min(excess, distance / 1000));
    }));
  }

  TEST_CASE("the coupling kernel is feasible and costs at most its excess more than the distance") {
    CHECK(rc::check([] {
      const DistanceProblem problem = drawn_problem({4, 4, 3});
      const Rational distance = *solve_distance(problem, {.exact = true}).distance.exact();
      for (const bool exact : {false, true}) {
        const auto [kernel, excess] =
            *solve_distance(problem, {.digits = 1, .exact = exact, .coupling = true}).coupling;
        RC_ASSERT(is_feasible(kernel, problem));
        const Rational cost = cost_of(kernel, plain_occupancy(kernel.chain, problem.discount), problem.cost);
        RC_ASSERT(distance <= cost && cost <= distance + excess);
        RC_ASSERT(!exact || excess == 0);
      }
    }));
  }

  TEST_CASE("the distance is a pseudometric when the cost is") {
    CHECK(rc::check([] {
      const DistanceProblem problem = drawn_problem({5, 2, 3});
      Random random = drawn_random();
      std::vector<Rational> rewards(problem.x.states);
      for (Rational& reward : rewards) reward = random.below(4);
      const Matrix<Real> d = exact_pairs({problem.x, problem.x, RewardCost{rewards, rewards}, problem.discount});
      for (std::size_t x = 0; x < d.rows(); ++x) {
        RC_ASSERT(certainly_zero(d(x, x)));
        for (std::size_t y = 0; y < d.rows(); ++y) {
          RC_ASSERT(certainly_zero(d(x, y) - d(y, x)));
          for (std::size_t z = 0; z < d.rows(); ++z) RC_ASSERT(certainly_at_most(d(x, z), d(x, y) + d(y, z)));
        }
      }
    }));
  }

  TEST_CASE("relabelling the states and swapping the chains changes nothing") {
    CHECK(rc::check([] {
      const DistanceProblem problem = drawn_problem({6, 6, 3});
      Random random = drawn_random();
      DistanceProblem other = problem;
      std::swap(other.x, other.y);
      const std::vector<std::size_t> old_y = shuffle_states(other.x, random);
      const std::vector<std::size_t> old_x = shuffle_states(other.y, random);
      other.cost = tabulate(old_y.size(), old_x.size(),
                            [&](std::size_t y, std::size_t x) { return cost_at(problem.cost, old_x[x], old_y[y]); });
      RC_ASSERT(certainly_zero(solve_distance(problem, {.exact = true}).distance -
                               solve_distance(other, {.exact = true}).distance));
    }));
  }

  TEST_CASE("an occupancy is exact, or within its error") {
    CHECK(rc::check([] {
      const DistanceProblem problem = drawn_problem({14, 2, 3});
      const std::vector<Rational> nu = plain_occupancy(problem.x, problem.discount);
      RC_ASSERT(exact_occupancy(problem.x, problem.discount) == nu);
      for (const Bits bits : {2, 200}) {
        const Occupancy enclosed = enclosed_occupancy(problem.x, problem.discount, bits);
        Rational error;
        for (std::size_t x = 0; x < nu.size(); ++x) {
          RC_ASSERT(enclosed.mass[x] >= 0 && (nu[x] > 0 || enclosed.mass[x] == 0));
          error += abs(enclosed.mass[x] - nu[x]);
        }
        RC_ASSERT(error <= enclosed.error && enclosed.error <= times_power_of_two(1, -bits));
      }
    }));
  }
}

}  // namespace couplet::test
