#include "src/imf/view.hpp"

#include <cmath>

#include "src/numeric/kernels/extremes.hpp"
#include "src/numeric/precision.hpp"

namespace couplet::imf {
namespace {

/// Places kept, beyond the guard bits, for a comparison with a loose bound.
constexpr Bits kPlacesToDecide = 4;
constexpr Bits kBitsOfACentre = 128;
/// A centre follows the small entries of K down to 2^−this; exact numbers for smaller ones would be too long.
constexpr double kDeepestCentre = 4096;

/// What only decides an inequality leaves out the bits that printed digits need.
Bits deciding_bits(const Precision& precision, int digits) {
  return precision.relative - bits_for_digits(digits) + kPlacesToDecide;
}

/// The centres, as whole numbers of their own unit.
RationalMatrix in_whole_units(const FixedMatrix& a) {
  return tabulate(a.rows(), a.columns(),
                  [&](std::size_t i, std::size_t j) { return Rational(a.centre(i * a.columns() + j)); });
}

// Lemma 3 is homogeneous, so each factor of (W − W*) Q_0 ⋯ Q_N may be scaled to whole numbers.
// W is at most 1/min K, which magnifies the rounding of a step, so both are kept to that many more places.
Projections centre_of_deviation(const ReferenceProcess<PositiveMatrix>& reference, const PositiveMatrix& coupling,
                                const PositiveMatrix& optimum, Bits places) {
  const PositiveMatrix zero(reference.states(), reference.states(), kBitsOfACentre);
  const double depth_of_kernel = -approximate_log2(smallest_positive_entry(reference.kernel()));
  const auto depth = static_cast<Bits>(std::clamp(depth_of_kernel, 0.0, kDeepestCentre));
  std::vector<RationalMatrix> steps;
  Bits scale = 0;
  for (const PositiveMatrix& step : reference.steps()) {
    const FixedMatrix rounded = difference(step, zero, kBitsOfACentre + depth);
    steps.push_back(in_whole_units(rounded));
    scale += rounded.scale;
  }
  const auto weights_of = [&](const PositiveMatrix& ends) {
    return reference.weights(truncated(ends, places + depth + 8));
  };
  const FixedMatrix weights = difference(weights_of(coupling), weights_of(optimum), places + depth);
  const Projections whole = project_signed_mixture(ReferenceProcess(std::move(steps)), in_whole_units(weights));
  const Rational unit = times_power_of_two(Rational(1), -2 * (scale + std::max<Bits>(weights.scale, 0)));
  return {whole.a * unit, whole.b * unit, whole.c * unit};
}

/// ‖p − p′‖² is at least that of their ends over S^N. By Pinsker's inequality, each is within √f of p*.
Interval rough_squared_length(const Iterate& from, const Iterate& to, const IterationView& view, Bits bits) {
  const Interval of_ends = squared_norm(difference(from.coupling, to.coupling, bits), view.precision);
  const Interval paths = power(Interval(from.coupling.rows(), view.precision), view.interior_times);
  const auto root = [&](const Real& f) { return sqrt(f.enclosure(view.precision)); };
  return hull(of_ends / paths, square(root(view.markov.before) + root(view.markov.after)));
}

}  // namespace

double leading_zero_bits(const Descent& descent) {
  double zeros = 0;
  for (const Real* value : {&descent.after, &descent.decrement}) {
    if (!certainly_zero(*value)) zeros = std::max(zeros, -approximate_log2(*value));
  }
  return zeros;
}

Viewer::Viewer(const BridgeProblem& problem, Precision precision, int digits, Lazy<LocalRate> local_rate)
    : precision_(precision),
      digits_(digits),
      optimum_(std::make_shared<const OptimalProcess>(problem, precision.absolute, precision.working)),
      mu_(as_column(problem.mu), precision.working),
      divergences_(*optimum_, mu_, precision.absolute),
      statistics_(reference(), mu_, PositiveMatrix(as_column(problem.nu), precision.working), precision.relative),
      constants_(statistics_.constants(problem.mu, problem.nu)),
      stopping_rate_(max(constants_.kappa, with_precision(statistics_.stopping_rate(), precision.relative))),
      least_mass_optimum_(statistics_.least_mass(optimum())),
      bridge_squares_(squares_of_bridges(reference(), deciding_bits(precision, digits))),
      laws_of_the_start_([optimum = optimum_] { return optimum->laws_of_the_start(); }),
      local_rate_(std::move(local_rate)) {}

Iterate Viewer::iterate(std::size_t k, PositiveMatrix coupling, Formulas formulas) const {
  bool is_positive = true;
  for (std::size_t entry = 0; entry < coupling.size(); ++entry) {
    is_positive = is_positive && (!coupling.is_zero(entry) || optimum().is_zero(entry));
  }
  const Bits agreeing = agreeing_bits(coupling, optimum());
  MixtureDivergences divergences =
      formulas == Formulas::logarithms
          ? divergences_.of_mixture(coupling)
          : divergences_.of_near_mixture(coupling, std::min(agreeing + 2 * precision_.relative, precision_.absolute));
  // Where the largest deviations have very little mass, f needs all the places that there are.
  if (formulas == Formulas::quadratic && !has_digits(divergences.to_optimum, digits_ + 2)) {
    divergences = divergences_.of_near_mixture(coupling, precision_.absolute);
  }
  return {k, std::move(coupling), is_positive, agreeing, std::move(divergences)};
}

Real Viewer::kl(const Iterate& iterate) const {
  return is_optimal(2 * iterate.k) ? Real() : iterate.divergences.to_optimum;
}

std::optional<Real> Viewer::kl_reverse(const Iterate& iterate) const {
  if (!iterate.is_positive) return std::nullopt;
  return is_optimal(2 * iterate.k) ? Real() : iterate.divergences.from_optimum;
}

Descent Viewer::descent(std::size_t half_step, const Real& before, const Real& after) const {
  return {before, after, is_fixed(half_step) ? Real() : before - after};
}

IterationView Viewer::view(const Real& initial_kl, const Iterate& from, MarkovProjection<PositiveMatrix> chain,
                           const Iterate& to) const {
  IterationView view;
  view.k = from.k;
  view.interior_times = reference().interior_times();
  view.digits = digits_;
  view.precision = precision_.relative;
  view.constants = constants_;
  view.stopping_rate = stopping_rate_;
  // To every bit of the iterate's deviation from π* that a result could show.
  view.facts = statistics_.facts(chain, to.coupling, precision_.relative + to.agreeing_bits);
  view.least_mass_optimum = least_mass_optimum_;
  view.initial_kl = initial_kl;
  view.whole = descent(2 * from.k, kl(from), kl(to));
  // At the optimum every divergence, gradient and distance is exactly 0, as the view's members start.
  view.steps.emplace();
  if (!certainly_zero(constants_.m)) view.half_gradient.emplace();
  if (view.half_gradient && from.is_positive) view.gradient.emplace();
  const bool is_done = is_optimal(2 * from.k);
  if (!is_done) view_markov_step(from, chain, to, view);

  const Bits places = precision_.absolute;
  const auto kept =
      std::make_shared<const std::tuple<PositiveMatrix, MarkovProjection<PositiveMatrix>, PositiveMatrix>>(
          from.coupling, std::move(chain), to.coupling);
  const double zeros = is_done ? 0 : std::clamp(-approximate_log2(view.whole.before), 0.0, 2.0 * places);
  const Bits of_centre = std::min(places, kBitsOfACentre + static_cast<Bits>(zeros / 2));
  view.deviation_centre = Lazy<Projections>([optimum = optimum_, kept, of_centre] {
    return centre_of_deviation(optimum->reference, std::get<0>(*kept), optimum->coupling, of_centre);
  });
  view.markov_squared = Lazy<Real>([is_done, optimum = optimum_, mu = mu_, kept, places]() -> Real {
    const auto& [coupling, half, next] = *kept;
    return is_done ? Real() : squared_length_of_markov_step(optimum->reference, mu, coupling, half, places);
  });
  view.local_rate = local_rate_;
  view.linear_step =
      Lazy<std::optional<LinearStep>>([is_done, optimum = optimum_, starts = laws_of_the_start_, kept, places] {
        const auto& [coupling, half, next] = *kept;
        return is_done ? LinearStep{} : linear_step_of(*optimum, starts, coupling, half.pair_laws, next, places);
      });
  return view;
}

void Viewer::view_markov_step(const Iterate& from, const MarkovProjection<PositiveMatrix>& chain, const Iterate& to,
                              IterationView& view) const {
  const bool is_near = !from.divergences.to_reference || !to.divergences.to_reference;
  const auto zeros = static_cast<Bits>(std::min<double>(leading_zero_bits(view.whole), 2.0 * precision_.absolute));
  const Bits scale = std::min(precision_.relative + zeros - (is_near ? from.agreeing_bits : 0), precision_.absolute);
  const ChainDivergences half =
      is_near ? divergences_.of_near_chain(chain, scale) : divergences_.of_chain(chain, scale);
  const bool half_is_optimal = is_optimal(2 * from.k + 1);
  const Real half_kl = half_is_optimal ? Real() : half.to_optimum;

  view.markov = descent(2 * from.k, view.whole.before, half_kl);
  view.reciprocal = descent(2 * from.k + 1, half_kl, view.whole.after);
  if (view.gradient) {
    view.gradient = project_endpoint_function(from.divergences.gradient, view.interior_times, precision_.relative);
  }
  if (view.half_gradient && !half_is_optimal) {
    view.half_gradient = project_sum_of_steps(half.gradient, precision_.relative);
  }

  const Bits deciding = deciding_bits(precision_, digits_);
  view.deviation = project_difference({from.coupling, chain.pair_laws}, {optimum(), optimum_->chain.pair_laws},
                                      bridge_squares_, deciding + zeros / 2, precision_.relative);
  view.markov_squared_roughly = rough_squared_length(from, to, view, deciding + zeros / 2);
  if (is_near) return view.steps.reset();
  view.steps->markov = *from.divergences.to_reference - *half.to_reference;
  if (!half_is_optimal) view.steps->reciprocal = *half.to_reference - *to.divergences.to_reference;
}

}  // namespace couplet::imf
