// The laws that the rows of two chains may be, on the states that their starts may reach.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "src/distance/confidence.hpp"
#include "src/transport/transport.hpp"

namespace couplet::bicausal {

/// A κ with N κ ≥ ln(1/risk) + Σ N(i) ln F(i) − ln M, and a millionth to spare, for N visits with the frequencies F.
/// M is the mean of the likelihoods under the Dirichlet laws of weight 1 and 1/k on the k possible successors. Then
/// KL(F‖P) ever exceeds κ with a probability of at most `risk`.
Rational confidence_radius(const SparseLaw& frequencies, std::uint64_t visits, std::size_t possible,
                           const Rational& risk);

/// A known law; or the laws P with KL(centre‖P) ≤ radius on a set of possible successors; or, with no centre, all laws
/// on that set.
struct Ball {
  explicit Ball(const SparseLaw& law);

  [[nodiscard]] bool is_known() const { return possible == kNone; }
  [[nodiscard]] bool is_free() const { return centre.size() == 0; }

  IntegerLaw centre;
  std::vector<double> masses;      ///< of the centre, roughly
  std::uint32_t possible = kNone;  ///< an index into Balls::successor_sets
  Rational radius;
  double rough_radius = 0;
};

/// One chain. Its reachable states are numbered again, in the same order.
struct Balls {
  Balls(const Chain& chain, const Rational& risk_per_row);

  [[nodiscard]] std::size_t size() const { return states.size(); }
  [[nodiscard]] const Ball& start() const { return rows.back(); }

  std::vector<std::uint32_t> states;  ///< the chain's own numbers
  std::vector<Ball> rows;             ///< and then the start law
  std::vector<std::vector<std::uint32_t>> successor_sets;
  std::vector<Rational> radii;  ///< of every state of the chain, reachable or not
};

/// The rows that are logged or were never seen.
std::size_t uncertain_rows(const Chain& chain);

/// A table on the pairs, with its maxima over the sets of possible successors.
class PairValues {
 public:
  PairValues(const std::array<Balls, 2>& chains, Matrix<std::int64_t> values);

  [[nodiscard]] const Matrix<std::int64_t>& values() const { return values_; }
  /// For each state of the other chain, the maximum over the possible successors of an uncertain row of this side.
  [[nodiscard]] std::span<const std::int64_t> maxima(std::size_t side, const Ball& row) const {
    return maxima_.at(side).row(row.possible);
  }
  /// The maximum over the possible successors of two uncertain rows.
  [[nodiscard]] std::int64_t maximum(const Ball& p, const Ball& q) const { return of_both_(p.possible, q.possible); }

 private:
  Matrix<std::int64_t> values_;
  std::array<Matrix<std::int64_t>, 2> maxima_;
  Matrix<std::int64_t> of_both_;
};

/// For any two laws in the balls, the table's mean under some coupling of them is at most this; and under every
/// coupling, if the step has no cells. `plan` holds the flows of its cells. A step that proves nothing is a
/// logic_error.
Rational exact_bracket(const PairValues& table, const Ball& p, const Ball& q, const ConfidenceProof::Step& step,
                       const Transport& plan);

}  // namespace couplet::bicausal
