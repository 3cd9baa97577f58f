#include "src/distance/pair_graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "src/base/errors.hpp"
#include "src/base/execution.hpp"

namespace couplet::bicausal {
namespace {

constexpr double kMostPairsInAnArray = 1 << 25;
constexpr double kBytesPerHashedPair = 56;

std::vector<IntegerLaw> integer_laws(const Chain& chain, char name) {
  if (!chain.has_kernel()) {
    throw ProblemError(
        fmt::format("{}: the distance needs this chain's transitions; give \"transition\" or \"observed\"", name));
  }
  std::vector<IntegerLaw> laws;
  laws.reserve(chain.states + 1);
  for (const SparseLaw& row : chain.rows) laws.emplace_back(row);
  laws.emplace_back(chain.start);
  return laws;
}

void require_known_row(const Chain& chain, char name, std::size_t state) {
  if (!chain.rows[state].empty()) return;
  throw ProblemError(fmt::format(
      "{}: state {} was never seen to leave, so it has no distance; log a transition from it, or leave out {}", name,
      chain.names.empty() ? std::to_string(state) : chain.names[state], setting("all-pairs")));
}

std::vector<std::uint32_t> every_state(const Chain& chain) {
  std::vector<std::uint32_t> states(chain.states);
  std::iota(states.begin(), states.end(), 0U);
  return states;
}

}  // namespace

bool differ_at(const DistanceProblem& problem, std::size_t x, std::size_t y) {
  if (const auto* labels = std::get_if<LabelCost>(&problem.cost)) return labels->x[x] != labels->y[y];
  if (const auto* rewards = std::get_if<RewardCost>(&problem.cost)) return rewards->x[x] != rewards->y[y];
  return std::get<Matrix<Rational>>(problem.cost)(x, y) != 0;
}

void require_room_for_pairs(double count, std::string_view what) {
  require_within(Limit::pairs, count, what);
  require_within(Limit::memory_bytes, count * kBytesPerPair, what);
  if (count >= kNone) throw LimitError(fmt::format("{} needs 2^32 pairs of states or more; use smaller chains", what));
}

PairTable::PairTable(std::size_t x_states, std::size_t y_states) : y_states_(y_states) {
  if (static_cast<double>(x_states) * static_cast<double>(y_states) <= kMostPairsInAnArray)
    array_.assign(x_states * y_states, kNone);
}

std::uint32_t PairTable::find(std::uint64_t key) const {
  const auto entry = hashed_.find(key);
  return entry == hashed_.end() ? kNone : entry->second;
}

std::uint32_t& PairTable::insert(std::uint64_t key) {
  require_within(Limit::memory_bytes, static_cast<double>(hashed_.size()) * kBytesPerHashedPair, "a table of pairs");
  return hashed_.try_emplace(key, kNone).first->second;
}

PairGraph::PairGraph(const DistanceProblem& problem, bool all_pairs)
    : problem_(problem),
      x_laws_(integer_laws(problem.x, 'x')),
      y_laws_(integer_laws(problem.y, 'y')),
      nodes_(problem.x.states, problem.y.states) {
  try {
    if (all_pairs) {
      add_all(every_state(problem.x), every_state(problem.y));
    } else {
      add_all(x_laws_.back().states, y_laws_.back().states);
    }
    close_under_successors();
    require_room_for_pairs(static_cast<double>(size()));
  } catch (const LimitError&) {
    // The pairs found so far are fewer than it needs, so it is refused again, by their full number.
    throw_if_interrupted();
    const double every = static_cast<double>(problem.x.states) * static_cast<double>(problem.y.states);
    const std::optional<double> count = all_pairs ? every : count_reachable_pairs(problem);
    require_room_for_pairs(count.value_or(every), count ? "the distance" : "the distance, at worst,");
    throw;
  }
  sort_pairs();
  for (std::uint32_t k = 0; k < size(); ++k) nodes_[pairs_[k]] = k;
}

const Rational& PairGraph::cost(std::size_t node, Rational& room) const {
  const auto [x, y] = pairs_[node];
  if (const auto* matrix = std::get_if<Matrix<Rational>>(&problem_.cost)) return (*matrix)(x, y);
  return room = cost_at(problem_.cost, x, y);
}

/// Where most pairs are reached, it is quicker to read them off the table.
void PairGraph::sort_pairs() {
  if (problem_.x.states * problem_.y.states > 4 * size()) {
    std::ranges::sort(pairs_);
    return;
  }
  pairs_.clear();
  for (const std::uint32_t x : every_state(problem_.x)) {
    for (std::uint32_t y = 0; y < problem_.y.states; ++y) {
      if (node({x, y}) != kNone) pairs_.push_back({x, y});
    }
  }
}

void PairGraph::add(StatePair pair) {
  nodes_[pair] = 0;
  pairs_.push_back(pair);
  if (size() % 4096 != 0) return;
  require_room_for_pairs(static_cast<double>(size()));
  report_progress("reachable pairs", static_cast<double>(size()), 0);
}

void PairGraph::add_all(const std::vector<std::uint32_t>& xs, const std::vector<std::uint32_t>& ys) {
  require_room_for_pairs(static_cast<double>(xs.size()) * static_cast<double>(ys.size()));
  for (const std::uint32_t x : xs) {
    for (const std::uint32_t y : ys) add({x, y});
  }
}

// X moves first and then Y. Each half-way pair (x′, y) is expanded once, so dense chains cost nm(n + m), not n²m².
void PairGraph::close_under_successors() {
  PairTable half_way(problem_.x.states, problem_.y.states);
  for (std::size_t k = 0; k < size(); ++k) {
    const auto [x, y] = pairs_[k];
    if (ends_at(problem_, x, y)) continue;
    require_known_row(problem_.x, 'x', x);
    require_known_row(problem_.y, 'y', y);
    if (size() == problem_.x.states * problem_.y.states) continue;
    for (const std::uint32_t x_next : x_laws_[x].states) {
      if (std::exchange(half_way[{x_next, y}], 0) != kNone) continue;
      for (const std::uint32_t y_next : y_laws_[y].states) {
        if (node({x_next, y_next}) == kNone) add({x_next, y_next});
      }
    }
  }
}

void PairGraph::list_successors(std::size_t node, std::vector<std::uint32_t>& successors) const {
  const IntegerLaw& p = x_law(node);
  const IntegerLaw& q = y_law(node);
  successors.resize(p.size() * q.size());
  auto next = successors.begin();
  for (const std::uint32_t x : p.states) {
    for (const std::uint32_t y : q.states) *next++ = nodes_.at({x, y});
  }
}

}  // namespace couplet::bicausal
