// SOMCOT's round, written once for Doubles and for Enclosures. With (X, X′) drawn from ν_X, every right side read at
// round k, and Y mirroring X:
//   μ        ∝ μ · exp(−η G)
//   λ_X(y|X) ∝ λ_X(y|X) · exp(−η_X α_X(X,X′,y))
//   α_X      ← clip(α_X − β_X [Σ_{y′} μ − 1{(x,x′) = (X,X′)} λ_X(y|x)])
//   V        ← clip(V − β [ν_μ − γ Σ_ŝ μ(ŝ,·) − h·1{start}])
// A minibatch averages the sampled terms. The duals are stored times h = 1 − γ, so that no
// discount can make them overflow.
#pragma once

#include <cstdint>
#include <span>

#include "src/somcot/factors.hpp"
#include "src/somcot/plan.hpp"

namespace couplet::somcot {

/// The variables other than μ, or their sums over rounds.
template <class Block>
struct SmallVariables {
  explicit SmallVariables(const PairGrid& shape) : dual(shape), lambda{dual.pair, dual.pair} {}

  Tables<Block> dual;  ///< h α_X and h α_Y in `step`, and h V in `pair`
  BySide<Matrix<Block>> lambda;
};

template <class Arithmetic>
class Iteration {
 public:
  using Block = typename Arithmetic::Block;
  using Number = typename Arithmetic::Number;

  /// Round 1: uniform laws and zero duals.
  Iteration(const Instance& instance, const Steps& steps, Arithmetic arithmetic)
      : arithmetic_(std::move(arithmetic)),
        shape_(instance.shape()),
        one_(arithmetic_.number(1)),
        discount_(arithmetic_.number(instance.discount())),
        decay_(arithmetic_.number(steps.decay)),
        eta_(arithmetic_.number(steps.mu / instance.h())),
        beta_(arithmetic_.number(steps.v * instance.h())),
        alpha_radius_(arithmetic_.number(kAlphaRadius)),
        v_radius_(arithmetic_.number(kVRadius)),
        logs_(shape_),
        marginals_(shape_),
        variables_(shape_),
        log_lambda_(variables_.lambda),
        cost_(logs_.pair),
        source_(logs_.pair),
        of_pair_(logs_.pair),
        row_(blocks_for<Block>(std::max(shape_.states[kX], shape_.states[kY])), 1) {
    for (std::size_t s = 0; s < shape_.pairs(); ++s) {
      at(cost_, s) = arithmetic_.number(Rational(instance.cost()[s] * instance.h()));
    }
    at(source_, instance.start()) = arithmetic_.number(instance.h());
    // The pairs that only fill up the last block carry no mass.
    for (std::size_t s = shape_.pairs(); s < cost_.rows() * kPairsIn<Block>; ++s) {
      for (std::size_t x = 0; x < shape_.states[kX]; ++x) {
        at(logs_.step[kX], s, x) = arithmetic_.number(times_power_of_two(-1, 1000));
      }
    }
    for (const std::size_t side : kSides) {
      side_eta_[side] = arithmetic_.number(steps.lambda[side] / instance.h());
      side_beta_[side] = arithmetic_.number(steps.alpha[side] * instance.h());
      for (std::size_t own = 0; own < shape_.states[side]; ++own) normalise_lambda(side, own);
    }
    arithmetic_.evaluate(logs_, marginals_);
  }

  /// From round k to round k + 1. It calls moved(b) as soon as α is new in block b, for several blocks at a time.
  template <class Moved>
  void advance(std::uint64_t k, std::span<const OccupancySample> samples, const Moved& moved) {
    const Number slowing = one_ / Arithmetic::square_root(one_ + decay_ * count(k));
    const Number eta = eta_ * slowing;
    const Number to_law = scale();
    arithmetic_.vectorised([&] {
      for (const std::size_t side : kSides) take_samples(side, samples, slowing);
      move_pairs(eta, to_law);
    });
    const auto update = [&](std::size_t b) {
      arithmetic_.vectorised([&] {
        move_steps(b, eta, to_law);
        moved(b);
      });
    };
    arithmetic_.evaluate(logs_, marginals_, std::cref(update));
  }

  [[nodiscard]] const Arithmetic& arithmetic() const { return arithmetic_; }
  [[nodiscard]] const ScaledMarginals<Block>& marginals() const { return marginals_; }
  [[nodiscard]] const SmallVariables<Block>& variables() const { return variables_; }
  /// 1 / marginals().mass.
  [[nodiscard]] Number scale() const { return one_ / marginals_.mass; }
  /// Once a round. The totals are complete only after `settle`.
  void add_mu_to(Matrix<Block>& totals) { arithmetic_.add_law(logs_, marginals_.mass, totals); }
  void settle(Matrix<Block>& totals) { arithmetic_.settle(totals); }

 private:
  [[nodiscard]] Number count(std::uint64_t k) const {
    if constexpr (std::is_same_v<Number, double>) {
      return static_cast<double>(k);
    } else {
      return arithmetic_.number(k);
    }
  }

  /// Moves λ, and turns the marginal into α's gradient by taking off the sampled term.
  void take_samples(std::size_t side, std::span<const OccupancySample> samples, const Number& slowing) {
    const Number eta = side_eta_[side] * slowing / count(samples.size());
    const Number share = marginals_.mass / count(samples.size());
    for (const OccupancySample& sample : samples) {
      const auto [own, next] = transition_of(sample, side);
      for (std::size_t other = 0; other < shape_.other_states(side); ++other) {
        const std::size_t s = shape_.pair(side, own, other);
        at(log_lambda_[side], s) -= eta * at(variables_.dual.step[side], s, next);
        at(marginals_.step[side], s, next) -= share * at(variables_.lambda[side], s);
      }
    }
    const bool every_row = samples.size() > shape_.states[side];
    for (std::size_t i = 0; i < std::min(samples.size(), shape_.states[side]); ++i) {
      normalise_lambda(side, every_row ? i : transition_of(samples[i], side)[0]);
    }
  }

  void normalise_lambda(std::size_t side, std::size_t own) {
    const std::size_t others = shape_.other_states(side);
    const auto logarithm = [&](std::size_t other) -> Number& {
      return at(log_lambda_[side], shape_.pair(side, own, other));
    };
    Number shift = logarithm(0);
    for (std::size_t other = 0; other < others; ++other) shift = Arithmetic::shift_for(shift, logarithm(other));
    for (std::size_t other = 0; other < others; ++other) at(row_, other) = logarithm(other) -= shift;
    for (std::size_t other = others; other % kPairsIn<Block> != 0; ++other) at(row_, other) = Number();
    for (std::size_t b = 0; b < blocks_for<Block>(others); ++b) row_(b, 0) = arithmetic_.weight(row_(b, 0));
    Number total{};
    for (std::size_t other = 0; other < others; ++other) total += at(row_, other);
    const Number scale = one_ / total;
    for (std::size_t other = 0; other < others; ++other) {
      at(variables_.lambda[side], shape_.pair(side, own, other)) = at(row_, other) * scale;
    }
  }

  static Block clip(const Block& x, const Block& radius) { return min(max(x, Block() - radius), radius); }

  /// Moves C and V.
  void move_pairs(const Number eta, const Number to_law) {
    for (std::size_t b = 0; b < cost_.rows(); ++b) {
      Block& v = variables_.dual.pair(b, 0);
      of_pair_(b, 0) = v - cost_(b, 0);
      logs_.pair(b, 0) = logs_.pair(b, 0) - v * (eta * discount_);
      const Block flow = (marginals_.state(b, 0) - marginals_.pair(b, 0) * discount_) * to_law - source_(b, 0);
      v = clip(v - flow * beta_, v_radius_);
    }
  }

  /// Moves A, B and α in one block.
  void move_steps(std::size_t b, const Number eta, const Number to_law) {
    const Block radius = alpha_radius_;
    for (const std::size_t side : kSides) {
      const Block of_pair = side == kX ? of_pair_(b, 0) : Block();
      const Number beta = to_law * side_beta_[side];
      const std::span<Block> logs = logs_.step[side].row(b);
      Block* alpha = variables_.dual.step[side].row(b).data();
      const Block* gradient = marginals_.step[side].row(b).data();
      for (std::size_t next = 0; next < logs.size(); ++next) {
        logs[next] += (alpha[next] + of_pair) * eta;
        alpha[next] = clip(alpha[next] - gradient[next] * beta, radius);
      }
    }
  }

  Arithmetic arithmetic_;
  PairGrid shape_;
  Number one_;
  Number discount_;
  Number decay_;
  Number eta_;   ///< η/h
  Number beta_;  ///< βh
  Number alpha_radius_;
  Number v_radius_;
  BySide<Number> side_eta_{};
  BySide<Number> side_beta_{};
  Tables<Block> logs_;  ///< of A, B and C
  ScaledMarginals<Block> marginals_;
  SmallVariables<Block> variables_;
  BySide<Matrix<Block>> log_lambda_;
  Matrix<Block> cost_;     ///< h c
  Matrix<Block> source_;   ///< h·1{start}
  Matrix<Block> of_pair_;  ///< G's terms in s alone, which go to A
  Matrix<Block> row_;      ///< room for one row of λ
};

}  // namespace couplet::somcot
