#include "proofs-check/search/falsify.hpp"

#include <array>
#include <cmath>
#include <set>

#include "proofs-check/search/search.hpp"
#include "src/base/arithmetic_scope.hpp"
#include "src/bridge/reference.hpp"
#include "src/formats/problem_writer.hpp"
#include "src/numeric/precision.hpp"
#include "src/problems/generators.hpp"

namespace couplet {
namespace {

constexpr double kShapedProblems = 200;
constexpr double kEvaluationsPerDepth = 500;
/// A bound such as 1 − κ looks tight wherever κ is tiny, and a climb that may go far heads there. So the first climbs
/// stay among plain numbers, with weights within 2^±depth.
constexpr std::array<double, 5> kDepths = {1, 4, 8, 16, 64};
constexpr Bits kClosenessOfSides = 48;

constexpr int kFirstDigits = 20;
/// Sides that still overlap at so many digits are given up. The first few such are followed much further.
constexpr int kDigitsOfATie = 160;
constexpr int kDigitsOfAnEarlyTie = 2560;
constexpr std::uint64_t kEarlyTies = 4;

/// In the forms that falsify promises; nothing if its steps are irrational.
std::optional<Trial> shaped_trial(Subject subject, Random& random) {
  if (subject == Subject::distance || subject == Subject::somcot) {
    DistanceProblem chains =
        random_distance(subject == Subject::somcot ? somcot_shapes() : distance_shapes(), {3, 3, 3}, random);
    chains.cost = tabulate(chains.x.states, chains.y.states,
                           [&](std::size_t x, std::size_t y) { return cost_at(chains.cost, x, y); });
    return Trial{std::move(chains)};
  }
  BridgeProblem problem = random_bridge(subject == Subject::imf ? imf_shapes() : bridge_shapes(), {3, 2}, random);
  if (const auto* markov = std::get_if<MarkovReference>(&problem.reference)) {
    if (!has_rational_steps(problem)) return std::nullopt;
    problem.reference = MarkovReference{Transitions{exact_reference_steps(problem)}, markov->interior_times};
  }
  return Trial{std::move(problem)};
}

bool has_a_zero_side(const Check& check) { return certainly_zero(check.left) || certainly_zero(check.right); }

/// For ranking, tightest first: the kind of check, then the log2 of its slack.
enum class Slack : std::uint8_t { negative, relative, from_zero, tie, unknown, no_check };
using Looseness = std::pair<Slack, double>;

Looseness looseness(const Check& check) {
  if (check.verdict == Verdict::refuted) return {Slack::negative, 0};
  if (!certainly_less(check.left, check.right))
    return {check.verdict == Verdict::undecided ? Slack::unknown : Slack::tie, 0};
  if (has_a_zero_side(check)) return {Slack::from_zero, approximate_log2(check.slack())};
  return {Slack::relative, approximate_log2(check.slack() / (abs(check.left) + abs(check.right)))};
}

class Falsifier {
 public:
  Falsifier(Subject subject, const SolvingClaim& claim, const FalsifyOptions& options)
      : subject_(subject), claim_(claim), effort_(options.effort), random_(options.seed) {}

  Falsification run() && {
    for (std::uint64_t i = 0; static_cast<double>(i) < effort_ * kShapedProblems && !found_.is_refuted; ++i) {
      if (const auto trial = shaped_trial(subject_, random_)) evaluate(*trial);
    }
    for (const double depth : kDepths) {
      if (!found_.is_refuted) climb(depth);
    }
    if (found_.cases == 0) {
      throw LimitError(found_.undecided == 0 ? "the claim gave no inequality for any of the problems that were tried"
                                             : "the claim was undecided on every problem, as its sides stay wide");
    }
    // A tightest case may become a little less tight, if it becomes plainer.
    const Looseness bar(tightest_.first, tightest_.second + 1);
    const Trial simplest = shrunk(best_, [&](const Trial& trial) {
      return std::ranges::any_of(checks_on(trial), [&](const Check& check) { return looseness(check) <= bar; });
    });
    throw_if_interrupted();
    const std::vector<Check> checks = checks_on(simplest);
    if (checks.empty()) throw InputError("the claim gave two answers for one problem; let it depend on nothing else");
    const auto worst = std::ranges::min_element(checks, {}, looseness);
    found_.is_refuted = worst->verdict == Verdict::refuted;
    found_.instance = simplest.problem;
    found_.index = static_cast<std::size_t>(worst - checks.begin());
    found_.sides = {worst->left, worst->right};
    return std::move(found_);
  }

 private:
  std::vector<Check> checks_on(const Trial& trial) {
    const int most = found_.ties + found_.undecided < kEarlyTies ? kDigitsOfAnEarlyTie : digits_of_a_tie_;
    const auto attempt = [&](Bits bits) -> std::optional<std::vector<Check>> {
      const auto digits = static_cast<int>(kFirstDigits * bits / bits_for_digits(kFirstDigits));
      const std::optional<Inequalities> sides = claim_(trial.problem, digits);
      std::vector<Check> checks(sides ? 0 : 1);
      for (const auto& [left, right] : sides.value_or(Inequalities())) checks.push_back(at_most({}, left, right));
      if (!needs_more_bits(checks)) {
        digits_of_a_tie_ = std::max(digits_of_a_tie_, digits);
        return checks;
      }
      if (digits < most) return std::nullopt;
      for (Check& check : checks) {
        if (sides && check.verdict == Verdict::undecided) check = equal({}, check.left, check.right, digits / 2, 1);
      }
      return checks;
    };
    return within_limits([&] { return with_enough_precision(bits_for_digits(kFirstDigits), "the claim", attempt); });
  }

  /// Counts the trial, and keeps it if it is the tightest so far.
  std::vector<Check> evaluate(const Trial& trial) {
    std::vector<Check> checks = checks_on(trial);
    if (checks.empty()) return checks;
    const Verdict verdict = verdict_of(checks);
    ++(verdict == Verdict::undecided ? found_.undecided : found_.cases);
    found_.ties += verdict == Verdict::consistent ? 1 : 0;
    found_.is_refuted = found_.is_refuted || verdict == Verdict::refuted;
    for (std::size_t i = 0; i < checks.size(); ++i) {
      if (!has_a_zero_side(checks[i])) two_sided_.insert(i);
    }
    const auto tightness = looseness(std::ranges::min(checks, {}, looseness));
    // Of several witnesses the last is kept, which the search has made the plainest.
    if (tightness < tightest_ || verdict == Verdict::refuted) best_ = trial;
    tightest_ = std::min(tightest_, tightness);
    return checks;
  }

  /// The search climbs towards a margin of 0. That is the slack over the size of the sides, or the slack itself in a
  /// claim such as 0 ≤ x. A tie has no margin, and would only trap it.
  [[nodiscard]] std::vector<Check> with_margin(std::vector<Check> checks, const Rational& margin) const {
    for (std::size_t i = 0; i < checks.size(); ++i) {
      Check& check = checks[i];
      if (!certainly_less(check.left, check.right)) continue;
      const Real scale = two_sided_.contains(i) ? abs(check.left) + abs(check.right) : 1;
      check = at_most({}, check.left + margin * scale, check.right);
    }
    return checks;
  }

  void climb(double depth) {
    constexpr std::array<Space, 4> kSpaces = {markov_space, bridge_space, distance_space, distance_space};
    const auto judge = [&](const Trial& trial, int /*digits*/) -> Judge {
      return [this, checks = evaluate(trial)](const Claim& claim) {
        return with_margin(checks, claim.constant("margin"));
      };
    };
    search({.claim = {.id = "the claim",
                      .wording = "left + $margin·scale ≤ right",
                      .constants = {{"margin", 0, "the slack, over the size of the sides", Stronger::larger, 0}}},
            .space = kSpaces.at(static_cast<std::size_t>(subject_)),
            .judge_of = judge,
            .goal = 0,
            .closeness = kClosenessOfSides,
            .insists = true,
            .work = effort_ * kEvaluationsPerDepth,
            .seed = random_.next(),
            .depth = depth});
    throw_if_interrupted();
  }

  Subject subject_;
  const SolvingClaim& claim_;
  double effort_;
  Random random_;
  int digits_of_a_tie_ = kDigitsOfATie;  ///< or more, if more once decided the claim
  Falsification found_;
  Trial best_;
  Looseness tightest_{Slack::no_check, 0};
  std::set<std::size_t> two_sided_;  ///< the inequalities that have been seen with neither side 0
};

/// solve(problem, digits, use) hands its result to `use`. A problem that it refuses or leaves unfinished is passed
/// over.
template <class Kind, class Result>
Falsification falsify_with(Subject subject, const Conjecture<Kind, Result>& claim, const FalsifyOptions& options,
                           const auto& solve) {
  const auto sides_of = [&](const Kind& problem, const Result& result) {
    if constexpr (requires { result.stopped; }) {
      if (!result.stopped.empty()) return Inequalities();
    }
    try {
      const HostScope host;  // the user's code runs in its own arithmetic
      return claim(problem, result);
    } catch (...) {
      std::throw_with_nested(ClaimError(problem));
    }
  };
  const auto solving = [&](const Problem& drawn, int digits) -> std::optional<Inequalities> {
    try {
      return solve(std::get<Kind>(drawn), digits, std::bind_front(sides_of, std::cref(std::get<Kind>(drawn))));
    } catch (const InputError&) {
      return Inequalities();
    }
  };
  return falsify(subject, solving, options);
}

}  // namespace

ClaimError::ClaimError(Problem cause)
    : std::runtime_error("the claim threw an exception on this problem: " +
                         to_json_text(std::visit([](const auto& kind) { return problem_to_json(kind); }, cause))),
      instance(std::move(cause)) {}

Falsification falsify(Subject subject, const SolvingClaim& claim, const FalsifyOptions& options) {
  const ArithmeticScope arithmetic;
  if (!(options.effort > 0) || std::isinf(options.effort))
    throw InputError(setting("effort") + ": give a positive number, such as 1");
  return Falsifier(subject, claim, options).run();
}

Falsification falsify(const Conjecture<BridgeProblem, ImfRun>& claim, const FalsifyOptions& options) {
  return falsify_with(Subject::imf, claim, options, [&](const BridgeProblem& problem, int digits, const auto& use) {
    return use(solve_imf(problem, {.iterations = options.iterations.value_or(3), .iterates = true}, digits));
  });
}

Falsification falsify(const Conjecture<BridgeProblem, BridgeResult>& claim, const FalsifyOptions& options) {
  return falsify_with(Subject::bridge, claim, options, [](const BridgeProblem& problem, int digits, const auto& use) {
    return use(solve_bridge(problem, bits_for_digits(digits)));
  });
}

Falsification falsify(const Conjecture<DistanceProblem, DistanceSolution>& claim, const FalsifyOptions& options) {
  return falsify_with(Subject::distance, claim, options,
                      [](const DistanceProblem& problem, int digits, const auto& use) {
                        return use(solve_distance(problem, {.digits = digits, .all_pairs = true}));
                      });
}

Falsification falsify(const Conjecture<DistanceProblem, SomcotRun>& claim, const FalsifyOptions& options) {
  const SomcotOptions asked{.iterations = options.iterations.value_or(20)};
  return falsify_with(Subject::somcot, claim, options,
                      [&](const DistanceProblem& problem, int digits, const auto& use) {
                        return use(solve_somcot(somcot::Instance(problem, digits), asked));
                      });
}

}  // namespace couplet
