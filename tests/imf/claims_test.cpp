#include <doctest/doctest.h>

#include <ranges>
#include <set>

#include "app/commands/bridge.hpp"
#include "app/commands/run.hpp"
#include "proofs-check/claims/imf/claims.hpp"
#include "src/base/errors.hpp"
#include "src/imf/exact_iteration.hpp"
#include "src/numeric/kernels/extremes.hpp"
#include "src/problems/known_problems.hpp"
#include "tests/support/numbers.hpp"

using namespace couplet;
using couplet::test::q;

namespace {

BridgeProblem two_states(const Rational& stay, std::size_t interior_times = 1) {
  const std::vector<Rational> fair = {q("1/2"), q("1/2")};
  return {fair, fair, MarkovReference{Transitions{{{{stay, 1 - stay}, {1 - stay, stay}}}}, interior_times}};
}

BridgeProblem started_from(BridgeProblem problem, const Rational& off_diagonal) {
  problem.initial_coupling = {{q("1/2") - off_diagonal, off_diagonal}, {off_diagonal, q("1/2") - off_diagonal}};
  return problem;
}

Verdict verdict_with(const BridgeProblem& problem, const std::string& claim, const ConstantOverrides& constants) {
  return audit_imf(problem, {.iterations = 3}, 20, with_constants(imf::all_claims(), constants)).ledger.verdict(claim);
}

/// The second iteration of a three-state problem, after `corrupt` has had its way with the chain and the next coupling.
struct SecondIteration {
  using Chain = imf::MarkovProjection<PositiveMatrix>;

  explicit SecondIteration(const std::function<void(Chain&, PositiveMatrix&)>& corrupt = [](Chain&, PositiveMatrix&) {})
      : viewer(problem, {120, 250, 320}, 20),
        from(viewer.iterate(1, PositiveMatrix(imf::run_exactly(problem, 1).couplings.back(), 320))) {
    Chain chain = markov_projection(viewer.reference(), from.coupling);
    PositiveMatrix next = reciprocal_projection(chain);
    corrupt(chain, next);
    view = viewer.view(viewer.kl(from), from, chain, viewer.iterate(2, next));
  }

  BridgeProblem problem = csbm_problem({Family::Kind::uniform, q("0.2")}, 3, 2, 1);
  imf::Viewer viewer;
  imf::Iterate from;
  imf::IterationView view;
};

std::size_t count_refuted(const Claim& claim, const imf::IterationView& view) {
  return static_cast<std::size_t>(std::ranges::count(claim.check(view), Verdict::refuted, &Check::verdict));
}

/// Entry (1, 2) times `factor`.
PositiveMatrix nudged(const PositiveMatrix& a, const Rational& factor) {
  RationalMatrix factors(3, 3, 1);
  factors(1, 2) = factor;
  return hadamard(a, PositiveMatrix(factors, a.precision()));
}

}  // namespace

TEST_SUITE("imf") {
  TEST_CASE("a wrong constant refutes each claim") {
    const BridgeProblem problem = two_states(q("3/4"));
    const std::vector<std::tuple<std::string, std::string, const char*>> wrong = {
        {"imf.lemma1", "factor", "1.000000000000001"},
        {"imf.lemma2", "exponent", "-1"},
        {"imf.lemma3", "factor", "1.000000000000001"},
        {"imf.lemma4", "divisor", "1e-10"},
        {"imf.lemma4", "exponent", "0"},
        {"imf.theorem1", "divisor", "1e-11"},
        {"imf.theorem1", "exponent", "-1/5"},
        {"imf.rate-m", "factor", "4000"},
        {"imf.doeblin", "factor", "5"},
        {"imf.stopping", "factor", "5"},
        {"imf.linear-step", "remainder", "0.01"},
        {"imf.linear-step", "factor", "0.8"},
        {"imf.sharp-rate", "factor", "0.5"}};
    for (const auto& [claim, constant, value] : wrong) {
      INFO(claim << "." << constant);
      CHECK(verdict_with(problem, claim, {}) == (claim == "imf.lemma1" ? Verdict::consistent : Verdict::holds));
      CHECK(verdict_with(problem, claim, {{claim + "." + constant, q(value)}}) == Verdict::refuted);
    }
  }

  TEST_CASE("a corrupted iterate refutes Lemma 1, however slightly it is wrong") {
    CHECK(count_refuted(imf::lemma1(), SecondIteration().view) == 0);
    const Rational slightly = q("1.000000000000000000000000000001");
    for (std::size_t n = 0; n < 3; ++n) {
      const SecondIteration run(
          [&](auto& chain, auto&) { chain.transitions[n] = nudged(chain.transitions[n], slightly); });
      CHECK(count_refuted(imf::lemma1(), run.view) == 1);
    }
    const SecondIteration run([&](auto&, auto& next) { next = nudged(next, slightly); });
    CHECK(count_refuted(imf::lemma1(), run.view) == 3);
  }

  TEST_CASE("an iterate that moves away from the optimum refutes every rate") {
    const SecondIteration run([](auto& chain, auto& next) {
      chain.transitions[1] = with_rows_scaled_to_one(nudged(chain.transitions[1], 5));
      chain.pair_laws[1] = hadamard(chain.transitions[1], row_sums(chain.pair_laws[1]));
      next = nudged(next, 5);
    });
    for (const Claim& claim : imf::global_claims() | std::views::drop(3)) {  // Lemma 4, and every rate
      INFO(claim.id);
      CHECK(count_refuted(claim, run.view) > 0);
    }
    CHECK(count_refuted(imf::lemma2(),
                        SecondIteration([](auto&, auto& next) { next = nudged(next, q("1e-30")); }).view) == 1);
  }

  TEST_CASE("every check of every claim can fail by itself") {
    const SecondIteration run;
    std::set<std::string> all;
    std::set<std::string> refuted;
    const auto fields = [](imf::IterationView& v) {
      std::vector<Real*> reals = {&v.constants.m, &v.facts.least_mass_half, &v.facts.least_mass_next,
                                  &v.least_mass_optimum, &v.markov_squared_roughly};
      for (imf::Descent* d : {&v.markov, &v.reciprocal, &v.whole})
        reals.insert(reals.end(), {&d->after, &d->decrement});
      for (imf::MarginalPair& pair : v.facts.marginals) reals.push_back(&pair.kept);
      for (auto* p : {&v.gradient->enclosed, &v.half_gradient->enclosed, &v.gradient->of_centre,
                      &v.half_gradient->of_centre, &v.deviation}) {
        reals.insert(reals.end(), {&p->b, &p->c});
      }
      return reals;
    };
    for (std::size_t trial = 0;; ++trial) {
      imf::IterationView view = run.view;
      view.k = trial % 2;
      if (trial / 4 == fields(view).size()) break;
      *fields(view)[trial / 4] = trial / 2 % 2 == 0 ? q("1e90") : q("-1e-9");
      for (const Claim& claim : imf::global_claims()) {
        for (const Check& check : claim.check(view)) {
          if (check.verdict != Verdict::not_applicable) all.insert(check.name);
          if (check.verdict == Verdict::refuted) refuted.insert(check.name);
        }
      }
    }
    CHECK(all.size() == 29);
    for (const std::string& name : all) CHECK_MESSAGE(refuted.contains(name), name);
  }

  TEST_CASE("Lemma 4 is false at k = 0, and the paper's claims are false without an interior time") {
    const BridgeProblem near_the_boundary = started_from(two_states(q("1/2")), q("1e-100"));
    CHECK(verdict_with(near_the_boundary, "imf.lemma4", {}) == Verdict::holds);
    CHECK(verdict_with(near_the_boundary, "imf.lemma4", {{"imf.lemma4.first_k", 0}}) == Verdict::refuted);
    for (const char* claim : {"imf.lemma2", "imf.lemma3", "imf.lemma4", "imf.theorem1"}) {
      CHECK(verdict_with(started_from(two_states(q("3/4"), 0), q("1/10")), claim, {}) == Verdict::refuted);
    }
  }

  TEST_CASE("an exact zero of f is recognised wherever it first appears") {
    const auto zero_from = [](const BridgeProblem& problem) {
      const ImfAudit run = audit_imf(problem, {.iterations = 3}, 20);
      CHECK(run.ledger.verdict() == Verdict::consistent);
      for (const ImfIterate& iterate : run.iterates) {
        if (certainly_zero(iterate.kl)) return 2 * iterate.k;
        if (certainly_zero(iterate.kl_half_step.value_or(1))) return 2 * iterate.k + 1;
      }
      return std::size_t{99};
    };
    CHECK(zero_from(started_from(two_states(q("3/4")), q("3/16"))) == 0);
    CHECK(zero_from(started_from(two_states(q("3/4")), q("3/16") + q("1e-300"))) == 99);
    CHECK(zero_from(started_from(two_states(q("1/2")), q("1/10"))) == 1);
    CHECK(zero_from(csbm_problem({Family::Kind::uniform, q("3/4")}, 4, 3, 2)) == 0);
    CHECK(zero_from(csbm_problem({Family::Kind::uniform, q("3/4")}, 4, 3, 1'000'000'000)) == 0);
  }

  TEST_CASE("an exact run gives m exactly, however long it is") {
    const ImfAudit run = audit_imf(two_states(q("1/1000003"), 30), {.iterations = 0, .exact = true}, 20);
    REQUIRE(run.constants.m.exact() != nullptr);
    CHECK(bit_length(*run.constants.m.exact()) > 1 << 14);
    CHECK(*run.constants.m.exact() == power(*run.constants.epsilon_q.exact(), 32) / 4);
  }

  TEST_CASE("an m too small for any precision is refused at once") {
    const auto run_with = [](std::size_t interior_times) {
      return audit_imf(csbm_problem({Family::Kind::gaussian, q("1.3e-7")}, 2, interior_times, 1), {.iterations = 2}, 5);
    };
    CHECK(run_with(50).ledger.verdict() == Verdict::consistent);
    CHECK_THROWS_WITH(run_with(130), doctest::Contains("the constant m"));
  }

  TEST_CASE("the vector that settles a tie in Lemma 3 is next to p_k − p*, on a peaked reference too") {
    for (const char* leave : {"1/4", "1e-40", "1e-300"}) {
      const BridgeProblem problem = two_states(1 - q(leave));
      const imf::Viewer viewer(problem, {100, 120, 192}, 20);
      const imf::Iterate from = viewer.iterate(0, PositiveMatrix(imf::initial_coupling(problem), 192));
      const auto chain = markov_projection(viewer.reference(), from.coupling);
      const imf::IterationView view =
          viewer.view(viewer.kl(from), from, chain, viewer.iterate(1, reciprocal_projection(chain)));
      CHECK(approximate(view.deviation_centre().c / view.deviation.c) == doctest::Approx(1));
    }
  }

  TEST_CASE("a marginal is not said to be kept exactly because its first entry is 0") {
    const PositiveMatrix mu(RationalMatrix{{0}, {q("1/3")}, {q("2/3")}}, 64);
    CHECK(least_agreeing_entry(mu, mu) == 1);
  }

  TEST_CASE("a rational optimum is given exactly, and one that is only close to rational is not") {
    const auto first_entry = [](const BridgeProblem& problem) {
      return run_imf(problem, {.exact = true}, {}).result.at("optimum").at(0).at(0).enclosure()->exact;
    };
    CHECK(first_entry(two_states(q("3/4"))) == "5/16");
    BridgeProblem lopsided = two_states(q("3/4"));
    lopsided.nu = {q("1/4"), q("3/4")};
    CHECK(first_entry(lopsided).empty());
    CHECK_FALSE(solve_bridge(two_states(q("3/4") + q("1e-100")), 100).exact);
  }

  TEST_CASE("the stopping time gains on κ in the CSBM experiment") {
    const ImfAudit run = audit_imf(csbm_problem(csbm_uniform()), {.iterations = 0}, 10);
    CHECK(approximate(run.constants.kappa) == doctest::Approx(0.01093787));
    CHECK(approximate(run.stopping_rate) == doctest::Approx(0.017413).epsilon(1e-6));
  }

  TEST_CASE("a limit or an interruption keeps the iterates that were certified") {
    const Outcome exact = run_imf(two_states(q("3/4")), {.iterations = 40, .exact = true}, {});
    CHECK(exact.status == Status::undecided);
    CHECK(exact.message.find("max-exact-bits") != std::string::npos);
    CHECK(exact.result.at("iterates").array()->size() > 3);
    CHECK_THROWS_AS(run_imf(two_states(q("3/4")), {.iterations = 1'000'000}, {}), LimitError);

    std::atomic<bool> stop = false;
    const ExecutionScope scope(
        {.progress = [&](std::string_view stage, double done, double) { stop = stage == "iteration" && done == 4; },
         .stop = &stop});
    const Outcome interrupted = run_imf(two_states(q("3/4")), {}, {});
    CHECK(interrupted.status == Status::undecided);
    CHECK(interrupted.result.at("iterates").array()->size() == 5);
    CHECK(interrupted.result.at("claims").at("imf.theorem1").at("checks").number()->text == "10");
  }

  TEST_CASE("IMF's output has the same bytes for any number of threads") {
    const auto text_with = [](std::size_t threads) {
      const ExecutionScope scope({.threads = threads, .progress = {}});
      return to_json_text(run_imf(csbm_problem(csbm_gaussian(), 32, 3, 2), {.iterations = 3}, {}).result);
    };
    CHECK(text_with(1) == text_with(3));
  }
}
