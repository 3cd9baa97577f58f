// Each end is a table V ≥ ±D. Sweeps in doubles replace V by ±h c + γ · bracket. Any table will do: the last step finds
// exactly the most by which it misses its inequality, e, and moves it by e/h.
#include "src/distance/confidence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "src/base/arithmetic_scope.hpp"
#include "src/base/errors.hpp"
#include "src/distance/guess/cover.hpp"
#include "src/distance/lumping.hpp"
#include "src/distance/pair_graph.hpp"

namespace couplet {
namespace {

using bicausal::Ball;
using bicausal::Balls;
using bicausal::Cell;
using bicausal::CoverGuess;
using bicausal::PairValues;

constexpr std::string_view kTheInterval = "the confidence interval";
constexpr Bits kTableBits = 40;
/// Nobody asked for the interval, so it takes only this share of the operations that a run may.
constexpr double kShareOfOperations = 1e-3;
constexpr double kFewestSweeps = 8;
constexpr double kSweepsPerHorizon = 20;
/// An end is done when further sweeps could move it by no more than this share of the width.
constexpr double kSettledShareOfWidth = 2e-3;
/// From here on the upper end keeps its couplings: each change of one makes its bracket jump.
constexpr double kSteadyShareOfWidth = 0.25;
/// The guesses are not smooth, so the sweeps may wander within a wider band. There it waits only for so many in vain.
constexpr double kWanderingShareOfWidth = 0.05;
constexpr int kMostSweepsInVain = 6;

/// What the two ends share: the balls, and the costs in whole units.
struct Setting {
  Setting(const DistanceProblem& quotient, const Rational& risk_per_row)
      : problem(quotient), chains{Balls(quotient.x, risk_per_row), Balls(quotient.y, risk_per_row)} {}

  [[nodiscard]] std::size_t pairs() const { return chains[0].size() * chains[1].size(); }
  [[nodiscard]] StatePair states(std::size_t x, std::size_t y) const {
    return {chains[0].states[x], chains[1].states[y]};
  }
  [[nodiscard]] Rational cost(std::size_t x, std::size_t y) const {
    return cost_at(problem.cost, states(x, y).x, states(x, y).y);
  }
  [[nodiscard]] bool ends(std::size_t x, std::size_t y) const {
    return bicausal::ends_at(problem, states(x, y).x, states(x, y).y);
  }

  void measure(bool with_proof);
  void choose_unit();

  const DistanceProblem& problem;
  std::array<Balls, 2> chains;
  double sweep_work = 0;
  std::vector<std::size_t> tree_offsets{0};  ///< for the pairs, row by row, and then for the start
  Rational unit;
  Matrix<double> costs;
  double greatest = 0;  ///< of those
};

std::size_t tree_size(const Ball& p, const Ball& q) {
  return p.is_free() || q.is_free() ? 0 : p.centre.size() + q.centre.size() - 1;
}

void Setting::measure(bool with_proof) {
  std::array<double, 2> seen{};
  double possible = 0;
  for (const std::size_t side : {0, 1}) {
    const auto others = static_cast<double>(chains.at(1 - side).size());
    for (const Ball& ball : chains.at(side).rows) seen.at(side) += static_cast<double>(ball.centre.size());
    for (const auto& set : chains.at(side).successor_sets) possible += others * static_cast<double>(set.size());
  }
  const auto count = static_cast<double>(pairs());
  const double atoms =
      seen[0] * static_cast<double>(chains[1].size()) + seen[1] * static_cast<double>(chains[0].size());
  sweep_work = 8 * seen[0] * seen[1] + 60 * atoms + 300 * count + 2 * possible;
  require_within(Limit::pairs, count, kTheInterval);
  require_within(Limit::memory_bytes, with_proof ? 3000 * count + 500 * atoms : 250 * count + 50 * atoms, kTheInterval);
  if (const double least = 2 * kFewestSweeps * sweep_work / kShareOfOperations; least > limit(Limit::operations)) {
    throw LimitError(fmt::format("it may take a thousandth of a run's operations; raise {} to {:.1e}",
                                 setting("max-operations"), 1.1 * least));
  }
  for (std::size_t x = 0; x < chains[0].size(); ++x) {
    for (std::size_t y = 0; y < chains[1].size(); ++y)
      tree_offsets.push_back(tree_offsets.back() + tree_size(chains[0].rows[x], chains[1].rows[y]));
  }
  tree_offsets.push_back(tree_offsets.back() + tree_size(chains[0].start(), chains[1].start()));
}

void Setting::choose_unit() {
  Rational largest;
  for (std::size_t x = 0; x < chains[0].size(); ++x) {
    for (std::size_t y = 0; y < chains[1].size(); ++y) largest = std::max(largest, cost(x, y));
  }
  const Bits bits = std::min(kTableBits, bicausal::cost_bits(chains[0].size() + chains[1].size()));
  unit = times_power_of_two(largest == 0 ? Rational(1) : largest, -bits);
  costs = tabulate(chains[0].size(), chains[1].size(),
                   [&](std::size_t x, std::size_t y) { return approximate(cost(x, y) / unit); });
  greatest = std::ranges::max(costs.entries());
}

class End {
 public:
  End(const Setting& setting, int sign)
      : setting_(setting),
        sign_(sign),
        now_{Matrix<std::int64_t>(setting.costs.rows(), setting.costs.columns()),
             std::vector<Cell>(setting.tree_offsets.back())} {
    std::ranges::transform(setting.costs.entries(), now_.values.entries().begin(),
                           [&](double cost) { return std::llround(sign * cost); });
  }

  /// Roughly the least bound on sign · d so far, in units.
  [[nodiscard]] double bound() const { return std::min(bound_, sign_ > 0 ? setting_.greatest : 0); }

  [[nodiscard]] bool is_settled(double width) const {
    const double rounding = 8 / approximate(1 - setting_.problem.discount);
    return doubt_ <= (in_vain_ < kMostSweepsInVain ? kSettledShareOfWidth : kWanderingShareOfWidth) * width + rounding;
  }

  void sweep(double width) {
    keeps_trees_ |= sign_ > 0 && doubt_ <= kSteadyShareOfWidth * width;
    const PairValues table(setting_.chains, now_.values);
    const double discount = approximate(setting_.problem.discount);
    const double h = approximate(1 - setting_.problem.discount);
    Matrix<double> excess(now_.values.rows(), now_.values.columns());
    for_each_step(table, now_, [&](std::size_t x, std::size_t y, const CoverGuess& /*guess*/, double bracket) {
      const double next = sign_ * h * setting_.costs(x, y) + discount * bracket;
      excess(x, y) = next - static_cast<double>(table.values()(x, y));
      now_.values(x, y) = sign_ * std::llround(std::clamp(sign_ * next, 0.0, setting_.greatest));
    });
    const auto [least, most] = std::ranges::minmax(excess.entries());
    in_vain_ = (most - least) / h < doubt_ ? 0 : in_vain_ + 1;
    doubt_ = std::min(doubt_, (most - least) / h);
    std::optional<ConfidenceProof::Step> step;
    const double bound = approximate(at_start(table, now_, step)) + most / h;
    if (bound >= bound_) return;
    bound_ = bound;
    best_ = {table.values(), now_.trees};
  }

  /// An exact bound on sign · d, from the best table.
  Rational finish(const bicausal::Lumping& lumping, ConfidenceProof::End* proof) {
    const PairValues table(setting_.chains, best_.values);
    const auto& [xs, ys] = setting_.chains;
    const Rational& discount = setting_.problem.discount;
    const Rational cost_factor = sign_ * (1 - discount) / setting_.unit;
    // A pair that ends has no step, and the table is exact there, so it may move only outward.
    std::vector<std::optional<Rational>> most(xs.size() + 1);
    if (setting_.problem.metric == Metric::first_difference) most.back() = 0;
    if (proof != nullptr) proof->pairs.resize(setting_.pairs());
    for_each_step(table, best_, [&](std::size_t x, std::size_t y, const CoverGuess& guess, double /*bracket*/) {
      Rational excess = cost_factor * setting_.cost(x, y) - table.values()(x, y) +
                        discount * exact_bracket(table, xs.rows[x], ys.rows[y], guess.step(), guess.transport());
      if (most[x] < excess) most[x] = std::move(excess);
      if (proof != nullptr) proof->pairs[x * ys.size() + y].step = guess.step();
    });
    const Integer shift = ceiling_of(std::ranges::max(most).value() / (1 - discount));
    if (bit_length(shift) > 60) throw LimitError("the discount is too near 1");
    std::optional<ConfidenceProof::Step> start;
    const Rational bound = setting_.unit * (at_start(table, best_, start) + shift);
    if (proof == nullptr) return bound;
    const auto moved = static_cast<std::int64_t>(shift);
    proof->start = std::move(start);
    raise(proof->start, moved);
    for (std::size_t k = 0; k < setting_.pairs(); ++k) {
      proof->pairs[k].pair = lumping.states_of(setting_.states(k / ys.size(), k % ys.size()));
      proof->pairs[k].value = table.values().entries()[k] + moved;
      raise(proof->pairs[k].step, moved);
    }
    return bound;
  }

 private:
  struct Iterate {
    Matrix<std::int64_t> values;
    std::vector<Cell> trees;
  };

  static void raise(std::optional<ConfidenceProof::Step>& step, std::int64_t by) {
    if (!step) return;
    ConfidenceProof::Potential& a = step->sides[0];
    a.centre += by;
    a.rest += by;
    for (std::int64_t& entry : a.seen) entry += by;
  }

  [[nodiscard]] std::span<Cell> tree(Iterate& iterate, std::size_t k) const {
    const std::vector<std::size_t>& offsets = setting_.tree_offsets;
    return std::span(iterate.trees).subspan(offsets[k], offsets[k + 1] - offsets[k]);
  }

  /// Calls visit(x, y, guess, bracket) for each pair that has successors: for one x, on one thread.
  template <class Visit>
  void for_each_step(const PairValues& table, Iterate& iterate, Visit visit) const {
    const Balls& xs = setting_.chains[0];
    const Balls& ys = setting_.chains[1];
    parallel_for(xs.size(), setting_.sweep_work / static_cast<double>(xs.size()), [&](std::size_t x) {
      throw_if_interrupted();
      CoverGuess guess(table, sign_, keeps_trees_);
      for (std::size_t y = 0; y < ys.size(); ++y) {
        if (setting_.ends(x, y)) continue;
        const double bracket = guess.bracket(xs.rows[x], ys.rows[y], tree(iterate, x * ys.size() + y));
        visit(x, y, guess, bracket);
      }
    });
  }

  Rational at_start(const PairValues& table, Iterate& iterate, std::optional<ConfidenceProof::Step>& step) const {
    const Ball& p = setting_.chains[0].start();
    const Ball& q = setting_.chains[1].start();
    if (setting_.problem.start_coupling == StartCoupling::independent) {
      Integer sum;
      for (std::size_t i = 0; i < p.centre.size(); ++i) {
        for (std::size_t j = 0; j < q.centre.size(); ++j)
          sum +=
              p.centre.numerators[i] * q.centre.numerators[j] * table.values()(p.centre.states[i], q.centre.states[j]);
      }
      return fraction(sum, p.centre.denominator * q.centre.denominator);
    }
    CoverGuess guess(table, sign_);
    guess.bracket(p, q, tree(iterate, setting_.pairs()));
    return exact_bracket(table, p, q, step.emplace(guess.step()), guess.transport());
  }

  const Setting& setting_;
  int sign_;
  Iterate now_;
  Iterate best_;
  double bound_ = INFINITY;
  double doubt_ = INFINITY;  ///< how far below the bound the limit of the sweeps may be
  bool keeps_trees_ = false;
  int in_vain_ = 0;  ///< the sweeps since that last fell
};

Rational greatest_cost(const DistanceProblem& problem) {
  if (problem.metric == Metric::first_difference || std::holds_alternative<LabelCost>(problem.cost)) return 1;
  const auto* rewards = std::get_if<RewardCost>(&problem.cost);
  if (rewards == nullptr) return std::ranges::max(std::get<Matrix<Rational>>(problem.cost).entries());
  const auto x = std::ranges::minmax(rewards->x);
  const auto y = std::ranges::minmax(rewards->y);
  return std::max(x.max - y.min, y.max - x.min);
}

/// Why the derivation does not reach this problem, if it does not.
std::string obstacle(const DistanceProblem& problem) {
  for (const auto& [name, chain] : {std::pair('x', &problem.x), std::pair('y', &problem.y)}) {
    if (!chain->has_kernel() || (chain->empirical && chain->visits.empty()))
      return fmt::format("the counts behind {} are not known", name);
  }
  if (problem.discount == 1) return "at the discount 1 a transition too rare for any log can decide the distance";
  if (1 - problem.discount < times_power_of_two(1, -kTableBits)) return "the discount is too near 1";
  return "";
}

void narrow(const DistanceProblem& problem, bool with_proof, ConfidenceInterval& interval) {
  const bicausal::Lumping lumping(problem);
  const std::size_t rows = bicausal::uncertain_rows(problem.x) + bicausal::uncertain_rows(problem.y);
  Setting setting(lumping.quotient(), interval.delta / std::max<std::size_t>(rows, 1));
  setting.measure(with_proof);
  setting.choose_unit();
  End lower(setting, -1);
  End upper(setting, +1);
  const double horizon = approximate(1 / (1 - problem.discount));
  const auto sweeps = static_cast<std::size_t>(kSweepsPerHorizon * horizon);
  double work_left = kShareOfOperations * limit(Limit::operations);
  const auto is_settled = [&](const End& end) { return end.is_settled(upper.bound() + lower.bound()); };
  for (std::size_t done = 0; done < sweeps && !(is_settled(lower) && is_settled(upper)); ++done) {
    interval.hurried = work_left <= 0;
    if (interval.hurried) break;
    report_progress("sweeps of the confidence interval", static_cast<double>(done), 0);
    for (End* end : {&lower, &upper}) {
      if (is_settled(*end)) continue;
      end->sweep(upper.bound() + lower.bound());
      work_left -= setting.sweep_work;
    }
  }
  ConfidenceProof proof{{setting.chains[0].radii, setting.chains[1].radii}, setting.unit, {}, {}};
  proof.radii[0].resize(problem.x.states);
  proof.radii[1].resize(problem.y.states);
  const Rational lo = -lower.finish(lumping, with_proof ? &proof.lower : nullptr);
  const Rational hi = upper.finish(lumping, with_proof ? &proof.upper : nullptr);
  interval.lo = std::max(interval.lo, lo);
  interval.hi = std::min(interval.hi, hi);
  if (with_proof) interval.proof = std::move(proof);
}

}  // namespace

void require_probability_of_failure(const Rational& delta) {
  if (delta > 0 && delta < 1) return;
  throw InputError(setting("delta") + ": it is a probability of failure; give a number strictly between 0 and 1");
}

ConfidenceInterval confidence_interval(const DistanceProblem& problem, const Rational& delta, bool with_proof) {
  const ArithmeticScope arithmetic;
  require_probability_of_failure(delta);
  ConfidenceInterval interval{0, greatest_cost(problem), delta, obstacle(problem)};
  try {
    if (interval.trivial_because.empty()) narrow(problem, with_proof, interval);
  } catch (const Interrupted&) {
    throw;
  } catch (const LimitError& error) {
    interval.trivial_because = error.what();
  }
  return interval;
}

}  // namespace couplet
