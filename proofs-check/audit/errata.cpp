#include "proofs-check/audit/errata.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "src/base/errors.hpp"

namespace couplet::audit {
namespace {

void expect_true(Evidence& evidence, Check check, std::string note = {}) {
  evidence.is_reproduced &= check.verdict == Verdict::holds || check.verdict == Verdict::consistent;
  evidence.checks.push_back(note.empty() ? std::move(check) : noted(std::move(check), std::move(note)));
}

void expect_false(Evidence& evidence, Check check, std::string note = {}) {
  evidence.is_reproduced &= check.verdict == Verdict::refuted;
  evidence.checks.push_back(note.empty() ? std::move(check) : noted(std::move(check), std::move(note)));
}

/// Two states and fair marginals. Each step stays with probability `stay`, and η has `off_diagonal` off its diagonal.
Trial symmetric_trial(const Rational& stay, std::size_t interior_times, const Rational& off_diagonal) {
  const Rational half = fraction(1, 2);
  const Matrix<Rational> step = {{stay, 1 - stay}, {1 - stay, stay}};
  const Matrix<Rational> eta = {{half - off_diagonal, off_diagonal}, {off_diagonal, half - off_diagonal}};
  return {BridgeProblem{{half, half}, {half, half}, MarkovReference{Transitions{{step}}, interior_times}, eta}, 2};
}

Check worst_check(const Trial& trial, const Claim& claim, int digits) {
  return examine(trial, std::span(&claim, 1), digits).entries().at(0).worst.value();
}

void add_witness(Evidence& evidence, Witness witness, int digits, std::string note) {
  witness.examine(digits);
  expect_false(evidence, witness.check, std::move(note));
  evidence.witnesses.push_back(std::move(witness));
}

/// The iteration from p_k, with steps that stay with probability 3/4 and η = 1/10 off the diagonal.
imf::IterationView plain_iteration(std::size_t k, int digits) {
  imf::IterationView last;
  const auto keep = [&](const imf::IterationView& view) {
    last = view;
    return true;
  };
  const BridgeProblem problem = *symmetric_trial(fraction(3, 4), 1, fraction(1, 10)).bridge();
  const std::string stopped = solve_imf(problem, {.iterations = k + 1}, digits, keep).stopped;
  if (!stopped.empty()) throw LimitError(stopped);
  return last;
}

void lemma4_at_the_start(Evidence& evidence, int digits) {
  const Trial trial = symmetric_trial(fraction(1, 2), 1, 1 / power(10, 100));
  Claim from_zero = imf::lemma4();
  from_zero.override_constants({{"imf.lemma4.first_k", 0}});
  add_witness(evidence, {"erratum.lemma4-range", from_zero, trial}, digits, "at k = 0");
  expect_true(evidence, worst_check(trial, imf::lemma4(), digits), "at k = 1");
  expect_true(evidence, worst_check(trial, imf::theorem1(), digits), "Theorem 1, on the same instance");
}

void no_interior_time(Evidence& evidence, int digits) {
  const Trial without = symmetric_trial(fraction(3, 4), 0, fraction(1, 10));
  const Trial with_one = symmetric_trial(fraction(3, 4), 1, fraction(1, 10));
  for (const Claim& claim : {imf::lemma2(), imf::lemma3(), imf::lemma4(), imf::theorem1()}) {
    add_witness(evidence, {"erratum.interior-time", claim, without}, digits, claim.id + " with N = 0");
    expect_true(evidence, worst_check(with_one, claim, digits), claim.id + " with N = 1");
  }
}

// The step is about four squared norms. These values meet both of its premises with equality.
void combining_step(Evidence& evidence, int /*digits*/) {
  const Rational m = fraction(1, 32);  // the largest on two or more states
  const Rational a = 1;
  const Rational b_half = 0;
  const Rational change = 1024;
  const Rational b = 2048;
  const std::string values =
      "m = 1/32, A = ‖∇_A f(p_k)‖² = 1, B = ‖∇_B f(p_k)‖² = 2048, B′ = ‖∇_B f(p_{k+1/2})‖² = 0, D = "
      "‖∇_B f(p_{k+1/2}) − ∇_B f(p_k)‖² = 1024; numbers that meet the premises, not those of an iterate";
  const std::string repair = "B ≤ (3/2) D + 3 B′ holds for any vectors, and m ≤ 1/32";
  expect_true(evidence, at_most("D ≤ A/m²", change, a / (m * m)), values);
  expect_true(evidence, at_most("B ≤ 2D + 2B′", b, 2 * change + 2 * b_half));
  expect_false(evidence, at_most("B + A ≤ (2/m²)(B′ + A)", b + a, 2 * (b_half + a) / (m * m)));
  expect_true(evidence, at_most("max(3/(2m²) + 1, 3) ≤ 2/m²", max(3 / (2 * m * m) + 1, 3), 2 / (m * m)), repair);
}

// f(w) = ‖w − t‖²/2 has the Hessian I, so m = 1. Along the simplex w = (s, 1 − s) it is a parabola in s.
void boundary_minimiser(Evidence& evidence, int digits) {
  const std::array<Rational, 2> t = {2, -1};
  const auto f = [&](const Rational& s) { return (power(s - t[0], 2) + power(1 - s - t[1], 2)) / 2; };
  const Rational best = std::clamp<Rational>((1 + t[0] - t[1]) / 2, 0, 1);
  const Rational p = fraction(1, 2);
  const Rational projected_gradient = power((p - t[0]) - (1 - p - t[1]), 2) / 2;
  expect_false(evidence, at_most("(m/2)‖∇_L f(p)‖² ≤ f(p) − f(w*)", projected_gradient / 2, f(p) - f(best)),
               "f(w) = ‖w − (2, −1)‖²/2 on the laws of two points, m = 1, p = (1/2, 1/2), w* = (1, 0)");
  const imf::IterationView view = plain_iteration(1, digits);
  expect_true(evidence,
              at_most("(m/2)‖∇_A f(p_k)‖² ≤ f(p_k) − f(p_{k+1/2})",
                      view.constants.m / 2 * view.gradient.value().enclosed.a, view.markov.decrement),
              "for f = KL(·‖p*) at k = 1, as imf.lemma4 checks on every instance");
}

// At p = p_k the second sum of the proof is f(p_{k+1/2}).
void sign_of_the_second_sum(Evidence& evidence, int digits) {
  const imf::IterationView view = plain_iteration(0, digits);
  const std::string instance = "two states, N = 1, steps that stay with probability 3/4, η = 1/10 off the diagonal";
  expect_false(evidence,
               equal("f(p_0) = KL(p_0‖p_{1/2}) − f(p_{1/2})", view.markov.before,
                     view.steps->markov - view.markov.after, digits),
               instance);
  expect_true(evidence, equal("f(p_0) = KL(p_0‖p_{1/2}) + f(p_{1/2})", view.markov.before,
                              view.steps->markov + view.markov.after, digits));
}

// The second differences of this f are the eigenvalues of its Hessian, and its gradient at 0 is 0.
void norm_of_the_hessian(Evidence& evidence, int /*digits*/) {
  const auto f = [](const Rational& first, const Rational& second) { return first * first + second * second / 8; };
  const Rational norm = std::max(f(1, 0) - 2 * f(0, 0) + f(-1, 0), f(0, 1) - 2 * f(0, 0) + f(0, -1));
  expect_true(evidence, at_most("1 ≤ ‖Hessian‖", 1, norm), "f(w) = w_1² + w_2²/8");
  expect_false(evidence, at_most("‖w‖²/2 ≤ f(w) − f(0) − ⟨∇f(0), w⟩", fraction(1, 2), f(0, 1) - f(0, 0)),
               "1-strong convexity of that f, at w = (0, 1)");
}

// X moves to its costly state and stays, so d = γ. The point never leaves the start, and so costs nothing.
void inverted_radii(Evidence& evidence, int digits) {
  const Rational h = fraction(1, 2);
  const Chain x{2, {{{1, 1}}, {{1, 1}}}, {{0, 1}}};
  const Chain y{1, {{{0, 1}}}, {{0, 1}}};
  const Trial trial{DistanceProblem{x, y, RewardCost{{0, 1}, {0}}, 1 - h}, 0,
                    somcot::Point{somcot::joint_table({{1, 0}, {0, 0}}), {{{1, 1}, {1, 0}}}}};
  Claim inverted = somcot::lemma1();
  inverted.override_constants({{"somcot.lemma1.alpha_radius", h * h / 6}, {"somcot.lemma1.v_radius", h * h / 2}});
  add_witness(evidence, {"erratum.dual-radii", inverted, trial}, digits, "with the radii h/6 and h/2");
  expect_true(evidence, judge_of(somcot::lemma1(), trial, digits)(somcot::lemma1()).at(0),
              "with the radii 6/h and 2/h");
}

}  // namespace

std::vector<Erratum> every_erratum() {
  const auto reported = [](std::string id, std::string_view finding) {
    return Erratum{
        std::move(id), "a reader's note on arXiv 2505.18005, Theorem 1", finding, "reported", {"somcot.theorem1"}};
  };
  return {
      {.id = "erratum.lemma4-range",
       .place = "arXiv 2508.02770, Lemma 4",
       .finding = "Lemma 4 states no range and is false at k = 0. Theorem 1 uses it only for k ≥ 1, and is true",
       .status = "false as printed",
       .claims = {"imf.lemma4"},
       .reproduce = lemma4_at_the_start,
       .falsifies = true},
      {.id = "erratum.interior-time",
       .place = "arXiv 2508.02770, Lemmas 2 to 4 and Theorem 1",
       .finding =
           "Lemmas 2 to 4 and Theorem 1 need N ≥ 1, which the notation only implies: with N = 0 all four are false",
       .status = "unstated hypothesis",
       .claims = {"imf.lemma2", "imf.lemma3", "imf.lemma4", "imf.theorem1"},
       .reproduce = no_interior_time},
      {.id = "erratum.combining",
       .place = "arXiv 2508.02770, proof of Lemma 4, at \"Combining these\"",
       .finding =
           "The chain before \"Combining these\" gives 2/m² + 1, not 2/m². A weighted Young inequality repairs it",
       .status = "gap in a proof",
       .claims = {"imf.lemma4"},
       .reproduce = combining_step},
      {.id = "erratum.remark",
       .place = "arXiv 2508.02770, the remark before Lemma 4",
       .finding =
           "The remark before Lemma 4 fails for a minimiser on the boundary. It holds for KL where the paper uses it",
       .status = "false as printed",
       .claims = {"imf.lemma4"},
       .reproduce = boundary_minimiser},
      {.id = "erratum.lemma1-sign",
       .place = "arXiv 2508.02770, proof of Lemma 1",
       .finding = "The second sum in the proof of Lemma 1 has the wrong sign. The lemma stands",
       .status = "slip in a proof",
       .claims = {"imf.lemma1"},
       .reproduce = sign_of_the_second_sum},
      {.id = "erratum.lemma2-norm",
       .place = "arXiv 2508.02770, proof of Lemma 2",
       .finding = "Strong convexity in Lemma 2 needs the Hessian's smallest eigenvalue, not its norm. The lemma stands",
       .status = "slip in a proof",
       .claims = {"imf.lemma2"},
       .reproduce = norm_of_the_hessian},
      {.id = "erratum.dual-radii",
       .place = "a reader's first note on arXiv 2505.18005, Lemma 1",
       .finding = "With dual radii (1 − γ)/6 and (1 − γ)/2, SOMCOT's Lemma 1 is false. The paper's are 6/(1 − γ) and "
                  "2/(1 − γ)",
       .status = "false as first read",
       .claims = {"somcot.lemma1"},
       .reproduce = inverted_radii},
      reported(
          "erratum.bregman-term",
          "The note says that a Bregman term is counted once, not twice. We have not seen it. In a plain derivation "
          "that would give 20, not 38, for somcot.theorem1.alpha. Coq proves 6"),
      reported("erratum.martingale",
               "The note says that a martingale constant is off by 2. We have not seen it. In a plain derivation that "
               "would give 34, not 68, for somcot.theorem1.confidence. Coq proves 34"),
      reported(
          "erratum.union-bound",
          "The note says that a union bound covers four events, not two. We have not seen it. In a plain derivation "
          "that is ln(4/δ) for ln(2/δ). Coq proves ln(1/δ)")};
}

Finding finding_of(const Claim& claim, Verdict verdict) {
  Finding finding{claim.backing() == Backing::tests ? "not refuted" : "true"};
  for (const Constant& own : claim.constants) {
    if (claim.backing() == Backing::tests || own.proved == own.value) continue;
    finding.word = "loose";
    finding.loose_by += fmt::format("{}{} {} can be {}", finding.loose_by.empty() ? "" : ", or ", own.name,
                                    constant_text(own.value), constant_text(own.proved));
  }
  for (const Erratum& erratum : every_erratum()) {
    if (std::ranges::count(erratum.claims, claim.id) == 0) continue;
    finding.errata.push_back(erratum.id);
    if (erratum.falsifies && !claim.is_changed()) finding.word = "false as printed";
  }
  if (verdict == Verdict::refuted) finding.word = "refuted";
  return finding;
}

}  // namespace couplet::audit
