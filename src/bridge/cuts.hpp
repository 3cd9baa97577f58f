// The cuts of a spanning tree of p, on which the certificate of the optimum rests: see docs/mathematics/bridge.md.
// States are numbered rows first, and then columns. p has two limbs or more.
#pragma once

#include <optional>
#include <vector>

#include "src/numeric/positive_matrix.hpp"

namespace couplet::optimum {

/// It joins a row and a column. Its cut parts the child's subtree from the rest.
struct Edge {
  std::size_t child;
  std::size_t parent;

  [[nodiscard]] std::size_t row() const { return std::min(child, parent); }
  [[nodiscard]] std::size_t column(std::size_t rows) const { return std::max(child, parent) - rows; }
};

/// Leaves first: no child appears in a later edge.
using Forest = std::vector<Edge>;

/// A spanning tree of the nonzero entries of p, which are connected, with the largest exponents.
Forest heaviest_tree(const PositiveMatrix& p);

/// For each edge, given what each state sends out, what its row's side of the cut sends to the other.
std::vector<Integer> across_cuts(const Forest& tree, std::vector<Integer> sent);

/// For each edge e, what the centres of p carry from its row's side of the cut to the other, less what they carry back,
/// to within 2^−bits p_e. Nothing if some entry that crosses a cut is much heavier than the edge.
std::optional<std::vector<Interval>> cut_flows(const PositiveMatrix& p, const Forest& tree, Bits bits);

}  // namespace couplet::optimum
