// Each row gets a number that does not depend on the order of its entries, and is matched with the true row whose
// number is nearest. The columns follow, by a number that depends on the matched rows.
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "proofs-check/compare/grade.hpp"

namespace couplet::compare {
namespace {

using Order = std::vector<std::size_t>;

/// For each of yours, the true one that is nearest and not yet taken. Its own place wins a tie.
Order nearest(const std::vector<double>& yours, const std::vector<double>& truths) {
  Order order(yours.size());
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t i = 0; i < order.size(); ++i) {
    const auto distance = [&](std::size_t k) {
      return std::abs(yours[i] - truths[k]) - (k == i ? 1e-6 * yours[i] : 0);
    };
    std::iter_swap(&order[i], std::ranges::min_element(std::span(order).subspan(i), {}, distance));
  }
  return order;
}

std::string described(std::string_view lines, const Order& order) {
  constexpr std::size_t kMostListed = 12;
  return fmt::format("your {} are the states {}{}", lines,
                     fmt::join(std::span(order).first(std::min(order.size(), kMostListed)), ", "),
                     order.size() > kMostListed ? ", …" : "");
}

}  // namespace

std::optional<Convention> other_state_order(const Quantity& table, const Convention& ours) {
  const Truth truth = ours.truth(table).value();
  if (table.shape != truth.shape || !table.is_finite()) return std::nullopt;
  const std::size_t n = table.shape[0];
  const std::size_t m = table.shape[1];
  const auto roots = [&](auto entry) {
    return tabulate(n, m,
                    [&](std::size_t i, std::size_t j) { return std::sqrt(std::abs(approximate(entry(i * m + j)))); });
  };
  const Matrix<double> yours = roots([&](std::size_t k) { return table.entries[k].value; });
  const Matrix<double> truths = roots([&](std::size_t k) { return truth.at(k).value_or(0); });
  std::vector<double> your_keys(n);
  std::vector<double> true_keys(n);
  for (std::size_t i = 0; i < n; ++i) {
    your_keys[i] = std::reduce(yours.row(i).begin(), yours.row(i).end());
    true_keys[i] = std::reduce(truths.row(i).begin(), truths.row(i).end());
  }
  const Order rows = nearest(your_keys, true_keys);
  your_keys.assign(m, 0);
  true_keys.assign(m, 0);
  for (std::size_t i = 0; i < n; ++i) {
    const double weight = std::sqrt(static_cast<double>(i + 2));
    for (std::size_t j = 0; j < m; ++j) {
      your_keys[j] += weight * yours(i, j);
      true_keys[j] += weight * truths(rows[i], j);
    }
  }
  const Order columns = nearest(your_keys, true_keys);
  std::vector<std::string> parts;
  if (!std::ranges::is_sorted(rows)) parts.push_back(described(rows == columns ? "rows and columns" : "rows", rows));
  if (!std::ranges::is_sorted(columns) && rows != columns) parts.push_back(described("columns", columns));
  if (parts.empty()) return std::nullopt;
  const auto reordered = [=, &ours](const Quantity& other) {
    std::optional<Truth> found = ours.truth(other);
    if (!found || found->shape.size() < 2 || found->shape.back() != m || found->shape.end()[-2] != n) return found;
    return std::optional(found->rearranged(
        found->shape, [=](std::size_t k) { return k - k % (n * m) + rows[k / m % n] * m + columns[k % m]; }));
  };
  return Convention{fmt::format("the states are in another order: {}", fmt::join(parts, ", and ")), reordered};
}

}  // namespace couplet::compare
