#include "src/distance/distance.hpp"

#include <algorithm>

#include "src/base/arithmetic_scope.hpp"
#include "src/base/errors.hpp"
#include "src/distance/lumping.hpp"
#include "src/distance/policy_iteration.hpp"
#include "src/distance/tables.hpp"
#include "src/numeric/precision.hpp"

namespace couplet {
namespace {

using bicausal::Estimate;
using bicausal::PolicyIteration;

/// Room for the roundings between the integer bounds and a Real.
constexpr Bits kRoundingBits = 2;
/// A first guess at the bits of the mean time to a first difference.
constexpr Bits kFirstTimeBits = 16;
constexpr Bits kLeastDepth = 48;
constexpr int kMostRelativeSteps = 200;

void keep_only_the_distance(DistanceSolution& solution, const LimitError& error) {
  solution.pairs = {};
  solution.coupling.reset();
  solution.bounds.reset();
  solution.stopped = error.what();
}

/// The bits of a value, relative to its size; nothing while it may be 0.
std::optional<Bits> accurate_bits(const Estimate& estimate, const Integer& value) {
  const Integer own_error = ceiling_of(estimate.share * abs(value));
  const Integer lower = value - estimate.below - own_error;
  if (lower <= 0) return std::nullopt;
  return bit_length(lower) - 1 - bit_length(Integer(estimate.below + estimate.above + 2 * own_error));
}

/// Whether the value is so far below the greatest cost that the same places for all would cost far more than its own
/// bits.
bool is_tiny(const Integer& value, const PolicyIteration& iteration, Bits bits) {
  const Bits depth = iteration.places() - bit_length(Integer(abs(value) + iteration.estimate().above));
  return depth > std::max(kLeastDepth, bits / 2);
}

class DistanceRun {
 public:
  /// With `every_pair`, the digits hold at every pair that is solved, and not only where the request looks.
  DistanceRun(const DistanceProblem& problem, const DistanceRequest& request, bool every_pair = false)
      : problem_(problem),
        request_(request),
        every_pair_(every_pair || request.all_pairs),
        graph_(problem, request.all_pairs),
        policy_(graph_, problem.discount) {
    solution_.pair_count = graph_.size();
    any_open_ = policy_.open_pairs() > 0;
    const auto is_open = [&](std::size_t node) { return policy_.is_open(node); };
    std::vector<std::uint32_t> starts;
    graph_.list_successors(graph_.start(), starts);
    start_is_open_ = !start_is_zero() && std::ranges::any_of(starts, is_open);
  }

  DistanceSolution run() {
    try {
      solve();
    } catch (const LimitError& error) {
      if (!request_.keep_partial || (!certified_ && !start_is_zero())) throw;
      keep_only_the_distance(solution_, error);
    }
    solution_.sweeps = policy_.improvements();
    return std::move(solution_);
  }

 private:
  [[nodiscard]] bool start_is_zero() const { return policy_.is_zero(graph_.start()); }
  [[nodiscard]] Bits precision() const { return bits_for_digits(request_.digits) + 32; }

  [[nodiscard]] Bits wanted_bits() const { return bits_for_digits(request_.digits) + kRoundingBits; }

  /// Whether anything asked for depends on the values of the open pairs.
  [[nodiscard]] bool needs_values() const { return any_open_ && (start_is_open_ || every_pair_ || request_.coupling); }
  [[nodiscard]] bool needs_exact_values() const { return request_.exact && needs_values(); }

  void solve() {
    if (start_is_zero() && !every_pair_ && !request_.coupling && !request_.bounds) return;
    if (needs_values())
      require_within(Limit::precision_bits, static_cast<double>(bits_for_digits(request_.digits)), "the distance");
    const Estimate estimate = problem_.discount < 1 ? discounted() : undiscounted();
    if (needs_exact_values() || request_.bounds || !certified_) record_distance(estimate, false);
    if (request_.all_pairs) record_pairs(estimate);
    if (request_.coupling) record_coupling(estimate);
    if (request_.bounds) record_bounds(estimate);
  }

  Estimate discounted() {
    PolicyIteration iteration(graph_, policy_, problem_.discount);
    const bool resting = request_.bounds && !needs_exact_values();
    refine(iteration, wanted_bits() + (resting ? bicausal::horizon_bits(problem_.discount) + 1 : 0));
    if (needs_exact_values()) return bicausal::exact_distances(graph_, policy_, problem_.discount);
    if (resting) iteration.rest_on_lower_bound();
    return iteration.take_estimate();
  }

  /// The distance at the discount 1 − 2^−k is below Δ, and its policy's chance to escape the zero set is above Δ. They
  /// differ by at most 2^−k times that policy's mean time to a settled pair.
  Estimate undiscounted() {
    return with_enough_precision(
        wanted_bits() + kFirstTimeBits, "the distance", [&](Bits k) -> std::optional<Estimate> {
          const Rational discount = 1 - times_power_of_two(1, -k);
          PolicyIteration lower(graph_, policy_, discount);
          refine(lower, wanted_bits() + 4);
          if (needs_exact_values()) return bicausal::exact_distances(graph_, policy_, 1);
          lower.rest_on_lower_bound();
          PolicyIteration upper(graph_, policy_, discount, PolicyIteration::Task::escape);
          refine(upper, wanted_bits() + 4);
          Estimate both = between(lower.take_estimate(), upper.take_estimate());
          record_distance(both, true);
          if (needs_values() && accurate_bits(both, least_value(both)).value_or(0) < wanted_bits()) return std::nullopt;
          return both;
        });
  }

  void refine(PolicyIteration& iteration, Bits bits) {
    // The last policy before an exact solution needs one error for all pairs.
    int relative_steps_left = problem_.discount < 1 && !request_.exact ? kMostRelativeSteps : 0;
    const Estimate& estimate = iteration.estimate();
    while (needs_values()) {
      if (problem_.discount < 1) record_distance(estimate, true);
      const Integer least = least_value(estimate);
      const std::optional<Bits> accurate = accurate_bits(estimate, least);
      const Bits spare = request_.bounds && estimate.share != 0 ? bicausal::kRelativeRestBits : 0;
      if (accurate && *accurate >= bits + spare) break;
      report_progress("bits certified", static_cast<double>(std::max<Bits>(0, accurate.value_or(0))),
                      static_cast<double>(bits));
      const bool is_relative = relative_steps_left < kMostRelativeSteps;
      if (relative_steps_left > 0 && (is_relative || is_tiny(least, iteration, bits))) {
        const bool is_known = is_relative && least > 0;
        if (iteration.advance_relatively(bits + bicausal::kRelativeRestBits,
                                         is_known ? std::optional(bit_length(least)) : std::nullopt)) {
          --relative_steps_left;
          continue;
        }
        relative_steps_left = 0;
      }
      iteration.advance(accurate ? std::optional(bits + spare - *accurate) : std::nullopt);
    }
  }

  /// From the values of `lower` to the upper bounds of `upper`, or to 1. Both units are powers of 1/2.
  [[nodiscard]] Estimate between(Estimate lower, Estimate upper) const {
    const Integer one = std::max(denominator(lower.unit), denominator(upper.unit));
    Estimate both{std::move(lower.values), 0, 0, fraction(1, one), std::move(upper.values)};
    for (std::size_t node = 0; node < graph_.size(); ++node) {
      if (policy_.is_open(node)) both.upper[node] += upper.above;
      bicausal::shift(both.values[node], bit_length(one) - bit_length(denominator(lower.unit)));
      bicausal::shift(both.upper[node], bit_length(one) - bit_length(denominator(upper.unit)));
      both.upper[node] = std::min(both.upper[node], one);
      both.above = std::max<Integer>(both.above, both.upper[node] - both.values[node]);
    }
    return both;
  }

  /// The least positive value that was asked for, as far as the estimate knows.
  [[nodiscard]] Integer least_value(const Estimate& estimate) const {
    Integer least =
        start_is_open_ ? floor_of(policy_.at_start(estimate.values)) : bicausal::extremes(estimate.values).max;
    for (std::size_t node = 0; every_pair_ && node < graph_.size(); ++node) {
      if (policy_.is_open(node) && estimate.values[node] < least) least = estimate.values[node];
    }
    return least;
  }

  [[nodiscard]] Real enclose(const Rational& value, const Estimate& estimate, const Rational& unit,
                             bool is_open) const {
    if (!is_open || (estimate.below == 0 && estimate.above == 0)) return value * unit;
    const Rational own_error = estimate.share * value;
    return Interval::between(std::max<Rational>(value - own_error - estimate.below, 0) * unit,
                             (value + own_error + estimate.above) * unit, precision());
  }

  /// With `narrow`, the earlier enclosures still count: early sweeps do not always improve on them.
  void record_distance(const Estimate& estimate, bool narrow) {
    if (start_is_zero()) return;
    const Rational at_start = policy_.at_start(estimate.values);
    const auto record = [&](Real& kept, const Rational& unit) {
      Real fresh = enclose(at_start, estimate, unit, start_is_open_);
      if (narrow && kept.enclosed() != nullptr && fresh.enclosed() != nullptr) {
        const Interval& old = *kept.enclosed();
        Interval both = *fresh.enclosed();
        mpfr_max(both.writable_lo(), both.lo(), old.lo(), MPFR_RNDD);
        mpfr_min(both.writable_hi(), both.hi(), old.hi(), MPFR_RNDU);
        fresh = std::move(both);
      }
      kept = std::move(fresh);
    };
    record(solution_.distance, estimate.unit);
    if (problem_.metric == Metric::discounted_sum)
      record(solution_.total_cost, estimate.unit / (1 - problem_.discount));
    certified_ = true;
  }

  void record_pairs(const Estimate& estimate) {
    solution_.pairs = Matrix<Real>(problem_.x.states, problem_.y.states);
    parallel_for(graph_.size(), 2000, [&](std::size_t node) {
      if (!policy_.is_zero(node))
        solution_.pairs.entries()[node] =
            enclose(estimate.values[node], estimate, estimate.unit, policy_.is_open(node));
    });
  }

  void record_coupling(const Estimate& estimate) {
    Chain chain{.states = graph_.size(), .rows = policy_.exact_rows(true), .start = policy_.coupling(graph_.start())};
    const Rational width =
        estimate.below + estimate.above + 2 * estimate.share * bicausal::extremes(estimate.values).max;
    const Rational excess = any_open_ ? estimate.unit * width : Rational(0);
    solution_.coupling = OptimalCoupling{{graph_.pairs(), std::move(chain)}, excess};
  }

  [[nodiscard]] TreeCells tree_cells(std::size_t node) const {
    TreeCells cells;
    cells.reserve(policy_.tree(node).size());
    for (const bicausal::Cell cell : policy_.tree(node))
      cells.push_back(cell.row * graph_.y_law(node).size() + cell.column);
    return cells;
  }

  void record_bounds(const Estimate& estimate) {
    BellmanBounds bounds{denominator(estimate.unit), {}, tree_cells(graph_.start())};
    const Integer factor = numerator(estimate.unit);
    bounds.pairs.reserve(graph_.size());
    for (std::size_t node = 0; node < graph_.size(); ++node) {
      const Integer& lower = estimate.values[node];
      const Integer upper = !policy_.is_open(node)   ? lower
                            : estimate.upper.empty() ? lower + estimate.above
                                                     : estimate.upper[node];
      bounds.pairs.push_back({graph_.pairs()[node], lower * factor, upper * factor, tree_cells(node)});
    }
    solution_.bounds = std::move(bounds);
  }

  const DistanceProblem& problem_;
  const DistanceRequest& request_;
  bool every_pair_;
  bicausal::PairGraph graph_;
  bicausal::Policy policy_;
  bool any_open_ = false;
  bool start_is_open_ = false;
  bool certified_ = false;  ///< solution_ holds an enclosure of the distance
  DistanceSolution solution_;
};

/// L ≤ γ W(L) and L > 0 give L < W(L), so any lower discount's L serves, once it is positive outside the zero set.
std::vector<BellmanBounds::Pair> progress_table(DistanceProblem problem, bool all_pairs) {
  problem.discount = fraction(1023, 1024);
  return DistanceRun(problem, {.digits = 1, .all_pairs = all_pairs, .bounds = true}, true).run().bounds.value().pairs;
}

/// Completes what was found for the quotient, in the problem's own states.
void complete(const DistanceProblem& problem, const DistanceRequest& request, const bicausal::Lumping& lumping,
              DistanceSolution& solution) {
  if (solution.bounds) {
    if (problem.discount == 1) solution.bounds->progress = progress_table(lumping.quotient(), request.all_pairs);
    for (BellmanBounds::Pair& bound : solution.bounds->pairs) bound.pair = lumping.states_of(bound.pair);
    solution.bounds->x_representatives = lumping.x().representatives();
    solution.bounds->y_representatives = lumping.y().representatives();
  }
  if (!lumping.merges()) return;
  if (request.all_pairs) {
    bicausal::require_room_for_pairs(static_cast<double>(problem.x.states) * static_cast<double>(problem.y.states));
    solution.pairs = tabulate(problem.x.states, problem.y.states, [&](std::size_t x, std::size_t y) {
      return solution.pairs(lumping.x().class_of[x], lumping.y().class_of[y]);
    });
  }
  // A kernel on the chains' own pairs is as large as the problem before lumping.
  if (request.coupling) {
    const DistanceRequest kernel{request.digits, request.exact, request.all_pairs, true};
    solution.coupling = DistanceRun(problem, kernel).run().coupling;
  }
}

}  // namespace

DistanceSolution solve_distance(const DistanceProblem& problem, const DistanceRequest& request) {
  const ArithmeticScope arithmetic;
  const bicausal::Lumping lumping(problem);
  DistanceRequest for_quotient = request;
  for_quotient.coupling = request.coupling && !lumping.merges();
  DistanceSolution solution = DistanceRun(lumping.quotient(), for_quotient).run();
  solution.x_classes = lumping.quotient().x.states;
  solution.y_classes = lumping.quotient().y.states;
  try {
    if (solution.stopped.empty()) complete(problem, request, lumping, solution);
  } catch (const LimitError& error) {
    if (!request.keep_partial) throw;
    keep_only_the_distance(solution, error);
  }
  return solution;
}

}  // namespace couplet
