#include "src/imf/rate/complement.hpp"

#include "src/bridge/reference.hpp"

namespace couplet::imf {
namespace {

bool is_uniform_step(const RationalMatrix& step) {
  for (std::size_t i = 0; i < step.rows(); ++i) {
    for (std::size_t j = 0; j < step.rows(); ++j) {
      if (i != j && (step(i, j) == 0 || step(i, j) != step(0, 1))) return false;
    }
  }
  return true;
}

bool has_uniform_steps(const MarkovReference& reference) {
  if (reference.dimensions > 1) return false;
  if (const auto* family = std::get_if<Family>(&reference.steps)) return family->kind == Family::Kind::uniform;
  return std::ranges::all_of(std::get<Transitions>(reference.steps).matrices, is_uniform_step);
}

bool has_three_states_with_mass(const std::vector<Rational>& law) {
  return std::ssize(law) - std::ranges::count(law, 0) >= 3;
}

/// Entry (x, i S + i′) is law(x, i) law(x, i′).
PositiveMatrix twice_independently(const PositiveMatrix& law) {
  const std::size_t states = law.rows();
  std::vector<std::size_t> first;
  std::vector<std::size_t> second;
  for (std::size_t pair = 0; pair < states * states; ++pair) {
    first.push_back(pair / states);
    second.push_back(pair % states);
  }
  const std::span<const std::size_t> all = std::span(second).first(states);
  return hadamard(submatrix(law, all, first), submatrix(law, all, second));
}

/// Moves the entry at (i S + i′, j S + j′) to (i S + j, i′ S + j′).
PositiveMatrix by_ends(const PositiveMatrix& a, std::size_t states) {
  PositiveMatrix result = a;
  for (std::size_t ends = 0; ends < a.rows(); ++ends) {
    for (std::size_t other = 0; other < a.rows(); ++other) {
      const std::size_t starts = ends / states * states + other / states;
      result.copy_centre(ends * a.rows() + other, a, starts * a.rows() + ends % states * states + other % states);
    }
  }
  return result;
}

}  // namespace

// The projection on sums over consecutive pairs is that on each pair, less that on each interior time. Followed by the
// projection on the ends it is T on H, and the identity on the additive functions.
Interval trace_of_linearisation(const OptimalProcess& optimum, std::size_t additive_dimension) {
  const std::vector<PositiveMatrix> starts = optimum.laws_of_the_start();
  const std::vector<PositiveMatrix> ends = optimum.laws_of_the_end();
  const PositiveMatrix weights = reciprocals(optimum.coupling);
  Interval trace(-Rational(additive_dimension), weights.precision());
  for (std::size_t n = 0; n + 1 < starts.size(); ++n) {
    const PositiveMatrix& pair = optimum.chain.pair_laws[n];
    const PositiveMatrix from_start = transposed(hadamard(starts[n], starts[n]));
    trace += total(hadamard(from_start * (pair * hadamard(ends[n + 1], ends[n + 1])), weights))(0, 0);
    if (n == 0) continue;
    trace -= total(hadamard(from_start * hadamard(hadamard(ends[n], ends[n]), row_sums(pair)), weights))(0, 0);
  }
  return trace;
}

// Call that operator G. Then T − T² is G − G², and π* ⊙ G h = (pairs − times) h, where `pairs` sums over n the joint
// law of two copies of the ends that are independent given X_n and X_{n+1}, and `times` the same given X_n.
RoundedMatrix linearisation_less_its_square(const OptimalProcess& optimum, Bits exponent) {
  const std::vector<PositiveMatrix> starts = optimum.laws_of_the_start();
  const std::vector<PositiveMatrix> ends = optimum.laws_of_the_end();
  const std::size_t states = optimum.coupling.rows();
  const std::size_t length = states * states;
  PositiveMatrix pairs(length, length, optimum.coupling.precision());
  PositiveMatrix times = pairs;
  for (std::size_t n = 0; n + 1 < starts.size(); ++n) {
    const PositiveMatrix& pair = optimum.chain.pair_laws[n];
    const PositiveMatrix from_start = transposed(twice_independently(starts[n]));
    pairs = pairs + from_start * (pair * twice_independently(ends[n + 1]));
    if (n > 0) times = times + from_start * hadamard(twice_independently(ends[n]), row_sums(pair));
  }
  pairs = by_ends(pairs, states);
  times = by_ends(times, states);
  const PositiveMatrix inverses = reciprocals(optimum.coupling);
  PositiveMatrix weights(length, 1, inverses.precision());
  weights.set_error(inverses.error());
  std::vector<Interval> roots;
  for (std::size_t entry = 0; entry < length; ++entry) {
    weights.copy_centre(entry, inverses, entry);
    roots.push_back(sqrt(weights(entry, 0)));
  }
  const PositiveMatrix mixed = pairs * hadamard(times, weights);
  const PositiveMatrix added = pairs + mixed + transposed(mixed);
  const PositiveMatrix taken = times + pairs * hadamard(pairs, weights) + times * hadamard(times, weights);

  Doubles entries(length, length);
  Doubles errors(length, length);
  parallel_for(length, 300 * static_cast<double>(length), [&](std::size_t i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const Interval entry = times_power_of_two((added(i, j) - taken(i, j)) * roots[i] * roots[j], -exponent);
      const double near = entries(i, j) = entries(j, i) = is_bounded(entry) ? approximate(entry) : 0;
      errors(i, j) = errors(j, i) = mpfr_get_d(abs(entry - Interval::point(near)).hi(), MPFR_RNDU);
    }
  });
  return {std::move(entries), frobenius_bound(errors.entries())};
}

// W = π* ⊙ h ⊘ K has a zero diagonal and zero sums, so e_n = 0 and J*_n ⊙ g_n = b_n W times the a of the other steps.
std::optional<Interval> bound_off_the_diagonal(const BridgeProblem& problem, const OptimalProcess& optimum) {
  if (!has_three_states_with_mass(problem.mu) || !has_three_states_with_mass(problem.nu) ||
      !has_uniform_steps(markov_reference(problem))) {
    return std::nullopt;
  }
  const std::vector<PositiveMatrix>& steps = optimum.reference.steps();
  const Interval one(1, optimum.coupling.precision());
  const auto a = [&](std::size_t n) { return steps[n](0, 0) - steps[n](0, 1); };
  std::vector<Interval> squared_factors(steps.size(), one);
  for (std::size_t n = steps.size() - 1; n-- > 0;) squared_factors[n] = squared_factors[n + 1] * a(n + 1);
  Interval earlier = one / optimum.reference.kernel()(0, 1);
  for (std::size_t n = 0; n < steps.size(); ++n) {
    squared_factors[n] = square(earlier * steps[n](0, 1) * squared_factors[n]);
    earlier *= a(n);
  }
  Interval bound;
  const std::size_t states = problem.mu.size();
  for (std::size_t i = 0; i < states; ++i) {
    for (std::size_t j = 0; j < states; ++j) {
      if (i == j || optimum.coupling.is_zero(i * states + j)) continue;
      Interval sum;
      for (std::size_t n = 0; n < steps.size(); ++n) sum += squared_factors[n] / optimum.chain.pair_laws[n](i, j);
      bound = max(bound, optimum.coupling(i, j) * sum);
    }
  }
  return bound;
}

}  // namespace couplet::imf
