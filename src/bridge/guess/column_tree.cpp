#include "src/bridge/guess/column_tree.hpp"

#include <algorithm>

#include "src/base/execution.hpp"
#include "src/bridge/guess/float_kernels.hpp"

namespace couplet::optimum {
namespace {

// What a row adds to w_jk is negligible, beside its paths through the row's favourite, unless j or k has a fair share
// of the row. So w = C + Cᵀ, where C_kj sums share_ik π_ij over fair shares, halved where j's share is fair too.
constexpr double kFairShare = 1e-18;
// Above this weight, a tree does not feel the masses that Wide::clamped drops.
constexpr double kSafeWeight = 1e-55;
constexpr double kUnfeltShare = 1e-24;
constexpr std::size_t kTile = 32;

Matrix<Wide> weights_in_doubles(const Plan& plan) {
  const std::size_t n = plan.mass.rows();
  const std::size_t m = plan.mass.columns();
  const Matrix<double> mass = tabulate(n, m, [&](std::size_t i, std::size_t j) {
    return plan.mass(i, j).clamped() * (plan.share(i, j) > kFairShare ? 0.5 : 1);
  });
  Matrix<double> half(m, m);
  parallel_for((m + kTile - 1) / kTile, static_cast<double>(kTile * n * m) / 8, [&](std::size_t tile) {
    std::array<ScaledRow, kTile> terms{};
    for (std::size_t first = 0; first < n; first += kTile) {
      for (std::size_t k = tile * kTile; k < std::min((tile + 1) * kTile, m); ++k) {
        std::size_t count = 0;
        for (std::size_t i = first; i < std::min(first + kTile, n); ++i) {
          if (plan.share(i, k) > kFairShare) terms[count++] = {plan.share(i, k), mass.row(i).data()};
        }
        add_rows(half.row(k), std::span(terms).first(count));
      }
    }
  });
  return tabulate(m, m, [&](std::size_t j, std::size_t k) { return Wide(half(j, k) + half(k, j)); });
}

/// Adds the masses that doubles drop. `cluster` names a column of the same cluster for each, where safe weights hold a
/// cluster together. Of the masses from one cluster to another, no cut feels those far below the largest, unless they
/// are a fair share of their row.
void add_tiny_masses(const Plan& plan, const std::vector<std::size_t>& cluster, Matrix<Wide>& weights) {
  const std::size_t n = plan.mass.rows();
  const std::size_t m = weights.rows();
  Matrix<Wide> half(m, m);
  const auto largest = [&](std::size_t i, std::size_t j) -> Wide& {
    return half(cluster[plan.favourite[i]], cluster[j]);
  };
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < m; ++j) {
      if (smaller(largest(i, j), plan.mass(i, j))) largest(i, j) = plan.mass(i, j);
    }
  }
  std::vector<std::vector<std::uint32_t>> felt(n);
  parallel_for(n, 3 * static_cast<double>(m), [&](std::size_t i) {
    for (std::uint32_t j = 0; j < m; ++j) {
      const bool is_felt = plan.share(i, j) > kFairShare || !smaller(plan.mass(i, j), largest(i, j) * kUnfeltShare);
      if (is_felt && plan.mass(i, j).clamped() == 0) felt[i].push_back(j);
    }
  });
  std::ranges::fill(half.entries(), Wide());
  parallel_for(m, static_cast<double>(n * m) / 8, [&](std::size_t k) {
    for (std::size_t i = 0; i < n; ++i) {
      if (plan.share(i, k) <= kFairShare) continue;
      for (const std::size_t j : felt[i])
        half(k, j) += plan.mass(i, j) * (plan.share(i, k) * (plan.share(i, j) > kFairShare ? 0.5 : 1));
    }
  });
  for (std::size_t j = 0; j < m; ++j) {
    for (std::size_t k = 0; k < m; ++k) weights(j, k) += half(j, k) + half(k, j);
  }
}

struct SpanningTree {
  std::vector<std::size_t> order;   ///< columns, each after its parent
  std::vector<std::size_t> parent;  ///< by column
};

/// Prim's algorithm.
SpanningTree heaviest_tree(const Matrix<Wide>& weights, std::size_t root) {
  SpanningTree tree{{root}, std::vector<std::size_t>(weights.rows(), root)};
  std::vector<Wide> link(weights.rows());
  std::vector<std::size_t> outside;
  for (std::size_t j = 0; j < weights.rows(); ++j) {
    if (j != root) outside.push_back(j);
  }
  while (!outside.empty()) {
    const std::size_t newest = tree.order.back();
    for (const std::size_t j : outside) {
      if (!smaller(link[j], weights(newest, j))) continue;
      link[j] = weights(newest, j);
      tree.parent[j] = newest;
    }
    const auto next = std::ranges::max_element(outside, [&](auto j, auto k) { return smaller(link[j], link[k]); });
    tree.order.push_back(*next);
    outside.erase(next);
  }
  return tree;
}

}  // namespace

ColumnTree::ColumnTree(const Plan& plan, const Marginals& marginals)
    : column(marginals.nu.size()), node(size()), parent(size()), end(size()), weights(weights_in_doubles(plan)) {
  const auto& masses = marginals.nu_numerators;
  const auto root = static_cast<std::size_t>(std::ranges::max_element(masses) - masses.begin());
  SpanningTree tree = heaviest_tree(weights, root);
  std::vector<std::size_t> cluster(size(), root);
  for (const std::size_t j : std::span(tree.order).subspan(1))
    cluster[j] = smaller(weights(tree.parent[j], j), kSafeWeight) ? j : cluster[tree.parent[j]];
  if (std::ranges::count(cluster, root) < std::ssize(cluster)) {
    add_tiny_masses(plan, cluster, weights);
    tree = heaviest_tree(weights, root);
  }
  std::vector<std::size_t> descendants(size(), 1);
  for (std::size_t k = size() - 1; k > 0; --k) descendants[tree.parent[tree.order[k]]] += descendants[tree.order[k]];
  // A node's `end` grows as its children take their places.
  for (const std::size_t j : tree.order) {
    const std::size_t above = node[tree.parent[j]];
    node[j] = end[above];
    end[above] += descendants[j];
    column[node[j]] = j;
    parent[node[j]] = above;
    end[node[j]] = node[j] + 1;
  }
}

std::vector<Wide> ColumnTree::outflows(std::size_t source, std::span<const Wide> amounts) const {
  std::vector<Wide> flows = subtree_sums(amounts);
  for (Wide& flow : flows) flow = -flow;
  // The cuts that hold the source are nested. From the root down, more and more nodes lie outside.
  std::vector<std::size_t> path;
  for (std::size_t e = node[source]; e != 0; e = parent[e]) path.push_back(e);
  Wide outside;
  std::size_t left = 0;
  std::size_t right = size();
  for (auto e = path.rbegin(); e != path.rend(); ++e) {
    while (left < *e) outside += amounts[column[left++]];
    while (right > end[*e]) outside += amounts[column[--right]];
    flows[*e] = outside;
  }
  flows[0] = 0;
  return flows;
}

}  // namespace couplet::optimum
