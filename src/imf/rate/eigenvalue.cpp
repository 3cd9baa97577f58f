// A search in doubles proposes vectors and a bound, and docs/error-bounds.md derives the margins that make them proofs.
#include "src/imf/rate/eigenvalue.hpp"

#include <cmath>
#include <numeric>

#include "src/base/random.hpp"
#include "src/bridge/reference.hpp"
#include "src/imf/rate/complement.hpp"
#include "src/imf/rate/linearisation.hpp"
#include "src/numeric/precision.hpp"
#include "src/numeric/real.hpp"

namespace couplet::imf {
namespace {

constexpr Bits kFirstAccuracy = 100;
/// T may be 0, which no precision shows.
constexpr Bits kLastAccuracy = 1600;
constexpr int kDigitsWanted = 6;
constexpr std::size_t kMostLanczosSteps = 400;
constexpr std::size_t kVectorsAtOnce = 24;
/// Past this, the terms of second order in the errors would matter.
constexpr double kLargestError = 1e-4;

/// What the search may spend: a tenth of the limit on operations, and half of that on memory.
struct RateBudget {
  RateBudget(const BridgeProblem& problem, Bits bits) {
    const auto states = static_cast<double>(problem.mu.size());
    const auto steps = static_cast<double>(markov_reference(problem).interior_times + 1);
    const double length = states * states;
    const double each_vector = (4 * steps + 4) * states * length;
    // The additive functions take 2S rows, and the blocks in hand a few hundred.
    const double work = limit(Limit::operations) / 10 - 24 * length * length;
    const double rows = limit(Limit::memory_bytes) / 2 / (8 * length) - 2 * states - 7 * steps - 250;
    const double cheap = problem.mu.size() <= kStatesAlwaysDense ? 10 * work : work / 10;
    is_dense = rows >= 2 * length && length * (each_vector + length * length / 6) <= cheap;
    // Three products and about a dozen matrices of enclosures, each of S² by S².
    const auto limbs = static_cast<double>(bits) / 64 + 1;
    may_enclose_whole =
        18 * limbs * length * length * (length + steps * (states + 100)) <= limit(Limit::operations) / 100 &&
        (200 + 150 * limbs) * length * length <= limit(Limit::memory_bytes) / 2;
    // m vectors cost m · each_vector, and 4 m² S² to keep them orthogonal.
    const double affordable =
        (std::sqrt(each_vector * each_vector + 16 * length * std::max(work, 0.0)) - each_vector) / (8 * length);
    vectors = static_cast<std::size_t>(std::clamp(std::min(affordable, rows / 2), 0.0, length));
  }

  bool is_dense;
  bool may_enclose_whole;
  std::size_t vectors;
};

Doubles random_rows(Random& random, std::size_t count, std::size_t length) {
  return tabulate(count, length, [&](std::size_t, std::size_t) { return random.unit() - 0.5; });
}

/// The rows of the identity at 0, step, 2 · step, …, from number `first` of these on.
Doubles unit_rows(std::size_t first, std::size_t count, std::size_t step, std::size_t length) {
  Doubles rows(count, length);
  for (std::size_t i = 0; i < count; ++i) rows(i, (first + i) * step) = 1;
  return rows;
}

/// A guess at the top eigenvector of a semidefinite matrix, as a row: the longest row of a huge power.
Doubles top_eigenvector(Doubles a) {
  for (int squarings = 0; squarings < 34; ++squarings) {
    a = product(a, a);
    const double size = frobenius_bound(a.entries());
    for (double& x : a.entries()) x = std::abs(x) > 1e-100 * size ? x / size : 0;
  }
  std::size_t longest = 0;
  for (std::size_t i = 0; i < a.rows(); ++i) longest = a(i, i) > a(longest, longest) ? i : longest;
  return tabulate(1, a.rows(), [&](std::size_t, std::size_t j) { return a(longest, j); });
}

/// The least of lower + gap · 4^k that `is_proved`, or 1.
template <class IsProved>
double least_proved(double lower, double gap, IsProved is_proved) {
  for (; lower + gap < 1; gap *= 4) {
    if (is_proved(lower + gap)) return lower + gap;
  }
  return 1;
}

/// At most ⟨x, A x⟩/⟨x, x⟩, for a row x whose image is known to within error · ‖x‖, and ‖A‖ ≤ 1.
double quotient_from_below(const Doubles& x, const Doubles& image, double error) {
  const Doubles column = transposed(x);
  const double squared_length = product(x, column)(0, 0);
  if (!(squared_length > 1e-9)) return 0;
  const double quotient = product(image, column)(0, 0) / squared_length;
  return std::max(0.0, quotient - 1.01 * (error + 2 * product_error(x.columns()) + 3 * kRoundoff));
}

/// An L for which L − A is semidefinite, for an A ≤ 1 within `error` of a, whose largest eigenvalue is about `lower`.
double bound_of_whole_matrix(const Doubles& a, double error, double lower) {
  const auto size = static_cast<double>(a.rows());
  error += 2 * kRoundoff;
  return least_proved(lower, 3 * error + 4 * size * (size + 2) * kRoundoff * lower, [&](double bound) {
    const auto entry = [&](std::size_t i, std::size_t j) { return (i == j ? bound : 0) - a(i, j); };
    return is_certainly_semidefinite(tabulate(a.rows(), a.rows(), entry), error);
  });
}

/// Vectors V, their images Y under T/2^exponent, and what they prove about its largest eigenvalue.
class EigenvalueSearch {
 public:
  EigenvalueSearch(const Linearisation& t, std::size_t capacity)
      : t_(t), capacity_(capacity), span_(t.length(), capacity) {
    images_.reserve(capacity * t.length());
  }

  [[nodiscard]] const Span& span() const { return span_; }
  [[nodiscard]] std::size_t room() const { return capacity_ - span_.size(); }

  /// Returns the images of what was new in these vectors.
  Doubles add(Doubles vectors) {
    report_progress("sharp rate", static_cast<double>(span_.size()), 0);
    const Doubles added = span_.extend(std::move(vectors));
    Doubles images = t_.apply(added);
    images_.insert(images_.end(), images.entries().begin(), images.entries().end());
    trace_ += std::inner_product(added.entries().begin(), added.entries().end(), images.entries().begin(), 0.0);
    return images;
  }

  /// Lanczos's iteration, until its bound from below settles.
  double lower_bound(Random& random) {
    const std::size_t most = std::min(kMostLanczosSteps, capacity_);
    Doubles next = t_.apply(random_rows(random, 1, t_.length()));
    double lower = 0;
    for (std::size_t steps = std::min<std::size_t>(16, most);; steps = std::min(steps + steps / 2, most)) {
      while (span_.size() < steps && next.rows() > 0) next = add(std::move(next));
      if (span_.size() == 0) return 0;
      const double before = std::exchange(lower, std::max(lower, rayleigh_quotient()));
      if (span_.size() < steps || steps == most || lower - before < 1e-10 * lower) return lower;
    }
  }

  /// Whether L − T is semidefinite is asked of the whole matrix.
  [[nodiscard]] double dense_upper_bound(double lower) const {
    const std::size_t length = t_.length();
    Doubles whole(length, length);
    for (std::size_t first = 0; first < length; first += 4 * kVectorsAtOnce) {
      report_progress("sharp rate", static_cast<double>(first), static_cast<double>(length));
      const Doubles rows = t_.apply(unit_rows(first, std::min(4 * kVectorsAtOnce, length - first), 1, length));
      std::ranges::copy(rows.entries(), &whole(first, 0));
    }
    return bound_of_whole_matrix(whole, std::sqrt(2 * static_cast<double>(length)) * t_.error(), lower);
  }

  /// A guess at the trace of T on the span.
  [[nodiscard]] double trace() const { return trace_; }

  /// With H = V T Vᵀ and τ ≥ T on the complement, λ ≤ L if L > τ and (L − τ)(L − H) + H² − Y Yᵀ is semidefinite.
  /// τ is the lesser of the one given and what is left of the whole trace.
  [[nodiscard]] double subspace_upper_bound(double lower, double whole_trace, double tau) const {
    if (span_.size() == 0) return std::clamp(whole_trace, 0.0, tau);
    const auto m = static_cast<double>(span_.size());
    const double error = std::sqrt(m) * t_.error() + m * (product_error(t_.length()) + 16 * kRoundoff) + span_.defect();
    if (!(error < kLargestError)) return 1;
    const Doubles h = symmetric_product(span_.rows(), images());
    const Doubles h_squared = product(h, h);
    const Doubles y_squared = symmetric_product(images(), images());
    Interval left = Interval::point(whole_trace) + Interval::point(3.1 * m * error);
    for (std::size_t i = 0; i < h.rows(); ++i) left -= Interval::point(h(i, i));
    tau = std::clamp(mpfr_get_d(left.hi(), MPFR_RNDU), 0.0, tau);
    return least_proved(std::max(lower, tau), 20 * error, [&](double bound) {
      const Doubles a = tabulate(h.rows(), h.rows(), [&](std::size_t i, std::size_t j) {
        return (bound - tau) * ((i == j ? bound : 0) - h(i, j)) + (h_squared(i, j) - y_squared(i, j));
      });
      return is_certainly_semidefinite(a, 16 * error);
    });
  }

 private:
  [[nodiscard]] Rows images() const { return {images_, t_.length()}; }

  /// At most ⟨x, T x⟩/⟨x, x⟩, for the best x in the span.
  [[nodiscard]] double rayleigh_quotient() const {
    const Doubles x = product(top_eigenvector(symmetric_product(span_.rows(), images())), span_.rows());
    return quotient_from_below(x, t_.apply(x), t_.error());
  }

  const Linearisation& t_;
  std::size_t capacity_;
  Span span_;
  std::vector<double> images_;
  double trace_ = 0;
};

double scaled_upper_end(const Interval& x, const Linearisation& t) {
  return mpfr_get_d(times_power_of_two(x, -t.exponent()).hi(), MPFR_RNDU);
}

/// Adds the diagonal's projections to the span, and returns a τ for its complement. The diagonal of a unit vector there
/// is below `missed`, and cycles of four entries remove it at the price `moved`.
double span_the_diagonal(EigenvalueSearch& search, const Linearisation& t, const OptimalProcess& optimum,
                         const Interval& off_the_diagonal) {
  const std::size_t states = optimum.coupling.rows();
  if (search.room() < states) return 1;
  double missed = 0;
  for (std::size_t first = 0; first < states; first += kVectorsAtOnce) {
    const std::size_t count = std::min(kVectorsAtOnce, states - first);
    const Doubles block = t.projected(unit_rows(first, count, states + 1, t.length()));
    search.add(block);
    missed += 1.01 * (search.span().distance(block) + std::sqrt(static_cast<double>(count)) * t.projection_error());
  }
  const Interval moved = Interval::point(2 * missed) / sqrt(optimum.least_mass());
  const Interval root = sqrt(Interval::point(scaled_upper_end(off_the_diagonal, t)));
  return std::min(1.0, mpfr_get_d(square(root + root * moved + moved).hi(), MPFR_RNDU));
}

/// Grows the span until T is smaller on its complement than λ, or until that no longer helps.
double bound_by_subspace(EigenvalueSearch& search, Random& random, const Linearisation& t, const BridgeProblem& problem,
                         const OptimalProcess& optimum, double whole_trace, double lower) {
  const std::optional<Interval> off_the_diagonal = bound_off_the_diagonal(problem, optimum);
  const double tau = off_the_diagonal ? span_the_diagonal(search, t, optimum, *off_the_diagonal) : 1;
  Doubles block;
  while (search.room() > 0 && std::min(tau, whole_trace - search.trace()) > 0.9 * lower) {
    const std::size_t count = std::min(kVectorsAtOnce, search.room());
    if (block.rows() != count) block = t.apply(random_rows(random, count, t.length()));
    const double before = search.trace();
    block = search.add(std::move(block));
    const std::size_t rounds_left = search.room() / count + 1;
    const double at_best = (search.trace() - before) * static_cast<double>(rounds_left);
    if (block.rows() == 0 || whole_trace - search.trace() - at_best > tau) break;
  }
  return search.subspace_upper_bound(lower, whole_trace, tau);
}

std::size_t support_size(const PositiveMatrix& a) {
  std::size_t size = 0;
  for (std::size_t entry = 0; entry < a.size(); ++entry) size += a.is_zero(entry) ? 0 : 1;
  return size;
}

/// λ, if it is below 1/2, from the largest eigenvalue λ(1 − λ) of T − T². The trace is that of T.
Interval small_eigenvalue(const OptimalProcess& optimum, const Interval& trace) {
  const Bits exponent = mpfr_get_exp(trace.hi());
  const auto [a, error] = linearisation_less_its_square(optimum, exponent);
  if (!(error < kLargestError)) return hull(Interval(), trace);
  const Doubles x = top_eigenvector(a);
  const double lower = quotient_from_below(x, product(x, a), error + 1.01 * product_error(a.rows()));
  const Interval top = times_power_of_two(
      hull(Interval::point(lower), Interval::point(bound_of_whole_matrix(a, error, lower))), exponent);
  const Interval half = Interval::point(0.5);
  return top / (half + sqrt(max(square(half) - top, Interval())));
}

/// Nothing if the optimum must be more precise.
std::optional<Interval> eigenvalue_of(const BridgeProblem& problem, const OptimalProcess& optimum, UpperBound method,
                                      bool may_rise) {
  const Cuts cuts(optimum.coupling);
  if (cuts.size() == support_size(optimum.coupling)) return Interval();
  const auto trace = [&] { return trace_of_linearisation(optimum, cuts.size()); };
  const RateBudget budget(problem, optimum.coupling.precision());
  if (budget.vectors == 0 || mpfr_get_exp(optimum.least_mass().lo()) <= Linearisation::kLeastExponent) {
    return hull(Interval(), min(upper_end(trace()), Interval::point(1)));
  }
  const Linearisation t(optimum, cuts);
  if (!t.is_resolved() && may_rise) return std::nullopt;
  double lower = 0;
  double upper = 1;
  if (t.error() < kLargestError) {
    Random random(0);
    EigenvalueSearch search(t, budget.vectors);
    lower = search.lower_bound(random);
    upper = budget.is_dense && method == UpperBound::as_size_allows
                ? search.dense_upper_bound(lower)
                : bound_by_subspace(search, random, t, problem, optimum, scaled_upper_end(trace(), t), lower);
  }
  const Interval found = times_power_of_two(hull(Interval::point(lower), Interval::point(upper)), t.exponent());
  // Doubles lose a λ that is far below the terms of T.
  if (has_digits(found, kDigitsWanted) || !certainly_less(found, Interval::point(0.25)) || !budget.may_enclose_whole ||
      method == UpperBound::by_subspace) {
    return found;
  }
  const Interval whole_trace = trace();
  if (!has_digits(whole_trace, kDigitsWanted + 9)) return may_rise ? std::nullopt : std::optional(found);
  return min(small_eigenvalue(optimum, whole_trace), upper_end(found));
}

}  // namespace

LocalRate local_rate(const BridgeProblem& problem, UpperBound method) {
  const std::size_t interior_times = markov_reference(problem).interior_times;
  // Each step doubles the error of the optimum, and adds it to those before.
  const auto guard = static_cast<Bits>(std::bit_width(interior_times));
  return with_enough_precision(kFirstAccuracy, "the sharp rate", [&](Bits bits) -> std::optional<LocalRate> {
    const OptimalProcess optimum(problem, bits + guard, bits + 2 * guard + 8);
    const bool may_rise = bits < kLastAccuracy && 2 * static_cast<double>(bits) <= limit(Limit::precision_bits);
    const std::optional<Interval> eigenvalue = eigenvalue_of(problem, optimum, method, may_rise);
    if (!eigenvalue) return std::nullopt;
    return LocalRate{*eigenvalue, optimum.least_mass(), interior_times};
  });
}

}  // namespace couplet::imf
