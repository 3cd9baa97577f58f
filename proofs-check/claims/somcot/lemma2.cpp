// Lemma 2: a μ that nearly meets the constraints is near the occupancy of a coupling.
#include "proofs-check/claims/somcot/claims.hpp"

namespace couplet::somcot {
namespace {

std::vector<Check> rounding_sides(const PointView& view, const Claim& claim) {
  std::string name = "‖μ − r(μ)‖₁ ≤ (coherence·(∂C_X + ∂C_Y) + flow·∂F)/h";
  if (const auto failed = view.failed_hypothesis()) return {not_applicable(std::move(name), *failed)};
  const Rational bound =
      view.residuals().weighted(claim.constant("coherence"), claim.constant("flow")) / view.instance().h();
  return {at_most_or_tied(std::move(name), view.rounding().distance, bound, view.instance().digits())};
}

std::vector<Constant> rounding_constants(int coherence) {
  return {{"coherence", coherence, "the factor on ∂C_X and on ∂C_Y", Stronger::smaller, 2},
          {"flow", 1, "the factor on ∂F", Stronger::smaller, 1}};
}

}  // namespace

Claim lemma2() {
  return {.id = "somcot.lemma2",
          .wording = "‖μ − r(μ)‖₁ ≤ ($coherence ∂C_X + $coherence ∂C_Y + $flow·∂F)/(1 − γ)",
          .source = "arXiv 2505.18005, Lemma 2",
          .hypotheses = "μ ≥ 0; both kernels are known",
          .coq_theorem = "somcot_lemma2",
          .constants = rounding_constants(3),
          .sides = rounding_sides};
}

Claim lemma2_sharp() {
  Claim claim = lemma2();
  claim.id = "somcot.lemma2-sharp";
  claim.source = "ours: docs/mathematics/somcot.md";
  claim.is_ours = true;
  claim.coq_theorem = "somcot_lemma2_sharp";
  claim.constants = rounding_constants(2);
  return claim;
}

}  // namespace couplet::somcot
