#include "src/bridge/reference.hpp"

#include <fmt/format.h>

#include "src/base/errors.hpp"
#include "src/bridge/gibbs.hpp"
#include "src/numeric/kernels/elementary.hpp"
#include "src/numeric/kernels/limb_kernels.hpp"
#include "src/numeric/matrix_algebra.hpp"

namespace couplet {
namespace {

constexpr double kCheapExactWork = 2e10;

Interval exp_of_minus(const Rational& decay, Bits precision) {
  if (decay <= optimum::kLargestDecay) return exponential(-decay, precision);
  throw LimitError(fmt::format("the reference has an entry exp(x) with |x| above {:g}, a fixed limit; raise alpha",
                               static_cast<double>(optimum::kLargestDecay)));
}

RationalMatrix uniform_step(const Rational& alpha, std::size_t states) {
  if (states == 1) return {{1}};
  RationalMatrix step(states, states, alpha / (states - 1));
  for (std::size_t i = 0; i < states; ++i) step(i, i) = 1 - alpha;
  return step;
}

/// The rest of row i is what it leaves out of Z: g(0), the d > i on one side and the d > S − 1 − i on the other.
PositiveMatrix gaussian_step(const Rational& alpha, std::size_t states, Bits precision) {
  const Rational width = alpha * (states - 1);
  std::vector<Interval> g(states + 1);
  std::vector<Interval> tail(states + 1);  // tail[d] = g(d) + … + g(S − 1)
  for (std::size_t d = 0; d <= states; ++d) g[d] = exp_of_minus(4 * d * d / (width * width), precision);
  for (std::size_t d = states; d-- > 0;) tail[d] = tail[d + 1] + g[d];
  const Interval z = tail[0] + tail[1] + g[states];
  return {tabulate(states, states,
                   [&](std::size_t i, std::size_t j) {
                     return (i == j ? g[0] + g[states] + tail[i + 1] + tail[states - i]
                                    : g[std::max(i, j) - std::min(i, j)]) /
                            z;
                   }),
          precision};
}

/// The matrices as given, before `repeat`: one for each step, or one for all.
std::vector<RationalMatrix> exact_given_matrices(const BridgeProblem& problem) {
  const MarkovReference& reference = markov_reference(problem);
  if (const auto* given = std::get_if<Transitions>(&reference.steps)) return given->matrices;
  if (!has_rational_steps(problem)) {
    throw ProblemError("reference: the Gaussian family is irrational, so its iterates are too; leave out " +
                       setting("exact"));
  }
  return {uniform_step(std::get<Family>(reference.steps).alpha, states_of_a_coordinate(problem))};
}

std::vector<PositiveMatrix> given_matrices(const BridgeProblem& problem, Bits precision) {
  const MarkovReference& reference = markov_reference(problem);
  std::vector<PositiveMatrix> matrices;
  if (const auto* given = std::get_if<Transitions>(&reference.steps)) {
    for (const RationalMatrix& matrix : given->matrices) matrices.emplace_back(matrix, precision);
    return matrices;
  }
  const Rational& alpha = std::get<Family>(reference.steps).alpha;
  if (has_rational_steps(problem))
    return {PositiveMatrix(uniform_step(alpha, states_of_a_coordinate(problem)), precision)};
  return {gaussian_step(alpha, states_of_a_coordinate(problem), precision)};
}

/// The Kronecker power, in which the last coordinate counts fastest.
template <class M>
M in_all_dimensions(M factor, const BridgeProblem& problem) {
  const std::size_t states = problem.mu.size();
  if (factor.rows() == states) return factor;
  M product;
  std::vector<std::size_t> coordinate(states);
  for (std::size_t place = 1; place < states; place *= factor.rows()) {
    for (std::size_t s = 0; s < states; ++s) coordinate[s] = s / place % factor.rows();
    M spread = submatrix(factor, coordinate, coordinate);
    product = place == 1 ? std::move(spread) : hadamard(product, spread);
  }
  return product;
}

template <class M>
std::vector<M> steps_from(std::vector<M> matrices, const BridgeProblem& problem) {
  const MarkovReference& reference = markov_reference(problem);
  require_within(Limit::states, static_cast<double>(problem.mu.size()), "each step of the reference");
  for (M& matrix : matrices) matrix = in_all_dimensions(matrix_power(matrix, reference.repeat), problem);
  matrices.resize(reference.interior_times + 1, matrices.front());
  return matrices;
}

template <class M>
M kernel_from(std::vector<M> matrices, const BridgeProblem& problem) {
  const MarkovReference& reference = markov_reference(problem);
  for (M& matrix : matrices) matrix = matrix_power(matrix, reference.repeat);
  return in_all_dimensions(matrices.size() == 1 ? matrix_power(matrices.front(), reference.interior_times + 1)
                                                : chain_product(std::span<const M>(matrices)),
                           problem);
}

}  // namespace

const MarkovReference& markov_reference(const BridgeProblem& problem) {
  if (const auto* reference = std::get_if<MarkovReference>(&problem.reference)) return *reference;
  throw ProblemError(
      "reference: a kernel or a cost has no interior times for IMF to act on; give \"transition\", \"transitions\" or "
      "\"family\", or run bridge");
}

bool has_rational_steps(const BridgeProblem& problem) {
  const auto* family = std::get_if<Family>(&markov_reference(problem).steps);
  return family == nullptr || family->kind == Family::Kind::uniform || problem.mu.size() == 1;
}

double exact_kernel_bits(const BridgeProblem& problem) {
  const MarkovReference& reference = markov_reference(problem);
  const double factors = static_cast<double>(reference.repeat) * static_cast<double>(reference.dimensions) *
                         (static_cast<double>(reference.interior_times) + 1);
  const auto* given = std::get_if<Transitions>(&reference.steps);
  if (given == nullptr) {
    return factors *
           static_cast<double>(bit_length(std::get<Family>(reference.steps).alpha) + bits_to_count(problem.mu.size()));
  }
  // A product's denominator takes in those of all the rows of each factor.
  Integer common = 1;
  for (const Rational& x : given->matrices.back().entries()) {
    if (bit_length(common) < 1 << 16) mpz_lcm(gmp(common), gmp(common), mpq_denref(gmp(x)));
  }
  Bits longest = bit_length(common);
  for (const RationalMatrix& matrix : given->matrices) longest = std::max(longest, bit_length(matrix));
  return factors * static_cast<double>(longest);
}

PositiveMatrix endpoint_kernel(const BridgeProblem& problem, Bits precision) {
  if (const auto* given = std::get_if<StaticKernel>(&problem.reference)) return {given->kernel, precision};
  if (const auto* gibbs = std::get_if<GibbsKernel>(&problem.reference)) return optimum::gibbs_kernel(*gibbs, precision);
  const MarkovReference& reference = markov_reference(problem);
  const Bits guard = bits_to_count(reference.repeat) + bits_to_count(reference.interior_times + 1) +
                     bits_to_count(reference.dimensions) + 4;
  return kernel_from(given_matrices(problem, precision + guard), problem);
}

std::optional<RationalMatrix> exact_endpoint_kernel(const BridgeProblem& problem) {
  if (const auto* given = std::get_if<StaticKernel>(&problem.reference)) return given->kernel;
  if (std::holds_alternative<GibbsKernel>(problem.reference) || !has_rational_steps(problem)) return std::nullopt;
  const double bits = exact_kernel_bits(problem);
  const auto states = static_cast<double>(problem.mu.size());
  if (states * states * (states + 50) * (bits + 1000) * (bits / 1000 + 1) > kCheapExactWork) return std::nullopt;
  return kernel_from(exact_given_matrices(problem), problem);
}

std::vector<PositiveMatrix> reference_steps(const BridgeProblem& problem, Bits precision) {
  const MarkovReference& reference = markov_reference(problem);
  return steps_from(given_matrices(problem, precision + bits_to_count(reference.repeat)), problem);
}

std::vector<RationalMatrix> exact_reference_steps(const BridgeProblem& problem) {
  std::vector<RationalMatrix> matrices = exact_given_matrices(problem);
  require_within(Limit::exact_bits, exact_kernel_bits(problem), "the exact endpoint kernel");
  return steps_from(std::move(matrices), problem);
}

}  // namespace couplet
