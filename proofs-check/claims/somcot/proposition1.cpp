// Proposition 1: μ ≥ 0 is the occupancy of a bicausal coupling if and only if it meets the kernel-free constraints.
// Where μ is known only to within ε in ℓ1, each residual below is known to within 2ε.
#include <numeric>
#include <tuple>

#include "proofs-check/claims/somcot/claims.hpp"
#include "src/distance/occupancy.hpp"
#include "src/numeric/precision.hpp"
#include "src/somcot/couplings.hpp"

namespace couplet::somcot {
namespace {

using Kind = Provenance::Kind;

Bits working_bits(const Instance& instance) {
  return bits_for_digits(instance.digits()) + bit_length(floor_of(1 / instance.h())) + 16;
}

/// An ℓ1 distance between tables of mass 1 is 0. They agree to D digits if it is below 10^−D.
Check vanishes(std::string name, const Real& distance, const Rational& error, const Instance& instance) {
  const Bits bits = working_bits(instance);
  return equal(std::move(name), nonnegative_within(distance, error, bits), 0, instance.digits(), 1);
}

void check_constraints(const PointView& view, const std::string& subject, std::vector<Check>& checks) {
  const Residuals& residuals = view.residuals();
  const Rational error = 2 * view.provenance().error;
  checks.push_back(vanishes("∂F = 0 " + subject, residuals.flow, error, view.instance()));
  checks.push_back(vanishes("∂C_X = 0 " + subject, residuals.coherence[kX], error, view.instance()));
  checks.push_back(vanishes("∂C_Y = 0 " + subject, residuals.coherence[kY], error, view.instance()));
}

/// Σ |Σ_{y′} μ − P_X ν_μ| + Σ |Σ_{x′} μ − P_Y ν_μ|.
Rational kernel_residual(const PointView& view) {
  const JointMarginals& marginals = view.marginals();
  Rational total;
  for (const std::size_t side : kSides) {
    const std::vector<Rational> ones(view.instance().shape().states[side], 1);
    total += mismatch_of(view.instance(), side, marginals.step[side], ones, marginals.state).norm;
  }
  return total;
}

/// Σ_x ν_X(x) |Σ_y λ_X(y|x) − 1|, and the same for Y.
Rational conditional_residual(const PointView& view) {
  const PairGrid& shape = view.instance().shape();
  Rational total;
  for (const std::size_t side : kSides) {
    // λ is long, and so is summed over one denominator.
    std::vector<std::vector<Rational>> laws(shape.states[side]);
    for (std::size_t s = 0; s < shape.pairs(); ++s) laws[shape.state(side, s)].push_back(view.lambda()[side][s]);
    for (std::size_t x = 0; x < laws.size(); ++x) {
      const Fractions law(laws[x]);
      const Integer excess = std::reduce(law.numerators.begin(), law.numerators.end(), -law.denominator);
      total += view.instance().visits(side)[x] * fraction(abs(excess), law.denominator);
    }
  }
  return total;
}

/// μ/ν_μ, which stays put where ν_μ = 0.
Chain kernel_of(const PointView& view) {
  const std::size_t pairs = view.instance().shape().pairs();
  Chain kernel{pairs, std::vector<SparseLaw>(pairs), {{view.instance().start(), 1}}};
  for (std::size_t s = 0; s < pairs; ++s) {
    for (std::size_t next = 0; next < pairs; ++next) {
      if (view.mu().weights(s, next).is_zero()) continue;
      kernel.rows[s].push_back({next, view.mu()(s, next) / view.marginals().state[s]});
    }
    if (kernel.rows[s].empty()) kernel.rows[s] = {{s, 1}};
  }
  return kernel;
}

void check_coupling(const PointView& view, std::vector<Check>& checks) {
  const Instance& instance = view.instance();
  const Rational& error = view.provenance().error;
  checks.push_back(vanishes("μ/ν_μ couples the two kernels", kernel_residual(view), 4 * error, instance));
  checks.push_back(vanishes("λ sums to 1 where ν > 0", conditional_residual(view), 2 * error, instance));
  // A coupling is there for the forward direction, and with a memory its μ/ν_μ has very long entries.
  const bool is_coupling = view.provenance().kind == Kind::bicausal;
  if (is_coupling && !error.is_zero()) return;
  const Chain kernel = kernel_of(view);
  const bool exactly = error.is_zero() && is_quick_to_solve(kernel, instance.discount());
  if (is_coupling && !exactly) return;
  const Occupancy again = exactly ? Occupancy{exact_occupancy(kernel, instance.discount()), 0}
                                  : enclosed_occupancy(kernel, instance.discount(), working_bits(instance));
  const std::optional<Bits> bits = exactly ? std::nullopt : std::optional(working_bits(instance) + 32);
  checks.push_back(vanishes("the occupancy of μ/ν_μ is μ", distance_to_occupancy(view.mu(), kernel, again.mass, bits),
                            again.error + error + 2 * error / instance.h(), instance));
}

/// Whether no table within the view's error meets the constraints.
bool is_certainly_infeasible(const PointView& view) {
  return view.residuals().weighted(1, 1) > 6 * view.provenance().error;
}

Check check_rejection(const PointView& view) {
  const Rational& error = view.provenance().error;
  return less_than("0 < ∂C_X + ∂C_Y + ∂F for a coupling that looks ahead", 0,
                   nonnegative_within(view.residuals().weighted(1, 1), 6 * error, working_bits(view.instance())));
}

std::vector<Check> equivalence_sides(const PointView& view, const Claim& /*claim*/) {
  if (const auto failed = view.failed_hypothesis()) return {not_applicable("Proposition 1", *failed)};
  const Kind kind = view.provenance().kind;
  if (kind == Kind::looks_ahead) return {check_rejection(view)};
  std::vector<Check> checks;
  if (kind != Kind::unknown) {
    check_constraints(view, kind == Kind::bicausal ? "for a bicausal coupling" : "for a solution", checks);
  }
  if (!is_certainly_infeasible(view)) {
    check_coupling(view, checks);
  } else if (auto rounded = view.rounding().table(view.instance().shape())) {
    check_constraints(PointView(view.instance(), std::move(*rounded)), "for r(μ)", checks);
  }
  return checks;
}

}  // namespace

Claim proposition1() {
  return {.id = "somcot.proposition1",
          .wording =
              "μ is the occupancy of a bicausal coupling if and only if, for some λ_X, λ_Y ≥ 0, it meets the flow "
              "constraint, Σ_y′ μ = ν_X λ_X and Σ_x′ μ = ν_Y λ_Y",
          .source = "arXiv 2505.18005, Proposition 1",
          .hypotheses = "μ ≥ 0; both kernels are known",
          .coq_theorem = "somcot_proposition1_bicausal",
          .sides = equivalence_sides,
          .takes_specimens = true};
}

std::vector<Specimen> proposition1_specimens(const Instance& instance) {
  std::vector<Specimen> specimens;
  if (!instance.has_kernels()) return specimens;
  const auto view_of = [&](KnownOccupancy known, Kind kind) {
    return PointView(instance, std::move(known.mu), {kind, known.error});
  };
  const Bits bits = working_bits(instance);
  const auto look_ahead = [&]() -> std::optional<PointView> {
    // What a look ahead changes may be far below the digits asked for.
    for (Bits more = bits; auto known = look_ahead_coupling(instance, more); more *= 2) {
      PointView view = view_of(std::move(*known), Kind::looks_ahead);
      if (view.provenance().error.is_zero() || is_certainly_infeasible(view)) return view;
    }
    return std::nullopt;
  };
  // The threads may only read the instance, so what it keeps is made first.
  for (const std::size_t side : kSides) std::ignore = instance.visits(side);
  std::array<std::optional<PointView>, 3> views;
  parallel_for(views.size(), 20 * instance.cells(), [&](std::size_t k) {
    // The slowest starts first.
    if (k == 0) views[2] = look_ahead();
    if (k == 1) views[0] = view_of(history_dependent_coupling(instance, bits), Kind::bicausal);
    if (k == 2) views[1] = view_of(kernel_free_solution(instance, bits), Kind::solves_constraints);
  });
  constexpr std::array kNames = {"a history-dependent coupling", "a solution found without the kernels",
                                 "a coupling that looks ahead"};
  for (std::size_t k = 0; k < views.size(); ++k) {
    if (views[k]) specimens.push_back({kNames.at(k), std::move(*views[k])});
  }
  return specimens;
}

}  // namespace couplet::somcot
