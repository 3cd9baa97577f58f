#include "src/distance/distance.hpp"

#include <doctest/doctest.h>

#include "app/commands/run.hpp"
#include "src/base/errors.hpp"
#include "src/base/execution.hpp"
#include "src/base/random.hpp"
#include "src/distance/confidence.hpp"
#include "src/distance/exact_system.hpp"
#include "src/distance/guess/splitting.hpp"
#include "src/distance/occupancy.hpp"
#include "tests/oracles/kernel_free_lp.hpp"
#include "tests/support/chains.hpp"
#include "tests/support/numbers.hpp"

namespace couplet::test {
namespace {

const Chain kStill = chain_of({{1}});

Rational exact_distance(const DistanceProblem& problem) {
  return *solve_distance(problem, {.exact = true}).distance.exact();
}

/// Both the enclosure and the exact run agree with `expected`.
void check_distance(const DistanceProblem& problem, const Rational& expected, int digits = 20) {
  const DistanceSolution solution = solve_distance(problem, {.digits = digits});
  CHECK(encloses(solution.distance, expected));
  CHECK(encloses(solution.total_cost, expected / (1 - problem.discount)));
  CHECK(has_digits(solution.distance, digits));
  CHECK(has_digits(solution.total_cost, digits));
  CHECK(exact_distance(problem) == expected);
}

/// Weights are 1 … 99, plus `blur` times another such number.
Chain seeded_chain(Random& random, std::size_t states, std::size_t successors, const Rational& blur = 0) {
  std::vector<std::vector<Rational>> weights(states, std::vector<Rational>(states));
  for (auto& row : weights) {
    for (std::size_t k = 0; k < successors; ++k) {
      row[successors == states ? k : random.below(states)] = random.between(1, 99) + blur * random.between(1, 99);
    }
  }
  return chain_of(weights);
}

DistanceProblem seeded_problem(std::size_t n, std::size_t m, std::size_t successors, const char* discount,
                               const Rational& blur = 0) {
  Random random(n, m);
  return {seeded_chain(random, n, std::min(n, successors), blur),
          seeded_chain(random, m, std::min(m, successors), blur),
          tabulate(n, m, [&](std::size_t, std::size_t) { return fraction(random.between(0, 100), 100); }), q(discount)};
}

/// Blocks of 10 states, each of which leads to the next with the weight `rare`.
Chain joined_blocks(Random& random, std::size_t states, const Rational& rare) {
  std::vector<std::vector<Rational>> weights(states, std::vector<Rational>(states));
  for (std::size_t x = 0; x < states; ++x) {
    for (int k = 0; k < 3; ++k) weights[x][x / 10 * 10 + random.below(10)] = random.between(1, 9);
    weights[x][(x + 10) % states] = rare;
  }
  return chain_of(weights);
}

/// 0 → 1 → … → length, which leads to `then`. The cost against a still chain is 1 at the last state only.
DistanceProblem path_problem(std::size_t length, std::size_t then, const Rational& discount) {
  Chain path{.states = length + 1, .start = {{0, 1}}};
  for (std::size_t x = 0; x <= length; ++x) path.rows.push_back({{x < length ? x + 1 : then, 1}});
  LabelCost cost{std::vector<std::size_t>(length + 1), {0}};
  cost.x.back() = 1;
  return {path, kStill, cost, discount};
}

DistanceProblem leaving_problem(const Rational& leave, const Rational& cost, const Rational& discount) {
  return {chain_of({{1 - leave, leave}, {0, 1}}), kStill, RewardCost{{0, cost}, {0}}, discount};
}

Execution with_limit(Limit which, double value) {
  Execution settings;
  settings.limits.at(static_cast<std::size_t>(which)).value = value;
  return settings;
}

}  // namespace

TEST_SUITE("distance") {
  TEST_CASE("a chain that leaves with probability p is at γpc / (1 − γ + γp), far outside a double's range too") {
    for (const char* leave : {"1/2", "1e-30", "1e-400"}) {
      for (const char* cost : {"1", "1e-500", "1e500"}) {
        for (const Rational& discount : {q("1e-400"), q("0.9"), 1 - q("1e-9"), 1 - q("1e-30"), 1 - q("1e-400")}) {
          const Rational expected = discount * q(leave) * q(cost) / (1 - discount + discount * q(leave));
          check_distance(leaving_problem(q(leave), q(cost), discount), expected);
        }
      }
    }
  }

  TEST_CASE("long paths and cycles have their closed forms") {
    for (const Rational& discount : {q("1/2"), q("0.999"), 1 - q("1e-12")}) {
      const Rational arrival = power(discount, 400);
      check_distance(path_problem(400, 400, discount), arrival);
      check_distance(path_problem(400, 0, discount), (1 - discount) * arrival / (1 - discount * arrival));
    }
  }

  TEST_CASE("a distance of 2^-5000 has its digits") {
    check_distance(path_problem(5000, 5000, q("1/2")), times_power_of_two(1, -5000));
    const ExecutionScope barely_enough(with_limit(Limit::precision_bits, 5200));
    CHECK(has_digits(solve_distance(path_problem(5000, 5000, q("1/2"))).distance, 20));
  }

  TEST_CASE("the distance is the value of the kernel-free linear program") {
    for (const char* discount : {"0.5", "0.999999", "0.999999999999999999999999999999"}) {
      const DistanceProblem problem = seeded_problem(3, 4, 4, discount);
      check_distance(problem, kernel_free_distance(problem), 1000);
    }
    const DistanceProblem long_flows = seeded_problem(5, 5, 5, "0.9", q("1e-15"));
    check_distance(long_flows, kernel_free_distance(long_flows));
  }

  TEST_CASE("start laws are coupled optimally, or independently") {
    const Chain fixed = chain_of({{1, 0}, {0, 1}});
    DistanceProblem problem{fixed, fixed, LabelCost{{0, 1}, {0, 1}}, q("0.9")};
    problem.x.start = law_of({1, 2});
    problem.y.start = law_of({1, 1});
    check_distance(problem, q("1/6"));
    problem.y.start = problem.x.start;
    CHECK(certainly_zero(solve_distance(problem).distance));
    problem.start_coupling = StartCoupling::independent;
    check_distance(problem, q("4/9"));
  }

  TEST_CASE("a split state is at distance exactly 0, and a nearly split one is not") {
    DistanceProblem problem{chain_of({{1, 2}, {3, 1}}), chain_of({{1, 1, 1}, {6, 1, 1}, {3, 0, 1}}),
                            RewardCost{{0, 1}, {0, 1, 1}}, q("0.9")};
    const DistanceSolution solution = solve_distance(problem, {.all_pairs = true, .coupling = true});
    CHECK(certainly_zero(solution.distance));
    CHECK(certainly_zero(solution.pairs(1, 2)));
    CHECK(certainly_less(0, solution.pairs(0, 1)));
    const CouplingKernel& kernel = solution.coupling->kernel;
    CHECK(cost_of(kernel, plain_occupancy(kernel.chain, problem.discount), problem.cost) == 0);
    problem.y.rows[2] = law_of({3, 0, 1 + q("1e-60")});
    const Rational expected = kernel_free_distance(problem);
    CHECK(expected > 0);
    check_distance(problem, expected);
  }

  TEST_CASE("only reachable pairs are solved, however many states there are") {
    DistanceProblem problem = path_problem(6000, 6000, q("0.999"));
    problem.y = problem.x;
    problem.y.start = {{1, 1}};
    std::get<LabelCost>(problem.cost).y = std::get<LabelCost>(problem.cost).x;
    const DistanceSolution solution = solve_distance(problem);
    CHECK(solution.pair_count == 6001);
    CHECK(encloses(solution.distance, q("0.001") * power(q("0.999"), 5999)));
    CHECK_THROWS_WITH_AS(solve_distance(problem, {.all_pairs = true}), doctest::Contains("max-pairs"), LimitError);
  }

  TEST_CASE("on larger chains the kernel is feasible, and its cost is within its excess of the enclosure") {
    for (const DistanceProblem& problem :
         {seeded_problem(20, 24, 24, "0.95"), seeded_problem(40, 40, 3, "0.999999"),
          seeded_problem(12, 12, 12, "0.9999999999999", q("1e-20")), seeded_problem(150, 2, 150, "0.9")}) {
      const DistanceSolution solution = solve_distance(problem, {.digits = 30, .coupling = true});
      const auto& [kernel, excess] = *solution.coupling;
      CHECK(is_feasible(kernel, problem));
      CHECK(excess < q("1e-30"));
      const Occupancy nu = enclosed_occupancy(kernel.chain, problem.discount, 120);
      const Rational cost = cost_of(kernel, nu.mass, problem.cost);
      CHECK(certainly_at_most(abs(cost - solution.distance), 2 * excess + nu.error));
    }
  }

  TEST_CASE("blocks that rare transitions join are solved at discounts near 1") {
    for (const auto& [states, rare, h] : {std::tuple{50U, "1e-8", "1e-9"}, {20U, "1e-20", "1e-30"}}) {
      DistanceProblem problem = seeded_problem(states, states, 1, "0.5");
      Random random(states);
      problem.x = joined_blocks(random, states, q(rare));
      problem.y = joined_blocks(random, states, 10 * q(rare));
      problem.discount = 1 - q(h);
      const DistanceSolution forward = solve_distance(problem, {.digits = 5});
      CHECK(has_digits(forward.distance, 5));
      std::swap(problem.x, problem.y);
      problem.cost = transposed(std::get<Matrix<Rational>>(problem.cost));
      CHECK(overlap(*forward.distance.enclosed(), *solve_distance(problem, {.digits = 10}).distance.enclosed()));
    }
  }

  TEST_CASE("chains that mix need no long floats at a discount near 1") {
    const DistanceProblem problem = seeded_problem(12, 13, 4, "0.999999999999999999999999999999");
    const Rational expected = exact_distance(problem);
    const ExecutionScope too_few_for_long_floats(with_limit(Limit::precision_bits, 300));
    CHECK(encloses(solve_distance(problem).distance, expected));
  }

  TEST_CASE("one thread and two give the same bytes") {
    for (const DistanceProblem& problem : {seeded_problem(24, 24, 24, "0.95"), seeded_problem(70, 70, 3, "0.9")}) {
      const auto text = [&](std::size_t threads) {
        const ExecutionScope scope({.threads = threads, .progress = {}});
        return to_json_text(run_distance(problem, {.all_pairs = true, .coupling = true}, {}).result);
      };
      CHECK((text(1) == text(2)));
    }
  }

  TEST_CASE("a limit or an interruption keeps the enclosure certified so far") {
    const DistanceProblem problem = seeded_problem(5, 6, 6, "0.9");
    const Rational expected = exact_distance(problem);
    const auto check_stopped = [&](const Execution& settings, const DistanceOptions& options, const char* cause) {
      const ExecutionScope scope(settings);
      const Outcome outcome = run_distance(problem, options, {.digits = 30});
      CHECK(outcome.status == Status::undecided);
      CHECK(outcome.message.find(cause) != std::string::npos);
      const Enclosure& distance = *outcome.result.at("distance").enclosure();
      CHECK(encloses(distance, expected));
      CHECK(q(distance.hi) - q(distance.lo) < q("1e-3"));
      CHECK(outcome.result.find("pairs") == nullptr);
      CHECK_THROWS_AS(solve_distance(problem, {.digits = 30, .exact = true}), LimitError);
    };
    check_stopped(with_limit(Limit::exact_bits, 50), {.exact = true, .all_pairs = true}, "max-exact-bits");
    check_stopped(with_limit(Limit::precision_bits, 104), {}, "max-precision");
    std::atomic<bool> stop = false;
    check_stopped({.progress = [&](std::string_view stage, double bits,
                                   double) { stop = stop || (stage == "bits certified" && bits > 20); },
                   .stop = &stop},
                  {}, "interrupted");
  }

  TEST_CASE("a first sweep that stops short of the optimal couplings claims no lower bound") {
    const DistanceProblem problem = seeded_problem(24, 24, 24, "0.001");
    std::atomic<bool> stop = false;
    const auto first_sweep = [&] {
      const ExecutionScope scope(
          {.progress = [&](std::string_view stage, double, double) { stop = stop || stage == "bits certified"; },
           .stop = &stop});
      return solve_distance(problem, {.keep_partial = true});
    }();
    CHECK(first_sweep.sweeps == 1);
    CHECK(encloses(first_sweep.distance, 0));
    const Real distance = solve_distance(problem, {}).distance;
    CHECK(mpfr_less_p(distance.enclosed()->hi(), first_sweep.distance.enclosed()->hi()));
  }

  TEST_CASE("a problem past a limit is refused before anything is certified") {
    const DistanceProblem problem = seeded_problem(5, 6, 6, "0.9");
    for (const Limit which : {Limit::pairs, Limit::memory_bytes, Limit::operations, Limit::precision_bits}) {
      const ExecutionScope scope(with_limit(which, 29));
      CHECK_THROWS_AS(run_distance(problem, {}, {}), LimitError);
    }
  }

  TEST_CASE("a row that was never observed matters only where it is reached") {
    DistanceProblem problem{chain_of({{1, 0}, {1, 0}}), kStill, RewardCost{{2, 0}, {0}}, q("0.9")};
    problem.x.rows[1].clear();
    problem.x.empirical = true;
    check_distance(problem, 2);
    CHECK(*run_distance(problem, {}, {}).result.at("model").string() == "empirical");
    CHECK_THROWS_WITH_AS(solve_distance(problem, {.all_pairs = true}), doctest::Contains("state 1"), InputError);
    problem.y.rows.clear();
    CHECK_THROWS_WITH_AS(solve_distance(problem), doctest::Contains("y: "), InputError);
  }

  TEST_CASE("lifting takes another prime where the first divides a denominator or a pivot") {
    const Rational prime = times_power_of_two(1, 61) - 1;
    for (const Rational& weight : {1 / prime, 1 - prime / (prime + 2)}) {
      const Fractions x = bicausal::solve_by_lifting({{0, 1, 2}, {0, 0}, {weight, q("1/3")}}, {1, 5});
      CHECK(fraction(x.numerators[0], x.denominator) == 1 / (1 - weight));
      CHECK(fraction(x.numerators[1], x.denominator) == 5 + 1 / (3 - 3 * weight));
    }
  }

  TEST_CASE("Eisenstat's product is that of the three matrices, in one block and in several") {
    for (const std::size_t size : {50U, 70'000U}) {
      Random random(size, 0);
      bicausal::SparseRows<double> a;
      std::vector<double> z;
      for (std::size_t i = 0; i < size; ++i) {
        for (const std::size_t step : {std::size_t{0}, std::size_t{1}, size / 3, size - 7}) {
          a.columns.push_back(static_cast<std::uint32_t>((i + step) % size));
          a.weights.push_back(static_cast<double>(random.below(25)) / 100);
        }
        a.offsets.push_back(a.weights.size());
        z.push_back(static_cast<double>(random.below(100)));
      }
      bicausal::Splitting<double> splitting;
      splitting.split(a, 0.9);
      std::vector<double> x = z;
      splitting.to_solution(x);
      std::vector<double> expected = x;
      for (std::size_t k = 0; k < a.weights.size(); ++k) expected[k / 4] -= 0.9 * a.weights[k] * x[a.columns[k]];
      splitting.to_right_side(expected);
      splitting.multiply(z, x);
      CHECK(std::ranges::equal(x, expected, [](double u, double v) { return std::abs(u - v) < 1e-9; }));
    }
  }

  TEST_CASE("a distant goal takes few sweeps") {
    const auto walk = [](const Rational& up) {
      Chain chain{.states = 80, .start = {{0, 1}}};
      for (std::size_t x = 0; x < 80; ++x) {
        std::vector<Rational> weights(80);
        weights[std::min<std::size_t>(x + 1, 79)] += up;
        weights[x - (x > 0 ? 1 : 0)] += 90 - up;
        weights[x] += 10;
        chain.rows.push_back(law_of(weights));
      }
      return chain;
    };
    std::vector<Rational> rewards(80);
    rewards.back() = 1;
    const DistanceProblem problem{walk(24), walk(30), RewardCost{rewards, rewards}, q("0.5")};
    const DistanceSolution solution = solve_distance(problem);
    CHECK(solution.sweeps < 20);
    CHECK(encloses(solution.distance, exact_distance(problem)));
    CHECK(solve_distance(problem, {.coupling = true}).sweeps < 20);
  }
}

}  // namespace couplet::test
