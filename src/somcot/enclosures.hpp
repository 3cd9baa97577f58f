// SOMCOT's arithmetic in enclosures, whose exponents have room for any factor. The logarithms are never normalised, so
// a round widens them only by a step size times the widths of the gradients.
#pragma once

#include <algorithm>

#include "src/base/execution.hpp"
#include "src/numeric/kernels/elementary.hpp"
#include "src/numeric/real.hpp"
#include "src/somcot/factors.hpp"

namespace couplet::somcot {

/// It has the operations of Doubles.
class Enclosures {
 public:
  using Block = Interval;
  using Number = Interval;

  Enclosures(const PairGrid& shape, Bits precision) : factors_(shape, 1), precision_(precision) {}

  [[nodiscard]] Interval number(const Real& x) const { return x.enclosure(precision_); }
  static Interval square_root(const Interval& x) { return sqrt(x); }
  static Interval shift_for(const Interval& x, const Interval& y) { return upper_end(max(x, y)); }

  template <class Body>
  static void vectorised(const Body& body) {
    body();
  }

  [[nodiscard]] Interval weight(const Interval& x) const {
    const Interval one(1, precision_);
    const Interval width = upper_end(x) - lower_end(x);
    if (!certainly_at_most(width, one) || approximate_log2(x) > 50 ||
        approximate_log2(lower_end(x)) < -static_cast<double>(precision_)) {
      return exp(with_precision(x, precision_));
    }
    // One exponential does, as e^w ≤ 1 + 2w for 0 ≤ w ≤ 1.
    return exponential(lower_bound(x), precision_) * hull(one, one + times_power_of_two(width, 1));
  }

  void evaluate(const Tables<Interval>& logs, ScaledMarginals<Interval>& marginals, const BlockUpdate& update = {}) {
    const std::size_t pairs = logs.pair.rows();
    const auto exponentials = static_cast<double>(1 + logs.step[kX].columns() + logs.step[kY].columns());
    parallel_for(pairs, 15 * exponentials * nanoseconds_per_product(), [&](std::size_t s) {
      if (update) update(s);
      for (const std::size_t side : kSides) {
        std::ranges::transform(logs.step[side].row(s), factors_.step(side, s, 0).begin(),
                               [&](const Interval& x) { return weight(x); });
      }
      factors_.pair(0, s) = weight(logs.pair(s, 0));
    });
    Matrix<Interval> arrivals(std::min(kEnclosedChunks, pairs), pairs);
    const std::size_t chunks = arrivals.rows();
    parallel_for(chunks, static_cast<double>(pairs * pairs) * nanoseconds_per_product(), [&](std::size_t chunk) {
      sweep(factors_, 0, pairs * chunk / chunks, pairs * (chunk + 1) / chunks, marginals, &arrivals(chunk, 0));
    });
    sum_up(arrivals, marginals);
  }

  void add_law(const Tables<Interval>& /*logs*/, const Interval& mass, Matrix<Interval>& totals) {
    parallel_for(totals.rows(), 3 * static_cast<double>(totals.columns()) * nanoseconds_per_product(),
                 [&](std::size_t s) {
                   std::size_t next = 0;
                   for (const Interval& a : factors_.step(kX, s, 0)) {
                     const Interval scaled = a / mass;
                     for (const Interval& b : factors_.step(kY, s, 0)) {
                       totals(s, next) += scaled * b * factors_.pair(0, next);
                       ++next;
                     }
                   }
                 });
  }

  static void settle(Matrix<Interval>& /*totals*/) {}

 private:
  static constexpr std::size_t kEnclosedChunks = 4;

  [[nodiscard]] double nanoseconds_per_product() const { return 100 + static_cast<double>(precision_) / 2; }

  Factors<Interval> factors_;
  Bits precision_;
};

}  // namespace couplet::somcot
