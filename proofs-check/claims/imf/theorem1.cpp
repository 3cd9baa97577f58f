// Theorem 1: exponential convergence, and the steps that lead to it from Lemma 4.
#include "proofs-check/claims/imf/claims.hpp"

namespace couplet::imf {
namespace {

std::vector<Check> theorem1_sides(const IterationView& view, const Claim& claim) {
  const std::string contraction = "m^$exponent/$divisor ≤ 1 − f(p_{k+1})/f(p_k)";
  if (const char* missing = missing_positivity(view)) return {not_applicable(contraction, missing)};
  if (view.k == 0) return {at_most("0 ≤ f(p_0) − f(p_1)", 0, view.whole.decrement)};
  const Real rate = paper_rate(view.constants, claim, view.precision);
  std::vector<Check> checks = {proof_step(contracts(contraction, rate, view.whole)),
                               at_most("f(p_{k+1}) ≤ (1 − m^$exponent/$divisor)^k f(p_0)", view.whole.after,
                                       power(1 - rate, view.k, view.precision) * view.initial_kl)};
  if (view.gradient) {
    checks.push_back(proof_step(at_most("f(p_k) ≤ ‖∇_C f(p_k)‖²", view.whole.before, view.gradient->enclosed.c)));
  }
  return checks;
}

GuaranteedRate theorem1_guarantee(const ImfRun& run, const Claim& claim) {
  return {claim.worded("m^$exponent/$divisor"), paper_rate(run.constants, claim, run.precision.relative), 1};
}

}  // namespace

Claim theorem1() {
  return {.id = "imf.theorem1",
          .wording = "KL(p_k‖p*) ≤ (1 − m^$exponent/$divisor)^(k−1) KL(p_0‖p*) for k ≥ 1",
          .source = "arXiv 2508.02770, Theorem 1",
          .hypotheses = kPaperHypotheses,
          .coq_theorem = "imf_theorem1",
          .constants = {{"exponent", 3, "of m", Stronger::smaller, fraction(1, 3)},
                        {"divisor", 4, "under m³", Stronger::smaller, fraction(1, 32768), true}},
          .sides = theorem1_sides,
          .guarantee = theorem1_guarantee};
}

}  // namespace couplet::imf
