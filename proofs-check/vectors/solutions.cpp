#include <stdexcept>

#include "proofs-check/certificates/certificate.hpp"
#include "proofs-check/vectors/case.hpp"
#include "src/base/errors.hpp"
#include "src/formats/problem_writer.hpp"
#include "src/numeric/precision.hpp"
#include "src/somcot/driver.hpp"

namespace couplet::vectors {
namespace {

constexpr Bits kLongestFraction = 256;

struct Decimal {
  Rational value;
  Rational last_place;
  bool operator==(const Decimal&) const = default;
};

Decimal rounded_end(mpfr_srcptr end, int significant) {
  std::string digits(static_cast<std::size_t>(significant) + 7, '\0');
  mpfr_exp_t exponent = 0;
  mpfr_get_str(digits.data(), &exponent, 10, static_cast<std::size_t>(significant), end, MPFR_RNDN);
  const long place = exponent - significant;
  const Rational unit = power(place < 0 ? fraction(1, 10) : Rational(10), static_cast<unsigned long>(std::abs(place)));
  return {Integer(digits.c_str()) * unit, unit};
}

Decimal nearest(const Real& x, int significant) {
  const Interval enclosure = x.enclosure(kWorkingBits);
  Decimal result = rounded_end(enclosure.lo(), significant);
  if (result != rounded_end(enclosure.hi(), significant)) {
    throw std::logic_error("the ends of an enclosure in the vectors round to different decimals");
  }
  return result;
}

/// Outward printing leaves a decimal of at most `significant` digits as it is.
std::string decimal_text(const Rational& decimal, int significant) { return print_outward(decimal, significant).lo; }

constexpr std::size_t kMostStatesWithCouplings = 8;

template <class Problem>
Json valid_case(std::string_view solver, const Heading& heading, const Problem& problem) {
  Json node = new_case(solver, heading.name, "valid", heading.flags);
  node.set("problem", problem_to_json(problem));
  return node;
}

Json step_sizes(const somcot::Steps& steps) {
  return Json::object({{"eta", reproducible(steps.mu)},
                       {"eta_x", reproducible(steps.lambda[somcot::kX])},
                       {"eta_y", reproducible(steps.lambda[somcot::kY])},
                       {"beta", reproducible(steps.v)},
                       {"beta_x", reproducible(steps.alpha[somcot::kX])},
                       {"beta_y", reproducible(steps.alpha[somcot::kY])},
                       {"decay", reproducible(steps.decay)}});
}

}  // namespace

std::string nearest_decimal(const Real& x, int significant) {
  return decimal_text(nearest(x, significant).value, significant);
}

Enclosure reproducible(const Real& x) {
  if (certainly_zero(x)) return print_outward(x, kDigits);
  constexpr int kSignificant = kDigits + 2;
  const auto [value, last_place] = nearest(x, kSignificant);
  const Rational* exact = x.exact();
  const Rational radius = exact != nullptr && *exact == value ? 0 : last_place;
  return {decimal_text(value - radius, kSignificant), decimal_text(value + radius, kSignificant),
          exact != nullptr && bit_length(*exact) <= kLongestFraction ? to_string(*exact) : ""};
}

Json bridge_case(const Heading& heading, const BridgeProblem& problem) {
  const BridgeResult optimum = solve_bridge(problem, bits_for_digits(kWorkingDigits));
  Json expected = Json::object(
      {{"optimum", json_rows(tabulate(problem.mu.size(), problem.nu.size(), std::cref(optimum)), reproducible)}});
  if (optimum.transport_cost) expected.set("transport_cost", reproducible(*optimum.transport_cost));
  if (optimum.regularized_cost) expected.set("regularized_cost", reproducible(*optimum.regularized_cost));
  Json node = valid_case("bridge", heading, problem);
  node.set("expected", expected);
  if (!heading.certified) return node;
  Json& certificate = node.set("certificate", bridge_certificate(problem, optimum, expected));
  if (!optimum.exact) certificate.set("hints", reproducible_hints(problem));
  node_at(certificate, "hints/precision") = kWorkingBits;
  return node;
}

Json imf_case(const Heading& heading, const BridgeProblem& problem, std::size_t iterations, bool with_transitions) {
  const ImfRun run = solve_imf(problem, {.iterations = iterations, .iterates = with_transitions}, kWorkingDigits);
  if (!run.stopped.empty()) throw LimitError(run.stopped);
  const auto step_json = [](const Matrix<Real>& step) { return json_rows(step, reproducible); };
  Json expected;
  expected.set("iterates", json_list(run.iterates, [&](const ImfIterate& iterate) {
                 Json node = divergences_json(iterate, reproducible);
                 if (with_transitions) node.set("transitions", json_list(iterate.transitions, step_json));
                 return node;
               }));
  if (problem.mu.size() <= kMostStatesWithCouplings) {
    expected.set("last_coupling", json_rows(run.last_coupling, reproducible));
    expected.set("optimum", json_rows(run.optimum, reproducible));
  }
  Json node = valid_case("imf", heading, problem);
  node.set("options", Json::object({{"iterations", iterations}}));
  node.set("expected", expected);
  if (!heading.certified) return node;
  node.set("certificate", imf_certificate(problem, run, kDigits, reproducible))
      .set("hints", reproducible_hints(problem));
  return node;
}

Json distance_case(const Heading& heading, const DistanceProblem& problem) {
  DistanceSolution solution = solve_distance(problem, {.exact = true, .all_pairs = true});
  Json expected = Json::object({{"distance", reproducible(solution.distance)}});
  if (problem.metric == Metric::discounted_sum) expected.set("total_cost", reproducible(solution.total_cost));
  expected.set("pairs", json_rows(solution.pairs, reproducible));
  Json node = valid_case("distance", heading, problem);
  node.set("expected", expected);
  if (heading.certified) {
    solution.bounds = exact_bounds(problem);
    std::optional<ConfidenceInterval> interval;
    if (problem.x.empirical || problem.y.empirical) interval = confidence_interval(problem, fraction(1, 20), true);
    node.set("certificate", distance_certificate(problem, solution, reproducible, interval));
  }
  return node;
}

Json somcot_case(const Heading& heading, const DistanceProblem& problem, const SomcotSettings& run) {
  const SomcotOptions options{.iterations = run.rounds,
                              .seed = random_for(heading.name).next(),
                              .steps = std::string(run.steps),
                              .batch = run.batch,
                              .certify_iterates = true,
                              .claims = false};
  const somcot::Instance instance(problem, kWorkingDigits);
  const SomcotRun solved = solve_somcot(instance, options);
  if (!solved.stopped.empty()) throw LimitError(solved.stopped);
  Json::Array checkpoints;
  for (const SomcotCheckpoint& checkpoint : solved.checkpoints) {
    checkpoints.push_back(Json::object({{"k", checkpoint.k}, {"estimate", reproducible(checkpoint.estimate)}}));
  }

  Json node = valid_case("somcot", heading, problem);
  node.set("options", Json::object({{"iterations", run.rounds}, {"batch", run.batch}, {"steps", run.steps}}));
  node.set("step_sizes", step_sizes(solved.steps));
  node.set("samples", json_list(somcot_samples(problem, options), [](const OccupancySample& one) {
             return Json::Array{one.x, one.x_next, one.y, one.y_next};
           }));
  node.set("expected", Json::object({{"estimate", checkpoints.back().at("estimate")}, {"checkpoints", checkpoints}}));
  return node;
}

}  // namespace couplet::vectors
