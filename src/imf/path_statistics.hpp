// What can be said of all S^(N+2) paths without a logarithm: least masses, the rates' constants, and marginals.
// Each is exact on RationalMatrix and enclosed on PositiveMatrix.
#pragma once

#include <concepts>
#include <string>
#include <vector>

#include "src/imf/iteration.hpp"
#include "src/numeric/real.hpp"

namespace couplet::imf {

struct Constants {
  Real epsilon_q;   ///< the least mass that the reference's bridge gives an interior path
  Real epsilon_mu;  ///< the least mass of μ
  Real epsilon_nu;
  Real m;      ///< ε_q^(N+2) ε_μ ε_ν
  Real kappa;  ///< max over t = 1, …, N of Σ_z min_{x_0, x_1} F_t(x_0, z) B_t(z, x_1) / K(x_0, x_1), or 0 if K has a 0

  [[nodiscard]] bool has_positive_steps() const { return !certainly_zero(epsilon_q); }
};

/// Two computations of one entry of a marginal, at the entry where they agree least.
struct MarginalPair {
  std::string name;
  Real kept;
  Real original;
};

/// The rational facts about one iteration p_k → p_{k+1/2} → p_{k+1}.
struct IterationFacts {
  Real least_mass_half;  ///< min over paths of p_{k+1/2}
  Real least_mass_next;
  std::vector<MarginalPair> marginals;
};

template <class M>
class PathStatistics {
 public:
  /// Enclosed minima are kept to about `precision` bits. The reference must outlive this.
  PathStatistics(const ReferenceProcess<M>& reference, M mu, M nu, Bits precision);

  [[nodiscard]] Constants constants(std::span<const Rational> mu, std::span<const Rational> nu) const;

  /// κ′. κ counts the mass that all bridges share at one time; cutting each path at a stopping time collects such mass
  /// from every time in turn. It is Σ_t Σ_z c_t(z), where G_1 = Q_0, c_t(z) = min_i G_t(i, z)/M_t(i, z) and
  /// G_{t+1} = (G_t − M_t diag(c_t)) Q_t. Each c_t and G_t is rounded down, and the result is a rate as it stands: a
  /// point, not an enclosure of the unrounded recursion.
  [[nodiscard]] Interval stopping_rate() const
    requires std::same_as<M, PositiveMatrix>;

  /// min over paths of the mixture with this endpoint coupling.
  [[nodiscard]] Real least_mass(const M& coupling) const;

  /// Enclosed marginals are compared to about `places` bits.
  [[nodiscard]] IterationFacts facts(const MarkovProjection<M>& chain, const M& next_coupling, Bits places = 0) const;

 private:
  [[nodiscard]] Real least_mass(const MarkovProjection<M>& chain) const;
  [[nodiscard]] MarginalPair pair_law_of_chain(const MarkovProjection<M>& chain, Bits places) const;

  const ReferenceProcess<M>& reference_;
  M mu_;
  M nu_;
  Bits precision_;
  M least_bridge_mass_;  ///< for each (x_0, x_1): the (min, ×) product of Q_0, …, Q_N, over K
  std::vector<std::size_t> states_;
  /// The x_0 over which κ and κ′ take their minima: all, or those with mass if a step has a zero. Likewise x_1.
  std::vector<std::size_t> starts_;
  std::vector<M> least_ratios_;  ///< for t = 1, …, N: 1/M_t(x_0, z) = min_{x_1} B_t(z, x_1)/K(x_0, x_1)
};

extern template class PathStatistics<RationalMatrix>;
extern template class PathStatistics<PositiveMatrix>;

}  // namespace couplet::imf
