#include "proofs-check/search/search.hpp"

#include <algorithm>
#include <cmath>

#include "src/base/errors.hpp"
#include "src/base/execution.hpp"

namespace couplet {
namespace {

constexpr long kRungsPerOctave = 32;
constexpr Bits kOctavesAboveOne = 64;
constexpr int kStartsPerClimb = 24;
/// A climb has stalled after so many evaluations for each gene without coming an eighth of an octave closer.
constexpr std::size_t kPatiencePerGene = 8;
constexpr long kRungsOfProgress = kRungsPerOctave / 8;
constexpr int kMostAttemptsToShrink = 400;

/// The values of one constant, from a goal towards ever stronger claims, on a logarithmic scale of their distance from
/// the goal. The search scores a trial by the lowest rung that it refutes. That is the ratio which the constant stands
/// for, whether it is a factor, a divisor or an exponent; the ratio of a check's sides would also reward a trial that
/// makes some other constant of the claim tight.
struct Ladder {
  Rational goal;   ///< rung 0
  Bits closeness;  ///< rung 1 lies about 2^−closeness of the goal away
  bool smaller_is_stronger;

  [[nodiscard]] long top() const { return (closeness + kOctavesAboveOne) * kRungsPerOctave; }

  /// A positive constant that is to shrink stays positive, as a divisor must, and only the top rung is 0.
  [[nodiscard]] Rational value(long rung) const {
    if (rung == 0) return goal;
    const Rational distance = times_power_of_two(fraction(kRungsPerOctave + rung % kRungsPerOctave, kRungsPerOctave),
                                                 rung / kRungsPerOctave - closeness);
    if (!smaller_is_stronger) return goal + distance * std::max<Rational>(abs(goal), 1);
    if (goal <= 0) return goal - distance;
    return rung == top() ? Rational(0) : goal / (1 + distance);
  }

  /// A short decimal that is at least as strong as that rung, and hardly farther from the goal.
  [[nodiscard]] Rational short_value(long rung) const {
    Rational exact = value(rung);
    const Rational room = std::min(abs(exact - goal), abs(exact));
    if (room == 0) return exact;
    Rational scale = 1;
    while (room * scale < 10) scale *= 10;
    return (smaller_is_stronger ? floor_of(exact * scale) : ceiling_of(exact * scale)) / scale;
  }
};

/// Takes the first simpler value that passes, again and again. Each round goes on from where the last succeeded.
template <class Value, class Simpler, class Passes>
Value simplified(Value value, Simpler simpler, Passes passes) {
  std::vector<Value> candidates = simpler(value);
  std::size_t failures = 0;
  try {
    for (std::size_t attempt = 0, next = 0; attempt < kMostAttemptsToShrink && failures < candidates.size();
         ++attempt) {
      throw_if_interrupted();
      next %= candidates.size();
      if (passes(candidates[next])) {
        value = std::move(candidates[next]);
        candidates = simpler(value);
        failures = 0;
      } else {
        ++next;
        ++failures;
      }
    }
  } catch (const Interrupted&) {
    return value;
  }
  return value;
}

/// Lower is better: the rung refuted, or above the top rung how far the top is from being refuted.
struct Candidate {
  Genome genome{};
  double score = HUGE_VAL;
};

class Search {
 public:
  explicit Search(const SearchRequest& request)
      : request_(request),
        ladder_{request.goal, request.closeness,
                request.claim.constants[request.constant].stronger == Stronger::smaller},
        digits_(static_cast<int>(request.closeness / 3) + 2),
        depth_(
            request.depth.value_or(std::min(request.work / 16, 4096.0) + 4 * static_cast<double>(request.closeness))),
        random_(request.seed) {}

  SearchResult run() {
    try {
      while (!is_over()) climb(best_start());
    } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): the best so far stands
    }
    if (best_.score > static_cast<double>(ladder_.top())) return {std::nullopt, evaluations_};
    const Rational value = ladder_.short_value(static_cast<long>(best_.score));
    Genome genome = simplified(best_.genome, simpler_genomes, [&](Genome& simpler) {
      const Judge judge = judge_for(simpler);
      return judge && refutes(judge, value);
    });
    const ExecutionScope keeping(uninterruptible());
    return {Refutation{value, trial_of(genome)}, evaluations_};
  }

 private:
  [[nodiscard]] bool is_over() const { return best_.score <= (request_.insists ? 0 : 1) || work_ >= request_.work; }

  [[nodiscard]] Trial trial_of(Genome& genome) const {
    GeneReader reader(genome);
    return request_.space(reader);
  }

  /// Empty for a trial that is past a limit.
  Judge judge_for(Genome& genome) {
    throw_if_interrupted();
    const Trial trial = trial_of(genome);
    const double size = genome.length() / 256;
    const double with_short_numbers = trial.iterations == 0 ? 1 : trial.bridge() != nullptr ? 5 : 20;
    work_ += with_short_numbers + size + size * size / 64;
    ++evaluations_;
    return within_limits([&] { return request_.judge_of(trial, digits_); });
  }

  [[nodiscard]] std::vector<Check> checks_with(const Judge& judge, const Rational& value) const {
    Claim changed = request_.claim;
    changed.constants[request_.constant].value = value;
    return judge(changed);
  }

  [[nodiscard]] bool refutes(const Judge& judge, const Rational& value) const {
    return verdict_of(checks_with(judge, value)) == Verdict::refuted;
  }

  /// Gallops down from a rung that is refuted, then bisects.
  [[nodiscard]] long lowest_refuted(const Judge& judge, long refuted) const {
    long standing = -1;
    for (long leap = 1; refuted - standing > 1; leap *= 4) {
      const long rung = std::max(refuted - std::min(leap, refuted), (refuted + standing) / 2);
      (refutes(judge, ladder_.value(rung)) ? refuted : standing) = rung;
      leap = standing < 0 ? leap : refuted;
    }
    return refuted;
  }

  /// The score, or infinity if it is certainly worse than `bar`. Most trials need only the one check that shows that.
  double score(Genome& genome, double bar) {
    const Judge judge = judge_for(genome);
    if (!judge) return HUGE_VAL;
    const long top = ladder_.top();
    const auto rung = static_cast<long>(std::min(bar, static_cast<double>(top - 1)));
    if (refutes(judge, ladder_.value(rung))) return static_cast<double>(lowest_refuted(judge, rung));
    if (bar < static_cast<double>(top)) return HUGE_VAL;
    const std::vector<Check> checks = checks_with(judge, ladder_.value(top));
    if (verdict_of(checks) == Verdict::refuted) return static_cast<double>(top);
    double shortfall = HUGE_VAL;
    for (const Check& check : checks) {
      // An identity that is written as an inequality is always tight, and shows no way.
      if (!check.is_proof_step && log2_tightness(check) < 0) shortfall = std::min(shortfall, -log2_tightness(check));
    }
    return static_cast<double>(top) + std::ceil(shortfall * kRungsPerOctave);
  }

  /// Of two equally good genomes the shorter is kept.
  void challenge(Candidate& current, Genome genome) {
    const double found = score(genome, current.score);
    const bool is_simpler = current.genome.genes.empty() || genome.length() <= current.genome.length();
    if (found > current.score || (found == current.score && !is_simpler)) return;
    current = {std::move(genome), found};
    if (current.score < best_.score) best_ = current;
  }

  Candidate best_start() {
    Candidate start;
    for (int i = 0; i < kStartsPerClimb && !is_over(); ++i) challenge(start, {.plan = random_.next()});
    return start;
  }

  void climb(Candidate current) {
    double milestone = current.score;
    for (std::size_t idle = 0; idle < kPatiencePerGene * current.genome.genes.size() && !is_over(); ++idle) {
      challenge(current, mutated(current.genome, depth_, random_));
      if (!(milestone - current.score >= kRungsOfProgress)) continue;
      milestone = current.score;
      idle = 0;
    }
  }

  const SearchRequest& request_;
  Ladder ladder_;
  int digits_;
  double depth_;  ///< the largest gene
  Random random_;
  Candidate best_;
  double work_ = 0;
  std::uint64_t evaluations_ = 0;
};

}  // namespace

SearchResult search(const SearchRequest& request) { return Search(request).run(); }

Trial shrunk(Trial trial, const std::function<bool(const Trial&)>& is_witness) {
  return simplified(std::move(trial), simpler_trials, is_witness);
}

}  // namespace couplet
