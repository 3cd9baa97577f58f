#include "src/imf/subspaces.hpp"

namespace couplet::imf {
namespace {

using IntegerVector = std::vector<Integer>;

/// Squared norms of ξ and of its marginals.
struct MarginalNorms {
  Real whole;      ///< ‖ξ‖²
  Real pairs;      ///< Σ_{n=0..N} ‖ξ_{n,n+1}‖²
  Real interior;   ///< Σ_{t=1..N} ‖ξ_t‖²
  Real both_ends;  ///< ‖ξ_{0,N+1}‖²
  Real each_end;   ///< ‖ξ_0‖² + ‖ξ_{N+1}‖²
  Real total;      ///< (Σξ)²
};

Projections projections_from(const MarginalNorms& norms, std::size_t states, std::size_t interior_times) {
  const Rational over_interior = 1 / power(states, interior_times);  // S^−N
  return {norms.whole - over_interior * norms.pairs + over_interior / states * norms.interior,
          norms.whole - over_interior * norms.both_ends,
          norms.whole - over_interior / states * norms.each_end + over_interior / (states * states) * norms.total};
}

Integer dot(const IntegerVector& x, const IntegerVector& y) {
  Integer total;
  for (std::size_t i = 0; i < x.size(); ++i) mpz_addmul(gmp(total), gmp(x[i]), gmp(y[i]));
  return total;
}

/// A function of one state, factor · values + constant, known by the sums that are needed of it.
struct Affine {
  const IntegerVector& values;
  Integer values_total;
  Integer factor;
  Integer constant;

  [[nodiscard]] Integer total() const { return factor * values_total + constant * values.size(); }
  [[nodiscard]] Integer dot_with(const IntegerVector& other, const Integer& other_total) const {
    return factor * dot(values, other) + constant * other_total;
  }
  [[nodiscard]] Integer squares() const { return factor * dot_with(values, values_total) + constant * total(); }
};

/// Σ_{x,y} (a(x) + b(y))².
Integer squares_of_sum(const Affine& a, const Affine& b) {
  return a.values.size() * (a.squares() + b.squares()) + 2 * a.total() * b.total();
}

/// The marginals of ξ = Σ_n g_n. That on the times I is S^(N−|I|) · S² E[ξ | x_I] for uniform paths, and
/// S² E[g_n | x_I] is S² g_n, S times its row or column sums, or its total, as I holds both, one or none of its times.
class SumOfSteps {
 public:
  explicit SumOfSteps(std::span<const TableSums> tables)
      : tables_(tables), states_(tables.front().rows.size()), last_(static_cast<long>(tables.size()) - 1) {
    absent_.rows.resize(tables.front().rows.size());
    absent_.columns = absent_.rows;
    for (const TableSums& table : tables) total_ += table.total;
  }

  [[nodiscard]] MarginalNorms norms() const {
    Integer pairs;
    Integer interior;
    for (long n = 0; n <= last_; ++n) pairs += on_pair(n);
    for (long t = 1; t <= last_; ++t) interior += on_time(t);
    const Rational s(states_);
    const Rational s_to_n = power(s, static_cast<unsigned long>(last_));
    const Rational base = s_to_n * s_to_n;
    const Rational for_two_times = base / power(s, 4);
    return {.whole = s_to_n / (s * s) * whole(),
            .pairs = for_two_times * pairs,
            .interior = base / (s * s) * interior,
            .both_ends = for_two_times * (last_ == 0 ? pairs : on_both_ends()),
            .each_end = base / (s * s) * (on_time(0) + on_time(last_ + 1)),
            .total = base * (total_ * total_)};
  }

 private:
  [[nodiscard]] const TableSums& g(long n) const {
    return n < 0 || n > last_ ? absent_ : tables_[static_cast<std::size_t>(n)];
  }
  [[nodiscard]] Affine by_rows(long n, Integer constant = 0) const {
    return {g(n).rows, g(n).total, states_, std::move(constant)};
  }
  [[nodiscard]] Affine by_columns(long n, Integer constant = 0) const {
    return {g(n).columns, g(n).total, states_, std::move(constant)};
  }

  /// S⁴ E[ξ²]: the steps are independent unless they are neighbours.
  [[nodiscard]] Integer whole() const {
    Integer result = total_ * total_;
    for (long n = 0; n <= last_; ++n) {
      result += states_ * states_ * g(n).squares - g(n).total * g(n).total +
                2 * (states_ * dot(g(n).columns, g(n + 1).rows) - g(n).total * g(n + 1).total);
    }
    return result;
  }

  /// Σ (S² E[ξ | x_I])², for the three kinds of I.
  [[nodiscard]] Integer on_pair(long n) const {
    const Affine before = by_columns(n - 1, total_ - g(n - 1).total - g(n).total - g(n + 1).total);
    const Affine after = by_rows(n + 1);
    const Integer cross = before.dot_with(g(n).rows, g(n).total) + after.dot_with(g(n).columns, g(n).total);
    const Integer square = states_ * states_;
    return square * (square * g(n).squares + 2 * cross) + squares_of_sum(before, after);
  }
  [[nodiscard]] Integer on_time(long t) const {
    const Affine before = by_columns(t - 1, total_ - g(t - 1).total - g(t).total);
    return before.squares() + 2 * states_ * before.dot_with(g(t).rows, g(t).total) + by_rows(t).squares();
  }
  [[nodiscard]] Integer on_both_ends() const {
    return squares_of_sum(by_rows(0, total_ - g(0).total - g(last_).total), by_columns(last_));
  }

  std::span<const TableSums> tables_;
  TableSums absent_;
  Integer states_;
  long last_;
  Integer total_;
};

/// A vector within `radius` of the centre on every path is within radius · S^((N+2)/2) of it in norm, and a projection
/// does not lengthen. The norms are those of the centre times 2^scale.
GradientProjections around_centre(const MarginalNorms& norms, Bits scale, const Interval& radius, std::size_t states,
                                  std::size_t interior_times, Bits precision) {
  Projections centre = projections_from(norms, states, interior_times);
  for (Real* norm : {&centre.a, &centre.b, &centre.c}) *norm = times_power_of_two(*norm->exact(), -2 * scale);
  const Interval distance = radius * sqrt(Interval(power(states, interior_times + 2), precision));
  const auto enclose = [&](const Real& norm) { return squared_norm_within(norm.enclosure(precision), distance); };
  return {{enclose(centre.a), enclose(centre.b), enclose(centre.c)}, centre};
}

Rational squared_norm(const RationalMatrix& a) { return total(hadamard(a, a))(0, 0); }

}  // namespace

// Summing out an interior time multiplies by S, and summing out an end takes row or column sums.
GradientProjections project_endpoint_function(const FixedMatrix& u, std::size_t interior_times, Bits precision) {
  const TableSums sums(u);
  const Rational s = sums.rows.size();
  const Rational s_to_n = power(s, interior_times);
  const Rational base = s_to_n * s_to_n;
  const Rational each_end = base * (dot(sums.rows, sums.rows) + dot(sums.columns, sums.columns));
  const Rational total = base * (sums.total * sums.total);
  const MarginalNorms norms{
      .whole = base / s_to_n * sums.squares,
      .pairs = interior_times == 0 ? base * sums.squares : each_end / s + (interior_times - 1) * total / (s * s),
      .interior = interior_times * total / s,
      .both_ends = base * sums.squares,
      .each_end = each_end,
      .total = total};
  GradientProjections result = around_centre(norms, u.scale, sums.radius, sums.rows.size(), interior_times, precision);
  result.enclosed.b = result.of_centre.b;  // the error is a function of the ends too, to which L_B is orthogonal
  return result;
}

GradientProjections project_sum_of_steps(std::span<const TableSums> tables, Bits precision) {
  Interval radius;
  for (const TableSums& table : tables) radius += table.radius;
  return around_centre(SumOfSteps(tables).norms(), tables.front().scale, radius, tables.front().rows.size(),
                       tables.size() - 1, precision);
}

// Two mixtures with the same marginals μ and ν differ on neither end.
Projections project_difference(const Mixture& p, const Mixture& other, const PositiveMatrix& bridge_squares, Bits bits,
                               Bits precision) {
  const std::size_t states = p.coupling.rows();
  const std::size_t steps = p.pair_laws.size();
  const auto distance = [&](const PositiveMatrix& a, const PositiveMatrix& b) {
    return squared_norm(difference(a, b, bits), precision);
  };
  std::vector<Real> pairs(steps);
  std::vector<Real> times(steps);
  parallel_for(steps, 150 * static_cast<double>(states * states), [&](std::size_t n) {
    pairs[n] = distance(p.pair_laws[n], other.pair_laws[n]);
    if (n > 0) times[n] = distance(row_sums(p.pair_laws[n]), row_sums(other.pair_laws[n]));
  });
  // The squares of a banded reference's bridges span more than fixed point holds, so their exponents go to the masses.
  const auto rescaled = [&](PositiveMatrix a, Bits times) {
    for (std::size_t entry = 0; entry < a.size(); ++entry) {
      if (!a.is_zero(entry)) a.exponent(entry) += times * (bridge_squares.exponent(entry) / 2);
    }
    return a;
  };
  MarginalNorms norms;
  norms.whole = weighted_sum(rescaled(bridge_squares, -2),
                             squares(difference(rescaled(p.coupling, 1), rescaled(other.coupling, 1), bits)));
  norms.both_ends = distance(p.coupling, other.coupling);
  for (std::size_t n = 0; n < steps; ++n) {
    norms.pairs += pairs[n];
    norms.interior += times[n];
  }
  return projections_from(norms, states, steps - 1);
}

Projections project_signed_mixture(const ReferenceProcess<RationalMatrix>& reference, const RationalMatrix& weights) {
  std::vector<RationalMatrix> squared_steps;
  MarginalNorms norms;
  for (std::size_t n = 0; n <= reference.interior_times(); ++n) {
    const RationalMatrix pair = reference.pair_marginal(weights, n);
    norms.pairs += squared_norm(pair);
    if (n > 0) norms.interior += squared_norm(row_sums(pair));
    squared_steps.push_back(hadamard(reference.steps()[n], reference.steps()[n]));
  }
  const RationalMatrix on_ends = hadamard(weights, reference.kernel());
  const RationalMatrix path_squares = chain_product(std::span<const RationalMatrix>(squared_steps));
  norms.whole = total(hadamard(hadamard(weights, weights), path_squares))(0, 0);
  norms.both_ends = squared_norm(on_ends);
  norms.each_end = squared_norm(row_sums(on_ends)) + squared_norm(column_sums(on_ends));
  norms.total = squared_norm(total(on_ends));
  return projections_from(norms, reference.states(), reference.interior_times());
}

}  // namespace couplet::imf
