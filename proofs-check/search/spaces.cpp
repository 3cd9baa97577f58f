#include "proofs-check/search/spaces.hpp"

#include <numeric>

#include "src/distance/occupancy.hpp"
#include "src/problems/random_laws.hpp"
#include "src/somcot/instance.hpp"

namespace couplet {
namespace {

using somcot::kSides;
using somcot::kX;
using somcot::kY;

enum class Pairing : std::uint8_t { increasing, opposite, independent };

/// In increasing order, cell (i, j) is the overlap of the i-th stretch of p and the j-th of q, laid along [0, 1].
Matrix<Rational> coupled(std::span<const Rational> p, std::span<const Rational> q, Pairing pairing) {
  return tabulate(p.size(), q.size(), [&](std::size_t i, std::size_t j) -> Rational {
    if (pairing == Pairing::independent) return p[i] * q[j];
    const Rational p_from = sum(p.first(i));
    const Rational q_from = sum(pairing == Pairing::increasing ? q.first(j) : q.subspan(j + 1));
    return std::max<Rational>(std::min(p_from + p[i], q_from + q[j]) - std::max(p_from, q_from), 0);
  });
}

Chain chain_from_genes(std::size_t states, GeneReader& genes) {
  Chain chain{.states = states, .start = {{0, 1}}};
  while (chain.rows.size() < states) chain.rows.push_back(to_sparse_law(genes.law(states)));
  return chain;
}

DistanceProblem chains_from_genes(GeneReader& genes) {
  DistanceProblem problem;
  for (Chain* chain : {&problem.x, &problem.y}) *chain = chain_from_genes(genes.size({2, 2, 2, 2, 2, 2, 1, 3}), genes);
  problem.discount = genes.proportion();
  problem.cost =
      tabulate(problem.x.states, problem.y.states, [&](std::size_t, std::size_t) { return Rational(genes.choice(2)); });
  return problem;
}

std::vector<Rational> dense_row(const somcot::Instance& instance, std::size_t side, std::size_t s) {
  std::vector<Rational> row(instance.shape().states[side]);
  for (const auto& [next, probability] : instance.row(side, s)) row[next] = probability;
  return row;
}

Matrix<Rational> coupling_kernel(const somcot::Instance& instance, GeneReader& genes) {
  const std::size_t pairs = instance.shape().pairs();
  Matrix<Rational> kernel(pairs, pairs);
  for (std::size_t s = 0; s < pairs; ++s) {
    const auto pairing = static_cast<Pairing>(genes.choice(3));
    Matrix<Rational> cells = coupled(dense_row(instance, kX, s), dense_row(instance, kY, s), pairing);
    std::ranges::move(cells.entries(), kernel.row(s).begin());
  }
  return kernel;
}

std::vector<Rational> visits_under(const Matrix<Rational>& kernel, const somcot::Instance& instance) {
  Chain chain{kernel.rows(), {}, {{instance.start(), 1}}};
  for (std::size_t s = 0; s < kernel.rows(); ++s) chain.rows.push_back(to_sparse_law(kernel.row(s)));
  return exact_occupancy(chain, instance.discount());
}

/// Takes a part of what two opposite corners of a rectangle can give, and gives it to the other two.
void exchange_corners(Rational& a, Rational& b, Rational& c, Rational& d, const Rational& part) {
  const Rational moved = part * std::min(a, b);
  a -= moved;
  b -= moved;
  c += moved;
  d += moved;
}

void move_part(Rational& from, Rational& to, const Rational& part) {
  const Rational moved = part * from;
  from -= moved;
  to += moved;
}

Matrix<Rational> stepped_occupancy(const somcot::Instance& instance, GeneReader& genes) {
  enum class Keeps : std::uint8_t { occupancies, kernels, flow, mass };
  const somcot::PairGrid& shape = instance.shape();
  Matrix<Rational> kernel = coupling_kernel(instance, genes);
  const auto keeps = static_cast<Keeps>(genes.choice(4));
  const Rational part = genes.proportion();
  // The step concerns two transitions, s → s_next and t → t_next, and those with X from one and Y from the other.
  const std::size_t s = genes.choice(shape.pairs());
  const std::size_t s_next = genes.choice(shape.pairs());
  const std::size_t t = genes.choice(shape.pairs());
  const std::size_t t_next = genes.choice(shape.pairs());
  const auto crossed = [&](std::size_t a, std::size_t b) {
    return shape.pair(kX, shape.state(kX, a), shape.state(kY, b));
  };

  if (keeps == Keeps::flow) move_part(kernel(s, s_next), kernel(s, t_next), part);
  std::vector<Rational> visits = visits_under(kernel, instance);
  if (keeps == Keeps::kernels)
    exchange_corners(visits[s], visits[t], visits[crossed(s, t)], visits[crossed(t, s)], part);
  Matrix<Rational> mu =
      tabulate(shape.pairs(), shape.pairs(), [&](std::size_t i, std::size_t j) { return visits[i] * kernel(i, j); });
  if (keeps == Keeps::occupancies) {
    exchange_corners(mu(s, s_next), mu(t, t_next), mu(crossed(s, t), crossed(s_next, t_next)),
                     mu(crossed(t, s), crossed(t_next, s_next)), part);
  }
  if (keeps == Keeps::mass) move_part(mu(s, s_next), mu(t, t_next), part);
  return mu;
}

/// λ(other|own) ∝ Σ_next w(own, next) μ(own, other, next). At a feasible μ every w > 0 gives the same, feasible, λ.
std::vector<Rational> conditional_from_genes(const somcot::JointTable& step, const somcot::PairGrid& shape,
                                             std::size_t side, GeneReader& genes) {
  std::vector<Rational> lambda(shape.pairs());
  for (std::size_t own = 0; own < shape.states[side]; ++own) {
    const std::vector<Rational> w = genes.law(shape.states[side]);
    std::vector<Rational> weights(shape.other_states(side));
    for (std::size_t other = 0; other < weights.size(); ++other) {
      const std::span<const Integer> masses = step.weights.row(shape.pair(side, own, other));
      weights[other] = std::inner_product(w.begin(), w.end(), masses.begin(), Rational());
    }
    weights = sum(weights) == 0 ? uniform_law(weights.size()) : normalized(std::move(weights));
    for (std::size_t other = 0; other < weights.size(); ++other) lambda[shape.pair(side, own, other)] = weights[other];
  }
  return lambda;
}

}  // namespace

somcot::Point point_near_feasible(const DistanceProblem& problem, GeneReader& genes) {
  const somcot::Instance instance(problem);
  somcot::Point point{somcot::joint_table(stepped_occupancy(instance, genes)), {}};
  const somcot::JointMarginals marginals = marginals_of(point.mu, instance.shape());
  for (const std::size_t side : kSides) {
    point.lambda[side] = conditional_from_genes(marginals.step[side], instance.shape(), side, genes);
  }
  return point;
}

Trial point_space(GeneReader& genes) {
  DistanceProblem problem = chains_from_genes(genes);
  somcot::Point point = point_near_feasible(problem, genes);
  return {std::move(problem), 0, std::move(point)};
}

Trial run_space(GeneReader& genes) {
  // Steps beyond 16 would only make the exponentials long.
  const auto step = [&] { return to_string(16 * genes.proportion()); };
  Trial trial{chains_from_genes(genes), genes.size({2, 3, 5, 8}), std::nullopt, genes.choice(64)};
  trial.steps += ",eta=" + step();
  trial.steps += ",beta=" + step();
  return trial;
}

Trial imf_space(GeneReader& genes) {
  const std::size_t states = genes.size({2, 2, 2, 3});
  const std::size_t interior_times = genes.size({1, 1, 1, 2});
  Transitions steps;
  while (steps.matrices.size() <= interior_times) {
    steps.matrices.push_back(stochastic_matrix(states, [&](std::size_t) { return genes.law(states); }));
  }
  BridgeProblem problem{genes.law(states), genes.law(states), MarkovReference{std::move(steps), interior_times}};
  const Matrix<Rational> vertex = coupled(problem.mu, problem.nu, static_cast<Pairing>(genes.choice(2)));
  const Rational part = genes.proportion();
  problem.initial_coupling = tabulate(states, states, [&](std::size_t i, std::size_t j) {
    return part * vertex(i, j) + (1 - part) * problem.mu[i] * problem.nu[j];
  });
  return {std::move(problem), 2};
}

Trial markov_space(GeneReader& genes) { return {imf_space(genes).problem}; }

Trial bridge_space(GeneReader& genes) {
  BridgeProblem problem{genes.law(genes.size({2, 2, 3})), genes.law(genes.size({2, 2, 3})), StaticKernel()};
  const auto entries = [&](Rational (GeneReader::*entry)()) {
    return tabulate(problem.mu.size(), problem.nu.size(), [&](std::size_t, std::size_t) { return (genes.*entry)(); });
  };
  if (genes.size({0, 1}) == 0) {
    problem.reference = StaticKernel{entries(&GeneReader::weight)};
  } else {
    // An ε below 1/1000 would only make the exponentials long.
    problem.reference = GibbsKernel{entries(&GeneReader::proportion), std::max(genes.weight(), fraction(1, 1000))};
  }
  return {std::move(problem)};
}

Trial distance_space(GeneReader& genes) {
  enum class Costs : std::uint8_t { mismatch, zero_or_one, any };
  const auto costs = static_cast<Costs>(genes.size({0, 0, 1, 2}));
  const std::size_t n = genes.size({2, 2, 3});
  const std::size_t m = costs == Costs::mismatch ? n : genes.size({2, 2, 2, 1, 3});
  const auto cost = [&](std::size_t x, std::size_t y) {
    if (costs == Costs::any) return genes.proportion();
    return Rational(costs == Costs::mismatch ? (x == y ? 0 : 1) : genes.choice(2));
  };
  return {DistanceProblem{chain_from_genes(n, genes), chain_from_genes(m, genes), tabulate(n, m, cost),
                          genes.proportion()}};
}

}  // namespace couplet
