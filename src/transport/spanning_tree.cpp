#include "src/transport/spanning_tree.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "src/base/instructions.hpp"

namespace couplet::bicausal {
namespace {

/// A block of rows has this many times the square root of the number of cells.
constexpr double kBlockShare = 3;

using TwoDoubles = double __attribute__((vector_size(16)));
using FourDoubles = double __attribute__((vector_size(32)));

/// a[j] − b[j], for as many j from `first` on as there are lanes.
template <class Lanes>
Lanes differences(const double* a, const double* b, std::size_t first) {
  using Unaligned [[gnu::aligned(alignof(double)), gnu::may_alias]] = Lanes;
  return *reinterpret_cast<const Unaligned*>(a + first) - *reinterpret_cast<const Unaligned*>(b + first);
}

template <class Lanes>
Lanes lesser(Lanes a, Lanes b) {
  return a < b ? a : b;
}

/// min over j of a[j] − b[j], for a count that fills the lanes. The last ones overlap those before.
template <class Lanes>
inline double least_difference(const double* a, const double* b, std::size_t count) {
  constexpr std::size_t kWidth = sizeof(Lanes) / sizeof(double);
  Lanes lanes = differences<Lanes>(a, b, count - kWidth);
  std::size_t j = 0;
  for (; j + 4 * kWidth <= count; j += 4 * kWidth) {
    const Lanes low = lesser(differences<Lanes>(a, b, j), differences<Lanes>(a, b, j + kWidth));
    const Lanes high = lesser(differences<Lanes>(a, b, j + 2 * kWidth), differences<Lanes>(a, b, j + 3 * kWidth));
    lanes = lesser(lanes, lesser(low, high));
  }
  for (; j + kWidth < count; j += kWidth) lanes = lesser(lanes, differences<Lanes>(a, b, j));
  return lesser(lesser(lanes[0], lanes[1]), lesser(lanes[kWidth - 2], lanes[kWidth - 1]));
}

/// How many j have a[j] − b[j] ≤ bound.
inline std::size_t count_at_most(const double* a, const double* b, std::size_t count, double bound) {
  decltype(TwoDoubles{} <= bound) lanes{};
  std::size_t j = 0;
  for (; j + 2 <= count; j += 2) lanes -= differences<TwoDoubles>(a, b, j) <= bound;
  return static_cast<std::size_t>(lanes[0] + lanes[1]) + (j < count && a[j] - b[j] <= bound ? 1 : 0);
}

}  // namespace

void SpanningTree::clear(std::size_t rows, std::size_t columns) {
  if (rows != rows_ || columns != columns_) {
    rows_ = static_cast<std::uint32_t>(rows);
    columns_ = static_cast<std::uint32_t>(columns);
    rows_per_block_ = 1 + static_cast<std::uint32_t>(kBlockShare * std::sqrt(static_cast<double>(rows) / columns_));
    rows_per_block_ = std::min(rows_per_block_, rows_);
    words_ = (columns_ + 63) / 64;
    parent_.resize(rows + columns);
    order_.resize(rows + columns + 1);
    potential_.resize(rows + columns);
  }
  next_row_ = 0;
  edges_ = 0;
  std::ranges::fill(parent_, kNone);
}

void SpanningTree::set_costs(const double* costs) {
  costs_ = costs;
  potential_[parent_[order_[edges_ - 1]]] = 0;
  for (std::size_t k = edges_; k-- > 0;)
    potential_[order_[k]] = costs[position(cell_above(order_[k]))] - potential_[parent_[order_[k]]];
}

Cell SpanningTree::find_entering(double margin) {
  static const bool has_avx2 = fastest_instructions() != Instructions::portable;
  if (columns_ >= 4 && has_avx2) return compiled_for<Instructions::avx2>([&] { return price_in<FourDoubles>(margin); });
  return price_in<TwoDoubles>(margin);
}

// The sums are exact, so every width finds the same cell. The last block overlaps the one before.
template <class Lanes>
Cell SpanningTree::price_in(double margin) {
  const double* potentials = &potential_[rows_];
  for (std::uint32_t done = 0; done < rows_; done += rows_per_block_) {
    const std::uint32_t end = std::min(next_row_ + rows_per_block_, rows_);
    next_row_ = end == rows_ ? 0 : end;
    double best = -margin;
    Cell cell{kNone, 0};
    for (std::uint32_t row = end - rows_per_block_; row < end; ++row) {
      const double least =
          least_difference<Lanes>(costs_ + position({row, 0}), potentials, columns_) - row_potential(row);
      cell.row ^= (row ^ cell.row) & -static_cast<std::uint32_t>(least < best);  // a branch could not be predicted
      best = std::min(best, least);
    }
    if (!cell) continue;
    const double* costs = costs_ + position(cell);
    for (const double least = best + row_potential(cell.row); costs[cell.column] - potentials[cell.column] != least;)
      ++cell.column;
    return cell;
  }
  return {};
}

void SpanningTree::list_doubtful(double margin, std::vector<Cell>& cells) const {
  cells.clear();
  std::size_t count = 0;
  for (std::uint32_t i = 0; i < rows_; ++i)
    count += count_at_most(costs_ + position({i, 0}), &potential_[rows_], columns_, row_potential(i) + margin);
  if (count == edges_) return;  // only the tree's own cells
  cells.resize(count + 1);
  Cell* next = cells.data();
  for (std::uint32_t i = 0; i < rows_; ++i) {
    const double bound = row_potential(i) + margin;
    for (std::uint32_t j = 0; j < columns_; ++j) {
      *next = {i, j};
      next += static_cast<int>(costs_[position({i, j})] - potential_[rows_ + j] <= bound) &
              static_cast<int>(parent_[i] != rows_ + j) & static_cast<int>(parent_[rows_ + j] != i);
    }
  }
  cells.resize(count - edges_);
}

std::vector<Cell> SpanningTree::ranked_cells() const {
  constexpr double kWeightOfReducedCost = 3;
  constexpr std::size_t kRankedPerNode = 5;
  std::vector<std::tuple<double, std::uint32_t, std::uint32_t>> scored;
  for (std::uint32_t i = 0; i < rows_; ++i) {
    for (std::uint32_t j = 0; j < columns_; ++j)
      scored.emplace_back(costs_[position({i, j})] + kWeightOfReducedCost * reduced_cost({i, j}), i, j);
  }
  std::vector<Cell> cells(std::min<std::size_t>(scored.size(), kRankedPerNode * parent_.size()));
  std::ranges::nth_element(scored, scored.begin() + std::ssize(cells));
  std::sort(scored.begin(), scored.begin() + std::ssize(cells));
  for (std::size_t k = 0; k < cells.size(); ++k) cells[k] = {std::get<1>(scored[k]), std::get<2>(scored[k])};
  return cells;
}

void SpanningTree::open() {
  const std::size_t words = words_;
  scratch_.resize(2 * parent_.size());
  below_.assign((parent_.size() + 1) * words, 0);
  for (std::uint32_t j = 0; j < columns_; ++j) below_[(rows_ + j) * words + j / 64] = std::uint64_t{1} << j % 64;
  for (const std::uint32_t node : leaves_first()) {
    for (std::size_t w = 0; w < words; ++w) below_[parent_[node] * words + w] |= below_[node * words + w];
  }
}

SpanningTree::Cycle SpanningTree::find_cycle(Cell cell) {
  const std::uint64_t* word = &below_[cell.column / 64];
  const std::uint64_t bit = std::uint64_t{1} << cell.column % 64;
  const std::size_t words = words_;
  const std::uint32_t column = rows_ + cell.column;
  std::uint32_t* const spare = &scratch_[parent_.size()];
  *spare = rows_ + columns_;
  std::uint32_t* begin = spare;
  std::uint32_t* end = spare + 1;
  std::uint32_t apex = cell.row;
  for (; (word[apex * words] & bit) == 0; apex = parent_[apex]) *end++ = apex;
  for (std::uint32_t node = column; node != apex; node = parent_[node]) *--begin = node;
  return {{begin, end}, static_cast<std::size_t>(spare - begin)};
}

// A node joins the list when its last child has.
void SpanningTree::close() {
  std::vector<std::uint32_t>& children = scratch_;
  std::ranges::fill(children, 0);
  for (const std::uint32_t above : parent_) {
    if (above != kNone) ++children[above];
  }
  std::uint32_t* next = order_.data();
  const auto list_if_ready = [&](std::uint32_t node) {
    *next = node;
    next += static_cast<int>(children[node] == 0);
  };
  for (std::uint32_t node = 0; node < parent_.size(); ++node) list_if_ready(node);
  for (std::size_t k = 0; k < edges_; ++k) {
    --children[parent_[order_[k]]];
    list_if_ready(parent_[order_[k]]);
  }
}

}  // namespace couplet::bicausal
