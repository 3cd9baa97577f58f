// Lemma 1: the duality gap bounds the error. Weak duality and the rounding also bracket the distance.
#include "proofs-check/claims/somcot/claims.hpp"

namespace couplet::somcot {
namespace {

/// It is a tie wherever r(μ) is optimal. An exact value settles that only if the enclosure bears it out.
Check upper_bracket(const PointView& view) {
  Real cost = view.rounding().cost;
  const Real& distance = view.distance();
  if (cost.enclosed() != nullptr && distance.exact() != nullptr && contains(*cost.enclosed(), *distance.exact())) {
    const std::optional<Rational> exact = exact_rounded_cost(view.instance(), view.mu(), view.marginals());
    if (exact && contains(*cost.enclosed(), *exact)) cost = *exact;
  }
  return at_most_or_tied("d ≤ ⟨r(μ),c⟩", distance, std::move(cost), view.instance().digits());
}

std::vector<Check> gap_sides(const PointView& view, const Claim& claim) {
  const std::string name = "|⟨μ,c⟩ − d| ≤ gap";
  if (const auto failed = view.failed_hypothesis()) return {not_applicable(name, *failed)};
  if (sum(view.marginals().state) != 1) return {not_applicable(name, "μ has mass 1")};
  const Instance& instance = view.instance();
  const int digits = instance.digits();
  const Rational& alpha_radius = claim.constant("alpha_radius");
  const Rational& v_radius = claim.constant("v_radius");
  const Dual response = best_response(view.violations(), alpha_radius / instance.h(), v_radius / instance.h());

  std::vector<Check> checks = {at_most_or_tied(name, view.error(), view.gap(alpha_radius, v_radius), digits),
                               proof_step(equal("L(μ,λ; α*,V*) = ⟨μ,c⟩ + (alpha_radius·(∂C_X + ∂C_Y) + v_radius·∂F)/h",
                                                lagrangian(instance, view.mu(), view.lambda(), response),
                                                view.greatest_lagrangian(alpha_radius, v_radius), digits)),
                               at_most_or_tied("min L(·; α,V) ≤ d", view.lower_bracket(), view.distance(), digits),
                               upper_bracket(view)};
  if (const JointTable* optimum = instance.optimum()) {
    const PointView best(instance, *optimum);
    checks.push_back(proof_step(equal("L(μ*,λ*; α,V) = d", lagrangian(instance, best.mu(), best.lambda(), view.dual()),
                                      view.distance(), digits)));
  }
  return checks;
}

}  // namespace

Claim lemma1() {
  return {.id = "somcot.lemma1",
          .wording =
              "|⟨μ,c⟩ − d| ≤ gap = L(μ,λ; α*,V*) − L(μ*,λ*; α,V), where (α*,V*) maximises L over |α| ≤ "
              "$alpha_radius/(1 − γ) "
              "and |V| ≤ $v_radius/(1 − γ); and min L(·; α,V) ≤ d ≤ ⟨r(μ),c⟩",
          .source = "arXiv 2505.18005, Lemma 1; the bracket is ours",
          .hypotheses = "μ is a law; 0 ≤ c ≤ 1; both kernels are known",
          .coq_theorem = "somcot_lemma1",
          .constants = {{"alpha_radius", kAlphaRadius, "the bound on |α|, times 1 − γ", Stronger::smaller, 2},
                        {"v_radius", kVRadius, "the bound on |V|, times 1 − γ", Stronger::smaller, 1}},
          .sides = gap_sides};
}

}  // namespace couplet::somcot
