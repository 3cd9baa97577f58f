// Theorem 1, with the constants that docs/mathematics/somcot.md derives.
#include "proofs-check/claims/somcot/claims.hpp"
#include "src/numeric/precision.hpp"

namespace couplet::somcot {
namespace {

Real error_bound(const RunView& view, const Claim& claim) {
  const Bits bits = std::max<Bits>(128, bits_for_digits(view.digits) + 32);
  const auto number = [bits](const Rational& x) { return Interval(x, bits); };
  const auto term = [&](std::string_view constant, const Interval& under_root) {
    return number(claim.constant(constant)) * sqrt(under_root);
  };
  const Rational pairs = view.shape.pairs();
  Interval total = term("mu", log(number(pairs * pairs))) + term("v", number(pairs)) +
                   term("confidence", log1p(number(1 / view.delta - 1)));
  for (const std::size_t side : kSides) {
    const Rational own = view.shape.states[side];
    total += term("lambda", number(own) * log(number(pairs / own))) + term("alpha", number(pairs * own));
  }
  return total / (number(view.h) * sqrt(number(view.rounds)));
}

std::vector<Check> rate_sides(const RunView& view, const Claim& claim) {
  std::string name = "|⟨μ̄,c⟩ − d| ≤ the bound that holds with probability 1 − δ";
  if (!view.error) return {not_applicable(std::move(name), "both kernels are known")};
  if (!view.theorem_steps) return {not_applicable(std::move(name), "the step sizes are the theorem's")};
  if (view.batch != 1) return {not_applicable(std::move(name), "a round takes one sample")};
  if (!view.possible_samples) return {not_applicable(std::move(name), "the samples are drawn from ν_X and ν_Y")};
  Check check = probably_at_most(std::move(name), *view.error, error_bound(view, claim), 1);
  if (check.verdict == Verdict::vacuous) {
    check.note = "no error can exceed 1";
  } else if (view.given_samples) {
    check.note = "the bound applies only if the given samples are independent draws from ν_X and ν_Y";
  }
  return {check};
}

Constant derived(std::string name, const Rational& value, std::string meaning) {
  return {std::move(name), value, std::move(meaning), Stronger::smaller, value};
}

}  // namespace

Claim theorem1() {
  return {.id = "somcot.theorem1",
          .wording =
              "with probability 1 − δ, (1 − γ)√K |⟨μ̄,c⟩ − d| ≤ $mu √ln(n²m²) + $lambda (√(n ln m) + √(m ln n)) + "
              "$alpha (√(n²m) + √(nm²)) + $v √(nm) + $confidence √ln(1/δ)",
          .source = "arXiv 2505.18005, Theorem 1; the constants are ours: docs/mathematics/somcot.md",
          .is_ours = true,
          .hypotheses =
              "0 ≤ c ≤ 1; the theorem's step sizes; one independent sample a round from ν_X and ν_Y; the last round",
          .is_probabilistic = true,
          .coq_theorem = "somcot_theorem1_sharp",
          .written_proof = "docs/mathematics/somcot.md",
          .constants = {derived("mu", fraction(291, 2), "the factor on √ln(n²m²)"),
                        derived("lambda", 19, "the factor on √(n ln m) and √(m ln n)"),
                        derived("alpha", 6, "the factor on √(n²m) and √(nm²)"), derived("v", 3, "the factor on √(nm)"),
                        derived("confidence", 34, "the factor on √ln(1/δ)")},
          .sides = rate_sides};
}

}  // namespace couplet::somcot
