// The six players' regret bounds. Each is checked against the comparator for which it is tightest, so it then holds
// against every comparator, and needs no kernel.
#include <fmt/format.h>

#include "proofs-check/claims/somcot/claims.hpp"
#include "src/base/errors.hpp"
#include "src/numeric/precision.hpp"

namespace couplet::somcot {
namespace {

constexpr BySide<std::string_view> kSideNames = {"X", "Y"};

struct Comparison {
  Interval regret;
  Interval divergence;  ///< of the comparator from the start
};

/// Each `choices` consecutive gradients belong to one law u. Regret − KL(u‖uniform)/η is greatest at u ∝ exp(−η Σ g).
Comparison against_tightest_laws(const Play& play, std::size_t choices, const Interval& eta) {
  Comparison result{play.loss, {}};
  const std::span<const Interval> all = play.gradients.entries();
  for (std::size_t first = 0; first < all.size(); first += choices) {
    const std::span<const Interval> gradients = all.subspan(first, choices);
    Interval least = gradients.front();
    for (const Interval& gradient : gradients) least = min(least, gradient);
    least = lower_end(least);
    Interval total;
    Interval excess;
    for (const Interval& gradient : gradients) {
      const Interval weight = exp(eta * (least - gradient));
      total += weight;
      excess += weight * (gradient - least);
    }
    result.regret -= least + excess / total;
    result.divergence += log(Interval(choices, eta.precision()) / total) - eta * excess / total;
  }
  return result;
}

/// Regret − ‖z‖²/(2β) is greatest over the box at z = clip(−β Σ g).
Comparison against_tightest_point(const Play& play, const Interval& radius, const Interval& beta) {
  Comparison result{play.loss, {}};
  for (const Interval& gradient : play.gradients.entries()) {
    const Interval z = min(max(-beta * gradient, -radius), radius);
    result.regret -= gradient * z;
    result.divergence += times_power_of_two(square(z), -1);
  }
  return result;
}

class RegretChecks {
 public:
  RegretChecks(const RegretView& view, const Claim& claim)
      : view_(view), claim_(claim), instance_(view.average.instance()) {}

  [[nodiscard]] Check entropic(std::string_view player, const Play& play, std::size_t choices, const Real& eta,
                               std::string_view gradient_bound) const {
    std::string name = fmt::format("regret of {} ≤ $divergence·KL/η + ηK ({}/h)²/2", player, gradient_bound);
    const Rational largest = claim_.constant(gradient_bound) / instance_.h();
    const Real stability = eta * Rational(largest * largest * view_.rounds / 2);
    if (choices == 1) return at_most(std::move(name), 0, stability);  // with one choice there is nothing to regret
    if (view_.steps.decay != 0) return not_applicable(std::move(name), "the step size is constant");
    if (certainly_zero(eta)) return not_applicable(std::move(name), "the step size is positive");
    return bound(std::move(name), against_tightest_laws(play, choices, eta.enclosure(bits())), eta, stability);
  }

  [[nodiscard]] Check euclidean(std::string_view player, const Play& play, int radius, const Real& beta) const {
    std::string name = fmt::format("regret of {} ≤ $divergence·‖z‖²/(2β) + dual_gradient·βK", player);
    if (certainly_zero(beta)) return not_applicable(std::move(name), "the step size is positive");
    const Comparison found =
        against_tightest_point(play, Interval(radius / instance_.h(), bits()), beta.enclosure(bits()));
    return bound(std::move(name), found, beta, beta * Rational(claim_.constant("dual_gradient") * view_.rounds));
  }

 private:
  [[nodiscard]] Bits bits() const { return bits_for_digits(instance_.digits()) + 64; }

  [[nodiscard]] Check bound(std::string name, const Comparison& found, const Real& step, const Real& stability) const {
    return at_most(std::move(name), found.regret,
                   claim_.constant("divergence") * Real(found.divergence) / step + stability);
  }

  const RegretView& view_;
  const Claim& claim_;
  const Instance& instance_;
};

template <class Comparator>
Real regret_against(const Play& play, Comparator comparator) {
  Real regret = play.loss;
  for (std::size_t i = 0; i < play.gradients.rows(); ++i) {
    for (std::size_t j = 0; j < play.gradients.columns(); ++j) {
      regret += -Real(play.gradients(i, j)) * comparator(i, j);
    }
  }
  return regret;
}

/// The comparator (α*,V*) is that of the point beside the average. As |∂L/∂μ| ≤ 17/h, the gap moves by little.
/// The sides are compared on the scale K, so that a gap of 0 can agree to some digits too.
Check gap_identity(const RegretView& view, const JointTable& optimum) {
  const Instance& instance = view.average.instance();
  const PointView best(instance, optimum);
  const Dual response = best_response(view.average.violations(), kAlphaRadius / instance.h(), kVRadius / instance.h());
  const Plays& plays = *view.expected;
  Real total = regret_against(plays.mu, optimum) +
               regret_against(plays.v, [&](std::size_t s, std::size_t) { return response.v[s]; });
  for (const std::size_t side : kSides) {
    total += regret_against(plays.alpha[side], response.alpha[side]);
    total += regret_against(plays.lambda[side], [&](std::size_t own, std::size_t other) {
      return best.lambda()[side][instance.shape().pair(side, own, other)];
    });
  }
  const Real gap = nonnegative_within(view.average.gap(), kGradientBound * view.average_error / instance.h(),
                                      bits_for_digits(instance.digits()) + 64);
  return equal("Σ regrets under the true gradients = K·gap", total, gap * view.rounds, instance.digits(), view.rounds);
}

std::vector<Check> regret_sides(const RegretView& view, const Claim& claim) {
  const Instance& instance = view.average.instance();
  const PairGrid& shape = instance.shape();
  const RegretChecks make(view, claim);
  const Plays& plays = view.sampled;
  std::vector<Check> checks = {
      make.entropic("μ", plays.mu, shape.pairs() * shape.pairs(), view.steps.mu, "mu_gradient")};
  for (const std::size_t side : kSides) {
    checks.push_back(make.entropic(fmt::format("λ_{}", kSideNames[side]), plays.lambda[side], shape.other_states(side),
                                   view.steps.lambda[side], "lambda_gradient"));
    checks.push_back(
        make.euclidean(fmt::format("α_{}", kSideNames[side]), plays.alpha[side], kAlphaRadius, view.steps.alpha[side]));
  }
  checks.push_back(make.euclidean("V", plays.v, kVRadius, view.steps.v));
  if (view.expected != nullptr && instance.optimum() != nullptr) {
    checks.push_back(gap_identity(view, *instance.optimum()));
  }
  return checks;
}

}  // namespace

Claim regret() {
  return {
      .id = "somcot.regret",
      .wording =
          "on the gradients used, the regret of μ and of each λ is at most $divergence·KL/η + ηK‖g‖∞²/2, with ‖g‖∞ ≤ "
          "$mu_gradient/(1 − γ) and $lambda_gradient/(1 − γ), and that of each α and of V at most "
          "$divergence·‖z‖²/(2β) + $dual_gradient·βK; under the true "
          "gradients the six regrets sum to K·gap",
      .source = "the proof of Theorem 1 in arXiv 2505.18005; the constants are ours: docs/mathematics/somcot.md",
      .is_ours = true,
      .hypotheses = "0 ≤ c ≤ 1; the true iterates; constant positive step sizes",
      .coq_theorem = "somcot_regret",
      .written_proof = "docs/mathematics/somcot.md",
      .constants = {{"divergence", 1, "the factor on KL/η and on ‖z‖²/(2β)", Stronger::smaller, 1},
                    {"mu_gradient", kGradientBound, "the bound on μ's gradient, times 1 − γ", Stronger::smaller,
                     kGradientBound},
                    {"lambda_gradient", kAlphaRadius, "the bound on λ's gradient, times 1 − γ", Stronger::smaller,
                     kAlphaRadius},
                    {"dual_gradient", 1, "the factor on βK", Stronger::smaller, 1}},
      .sides = regret_sides};
}

}  // namespace couplet::somcot
