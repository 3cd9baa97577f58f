// Rows and columns are the vertices of a graph whose edges are the positive entries. On a spanning tree the marginals
// decide the changes, and a tree of the largest entries can nearly always bear them, which keeps every zero. What is
// left is taken from the largest entries and given to any.
#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

#include "src/formats/arrays.hpp"

namespace couplet::formats {
namespace {

class MarginalRepair {
 public:
  MarginalRepair(Matrix<Rational>& coupling, std::vector<Rational> lack)
      : coupling_(coupling), rows_(coupling.rows()), lack_(std::move(lack)) {}

  void run() {
    const std::vector<std::pair<std::size_t, std::size_t>> tree = heaviest_forest();
    for (auto edge = tree.rbegin(); edge != tree.rend(); ++edge) {
      const auto [child, parent] = *edge;
      add(child, parent, std::max(lack_[child], -entry(child, parent)));
    }
    for (std::size_t vertex = 0; vertex < lack_.size(); ++vertex) remove_excess(vertex);
    for (std::size_t row = 0, column = rows_; row < rows_ && column < lack_.size();) {
      add(row, column, std::min(lack_[row], lack_[column]));
      ++(lack_[row].is_zero() ? row : column);
    }
  }

 private:
  Rational& entry(std::size_t a, std::size_t b) { return coupling_(std::min(a, b), std::max(a, b) - rows_); }

  /// The columns of a row, or the rows of a column.
  [[nodiscard]] std::vector<std::size_t> opposite(std::size_t vertex) const {
    std::vector<std::size_t> others(vertex < rows_ ? coupling_.columns() : rows_);
    std::iota(others.begin(), others.end(), vertex < rows_ ? rows_ : 0);
    return others;
  }

  void add(std::size_t a, std::size_t b, Rational mass) {
    entry(a, b) += mass;
    lack_[a] -= mass;
    lack_[b] -= mass;
  }

  /// Prim's algorithm. The edges are (child, parent), each after that of its parent.
  std::vector<std::pair<std::size_t, std::size_t>> heaviest_forest() {
    std::vector<std::pair<std::size_t, std::size_t>> edges;
    std::vector<std::size_t> parent(lack_.size());
    std::vector<bool> joined(lack_.size());
    std::set<std::pair<double, std::size_t>, std::greater<>> waiting;
    std::vector<double> heaviest(lack_.size());
    for (std::size_t vertex = 0; vertex < lack_.size(); ++vertex) waiting.emplace(0, vertex);
    while (!waiting.empty()) {
      const auto [weight, vertex] = waiting.extract(waiting.begin()).value();
      joined[vertex] = true;
      if (weight > 0) edges.emplace_back(vertex, parent[vertex]);
      for (const std::size_t other : opposite(vertex)) {
        const double link = joined[other] ? 0 : approximate(entry(vertex, other));
        if (link <= heaviest[other]) continue;
        waiting.erase({std::exchange(heaviest[other], link), other});
        waiting.emplace(link, other);
        parent[other] = vertex;
      }
    }
    return edges;
  }

  void remove_excess(std::size_t vertex) {
    if (lack_[vertex] >= 0) return;
    std::vector<std::size_t> others = opposite(vertex);
    std::ranges::sort(others, [&](std::size_t a, std::size_t b) {
      return std::tie(entry(vertex, a), b) > std::tie(entry(vertex, b), a);
    });
    for (const std::size_t other : others) add(vertex, other, std::max(lack_[vertex], -entry(vertex, other)));
  }

  Matrix<Rational>& coupling_;
  std::size_t rows_;
  std::vector<Rational> lack_;
};

}  // namespace

void repair_marginals(Matrix<Rational>& coupling, std::vector<Rational> lack) {
  MarginalRepair(coupling, std::move(lack)).run();
}

}  // namespace couplet::formats
