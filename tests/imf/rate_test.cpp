// What the sharp rate proves about a run, and runs that go on far past their leading digits.
#include <doctest/doctest.h>

#include "proofs-check/claims/imf/claims.hpp"
#include "src/imf/rate/eigenvalue.hpp"
#include "src/problems/known_problems.hpp"
#include "tests/oracles/solved_instance.hpp"
#include "tests/support/numbers.hpp"

using namespace couplet;
using couplet::test::q;

namespace {

BridgeProblem lopsided_pair(const Rational& leave = q("1/4"), std::size_t interior_times = 1) {
  return {{q("1/2"), q("1/2")},
          {q("1/4"), q("3/4")},
          MarkovReference{Family{Family::Kind::uniform, leave}, interior_times}};
}

double last_ratio(const ImfRun& run) { return approximate(run.iterates.back().kl / run.iterates.rbegin()[1].kl); }

}  // namespace

TEST_SUITE("imf") {
  TEST_CASE("a λ that is far below the terms of T has its digits") {
    const auto laws = [](const RationalMatrix& weights) { return with_rows_scaled_to_one(weights); };
    const RationalMatrix ends = laws({{1, q("1e10")}, {1, 50'000}});
    const Transitions steps{{laws({{q("3e10"), 1}, {2, 3}}), laws({{1, 1}, {3, q("1e10")}})}};
    const BridgeProblem problem{{ends(0, 0), ends(0, 1)}, {ends(1, 0), ends(1, 1)}, MarkovReference{steps, 1}};
    const Interval eigenvalue = imf::local_rate(problem).eigenvalue;
    CHECK(has_digits(eigenvalue, 10));
    // With two states H is a line, so f soon falls by λ² an iteration.
    const ImfRun run = solve_imf(problem, {.iterations = 4}, 20);
    CHECK(last_ratio(run) / approximate(square(eigenvalue)) == doctest::Approx(1).epsilon(1e-9));
  }

  TEST_CASE("Lemma 3 is decided by enclosures on a banded reference") {
    constexpr std::size_t kStates = 24;
    const RationalMatrix step = with_rows_scaled_to_one(tabulate(kStates, kStates, [](std::size_t i, std::size_t j) {
      return Rational(i <= j + 1 && j <= i + 1 ? 1 + (i + 2 * j) % 5 : 0);
    }));
    const std::vector<Rational> uniform(kStates, fraction(1, kStates));
    const BridgeProblem problem{uniform, uniform, MarkovReference{Transitions{{step}}, 30}};
    solve_imf(problem, {.iterations = 8}, 20, [](const imf::IterationView& view) {
      CHECK(has_digits(view.deviation.a, 4));
      return true;
    });
  }

  TEST_CASE("what is proved from a few iterates holds for all those that follow") {
    const Rational tolerance = q("1e-60");
    for (const BridgeProblem& problem :
         {lopsided_pair(), lopsided_pair(q("1/50"), 2), csbm_problem({Family::Kind::uniform, q("0.2")}, 4, 2, 1)}) {
      for (const std::size_t known : {0U, 1U, 3U, 12U}) {
        const imf::SharpRate rate =
            solve_imf(problem, {.iterations = known, .sharp_rate = true, .tolerance = tolerance}, 10)
                .sharp_rate.value();
        const auto promised = rate.iterations_to_tolerance.value().convert_to<std::size_t>();
        const ImfRun run = solve_imf(problem, {.iterations = std::min<std::size_t>(promised, 700)}, 10);
        CHECK(certainly_at_most(run.iterates.back().kl, tolerance));
        for (std::size_t k = 1; k < run.iterates.size(); ++k) {
          REQUIRE_FALSE(certainly_less(1 - run.iterates[k].kl / run.iterates[k - 1].kl, rate.proved_decrement));
        }
        if (known == 12 && promised < 100) CHECK(certainly_less(tolerance, run.iterates.at(promised - 3).kl));
      }
    }
  }

  TEST_CASE("a tiny eigenvalue has its digits, and is the limit of the run") {
    for (const std::size_t interior_times : {5U, 60U}) {
      const ImfRun run = solve_imf(lopsided_pair(q("0.45"), interior_times), {.iterations = 4, .sharp_rate = true}, 10);
      CHECK(has_digits(run.sharp_rate->eigenvalue, 6));
      CHECK(last_ratio(run) / approximate(square(run.sharp_rate->eigenvalue)) == doctest::Approx(1).epsilon(1e-6));
    }
  }

  TEST_CASE("the eigenvalue keeps its digits beside a tiny mass, and is only wide where doubles end") {
    const auto run_with = [](const char* mass) {
      BridgeProblem problem = lopsided_pair();
      problem.mu = {1 - q(mass), q(mass)};
      return solve_imf(problem, {.iterations = 30, .sharp_rate = true}, 10);
    };
    for (const auto& [mass, is_sharp] : {std::pair{"1e-200", true}, {"1e-400", false}}) {
      const ImfRun run = run_with(mass);
      CHECK(has_digits(run.sharp_rate->eigenvalue, 6) == is_sharp);
      CHECK(std::sqrt(last_ratio(run)) == doctest::Approx(approximate(upper_end(run.sharp_rate->eigenvalue))));
    }
  }

  TEST_CASE("beyond the dense sizes both families get a sharp eigenvalue from a subspace") {
    for (const Family& family : {Family{Family::Kind::uniform, q("0.05")}, Family{Family::Kind::gaussian, q("0.2")}}) {
      const BridgeProblem problem = csbm_problem(family, 24, 3, 5);
      const Interval by_subspace = imf::local_rate(problem, imf::UpperBound::by_subspace).eigenvalue;
      CHECK(has_digits(by_subspace, 4));
      CHECK(overlap(by_subspace, imf::local_rate(problem).eigenvalue));
    }
  }

  TEST_CASE("a linear part of exactly 0 leaves the subspace empty, and is still enclosed") {
    const std::vector<Rational> law(16, q("1/16"));
    const BridgeProblem problem{law, law, MarkovReference{Transitions{{RationalMatrix(16, 16, q("1/16"))}}, 1, 1}};
    BridgeProblem in_blocks = problem;
    std::get<MarkovReference>(in_blocks.reference).steps = Transitions{
        {tabulate(16, 16, [](std::size_t i, std::size_t j) { return i % 2 == j % 2 ? q("1/8") : Rational(); })}};
    for (const BridgeProblem& flat : {problem, in_blocks}) {
      const Interval eigenvalue = imf::local_rate(flat, imf::UpperBound::by_subspace).eigenvalue;
      CHECK(contains(eigenvalue, 0));
      CHECK(certainly_less(Real(eigenvalue), q("1e-4")));
    }
  }

  TEST_CASE("a long run needs half the places, and agrees with one by logarithms") {
    const ImfAudit quadratic = audit_imf(lopsided_pair(), {.iterations = 400}, 20);
    const ImfRun by_logarithms = solve_imf(lopsided_pair(), {.iterations = 400, .sharp_rate = true}, 20);
    CHECK(quadratic.ledger.verdict() == Verdict::consistent);
    CHECK(3 * quadratic.precision.absolute < 2 * by_logarithms.precision.absolute);
    for (std::size_t k = 0; k < 400; ++k) {
      const ImfIterate& ours = quadratic.iterates[k];
      const ImfIterate& theirs = by_logarithms.iterates[k];
      for (const Real& ratio :
           {ours.kl / theirs.kl, *ours.kl_half_step / *theirs.kl_half_step, *ours.kl_reverse / *theirs.kl_reverse}) {
        REQUIRE((contains(*ratio.enclosed(), 1) && has_digits(ratio, 20)));
      }
    }
  }

  TEST_CASE("a well-mixed reference is not searched for a tie in exact numbers") {
    Random random(1);
    const oracle::SolvedInstance seed(random, 4, 0, 0);
    BridgeProblem problem = seed.problem;
    problem.reference = MarkovReference{Transitions{seed.steps}, 60};
    // The exact iterates would pass this limit at once.
    Execution settings = execution();
    settings.limits.at(static_cast<std::size_t>(Limit::exact_bits)).value = 5000;
    const ExecutionScope scope(settings);
    const ImfRun run = solve_imf(problem, {.iterations = 4}, 20);
    CHECK(run.stopped.empty());
    CHECK(approximate_log2(run.iterates.back().kl) < -2000);
  }
}
