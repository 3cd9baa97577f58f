// The pairs of states that some coupling reaches. The successors of (x, y) are all of supp P_X(·|x) × supp P_Y(·|y);
// they are looked up when needed and never stored, as dense chains have n²m² of them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "src/distance/problem.hpp"
#include "src/transport/integer_law.hpp"

namespace couplet::bicausal {

/// Whether c(x, y) > 0.
bool differ_at(const DistanceProblem& problem, std::size_t x, std::size_t y);

/// Whether the chains differ at this pair and only the first difference counts. Such a pair has no successors.
inline bool ends_at(const DistanceProblem& problem, std::size_t x, std::size_t y) {
  return problem.metric == Metric::first_difference && differ_at(problem, x, y);
}

/// A number for each pair, at first kNone: in an array while all pairs fit one, and otherwise hashed.
class PairTable {
 public:
  PairTable(std::size_t x_states, std::size_t y_states);

  std::uint32_t& operator[](StatePair pair) { return array_.empty() ? insert(key(pair)) : array_[key(pair)]; }
  [[nodiscard]] std::uint32_t at(StatePair pair) const { return array_.empty() ? find(key(pair)) : array_[key(pair)]; }

 private:
  [[nodiscard]] std::uint64_t key(StatePair pair) const { return pair.x * y_states_ + pair.y; }
  [[nodiscard]] std::uint32_t find(std::uint64_t key) const;
  std::uint32_t& insert(std::uint64_t key);

  std::uint64_t y_states_;
  std::vector<std::uint32_t> array_;
  std::unordered_map<std::uint64_t, std::uint32_t> hashed_;
};

inline constexpr double kBytesPerPair = 500;

/// Throws LimitError, naming `what`, unless a solver has room for so many pairs.
void require_room_for_pairs(double count, std::string_view what = "the distance");

/// The pairs that the start reaches, or nothing if counting them would take more than about a second.
std::optional<double> count_reachable_pairs(const DistanceProblem& problem);

/// Its nodes are the pairs in increasing order, and then the start, whose two laws are the start laws.
class PairGraph {
 public:
  /// The problem must outlive it.
  PairGraph(const DistanceProblem& problem, bool all_pairs);

  [[nodiscard]] std::size_t size() const { return pairs_.size(); }
  [[nodiscard]] std::size_t start() const { return pairs_.size(); }
  [[nodiscard]] const std::vector<StatePair>& pairs() const { return pairs_; }
  /// It may be kept in `room`.
  const Rational& cost(std::size_t node, Rational& room) const;
  [[nodiscard]] bool has_cost(std::size_t node) const { return differ_at(problem_, pairs_[node].x, pairs_[node].y); }
  [[nodiscard]] bool ends(std::size_t node) const { return ends_at(problem_, pairs_[node].x, pairs_[node].y); }
  [[nodiscard]] Metric metric() const { return problem_.metric; }
  [[nodiscard]] bool starts_independently() const { return problem_.start_coupling == StartCoupling::independent; }

  /// Each chain's rows.
  [[nodiscard]] std::span<const IntegerLaw> x_rows() const { return {x_laws_.data(), x_laws_.size() - 1}; }
  [[nodiscard]] std::span<const IntegerLaw> y_rows() const { return {y_laws_.data(), y_laws_.size() - 1}; }
  [[nodiscard]] const IntegerLaw& x_law(std::size_t node) const {
    return node == start() ? x_laws_.back() : x_laws_[pairs_[node].x];
  }
  [[nodiscard]] const IntegerLaw& y_law(std::size_t node) const {
    return node == start() ? y_laws_.back() : y_laws_[pairs_[node].y];
  }

  /// The node of a pair, or kNone if it is not in the graph.
  [[nodiscard]] std::uint32_t node(StatePair pair) const { return nodes_.at(pair); }
  /// Lists the successors of a node, row by row.
  void list_successors(std::size_t node, std::vector<std::uint32_t>& successors) const;

 private:
  void add(StatePair pair);
  void add_all(const std::vector<std::uint32_t>& xs, const std::vector<std::uint32_t>& ys);
  void sort_pairs();
  void close_under_successors();

  const DistanceProblem& problem_;
  std::vector<IntegerLaw> x_laws_;  ///< the rows, and then the start law
  std::vector<IntegerLaw> y_laws_;
  PairTable nodes_;
  std::vector<StatePair> pairs_;
};

}  // namespace couplet::bicausal
