// Every number in IMF's view of an iteration, against the table of all paths.
#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "proofs-check/claims/imf/claims.hpp"
#include "src/base/random.hpp"
#include "src/imf/exact_iteration.hpp"
#include "tests/oracles/arb_balls.hpp"
#include "tests/oracles/paths.hpp"
#include "tests/oracles/solved_instance.hpp"

using namespace couplet;
using oracle::random_weights;
using oracle::SolvedInstance;

namespace {

/// It meets the oracle's value, and is narrow enough for that to mean something.
bool agrees(const Real& computed, const Real& truth, int digits = 20) {
  return !certainly_less(computed, truth) && !certainly_less(truth, computed) && has_digits(computed, digits);
}

bool agrees(const imf::Projections& computed, const oracle::Paths& paths, const oracle::PathVector& xi, char zero) {
  const auto one_agrees = [&](const Real& norm, char subspace) {
    return agrees(norm, paths.projected(xi, subspace), 4) ||
           (subspace == zero && certainly_at_most(norm, computed.c / 1'000'000));
  };
  return one_agrees(computed.a, 'A') && one_agrees(computed.b, 'B') && one_agrees(computed.c, 'C');
}

void compare_with_paths(const SolvedInstance& instance) {
  const oracle::Paths paths(instance.steps);
  const oracle::PathMeasure best = paths.mixture(instance.optimum);
  const oracle::PathMeasure p = paths.mixture(imf::initial_coupling(instance.problem));
  const oracle::PathMeasure half = paths.markov_projection(p);
  const oracle::PathMeasure next = paths.mixture(paths.ends(half));

  const imf::Viewer viewer(instance.problem, {200, 450, 500}, 20);
  const imf::Iterate from = viewer.iterate(0, PositiveMatrix(paths.ends(p), 500));
  const imf::MarkovProjection chain = markov_projection(viewer.reference(), from.coupling);
  const imf::IterationView view = viewer.view(0, from, chain, viewer.iterate(1, reciprocal_projection(chain)));

  RC_ASSERT(agrees(view.constants.epsilon_q, paths.epsilon_q()) && agrees(view.constants.kappa, paths.kappa()));
  // The stopping rate is rounded down, so it only comes near the recursion on paths.
  const auto law = [](const std::vector<Rational>& masses) { return PositiveMatrix(as_column(masses), 200); };
  const imf::PathStatistics statistics(viewer.reference(), law(instance.problem.mu), law(instance.problem.nu), 200);
  const Rational stopped = lower_bound(statistics.stopping_rate());
  RC_ASSERT(stopped <= 1 && abs(stopped - paths.stopping_rate()) < fraction(1, 100'000'000));
  RC_ASSERT(agrees(view.markov.before, oracle::kl(p, best)) && agrees(*viewer.kl_reverse(from), oracle::kl(best, p)));
  RC_ASSERT(agrees(view.markov.after, oracle::kl(half, best)) && agrees(view.whole.after, oracle::kl(next, best)));
  RC_ASSERT(agrees(view.steps->markov, oracle::kl(p, half)) && agrees(view.steps->reciprocal, oracle::kl(half, next)));
  RC_ASSERT(agrees(view.markov_squared(), oracle::squared_norm(oracle::difference(p, half))));
  RC_ASSERT(overlap(*view.markov_squared_roughly.enclosed(), *view.markov_squared().enclosed()));
  RC_ASSERT(agrees(view.facts.least_mass_half, std::ranges::min(half)));
  RC_ASSERT(agrees(view.facts.least_mass_next, std::ranges::min(next)));
  RC_ASSERT(agrees(view.least_mass_optimum, std::ranges::min(best)));
  RC_ASSERT(agrees(view.gradient->enclosed, paths, oracle::gradient(p, best), 'B'));
  RC_ASSERT(agrees(view.half_gradient->enclosed, paths, oracle::gradient(half, best), 'A'));
  RC_ASSERT(agrees(view.deviation, paths, oracle::difference(p, best), ' '));
  const imf::Projections centre = view.deviation_centre();
  RC_ASSERT(approximate(abs(centre.a / view.deviation.a - 1) + abs(centre.b / view.deviation.b - 1) +
                        abs(centre.c / view.deviation.c - 1)) < 1e-3);

  const imf::ExactRun exact = imf::run_exactly(instance.problem, 1);
  RC_ASSERT(exact.couplings.back() == paths.ends(next));
  RC_ASSERT(*exact.facts.back().least_mass_half.exact() == std::ranges::min(half));
  RC_ASSERT(*exact.constants.kappa.exact() == paths.kappa() && *exact.constants.epsilon_q.exact() == paths.epsilon_q());
}

/// Next to the optimum the quadratic formulas give every digit, and further off they still enclose the truth.
void compare_quadratic_view(const SolvedInstance& instance, Bits nearness) {
  const oracle::Paths paths(instance.steps);
  const RationalMatrix product = imf::initial_coupling(instance.problem);
  const Rational share = times_power_of_two(std::ranges::min(instance.optimum.entries()), -nearness);
  const RationalMatrix start = tabulate(product.rows(), product.columns(), [&](std::size_t i, std::size_t j) {
    return instance.optimum(i, j) + share * (product(i, j) - instance.optimum(i, j));
  });
  const oracle::PathMeasure best = paths.mixture(instance.optimum);
  const oracle::PathMeasure p = paths.mixture(start);
  const oracle::PathMeasure half = paths.markov_projection(p);

  const imf::Viewer viewer(instance.problem, {120, 330, 384}, 20);
  const imf::Iterate from = viewer.iterate(1, PositiveMatrix(start, 384), imf::Formulas::quadratic);
  const imf::MarkovProjection chain = markov_projection(viewer.reference(), from.coupling);
  const imf::IterationView view =
      viewer.view(0, from, chain, viewer.iterate(2, reciprocal_projection(chain), imf::Formulas::quadratic));
  const auto holds = [&](const Real& computed, const Interval& truth, int digits) {
    return nearness < 100 ? overlap(computed.enclosure(64), truth) : agrees(computed, truth, digits);
  };
  RC_ASSERT(holds(view.markov.before, oracle::kl(p, best), 20) &&
            holds(*viewer.kl_reverse(from), oracle::kl(best, p), 20));
  RC_ASSERT(holds(view.markov.after, oracle::kl(half, best), 20));
  RC_ASSERT(holds(view.whole.after, oracle::kl(paths.mixture(paths.ends(half)), best), 20));
  RC_ASSERT(holds(view.gradient->enclosed.c, paths.projected(oracle::gradient(p, best), 'C'), 4));
  RC_ASSERT(holds(view.half_gradient->enclosed.b, paths.projected(oracle::gradient(half, best), 'B'), 4));
  RC_ASSERT(overlap(view.markov_squared_roughly.enclosure(64), oracle::squared_norm(oracle::difference(p, half))));
}

}  // namespace

TEST_SUITE("imf") {
  TEST_CASE("an iteration's view agrees with the table of all paths") {
    CHECK(rc::check([](std::uint64_t seed) {
      Random random(seed);
      const std::size_t states = *rc::gen::element<std::size_t>(2, 3);
      const std::size_t interior_times = 1 + random.below(states == 2 ? 4 : 2);
      compare_with_paths(SolvedInstance(random, states, interior_times, *rc::gen::element<long>(0, 12)));
    }));
  }

  TEST_CASE("the quadratic view agrees with the table of all paths") {
    CHECK(rc::check([](std::uint64_t seed) {
      Random random(seed);
      const std::size_t states = *rc::gen::element<std::size_t>(2, 3);
      const SolvedInstance instance(random, states, states == 2 ? 1 + random.below(3) : 1,
                                    *rc::gen::element<long>(0, 6));
      compare_quadratic_view(instance, *rc::gen::element<Bits>(1, 4, 20, 100));
    }));
  }

  TEST_CASE("iterates at sizes that use residues agree with Arb's") {
    for (const long spread : {0, 100, 2000}) {
      Random random(static_cast<std::uint64_t>(spread));
      BridgeProblem problem = SolvedInstance(random, 9, 3, 0).problem;
      auto& steps = std::get<Transitions>(std::get<MarkovReference>(problem.reference).steps).matrices;
      for (RationalMatrix& step : steps) step = with_rows_scaled_to_one(random_weights(random, 9, 9, spread));
      const ImfAudit run = audit_imf(problem, {.iterations = 4}, 40);
      const Matrix<Interval> by_arb = oracle::arb_imf(steps, imf::initial_coupling(problem), 4, 1000);
      CHECK(run.ledger.verdict() == Verdict::consistent);
      for (std::size_t entry = 0; entry < 81; ++entry) {
        CHECK(agrees(run.last_coupling.entries()[entry], by_arb.entries()[entry], 40));
      }
    }
  }
}
