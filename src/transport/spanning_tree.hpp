// A basis of a transport problem: a spanning tree on its n rows (nodes 0 … n − 1) and m columns (nodes n … n + m − 1),
// with the potentials that price the other cells. It knows nothing of masses. The root is a column, and a row's
// potential is read off its parent's, so an exchange costs nothing for the rows that it only carries along.
//
// Costs are whole numbers held in doubles. They are at most 2^cost_bits(n + m) in size, so every sum here is exact.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "src/transport/integer_law.hpp"

namespace couplet::bicausal {

/// By default, none.
struct Cell {
  std::uint32_t row = kNone;
  std::uint32_t column = kNone;
  explicit operator bool() const { return row != kNone; }
};

constexpr Bits cost_bits(std::size_t nodes) { return 52 - static_cast<Bits>(std::bit_width(nodes)); }

class SpanningTree {
 public:
  /// The cycle that a cell closes: the nodes below its edges, in order. The cell's own is the spare node n + m, which
  /// has the path up from the cell's row after it, and that from its column before it.
  struct Cycle {
    std::span<const std::uint32_t> nodes;
    std::size_t spare;  ///< its place
  };

  /// Starts again with no edges.
  void clear(std::size_t rows, std::size_t columns);
  /// Joins two nodes that have no parent yet. The one that is used up, and has all its children, becomes the child.
  void attach(std::uint32_t row, std::uint32_t column, bool column_is_child) {
    const std::uint32_t all = -static_cast<std::uint32_t>(column_is_child);  // a branch could not be predicted
    parent_[row] = column | all;
    parent_[column] = row | ~all;
    order_[edges_++] = (row & ~all) | (column & all);
  }

  [[nodiscard]] std::uint32_t rows() const { return rows_; }
  [[nodiscard]] std::uint32_t columns() const { return columns_; }
  [[nodiscard]] bool is_complete() const { return edges_ == std::size_t{rows_} + columns_ - 1; }
  [[nodiscard]] std::uint32_t parent(std::uint32_t node) const { return parent_[node]; }
  /// Every node but the root, each before its parent.
  [[nodiscard]] std::span<const std::uint32_t> leaves_first() const { return {order_.data(), edges_}; }
  [[nodiscard]] Cell cell_above(std::uint32_t node) const {
    const std::uint32_t above = parent_[node];
    const std::uint32_t row = node < above ? node : above;
    return {row, (node ^ above ^ row) - rows_};
  }
  [[nodiscard]] std::size_t position(Cell cell) const { return std::size_t{cell.row} * columns_ + cell.column; }

  /// Prices against these costs from now on. They go row by row, and an infinite one bars a cell outside the tree.
  void set_costs(const double* costs);
  /// A cell whose reduced cost is below −margin, if there is one: the best in the next block of rows that has any.
  Cell find_entering(double margin);
  /// Lists the cells outside the tree whose reduced cost is at most `margin`.
  void list_doubtful(double margin, std::vector<Cell>& cells) const;

  /// The most promising cells, in an order in which to fill them for other masses: by a blend of cost and reduced cost.
  [[nodiscard]] std::vector<Cell> ranked_cells() const;

  // Edges may be exchanged between `open` and `close`, and meanwhile leaves_first is out of date.
  void open();
  Cycle find_cycle(Cell cell);
  /// Adds `cell` and drops the edge at the place `leaving` of its cycle. It calls visit(place) for the whole cycle, and
  /// then turn(node) from beside the spare node to the leaving one: each takes the edge of the one before.
  template <class Visit, class Turn>
  void exchange(Cell cell, Cycle cycle, std::size_t leaving, Visit visit, Turn turn);
  void close();

 private:
  [[nodiscard]] double row_potential(std::uint32_t row) const {
    return costs_[position({row, parent_[row] - rows_})] - potential_[parent_[row]];
  }
  [[nodiscard]] double reduced_cost(Cell cell) const {
    return costs_[position(cell)] - potential_[rows_ + cell.column] - row_potential(cell.row);
  }
  template <class Lanes>
  Cell price_in(double margin);

  std::uint32_t rows_ = 0;
  std::uint32_t columns_ = 0;
  std::uint32_t next_row_ = 0;
  std::uint32_t rows_per_block_ = 0;
  std::size_t edges_ = 0;
  const double* costs_ = nullptr;
  std::vector<std::uint32_t> parent_;
  std::vector<std::uint32_t> order_;
  std::vector<double> potential_;  ///< a + b is the cost on every edge. Exchanges keep only the columns' up to date
  /// While it is open: for each node, `words_` words with a bit for each column in its subtree.
  std::vector<std::uint64_t> below_;
  std::uint32_t words_ = 0;
  std::vector<std::uint32_t> scratch_;
};

// The subtree below the leaving edge moves from one side of the cycle to the other. It will hang from the cell, so each
// node on the way from there keeps all of it but what was below the one before.
template <class Visit, class Turn>
void SpanningTree::exchange(Cell cell, Cycle cycle, std::size_t leaving, Visit visit, Turn turn) {
  const std::ptrdiff_t way = 1 - 2 * static_cast<std::ptrdiff_t>(leaving < cycle.spare);
  const double change = reduced_cost(cell) * static_cast<double>(-way);
  const std::uint32_t* const spare = &cycle.nodes[cycle.spare];
  std::uint32_t above = cell.row + (rows_ + cell.column - cell.row) * static_cast<std::uint32_t>(way > 0);
  const std::size_t words = words_;
  for (std::size_t w = 0; w < words; ++w) {
    std::uint64_t* const word = &below_[w];
    const std::uint64_t moved = word[cycle.nodes[leaving] * words];
    for (std::size_t place = 0; place < cycle.nodes.size(); ++place) {
      word[cycle.nodes[place] * words] ^= moved;
      if (w == 0) visit(place);
    }
    std::uint64_t before = moved;
    for (const std::uint32_t* node = spare; node != &cycle.nodes[leaving];) {
      node += way;
      std::swap(before, word[*node * words]);
      if (w > 0) continue;
      parent_[*node] = std::exchange(above, *node);
      turn(*node);
    }
    double* const potentials = &potential_[rows_ + 64 * w];
    for (std::uint64_t left = moved; left != 0; left &= left - 1) potentials[std::countr_zero(left)] += change;
  }
}

}  // namespace couplet::bicausal
