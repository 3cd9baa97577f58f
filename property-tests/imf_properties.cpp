// Every IMF claim on generated problems, and what must not change a run's results.
#include <doctest/doctest.h>

#include "proofs-check/claims/imf/claims.hpp"
#include "proofs-check/search/rapidcheck.hpp"
#include "src/bridge/reference.hpp"
#include "src/imf/exact_iteration.hpp"

using namespace couplet;

namespace {

bool may_be_equal(const Real& x, const Real& y) { return !certainly_less(x, y) && !certainly_less(y, x); }

/// The same f at every half step, and the same constants.
bool tell_the_same_story(const ImfRun& a, const ImfRun& b) {
  bool same = may_be_equal(a.constants.m, b.constants.m) && may_be_equal(a.constants.kappa, b.constants.kappa);
  for (std::size_t k = 0; k < a.iterates.size(); ++k) {
    same = same && may_be_equal(a.iterates[k].kl, b.iterates.at(k).kl) &&
           may_be_equal(a.iterates[k].kl_half_step.value_or(0), b.iterates[k].kl_half_step.value_or(0));
  }
  return same;
}

/// State i becomes state S − 1 − i, which also leaves both families as they are.
BridgeProblem mirrored(BridgeProblem problem) {
  std::ranges::reverse(problem.mu);
  std::ranges::reverse(problem.nu);
  if (problem.initial_coupling) std::ranges::reverse(problem.initial_coupling->entries());
  if (auto* given = std::get_if<Transitions>(&std::get<MarkovReference>(problem.reference).steps)) {
    for (RationalMatrix& step : given->matrices) std::ranges::reverse(step.entries());
  }
  return problem;
}

/// From the claim's hypotheses as they are worded. Nothing where they depend on how near the run comes.
std::optional<bool> must_apply(const Claim& claim, const ImfRun& run) {
  const std::string& hypotheses = claim.hypotheses;
  if (hypotheses == imf::kPaperHypotheses) return !certainly_zero(run.constants.m);
  if (hypotheses.starts_with(imf::kSharedMass))
    return run.constants.has_positive_steps() ? std::optional(true) : std::nullopt;
  if (hypotheses.find("L ≥ λ") == std::string::npos) return true;
  Real least = 1;
  for (const Real& mass : run.optimum.entries()) least = certainly_zero(mass) ? least : min(least, mass);
  return certainly_less(5 * run.iterates[run.iterates.size() - 2].kl, least) ? std::optional(true) : std::nullopt;
}

}  // namespace

TEST_SUITE("imf") {
  TEST_CASE("every claim about IMF is decided and true wherever its hypotheses hold, and only there") {
    for (const Claim& claim : imf::all_claims()) {
      std::size_t applied = 0;
      CHECK(rc::check(claim.id, [&] {
        const auto markov_shapes = bridge_shapes().first(bridge_shapes().size() - static_shapes().size());
        const BridgeProblem problem = *gen::bridge_problem({5, 3}, markov_shapes);
        const ImfAudit run = audit_imf(problem, {.iterations = 3}, 10, {claim});
        const Verdict verdict = run.ledger.verdict();
        RC_ASSERT(run.stopped.empty());
        RC_ASSERT(verdict == Verdict::holds || verdict == Verdict::consistent || verdict == Verdict::not_applicable);
        if (const std::optional<bool> applies = must_apply(claim, run))
          RC_ASSERT(*applies == (verdict != Verdict::not_applicable));
        applied += verdict == Verdict::not_applicable ? 0 : 1;
      }));
      CHECK_MESSAGE(applied > 0, claim.id);
    }
  }

  TEST_CASE("the claims stay true with their constants at the proved values") {
    for (const Claim& stated : imf::all_claims()) {
      for (const Constant& constant : stated.constants) {
        if (constant.proved == constant.value) continue;
        const std::string name = stated.id + "." + constant.name;
        const auto claims = with_constants(std::vector{stated}, {{name, constant.proved}});
        CHECK(rc::check(name, [&] {
          const ImfAudit run = audit_imf(*gen::imf_problem({3, 2}), {.iterations = 2}, 5, claims);
          RC_ASSERT(run.ledger.verdict() ==
                    (must_apply(stated, run).value() ? Verdict::holds : Verdict::not_applicable));
        }));
      }
    }
  }

  TEST_CASE("more digits of IMF never contradict fewer") {
    CHECK(rc::check([] {
      const BridgeProblem problem = *gen::imf_problem();
      const ImfRun fine = audit_imf(problem, {.iterations = 3}, 90, {});
      RC_ASSERT(has_digits(fine.iterates.back().kl, 90) && has_digits(fine.last_coupling(0, 0), 90));
      RC_ASSERT(tell_the_same_story(audit_imf(problem, {.iterations = 3}, 1, {}), fine));
    }));
  }

  TEST_CASE("relabelling the states changes nothing in IMF") {
    CHECK(rc::check([] {
      const BridgeProblem problem = *gen::imf_problem();
      RC_ASSERT(tell_the_same_story(audit_imf(problem, {.iterations = 2}, 20, {}),
                                    audit_imf(mirrored(problem), {.iterations = 2}, 20, {})));
    }));
  }

  TEST_CASE("the enclosed iterates hold the exact ones") {
    CHECK(rc::check([] {
      const BridgeProblem problem = *gen::imf_problem({3, 1});
      RC_PRE(has_rational_steps(problem));
      const ImfRun enclosed = audit_imf(problem, {.iterations = 2}, 20, {});
      const imf::ExactRun exact = imf::run_exactly(problem, 2);
      RC_ASSERT(may_be_equal(enclosed.constants.m, exact.constants.m));
      for (std::size_t entry = 0; entry < exact.couplings.back().entries().size(); ++entry) {
        RC_ASSERT(may_be_equal(enclosed.last_coupling.entries()[entry], exact.couplings.back().entries()[entry]));
      }
    }));
  }
}
