// Seeded random problems in named shapes. The tests, the audit, the vectors and `couplet generate` all draw from here.
// A problem depends on the shape, the sizes and the Random alone, and is the same on every platform.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "src/base/random.hpp"
#include "src/bridge/problem.hpp"
#include "src/distance/problem.hpp"

namespace couplet {

template <class Size, class Problem>
struct ProblemShape {
  std::string_view name;
  std::string_view description;
  Problem (*make)(const Size&, Random&);
};

/// Every size is at least 1.
struct BridgeSize {
  std::size_t states = 3;
  std::size_t interior_times = 1;  ///< of a Markov reference
  std::size_t columns = states;    ///< of a static kernel or a cost
};

struct DistanceSize {
  std::size_t x_states = 3;
  std::size_t y_states = x_states;
  std::size_t successors = 2;  ///< at most so many to a state, in the sparse shapes
};

using BridgeShape = ProblemShape<BridgeSize, BridgeProblem>;
using DistanceShape = ProblemShape<DistanceSize, DistanceProblem>;

/// With a Markov reference whose steps are positive, so fit for IMF: dense, peaked, tied, equal-rows, one-state,
/// point-mass, zero-marginals, tiny-masses, initial-coupling, sparse-steps, blocks, uniform-family, gaussian-family.
std::span<const BridgeShape> imf_shapes();
/// Rectangular, with a kernel or a cost: kernel, rank-one, cost, empty-states, small-epsilon, assignment,
/// sparse-kernel, forced-zeros, forbidden-moves, clusters, point-clouds.
std::span<const BridgeShape> static_shapes();
/// Both kinds, and forbidden-steps, which IMF can run on though its steps have zeros.
std::span<const BridgeShape> bridge_shapes();
/// With start states and costs in [0, 1], so fit for SOMCOT: dense, peaked, sparse, tied, reducible, deterministic,
/// one-state, equal-rows, bisimilar, nearly-bisimilar, labels, small-discount, large-discount.
std::span<const DistanceShape> somcot_shapes();
/// Those, then start-laws, independent-starts and large-cost.
std::span<const DistanceShape> distance_shapes();

/// A problem of the named shape. Throws InputError for an unknown name.
BridgeProblem random_bridge(std::string_view shape, const BridgeSize& size, Random& random);
DistanceProblem random_distance(std::string_view shape, const DistanceSize& size, Random& random);

/// A problem of any of the shapes, with each size drawn between 2 (1 for the interior times) and the largest.
BridgeProblem random_bridge(std::span<const BridgeShape> shapes, const BridgeSize& largest, Random& random);
DistanceProblem random_distance(std::span<const DistanceShape> shapes, const DistanceSize& largest, Random& random);

}  // namespace couplet
