#include "src/somcot/couplings.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <unordered_map>

#include "src/base/execution.hpp"
#include "src/distance/occupancy.hpp"
#include "src/transport/integer_law.hpp"

namespace couplet::somcot {
namespace {

/// Of a chain that is solved exactly.
constexpr std::size_t kMostNodes = 256;
constexpr Bits kMostBits = 20'000;

/// A state of a coupling that has a memory.
struct Node {
  std::size_t x = 0;
  std::size_t y = 0;
  std::size_t memory = 0;
};

using Successors = std::vector<std::pair<Node, Rational>>;

/// The north-west corner rule: it couples p and q in the order given, and every successor gets the same memory.
Successors corner_coupling(const SparseLaw& p, const SparseLaw& q, std::size_t memory) {
  Successors result;
  result.reserve(p.size() + q.size());
  Rational of_p = p.front().mass;
  Rational of_q = q.front().mass;
  for (std::size_t i = 0, j = 0; i < p.size();) {
    const Node next{p[i].state, q[j].state, memory};
    const bool p_ends = of_p <= of_q;
    (p_ends ? of_q : of_p) -= p_ends ? of_p : of_q;
    result.emplace_back(next, std::move(p_ends ? of_p : of_q));
    if (p_ends && ++i < p.size()) of_p = p[i].mass;
    if ((!p_ends || of_q.is_zero()) && ++j < q.size()) of_q = q[j].mass;
  }
  return result;
}

std::vector<SparseLaw> each_reversed(std::vector<SparseLaw> laws) {
  for (SparseLaw& law : laws) std::ranges::reverse(law);
  return laws;
}

/// The occupancy of the pairs under the chain of nodes that starts with the memory 0.
KnownOccupancy occupancy_with_memory(const Instance& instance, Bits bits,
                                     const std::function<Successors(const Node&)>& successors) {
  const PairGrid& shape = instance.shape();
  std::vector<Node> nodes = {{shape.state(kX, instance.start()), shape.state(kY, instance.start()), 0}};
  const auto key_of = [&](const Node& node) { return node.memory * shape.pairs() + shape.pair(kX, node.x, node.y); };
  std::unordered_map<std::size_t, std::size_t> index = {{key_of(nodes.front()), 0}};
  Chain chain{.start = {{0, 1}}};
  std::vector<std::size_t> pair_of;
  for (; chain.states < nodes.size(); ++chain.states) {
    const Node node = nodes[chain.states];
    pair_of.push_back(shape.pair(kX, node.x, node.y));
    SparseLaw& row = chain.rows.emplace_back();
    throw_if_interrupted();
    Successors steps = successors(node);
    row.reserve(steps.size());
    for (auto& [next, probability] : steps) {
      const auto [place, is_new] = index.try_emplace(key_of(next), nodes.size());
      if (is_new) nodes.push_back(next);
      row.push_back({place->second, std::move(probability)});
    }
    std::ranges::sort(row, {}, &Atom::state);
  }
  if (is_quick_to_solve(chain, instance.discount())) {
    return {transition_table(chain, exact_occupancy(chain, instance.discount()), pair_of, shape), 0};
  }
  // Fewer than 2^40 transitions are cut, so all the cuts together are below the occupancy's own error.
  const Occupancy found = enclosed_occupancy(chain, instance.discount(), bits + 1);
  const Bits places = bit_length(floor_of(1 / found.error)) + 40;
  return {transition_table(chain, found.mass, pair_of, shape, places), 2 * found.error};
}

/// The rows of ν, each scaled to 1.
std::vector<SparseLaw> row_proportions(const Matrix<Rational>& nu) {
  std::vector<SparseLaw> rows(nu.rows());
  for (std::size_t x = 0; x < nu.rows(); ++x) {
    const std::vector<Integer> weights = Fractions(nu.row(x)).numerators;
    const Integer total = std::reduce(weights.begin(), weights.end());
    for (std::size_t next = 0; next < nu.columns(); ++next) {
      if (!weights[next].is_zero()) rows[x].push_back({next, fraction(weights[next], total)});
    }
  }
  return rows;
}

}  // namespace

bool is_quick_to_solve(const Chain& chain, const Rational& discount) {
  if (chain.states > kMostNodes) return false;
  Bits bits = 0;
  for (const SparseLaw& row : chain.rows) bits += bicausal::IntegerLaw(row).bits + bit_length(discount);
  return bits <= kMostBits;
}

double bytes_of_couplings(const Instance& instance) {
  // Measured: a step is held as a rational in the chain and in its transpose, in doubles, and in the table.
  constexpr double kBytesPerStep = 400;
  constexpr double kBytesOfExactSolver = 16e6;
  const PairGrid& shape = instance.shape();
  const auto pairs = static_cast<double>(shape.pairs());
  double bytes = kBytesOfExactSolver + 3 * pairs * pairs * sizeof(Integer);
  for (const std::size_t side : kSides) {
    // Each of the three has up to two nodes for a pair, with |supp P_X| + |supp P_Y| steps from each.
    bytes += 2 * kBytesPerStep * instance.transitions(side) * static_cast<double>(shape.other_states(side));
    // A small one is exact, and then a step is long, in the table and in its marginals.
    const double steps_each = instance.transitions(side) / static_cast<double>(shape.states[side]);
    bytes += std::min<double>(2 * pairs, kMostNodes) * steps_each * kMostBits / 4;
    // By Cramer's rule, ν(x) is no longer than all the rows together. ν(x, x′) is made, and so is λ for each coupling.
    double bits = 0;
    for (std::size_t own = 0; own < shape.states[side]; ++own) {
      bits += static_cast<double>(instance.whole_row(side, shape.pair(side, own, 0)).bits +
                                  bit_length(instance.discount()));
    }
    bytes += (instance.transitions(side) + 3 * pairs) * bits / 4 + 64 * std::pow(shape.states[side], 2);
  }
  return bytes;
}

KnownOccupancy history_dependent_coupling(const Instance& instance, Bits bits) {
  const std::array y_rows = {instance.chain(kY).rows, each_reversed(instance.chain(kY).rows)};
  return occupancy_with_memory(instance, bits, [&](const Node& node) {
    return corner_coupling(instance.chain(kX).rows[node.x], y_rows[node.memory][node.y],
                           (node.memory + 1 + node.x + node.y) % 2);
  });
}

KnownOccupancy kernel_free_solution(const Instance& instance, Bits bits) {
  const std::vector<SparseLaw> x_rows = row_proportions(instance.nu(kX));
  const std::vector<SparseLaw> y_rows = each_reversed(row_proportions(instance.nu(kY)));
  return occupancy_with_memory(instance, bits,
                               [&](const Node& node) { return corner_coupling(x_rows[node.x], y_rows[node.y], 0); });
}

std::optional<KnownOccupancy> look_ahead_coupling(const Instance& instance, Bits bits) {
  // The memory: Y has taken no random step yet; the look ahead is over; or kPromised + the state X will move to.
  constexpr std::size_t kWaiting = 0;
  constexpr std::size_t kOver = 1;
  constexpr std::size_t kPromised = 2;
  const std::vector<SparseLaw>& x_rows = instance.chain(kX).rows;
  bool looked = false;
  KnownOccupancy result = occupancy_with_memory(instance, bits, [&](const Node& node) {
    const SparseLaw& q = instance.chain(kY).rows[node.y];
    if (node.memory >= kPromised) return corner_coupling({{node.memory - kPromised, 1}}, q, kOver);
    if (node.memory == kOver) return corner_coupling(x_rows[node.x], q, kOver);
    if (q.size() == 1) return corner_coupling(x_rows[node.x], q, kWaiting);
    Successors successors;
    for (const auto& [x_next, probability] : x_rows[node.x]) {
      looked = looked || x_rows[x_next].size() > 1;
      for (const auto& [later, mass] : corner_coupling(x_rows[x_next], q, 0)) {
        successors.emplace_back(Node{x_next, later.y, kPromised + later.x}, probability * mass);
      }
    }
    return successors;
  });
  if (!looked) return std::nullopt;
  return result;
}

}  // namespace couplet::somcot
