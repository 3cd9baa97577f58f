#include "src/distance/policy_iteration.hpp"

#include <algorithm>
#include <atomic>
#include <bit>

#include "src/distance/exact_system.hpp"
#include "src/distance/guess/relative_step.hpp"
#include "src/distance/tables.hpp"

namespace couplet::bicausal {
namespace {

constexpr Bits kFirstBits = 24;
constexpr Bits kLeastGain = 4;
/// The bits of the time to a first difference, which may be far fewer than the horizon has.
constexpr Bits kLikelyTimeBits = 48;
/// For the bits of p in a relative margin, and for a value that is yet to shrink.
constexpr Bits kSpareRoom = 24;

/// An e with every cost below 2^e, and the largest above 2^(e − 2).
Bits exponent_above(const PairGraph& graph) {
  std::vector<std::optional<Bits>> greatest(1 + graph.size() / kEntriesPerBatch);
  over_batches(graph.size(), 30, [&](std::size_t begin, std::size_t end) {
    std::optional<Bits> own;
    Rational room;
    for (std::size_t node = begin; node < end; ++node) {
      if (!graph.has_cost(node)) continue;
      const mpq_srcptr cost = gmp(graph.cost(node, room));
      const auto bits = [](mpz_srcptr x) { return static_cast<Bits>(mpz_sizeinbase(x, 2)); };
      own = std::max(own, std::optional(bits(mpq_numref(cost)) - bits(mpq_denref(cost)) + 1));
    }
    greatest[begin / kEntriesPerBatch] = own;
  });
  return std::ranges::max(greatest).value_or(0);
}

/// At the discount 1 too the system is regular: open pairs that were never left would belong to the zero set.
Estimate exact_cost(const PairGraph& graph, const Policy& policy, const Rational& discount) {
  const Rational h = 1 - discount;
  std::vector<Rational> values(graph.size());
  for (std::size_t node = 0; node < graph.size(); ++node)
    values[node] = policy.is_one(node) ? Rational(1) : h * graph.cost(node, values[node]);
  Fractions cost = solve_discounted(policy.exact_rows(false), discount, values);
  return {std::move(cost.numerators), 0, 0, fraction(1, cost.denominator)};
}

}  // namespace

PolicyIteration::PolicyIteration(const PairGraph& graph, Policy& policy, const Rational& discount, Task task)
    : graph_(graph),
      policy_(policy),
      task_(task),
      discount_(discount),
      horizon_(horizon_bits(discount)),
      corrector_({discount, policy.approximate_rows(), [&] { return policy.exact_rows(false); }, horizon_,
                  policy.open_pairs() == graph.size() ? Corrector::Rows::stochastic : Corrector::Rows::leaking}),
      cost_exponent_(exponent_above(graph)),
      residuals_(graph.size()) {
  scale_ = kFirstBits - cost_exponent_;
  update_costs();
  estimate_.values.resize(graph.size());
  write_costs(estimate_.values, 1, scale_);
  restore_settled();
  // V is far from D, so the next sweep would undo the last pivots. Without them the only lower bound is D ≥ 0.
  const bool roughly = task_ == Task::distance && policy_.has_large_transports();
  sweep(roughly);
  if (roughly) estimate_.below = extremes(estimate_.values).max;
}

/// table ← ⌊factor · c · 2^scale⌋.
void PolicyIteration::write_costs(std::vector<Integer>& table, const Rational& factor, Bits scale) const {
  const Rational whole = times_power_of_two(factor, scale);
  over_batches(table.size(), 100, [&](std::size_t begin, std::size_t end) {
    Rational room = 1;
    Integer above;
    Integer below;
    for (std::size_t node = begin; node < end; ++node) {
      const mpq_srcptr cost = gmp(task_ == Task::escape ? room : graph_.cost(node, room));
      mpz_mul(gmp(above), mpq_numref(cost), mpq_numref(gmp(whole)));
      mpz_mul(gmp(below), mpq_denref(cost), mpq_denref(gmp(whole)));
      mpz_tdiv_q(gmp(table[node]), gmp(above), gmp(below));
    }
  });
}

/// Keeps the costs at least as fine as the residuals.
void PolicyIteration::update_costs() {
  const Bits bits = places();
  require_within(Limit::precision_bits, static_cast<double>(bits), "the distance");
  if (!costs_.empty() && cost_scale_ >= scale_ + corrector_.guard()) return;
  const Bits spare = std::max<Bits>(100, bits / 2);
  require_within(Limit::memory_bytes,
                 policy_.bytes() + static_cast<double>(graph_.size()) * static_cast<double>(bits + spare) / 2,
                 "the distance");
  cost_scale_ = scale_ + corrector_.guard() + spare;
  costs_.resize(graph_.size());
  write_costs(costs_, 1 - discount_, cost_scale_);
}

void PolicyIteration::restore_settled() {
  for (std::size_t node = 0; node < graph_.size(); ++node) {
    if (policy_.is_open(node)) continue;
    estimate_.values[node] = policy_.is_one(node) ? 1 : 0;
    shift(estimate_.values[node], scale_);
  }
}

/// h c + γ Σ τ V − V. The first two terms are each rounded down.
Policy::Visit PolicyIteration::residual_writer() {
  const auto guard = static_cast<mp_bitcnt_t>(corrector_.guard());
  return [this, guard, factor = Integer(numerator(discount_) << guard)](std::size_t node, Integer& total,
                                                                        const Integer& denominator, Integer& scratch) {
    mpz_mul(gmp(scratch), gmp(total), gmp(factor));
    mpz_mul(gmp(total), gmp(denominator), mpq_denref(gmp(discount_)));
    if (mpz_size(gmp(total)) == 1) {
      mpz_fdiv_q_ui(gmp(total), gmp(scratch), mpz_get_ui(gmp(total)));
    } else {
      mpz_fdiv_q(gmp(total), gmp(scratch), gmp(total));
    }
    mpz_tdiv_q_2exp(gmp(scratch), gmp(costs_[node]), static_cast<mp_bitcnt_t>(cost_scale_ - scale_) - guard);
    total += scratch;
    mpz_mul_2exp(gmp(scratch), gmp(estimate_.values[node]), guard);
    mpz_sub(gmp(residuals_[node]), gmp(total), gmp(scratch));
  };
}

void PolicyIteration::sweep(bool roughly) {
  if (task_ == Task::distance) {
    changed_ += policy_.improve(estimate_.values, residual_writer(), roughly);
  } else {
    policy_.evaluate(estimate_.values, residual_writer());
  }
  const auto [least, greatest] = extremes(residuals_);
  const auto over_h = [&](const Integer& residual) {
    return ceiling_of(times_power_of_two(std::max<Integer>(residual, 0) / (1 - discount_), -corrector_.guard()));
  };
  residual_bits_ = std::max(bit_length(least), bit_length(greatest));
  estimate_.below = over_h(-least);
  estimate_.above = over_h(greatest + 2);
  estimate_.share = 0;
  margin_.reset();
  estimate_.unit = times_power_of_two(1, -scale_);
}

// Newton's method doubles the correct bits, so while the policy changes an evaluation need not gain much more than the
// last step kept, or more if few pairs changed. The least gain grows with the sweeps: in the end this is exact policy
// iteration, which terminates.
Bits PolicyIteration::next_gain(std::optional<Bits> wanted) {
  const Bits correct = places() - std::max<Bits>(0, residual_bits_ - corrector_.guard());
  const Bits kept = correct - std::exchange(correct_before_, correct);
  const bool ends_soon = graph_.metric() == Metric::first_difference;
  const Bits horizon = ends_soon ? std::min(horizon_, kLikelyTimeBits) : horizon_;
  const Bits least = kLeastGain + horizon + static_cast<Bits>(policy_.improvements() / 8);
  const Bits allowed = static_cast<Bits>(std::min(limit(Limit::precision_bits), 1e15)) - correct - 2 * kLeastGain;
  const Bits hoped =
      changed_ == 0 ? 3 * correct + least : 2 * (kept + static_cast<Bits>(std::bit_width(graph_.size() / changed_)));
  const Bits useful = wanted ? *wanted + kLeastGain : correct / 2 + least;
  // Stopping just short would cost a whole sweep.
  return std::max(least, std::min(3 * hoped >= 2 * useful ? useful : hoped, allowed));
}

void PolicyIteration::advance(std::optional<Bits> wanted) {
  Bits left = next_gain(wanted);
  if (std::exchange(changed_, 0) > 0) corrector_.matrix_changed();
  while (true) {
    const auto [rescaled, gained] = corrector_.correct(estimate_.values, residuals_, left);
    scale_ += rescaled;
    left -= std::max(gained, rescaled);
    update_costs();
    if (left <= 0) break;
    report_progress("bits in the estimate", static_cast<double>(places()), 0);
    policy_.evaluate(estimate_.values, residual_writer());
  }
  restore_settled();  // floats may have left dust on them
  sweep();
}

bool PolicyIteration::advance_relatively(Bits bits, std::optional<Bits> least) {
  const RelativeStep step{approximate(discount_), corrector_.guard(), bits + 2 * horizon_ + kSpareRoom, least};
  // It is careless with bits, so it leaves a tight limit on them to `advance`.
  const Bits most = places() + step.room + RelativeStep::kMostDepth;
  if (static_cast<double>(4 * most) > limit(Limit::precision_bits)) return false;
  const std::optional<Bits> rescaled = step.correct(policy_.approximate_rows(), estimate_.values, residuals_);
  if (!rescaled) return false;
  scale_ += *rescaled;
  update_costs();
  restore_settled();
  sweep();
  bound_relatively(2);  // rounding V alone leaves a residual of a unit or two
  return true;
}

void PolicyIteration::bound_relatively(Bits floor) {
  margin_ = RelativeMargin::of(estimate_.values, residuals_, corrector_.guard(), floor, horizon_);
  if (!margin_) return;
  estimate_.share = margin_->share();
  estimate_.below = estimate_.above = margin_->least();
}

void PolicyIteration::rest_on_lower_bound() {
  const bool is_relative = margin_.has_value();
  for (Integer& value : estimate_.values)
    value = std::max<Integer>(value - (margin_ ? margin_->at(value) : estimate_.below), 0);
  restore_settled();
  sweep();
  if (is_relative) bound_relatively(horizon_ + 8);  // the margin's constant is now in the residuals
  for (std::size_t node = 0; margin_ && node < graph_.size(); ++node)
    estimate_.upper.push_back(estimate_.values[node] + margin_->at(estimate_.values[node]));
  estimate_.below = 0;
}

Estimate exact_distances(const PairGraph& graph, Policy& policy, const Rational& discount) {
  const Integer above = numerator(discount);
  const Integer below = denominator(discount);
  while (true) {
    report_progress("exact policy iteration", static_cast<double>(policy.improvements()), 0);
    Estimate estimate = exact_cost(graph, policy, discount);
    const Integer cost_factor = (below - above) * denominator(estimate.unit);
    std::atomic<bool> fixed = true;
    policy.improve(
        estimate.values, [&](std::size_t node, Integer& total, const Integer& denominator, Integer& shortfall) {
          // V − γ Σ τ V = h c, with every denominator cleared.
          shortfall = estimate.values[node] * denominator * below - total * above;
          Rational room;
          const Rational& cost = graph.cost(node, room);
          if (shortfall * boost::multiprecision::denominator(cost) != numerator(cost) * denominator * cost_factor)
            fixed = false;
        });
    if (fixed) return estimate;
  }
}

}  // namespace couplet::bicausal
