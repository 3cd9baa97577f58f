// A coupling kernel, kept as one transport basis for each node of the pair graph and improved sweep by sweep.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "src/distance/pair_graph.hpp"
#include "src/distance/sparse_rows.hpp"
#include "src/transport/transport.hpp"

namespace couplet::bicausal {

class Policy {
 public:
  /// Called for a pair with Σ τ·values = total / denominator, on any thread. It may overwrite the other two.
  using Visit = std::function<void(std::size_t node, Integer& total, const Integer& denominator, Integer& scratch)>;

  /// Settles the pairs whose distance needs no arithmetic. It is 0 on the zero set: the largest set of zero-cost pairs
  /// each of which has a coupling inside the set. A first difference is 1 where the chains differ and, at the discount
  /// 1, wherever no path leads to the zero set. Settled pairs keep their couplings for good, and sweeps pass them over.
  Policy(const PairGraph& graph, const Rational& discount);

  [[nodiscard]] bool is_zero(std::size_t node) const { return standing_[node] == Standing::zero; }
  [[nodiscard]] bool is_one(std::size_t node) const { return standing_[node] == Standing::one; }
  [[nodiscard]] bool is_open(std::size_t node) const { return standing_[node] == Standing::open; }
  [[nodiscard]] std::size_t open_pairs() const {
    return std::count(standing_.begin(), standing_.end() - 1, Standing::open);
  }

  /// Gives every node a coupling that is exactly optimal for `values`. Returns how many pairs' changed.
  /// With `roughly`, the pairs' couplings are only near the optimum. The start's is optimal.
  std::size_t improve(const std::vector<Integer>& values, const Visit& visit, bool roughly = false);
  /// Whether that saves much.
  [[nodiscard]] bool has_large_transports() const { return has_large_transports_; }
  /// Keeps the couplings.
  void evaluate(const std::vector<Integer>& values, const Visit& visit);
  /// Σ τ·values for the coupling of the start laws.
  [[nodiscard]] Rational at_start(const std::vector<Integer>& values) const;

  /// The memory of the pairs, their trees and a linear system in doubles on them.
  [[nodiscard]] double bytes() const;
  [[nodiscard]] std::size_t improvements() const { return improvements_; }
  [[nodiscard]] std::span<const Cell> tree(std::size_t node) const;
  /// The kernel in doubles, with no mass in the rows of settled pairs.
  [[nodiscard]] const SparseRows<double>& approximate_rows() const { return rows_; }
  /// A node's coupling, as a law on nodes.
  [[nodiscard]] SparseLaw coupling(std::size_t node) const;
  /// The couplings of all pairs; without `settled`, of the open ones. The other rows are empty.
  [[nodiscard]] std::vector<SparseLaw> exact_rows(bool settled) const;

 private:
  enum class Standing : std::uint8_t { open, zero, one };
  struct Workspace;

  void lay_out();
  void find_zero_set();
  void find_certain_differences();
  bool couples_inside_zero_set(std::size_t node, bool with_tree, Workspace& space);
  bool optimise(std::size_t node, const std::vector<double>& coarse, Workspace& space);
  std::size_t sweep(const std::vector<Integer>& values, const Visit& visit,
                    const std::function<bool(std::size_t, Workspace&)>& prepare);
  [[nodiscard]] SparseLaw coupling(std::size_t node, Transport& transport) const;
  std::span<Cell> writable_tree(std::size_t node);

  const PairGraph& graph_;
  SparseRows<double> rows_;  ///< an entry for each cell of each pair's tree
  std::vector<Cell> cells_;
  std::vector<Cell> start_cells_;
  std::vector<Standing> standing_;
  std::vector<std::size_t> batches_;  ///< where each run of pairs that shares a workspace begins, and the last ends
  std::size_t largest_tree_ = 0;
  bool has_large_transports_ = false;
  std::size_t improvements_ = 0;
  double cell_count_ = 0;
  double operations_ = 0;
};

struct Policy::Workspace {
  Transport transport;
  CellCosts costs;
  const IntegerLaw* p = nullptr;  ///< the laws for which `costs` were gathered
  const IntegerLaw* q = nullptr;
};

}  // namespace couplet::bicausal
