#include <doctest/doctest.h>

#include <numeric>

#include "app/commands/run.hpp"
#include "src/base/errors.hpp"
#include "src/base/execution.hpp"
#include "src/problems/generators.hpp"
#include "src/somcot/doubles.hpp"
#include "src/somcot/iteration.hpp"
#include "tests/support/chains.hpp"
#include "tests/support/numbers.hpp"
#include "tests/support/somcot.hpp"

namespace couplet::somcot {
namespace {

using test::chain_of;
using test::last_checkpoint;
using test::q;
using PortableLanes = Lanes<Instructions::portable>;

DistanceProblem dense_chains(std::size_t n, std::size_t m) {
  Random random(n, m);
  return random_distance("dense", {n, m}, random);
}

bool same_average(const Checkpoint& a, const Checkpoint& b) {
  return a.average->mu.weights == b.average->mu.weights && a.average->lambda == b.average->lambda &&
         a.average->dual.alpha == b.average->dual.alpha && a.average->dual.v == b.average->dual.v;
}

}  // namespace

TEST_SUITE("somcot") {
  TEST_CASE("the exponential keeps its stated error") {
    Random random(1);
    for (int i = 0; i < 3000; ++i) {
      const double x = (2 * random.unit() - 1) * (i % 2 == 0 ? 700 : 1);
      const Interval truth = exp(with_precision(Interval::point(x), 100));
      const Interval error = abs(Interval::point(lane_max(shifted_exp(PortableLanes(x)))) / truth - Interval(1, 100));
      REQUIRE(certainly_less(error, Interval::point((4 + 2 * std::abs(x)) * 0x1p-53)));
    }
    CHECK(lane_max(shifted_exp<450>(PortableLanes(0.0))) == 0x1p450);
  }

  TEST_CASE("every instruction path gives the same bits, at any step size") {
    const Instance instance(dense_chains(5, 7));
    for (const char* steps : {"theorem", "decaying", "theorem,eta=30,beta=5", "theorem,eta=1e6,beta=1e6",
                              "theorem,eta=1e90,beta=1e90", "theorem,eta=1e-300,beta=1e-320", "theorem,eta=0,beta=0"}) {
      CAPTURE(steps);
      RunPlan plan{.rounds = 300, .schedule = parse_schedule(steps), .batch = 2, .whole_average = true};
      const Checkpoint fastest = last_checkpoint(run_in_doubles, instance, plan);
      for (const Instructions fewer : {Instructions::portable, Instructions::avx2}) {
        plan.instructions = std::min(fewer, fastest_instructions());
        CHECK(same_average(fastest, last_checkpoint(run_in_doubles, instance, plan)));
      }
      const PointView view(instance, *fastest.average);
      CHECK(test::worst_verdict(lemma1().check(view)) == Verdict::holds);
    }
  }

  TEST_CASE("a run that is split among threads gives the same bits as on one, and the first step's true value") {
    const Instance instance(dense_chains(47, 48));
    const auto estimate_on = [&](std::size_t threads, std::uint64_t rounds) {
      const ExecutionScope scope({.threads = threads, .progress = {}});
      const RunPlan plan{.rounds = rounds, .schedule = parse_schedule("theorem,eta=1")};
      return *last_checkpoint(run_in_doubles, instance, plan).estimate.exact();
    };
    CHECK(estimate_on(1, 12) == estimate_on(2, 12));
    // The duals start at 0, so round 2 is ∝ exp(−c).
    double mass = 0;
    double weighted = 0;
    for (const Rational& cost : instance.cost()) {
      mass += std::exp(-approximate(cost));
      weighted += std::exp(-approximate(cost)) * approximate(cost);
    }
    const double expected = (approximate(sum(instance.cost())) / (47 * 48) + weighted / mass) / 2;
    CHECK(approximate(estimate_on(2, 2)) == doctest::Approx(expected).epsilon(1e-12));
  }

  TEST_CASE("rounds that wait for the totals are added as if one by one") {
    const Instance instance(dense_chains(19, 20));
    for (const char* steps : {"theorem", "theorem,eta=30,beta=5"}) {
      RunPlan plan{.rounds = kMostRoundsWaiting + 3, .schedule = parse_schedule(steps), .whole_average = true};
      const Checkpoint in_groups = last_checkpoint(run_in_doubles, instance, plan);
      for (std::uint64_t k = 1; k < plan.rounds; ++k) plan.checkpoints.push_back(k);
      CHECK(same_average(in_groups, last_checkpoint(run_in_doubles, instance, plan)));
    }
  }

  TEST_CASE("rounds that wait for the totals add up to the sum of their laws, at any mass that is no surprise") {
    const PairGrid shape{{19, 20}};
    Tables<PortableLanes> logs(shape);
    ScaledMarginals<PortableLanes> marginals(shape);
    Doubles<Instructions::portable> doubles(shape);
    Matrix<PortableLanes> totals(logs.pair.rows(), shape.pairs());
    Matrix<double> expected(shape.pairs(), shape.pairs());
    for (std::size_t k = 0; k < kMostRoundsWaiting + 2; ++k) {
      const auto wave = [k](std::size_t i) { return std::sin(static_cast<double>(i * (k + 1))); };
      for (std::size_t s = 0; s < logs.pair.rows() * 8; ++s) {
        const double level = s >= shape.pairs() ? -1e300 : k % 2 == 0 ? 0 : 10;
        for (std::size_t x = 0; x < 19; ++x) at(logs.step[kX], s, x) = level + wave(19 * s + x);
        for (std::size_t y = 0; y < 20; ++y) at(logs.step[kY], s, y) = wave(s + 7 * y);
        at(logs.pair, s) = wave(3 * s);
      }
      doubles.evaluate(logs, marginals);
      CHECK(doubles.is_factored());
      doubles.add_law(logs, marginals.mass, totals);
      const Matrix<double> law = tabulate(shape.pairs(), shape.pairs(), [&](std::size_t s, std::size_t next) {
        return std::exp(at(logs.step[kX], s, next / 20) + at(logs.step[kY], s, next % 20) + at(logs.pair, next));
      });
      const double mass = std::reduce(law.entries().begin(), law.entries().end());
      for (std::size_t i = 0; i < law.entries().size(); ++i) expected.entries()[i] += law.entries()[i] / mass;
    }
    doubles.settle(totals);
    const Matrix<double> errors = tabulate(shape.pairs(), shape.pairs(), [&](std::size_t s, std::size_t next) {
      return std::abs(at(totals, s, next) / expected(s, next) - 1);
    });
    CHECK(std::ranges::all_of(errors.entries(), [](double error) { return error < 1e-11; }));
  }

  TEST_CASE("factors that overflow a double still give the true marginals") {
    // μ lives where x′ = y′ at the even pairs and where x′ ≠ y′ at the odd ones, which C disfavours by e^−spread.
    const PairGrid shape{{2, 2}};
    for (const double spread : {100.0, 380.0, 390.0, 5000.0}) {
      Tables<PortableLanes> logs(shape);
      for (std::size_t s = 0; s < 8; ++s) {
        const double on_first = s >= 4 ? -1e300 : s % 2 == 0 ? 0 : spread;
        at(logs.step[kX], s, 0) = on_first;
        at(logs.step[kX], s, 1) = on_first - 2 * spread;
        at(logs.step[kY], s, 1 - s % 2) = -2 * spread;
      }
      at(logs.pair, 1) = at(logs.pair, 2) = -spread;
      Doubles<Instructions::portable> doubles(shape);
      ScaledMarginals<PortableLanes> marginals(shape);
      doubles.evaluate(logs, marginals);
      CHECK(doubles.is_factored() == (spread < 389));
      for (std::size_t s = 0; s < 4; ++s) {
        CHECK(at(marginals.step[kY], s, s % 2) / marginals.mass == doctest::Approx(0.25).epsilon(1e-12));
        CHECK(at(marginals.pair, s) / marginals.mass == doctest::Approx(s < 2 ? 0.5 : 0).epsilon(1e-12));
      }
    }
  }

  TEST_CASE("steps that move the logarithms by thousands follow the dense algorithm") {
    const DistanceProblem problem = dense_chains(3, 4);
    const Instance instance(problem);
    const RunPlan plan{.rounds = 12, .schedule = parse_schedule("theorem,eta=500,beta=3"), .whole_average = true};
    const test::DenseAverages dense =
        test::dense_somcot(problem, test::samples_of(instance, plan), 1, test::DenseSteps{500, 3, 0});
    const auto distance = [&](auto run) {
      return test::distance_from_oracle(*last_checkpoint(run, instance, plan).average, dense, instance.h());
    };
    CHECK(distance(run_in_doubles) < q("1e-6"));
    CHECK(distance(run_enclosed) < q("1e-25"));
  }

  TEST_CASE("a word on the border between two transitions is split in their exact proportions") {
    // ν = (1/3, 2/3) on the two transitions from state 0 and state 1, and 2^64/3 = 0x5555555555555555 + 1/3.
    const Chain chain = chain_of({{0, 1}, {0, 1}});
    const Instance instance({chain, chain, RewardCost{{0, 1}, {0, 1}}, q("2/3")});
    const TransitionSampler sampler(instance, kX);
    int firsts = 0;
    for (std::uint64_t stream = 0; stream < 3000; ++stream) {
      firsts += sampler.draw(0x5555555555555555, 7, stream)[0] == 0 ? 1 : 0;
    }
    CHECK(std::abs(firsts - 1000) < 100);
    CHECK(sampler.draw(0x5555555555555554, 7, 0)[0] == 0);
    CHECK(sampler.draw(0x5555555555555556, 7, 0)[0] == 1);
    CHECK(sampler.draw(0, 7, 0)[0] == 0);
    CHECK(sampler.draw(~std::uint64_t{0}, 7, 0)[0] == 1);
  }

  TEST_CASE("samples have the law of two independent walks that go on with probability γ") {
    const DistanceProblem problem{chain_of({{1, 3}, {1, 0}}), chain_of({{0, 1}, {1, 2}}), RewardCost{{0, 1}, {0, 1}},
                                  q("3/4")};
    Random random(5);
    const auto walk = [&](const Chain& chain) {
      for (std::size_t state = 0;;) {
        const SparseLaw& row = chain.rows[state];
        const std::size_t next = (random.unit() < approximate(row.front().mass) ? row.front() : row.back()).state;
        if (random.below(4) == 0) return 2 * state + next;
        state = next;
      }
    };
    constexpr std::uint64_t kDraws = 100'000;
    Matrix<double> drawn(4, 4);
    Matrix<double> walked(4, 4);
    for (const OccupancySample& sample : somcot_samples(problem, {.iterations = kDraws, .seed = 3})) {
      drawn(2 * sample.x + sample.x_next, 2 * sample.y + sample.y_next) += 1;
      walked(walk(problem.x), walk(problem.y)) += 1;
    }
    for (std::size_t i = 0; i < 16; ++i) {
      const double a = drawn.entries()[i];
      const double b = walked.entries()[i];
      CHECK(std::abs(a - b) <= 4 * std::sqrt(a + b));
    }
  }

  TEST_CASE("an interrupted run keeps its checkpoints") {
    for (const bool certify : {false, true}) {
      std::atomic<bool> stop = false;
      const auto stop_later = [&](std::string_view stage, double done, double) {
        if (stage.ends_with("rounds") && done > 10) stop = true;
      };
      const ExecutionScope scope({.progress = stop_later, .stop = &stop});
      const Outcome outcome =
          run_somcot(dense_chains(2, 2),
                     {.iterations = 50'000, .checkpoints = {3, 10}, .certify_iterates = certify, .iterates = true}, {});
      CHECK(outcome.status == Status::undecided);
      CHECK(outcome.message == "stopped after the checkpoint at round 10: interrupted");
      CHECK(outcome.result.at("checkpoints").array()->size() == 2);
      CHECK(outcome.result.find("occupancy") != nullptr);
      CHECK(*outcome.result.at("claims").at("somcot.lemma2").at("verdict").string() == "holds");
    }
  }

  TEST_CASE("a sample outside its chain is refused") {
    const SomcotOptions options{.samples = std::vector<OccupancySample>{{0, 1, 2, 0}, {0, 0, 0, 3}}};
    CHECK_THROWS_WITH_AS(run_somcot(dense_chains(2, 3), options, {}),
                         "sample 2: y has no state 3; its states are 0 to 2", InputError);
  }
}

}  // namespace couplet::somcot
