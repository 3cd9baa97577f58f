// The sums of the iterates over rounds, and the exact point that stands for their average.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>

#include "src/base/execution.hpp"
#include "src/somcot/iteration.hpp"

namespace couplet::somcot {

/// result ← x · 2^bits, cut to a whole number.
inline void set_whole_part(Integer& result, double x, Bits bits) {
  mpz_set_d(gmp(result), x * std::ldexp(1.0, static_cast<int>(bits)));
}
inline void set_whole_part(Integer& result, const Interval& x, Bits bits) {
  mpfr_get_z(gmp(result), times_power_of_two(midpoint(x), bits).lo(), MPFR_RNDZ);
}
template <class Number>
Integer whole_part(const Number& x, Bits bits) {
  Integer result;
  set_whole_part(result, x, bits);
  return result;
}

/// Changes the largest of the weights so that they sum to `total`, which they miss only by rounding errors.
inline void make_sum(std::span<Integer> weights, const Integer& total) {
  Integer missing = total;
  for (const Integer& weight : weights) missing -= weight;
  *std::ranges::max_element(weights) += missing;
}

template <class Block>
struct Totals {
  /// Unless `whole`, only ν_μ is summed, which is all that the estimate needs.
  Totals(const PairGrid& sizes, bool whole)
      : shape(sizes), variables(sizes), state(variables.dual.pair), mu(whole ? state.rows() : 0, sizes.pairs()) {}

  /// Adds the next round: the iteration's first as it stands, and after that the one to which these samples move it.
  template <class Arithmetic>
  void add_next(Iteration<Arithmetic>& iteration, std::span<const OccupancySample> samples) {
    const bool whole = mu.rows() > 0;
    const SmallVariables<Block>& now = iteration.variables();
    // α starts at 0, and is added while its block is in the cache.
    const auto add_alpha = [&](std::size_t b) {
      if (!whole) return;
      for (const std::size_t side : kSides) add(now.dual.step[side].row(b), variables.dual.step[side].row(b));
    };
    if (rounds > 0) iteration.advance(rounds, samples, add_alpha);
    ++rounds;
    if (whole) iteration.add_mu_to(mu);
    iteration.arithmetic().vectorised([&] {
      const auto scale = iteration.scale();
      for (std::size_t b = 0; b < state.rows(); ++b) state(b, 0) += iteration.marginals().state(b, 0) * scale;
      if (!whole) return;
      add(now.dual.pair.entries(), variables.dual.pair.entries());
      for (const std::size_t side : kSides) add(now.lambda[side].entries(), variables.lambda[side].entries());
    });
  }

  /// ν_μ̄ as whole numbers, read to `bits` binary places.
  [[nodiscard]] std::vector<Integer> state_weights(Bits bits) const {
    std::vector<Integer> weights;
    for (std::size_t s = 0; s < shape.pairs(); ++s) weights.push_back(whole_part(at(state, s), bits));
    return weights;
  }

  /// μ̄ and each row of λ̄ are exactly laws, and μ̄ has exactly the state weights, so a run's estimate does not depend
  /// on whether the whole was summed. The weights of an earlier average, if given as `room`, are written over.
  [[nodiscard]] Point average(const Rational& h, Bits bits, Matrix<Integer> room = {}) const {
    if (room.entries().empty()) room = Matrix<Integer>(shape.pairs(), shape.pairs());
    const std::vector<Integer> of_state = state_weights(bits);
    Point point{{std::move(room), std::reduce(of_state.begin(), of_state.end())},
                {conditional_average(kX, bits), conditional_average(kY, bits)},
                zero_dual(shape)};
    const Rational dual_unit = times_power_of_two(1 / (h * rounds), -bits);
    parallel_for(shape.pairs(), 50 * static_cast<double>(shape.pairs()), [&](std::size_t s) {
      for (std::size_t next = 0; next < shape.pairs(); ++next) {
        set_whole_part(point.mu.weights(s, next), at(mu, s, next), bits);
      }
      make_sum(point.mu.weights.row(s), of_state[s]);
      point.dual.v[s] = dual_unit * whole_part(at(variables.dual.pair, s), bits);
      for (const std::size_t side : kSides) {
        for (std::size_t next = 0; next < shape.states[side]; ++next) {
          point.dual.alpha[side](s, next) = dual_unit * whole_part(at(variables.dual.step[side], s, next), bits);
        }
      }
    });
    return point;
  }

  PairGrid shape;
  std::uint64_t rounds = 0;
  SmallVariables<Block> variables;
  Matrix<Block> state;
  Matrix<Block> mu;

 private:
  static void add(std::span<const Block> entries, std::span<Block> totals) {
    Block* sum = totals.data();
    for (const Block& entry : entries) *sum++ += entry;
  }

  [[nodiscard]] std::vector<Rational> conditional_average(std::size_t side, Bits bits) const {
    const Integer total = Integer(rounds) << bits;
    std::vector<Rational> lambda(shape.pairs());
    std::vector<Integer> row(shape.other_states(side));
    for (std::size_t own = 0; own < shape.states[side]; ++own) {
      for (std::size_t other = 0; other < row.size(); ++other) {
        row[other] = whole_part(at(variables.lambda[side], shape.pair(side, own, other)), bits);
      }
      make_sum(row, total);
      for (std::size_t other = 0; other < row.size(); ++other) {
        lambda[shape.pair(side, own, other)] = fraction(row[other], total);
      }
    }
    return lambda;
  }
};

}  // namespace couplet::somcot
