// SOMCOT's arithmetic in enclosures, whose exponents have room for any factor. The logarithms are never normalised, so
// a round widens them only by a step size times the widths of the gradients.
#pragma once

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
  [[nodiscard]] Interval weight(const Interval& x) const;

  template <class Body>
  static void vectorised(const Body& body) {
    body();
  }

  void evaluate(const Tables<Interval>& logs, ScaledMarginals<Interval>& marginals, const BlockUpdate& update = {});
  void add_law(const Tables<Interval>& logs, const Interval& mass, Matrix<Interval>& totals);
  static void settle(Matrix<Interval>& /*totals*/) {}

 private:
  [[nodiscard]] double nanoseconds_per_product() const;

  Factors<Interval> factors_;
  Bits precision_;
};

}  // namespace couplet::somcot
