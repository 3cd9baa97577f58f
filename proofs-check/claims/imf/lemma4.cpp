// Lemma 4, and each inequality that its proof displays, in the paper's order. ∇_L is the gradient projected onto L_L.
#include "proofs-check/claims/imf/claims.hpp"

namespace couplet::imf {
namespace {

std::vector<Check> steps_of_lemma4(const IterationView& view, const GradientProjections& gradient,
                                   const GradientProjections& half_gradient, const Real& markov_squared) {
  const Real& m = view.constants.m;
  const Real& a = gradient.enclosed.a;
  const Real& b = gradient.enclosed.b;
  const Real& b_half = half_gradient.enclosed.b;
  // By the triangle inequality. ∇f(p_k) is a function of the ends, so b should be 0, and then this is b_half.
  const auto root = [&](const Real& x) { return sqrt(x.enclosure(view.precision)); };
  const Real b_change = certainly_zero(b) ? b_half : square(widened(root(b_half), root(b)));
  const Real gain = m / 2 * (a + b_half);
  Check tie = at_most("‖∇_C f(p_k)‖² ≤ ‖∇_B f(p_k)‖² + ‖∇_A f(p_k)‖²", gradient.of_centre.c,
                      gradient.of_centre.b + gradient.of_centre.a);
  tie.note = "an equality, checked in exact arithmetic on the gradient's rational centre";
  return {
      at_most("(m/2)‖∇_A f(p_k)‖² ≤ f(p_k) − f(p_{k+1/2})", m / 2 * a, view.markov.decrement),
      at_most("(m/2)‖∇_B f(p_{k+1/2})‖² ≤ f(p_{k+1/2}) − f(p_{k+1})", m / 2 * b_half, view.reciprocal.decrement),
      at_most("‖∇_B f(p_{k+1/2}) − ∇_B f(p_k)‖² ≤ ‖p_{k+1/2} − p_k‖²/m²", b_change, markov_squared / (m * m)),
      at_most("‖p_{k+1/2} − p_k‖² ≤ ‖∇_A f(p_k)‖²", markov_squared, a),
      at_most("‖∇_B f(p_k)‖² ≤ 2‖∇_B f(p_{k+1/2}) − ∇_B f(p_k)‖² + 2‖∇_B f(p_{k+1/2})‖²", b, 2 * (b_change + b_half)),
      at_most("‖∇_B f(p_k)‖² + ‖∇_A f(p_k)‖² ≤ (2/m²)(‖∇_B f(p_{k+1/2})‖² + ‖∇_A f(p_k)‖²)", b + a,
              2 * (b_half + a) / (m * m)),
      at_most("(m/2)(‖∇_A f(p_k)‖² + ‖∇_B f(p_{k+1/2})‖²) ≤ f(p_k) − f(p_{k+1})", gain, view.whole.decrement),
      at_most("(m³/4)(‖∇_B f(p_k)‖² + ‖∇_A f(p_k)‖²) ≤ (m/2)(‖∇_A f(p_k)‖² + ‖∇_B f(p_{k+1/2})‖²)",
              m * m * m / 4 * (b + a), gain),
      tie};
}

std::vector<Check> lemma4_sides(const IterationView& view, const Claim& claim) {
  const std::string name = "(m^$exponent/$divisor)‖∇_C f(p_k)‖² ≤ f(p_k) − f(p_{k+1})";
  if (const char* missing = missing_positivity(view)) return {not_applicable(name, missing)};
  if (view.k < claim.constant("first_k")) return {not_applicable(name, claim.worded("k ≥ $first_k"))};
  if (!view.gradient || !view.half_gradient)
    return {not_applicable(name, "p_k is positive, so that f has a gradient there")};
  std::vector<Check> checks = steps_of_lemma4(view, *view.gradient, *view.half_gradient, view.markov_squared_roughly);
  if (needs_more_bits(checks))
    checks = steps_of_lemma4(view, *view.gradient, *view.half_gradient, view.markov_squared());
  for (Check& step : checks) step.is_proof_step = true;
  checks.insert(checks.begin(),
                at_most(name, paper_rate(view.constants, claim, view.precision) * view.gradient->enclosed.c,
                        view.whole.decrement));
  return checks;
}

}  // namespace

Claim lemma4() {
  return {.id = "imf.lemma4",
          .wording = "f(p_k) − f(p_{k+1}) ≥ (m^$exponent/$divisor) ‖∇_C f(p_k)‖² for k ≥ $first_k",
          .source = "arXiv 2508.02770, Lemma 4",
          .hypotheses = kPaperHypotheses,
          .coq_theorem = "imf_lemma4",
          .written_proof = "docs/mathematics/imf.md",
          .constants = {{"exponent", 3, "of m", Stronger::smaller, 1},
                        {"divisor", 4, "under m³", Stronger::smaller, fraction(1, 512), true},
                        {"first_k", 1, "the first k for which it is claimed", Stronger::smaller, 1}},
          .sides = lemma4_sides};
}

}  // namespace couplet::imf
