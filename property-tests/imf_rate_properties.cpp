// The operator T and the enclosure of its largest eigenvalue, against its definition on all paths and against the
// iteration itself.
#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "src/imf/exact_iteration.hpp"
#include "src/imf/rate/complement.hpp"
#include "src/imf/rate/eigenvalue.hpp"
#include "src/imf/rate/linearisation.hpp"
#include "src/imf/run.hpp"
#include "tests/oracles/paths.hpp"
#include "tests/oracles/solved_instance.hpp"

using namespace couplet;
using oracle::SolvedInstance;

namespace {

SolvedInstance small_solved_instance(Random& random) {
  const std::size_t states = *rc::gen::element<std::size_t>(2, 2, 3);
  return {random, states, states == 2 ? 1 + random.below(2) : 1, *rc::gen::element<long>(0, 4, 30)};
}

/// A basis of H: a table with zero sums on four entries, over π*.
std::vector<RationalMatrix> cycles_over(const RationalMatrix& optimum) {
  std::vector<RationalMatrix> cycles;
  for (std::size_t i = 1; i < optimum.rows(); ++i) {
    for (std::size_t j = 1; j < optimum.rows(); ++j) {
      RationalMatrix cycle(optimum.rows(), optimum.rows());
      cycle(0, 0) = cycle(i, j) = 1;
      cycle(0, j) = cycle(i, 0) = -1;
      cycles.push_back(hadamard(cycle, reciprocals(optimum)));
    }
  }
  return cycles;
}

Rational sum_of_products(const RationalMatrix& a, const RationalMatrix& b) { return total(hadamard(a, b))(0, 0); }

/// Whether x − T is positive definite on H, by exact elimination. `images` are π* ⊙ T h.
bool exceeds_every_eigenvalue(const Rational& x, const RationalMatrix& optimum,
                              const std::vector<RationalMatrix>& basis, const std::vector<RationalMatrix>& images) {
  RationalMatrix a = tabulate(basis.size(), basis.size(), [&](std::size_t i, std::size_t j) {
    return x * sum_of_products(basis[i], hadamard(basis[j], optimum)) - sum_of_products(basis[i], images[j]);
  });
  for (std::size_t k = 0; k < a.rows(); ++k) {
    if (a(k, k) <= 0) return false;
    for (std::size_t i = k + 1; i < a.rows(); ++i) {
      for (std::size_t j = k + 1; j < a.rows(); ++j) a(i, j) -= a(i, k) * a(k, j) / a(k, k);
    }
  }
  return true;
}

/// Whether `apply` gives T h to within its error, though an additive function is added to h. `image` is π* ⊙ T h.
bool applies_within_its_error(const imf::Linearisation& t, const RationalMatrix& optimum, const RationalMatrix& h,
                              const RationalMatrix& image) {
  const std::size_t states = optimum.rows();
  const auto root = [&](std::size_t entry) { return sqrt(Interval(optimum.entries()[entry], 200)); };
  const Interval size = sqrt(Interval(sum_of_products(h, hadamard(h, optimum)), 200));
  const Doubles y = tabulate(1, states * states, [&](std::size_t, std::size_t entry) {
    const Rational additive = fraction(entry / states + 2 * (entry % states), 7);
    return approximate(root(entry) * (Interval(h.entries()[entry], 200) / size + Interval(additive, 200)));
  });
  const Doubles computed = t.apply(y);
  Interval squares;
  for (std::size_t entry = 0; entry < states * states; ++entry) {
    const Interval truth =
        times_power_of_two(Interval(image.entries()[entry], 200) / root(entry) / size, -t.exponent());
    squares += square(Interval::point(computed(0, entry)) - truth);
  }
  return t.error() < 1e-11 && approximate(sqrt(squares)) <= (t.error() + 3 * kRoundoff) * frobenius_bound(y.entries());
}

BridgeProblem with_random_marginals(Random& random, std::size_t states, MarkovReference reference) {
  const auto law = [&] {
    RationalMatrix weights = oracle::random_weights(random, 1, states, 2);
    if (random.below(3) == 0) weights(0, random.below(states)) = 0;
    return oracle::entries_of(with_rows_scaled_to_one(weights));
  };
  return {law(), law(), std::move(reference)};
}

}  // namespace

TEST_SUITE("imf") {
  TEST_CASE("T, its trace and its largest eigenvalue agree with its definition on all paths") {
    CHECK(rc::check([](std::uint64_t seed) {
      Random random(seed);
      const SolvedInstance instance = small_solved_instance(random);
      const oracle::Paths paths(instance.steps);
      const std::vector<RationalMatrix> basis = cycles_over(instance.optimum);
      const std::vector<RationalMatrix> images = paths.through_pairs(paths.mixture(instance.optimum), basis);

      const imf::OptimalProcess optimum(instance.problem, 300, 320);
      const imf::Cuts cuts(optimum.coupling);
      const imf::Linearisation t(optimum, cuts);
      Rational trace;
      for (std::size_t a = 0; a < basis.size(); ++a) {
        RC_ASSERT(applies_within_its_error(t, instance.optimum, basis[a], images[a]));
        const std::size_t others = instance.optimum.rows() - 1;
        trace += images[a](1 + a / others, 1 + a % others);
      }
      RC_ASSERT(contains(imf::trace_of_linearisation(optimum, cuts.size()), trace));

      // T − T², which few instances need: its error is small, and it acts on y as T does on h, less a second T.
      const auto [whole, error] = imf::linearisation_less_its_square(optimum, 0);
      const RationalMatrix once = hadamard(images[0], reciprocals(instance.optimum));
      const RationalMatrix twice = paths.through_pairs(paths.mixture(instance.optimum), {once})[0];
      const auto root = [&](std::size_t entry) { return sqrt(Interval(instance.optimum.entries()[entry], 300)); };
      Interval squared_miss;
      for (std::size_t i = 0; i < whole.rows(); ++i) {
        Interval miss = Interval(twice.entries()[i] - images[0].entries()[i], 300) / root(i);
        for (std::size_t j = 0; j < whole.rows(); ++j) {
          miss += Interval::point(whole(i, j)) * root(j) * Interval(basis[0].entries()[j], 300);
        }
        squared_miss += square(miss);
      }
      const Rational squared_length = sum_of_products(basis[0], hadamard(basis[0], instance.optimum));
      RC_ASSERT(lower_bound(squared_miss) <= squared_length * Rational(error) * Rational(error));
      RC_ASSERT(error < 1e-15 * approximate(trace));

      for (const imf::UpperBound method : {imf::UpperBound::as_size_allows, imf::UpperBound::by_subspace}) {
        const Interval eigenvalue = imf::local_rate(instance.problem, method).eigenvalue;
        RC_ASSERT(exceeds_every_eigenvalue(upper_bound(eigenvalue), instance.optimum, basis, images));
        RC_ASSERT(!exceeds_every_eigenvalue(lower_bound(eigenvalue), instance.optimum, basis, images));
        RC_ASSERT(method == imf::UpperBound::by_subspace || has_digits(eigenvalue, 6));
      }
    }));
  }

  TEST_CASE("T is the finite difference of the exact iteration, and a view has the true remainder") {
    CHECK(rc::check([](std::uint64_t seed) {
      Random random(seed);
      SolvedInstance instance = small_solved_instance(random);
      const RationalMatrix& best = instance.optimum;
      const RationalMatrix h = cycles_over(best).back();
      const auto moved_by = [&](const Rational& step) {
        instance.problem.initial_coupling = tabulate(
            h.rows(), h.rows(), [&](std::size_t i, std::size_t j) { return best(i, j) * (1 + step * h(i, j)); });
        const RationalMatrix next = imf::run_exactly(instance.problem, 1).couplings.back();
        return tabulate(h.rows(), h.rows(),
                        [&](std::size_t i, std::size_t j) { return (next(i, j) - best(i, j)) / step; });
      };
      const Rational least = std::ranges::min(best.entries());
      const RationalMatrix slope = moved_by(times_power_of_two(least, -300));
      const imf::OptimalProcess optimum(instance.problem, 300, 320);
      RC_ASSERT(applies_within_its_error(imf::Linearisation(optimum, imf::Cuts(optimum.coupling)), best, h, slope));

      const Rational step = least / 3;
      const RationalMatrix chord = moved_by(step);
      Rational remainder;
      for (std::size_t entry = 0; entry < best.entries().size(); ++entry) {
        remainder += power(step * (chord.entries()[entry] - slope.entries()[entry]), 2) / best.entries()[entry];
      }
      std::optional<imf::LinearStep> seen;
      solve_imf(instance.problem, {.iterations = 1}, 40, [&](const imf::IterationView& view) {
        seen = view.linear_step();
        return true;
      });
      RC_ASSERT(contains(seen->squared_norm, step * step * sum_of_products(h, hadamard(h, best))));
      RC_ASSERT(std::abs(approximate(Real(seen->squared_remainder) / remainder) - 1) < 1e-9);
      const auto [lowest, highest] = std::ranges::minmax(h.entries());
      RC_ASSERT(std::max(highest, -lowest) * step <= upper_bound(seen->radius));
    }));
  }

  TEST_CASE("a subspace that is only part of H never gives a bound below the eigenvalue") {
    CHECK(rc::check([](std::uint64_t seed) {
      Random random(seed);
      const std::size_t states = 7 + random.below(4);
      const Family family{random.below(2) == 0 ? Family::Kind::uniform : Family::Kind::gaussian,
                          fraction(random.between(10, 99), 100)};
      const BridgeProblem problem = with_random_marginals(random, states, {family, 1 + random.below(3)});
      const Interval whole = imf::local_rate(problem).eigenvalue;
      Execution settings = execution();
      settings.limits.at(static_cast<std::size_t>(Limit::memory_bytes)).value =
          16.0 * static_cast<double>(states * states * (2 * states + 278 + 2 * (1 + random.below(30))));
      const ExecutionScope scope(settings);
      const Interval part = imf::local_rate(problem, imf::UpperBound::by_subspace).eigenvalue;
      RC_ASSERT(has_digits(whole, 6) || approximate(upper_end(whole)) < 1e-100);
      RC_ASSERT(overlap(whole, part));
    }));
  }

  TEST_CASE("off the diagonal, T is within the bound for uniform steps, which a cycle attains") {
    CHECK(rc::check([](std::uint64_t seed) {
      Random random(seed);
      const std::vector<Rational> fair(3, fraction(1, 3));
      std::vector<RationalMatrix> steps;
      for (std::size_t n = 0; n < 2; ++n) {
        const Rational b = fraction(random.between(1, 49), 100);
        steps.push_back(tabulate(3, 3, [&](std::size_t i, std::size_t j) { return i == j ? 1 - 2 * b : b; }));
      }
      const BridgeProblem problem{fair, fair, MarkovReference{Transitions{steps}, 1}};
      const RationalMatrix best = hadamard(steps[0] * steps[1], {{fair[0]}});
      const RationalMatrix h{{0, 1, -1}, {-1, 0, 1}, {1, -1, 0}};
      const oracle::Paths paths(steps);
      const Rational quotient =
          sum_of_products(h, paths.through_pairs(paths.mixture(best), {h})[0]) / sum_of_products(h, hadamard(h, best));
      // By symmetry every entry off the diagonal has the same ratio, so the bound is attained.
      const Interval bound = imf::bound_off_the_diagonal(problem, imf::OptimalProcess(problem, 100, 128)).value();
      RC_ASSERT(contains(bound, quotient) && has_digits(bound, 15));
    }));
  }
}
