// The bicausal transport distance between two chains: with h = 1 − γ, the fixed point of
//   D(x,y) = h c(x,y) + γ · min over couplings τ of P_X(·|x) and P_Y(·|y) of Σ τ(x′,y′) D(x′,y′),
// read at the start. The first-difference distance is the least solution of the same equation on the pairs of cost 0,
// with D = 1 on the others. docs/mathematics/distance.md derives every bound.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "src/distance/problem.hpp"
#include "src/numeric/real.hpp"

namespace couplet {

struct DistanceRequest {
  int digits = 20;         ///< relative to each value, however small
  bool exact = false;      ///< rationals in place of enclosures
  bool all_pairs = false;  ///< also DistanceSolution::pairs
  bool coupling = false;   ///< also DistanceSolution::coupling
  bool bounds = false;     ///< also DistanceSolution::bounds
  /// On a limit or an interruption, return what is certified so far, if anything, and do not throw.
  bool keep_partial = false;
};

struct OptimalCoupling {
  /// Exactly feasible, on every pair that any coupling reaches (or on all pairs). A first difference has an empty row.
  CouplingKernel kernel;
  Rational excess;  ///< its cost, from the start or from any of its pairs, is at most the distance plus this
};

/// The cell i·|supp q| + j joins the i-th state of a law p to the j-th of q. These form a spanning tree, leaves first.
using TreeCells = std::vector<std::uint64_t>;

/// L ≤ D ≤ U on a set of pairs closed under successors, with the trees that prove it: see docs/certificates.md.
struct BellmanBounds {
  struct Pair {
    StatePair pair;
    Integer lower;  ///< L · denominator
    Integer upper;  ///< U · denominator
    TreeCells cells;
  };
  Integer denominator;
  std::vector<Pair> pairs;  ///< in increasing order
  TreeCells start;          ///< between the start laws; empty if they are coupled independently
  /// At the discount 1, a table G beside the pairs, in `lower`, with G < min Σ τ G wherever the cost is 0 and L > 0.
  std::vector<Pair> progress{};
  /// For a chain that was lumped, the state that represents each state. The pairs and the trees are of those.
  std::vector<std::uint32_t> x_representatives{};
  std::vector<std::uint32_t> y_representatives{};
};

/// A zero is always exact. With `bounds`, each enclosure contains the one that the bounds prove.
struct DistanceSolution {
  Real distance;
  Real total_cost;            ///< distance / h. A first difference has none, and leaves it 0
  std::size_t x_classes = 0;  ///< the states that lumping left
  std::size_t y_classes = 0;
  std::size_t pair_count = 0;  ///< of classes
  std::size_t sweeps = 0;      ///< the times that every pair's transport was solved
  Matrix<Real> pairs{};        ///< D(x, y)
  std::optional<OptimalCoupling> coupling{};
  std::optional<BellmanBounds> bounds{};
  /// Under `keep_partial`, why the run ended early. Then there are fewer digits, and no pairs, coupling or bounds.
  std::string stopped{};
};

/// Throws InputError if a row that it needs is unknown, and LimitError past a limit.
DistanceSolution solve_distance(const DistanceProblem& problem, const DistanceRequest& request = {});

}  // namespace couplet
