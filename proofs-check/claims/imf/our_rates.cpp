// Our claims about IMF, which each improve on the paper's rate.
#include "proofs-check/claims/imf/claims.hpp"

namespace couplet::imf {
namespace {

// The paper's own argument gives more than it states: ∇_B f(p_k) = 0, so the Markov step alone gains
// (m/2) ‖∇_C f(p_k)‖² ≥ m f(p_k).

std::vector<Check> rate_m_sides(const IterationView& view, const Claim& claim) {
  const std::string name = "$factor·m ≤ 1 − f(p_{k+1})/f(p_k)";
  if (const char* missing = missing_positivity(view)) return {not_applicable(name, missing)};
  if (view.k == 0) return {not_applicable(name, "k ≥ 1")};
  return {contracts(name, claim.constant("factor") * view.constants.m, view.whole)};
}

GuaranteedRate rate_m_guarantee(const ImfRun& run, const Claim& claim) {
  return {claim.worded("$factor·m"), claim.constant("factor") * run.constants.m, 1};
}

Claim rate_m() {
  return {.id = "imf.rate-m",
          .wording = "f(p_{k+1}) ≤ (1 − $factor·m) f(p_k) for k ≥ 1",
          .source = "couplet, docs/mathematics/imf.md",
          .is_ours = true,
          .hypotheses = kPaperHypotheses,
          .coq_theorem = "imf_rate_m",
          .written_proof = "docs/mathematics/imf.md",
          .constants = {{"factor", 1, "on m", Stronger::larger, 32}},
          .sides = rate_m_sides,
          .guarantee = rate_m_guarantee};
}

// The Doeblin rate: the Markov step forgets the dependence between the ends on the mass κ that all bridges share.

std::vector<Check> doeblin_sides(const IterationView& view, const Claim& claim) {
  const std::string name = "$factor·κ ≤ 1 − f(p_{k+1/2})/f(p_k)";
  if (certainly_zero(view.constants.kappa) && view.interior_times > 0) return {not_applicable(name, "κ > 0")};
  return {contracts(name, claim.constant("factor") * view.constants.kappa, view.markov),
          at_most("0 ≤ f(p_{k+1/2}) − f(p_{k+1})", 0, view.reciprocal.decrement)};
}

GuaranteedRate doeblin_guarantee(const ImfRun& run, const Claim& claim) {
  return {claim.worded("$factor·κ"), claim.constant("factor") * run.constants.kappa};
}

Claim doeblin() {
  return {.id = "imf.doeblin",
          .wording = "f(p_{k+1}) ≤ f(p_{k+1/2}) ≤ (1 − $factor·κ) f(p_k) for k ≥ 0",
          .source = "couplet, docs/mathematics/imf.md",
          .is_ours = true,
          .hypotheses = std::string(kSharedMass) + "; the Coq proof assumes positive steps",
          .coq_theorem = "imf_doeblin",
          .written_proof = "docs/mathematics/imf.md",
          .constants = {{"factor", 1, "on κ", Stronger::larger, 1}},
          .sides = doeblin_sides,
          .guarantee = doeblin_guarantee};
}

// The Doeblin argument with the path cut at a stopping time: a rate κ′ ≥ κ.

std::vector<Check> stopping_sides(const IterationView& view, const Claim& claim) {
  const std::string name = "$factor·κ′ ≤ 1 − f(p_{k+1/2})/f(p_k)";
  if (certainly_zero(view.stopping_rate) && view.interior_times > 0) return {not_applicable(name, "κ′ > 0")};
  return {contracts(name, claim.constant("factor") * view.stopping_rate, view.markov)};
}

GuaranteedRate stopping_guarantee(const ImfRun& run, const Claim& claim) {
  return {claim.worded("$factor·κ′"), claim.constant("factor") * run.stopping_rate};
}

Claim stopping() {
  return {
      .id = "imf.stopping",
      .wording = "f(p_{k+1/2}) ≤ (1 − $factor·κ′) f(p_k) for k ≥ 0, where κ′ ≥ κ collects shared mass over all times",
      .source = "couplet, docs/mathematics/imf.md",
      .is_ours = true,
      .hypotheses = kSharedMass,
      .coq_theorem = "imf_stopping",
      .written_proof = "docs/mathematics/imf.md",
      .constants = {{"factor", 1, "on κ′", Stronger::larger, 1}},
      .sides = stopping_sides,
      .guarantee = stopping_guarantee};
}

// Near the optimum an iteration is the linear map T up to a small remainder: Theorem 2 of the sharp rate.

std::vector<Check> linear_step_sides(const IterationView& view, const Claim& claim) {
  const std::string name = "‖h′ − Th‖² ≤ ($remainder·ε)² ‖h‖²";
  if (view.interior_times == 0) return {not_applicable(name, "N ≥ 1")};
  const LocalRate& local = view.local_rate();
  const std::optional<LinearStep>& step = view.linear_step();
  if (!step) return {not_applicable(name, "|π_k/π* − 1| < 1 in every entry")};
  const Real remainder = claim.constant("remainder") * Real(local.remainder(step->radius));
  const Real factor = claim.constant("factor") * Real(local.bound() * LocalRate::distortion(step->radius));
  return {at_most(name, step->squared_remainder, remainder * remainder * step->squared_norm),
          at_most("f(p_{k+1/2}) ≤ $factor·L f(p_k) (1 + r)/(1 − r)", view.markov.after, factor * view.markov.before)};
}

Claim linear_step() {
  return {.id = "imf.linear-step",
          .wording =
              "If π_k = π*(1 + h) with |h| ≤ r < 1, then ‖h′ − Th‖ ≤ $remainder·ε ‖h‖ and "
              "f(p_{k+1/2}) ≤ $factor·L f(p_k) (1 + r)/(1 − r)",
          .source = "couplet, docs/mathematics/imf-rate.md, Theorem 2",
          .is_ours = true,
          .hypotheses = "N ≥ 1; L ≥ λ",
          .coq_theorem = "imf_linear_step",
          .written_proof = "docs/mathematics/imf-rate.md",
          .constants = {{"remainder", 1, "on ε = √(L((1 − r²)^−N − 1))", Stronger::smaller, 1},
                        {"factor", 1, "on L, for the half step", Stronger::smaller, 1}},
          .sides = linear_step_sides};
}

// A factor for every later iteration, which tends to L²: Theorem 3 of the sharp rate. Its other branch is imf.stopping.

std::vector<Check> sharp_rate_sides(const IterationView& view, const Claim& claim) {
  const std::string name = "f(p_{k+1}) ≤ $factor·Γ f(p_k)";
  if (view.interior_times == 0) return {not_applicable(name, "N ≥ 1")};
  const std::optional<Interval> factor = view.local_rate().factor(view.whole.before.enclosure(view.precision));
  if (!factor) return {not_applicable(name, "f(p_k) < min π*/4")};
  return {at_most(name, view.whole.after, claim.constant("factor") * Real(*factor) * view.whole.before)};
}

// The run's own figure rests on the theorem as stated.
GuaranteedRate sharp_guarantee(const ImfRun& run, const Claim& claim) {
  return {"sharp", run.sharp_rate && !claim.is_changed() ? Real(run.sharp_rate->proved_decrement) : Real()};
}

Claim sharp_rate() {
  return {.id = "imf.sharp-rate",
          .wording = "f(p_{k+1}) ≤ $factor·Γ f(p_k), where Γ = min(L, (L + ε)²)(1 + r)/(1 − r) → L² as f → 0",
          .source = "couplet, docs/mathematics/imf-rate.md, Theorem 3",
          .is_ours = true,
          .hypotheses = "N ≥ 1; L ≥ λ; f(p_k) < min π*/4, so that r < 1",
          .coq_theorem = "imf_sharp_rate",
          .written_proof = "docs/mathematics/imf-rate.md",
          .constants = {{"factor", 1, "on Γ", Stronger::smaller, 1}},
          .sides = sharp_rate_sides,
          .guarantee = sharp_guarantee};
}

}  // namespace

std::vector<Claim> global_claims() {
  return {lemma1(), lemma2(), lemma3(), lemma4(), theorem1(), rate_m(), doeblin(), stopping()};
}

std::vector<Claim> all_claims() {
  std::vector<Claim> claims = global_claims();
  claims.insert(claims.end(), {linear_step(), sharp_rate()});
  return claims;
}

}  // namespace couplet::imf
