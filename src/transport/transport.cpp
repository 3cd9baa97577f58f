#include "src/transport/transport.hpp"

#include <algorithm>
#include <limits>

namespace couplet::bicausal {
namespace {

constexpr Bits kMachineBits = 62;

/// The simplex wants the long side in its rows, so such a problem is transposed.
bool is_wide(const IntegerLaw& p, const IntegerLaw& q) { return q.size() > std::max<std::size_t>(16, 2 * p.size()); }

void transpose(std::span<Cell> cells) {
  for (Cell& cell : cells) std::swap(cell.row, cell.column);
}

template <class Entry>
void transpose(const std::vector<Entry>& from, std::size_t columns, std::vector<Entry>& to) {
  to.clear();
  for (std::size_t j = 0; j < columns; ++j) {
    for (std::size_t k = j; k < from.size(); k += columns) to.push_back(from[k]);
  }
}

/// A cycle has at most n + m cells, and rounding moved each cost by less than 1. So a reduced cost beyond this margin
/// has the sign of the true one.
double rounding_margin(const SpanningTree& tree) { return static_cast<double>(tree.rows()) + tree.columns(); }

}  // namespace

template <class Use>
void Transport::with_simplex(const IntegerLaw& p, const IntegerLaw& q, Use use) {
  const std::size_t n = p.size();
  fits_ = p.bits + q.bits + perturbation_bits(n) <= kMachineBits;
  if (fits_) {
    const std::array scales = {mpz_get_ui(gmp(q.denominator)), mpz_get_ui(gmp(p.denominator))};
    denominator_ = scales[0] * scales[1];
    machine_.pose(n, q.size(), [&](std::size_t node, std::int64_t& mass) {
      mass = node < n ? p.machine_numerators[node] * scales[0] : q.machine_numerators[node - n] * scales[1];
    });
    use(machine_);
    machine_.write_flows(machine_flows_);
  } else {
    mpz_mul(gmp(denominator_), gmp(p.denominator), gmp(q.denominator));
    long_.pose(n, q.size(), [&](std::size_t node, Integer& mass) {
      mpz_mul(gmp(mass), gmp(node < n ? p.numerators[node] : q.numerators[node - n]),
              gmp((node < n ? q : p).denominator));
    });
    use(long_);
    long_.write_flows(long_flows_);
  }
}

void Transport::load(const IntegerLaw& p, const IntegerLaw& q, std::span<const Cell> tree) {
  if (is_wide(p, q)) {
    std::vector<Cell> cells(tree.begin(), tree.end());
    transpose(cells);
    load(q, p, cells);
    return;
  }
  with_simplex(p, q, [&](auto& simplex) { simplex.ship_along(tree); });
}

bool Transport::optimise(const IntegerLaw& p, const IntegerLaw& q, const CellCosts& costs, std::span<Cell> tree) {
  if (is_wide(p, q)) {
    transpose(costs.successors, q.size(), transposed_.successors);
    transpose(costs.coarse, q.size(), transposed_.coarse);
    transposed_.values = costs.values;
    transposed_.slack = costs.slack;
    transposed_.ranked = costs.ranked;
    transpose(tree);
    const bool changed = optimise(q, p, transposed_, tree);
    transpose(tree);
    return changed;
  }
  bool changed = !tree.front();
  with_simplex(p, q, [&](auto& simplex) {
    simplex.ship_along(changed ? costs.ranked : std::span<const Cell>(tree));
    changed |= !simplex.tree().is_complete();
    if (changed) simplex.ship_cheaply(costs.coarse.data());
    // Every pivot lowers the cost, so this ends.
    while (p.size() > 1 && q.size() > 1) {
      changed |= simplex.optimise(costs.coarse.data(),
                                  costs.values == nullptr ? costs.slack : rounding_margin(simplex.tree()));
      const Cell entering = magnify_doubtful(simplex.tree(), costs);
      if (!entering) break;
      changed |= simplex.optimise(magnified_.data(), rounding_margin(simplex.tree()), entering);
    }
    const auto cell_above = [&](std::uint32_t node) { return simplex.tree().cell_above(node); };
    if (changed) std::ranges::transform(simplex.tree().leaves_first(), tree.begin(), cell_above);
  });
  return changed;
}

void Transport::compute_potentials(const SpanningTree& tree, const CellCosts& costs) {
  const std::span<const std::uint32_t> order = tree.leaves_first();
  if (potentials_.size() <= order.size()) potentials_.resize(order.size() + 1);
  potentials_[tree.parent(order.back())] = 0;
  for (auto node = order.rbegin(); node != order.rend(); ++node) {
    const Integer& cost = costs.values[costs.successors[tree.position(tree.cell_above(*node))]];
    mpz_sub(gmp(potentials_[*node]), gmp(cost), gmp(potentials_[tree.parent(*node)]));
  }
}

/// Prices exactly the cells that the coarse costs leave in doubt, and returns the best if it improves. In that case
/// magnified_ holds the leading bits of those reduced costs, which pose the same problem with the other cells barred.
Cell Transport::magnify_doubtful(const SpanningTree& tree, const CellCosts& costs) {
  if (costs.values == nullptr) return {};
  tree.list_doubtful(rounding_margin(tree), doubtful_);
  if (doubtful_.empty()) return {};
  compute_potentials(tree, costs);
  if (reduced_.size() < doubtful_.size()) reduced_.resize(doubtful_.size());
  std::size_t best = 0;
  for (std::size_t k = 0; k < doubtful_.size(); ++k) {
    const Cell cell = doubtful_[k];
    mpz_sub(gmp(reduced_[k]), gmp(costs.values[costs.successors[tree.position(cell)]]), gmp(potentials_[cell.row]));
    reduced_[k] -= potentials_[tree.rows() + cell.column];
    if (reduced_[k] < reduced_[best]) best = k;
  }
  if (reduced_[best] >= 0) return {};

  const Bits bits = cost_bits(tree.rows() + tree.columns());
  const Bits exponent = bits - 8 - bit_length(reduced_[best]);
  magnified_.assign(costs.coarse.size(), std::numeric_limits<double>::infinity());
  for (const std::uint32_t node : tree.leaves_first()) magnified_[tree.position(tree.cell_above(node))] = 0;
  for (std::size_t k = 0; k < doubtful_.size(); ++k) {
    shift(reduced_[k], exponent);
    if (bit_length(reduced_[k]) <= bits) magnified_[tree.position(doubtful_[k])] = mpz_get_d(gmp(reduced_[k]));
  }
  return doubtful_[best];
}

void Transport::approximate_masses(std::span<double> masses) const {
  if (fits_) {
    const double unit = 1 / static_cast<double>(mpz_get_ui(gmp(denominator_)));
    for (std::size_t k = 0; k < masses.size(); ++k) masses[k] = static_cast<double>(machine_flows_[k]) * unit;
  } else {
    for (std::size_t k = 0; k < masses.size(); ++k) masses[k] = approximate_ratio(long_flows_[k], denominator_);
  }
}

void Transport::weigh(std::span<const std::uint32_t> nodes, const std::vector<Integer>& values, Integer& total) const {
  mpz_set_ui(gmp(total), 0);
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    if (fits_) {
      mpz_addmul_ui(gmp(total), gmp(values[nodes[k]]), static_cast<unsigned long>(machine_flows_[k]));
    } else {
      mpz_addmul(gmp(total), gmp(values[nodes[k]]), gmp(long_flows_[k]));
    }
  }
}

// The flows sum to less than 2^62, so the sum is below 2^125 in size.
bool Transport::weigh(std::span<const std::uint32_t> nodes, std::span<const std::int64_t> values,
                      Integer& total) const {
  if (!fits_) return false;
  __int128_t sum = 0;
  for (std::size_t k = 0; k < nodes.size(); ++k) sum += __int128_t{values[nodes[k]]} * machine_flows_[k];
  const auto size = static_cast<__uint128_t>(sum < 0 ? -sum : sum);
  mp_limb_t* limbs = mpz_limbs_write(gmp(total), 2);
  limbs[0] = static_cast<mp_limb_t>(size);
  limbs[1] = static_cast<mp_limb_t>(size >> 64U);
  mpz_limbs_finish(gmp(total), sum < 0 ? -2 : 2);
  return true;
}

}  // namespace couplet::bicausal
