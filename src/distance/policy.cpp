#include "src/distance/policy.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "src/distance/tables.hpp"

namespace couplet::bicausal {
namespace {

constexpr double kCellsPerBatch = 1 << 18;
constexpr std::size_t kMostPairsPerBatch = 512;
constexpr std::size_t kLeastSideToRank = 8;
constexpr std::size_t kLeastLargeSide = 24;
/// A rough coupling may cost this share of the values' range more than the optimum.
constexpr double kRoughShare = 1.0 / 48;
constexpr double kCellsThatAPairCosts = 100;
constexpr double kNanosecondsPerCell = 4;
constexpr std::size_t kBatchesPerReport = 512;
constexpr double kBytesPerTreeCell = 56;
constexpr double kBytesPerExactMass = 130;

/// The values side by side in memory, where they are far quicker to read; or none, if one is too long.
std::vector<std::int64_t> as_machine_integers(const std::vector<Integer>& values) {
  const auto is_long = [](const Integer& x) { return mpz_size(gmp(x)) > 1 || mpz_getlimbn(gmp(x), 0) > INT64_MAX; };
  std::vector<std::int64_t> words(values.size());
  std::atomic<bool> fit = true;
  over_batches(values.size(), 3, [&](std::size_t begin, std::size_t end) {
    for (std::size_t k = begin; k < end && fit; ++k) {
      if (is_long(values[k])) fit = false;
      words[k] = mpz_sgn(gmp(values[k])) * static_cast<std::int64_t>(mpz_getlimbn(gmp(values[k]), 0) & INT64_MAX);
    }
  });
  if (!fit) words.clear();
  return words;
}

bool same_states(const IntegerLaw& p, const IntegerLaw& q) {
  return p.states[0] == q.states[0] && p.states == q.states;
}

struct LeadingBits {
  std::vector<double> coarse;
  bool complete;
};

/// Each value less the least, cut to `bits`.
LeadingBits leading_bits(const std::vector<Integer>& values, Bits bits) {
  const auto range = extremes(values);
  const Bits dropped = std::max<Bits>(0, bit_length(Integer(range.max - range.min)) - bits);
  LeadingBits result{std::vector<double>(values.size()), dropped == 0};
  over_batches(values.size(), 20, [&](std::size_t begin, std::size_t end) {
    Integer difference;
    for (std::size_t k = begin; k < end; ++k) {
      mpz_sub(gmp(difference), gmp(values[k]), gmp(range.min));
      if (dropped > 0) shift(difference, -dropped);
      result.coarse[k] = static_cast<double>(static_cast<std::int64_t>(mpz_get_ui(gmp(difference))));
    }
  });
  return result;
}

/// Where a pair's successors are all far smaller than the greatest value, it takes their own leading bits instead.
void magnify_small_costs(CellCosts& costs, Bits bits) {
  constexpr Bits kBitsLost = 16;
  if (costs.values == nullptr || std::ranges::max(costs.coarse) >= std::ldexp(1.0, static_cast<int>(bits - kBitsLost)))
    return;
  Bits top = 0;
  for (const std::uint32_t next : costs.successors) top = std::max(top, bit_length(costs.values[next]));
  std::ranges::transform(costs.successors, costs.coarse.begin(),
                         [&](std::uint32_t next) { return std::trunc(to_double(costs.values[next], bits - top)); });
}

}  // namespace

Policy::Policy(const PairGraph& graph, const Rational& discount) : graph_(graph), standing_(graph.size() + 1) {
  lay_out();
  find_zero_set();
  if (discount == 1) find_certain_differences();
}

void Policy::lay_out() {
  rows_.offsets.reserve(graph_.size() + 1);
  double in_batch = kCellsPerBatch;
  for (std::size_t node = 0; node < graph_.size(); ++node) {
    if (graph_.ends(node)) standing_[node] = Standing::one;
    const std::size_t n = is_one(node) ? 1 : graph_.x_law(node).size();
    const std::size_t m = is_one(node) ? 0 : graph_.y_law(node).size();
    rows_.offsets.push_back(rows_.offsets.back() + n + m - 1);
    largest_tree_ = std::max(largest_tree_, n + m - 1);
    has_large_transports_ |= std::min(n, m) >= kLeastLargeSide;
    if (in_batch >= kCellsPerBatch || node - batches_.back() == kMostPairsPerBatch) {
      batches_.push_back(node);
      in_batch = 0;
    }
    const double cells = static_cast<double>(n * m) + kCellsThatAPairCosts;
    in_batch += cells;
    cell_count_ += cells;
  }
  batches_.push_back(graph_.size());
  const std::size_t entries = rows_.offsets.back();
  require_within(Limit::memory_bytes, bytes(), "the distance");
  require_within(Limit::operations, cell_count_, "a transport problem for every pair");
  resize_in_fresh_memory(rows_.columns, entries);
  resize_in_fresh_memory(rows_.weights, entries);
  resize_in_fresh_memory(cells_, entries);
  if (graph_.starts_independently()) return;
  start_cells_.resize(graph_.x_law(graph_.start()).size() + graph_.y_law(graph_.start()).size() - 1);
  largest_tree_ = std::max(largest_tree_, start_cells_.size());
}

double Policy::bytes() const {
  return kBytesPerPair * static_cast<double>(graph_.size()) +
         kBytesPerTreeCell * static_cast<double>(rows_.offsets.back());
}

std::span<const Cell> Policy::tree(std::size_t node) const {
  return node == graph_.start() ? start_cells_ : rows_.part(cells_, node);
}

std::span<Cell> Policy::writable_tree(std::size_t node) {
  return node == graph_.start() ? start_cells_ : rows_.part(cells_, node);
}

bool Policy::optimise(std::size_t node, const std::vector<double>& coarse, Workspace& space) {
  const IntegerLaw& p = graph_.x_law(node);
  const IntegerLaw& q = graph_.y_law(node);
  CellCosts& costs = space.costs;
  if (space.p == nullptr || !same_states(*space.q, q) || !same_states(*space.p, p)) {
    graph_.list_successors(node, costs.successors);
    costs.coarse.resize(costs.successors.size());
    std::ranges::transform(costs.successors, costs.coarse.begin(), [&](std::uint32_t next) { return coarse[next]; });
    magnify_small_costs(costs, cost_bits(largest_tree_ + 1));
    space.p = &p;
    space.q = &q;
    costs.ranked.clear();
  } else if (improvements_ == 0 && costs.ranked.empty() && std::min(p.size(), q.size()) >= kLeastSideToRank) {
    costs.ranked = space.transport.ranked_cells();
  }
  const bool changed = space.transport.optimise(p, q, costs, writable_tree(node));
  if (changed && node != graph_.start()) {
    std::ranges::transform(tree(node), rows_.part(rows_.columns, node).begin(),
                           [&](Cell cell) { return costs.successors[cell.row * q.size() + cell.column]; });
    space.transport.approximate_masses(rows_.part(rows_.weights, node));
  }
  return changed;
}

// Returns how often `prepare` was true. Batches do not depend on the number of threads, and so neither do the
// couplings.
std::size_t Policy::sweep(const std::vector<Integer>& values, const Visit& visit,
                          const std::function<bool(std::size_t, Workspace&)>& prepare) {
  const std::vector<std::int64_t> words = as_machine_integers(values);
  std::atomic<std::size_t> changed = 0;
  const auto run_batch = [&](std::size_t batch) {
    std::size_t own_changed = 0;
    Workspace space;
    Integer total;
    Integer scratch;
    for (std::size_t node = batches_[batch]; node < batches_[batch + 1]; ++node) {
      if (!is_open(node)) continue;
      own_changed += prepare(node, space) ? 1 : 0;
      const std::span<const std::uint32_t> successors = rows_.part(rows_.columns, node);
      if (words.empty() || !space.transport.weigh(successors, words, total))
        space.transport.weigh(successors, values, total);
      visit(node, total, space.transport.denominator(), scratch);
    }
    changed += own_changed;
  };
  operations_ += cell_count_;
  require_within(Limit::operations, operations_, "the distance");
  const std::size_t count = batches_.size() - 1;
  for (std::size_t first = 0; first < count; first += kBatchesPerReport) {
    if (first > 0)
      report_progress("pairs swept", static_cast<double>(batches_[first]), static_cast<double>(graph_.size()));
    parallel_for(std::min(kBatchesPerReport, count - first),
                 kNanosecondsPerCell * cell_count_ / static_cast<double>(count),
                 [&](std::size_t batch) { run_batch(first + batch); });
  }
  return changed;
}

std::size_t Policy::improve(const std::vector<Integer>& values, const Visit& visit, bool roughly) {
  const LeadingBits leading = leading_bits(values, cost_bits(largest_tree_ + 1));
  const double slack = roughly ? kRoughShare * std::ranges::max(leading.coarse) : 0;
  const auto solve = [&](std::size_t node, Workspace& space) {
    space.costs.slack = node == graph_.start() ? 0 : slack;
    space.costs.values = leading.complete || space.costs.slack > 0 ? nullptr : values.data();
    return optimise(node, leading.coarse, space);
  };
  const std::size_t changed = sweep(values, visit, solve);
  if (!graph_.starts_independently() && !is_zero(graph_.start())) {
    Workspace space;
    solve(graph_.start(), space);
  }
  ++improvements_;
  return changed;
}

void Policy::evaluate(const std::vector<Integer>& values, const Visit& visit) {
  sweep(values, visit, [&](std::size_t node, Workspace& space) {
    space.transport.load(graph_.x_law(node), graph_.y_law(node), tree(node));
    return false;
  });
}

Rational Policy::at_start(const std::vector<Integer>& values) const {
  const SparseLaw law = coupling(graph_.start());
  const Fractions masses(law, &Atom::mass);
  Integer total;
  for (std::size_t k = 0; k < law.size(); ++k) total += masses.numerators[k] * values[law[k].state];
  return fraction(total, masses.denominator);
}

SparseLaw Policy::coupling(std::size_t node, Transport& transport) const {
  const IntegerLaw& p = graph_.x_law(node);
  const IntegerLaw& q = graph_.y_law(node);
  SparseLaw law;
  const auto add = [&](std::size_t i, std::size_t j, const Integer& flow, const Integer& denominator) {
    law.push_back({graph_.node({p.states[i], q.states[j]}), fraction(flow, denominator)});
  };
  const std::span<const Cell> cells = tree(node);
  if (cells.empty()) {
    for (std::size_t i = 0; i < p.size(); ++i) {
      for (std::size_t j = 0; j < q.size(); ++j)
        add(i, j, p.numerators[i] * q.numerators[j], p.denominator * q.denominator);
    }
    return law;
  }
  transport.load(p, q, cells);
  law.reserve(cells.size());
  for (std::size_t k = 0; k < cells.size(); ++k) {
    if (transport.carries_mass(k)) add(cells[k].row, cells[k].column, transport.flow(k), transport.denominator());
  }
  std::ranges::sort(law, {}, &Atom::state);
  return law;
}

SparseLaw Policy::coupling(std::size_t node) const {
  Transport transport;
  return coupling(node, transport);
}

std::vector<SparseLaw> Policy::exact_rows(bool settled) const {
  require_within(Limit::memory_bytes, bytes() + static_cast<double>(cells_.size()) * kBytesPerExactMass,
                 "the exact couplings");
  std::vector<SparseLaw> rows(graph_.size());
  over_batches(graph_.size(), 1000, [&](std::size_t begin, std::size_t end) {
    Transport transport;
    for (std::size_t node = begin; node < end; ++node) {
      if (settled ? !graph_.ends(node) : is_open(node)) rows[node] = coupling(node, transport);
    }
  });
  return rows;
}

}  // namespace couplet::bicausal
