// SOMCOT's arithmetic in doubles. The logarithms of A, B and C grow without bound while μ stays tame, so each round
// shifts them into range. A block of pairs that no shift brings into range takes one exponential for each entry.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "src/numeric/real.hpp"
#include "src/somcot/factors.hpp"

namespace couplet::somcot {

/// The most rounds whose factors wait to be added to the totals.
inline constexpr std::size_t kMostRoundsWaiting = 16;

template <Instructions Set>
class Doubles {
 public:
  using Block = Lanes<Set>;
  using Number = double;

  /// add_law needs `keeps_factors`.
  explicit Doubles(const PairGrid& shape, bool keeps_factors = true);

  static double number(const Real& x) { return approximate(x); }
  static double square_root(double x) { return std::sqrt(x); }
  /// A number at or near the larger, by which to shift logarithms.
  static double shift_for(double x, double y) { return std::max(x, y); }
  /// e^x for x ≤ 0, kept clear of the subnormal numbers, which are slow.
  static Block weight(const Block& x) { return shifted_exp(max(x, -200.0)); }

  template <class Body>
  static void vectorised(const Body& body) {
    compiled_for<Set>(body);
  }

  /// Takes μ ∝ exp(logs.step[kX] + logs.step[kY] + logs.pair).
  void evaluate(const Tables<Block>& logs, ScaledMarginals<Block>& marginals, const BlockUpdate& update = {});
  /// Adds to `totals` the μ that was evaluated last, whose marginals had that mass. The totals take several rounds
  /// in one pass, so they are complete only after `settle`.
  void add_law(const Tables<Block>& logs, double mass, Matrix<Block>& totals);
  void settle(Matrix<Block>& totals);

  /// False if a block of the last μ needed an exponential for each entry.
  [[nodiscard]] bool is_factored() const { return std::ranges::count(is_factored_, 0) == 0; }

 private:
  void factor_arrivals(const Matrix<Block>& logs);
  bool factor_block(const Tables<Block>& logs, std::size_t b);
  void sweep_all(const Tables<Block>& logs, bool may_factor, ScaledMarginals<Block>& marginals,
                 const BlockUpdate& update);
  [[nodiscard]] double largest_logarithm(const Tables<Block>& logs) const;
  template <class Visit>
  void for_each_entry(const Tables<Block>& logs, std::size_t b, const Visit& visit) const;
  template <class Body>
  void for_each_chunk(const Body& body) const;

  PairGrid shape_;
  Factors<Block> factors_;
  std::size_t waiting_ = 0;            ///< the rounds in it that are not yet in the totals; the current one comes next
  BySide<std::vector<double>> moved_;  ///< what ln C hands to ln A for each x′, and to ln B for each y′
  std::vector<char> is_factored_;
  Matrix<Block> arrivals_;  ///< a row for each chunk of blocks, whose number depends only on the shape
  double log_mass_ = 0;     ///< roughly that of the next μ before it is scaled
};

}  // namespace couplet::somcot
