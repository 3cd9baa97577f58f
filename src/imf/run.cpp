#include "src/imf/run.hpp"

#include <fmt/format.h>

#include <cmath>

#include "src/base/arithmetic_scope.hpp"
#include "src/base/errors.hpp"
#include "src/bridge/reference.hpp"
#include "src/bridge/solve.hpp"
#include "src/imf/precision.hpp"
#include "src/imf/rate/eigenvalue.hpp"
#include "src/numeric/precision.hpp"

namespace couplet {
namespace {

using imf::Formulas;

/// The exact numbers that may be used to settle a suspected zero, per bit of the precision that failed to.
constexpr Bits kExactBitsPerBit = 64;
/// Convergence in finitely many steps is looked for early in a run, or once this many places show no digit.
constexpr Bits kSuspiciousPlaces = 4096;
/// An exact run gives π* exactly if it is made of fractions of up to about half as many bits.
constexpr Bits kBitsToRecogniseFractions = 2048;

template <class M>
Matrix<Real> as_reals(const M& a) {
  return tabulate(a.rows(), a.columns(), [&](std::size_t i, std::size_t j) { return Real(a(i, j)); });
}

template <class M>
std::vector<Matrix<Real>> transitions_of(const imf::MarkovProjection<M>& chain) {
  std::vector<Matrix<Real>> transitions;
  for (const M& transition : chain.transitions) transitions.push_back(as_reals(transition));
  return transitions;
}

bool is_unresolved(const Real& x) { return !certainly_zero(x) && !certainly_less(0, x); }

void require_allowed_start(const BridgeProblem& problem, const PositiveMatrix& start, const PositiveMatrix& kernel) {
  const auto name = [](const std::vector<std::string>& names, std::size_t state) {
    return names.empty() ? std::to_string(state) : '"' + names[state] + '"';
  };
  for (std::size_t entry = 0; entry < start.size(); ++entry) {
    if (start.is_zero(entry) || !kernel.is_zero(entry)) continue;
    throw ProblemError(fmt::format(
        "initial_coupling: {} moves mass from state {} to state {}, which the reference cannot do; give an "
        "\"initial_coupling\" that is 0 wherever the product of the steps is",
        problem.initial_coupling ? "it" : "the default, the product of mu and nu,",
        name(problem.row_names, entry / start.columns()), name(problem.column_names, entry % start.columns())));
  }
}

/// Brings the run's stall up to date after an iteration. `earlier` is the decrement of the one before.
void watch_for_stall(std::optional<ImfStall>& stall, const Real& earlier, const imf::IterationView& view,
                     const imf::Iterate& from, const imf::Iterate& to) {
  if (!certainly_zero(view.stopping_rate) || certainly_zero(view.whole.after)) return;
  const Real& decrement = view.whole.decrement;
  if (stall && (stall->stands_still || (stall->is_proved && !certainly_zero(decrement)))) return;
  bool keeps_zeros = !from.is_positive;  // those of π_{k+1} depend only on those of π_k
  for (std::size_t entry = 0; entry < to.coupling.size() && keeps_zeros; ++entry) {
    keeps_zeros = from.coupling.is_zero(entry) == to.coupling.is_zero(entry);
  }
  if (certainly_zero(decrement)) {
    stall = {view.k, true, "the iteration stands still at a coupling that is not optimal", true};
  } else if (keeps_zeros) {
    stall = {view.k, true, "every later iterate is 0 at a pair of ends where the optimum is not"};
  } else if (!certainly_less(decrement, earlier) ||
             !certainly_less(100 * decrement * decrement / (earlier - decrement), view.whole.after)) {
    stall.reset();
  } else if (!stall) {
    stall = {view.k, false, "if the decrements keep shrinking as they do, they remove under 1% of what is left"};
  }
}

/// A run whose last coupling is not yet read out.
struct UnfinishedRun : ImfRun {
  PositiveMatrix coupling;
};

/// Runs from the start on better and better plans, and keeps the longest run whose results all suffice.
class ImfDriver {
 public:
  ImfDriver(const BridgeProblem& problem, const ImfOptions& options, int digits, const imf::Observer& observe)
      : problem_(problem),
        options_(options),
        digits_(digits),
        observe_(observe),
        iterations_(options.iterations.value_or(options.exact ? 2 : 20)),
        plan_(problem, iterations_, digits, options.iterates),
        local_rate_([&problem] { return imf::local_rate(problem); }) {}

  ImfRun run() && {
    plan_.require_within_limits();
    // With one state, Lemma 2 reads 1 ≤ 1, which only rationals decide.
    if (options_.exact || problem_.mu.size() == 1) exact_ = imf::run_exactly(problem_, iterations_);
    if (exact_) iterations_ = exact_->facts.size();
    // The few exact iterates made before an interruption are worth the far cheaper enclosures that complete them.
    const ExecutionScope completing(exact_ && !exact_->stopped.empty() ? uninterruptible() : execution());
    fixed_ = imf::evident_fixed_point(problem_);
    // With no interior time both projections are the identity.
    if (!fixed_ && markov_reference(problem_).interior_times == 0) fixed_ = {0, false};
    try {
      with_enough_precision(plan_.precision().relative, "IMF", [&](Bits relative) { return at(relative); });
      if (exact_) current_.stopped = exact_->stopped;
    } catch (const LimitError& error) {
      keep_the_longer();
      if (longest_.iterates.empty()) throw;
      current_ = std::move(longest_);
      current_.stopped = error.what();
    }
    return finished();
  }

 private:
  /// Nothing if the results need more significant bits. Their leading zeros are made room for as they are foreseen.
  std::optional<bool> at(Bits relative) {
    plan_ = plan_.with_relative(relative);
    for (too_coarse_ = false; !too_coarse_;) {
      if (attempt()) return true;
    }
    return std::nullopt;
  }

  /// Returns false once it has found the plan too coarse, changed it, or learnt of a fixed point.
  bool attempt() {
    plan_.require_within_limits();
    keep_the_longer();
    imf::Viewer viewer(problem_, plan_.precision(), digits_, local_rate_);
    if (fixed_) viewer.set_fixed_point(*fixed_);
    const PositiveMatrix first(imf::initial_coupling(problem_), plan_.precision().working);
    require_allowed_start(problem_, first, viewer.reference().kernel());
    formulas_ = Formulas::logarithms;
    imf::Iterate from = viewer.iterate(0, plan_.trimmed(first, 0));
    if (!start(viewer, from)) return false;
    Real last_decrement;
    for (std::size_t k = 0; k < iterations_; ++k) {
      report_progress("iteration", static_cast<double>(k), static_cast<double>(iterations_));
      const bool is_near = k > 0 && from.agreeing_bits >= plan_.precision().relative;
      formulas_ = is_near && may_be_quadratic() ? Formulas::quadratic : formulas_;
      imf::MarkovProjection chain = markov_projection(viewer.reference(), from.coupling);
      keep_transitions(chain);
      imf::Iterate to = viewer.iterate(k + 1, plan_.trimmed(reciprocal_projection(chain), k + 1), formulas_);
      imf::IterationView view = viewer.view(current_.iterates.front().kl, from, std::move(chain), to);
      if (!record(viewer, view, to)) return false;
      watch_for_stall(current_.stall, std::exchange(last_decrement, view.whole.decrement), view, from, to);
      if (replans_for(view, to)) return false;
      from = std::move(to);
    }
    if (options_.iterates) keep_transitions(markov_projection(viewer.reference(), from.coupling));
    return true;
  }

  /// The remainder of the linear step is of the second order, so it needs the places of the logarithms.
  [[nodiscard]] bool may_be_quadratic() const { return !local_rate_.is_known(); }

  bool start(const imf::Viewer& viewer, const imf::Iterate& first) {
    if (!suffices(viewer, viewer.kl(first), 0) || !suffices(viewer, viewer.kl_reverse(first).value_or(0), 0)) {
      return false;
    }
    const imf::Constants& constants = viewer.constants();
    if (!has_digits(constants.m, digits_ + 1) || !has_digits(constants.kappa, digits_ + 1)) return refine();
    current_.constants = exact_ ? exact_->constants : constants;
    current_.stopping_rate = viewer.stopping_rate();
    current_.optimum = exact_ && exact_->optimum ? as_reals(*exact_->optimum) : as_reals(viewer.optimum());
    current_.precision = plan_.precision();
    append(viewer, first);
    if (options_.sharp_rate) local_rate_();
    return true;
  }

  bool record(const imf::Viewer& viewer, imf::IterationView& view, const imf::Iterate& to) {
    if (!suffices(viewer, view.markov.after, 2 * view.k + 1) || !suffices(viewer, view.whole.after, 2 * to.k) ||
        !suffices(viewer, viewer.kl_reverse(to).value_or(0), 2 * to.k) ||
        !suffices(viewer, view.whole.decrement, 2 * view.k)) {
      return false;
    }
    if (exact_) {
      view.constants = exact_->constants;
      view.facts = exact_->facts[view.k];
      view.least_mass_optimum = exact_->least_mass_optimum.value_or(view.least_mass_optimum);
    }
    if (observe_ && !observe_(view) && plan_.with_relative(2 * view.precision).is_within_limits()) return refine();
    current_.iterates.back().kl_half_step = shortened(view.markov.after);
    append(viewer, to);
    return true;
  }

  void append(const imf::Viewer& viewer, const imf::Iterate& iterate) {
    ImfIterate& kept = current_.iterates.emplace_back(ImfIterate{iterate.k, shortened(viewer.kl(iterate))});
    if (const std::optional<Real> reverse = viewer.kl_reverse(iterate)) kept.kl_reverse = shortened(*reverse);
    current_.coupling = truncated(iterate.coupling, kept_bits());
    if (options_.iterates) kept.coupling = coupling_of(iterate.k, current_.coupling);
  }

  void keep_transitions(const imf::MarkovProjection<PositiveMatrix>& chain) {
    if (!options_.iterates) return;
    ImfIterate& iterate = current_.iterates.back();
    if (exact_) {
      const imf::ReferenceProcess reference(exact_reference_steps(problem_));
      iterate.transitions = transitions_of(markov_projection(reference, exact_->couplings[iterate.k]));
      return;
    }
    for (const PositiveMatrix& step : chain.transitions)
      iterate.transitions.push_back(as_reals(truncated(step, kept_bits())));
  }

  /// A result keeps no more bits than this, since a long run works with thousands.
  [[nodiscard]] Bits kept_bits() const { return plan_.precision().relative + 64; }
  [[nodiscard]] Real shortened(const Real& x) const {
    return x.exact() != nullptr ? x : with_precision(*x.enclosed(), kept_bits());
  }

  /// Whether a divergence has its digits. If not, it changes the plan, unless the iteration proves to stand still.
  bool suffices(const imf::Viewer& viewer, const Real& value, std::size_t half_step) {
    if (has_digits(value, digits_ + 1)) return true;
    const Bits places = plan_.precision().absolute;
    if (is_unresolved(value)) {
      if (half_step <= 2 || places >= kSuspiciousPlaces) {
        const auto found = imf::find_fixed_point(problem_, viewer.optimum(), half_step, kExactBitsPerBit * places);
        if (found && found != std::exchange(fixed_, found)) return false;
      }
      plan_ = plan_.with_room_for(std::max(2 * static_cast<double>(places), foreseen_places_));
      return false;
    }
    const double zeros = -approximate_log2(value);
    const double needed = formulas_ == Formulas::quadratic ? (zeros + unevenness_) / 2 : zeros;
    if (plan_.has_room_for(needed)) return refine();
    plan_ = plan_.with_room_for(std::max(needed, foreseen_places_));
    return false;
  }

  bool refine() {
    too_coarse_ = true;
    return false;
  }

  /// Starting again early is cheaper than failing late. The first drop of f is unlike the others, and is passed over.
  bool replans_for(const imf::IterationView& view, const imf::Iterate& to) {
    if (certainly_zero(view.whole.after)) return false;
    const double zeros = leading_zero_bits(view.whole);
    const double earlier = std::exchange(last_zeros_, zeros);
    unevenness_ = std::max(0.0, zeros - 2 * static_cast<double>(to.agreeing_bits));
    if (view.k == 0) return false;
    const double drop = std::max(0.0, zeros - earlier);
    foreseen_places_ = zeros + drop * static_cast<double>(iterations_ - to.k);
    if (may_be_quadratic()) {
      const double with_logarithms = 2 * static_cast<double>(plan_.precision().relative) + unevenness_ + drop;
      foreseen_places_ = std::min(foreseen_places_, std::max(with_logarithms, (foreseen_places_ + unevenness_) / 2));
    }
    if (longest_.iterates.empty()) plan_ = plan_.fitted_to(foreseen_places_);  // only the first plan is a blind guess
    // The drops mostly shrink as a run goes on, so an early forecast is trusted only if it is far out.
    const double doubt = 1 + 0.5 / static_cast<double>(view.k);
    if (to.k == iterations_ || plan_.has_room_for(foreseen_places_ / doubt)) return false;
    const ImfPrecisionPlan roomier = plan_.with_room_for(foreseen_places_);
    if (!roomier.is_within_limits()) return false;
    plan_ = roomier;
    return true;
  }

  void keep_the_longer() {
    if (current_.iterates.size() > longest_.iterates.size()) longest_ = std::move(current_);
    current_ = {};
  }

  [[nodiscard]] Matrix<Real> coupling_of(std::size_t k, const PositiveMatrix& enclosed) const {
    return exact_ ? as_reals(exact_->couplings[k]) : as_reals(enclosed);
  }

  ImfRun finished() {
    ImfRun run = std::move(static_cast<ImfRun&>(current_));
    run.last_coupling = coupling_of(run.iterates.back().k, current_.coupling);
    if (options_.exact && run.stopped.empty()) {
      const BridgeResult optimum = solve_bridge(problem_, kBitsToRecogniseFractions);
      if (optimum.exact) run.optimum = as_reals(*optimum.exact);
    }
    if (local_rate_.is_known()) {
      std::vector<Interval> divergences;
      for (const ImfIterate& iterate : run.iterates) divergences.push_back(iterate.kl.enclosure(kept_bits()));
      run.sharp_rate =
          sharp_rate_of(local_rate_(), run.stopping_rate.enclosure(kept_bits()), divergences, options_.tolerance);
    }
    return run;
  }

  const BridgeProblem& problem_;
  const ImfOptions& options_;
  int digits_;
  const imf::Observer& observe_;
  std::size_t iterations_;
  ImfPrecisionPlan plan_;
  imf::Lazy<imf::LocalRate> local_rate_;
  std::optional<imf::ExactRun> exact_;
  std::optional<imf::FixedPoint> fixed_;
  Formulas formulas_ = Formulas::logarithms;
  bool too_coarse_ = false;
  double last_zeros_ = 0;
  double unevenness_ = 0;  ///< log2 of max |π_k ⊘ π* − 1|² over f
  double foreseen_places_ = 0;
  UnfinishedRun current_;
  UnfinishedRun longest_;
};

}  // namespace

ImfRun solve_imf(const BridgeProblem& problem, const ImfOptions& options, int digits, const imf::Observer& observe) {
  const ArithmeticScope arithmetic;
  if (options.tolerance <= 0) throw InputError(setting("tolerance") + ": it must be positive");
  return ImfDriver(problem, options, digits, observe).run();
}

void require_interior_time(const BridgeProblem& problem) {
  if (markov_reference(problem).interior_times == 0) {
    throw ProblemError(
        "reference: with no interior time IMF never moves; give \"interior_times\" of 1 or more, or two or more "
        "\"transitions\"");
  }
}

}  // namespace couplet
