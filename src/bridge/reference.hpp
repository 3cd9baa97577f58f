// From a problem's description of its reference to the matrices Q_0, …, Q_N and the endpoint kernel K = Q_0 ⋯ Q_N.
#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "src/bridge/problem.hpp"
#include "src/numeric/positive_matrix.hpp"
#include "src/numeric/rational_matrix.hpp"

namespace couplet {

/// K, for every form of reference, to about `precision` bits.
PositiveMatrix endpoint_kernel(const BridgeProblem& problem, Bits precision);

/// K exactly; nothing if it is irrational, or if it would take more than about a second.
std::optional<RationalMatrix> exact_endpoint_kernel(const BridgeProblem& problem);

/// The problem's reference process. Throws InputError if it has only an endpoint kernel.
const MarkovReference& markov_reference(const BridgeProblem& problem);

/// Q_0, …, Q_N, to about `precision` bits.
std::vector<PositiveMatrix> reference_steps(const BridgeProblem& problem, Bits precision);

/// The s with s^D = S, for a Markov reference in D dimensions.
inline std::size_t states_of_a_coordinate(const BridgeProblem& problem) {
  const auto dimensions = static_cast<double>(std::get<MarkovReference>(problem.reference).dimensions);
  return static_cast<std::size_t>(std::llround(std::pow(static_cast<double>(problem.mu.size()), 1 / dimensions)));
}

/// Whether the steps are rational: all are but the Gaussian family's.
bool has_rational_steps(const BridgeProblem& problem);

/// A guess at the bits of the exact K of rational steps.
double exact_kernel_bits(const BridgeProblem& problem);

/// Q_0, …, Q_N exactly. Throws InputError if they are irrational.
std::vector<RationalMatrix> exact_reference_steps(const BridgeProblem& problem);

}  // namespace couplet
