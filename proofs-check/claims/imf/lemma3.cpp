// Lemma 3, on the vectors that a run offers. On the gradient at p_k it is an equality, which no enclosure can decide;
// but the lemma is about every vector, so it is checked exactly on the gradient's rational centre.
#include "proofs-check/claims/imf/claims.hpp"

namespace couplet::imf {
namespace {

Check lemma3_on(const std::string& vector, const Projections& norms, const Rational& factor, bool is_centre) {
  const Check check =
      at_most("$factor·‖Pr_C ξ‖² ≤ ‖Pr_A ξ‖² + ‖Pr_B ξ‖² for ξ = " + vector, factor * norms.c, norms.a + norms.b);
  return noted(check, is_centre ? "in exact arithmetic, on a rational vector next to ξ" : "");
}

std::vector<Check> lemma3_sides(const IterationView& view, const Claim& claim) {
  const Rational& factor = claim.constant("factor");
  std::vector<Check> checks = {lemma3_on("p_k − p*", view.deviation, factor, false)};
  if (checks.back().verdict == Verdict::undecided) {
    checks.back() = lemma3_on("p_k − p*", view.deviation_centre(), factor, true);
  }
  if (view.gradient) checks.push_back(lemma3_on("∇f(p_k)", view.gradient->of_centre, factor, true));
  if (view.half_gradient) checks.push_back(lemma3_on("∇f(p_{k+1/2})", view.half_gradient->of_centre, factor, true));
  return checks;
}

}  // namespace

Claim lemma3() {
  return {.id = "imf.lemma3",
          .wording = "‖Pr_A ξ‖² + ‖Pr_B ξ‖² ≥ $factor·‖Pr_C ξ‖² for every vector ξ on paths",
          .source = "arXiv 2508.02770, Lemma 3",
          .hypotheses = "N ≥ 1",
          .coq_theorem = "imf_lemma3",
          .constants = {{"factor", 1, "on ‖Pr_C ξ‖²", Stronger::larger, 1}},
          .sides = lemma3_sides};
}

}  // namespace couplet::imf
