// Draws stand in statements of their own or in braced lists, where the language fixes their order.
#include <algorithm>
#include <array>

#include "src/problems/generators.hpp"
#include "src/problems/random_laws.hpp"

namespace couplet {
namespace {

/// Dense marginals, and one matrix for each step, whose row i is proportional to weights(i).
template <class Weights>
BridgeProblem with_steps(const BridgeSize& size, Random& random, Weights weights) {
  Transitions steps;
  for (std::size_t n = 0; n <= size.interior_times; ++n) {
    steps.matrices.push_back(stochastic_matrix(size.states, weights));
  }
  return {dense_law(size.states, random), dense_law(size.states, random),
          MarkovReference{std::move(steps), size.interior_times}};
}

MarkovReference& markov_part(BridgeProblem& problem) { return std::get<MarkovReference>(problem.reference); }

BridgeProblem dense_steps(const BridgeSize& size, Random& random) {
  return with_steps(size, random, [&](std::size_t) { return dense_law(size.states, random); });
}

BridgeProblem peaked_steps(const BridgeSize& size, Random& random) {
  const long decades = random.between(3, 30);
  return with_steps(size, random, [&](std::size_t) { return peaked_law(size.states, decades, random); });
}

BridgeProblem symmetric_steps(const BridgeSize& size, Random& random) {
  const long diagonal = random.between(1, 6);
  const auto weights = [&](std::size_t i) {
    std::vector<Rational> row(size.states, 2);
    row[i] = diagonal;
    return row;
  };
  return {uniform_law(size.states), uniform_law(size.states),
          MarkovReference{Transitions{{stochastic_matrix(size.states, weights)}}, size.interior_times}};
}

BridgeProblem step_with_equal_rows(const BridgeSize& size, Random& random) {
  BridgeProblem problem = dense_steps(size, random);
  const std::vector<Rational> row = dense_law(size.states, random);
  auto& matrices = std::get<Transitions>(markov_part(problem).steps).matrices;
  matrices[random.below(matrices.size())] = stochastic_matrix(size.states, [&](std::size_t) { return row; });
  return problem;
}

BridgeProblem single_state(const BridgeSize& size, Random& random) {
  return dense_steps({1, size.interior_times}, random);
}

BridgeProblem point_mass(const BridgeSize& size, Random& random) {
  BridgeProblem problem = dense_steps(size, random);
  std::vector<Rational>& law = random.below(2) == 0 ? problem.mu : problem.nu;
  law.assign(size.states, 0);
  law[random.below(size.states)] = 1;
  return problem;
}

BridgeProblem with_empty_states(BridgeProblem problem, Random& random) {
  const auto sides = random.between(1, 3);
  if (sides != 1) problem.mu = law_with_zeros(problem.mu.size(), random);
  if (sides != 2) problem.nu = law_with_zeros(problem.nu.size(), random);
  return problem;
}

BridgeProblem zero_marginals(const BridgeSize& size, Random& random) {
  return with_empty_states(dense_steps(size, random), random);
}

BridgeProblem tiny_masses(const BridgeSize& size, Random& random) {
  BridgeProblem problem = dense_steps(size, random);
  const long decades = random.below(4) == 0 ? 400 : 20;
  problem.mu = peaked_law(size.states, decades, random);
  problem.nu = peaked_law(size.states, decades, random);
  return problem;
}

/// η is drawn first, positive where is_used(i, j), and μ and ν are its marginals.
template <class IsUsed>
BridgeProblem with_a_start(BridgeProblem problem, Random& random, IsUsed is_used) {
  const std::size_t states = problem.mu.size();
  Matrix<Rational> coupling = tabulate(
      states, states, [&](std::size_t i, std::size_t j) { return Rational(is_used(i, j) ? random.between(1, 9) : 0); });
  const Rational total = sum(coupling.entries());
  for (Rational& entry : coupling.entries()) entry /= total;
  const Matrix<Rational> by_columns = transposed(coupling);
  for (std::size_t i = 0; i < states; ++i) {
    problem.mu[i] = sum(coupling.row(i));
    problem.nu[i] = sum(by_columns.row(i));
  }
  problem.initial_coupling = std::move(coupling);
  return problem;
}

BridgeProblem given_coupling(const BridgeSize& size, Random& random) {
  BridgeProblem problem = dense_steps(size, random);
  const std::vector<std::size_t> partner = random_permutation(size.states, random);
  return with_a_start(std::move(problem), random,
                      [&](std::size_t i, std::size_t j) { return j == partner[i] || random.below(2) == 0; });
}

BridgeProblem sparse_steps(const BridgeSize& size, Random& random) {
  BridgeProblem problem = with_steps(size, random, [&](std::size_t i) {
    std::vector<Rational> row(size.states);
    for (const std::size_t j : {i, (i + 1) % size.states}) row[j] = random.between(1, 4);
    return row;
  });
  markov_part(problem).repeat = std::max<std::size_t>(size.states - 1, 1);
  return problem;
}

/// N + 1 steps of the lazy cycle lead at most that far.
BridgeProblem forbidden_steps(const BridgeSize& size, Random& random) {
  BridgeProblem problem = sparse_steps(size, random);
  markov_part(problem).repeat = 1;
  return with_a_start(std::move(problem), random, [&](std::size_t i, std::size_t j) {
    return (j + size.states - i) % size.states <= size.interior_times + 1;
  });
}

BridgeProblem nearly_decomposable(const BridgeSize& size, Random& random) {
  const Rational leak = random_decade(5, 60, random);
  BridgeProblem problem = with_steps(size, random, [&](std::size_t i) {
    std::vector<Rational> row = dense_law(size.states, random);
    for (std::size_t j = 1 - i % 2; j < size.states; j += 2) row[j] *= leak;
    return row;
  });
  problem.nu = problem.mu;
  return problem;
}

template <Family::Kind kKind, long kLeastPercent>
BridgeProblem family_steps(const BridgeSize& size, Random& random) {
  const Family family{kKind, fraction(random.between(kLeastPercent, 90), 100)};
  return {dense_law(size.states, random), dense_law(size.states, random),
          MarkovReference{family, size.interior_times, random_size(1, 3, random)}};
}

Matrix<Rational> thousandths(const BridgeSize& size, long least, Random& random) {
  return tabulate(size.states, size.columns,
                  [&](std::size_t, std::size_t) { return fraction(random.between(least, 1000), 1000); });
}

BridgeProblem static_kernel(const BridgeSize& size, Random& random) {
  return {dense_law(size.states, random), dense_law(size.columns, random), StaticKernel{thousandths(size, 1, random)}};
}

BridgeProblem rank_one_kernel(const BridgeSize& size, Random& random) {
  const std::vector<Rational> a = dense_law(size.states, random);
  const std::vector<Rational> b = dense_law(size.columns, random);
  return {dense_law(size.states, random), dense_law(size.columns, random),
          StaticKernel{tabulate(size.states, size.columns, [&](std::size_t i, std::size_t j) { return a[i] * b[j]; })}};
}

template <long kLeastDecade, long kMostDecade>
BridgeProblem gibbs_kernel(const BridgeSize& size, Random& random) {
  return {dense_law(size.states, random), dense_law(size.columns, random),
          GibbsKernel{thousandths(size, 0, random), random_decade(kLeastDecade, kMostDecade, random)}};
}

BridgeProblem cost_with_empty_states(const BridgeSize& size, Random& random) {
  return with_empty_states(gibbs_kernel<0, 1>(size, random), random);
}

BridgeProblem assignment(const BridgeSize& size, Random& random) {
  return {uniform_law(size.states), uniform_law(size.columns),
          GibbsKernel{thousandths(size, 0, random), random_decade(2, 3, random)}};
}

/// State s is in block s mod `blocks`. Some moves inside a block or to a later one are allowed, and the marginals are
/// those of a random table on the allowed moves inside the blocks.
BridgeProblem around_a_table(const BridgeSize& size, Random& random, std::size_t blocks) {
  Matrix<Rational> kernel = thousandths(size, 1, random);
  std::vector<Rational> mu(size.states);
  std::vector<Rational> nu(size.columns);
  for (std::size_t i = 0; i < size.states; ++i) {
    for (std::size_t j = 0; j < size.columns; ++j) {
      const bool is_needed = j == i % blocks || i == j % blocks;
      const bool is_allowed = is_needed || (i % blocks <= j % blocks && random.below(3) > 0);
      const long mass = is_allowed && i % blocks == j % blocks ? random.between(1, 9) : 0;
      if (!is_allowed) kernel(i, j) = 0;
      mu[i] += mass;
      nu[j] += mass;
    }
  }
  return {normalized(std::move(mu)), normalized(std::move(nu)), StaticKernel{std::move(kernel)}};
}

BridgeProblem sparse_kernel(const BridgeSize& size, Random& random) { return around_a_table(size, random, 1); }

BridgeProblem forced_zeros(const BridgeSize& size, Random& random) {
  return around_a_table(size, random, std::min({size.states, size.columns, 2 + size.states / 6}));
}

BridgeProblem forbidden_moves(const BridgeSize& size, Random& random) {
  BridgeProblem problem = sparse_kernel(size, random);
  const Matrix<Rational> cost = std::get<StaticKernel>(problem.reference).kernel;
  const auto forbids = [&](std::size_t i, std::size_t j) -> std::uint8_t { return cost(i, j) == 0 ? 1 : 0; };
  GibbsKernel gibbs{cost, random_decade(0, 1, random)};
  if (std::ranges::count(cost.entries(), 0) > 0) gibbs.cost.forbidden = tabulate(size.states, size.columns, forbids);
  problem.reference = std::move(gibbs);
  return problem;
}

/// State s is in cluster s mod 3, to which μ and ν give the same mass. Two clusters are near, and the third is far.
BridgeProblem nested_clusters(const BridgeSize& size, Random& random) {
  const std::size_t clusters = std::min<std::size_t>({size.states, size.columns, 3});
  const auto law = [&](std::size_t states) {
    std::vector<Rational> masses(states);
    for (std::size_t s = 0; s < states; ++s)
      masses[s] = fraction(1, clusters * ((states - 1 - s % clusters) / clusters + 1));
    return masses;
  };
  const std::array gaps{random.between(40, 150), random.between(300, 600)};
  Matrix<Rational> cost = thousandths(size, 0, random);
  for (std::size_t i = 0; i < size.states; ++i) {
    for (std::size_t j = 0; j < size.columns; ++j) {
      if (i % clusters != j % clusters) cost(i, j) += gaps[std::max(i % clusters, j % clusters) - 1];
    }
  }
  return {law(size.states), law(size.columns), GibbsKernel{std::move(cost), 1}};
}

BridgeProblem point_clouds(const BridgeSize& size, Random& random) {
  const PointClouds points{thousandths({size.states, 1, 2}, 0, random), thousandths({size.columns, 1, 2}, 0, random)};
  return {uniform_law(size.states), uniform_law(size.columns), GibbsKernel{points, random_decade(0, 1, random)}};
}

constexpr std::size_t kPositiveMarkovShapes = 13;
constexpr std::size_t kStaticShapes = 11;
constexpr auto kBridgeShapes = std::to_array<BridgeShape>({
    {"dense", "a different dense matrix at each step", dense_steps},
    {"peaked", "rows whose entries span up to 30 decades", peaked_steps},
    {"tied", "one symmetric matrix and uniform marginals", symmetric_steps},
    {"equal-rows", "one step forgets its start, so the optimum is independent", step_with_equal_rows},
    {"one-state", "a single state", single_state},
    {"point-mass", "one marginal on a single state", point_mass},
    {"zero-marginals", "states without mass", zero_marginals},
    {"tiny-masses", "marginals that span up to 400 decades", tiny_masses},
    {"initial-coupling", "a given initial coupling, with zeros", given_coupling},
    {"sparse-steps", "a lazy cycle that is positive only once repeated", sparse_steps},
    {"blocks", "two blocks that barely communicate, and equal marginals", nearly_decomposable},
    {"uniform-family", "the uniform reference with a random alpha", family_steps<Family::Kind::uniform, 1>},
    {"gaussian-family", "the Gaussian reference with a random alpha", family_steps<Family::Kind::gaussian, 20>},
    {"forbidden-steps", "a lazy cycle, whose steps have zeros, and a start that avoids them", forbidden_steps},
    {"kernel", "a static kernel", static_kernel},
    {"rank-one", "a static kernel of rank one", rank_one_kernel},
    {"cost", "costs in [0, 1], with epsilon 1 or 0.1", gibbs_kernel<0, 1>},
    {"empty-states", "the same, with states without mass", cost_with_empty_states},
    {"small-epsilon", "costs in [0, 1], with epsilon 0.001 or 0.0001", gibbs_kernel<3, 4>},
    {"assignment", "uniform marginals and a small epsilon, so the optimum nearly falls apart", assignment},
    {"sparse-kernel", "a static kernel with zeros", sparse_kernel},
    {"forced-zeros", "a kernel with zeros, and marginals that leave some allowed moves no mass", forced_zeros},
    {"forbidden-moves", "a cost that is infinite for some moves", forbidden_moves},
    {"clusters", "balanced clusters that exchange as little as exp(-600)", nested_clusters},
    {"point-clouds", "squared distances between points of the unit square", point_clouds},
});

}  // namespace

std::span<const BridgeShape> bridge_shapes() { return kBridgeShapes; }
std::span<const BridgeShape> imf_shapes() { return bridge_shapes().first(kPositiveMarkovShapes); }
std::span<const BridgeShape> static_shapes() { return bridge_shapes().last(kStaticShapes); }

BridgeProblem random_bridge(std::string_view shape, const BridgeSize& size, Random& random) {
  return shape_named(bridge_shapes(), shape).make(size, random);
}

BridgeProblem random_bridge(std::span<const BridgeShape> shapes, const BridgeSize& largest, Random& random) {
  const BridgeSize size{random_size(2, largest.states, random), random_size(1, largest.interior_times, random),
                        random_size(2, largest.columns, random)};
  return shapes[random.below(shapes.size())].make(size, random);
}

}  // namespace couplet
