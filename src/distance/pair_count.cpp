// How many pairs a problem needs, for the message of a limit that it has passed. It spends a bit for each pair.
#include <boost/dynamic_bitset.hpp>
#include <queue>

#include "src/base/execution.hpp"
#include "src/distance/pair_graph.hpp"

namespace couplet::bicausal {

// For each x, the set of y with (x, y) reached. Y moves a state at a time, and X a whole set at a time.
std::optional<double> count_reachable_pairs(const DistanceProblem& problem) {
  using Set = boost::dynamic_bitset<>;
  constexpr double kMostWork = 4e8;
  const std::size_t words = problem.y.states / 64 + 16;
  const double bytes = 16.0 * static_cast<double>(problem.x.states) * static_cast<double>(words);
  if (bytes > std::min(kMostWork / 4, limit(Limit::memory_bytes))) return std::nullopt;
  std::vector<Set> reached(problem.x.states, Set(problem.y.states));
  std::vector<Set> fresh = reached;
  std::queue<std::size_t> waiting;
  Set targets(problem.y.states);
  std::size_t work = 0;
  const auto arrive = [&](const SparseLaw& xs) {
    for (const Atom& x : xs) {
      work += words;
      if (targets.is_subset_of(reached[x.state])) continue;
      if (fresh[x.state].none()) waiting.push(x.state);
      fresh[x.state] |= targets - reached[x.state];
      reached[x.state] |= targets;
    }
    targets.reset();
  };
  for (const Atom& y : problem.y.start) targets.set(y.state);
  arrive(problem.x.start);
  for (; !waiting.empty(); waiting.pop()) {
    throw_if_interrupted();
    if (static_cast<double>(work) > kMostWork) return std::nullopt;
    const std::size_t x = waiting.front();
    for (std::size_t y = fresh[x].find_first(); y != Set::npos; y = fresh[x].find_next(y)) {
      work += 1 + problem.y.rows[y].size();
      if (ends_at(problem, x, y)) continue;
      for (const Atom& next : problem.y.rows[y]) targets.set(next.state);
    }
    fresh[x].reset();
    arrive(problem.x.rows[x]);
  }
  double count = 0;
  for (const Set& ys : reached) count += static_cast<double>(ys.count());
  return count;
}

}  // namespace couplet::bicausal
