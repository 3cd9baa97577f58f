#include "src/imf/divergences.hpp"

#include "src/numeric/kernels/elementary.hpp"

namespace couplet::imf {
namespace {

double cost_of_logarithms(const PositiveMatrix& a, Bits scale) {
  return static_cast<double>(a.size()) * 2 * static_cast<double>(scale);
}

/// [A_n ⊙ B_n]: for each pair of ends, the inner product of two chains over the interior.
PositiveMatrix path_inner_products(const std::vector<PositiveMatrix>& a, const std::vector<PositiveMatrix>& b,
                                   Bits precision) {
  PositiveMatrix result = hadamard(coarsened(a.front(), precision), b.front());
  for (std::size_t n = 1; n < a.size(); ++n) result = result * hadamard(coarsened(a[n], precision), b[n]);
  return result;
}

/// For h = a ⊘ b − 1, where the two have the same zeros.
struct SmallDeviation {
  SmallDeviation(const PositiveMatrix& a, const PositiveMatrix& b, Bits scale)
      : logarithm(scaled_difference(a, b, b, scale)) {
    const Interval r = upper_end(largest_magnitude(logarithm));
    const bool is_small = certainly_less(r, Interval::point(0.5));
    const Bits precision =
        64 + static_cast<Bits>(std::clamp(approximate_log2(r) + static_cast<double>(scale), 0.0, 1e9));
    ratio = is_small ? widened(Interval(1, precision), r) : Interval::unbounded(precision);
    half_squares = squares(logarithm);
    ++half_squares.scale;
    // |ln(1 + h) − h| ≤ h² for |h| ≤ 1/2.
    const Interval error = Interval::point(logarithm.error) + times_power_of_two(square(r), scale);
    logarithm.error = is_small ? mpfr_get_d(error.hi(), MPFR_RNDU) : HUGE_VAL;
  }

  FixedMatrix logarithm;     ///< ln(1 + h)
  FixedMatrix half_squares;  ///< h²/2
  Interval ratio;            ///< holds 1 and every 1 + h
};

}  // namespace

Divergences::Divergences(const OptimalProcess& optimum, const PositiveMatrix& mu, Bits scale)
    : optimum_(optimum),
      log_optimum_(logarithms(optimum.coupling, scale)),
      log_kernel_(logarithms(optimum.reference.kernel(), scale)),
      mu_log_mu_(weighted_sum(mu, logarithms(mu, scale))),
      log_steps_(optimum.reference.steps().size()),
      log_optimal_steps_(optimum.reference.steps().size()) {
  parallel_for(2 * log_steps_.size(), cost_of_logarithms(optimum_.coupling, scale), [&](std::size_t task) {
    const std::size_t n = task / 2;
    if (task % 2 == 0) log_steps_[n] = logarithms(optimum.reference.steps()[n], scale);
    if (task % 2 == 1) log_optimal_steps_[n] = logarithms(optimum.chain.transitions[n], scale);
  });
}

MixtureDivergences Divergences::of_mixture(const PositiveMatrix& coupling) const {
  const FixedMatrix log_coupling = logarithms(coupling, log_optimum_.scale);
  FixedMatrix gradient = log_coupling - log_optimum_;
  return {weighted_sum(coupling, gradient), -weighted_sum(optimum_.coupling, gradient),
          weighted_sum(coupling, log_coupling - log_kernel_), std::move(gradient)};
}

ChainDivergences Divergences::of_chain(const MarkovProjection<PositiveMatrix>& chain, Bits scale) const {
  const std::size_t steps = chain.transitions.size();
  ChainDivergences result{{}, mu_log_mu_, std::vector<TableSums>(steps)};
  std::vector<Interval> to_optimum(steps);
  std::vector<Interval> to_reference(steps);
  parallel_for(steps, cost_of_logarithms(optimum_.coupling, scale), [&](std::size_t n) {
    const FixedMatrix log_transition = logarithms(chain.transitions[n], scale);
    const FixedMatrix gradient = log_transition - log_optimal_steps_[n];
    to_optimum[n] = weighted_sum(chain.pair_laws[n], gradient);
    to_reference[n] = weighted_sum(chain.pair_laws[n], log_transition - log_steps_[n]);
    result.gradient[n] = TableSums(gradient);
  });
  for (std::size_t n = 0; n < steps; ++n) {
    result.to_optimum += to_optimum[n];
    *result.to_reference += to_reference[n];
  }
  return result;
}

// d(π_k‖π*) and d(π*‖π_k) are both π* h²/2 over a number between 1 and 1 + h.
MixtureDivergences Divergences::of_near_mixture(const PositiveMatrix& coupling, Bits scale) const {
  SmallDeviation h(coupling, optimum_.coupling, scale);
  const Interval either = weighted_sum(optimum_.coupling, h.half_squares) / h.ratio;
  return {either, either, std::nullopt, std::move(h.logarithm)};
}

// The rows of P_n and P*_n sum to 1, so step n gives Σ J_n ⊙ d(P_n‖P*_n) ⊘ P_n.
ChainDivergences Divergences::of_near_chain(const MarkovProjection<PositiveMatrix>& chain, Bits scale) const {
  const std::size_t steps = chain.transitions.size();
  ChainDivergences result{{}, std::nullopt, std::vector<TableSums>(steps)};
  std::vector<Interval> to_optimum(steps);
  parallel_for(steps, cost_of_logarithms(optimum_.coupling, 64), [&](std::size_t n) {
    const SmallDeviation h(chain.transitions[n], optimum_.chain.transitions[n], scale);
    to_optimum[n] = weighted_sum(chain.pair_laws[n], h.half_squares) / square(h.ratio);
    result.gradient[n] = TableSums(h.logarithm);
  });
  for (const Interval& term : to_optimum) result.to_optimum += term;
  return result;
}

PositiveMatrix squares_of_bridges(const ReferenceProcess<PositiveMatrix>& reference, Bits precision) {
  const PositiveMatrix squares = path_inner_products(reference.steps(), reference.steps(), precision);
  return hadamard(hadamard(squares, reference.kernel_reciprocals()), reference.kernel_reciprocals());
}

Interval squared_length_of_markov_step(const ReferenceProcess<PositiveMatrix>& reference, const PositiveMatrix& mu,
                                       const PositiveMatrix& coupling, const MarkovProjection<PositiveMatrix>& chain,
                                       Bits precision) {
  Interval cross;
  Interval of_chain;
  parallel_for(2, static_cast<double>(chain.transitions.size()) * product_cost(coupling), [&](std::size_t term) {
    const auto& other = term == 0 ? reference.steps() : chain.transitions;
    const PositiveMatrix products = hadamard(path_inner_products(other, chain.transitions, precision), mu);
    (term == 0 ? cross : of_chain) = total(hadamard(products, term == 0 ? reference.weights(coupling) : mu))(0, 0);
  });
  const Interval of_mixture =
      total(hadamard(hadamard(squares_of_bridges(reference, precision), coupling), coupling))(0, 0);
  return max(of_mixture - times_power_of_two(cross, 1) + of_chain, Interval());
}

}  // namespace couplet::imf
