// Keeps the Plays of an enclosed run. The gradients are taken afresh from the Lagrangian, not from the updates, so a
// regret bound fails if the iteration follows anything else.
#pragma once

#include "src/somcot/enclosures.hpp"
#include "src/somcot/run.hpp"
#include "src/somcot/totals.hpp"

namespace couplet::somcot {

/// ν(x, x′) for each side: the true one, or the frequencies in one round's samples.
using TransitionWeights = BySide<Matrix<Interval>>;

inline TransitionWeights true_weights(const Instance& instance, Bits precision) {
  TransitionWeights weights;
  for (const std::size_t side : kSides) {
    const Matrix<Rational> nu = instance.nu(side);
    weights[side] = tabulate(nu.rows(), nu.columns(),
                             [&](std::size_t x, std::size_t next) { return Interval(nu(x, next), precision); });
  }
  return weights;
}

inline TransitionWeights sampled_weights(const PairGrid& shape, std::span<const OccupancySample> samples,
                                         Bits precision) {
  const Interval share(fraction(1, samples.size()), precision);
  TransitionWeights weights;
  for (const std::size_t side : kSides) {
    weights[side] = Matrix<Interval>(shape.states[side], shape.states[side]);
    for (const OccupancySample& sample : samples) {
      const auto [own, next] = transition_of(sample, side);
      weights[side](own, next) += share;
    }
  }
  return weights;
}

class PlayRecorder {
 public:
  /// The instance must outlive it.
  PlayRecorder(const Instance& instance, Bits precision)
      : instance_(&instance), discount_(instance.discount(), precision), h_(instance.h(), precision) {
    const PairGrid& shape = instance.shape();
    for (const Rational& cost : instance.cost()) cost_.emplace_back(cost, precision);
    plays_.v.gradients = Matrix<Interval>(shape.pairs(), 1);
    for (const std::size_t side : kSides) {
      plays_.lambda[side].gradients = Matrix<Interval>(shape.states[side], shape.other_states(side));
      plays_.alpha[side].gradients = Matrix<Interval>(shape.pairs(), shape.states[side]);
    }
  }

  /// Counts the iteration's current round.
  void add(const Iteration<Enclosures>& iteration, const TransitionWeights& nu) {
    const Interval scale = iteration.scale();
    for (std::size_t s = 0; s < cost_.size(); ++s) {
      const Interval state = scale * iteration.marginals().state(s, 0);
      const Interval v = iteration.variables().dual.pair(s, 0) / h_;
      Interval flow = state - discount_ * scale * iteration.marginals().pair(s, 0);
      plays_.mu.loss += state * cost_[s] - flow * v;
      if (s == instance_->start()) flow -= h_;
      plays_.v.gradients(s, 0) += flow;
      plays_.v.loss += flow * v;
    }
    for (const std::size_t side : kSides) add_side(iteration, side, nu[side]);
  }

  /// G is affine in the duals, so the sum of μ's gradients comes from their totals.
  [[nodiscard]] Plays plays(const Totals<Interval>& totals) const {
    const PairGrid& shape = instance_->shape();
    const Tables<Interval>& dual = totals.variables.dual;
    const Interval rounds(totals.rounds, h_.precision());
    Plays result = plays_;
    result.mu.gradients = tabulate(shape.pairs(), shape.pairs(), [&](std::size_t s, std::size_t next) {
      const Interval alphas = dual.step[kX](s, shape.state(kX, next)) + dual.step[kY](s, shape.state(kY, next));
      return rounds * cost_[s] + (discount_ * dual.pair(next, 0) - dual.pair(s, 0) - alphas) / h_;
    });
    return result;
  }

 private:
  void add_side(const Iteration<Enclosures>& iteration, std::size_t side, const Matrix<Interval>& nu) {
    const PairGrid& shape = instance_->shape();
    const Interval scale = iteration.scale();
    for (std::size_t s = 0; s < shape.pairs(); ++s) {
      const std::size_t own = shape.state(side, s);
      const Interval& lambda = iteration.variables().lambda[side](s, 0);
      for (std::size_t next = 0; next < shape.states[side]; ++next) {
        const Interval alpha = iteration.variables().dual.step[side](s, next) / h_;
        const Interval marginal = scale * iteration.marginals().step[side](s, next);
        const Interval violation = marginal - nu(own, next) * lambda;
        plays_.mu.loss -= marginal * alpha;
        plays_.alpha[side].gradients(s, next) += violation;
        plays_.alpha[side].loss += violation * alpha;
        const Interval pull = nu(own, next) * alpha;
        plays_.lambda[side].gradients(own, shape.state(1 - side, s)) += pull;
        plays_.lambda[side].loss += pull * lambda;
      }
    }
  }

  const Instance* instance_;
  Interval discount_;
  Interval h_;
  std::vector<Interval> cost_;
  Plays plays_;
};

}  // namespace couplet::somcot
