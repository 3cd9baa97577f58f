// What enclosures tell of T: its trace, its whole matrix, and a bound from the form of uniform steps.
#pragma once

#include <optional>

#include "src/imf/optimal_process.hpp"
#include "src/numeric/kernels/rounded_doubles.hpp"

namespace couplet::imf {

/// tr T, given the dimension of the additive functions.
Interval trace_of_linearisation(const OptimalProcess& optimum, std::size_t additive_dimension);

/// A symmetric matrix, within `error` of the truth in Frobenius's norm.
struct RoundedMatrix {
  Doubles entries;
  double error;
};

/// (T − T²)/2^exponent on the rows y = √π* ⊙ h, in O(S⁶). It is rounded only at the end, so a tiny T keeps its digits.
RoundedMatrix linearisation_less_its_square(const OptimalProcess& optimum, Bits exponent);

/// A τ with ⟨h, T h⟩ ≤ τ ‖h‖² for every h in H whose diagonal is 0. Nothing unless every step is a I + b 11ᵀ with b > 0
/// and three states or more have mass at each end.
std::optional<Interval> bound_off_the_diagonal(const BridgeProblem& problem, const OptimalProcess& optimum);

}  // namespace couplet::imf
