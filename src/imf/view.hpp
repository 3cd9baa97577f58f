// Everything that can be said about one iteration p_k → p_{k+1/2} → p_{k+1}, computed once. f is KL(·‖p*).
#pragma once

#include <memory>
#include <optional>

#include "src/imf/divergences.hpp"
#include "src/imf/exact_iteration.hpp"
#include "src/imf/lazy.hpp"
#include "src/imf/path_statistics.hpp"
#include "src/imf/rate/contraction.hpp"

namespace couplet::imf {

/// f before and after a step.
struct Descent {
  Real before;
  Real after;
  Real decrement;  ///< before − after
};

/// Computed without p*, as differences of divergences from the reference.
struct StepDivergences {
  Real markov;      ///< KL(p_k‖p_{k+1/2})
  Real reciprocal;  ///< KL(p_{k+1/2}‖p_{k+1})
};

struct IterationView {
  std::size_t k = 0;
  std::size_t interior_times = 0;
  int digits = 0;      ///< to which an identity's sides must agree
  Bits precision = 0;  ///< for a claim's own arithmetic
  Constants constants;
  Real stopping_rate;  ///< the larger of κ and κ′
  IterationFacts facts;
  Real least_mass_optimum;

  Real initial_kl;                       ///< f(p_0)
  Descent markov;                        ///< from p_k to p_{k+1/2}
  Descent reciprocal;                    ///< from p_{k+1/2} to p_{k+1}
  Descent whole;                         ///< from p_k to p_{k+1}
  std::optional<StepDivergences> steps;  ///< not by Formulas::quadratic
  Real markov_squared_roughly;           ///< ‖p_k − p_{k+1/2}‖², from cheap bounds on each side
  Lazy<Real> markov_squared;             ///< the same closely, if the places allow. It costs most of an iteration

  std::optional<GradientProjections> gradient;       ///< of f at p_k, if m > 0 and p_k > 0
  std::optional<GradientProjections> half_gradient;  ///< at p_{k+1/2}, if m > 0
  Projections deviation;                             ///< of ξ = p_k − p*
  Lazy<Projections> deviation_centre;                ///< of a rational vector next to that ξ, exactly

  Lazy<LocalRate> local_rate;                   ///< it reads the problem when it is first asked for
  Lazy<std::optional<LinearStep>> linear_step;  ///< nothing unless |π_k ⊘ π* − 1| < 1
};

struct Precision {
  Bits relative = 0;  ///< of each result
  Bits absolute = 0;  ///< of the optimum: `relative` more than the places that the smallest f needs
  Bits working = 0;   ///< of the first iterate: `absolute` more than the iterations will lose
};

/// How divergences are computed. Logarithms need a place for each leading zero of f. Once π_k agrees with π* in all
/// `relative` bits, f is its quadratic part to as many, and that needs half the places.
enum class Formulas : std::uint8_t { logarithms, quadratic };

struct Iterate {
  std::size_t k = 0;
  PositiveMatrix coupling;
  bool is_positive = true;  ///< wherever π* is
  Bits agreeing_bits = 0;   ///< a guess at −log2 max |π_k ⊘ π* − 1|
  MixtureDivergences divergences;
};

/// A problem's reference, optimum and constants at one precision, from which its iterations are viewed.
class Viewer {
 public:
  /// The problem must outlive the first use of a view's local rate.
  Viewer(const BridgeProblem& problem, Precision precision, int digits, Lazy<LocalRate> local_rate = {});

  [[nodiscard]] const ReferenceProcess<PositiveMatrix>& reference() const { return optimum_->reference; }
  [[nodiscard]] const PositiveMatrix& optimum() const { return optimum_->coupling; }
  [[nodiscard]] const Constants& constants() const { return constants_; }
  [[nodiscard]] const Real& stopping_rate() const { return stopping_rate_; }

  void set_fixed_point(FixedPoint fixed) { fixed_ = fixed; }

  [[nodiscard]] Iterate iterate(std::size_t k, PositiveMatrix coupling, Formulas formulas = Formulas::logarithms) const;
  /// f(p_k), and KL(p*‖p_k) where it is finite.
  [[nodiscard]] Real kl(const Iterate& iterate) const;
  [[nodiscard]] std::optional<Real> kl_reverse(const Iterate& iterate) const;

  /// It uses logarithms if both iterates did.
  [[nodiscard]] IterationView view(const Real& initial_kl, const Iterate& from, MarkovProjection<PositiveMatrix> chain,
                                   const Iterate& to) const;

 private:
  [[nodiscard]] bool is_fixed(std::size_t half_step) const { return fixed_ && half_step >= fixed_->half_step; }
  [[nodiscard]] bool is_optimal(std::size_t half_step) const { return is_fixed(half_step) && fixed_->is_optimal; }
  [[nodiscard]] Descent descent(std::size_t half_step, const Real& before, const Real& after) const;
  void view_markov_step(const Iterate& from, const MarkovProjection<PositiveMatrix>& chain, const Iterate& to,
                        IterationView& view) const;

  Precision precision_;
  int digits_;
  std::shared_ptr<const OptimalProcess> optimum_;  ///< shared with the views
  PositiveMatrix mu_;
  Divergences divergences_;
  PathStatistics<PositiveMatrix> statistics_;
  Constants constants_;
  Real stopping_rate_;
  Real least_mass_optimum_;
  PositiveMatrix bridge_squares_;  ///< Σ_z q(z | x_0, x_1)² = [Q_n⊙Q_n] ⊘ K²
  Lazy<std::vector<PositiveMatrix>> laws_of_the_start_;
  Lazy<LocalRate> local_rate_;
  std::optional<FixedPoint> fixed_;
};

/// How many bits after the point are 0 in the least of f(p_{k+1}) and the decrement, leaving out exact zeros: the
/// places that come before the first significant one. It is a guess.
double leading_zero_bits(const Descent& descent);

}  // namespace couplet::imf
