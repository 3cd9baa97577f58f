// Two Markov chains, a cost and a discount, exactly as their author meant them. The readers and the generators
// establish everything that the comments below say; the solvers rely on it.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "src/numeric/matrix.hpp"
#include "src/transport/sparse_law.hpp"

namespace couplet {

struct Chain {
  std::size_t states = 0;
  /// P(·|x) for each state x. No rows at all: only the number of states is known.
  /// An empty row: a logged state that was never seen to leave, and that the start does not reach.
  std::vector<SparseLaw> rows{};
  SparseLaw start{};
  bool empirical = false;            ///< the rows are frequencies of logged transitions
  std::vector<std::string> names{};  ///< empty unless the user's files name the states

  /// Empty unless the counts of a log are known. Then x was seen to move to x′ exactly visits[x] · P(x′|x) times.
  /// A row with no visits is either empty, and may be any law, or known for certain, as that of an absorbing state is.
  std::vector<std::uint64_t> visits{};
  /// Empty, or for each state of a logged chain the successors that are possible: at least one, in increasing order,
  /// and among them all those of its row. If it is empty, every state is possible.
  std::vector<std::vector<std::size_t>> support{};

  [[nodiscard]] bool has_kernel() const { return !rows.empty(); }
};

/// c(x, y) = |r_X(x) − r_Y(y)|.
struct RewardCost {
  std::vector<Rational> x;
  std::vector<Rational> y;
};

/// c(x, y) = 0 if the two states have the same class, else 1. A class stands for a set of labels.
struct LabelCost {
  std::vector<std::size_t> x;
  std::vector<std::size_t> y;
};

/// A matrix has entries ≥ 0.
using Cost = std::variant<Matrix<Rational>, RewardCost, LabelCost>;

inline Rational cost_at(const Cost& cost, std::size_t x, std::size_t y) {
  if (const auto* rewards = std::get_if<RewardCost>(&cost)) return abs(rewards->x[x] - rewards->y[y]);
  if (const auto* labels = std::get_if<LabelCost>(&cost)) return labels->x[x] == labels->y[y] ? 0 : 1;
  return std::get<Matrix<Rational>>(cost)(x, y);
}

enum class StartCoupling : std::uint8_t { optimal, independent };

enum class Metric : std::uint8_t {
  discounted_sum,    ///< the least mean of (1 − γ) Σ γ^t c(X_t, Y_t)
  first_difference,  ///< the least mean of γ^T, for the first T with c(X_T, Y_T) = 1. Every cost is 0 or 1
};

struct DistanceProblem {
  Chain x;
  Chain y;
  Cost cost;
  Rational discount;  ///< 0 < γ < 1, or γ = 1 for the first difference
  StartCoupling start_coupling = StartCoupling::optimal;
  Metric metric = Metric::discounted_sum;

  std::vector<std::string> adjustments{};  ///< one sentence for each change made in reading it
};

struct StatePair {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  auto operator<=>(const StatePair&) const = default;
};

/// A Markovian coupling of two chains is itself a chain, whose states are pairs.
/// State k of `chain` is pairs[k]. Its row couples P_X(·|x) with P_Y(·|y), and its start couples the two starts.
struct CouplingKernel {
  std::vector<StatePair> pairs;  ///< in increasing order
  Chain chain;
};

/// One round's draws: (X, X′) from ν_X and (Y, Y′) from ν_Y.
struct OccupancySample {
  std::uint32_t x = 0;
  std::uint32_t x_next = 0;
  std::uint32_t y = 0;
  std::uint32_t y_next = 0;
  bool operator==(const OccupancySample&) const = default;
};

}  // namespace couplet
