#include "src/imf/path_statistics.hpp"

#include <fmt/format.h>

#include "src/base/errors.hpp"
#include "src/numeric/kernels/extremes.hpp"

namespace couplet::imf {
namespace {

/// Exact numbers are never shortened.
RationalMatrix truncated(RationalMatrix a, Bits /*precision*/) { return a; }

/// The power of ε_q in m: exact if ε_q is, however long that makes it.
Real whole_power(const Real& base, std::size_t exponent) {
  if (certainly_zero(base)) return {};
  // The claims need m³, and no precision brings back a number that has left the range of an Interval.
  if (approximate_log2(base) * static_cast<double>(exponent) < -0x1p60) {
    throw LimitError("the constant m is below 2^-(2^60), a fixed limit; use a less peaked reference or fewer steps");
  }
  if (base.exact() == nullptr) return power(*base.enclosed(), exponent);
  const double bits = static_cast<double>(bit_length(*base.exact())) * static_cast<double>(exponent);
  require_within(Limit::exact_bits, bits, "the exact constant m");
  return power(*base.exact(), exponent);
}

template <class M>
MarginalPair least_agreeing_pair(std::string_view name, const M& kept, const M& original) {
  const std::size_t entry = least_agreeing_entry(kept, original);
  const std::size_t i = entry / kept.columns();
  const std::size_t j = entry % kept.columns();
  const std::string place = kept.columns() == 1 ? fmt::format("state {}", i) : fmt::format("states {}, {}", i, j);
  return {fmt::format("{} (at {})", name, place), kept(i, j), original(i, j)};
}

/// A guess at log2 of the relative distance between the two, or of their enclosures' width.
double log2_disagreement(const MarginalPair& pair) {
  const Real gap = pair.kept - pair.original;
  return certainly_zero(gap) ? -HUGE_VAL : approximate_log2(gap) - approximate_log2(max(pair.kept, pair.original));
}

}  // namespace

template <class M>
PathStatistics<M>::PathStatistics(const ReferenceProcess<M>& reference, M mu, M nu, Bits precision)
    : reference_(reference), mu_(std::move(mu)), nu_(std::move(nu)), precision_(precision) {
  M least_product = truncated(reference.steps().front(), precision);
  for (const M& step : std::span(reference.steps()).subspan(1)) least_product = min_times(least_product, step);
  least_bridge_mass_ = hadamard(least_product, reference.kernel_reciprocals());
  const bool has_zero = certainly_zero(smallest_entry(least_bridge_mass_));
  std::vector<std::size_t> ends;
  for (std::size_t x = 0; x < reference.states(); ++x) {
    states_.push_back(x);
    if (!has_zero || !certainly_zero(Real(mu_(x, 0)))) starts_.push_back(x);
    if (!has_zero || !certainly_zero(Real(nu_(x, 0)))) ends.push_back(x);
  }
  const M over_kernel = submatrix(truncated(reference.kernel_reciprocals(), precision), starts_, ends);
  for (std::size_t t = 1; t <= reference.interior_times(); ++t) {
    report_progress("constants", static_cast<double>(t), static_cast<double>(reference.interior_times()));
    least_ratios_.push_back(min_times(over_kernel, submatrix(reference.after_transposed(t), ends, states_)));
  }
}

template <class M>
Constants PathStatistics<M>::constants(std::span<const Rational> mu, std::span<const Rational> nu) const {
  const std::size_t interior_times = reference_.interior_times();
  const Real epsilon_q = smallest_entry(least_bridge_mass_);
  const Rational epsilon_mu = std::ranges::min(mu);
  const Rational epsilon_nu = std::ranges::min(nu);
  Real kappa;
  for (std::size_t t = 1; t <= interior_times; ++t) {
    const M before = submatrix(reference_.before_transposed(t), states_, starts_);
    kappa = max(kappa, total(row_minima(hadamard(transposed(least_ratios_[t - 1]), before)))(0, 0));
  }
  // κ is at most the mass of one bridge, so an enclosure that reaches above 1 can be cut there.
  return {epsilon_q, epsilon_mu, epsilon_nu, whole_power(epsilon_q, interior_times + 2) * epsilon_mu * epsilon_nu,
          min(kappa, 1)};
}

template <class M>
Interval PathStatistics<M>::stopping_rate() const
  requires std::same_as<M, PositiveMatrix>
{
  constexpr Bits kPrecision = 64;
  PositiveMatrix unstopped = submatrix(truncated(reference_.steps().front(), kPrecision), starts_, states_);
  Interval rate;
  for (std::size_t t = 1; t <= reference_.interior_times(); ++t) {
    const PositiveMatrix one_over_m = truncated(least_ratios_[t - 1], kPrecision);
    const PositiveMatrix minima = row_minima(transposed(hadamard(unstopped, one_over_m)));
    std::vector<Interval> c(states_.size());
    for (const std::size_t z : states_) rate += c[z] = lower_end(minima(z, 0));
    if (t == reference_.interior_times()) break;
    Matrix<Interval> left(starts_.size(), states_.size());
    parallel_for(left.rows(), 500 * static_cast<double>(left.columns()), [&](std::size_t i) {
      for (const std::size_t z : states_) {
        const Interval stopped = certainly_zero(c[z]) ? c[z] : c[z] / one_over_m(i, z);
        left(i, z) = lower_end(max(unstopped(i, z) - stopped, Interval()));
      }
    });
    unstopped = PositiveMatrix(left, kPrecision) * reference_.steps()[t];
  }
  return lower_end(rate);
}

template <class M>
Real PathStatistics<M>::least_mass(const M& coupling) const {
  return smallest_entry(hadamard(least_bridge_mass_, coupling));
}

template <class M>
Real PathStatistics<M>::least_mass(const MarkovProjection<M>& chain) const {
  M ending_at = transposed(truncated(mu_, precision_));
  for (const M& transition : chain.transitions) ending_at = min_times(ending_at, transition);
  return smallest_entry(ending_at);
}

// If the chain has the pair law J_{n−1}, its law at time n is the column sums of J_{n−1}, and its next pair law is that
// times P_n. So agreement for every n is the whole statement, by induction, and the times can be taken in parallel.
template <class M>
MarginalPair PathStatistics<M>::pair_law_of_chain(const MarkovProjection<M>& chain, Bits places) const {
  std::vector<MarginalPair> pairs(chain.transitions.size());
  parallel_for(pairs.size(), 100 * static_cast<double>(mu_.rows() * mu_.rows()), [&](std::size_t n) {
    const M law = truncated(n == 0 ? mu_ : row_sums(transposed(chain.pair_laws[n - 1])), places);
    pairs[n] = least_agreeing_pair(fmt::format("p_{{k+1/2}} = p_k on the times {}, {}", n, n + 1),
                                   hadamard(chain.transitions[n], law), chain.pair_laws[n]);
  });
  const auto apart = [](const MarginalPair& pair) {
    return certainly_less(pair.kept, pair.original) || certainly_less(pair.original, pair.kept);
  };
  const auto broken = std::ranges::find_if(pairs, apart);
  return broken != pairs.end() ? *broken : *std::ranges::max_element(pairs, {}, log2_disagreement);
}

template <class M>
IterationFacts PathStatistics<M>::facts(const MarkovProjection<M>& chain, const M& next_coupling, Bits places) const {
  return {
      least_mass(chain),
      least_mass(next_coupling),
      {pair_law_of_chain(chain, places), least_agreeing_pair("p_{k+1} = μ at the start", row_sums(next_coupling), mu_),
       least_agreeing_pair("p_{k+1} = ν at the end", row_sums(transposed(next_coupling)), nu_)}};
}

template class PathStatistics<RationalMatrix>;
template class PathStatistics<PositiveMatrix>;

}  // namespace couplet::imf
