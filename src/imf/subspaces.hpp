// Orthogonal projections of vectors on paths onto the paper's three subspaces: L_A (no marginal on consecutive times),
// L_B (none on the two ends together) and L_C (none on either end). ξ_I is the marginal of ξ on the times I.
#pragma once

#include <span>

#include "src/imf/iteration.hpp"
#include "src/numeric/fixed_matrix.hpp"
#include "src/numeric/real.hpp"

namespace couplet::imf {

/// ‖Pr_A ξ‖², ‖Pr_B ξ‖² and ‖Pr_C ξ‖², each from its own definition.
struct Projections {
  Real a;
  Real b;
  Real c;
};

/// The projections of a gradient of f, enclosed, and those of its rational centre, exactly.
struct GradientProjections {
  Projections enclosed;
  Projections of_centre;
};

/// For ξ = u(x_0, x_1), as at p_k with u = ln(π_k ⊘ π*).
GradientProjections project_endpoint_function(const FixedMatrix& u, std::size_t interior_times, Bits precision);

/// For ξ = Σ_n g_n(x_n, x_{n+1}), as at p_{k+1/2} with g_n = ln(P_n ⊘ P*_n). The tables have one scale.
GradientProjections project_sum_of_steps(std::span<const TableSums> tables, Bits precision);

/// A mixture of the reference's bridges, by its endpoint coupling and its pair laws.
struct Mixture {
  const PositiveMatrix& coupling;
  const std::vector<PositiveMatrix>& pair_laws;
};

/// For ξ = p − p′. `bridge_squares` is Σ_z q(z | x_0, x_1)², and differences are taken to `bits` places.
Projections project_difference(const Mixture& p, const Mixture& other, const PositiveMatrix& bridge_squares, Bits bits,
                               Bits precision);

/// Exactly, for ξ = weights(x_0, x_1) Q_0 ⋯ Q_N with weights of any sign.
Projections project_signed_mixture(const ReferenceProcess<RationalMatrix>& reference, const RationalMatrix& weights);

}  // namespace couplet::imf
