#include "src/bridge/optimum.hpp"

#include <algorithm>

#include "src/base/execution.hpp"
#include "src/bridge/refinement.hpp"
#include "src/bridge/support.hpp"
#include "src/numeric/kernels/float128.hpp"
#include "src/numeric/precision.hpp"

namespace couplet {
namespace {

/// Entries within e^±θ of their centres, for θ = 2^−(accuracy + this), have the widths that are asked for.
constexpr Bits kBitsForWidth = 4;
/// For the roundings of K and of each of Newton's steps.
constexpr Bits kBitsForRoundings = 10;

void require_room_for_optimum(double entries, Bits precision) {
  const auto limbs = static_cast<double>(limbs_for(precision));
  require_within(Limit::memory_bytes, entries * (32 * limbs + 48), "the optimum");
  require_within(Limit::operations, entries * 20 * limbs * std::min(limbs, 8 * std::sqrt(limbs)), "the optimum");
}

Matrix<std::uint8_t> nonzero_entries(const PositiveMatrix& kernel) {
  Matrix<std::uint8_t> allowed(kernel.rows(), kernel.columns());
  parallel_for(kernel.rows(), static_cast<double>(kernel.columns()), [&](std::size_t i) {
    const ShortRow row(kernel, i);
    std::size_t j = 0;
    for (std::uint8_t& is_allowed : allowed.row(i)) is_allowed = row[j++].mantissa != 0 ? 1 : 0;
  });
  return allowed;
}

std::vector<Rational> masses_of(const std::vector<std::size_t>& states, const std::vector<Rational>& law) {
  std::vector<Rational> masses;
  for (const std::size_t state : states) masses.push_back(law[state]);
  return masses;
}

/// Each block's tree must have Σ|δ_e| ≤ 2^−bits. Nothing if the kernel's precision does not reach that.
std::optional<Optimum> optimum_by_blocks(PositiveMatrix kernel, const std::vector<Rational>& mu,
                                         const std::vector<Rational>& nu, Bits bits) {
  const std::size_t n = mu.size();
  const std::size_t m = nu.size();
  const Bits precision = kernel.precision();
  const std::vector<optimum::Block> blocks = optimum::required_blocks(nonzero_entries(kernel), mu, nu);
  const bool is_whole = blocks.front().rows.size() == n && blocks.front().columns.size() == m;
  Optimum result{is_whole ? PositiveMatrix() : PositiveMatrix(n, m, precision),
                 {optimum::levels_of(blocks, n, m), {}, PositiveMatrix(n + m, 1, precision)}};
  for (const auto& [rows, columns] : blocks) {
    optimum::Refinement plan(is_whole ? std::exchange(kernel, {}) : submatrix(kernel, rows, columns),
                             {masses_of(rows, mu), masses_of(columns, nu)});
    plan.reach(bits + bits_to_count(blocks.size()));
    // The centres are a scaling of a kernel that is off by η, which adds (n + m) η to the bound, and η for itself.
    if (plan.p.error_at(bits) * static_cast<double>(n + m + 1) > 1) return std::nullopt;

    std::vector<std::size_t> state = rows;
    for (const std::size_t j : columns) state.push_back(n + j);
    for (const optimum::Edge& edge : plan.tree) result.witness.tree.push_back({state[edge.child], state[edge.parent]});
    PositiveMatrix& scaling = result.witness.scaling;
    for (std::size_t i = 0; i < rows.size(); ++i) scaling.copy_centre(rows[i], plan.u, i);
    for (std::size_t j = 0; j < columns.size(); ++j) scaling.copy_centre(n + columns[j], plan.v, j);
    scaling.set_error(std::max({scaling.error(), plan.u.error(), plan.v.error()}));
    if (is_whole) {
      result.coupling = std::move(plan.p);
      break;
    }
    for (std::size_t entry = 0; entry < rows.size() * columns.size(); ++entry) {
      result.coupling.copy_centre(rows[entry / columns.size()] * m + columns[entry % columns.size()], plan.p, entry);
    }
  }
  return result;
}

}  // namespace

// With S = Σ|δ_e| ≤ θ/8, the cut theorem's bound is at most S/(1 − S) + θ/8 < θ/3. The rest of θ is a checker's.
Optimum certified_optimum(const KernelAt& kernel_at, const std::vector<Rational>& mu, const std::vector<Rational>& nu,
                          Bits accuracy, Bits spare) {
  const Bits stated = accuracy + kBitsForWidth;
  const Bits bits = stated + 3 + spare;
  const Bits first = std::max<Bits>(bits + bits_to_count(mu.size() + nu.size()) + kBitsForRoundings, GMP_NUMB_BITS + 1);
  require_within(Limit::precision_bits, static_cast<double>(first), "the optimum");
  return with_enough_precision(first, "the optimum", [&](Bits precision) -> std::optional<Optimum> {
    require_room_for_optimum(static_cast<double>(mu.size()) * static_cast<double>(nu.size()), precision);
    PositiveMatrix kernel = kernel_at(precision);
    if (kernel.limbs() > limbs_for(precision) + 1) kernel = truncated(kernel, precision + GMP_NUMB_BITS);
    if (kernel.error_at(bits) * static_cast<double>(mu.size() + nu.size()) > 0.5) return std::nullopt;
    std::optional<Optimum> result = optimum_by_blocks(std::move(kernel), mu, nu, bits);
    if (!result) return result;
    // An error is a double, which cannot count more than about a thousand bits.
    PositiveMatrix& coupling = result->coupling;
    if (coupling.precision() > stated + 512) coupling = truncated(coupling, stated + GMP_NUMB_BITS);
    coupling.set_error(std::ldexp(1.0, static_cast<int>(coupling.precision() - stated)));
    return result;
  });
}

}  // namespace couplet
