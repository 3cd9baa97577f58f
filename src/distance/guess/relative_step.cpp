// Each unknown is measured in units of its own size. A Krylov method would need those sizes to be right already, and
// Gauss and Seidel's does not. It goes from large entries to small, the way in which value flows.
#include "src/distance/guess/relative_step.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "src/distance/tables.hpp"

namespace couplet::bicausal {
namespace {

constexpr int kMostPasses = 4000;
/// They cost less than the sweep that follows, and one tiny entry that is far off can make the tolerance too lax.
constexpr int kLeastPasses = 20;
/// An entry that is still 0 is found down to this share of the least one that is not.
constexpr double kDepth = 0x1p-950;

/// The rows in `order`, each divided by its pivot, for the unknowns x_i / 2^sizes[i].
struct ScaledSystem {
  SparseRows<double> rows;
  std::vector<double> right;
  std::vector<double> values;  ///< x itself
  std::vector<double> floors;  ///< changes that are too small to matter
};

/// Whether it converged: as Newton's method does, to about the square of the first pass's relative change.
bool relax(const ScaledSystem& system, std::vector<double>& correction) {
  const SparseRows<double>& rows = system.rows;
  double tolerance = 0;
  for (std::size_t i = 0; i < rows.size(); ++i)
    tolerance = std::max(tolerance, std::abs(system.right[i]) / system.values[i]);
  tolerance = std::min(tolerance, 1.0);
  tolerance *= std::max(tolerance * 0x1p-14, 0x1p-46);
  // The large entries settle first, so a pass starts where the last one still moved something. A whole pass confirms.
  std::size_t first = 0;
  for (int pass = 0; pass < kMostPasses; ++pass) {
    throw_if_interrupted();
    std::size_t first_moved = rows.size();
    for (std::size_t i = first; i < rows.size(); ++i) {
      double sum = system.right[i];
      for (std::size_t k = rows.offsets[i]; k < rows.offsets[i + 1]; ++k)
        sum += rows.weights[k] * correction[rows.columns[k]];
      const double size = std::abs(sum);
      const double allowed = tolerance * (system.values[i] + size) + system.floors[i] + 0x1p-48 * size;
      if (i < first_moved && !(std::abs(sum - correction[i]) <= allowed)) first_moved = i;
      correction[i] = size < kDepth * 0x1p-50 ? 0 : sum;
    }
    if (first_moved == rows.size() && first == 0 && pass >= kLeastPasses) return true;
    first = first_moved == rows.size() || first_moved == first ? 0 : first_moved - first_moved / 16;
  }
  return false;
}

}  // namespace

std::optional<Bits> RelativeStep::correct(const SparseRows<double>& a, std::vector<Integer>& x,
                                          const std::vector<Integer>& residual) const {
  std::vector<Bits> sizes(x.size());
  parallel_for(x.size(), 10, [&](std::size_t i) { sizes[i] = x[i] > 0 ? bit_length(x[i]) : 0; });
  std::vector<std::uint32_t> order(x.size());
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::stable_sort(order, std::greater{}, [&](std::uint32_t i) { return sizes[i]; });
  std::vector<std::uint32_t> place(x.size());
  for (std::uint32_t k = 0; k < x.size(); ++k) place[order[k]] = k;

  std::vector<double> correction(x.size());
  ScaledSystem system{{}, correction, correction, correction};
  SparseRows<double>& rows = system.rows;
  const auto is_kept = [&](std::size_t i, std::size_t k) { return a.columns[k] != i && a.weights[k] != 0; };
  rows.offsets.resize(x.size() + 1);
  parallel_for(x.size(), 10, [&](std::size_t i) {
    for (std::size_t k = a.offsets[i]; k < a.offsets[i + 1]; ++k) rows.offsets[place[i] + 1] += is_kept(i, k) ? 1 : 0;
  });
  std::partial_sum(rows.offsets.begin(), rows.offsets.end(), rows.offsets.begin());
  rows.columns.resize(rows.offsets.back());
  rows.weights.resize(rows.offsets.back());
  parallel_for(x.size(), 60, [&](std::size_t row) {
    const std::size_t i = order[row];
    double pivot = 1;
    for (std::size_t k = a.offsets[i]; k < a.offsets[i + 1]; ++k)
      pivot -= a.columns[k] == i ? discount * a.weights[k] : 0;
    for (std::size_t k = a.offsets[i], next = rows.offsets[row]; k < a.offsets[i + 1]; ++k) {
      if (!is_kept(i, k)) continue;
      rows.columns[next] = place[a.columns[k]];
      rows.weights[next++] = scaled(discount * a.weights[k] / pivot, sizes[a.columns[k]] - sizes[i]);
    }
    // Rounding x alone leaves a residual of about one unit.
    const bool is_noise = least && bit_length(residual[i]) <= guard + 1;
    system.right[row] = is_noise ? 0 : to_double(residual[i], -guard - sizes[i]) / pivot;
    system.values[row] = std::max(to_double(x[i], -sizes[i]), kDepth);
    system.floors[row] = least ? scaled(1.0, -4 - sizes[i]) : 0;
  });
  if (!relax(system, correction)) return std::nullopt;

  Bits shortest = least.value_or(0);
  for (std::size_t k = 0; !least && k < x.size(); ++k) {
    if (sizes[order[k]] == 0 && correction[k] > 0) shortest = std::min<Bits>(shortest, std::ilogb(correction[k]));
  }
  const Bits rescaled = std::max<Bits>(0, room - shortest);
  over_batches(x.size(), 60, [&](std::size_t begin, std::size_t end) {
    Integer change;
    for (std::size_t i = begin; i < end; ++i) {
      set_integer(change, correction[place[i]], sizes[i] + rescaled);
      shift(x[i], rescaled);
      x[i] += change;
      if (x[i] < 0) x[i] = 0;
    }
  });
  return rescaled;
}

}  // namespace couplet::bicausal
