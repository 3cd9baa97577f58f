// The transport simplex, over machine integers or long ones.
//
// With n rows and K = 2^perturbation_bits(n) > 2n, it ships K·supply + 1 from each row and K·demand to each column,
// with n more to the last. No proper set of rows and columns then balances, so every edge of a basis carries a positive
// flow and every pivot lowers the cost: it cannot cycle. A flow differs from K times that of the true masses by at
// most n, so the basis is feasible for them too.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "src/base/execution.hpp"
#include "src/transport/spanning_tree.hpp"

namespace couplet::bicausal {

constexpr unsigned perturbation_bits(std::size_t rows) { return static_cast<unsigned>(std::bit_width(2 * rows)); }

inline void subtract_if(bool wanted, std::int64_t& from, std::int64_t x) { from -= x & -std::int64_t{wanted}; }
inline void subtract_if(bool wanted, Integer& from, const Integer& x) {
  if (wanted) from -= x;
}

template <class Flow>
class TransportSimplex {
 public:
  /// Starts a problem with no tree. set_mass(node, flow) sets each node's mass: positive, and balanced overall.
  template <class SetMass>
  void pose(std::size_t rows, std::size_t columns, SetMass set_mass) {
    tree_.clear(rows, columns);
    if (flow_.size() <= rows + columns) flow_.resize(rows + columns + 1);
    const unsigned bits = perturbation_bits(rows);
    for (std::size_t node = 0; node < rows + columns; ++node) {
      set_mass(node, flow_[node]);
      flow_[node] <<= bits;
      if (node < rows) ++flow_[node];
    }
    flow_[rows + columns - 1] += static_cast<std::uint32_t>(rows);
  }

  /// Ships all it can along each cell in turn. A feasible tree that is listed leaves first comes back whole.
  void ship_along(std::span<const Cell> cells) {
    const std::uint32_t n = tree_.rows();
    for (const Cell cell : cells) {
      // Only open nodes have every bit of their parent set.
      if ((tree_.parent(cell.row) & tree_.parent(n + cell.column)) == kNone) ship(cell.row, n + cell.column);
    }
  }

  /// Completes the tree: each row ships to its cheapest open columns.
  void ship_cheaply(const double* costs) {
    const std::uint32_t n = tree_.rows();
    partners_.clear();
    for (std::uint32_t column = 0; column < tree_.columns(); ++column) {
      if (is_open(n + column)) partners_.push_back(column);
    }
    for (std::uint32_t row = 0; row < n; ++row) {
      const double* own = costs + tree_.position({row, 0});
      while (is_open(row)) {
        const auto cheapest = std::ranges::min_element(partners_, {}, [&](std::uint32_t j) { return own[j]; });
        ship(row, n + *cheapest);
        if (!is_open(n + *cheapest)) partners_.erase(cheapest);
      }
    }
  }

  /// Pivots on `first`, if given, and then until no reduced cost is below −margin. Returns whether it pivoted.
  bool optimise(const double* costs, double margin, Cell first = {}) {
    tree_.set_costs(costs);
    Cell entering = first ? first : tree_.find_entering(margin);
    if (!entering) return false;
    tree_.open();
    for (std::size_t pivots = 1; entering; entering = tree_.find_entering(margin), ++pivots) {
      pivot(entering);
      if (pivots % 1024 == 0) throw_if_interrupted();
    }
    tree_.close();
    return true;
  }

  [[nodiscard]] const SpanningTree& tree() const { return tree_; }

  /// The flows of the true masses, leaves first.
  void write_flows(std::vector<Flow>& flows) const {
    const std::span<const std::uint32_t> order = tree_.leaves_first();
    if (flows.size() < order.size()) flows.resize(order.size());
    const unsigned bits = perturbation_bits(tree_.rows());
    for (std::size_t k = 0; k < order.size(); ++k) {
      flows[k] = flow_[order[k]];
      flows[k] += tree_.rows();
      flows[k] >>= bits;
    }
  }

 private:
  [[nodiscard]] bool is_open(std::uint32_t node) const { return tree_.parent(node) == kNone; }

  /// The node with less left is used up, and hangs from the other. Only the last two tie, so the root is a column.
  void ship(std::uint32_t row, std::uint32_t column) {
    const bool column_is_child = flow_[column] < flow_[row];
    subtract_if(column_is_child, flow_[row], flow_[column]);
    subtract_if(!column_is_child, flow_[column], flow_[row]);
    tree_.attach(row, column, column_is_child);
  }

  /// Around the cycle the edges gain and lose in turn. The entering one gains, and its spare node is only a place to
  /// add to.
  void pivot(Cell entering) {
    const SpanningTree::Cycle cycle = tree_.find_cycle(entering);
    Flow* const flows = flow_.data();
    const std::size_t first_loser = 1 - cycle.spare % 2;
    std::size_t leaving = first_loser;
    Flow step = flows[cycle.nodes[leaving]];
    for (std::size_t place = first_loser; place < cycle.nodes.size(); place += 2) {
      const Flow& flow = flows[cycle.nodes[place]];
      leaving ^= (leaving ^ place) & -static_cast<std::size_t>(flow < step);  // with no branch
      step = std::min(step, flow);
    }
    flows[cycle.nodes[cycle.spare]] = 0;
    const std::array<Flow, 2> changes = {-step, step};
    using std::swap;
    tree_.exchange(
        entering, cycle, leaving,
        [&](std::size_t place) { flows[cycle.nodes[place]] += changes[(place ^ first_loser) % 2]; },
        [&](std::uint32_t node) { swap(step, flows[node]); });
  }

  SpanningTree tree_;
  std::vector<Flow> flow_;  ///< on the edge above a node, or what the node has left while it has none
  std::vector<std::uint32_t> partners_;
};

}  // namespace couplet::bicausal
