#include "src/bridge/guess/float_kernels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "src/base/execution.hpp"
#include "src/base/instructions.hpp"

namespace couplet::optimum {
namespace {

constexpr std::size_t kLanes = 4;
using Lanes [[gnu::vector_size(kLanes * sizeof(double))]] = double;

/// The k-th group of lanes from `first`, which need not be aligned.
[[gnu::always_inline]] inline Lanes load(const double* first, std::size_t k) {
  Lanes lanes;
  std::memcpy(&lanes, first + k * kLanes, sizeof lanes);
  return lanes;
}

[[gnu::always_inline]] inline void store(Lanes lanes, double* first, std::size_t k) {
  std::memcpy(first + k * kLanes, &lanes, sizeof lanes);
}

/// a · b. On the way it calls on_lanes(j, k) for the k-th group of lanes from j on, and on_single(j) for each j left
/// over.
template <class OnLanes, class OnSingle>
double dot_in_lanes(const double* a, const double* b, std::size_t size, OnLanes on_lanes, OnSingle on_single) {
  std::array<Lanes, 4> sums{};
  std::size_t j = 0;
  for (; j + 4 * kLanes <= size; j += 4 * kLanes) {
#pragma GCC unroll 4
    for (std::size_t k = 0; k < 4; ++k) sums[k] += load(a + j, k) * load(b + j, k);
#pragma GCC unroll 4
    for (std::size_t k = 0; k < 4; ++k) on_lanes(j, k);
  }
  const Lanes all = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  double total = all[0] + all[1] + all[2] + all[3];
  for (; j < size; on_single(j++)) total += a[j] * b[j];
  return total;
}

void add_rows_in_lanes(std::span<double> target, std::span<const ScaledRow> terms) {
  if (terms.empty()) return;
  std::size_t j = 0;
  for (; j + 4 * kLanes <= target.size(); j += 4 * kLanes) {
    Lanes a = load(&target[j], 0);
    Lanes b = load(&target[j], 1);
    Lanes c = load(&target[j], 2);
    Lanes d = load(&target[j], 3);
    for (const ScaledRow& term : terms) {
      a += term.factor * load(term.row + j, 0);
      b += term.factor * load(term.row + j, 1);
      c += term.factor * load(term.row + j, 2);
      d += term.factor * load(term.row + j, 3);
    }
    store(a, &target[j], 0);
    store(b, &target[j], 1);
    store(c, &target[j], 2);
    store(d, &target[j], 3);
  }
  for (; j < target.size(); ++j) {
    for (const ScaledRow& term : terms) target[j] += term.factor * term.row[j];
  }
}

constexpr std::size_t kPanelRows = 32;
constexpr double kNegligibleEntry = 1e-30;

/// Eliminates the columns first, …, last − 1 from row i, with the finished rows of the same numbers.
void eliminate(Matrix<double>& a, std::size_t i, std::size_t first, std::size_t last, std::size_t panel_end) {
  std::array<ScaledRow, kPanelRows> terms{};
  std::size_t count = 0;
  for (std::size_t k = first; k < last; ++k) {
    const double factor = std::abs(a(i, k)) < kNegligibleEntry ? 0 : a(i, k) / a(k, k);
    a(i, k) = factor;
    if (factor == 0) continue;
    for (std::size_t j = k + 1; j < panel_end; ++j) a(i, j) -= factor * a(k, j);
    terms[count++] = {-factor, a.row(k).data() + panel_end};
  }
  add_rows(a.row(i).subspan(panel_end), std::span(terms).first(count));
}

}  // namespace

double dot(std::span<const double> a, std::span<const double> b) {
  return with_avx2_if_present(
      [=] { return dot_in_lanes(a.data(), b.data(), a.size(), [](auto, auto) {}, [](auto) {}); });
}

double add_row_and_dot(std::span<double> target, ScaledRow term, const double* a, const double* b) {
  const auto on_lanes = [sum = target.data(), term](std::size_t j, std::size_t k) {
    store(load(sum + j, k) + term.factor * load(term.row + j, k), sum + j, k);
  };
  const auto on_single = [=](std::size_t j) { target[j] += term.factor * term.row[j]; };
  return with_avx2_if_present([=] { return dot_in_lanes(a, b, target.size(), on_lanes, on_single); });
}

void add_rows(std::span<double> target, std::span<const ScaledRow> terms) {
  with_avx2_if_present([=] { add_rows_in_lanes(target, terms); });
}

void factor_in_place(Matrix<double>& a) {
  const std::size_t size = a.rows();
  for (std::size_t first = 0; first < size; first += kPanelRows) {
    const std::size_t end = std::min(first + kPanelRows, size);
    for (std::size_t i = first; i < end; ++i) {
      eliminate(a, i, first, i, end);
      for (double& entry : a.row(i)) entry = std::abs(entry) < kNegligibleEntry ? 0 : entry;
    }
    parallel_for(size - end, static_cast<double>(kPanelRows * (size - first)) / 8,
                 [&](std::size_t below) { eliminate(a, end + below, first, end, end); });
    throw_if_interrupted();
  }
}

}  // namespace couplet::optimum
