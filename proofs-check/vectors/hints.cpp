
#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>
#include <stdexcept>

#include "proofs-check/certificates/certificate.hpp"
#include "proofs-check/vectors/case.hpp"
#include "src/bridge/solve.hpp"
#include "src/distance/lumping.hpp"
#include "src/distance/pair_graph.hpp"

namespace couplet::vectors {
namespace {

constexpr unsigned long kDecadesOfBox = 80;
constexpr int kDigitsOfCorner = 100;

OptimumWitness witness_of(BridgeProblem problem, const std::vector<Rational>& nu) {
  problem.nu = nu;
  return solve_bridge(problem, kWorkingBits).witness;
}

Json box_corner(const BridgeProblem& problem, std::size_t anchor, const Rational& factor) {
  std::vector<std::size_t> columns;
  std::vector<Rational> nu;
  for (const Rational& mass : problem.nu) {
    if (mass != 0) columns.push_back(nu.size());
    nu.push_back(mass * factor);
  }
  nu[columns.at(anchor)] += 1 - factor;
  const PositiveMatrix scaling = witness_of(problem, nu).scaling;
  const auto v = [&](std::size_t j) { return scaling.centre(problem.mu.size() + columns[j], 0); };
  return json_array(columns.size(), [&](std::size_t j) { return nearest_decimal(v(j) / v(anchor), kDigitsOfCorner); });
}

/// A transport between two laws, with the cost of each cell.
struct CellProblem {
  SparseLaw p;
  SparseLaw q;
  Matrix<Rational> cost;

  [[nodiscard]] std::size_t row(std::uint64_t cell) const { return cell / q.size(); }
  [[nodiscard]] std::size_t column(std::uint64_t cell) const { return cell % q.size(); }
};

/// The cells in an order in which each is alone in its row or in its column among the later ones; none for a cycle.
std::optional<TreeCells> leaves_first(const CellProblem& transport, TreeCells cells) {
  const auto is_leaf = [&](std::uint64_t cell) {
    return std::ranges::count(cells, transport.row(cell), [&](auto other) { return transport.row(other); }) == 1 ||
           std::ranges::count(cells, transport.column(cell), [&](auto other) { return transport.column(other); }) == 1;
  };
  TreeCells order;
  while (!cells.empty()) {
    const auto leaf = std::ranges::find_if(cells, is_leaf);
    if (leaf == cells.end()) return std::nullopt;
    order.push_back(*leaf);
    cells.erase(leaf);
  }
  return order;
}

bool carries_all_mass(CellProblem transport, const TreeCells& tree) {
  Rational carried;
  for (const std::uint64_t cell : tree) {
    Rational& in_row = transport.p[transport.row(cell)].mass;
    Rational& in_column = transport.q[transport.column(cell)].mass;
    const Rational flow = std::min(in_row, in_column);
    in_row -= flow;
    in_column -= flow;
    carried += flow;
  }
  return carried == 1;
}

/// Whether the potentials with a + b = cost on the tree have a + b ≤ cost everywhere.
bool has_feasible_potentials(const CellProblem& transport, const TreeCells& tree) {
  std::vector<Rational> a(transport.p.size());
  std::vector<std::optional<Rational>> b(transport.q.size());
  for (auto cell = tree.rbegin(); cell != tree.rend(); ++cell) {
    const std::size_t i = transport.row(*cell);
    const std::size_t j = transport.column(*cell);
    if (b[j]) {
      a[i] = transport.cost(i, j) - b[j].value();
    } else {
      b[j] = transport.cost(i, j) - a[i];
    }
  }
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < b.size(); ++j) {
      if (a[i] + b[j].value() > transport.cost(i, j)) return false;
    }
  }
  return true;
}

TreeCells first_optimal_tree(const SparseLaw& p, const SparseLaw& q, const Matrix<Real>& distances) {
  const auto cost = [&](std::size_t i, std::size_t j) { return *distances(p[i].state, q[j].state).exact(); };
  const CellProblem transport{p, q, tabulate(p.size(), q.size(), cost)};
  for (std::uint64_t set = 1; set >> (p.size() * q.size()) == 0; ++set) {
    if (static_cast<std::size_t>(std::popcount(set)) + 1 != p.size() + q.size()) continue;
    TreeCells cells;
    for (std::uint64_t rest = set; rest != 0; rest &= rest - 1) cells.push_back(std::countr_zero(rest));
    const std::optional<TreeCells> tree = leaves_first(transport, std::move(cells));
    if (tree && carries_all_mass(transport, *tree) && has_feasible_potentials(transport, *tree)) return *tree;
  }
  throw std::logic_error("a transport in the vectors has no optimal tree");
}

BellmanBounds bounds_on_every_pair(const DistanceProblem& problem) {
  const Matrix<Real> distances = solve_distance(problem, {.exact = true, .all_pairs = true}).pairs;
  BellmanBounds bounds{.denominator = 1, .pairs = {}, .start = {}};
  for (const Real& value : distances.entries()) {
    bounds.denominator = lcm(bounds.denominator, denominator(*value.exact()));
  }
  for (std::uint32_t x = 0; x < problem.x.states; ++x) {
    for (std::uint32_t y = 0; y < problem.y.states; ++y) {
      const Integer value = numerator(*distances(x, y).exact() * bounds.denominator);
      bounds.pairs.push_back({{x, y}, value, value, {}});
      if (bicausal::ends_at(problem, x, y)) continue;
      bounds.pairs.back().cells = first_optimal_tree(problem.x.rows[x], problem.y.rows[y], distances);
    }
  }
  if (problem.start_coupling == StartCoupling::optimal) {
    bounds.start = first_optimal_tree(problem.x.start, problem.y.start, distances);
  }
  return bounds;
}

}  // namespace

// Each tree is scaled to be 1 at its root.
Json reproducible_hints(const BridgeProblem& problem) {
  const OptimumWitness witness = witness_of(problem, problem.nu);
  const std::size_t rows = problem.mu.size();
  std::vector<std::size_t> root(witness.levels.size());
  std::iota(root.begin(), root.end(), 0);
  for (auto edge = witness.tree.rbegin(); edge != witness.tree.rend(); ++edge) root[edge->child] = root[edge->parent];
  return cut_hints(witness, kWorkingBits,
                   json_array(root.size(),
                              [&](std::size_t s) -> Json {
                                const Interval own = witness.scaling.centre(s, 0);
                                const Interval other = witness.scaling.centre(root[s], 0);
                                if (certainly_zero(own)) return "1";
                                return nearest_decimal((s < rows) == (root[s] < rows) ? own / other : own * other,
                                                       kDigitsOfCorner);
                              }),
                   witness.shifts);
}

Json box_hints(const BridgeProblem& problem, std::size_t anchor) {
  const Rational shift = power(fraction(1, 10), kDecadesOfBox);
  return Json::object({{"precision", kWorkingBits},
                       {"box", Json::object({{"anchor", anchor},
                                             {"lower", box_corner(problem, anchor, 1 - shift)},
                                             {"upper", box_corner(problem, anchor, 1 + shift)}})}});
}

BellmanBounds exact_bounds(const DistanceProblem& problem) {
  const bicausal::Lumping lumping(problem);
  BellmanBounds bounds = bounds_on_every_pair(lumping.quotient());
  if (problem.discount == 1) {
    DistanceProblem discounted = lumping.quotient();
    discounted.discount = fraction(1, 2);
    bounds.progress = bounds_on_every_pair(discounted).pairs;
  }
  for (BellmanBounds::Pair& bound : bounds.pairs) bound.pair = lumping.states_of(bound.pair);
  bounds.x_representatives = lumping.x().representatives();
  bounds.y_representatives = lumping.y().representatives();
  return bounds;
}

}  // namespace couplet::vectors
