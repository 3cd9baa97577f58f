// Short ways for tests to write chains, and plain checks of what the distance solver returns.
#pragma once

#include <map>
#include <vector>

#include "src/distance/problem.hpp"

namespace couplet::test {

/// The law proportional to these weights.
inline SparseLaw law_of(const std::vector<Rational>& weights) {
  const Rational total = sum(weights);
  SparseLaw law;
  for (std::size_t state = 0; state < weights.size(); ++state) {
    if (weights[state] != 0) law.push_back({state, weights[state] / total});
  }
  return law;
}

/// It starts at state 0.
inline Chain chain_of(const std::vector<std::vector<Rational>>& weights) {
  Chain chain{.states = weights.size(), .start = {{0, 1}}};
  for (const std::vector<Rational>& row : weights) chain.rows.push_back(law_of(row));
  return chain;
}

/// Whether a law on the kernel's pairs is positive and has the marginals p and q.
inline bool couples(const CouplingKernel& kernel, const SparseLaw& joint, const SparseLaw& p, const SparseLaw& q) {
  std::map<std::size_t, Rational> x_left;
  std::map<std::size_t, Rational> y_left;
  for (const auto& [x, mass] : p) x_left[x] = mass;
  for (const auto& [y, mass] : q) y_left[y] = mass;
  for (const auto& [k, mass] : joint) {
    if (mass <= 0) return false;
    x_left[kernel.pairs.at(k).x] -= mass;
    y_left[kernel.pairs.at(k).y] -= mass;
  }
  const auto is_spent = [](const auto& entry) { return entry.second == 0; };
  return std::ranges::all_of(x_left, is_spent) && std::ranges::all_of(y_left, is_spent);
}

inline bool is_feasible(const CouplingKernel& kernel, const DistanceProblem& problem) {
  for (std::size_t k = 0; k < kernel.pairs.size(); ++k) {
    const auto [x, y] = kernel.pairs[k];
    if (!couples(kernel, kernel.chain.rows.at(k), problem.x.rows[x], problem.y.rows[y])) return false;
  }
  return couples(kernel, kernel.chain.start, problem.x.start, problem.y.start);
}

/// ⟨ν, c⟩ for an occupancy ν of the kernel's pairs.
inline Rational cost_of(const CouplingKernel& kernel, const std::vector<Rational>& occupancy, const Cost& cost) {
  Rational total;
  for (std::size_t k = 0; k < occupancy.size(); ++k)
    total += occupancy[k] * cost_at(cost, kernel.pairs[k].x, kernel.pairs[k].y);
  return total;
}

}  // namespace couplet::test
