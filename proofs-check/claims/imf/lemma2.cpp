// Lemma 2. The Hessian of f at p is diag(1/p), so a floor m on every path gives 1 ≤ Hessian ≤ 1/m.
#include "proofs-check/claims/imf/claims.hpp"

namespace couplet::imf {
namespace {

std::vector<Check> lemma2_sides(const IterationView& view, const Claim& claim) {
  if (const char* missing = missing_positivity(view)) return {not_applicable("m ≤ p on every path", missing)};
  const Constants& constants = view.constants;
  const Real floor = power(constants.epsilon_q, view.interior_times + claim.constant("exponent"), view.precision) *
                     constants.epsilon_mu * constants.epsilon_nu;
  std::vector<Check> checks = {at_most("m ≤ min p_{k+1/2}", floor, view.facts.least_mass_half),
                               at_most("m ≤ min p_{k+1}", floor, view.facts.least_mass_next)};
  if (view.k == 0) checks.push_back(at_most("m ≤ min p*", floor, view.least_mass_optimum));
  return checks;
}

}  // namespace

Claim lemma2() {
  return {.id = "imf.lemma2",
          .wording = "p_{k+1/2}, p_{k+1} and p* are at least m = ε_q^(N+$exponent) ε_μ ε_ν on every path",
          .source = "arXiv 2508.02770, Lemma 2",
          .hypotheses = kPaperHypotheses,
          .coq_theorem = "imf_lemma2",
          .constants = {{"exponent", 2, "the 2 in N + 2", Stronger::smaller, 1}},
          .sides = lemma2_sides};
}

}  // namespace couplet::imf
