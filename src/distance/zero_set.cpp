// The zero set is a greatest fixed point. Start from every zero-cost pair, and drop each that has no coupling inside
// the set: one whose transport costs more than 0 when a cell outside costs 1. A pair that passes is tried again when
// one of its successors is dropped.
#include <algorithm>
#include <queue>

#include "src/distance/policy.hpp"

namespace couplet::bicausal {
namespace {

std::vector<std::vector<std::uint32_t>> predecessors(std::span<const IntegerLaw> rows) {
  std::vector<std::vector<std::uint32_t>> into(rows.size());
  for (std::uint32_t from = 0; from < rows.size(); ++from) {
    for (const std::uint32_t to : rows[from].states) into[to].push_back(from);
  }
  return into;
}

}  // namespace

/// With `with_tree` it leaves such a coupling in the node's tree, even where any would do.
bool Policy::couples_inside_zero_set(std::size_t node, bool with_tree, Workspace& space) {
  CellCosts& costs = space.costs;
  graph_.list_successors(node, costs.successors);
  costs.coarse.resize(costs.successors.size());
  std::ranges::transform(costs.successors, costs.coarse.begin(),
                         [&](std::uint32_t next) { return is_zero(next) ? 0 : 1; });
  const auto inside = static_cast<std::size_t>(std::ranges::count(costs.coarse, 0));
  const IntegerLaw& p = graph_.x_law(node);
  const IntegerLaw& q = graph_.y_law(node);
  const std::span<Cell> cells = writable_tree(node);
  if (inside == costs.coarse.size() && (cells.empty() || !with_tree)) return true;
  if (cells.empty() || inside < std::max(p.size(), q.size())) return false;
  space.transport.optimise(p, q, costs, cells);
  for (std::size_t k = 0; k < cells.size(); ++k) {
    if (space.transport.carries_mass(k) && costs.coarse[cells[k].row * q.size() + cells[k].column] != 0) return false;
  }
  return true;
}

void Policy::find_zero_set() {
  std::queue<std::size_t> queue;
  for (std::size_t node = 0; node < graph_.size(); ++node) {
    if (graph_.has_cost(node)) continue;
    standing_[node] = Standing::zero;
    queue.push(node);
  }
  if (queue.empty()) return;
  const std::vector<std::vector<std::uint32_t>> into_x = predecessors(graph_.x_rows());
  const std::vector<std::vector<std::uint32_t>> into_y = predecessors(graph_.y_rows());
  std::vector<std::uint8_t> waiting(graph_.size(), 1);
  Workspace space;
  for (std::size_t tried = 1; !queue.empty(); ++tried, queue.pop()) {
    if (tried % 256 == 0)
      report_progress("pairs at distance 0", static_cast<double>(tried), static_cast<double>(tried + queue.size()));
    const std::size_t node = queue.front();
    waiting[node] = 0;
    if (couples_inside_zero_set(node, false, space)) continue;
    standing_[node] = Standing::open;
    std::ranges::fill(writable_tree(node), Cell{});
    for (const std::uint32_t x : into_x[graph_.pairs()[node].x]) {
      for (const std::uint32_t y : into_y[graph_.pairs()[node].y]) {
        const std::uint32_t before = graph_.node({x, y});
        if (before != kNone && is_zero(before) && std::exchange(waiting[before], 1) == 0) queue.push(before);
      }
    }
  }
  for (std::size_t node = 0; node < graph_.size(); ++node) {
    throw_if_interrupted();
    if (is_zero(node) && !tree(node).front()) couples_inside_zero_set(node, true, space);
  }
  if (couples_inside_zero_set(graph_.start(), true, space)) standing_[graph_.start()] = Standing::zero;
}

// Some coupling gives mass to any one successor, so Δ < 1 exactly where a path of zero-cost pairs leads to the zero
// set. Those are found backwards, X moving first. Any coupling is optimal for the others.
void Policy::find_certain_differences() {
  const std::vector<std::vector<std::uint32_t>> into_x = predecessors(graph_.x_rows());
  const std::vector<std::vector<std::uint32_t>> into_y = predecessors(graph_.y_rows());
  PairTable half_way(into_x.size(), into_y.size());
  std::vector<std::size_t> queue;
  for (std::size_t node = 0; node < graph_.size(); ++node) {
    if (is_zero(node)) queue.push_back(node);
    if (is_open(node)) standing_[node] = Standing::one;
  }
  for (std::size_t k = 0; k < queue.size(); ++k) {
    throw_if_interrupted();
    const StatePair pair = graph_.pairs()[queue[k]];
    for (const std::uint32_t x : into_x[pair.x]) {
      if (std::exchange(half_way[{x, pair.y}], 0) != kNone) continue;
      for (const std::uint32_t y : into_y[pair.y]) {
        const std::uint32_t node = graph_.node({x, y});
        if (node == kNone || !is_one(node) || graph_.ends(node)) continue;
        standing_[node] = Standing::open;
        queue.push_back(node);
      }
    }
  }
  Workspace space;
  for (std::size_t node = 0; node < graph_.size(); ++node) {
    if (!is_one(node) || graph_.ends(node)) continue;
    throw_if_interrupted();
    space.costs.coarse.resize(graph_.x_law(node).size() * graph_.y_law(node).size());
    space.transport.optimise(graph_.x_law(node), graph_.y_law(node), space.costs, writable_tree(node));
  }
}

}  // namespace couplet::bicausal
