#include "src/imf/exact_iteration.hpp"

#include <cmath>
#include <functional>

#include "src/base/errors.hpp"
#include "src/bridge/reference.hpp"
#include "src/bridge/solve.hpp"
#include "src/numeric/modular_matrix.hpp"

namespace couplet::imf {
namespace {

/// From this length on, the ratio of two iterates' lengths is a fair guess at the next ratio.
constexpr Bits kSteadyGrowthBits = 2000;

/// The least k ≤ `last` with π_{k+1} = π_k modulo a prime.
std::optional<std::size_t> first_repeated_residues(const BridgeProblem& problem,
                                                   const std::vector<RationalMatrix>& exact_steps, std::size_t last) {
  std::vector<ModularMatrix> steps;
  for (const RationalMatrix& step : exact_steps) steps.push_back(residues(step));
  const ReferenceProcess reference(std::move(steps));
  ModularMatrix coupling = residues(initial_coupling(problem));
  for (std::size_t k = 0; k <= last; ++k) {
    const ModularMatrix before = std::exchange(coupling, reciprocal_projection(markov_projection(reference, coupling)));
    if (coupling == before) return k;
  }
  return std::nullopt;
}

/// Whether W = π ⊘ K is 0 just where is_zero(i, j), which π* must be too, and u_i v_j elsewhere. A coupling is then π*.
bool has_optimal_weights(const RationalMatrix& weights, const std::function<bool(std::size_t, std::size_t)>& is_zero) {
  const std::size_t states = weights.rows();
  std::vector<Rational> u(states);
  std::vector<Rational> v(states);
  for (std::size_t root = 0; root < states; ++root) {
    if (u[root] != 0) continue;
    u[root] = 1;
    for (std::vector<std::size_t> rows = {root}; !rows.empty();) {
      const std::size_t i = rows.back();
      rows.pop_back();
      for (std::size_t j = 0; j < states; ++j) {
        if ((weights(i, j) == 0) != is_zero(i, j)) return false;
        if (weights(i, j) == 0) continue;
        if (v[j] == 0) v[j] = weights(i, j) / u[i];
        if (u[i] * v[j] != weights(i, j)) return false;
        for (std::size_t other = 0; other < states; ++other) {
          if (u[other] != 0 || weights(other, j) == 0) continue;
          u[other] = weights(other, j) / v[j];
          rows.push_back(other);
        }
      }
    }
  }
  return true;
}

void require_growth_within_limit(const std::vector<RationalMatrix>& couplings, std::size_t iterations) {
  if (couplings.size() < 3) return;
  const auto last = static_cast<double>(bit_length(couplings.back()));
  const auto before = static_cast<double>(bit_length(couplings[couplings.size() - 2]));
  if (last < kSteadyGrowthBits) return;
  const auto remaining = static_cast<double>(iterations + 1 - couplings.size());
  require_within(Limit::exact_bits, std::floor(last * std::pow(last / before, remaining)),
                 "at its rate of growth, exact iterate " + std::to_string(iterations));
}

}  // namespace

RationalMatrix initial_coupling(const BridgeProblem& problem) {
  if (problem.initial_coupling) return *problem.initial_coupling;
  return tabulate(problem.mu.size(), problem.nu.size(),
                  [&](std::size_t i, std::size_t j) { return problem.mu[i] * problem.nu[j]; });
}

ExactRun run_exactly(const BridgeProblem& problem, std::size_t iterations) {
  const ReferenceProcess reference(exact_reference_steps(problem));
  const RationalMatrix mu = as_column(problem.mu);
  const PathStatistics statistics(reference, mu, as_column(problem.nu), /*precision=*/0);
  ExactRun run;
  run.constants = statistics.constants(problem.mu, problem.nu);
  run.couplings.push_back(initial_coupling(problem));
  try {
    for (std::size_t k = 0; k < iterations; ++k) {
      report_progress("exact iteration", static_cast<double>(k), static_cast<double>(iterations));
      require_growth_within_limit(run.couplings, iterations);
      const MarkovProjection chain = markov_projection(reference, run.couplings.back());
      RationalMatrix next = reciprocal_projection(chain);
      run.facts.push_back(statistics.facts(chain, next));
      run.couplings.push_back(std::move(next));
    }
  } catch (const LimitError& error) {
    run.stopped = error.what();
  }
  const auto has_no_mass = [&](std::size_t i, std::size_t j) { return problem.mu[i] == 0 || problem.nu[j] == 0; };
  if (run.stopped.empty() && has_optimal_weights(reference.weights(run.couplings.back()), has_no_mass)) {
    run.optimum = run.couplings.back();
    run.least_mass_optimum = statistics.least_mass(*run.optimum);
  }
  return run;
}

std::optional<FixedPoint> evident_fixed_point(const BridgeProblem& problem) {
  if (!is_evidently_independent(problem)) return std::nullopt;
  const bool starts_there =
      initial_coupling(problem) ==
      hadamard(RationalMatrix(problem.mu.size(), 1, 1) * transposed(as_column(problem.nu)), as_column(problem.mu));
  return starts_there ? std::optional(FixedPoint{}) : std::nullopt;
}

std::optional<FixedPoint> find_fixed_point(const BridgeProblem& problem, const PositiveMatrix& optimum,
                                           std::size_t last, Bits most_bits) {
  if (!has_rational_steps(problem) || exact_kernel_bits(problem) > static_cast<double>(most_bits)) return std::nullopt;
  std::vector<RationalMatrix> steps = exact_reference_steps(problem);
  const std::optional<std::size_t> repeated = first_repeated_residues(problem, steps, (last + 1) / 2);
  if (!repeated) return std::nullopt;

  const ReferenceProcess reference(std::move(steps));
  // An iteration multiplies the bits by up to about (N + 1) S, and its cost is that of the numbers it makes.
  const auto growth = static_cast<Bits>(reference.steps().size() * reference.states());
  RationalMatrix coupling = initial_coupling(problem);
  std::vector<RationalMatrix> half_step;
  for (std::size_t k = 0; k < *repeated; ++k) {
    if (bit_length(coupling) > most_bits / growth) return std::nullopt;
    MarkovProjection chain = markov_projection(reference, coupling);
    coupling = reciprocal_projection(chain);
    half_step = std::move(chain.transitions);
  }
  const bool is_optimal = has_optimal_weights(reference.weights(coupling), [&](std::size_t i, std::size_t j) {
    return optimum.is_zero(i * optimum.columns() + j);
  });
  if (is_optimal && *repeated == 0) return FixedPoint{};
  // If p_{k+1} = p_k, then p_{k+1/2}, whose f lies between theirs, is p_k as well.
  const MarkovProjection chain = markov_projection(reference, coupling);
  if (!is_optimal && reciprocal_projection(chain) != coupling) return std::nullopt;
  return FixedPoint{2 * *repeated - (chain.transitions == half_step ? 1 : 0), is_optimal};
}

}  // namespace couplet::imf
