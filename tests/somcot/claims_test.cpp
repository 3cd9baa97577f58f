#include <doctest/doctest.h>

#include "src/problems/generators.hpp"
#include "src/somcot/couplings.hpp"
#include "tests/support/chains.hpp"
#include "tests/support/numbers.hpp"
#include "tests/support/somcot.hpp"

namespace couplet::somcot {
namespace {

using test::chain_of;
using test::is_confirmed;
using test::last_checkpoint;
using test::q;
using test::worst_verdict;
using Kind = Provenance::Kind;

Claim changed(Claim claim, const std::map<std::string, Rational>& constants) {
  for (const auto& [name, value] : constants) {
    REQUIRE(claim.override_constants({{claim.id + "." + name, value}}));
  }
  return claim;
}

DistanceProblem of_shape(std::string_view shape, std::size_t n, std::size_t m) {
  Random random(n + m);
  return random_distance(shape, {n, m, 3}, random);
}

/// X stays at its start, which costs 1, and never reaches its other state, which costs 0. Y has one state.
DistanceProblem stuck_chain(const Rational& discount) {
  return {chain_of({{1, 0}, {0, 1}}), chain_of({{1}}), Matrix<Rational>{{1}, {0}}, discount};
}

}  // namespace

TEST_SUITE("somcot") {
  TEST_CASE("Lemma 2 is refuted by any flow constant below 1") {
    // Twice an occupancy violates only the flow, by h, and is at distance 1 from its rounding.
    const Instance instance({chain_of({{1}}), chain_of({{1}}), Matrix<Rational>{{0}}, q("1/2")});
    const PointView doubled(instance, joint_table({{2}}));
    for (const Claim& claim : {lemma2(), lemma2_sharp()}) {
      CHECK(worst_verdict(claim.check(doubled)) == Verdict::holds);
      CHECK(worst_verdict(changed(claim, {{"flow", q("0.999999")}}).check(doubled)) == Verdict::refuted);
    }
  }

  TEST_CASE("Lemma 2 is refuted by too small a coherence constant") {
    // μ is the occupancy of another chain, which leaves the start for good. It meets the flow constraint.
    const Instance instance(stuck_chain(q("1/2")));
    const PointView view(instance, joint_table({{0, q("1/2")}, {0, q("1/2")}}));
    CHECK(view.residuals().flow == 0);
    CHECK(*view.rounding().distance.exact() == 2);
    for (const Claim& claim : {lemma2(), lemma2_sharp()}) {
      CHECK(worst_verdict(claim.check(view)) == Verdict::holds);
      CHECK(worst_verdict(changed(claim, {{"coherence", q("0.4")}}).check(view)) == Verdict::refuted);
    }
  }

  TEST_CASE("Lemma 1 is refuted by the radii h/6 and h/2") {
    const Instance instance(stuck_chain(q("0.9")));
    const PointView view(instance, Point{joint_table({{0, 0}, {0, 1}}), {{{1, 1}, {0, 1}}}});
    CHECK(*view.error().exact() == 1);
    CHECK(worst_verdict(lemma1().check(view)) == Verdict::holds);
    const Rational h2 = instance.h() * instance.h();
    const Claim misread = changed(lemma1(), {{"alpha_radius", h2 / 6}, {"v_radius", h2 / 2}});
    CHECK(worst_verdict(misread.check(view)) == Verdict::refuted);
  }

  TEST_CASE("a point outside the hypotheses is not judged") {
    const Instance instance(stuck_chain(q("0.9")));
    const PointView negative(instance, joint_table({{2, -1}, {0, 0}}));
    for (const Claim& claim : point_claims()) CHECK(claim.check(negative).at(0).note == "μ ≥ 0");
    CHECK(lemma1().check(PointView(instance, joint_table({{2, 0}, {0, 0}}))).at(0).note == "μ has mass 1");
  }

  TEST_CASE("Proposition 1 is refuted by a mislabelled or corrupted occupancy, exact or enclosed") {
    const Instance instance(of_shape("dense", 3, 3));
    for (const Rational& error : {Rational(0), times_power_of_two(1, -100)}) {
      const auto verdict = [&](const KnownOccupancy& known, Kind kind) {
        return worst_verdict(proposition1().check(PointView(instance, known.mu, {kind, error})));
      };
      const KnownOccupancy ahead = look_ahead_coupling(instance, 100).value();
      CHECK(verdict(ahead, Kind::looks_ahead) == Verdict::holds);
      CHECK(verdict(ahead, Kind::bicausal) == Verdict::refuted);
      KnownOccupancy solution = kernel_free_solution(instance, 100);
      CHECK(verdict(solution, Kind::solves_constraints) == (error == 0 ? Verdict::holds : Verdict::consistent));
      CHECK(verdict(solution, Kind::looks_ahead) == (error == 0 ? Verdict::refuted : Verdict::undecided));
      solution.mu.weights(1, 2) += 1 + (solution.mu.denominator >> 80);
      CHECK(verdict(solution, Kind::solves_constraints) == Verdict::refuted);
    }
  }

  TEST_CASE("the history-dependent coupling is not Markovian") {
    // If the past did not matter, each pair would use one corner rule, which fills at most n + m − 1 cells.
    const Instance instance(of_shape("dense", 3, 3));
    const JointTable mu = history_dependent_coupling(instance, 64).mu;
    CHECK(std::ranges::count(mu.weights.row(4), 0) < 9 - 5);
  }

  TEST_CASE("each regret bound is refuted by a wrong constant, and by a corrupted play") {
    const Instance instance(of_shape("dense", 2, 3));
    const RunPlan plan{.rounds = 40, .whole_average = true, .plays = true};
    const Checkpoint checkpoint = last_checkpoint(run_enclosed, instance, plan);
    const auto refuted = [&](const Claim& claim, const Checkpoint& at) {
      return std::ranges::count(test::check_regrets(claim, instance, plan, at), Verdict::refuted, &Check::verdict);
    };
    CHECK(refuted(regret(), checkpoint) == 0);
    CHECK(refuted(changed(regret(), {{"mu_gradient", 0}}), checkpoint) == 1);
    CHECK(refuted(changed(regret(), {{"lambda_gradient", 0}}), checkpoint) == 2);
    CHECK(refuted(changed(regret(), {{"dual_gradient", 0}}), checkpoint) == 3);
    Checkpoint corrupted = checkpoint;
    corrupted.sampled->v.loss += Interval(1000 / instance.h(), 64);
    CHECK(refuted(regret(), corrupted) == 1);
    corrupted = checkpoint;
    corrupted.expected->lambda[kY].gradients(0, 0) += Interval(q("1e-15"), 64);
    corrupted.expected->lambda[kY].gradients(0, 1) += Interval(q("1e-15"), 64);
    CHECK(refuted(regret(), corrupted) == 1);
  }

  TEST_CASE("Theorem 1's bound has its stated value, and each of its verdicts") {
    RunView run{{{5, 5}}, q("0.1"), 1'000'000'000'000, q("0.05"), Real(q("0.006"))};
    const Check check = theorem1().check(run).at(0);
    const double constant = 145.5 * std::sqrt(std::log(625.0)) + 38 * std::sqrt(5 * std::log(5.0)) +
                            12 * std::sqrt(125.0) + 15 + 34 * std::sqrt(std::log(20.0));
    CHECK(approximate(check.right) == doctest::Approx(constant / 1e5).epsilon(1e-12));
    CHECK(check.verdict == Verdict::holds);
    CHECK(worst_verdict(changed(theorem1(), {{"alpha", 1}}).check(run)) == Verdict::exceeded);
    run.rounds = 40'000'000;
    CHECK(worst_verdict(theorem1().check(run)) == Verdict::vacuous);
    run.theorem_steps = false;
    CHECK(worst_verdict(theorem1().check(run)) == Verdict::not_applicable);
  }

  TEST_CASE("ties are settled on instances too large for exact rounding") {
    DistanceProblem separable = of_shape("dense", 7, 6);
    separable.cost = tabulate(7, 6, [](std::size_t x, std::size_t y) { return fraction(x + 2 * y, 20); });
    DistanceProblem constant = separable;
    constant.cost = Matrix<Rational>(7, 6, q("1/3"));
    DistanceProblem free = separable;
    free.cost = Matrix<Rational>(7, 6);
    for (const DistanceProblem& problem :
         {separable, constant, free, of_shape("deterministic", 7, 6), of_shape("dense", 1, 40)}) {
      const Instance instance(problem);
      const RunPlan plan{.rounds = 50, .checkpoints = {1}, .whole_average = true};
      run_in_doubles(instance, plan, [&](Checkpoint& checkpoint) {
        const PointView view(instance, std::move(*checkpoint.average));
        CHECK(is_confirmed(lemma1().check(view)));
        CHECK(worst_verdict(lemma2_sharp().check(view)) == Verdict::holds);
        CHECK((has_digits(view.error(), 20) && has_digits(view.rounding().cost, 20)));
      });
      const PointView feasible(instance, kernel_free_solution(instance, 0).mu);
      for (const Claim& claim : point_claims()) CHECK(is_confirmed(claim.check(feasible)));
    }
  }
}

}  // namespace couplet::somcot
