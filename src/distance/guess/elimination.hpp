// Sparse Gaussian elimination for x = b + γ A x, where γA ≥ 0 has spectral radius below 1. Any order of pivots is
// stable for such a system, so the next is the one that can fill least (Markowitz's rule). It works in floats,
// rationals or residues.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>
#include <ranges>
#include <span>
#include <vector>

#include "src/base/execution.hpp"
#include "src/distance/sparse_rows.hpp"
#include "src/transport/integer_law.hpp"

namespace couplet::bicausal {

template <class Number>
void add_product(Number& sum, const Number& a, const Number& b) {
  sum += a * b;
}

template <class Number>
class Elimination {
 public:
  struct Bounds {
    double work = INFINITY;     ///< it stops once it has done more operations than this,
    double entries = INFINITY;  ///< or holds more entries,
    double fill = INFINITY;     ///< or every pivot left could fill more
    /// A new entry below this is added to its row's diagonal instead, which keeps the row sums but not the solution.
    double negligible = 0;
  };

  /// `one` sets the precision.
  Elimination(const SparseRows<Number>& a, const Number& one, const Number& discount, const Bounds& bounds)
      : one_(one), negligible_(bounds.negligible), nodes_(a.size(), Node{one}) {
    for (std::uint32_t i = 0; i < a.size(); ++i) {
      for (std::size_t k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
        if (a.weights[k] != 0) insert(i, a.columns[k], discount * a.weights[k]);
      }
    }
    for (std::uint32_t k = 0; k < a.size(); ++k) enqueue(k);
    while (!queue_.empty() && work_ <= bounds.work && entries_ <= bounds.entries) {
      const auto [expected, k] = queue_.top();
      queue_.pop();
      if (nodes_[k].done || expected != nodes_[k].queued_fill) continue;
      if (static_cast<double>(expected) > bounds.fill || !(nodes_[k].pivot > 0)) break;
      nodes_[k].queued_fill = SIZE_MAX;
      if (fill(k) > expected) {
        enqueue(k);
      } else {
        eliminate(k);
      }
    }
    queue_ = {};
  }

  [[nodiscard]] bool is_complete() const { return steps_.size() == nodes_.size(); }
  [[nodiscard]] double work() const { return work_; }
  [[nodiscard]] double entries() const { return entries_; }

  /// Once it is complete, this turns b into x. Inner products are gathered in a `Sum`.
  template <class Sum = Number>
  void solve(std::vector<Number>& b) const {
    const auto gathered = [&](std::uint32_t k, std::span<const Entry> entries) {
      if (k % kNodesPerCheckpoint == 0) throw_if_interrupted();
      Sum sum(b[k]);
      for (const Entry& entry : entries) add_product(sum, entry.weight, b[entry.node]);
      return Number(std::move(sum));
    };
    for (const Step& step : steps_) {
      b[step.node] = gathered(step.node, std::span(lower_).subspan(step.lower_begin, step.lower_size));
      b[step.node] *= step.inverse_pivot;
    }
    for (const Step& step : std::views::reverse(steps_))
      b[step.node] = gathered(step.node, std::span(upper_).subspan(step.upper_begin, step.upper_size));
  }

 private:
  static constexpr std::uint32_t kNodesPerCheckpoint = 256;

  struct Entry {
    std::uint32_t node;
    Number weight;
  };
  struct Node {
    Number pivot;                        ///< 1 − A_kk
    std::vector<Entry> row{};            ///< off the diagonal, until it is done
    std::vector<Entry> substituted{};    ///< the entries that have left the row, until it is done
    std::vector<std::uint32_t> users{};  ///< the rows that have had an entry in this column
    std::size_t live_users = 0;
    std::size_t queued_fill = SIZE_MAX;
    std::uint32_t place = kNone;  ///< of this column, in the row being updated
    bool done = false;
  };
  /// The elimination of one node. The entries that had left its row lie in `lower_`, and the rest, divided by the
  /// pivot, in `upper_`.
  struct Step {
    Number inverse_pivot;
    std::uint32_t node;
    std::size_t lower_begin;
    std::size_t lower_size;
    std::size_t upper_begin;
    std::size_t upper_size;
  };
  using Candidate = std::pair<std::size_t, std::uint32_t>;

  [[nodiscard]] std::size_t fill(std::uint32_t k) const { return nodes_[k].row.size() * nodes_[k].live_users; }

  /// A fill that has grown is noticed when its turn comes.
  void enqueue(std::uint32_t k) {
    if (fill(k) >= nodes_[k].queued_fill) return;
    nodes_[k].queued_fill = fill(k);
    queue_.emplace(fill(k), k);
  }

  void insert(std::uint32_t i, std::uint32_t j, const Number& weight) {
    if (i == j || weight < negligible_) {
      nodes_[i].pivot -= weight;
      return;
    }
    nodes_[i].row.push_back({j, weight});
    nodes_[j].users.push_back(i);
    ++nodes_[j].live_users;
    ++entries_;
  }

  void eliminate(std::uint32_t k) {
    throw_if_interrupted();
    Node& own = nodes_[k];
    own.done = true;
    const Number inverse = one_ / own.pivot;
    for (Entry& entry : own.row) entry.weight *= inverse;
    for (const std::uint32_t i : std::exchange(own.users, {})) {
      if (nodes_[i].done) continue;
      substitute(k, i);
      enqueue(i);
    }
    steps_.push_back({inverse, k, lower_.size(), own.substituted.size(), upper_.size(), own.row.size()});
    for (Entry& entry : std::exchange(own.substituted, {})) lower_.push_back(std::move(entry));
    for (Entry& entry : std::exchange(own.row, {})) {
      --nodes_[entry.node].live_users;
      enqueue(entry.node);
      upper_.push_back(std::move(entry));
    }
  }

  /// Replaces x_k, in row i, by row k.
  void substitute(std::uint32_t k, std::uint32_t i) {
    std::vector<Entry>& row = nodes_[i].row;
    std::iter_swap(std::ranges::find(row, k, &Entry::node), row.end() - 1);
    const Number& factor = nodes_[i].substituted.emplace_back(std::move(row.back())).weight;
    row.pop_back();
    for (std::uint32_t place = 0; place < row.size(); ++place) nodes_[row[place].node].place = place;
    for (const Entry& entry : nodes_[k].row) {
      const std::uint32_t place = nodes_[entry.node].place;
      if (place < row.size() && row[place].node == entry.node) {
        row[place].weight += factor * entry.weight;
      } else {
        insert(i, entry.node, factor * entry.weight);
      }
    }
    work_ += static_cast<double>(row.size() + nodes_[k].row.size());
  }

  Number one_;
  Number negligible_;
  std::vector<Node> nodes_;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> queue_;
  std::vector<Step> steps_;
  std::vector<Entry> lower_;
  std::vector<Entry> upper_;
  double work_ = 0;
  double entries_ = 0;
};

}  // namespace couplet::bicausal
