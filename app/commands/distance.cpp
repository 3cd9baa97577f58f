#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/commands/command.hpp"
#include "app/commands/run.hpp"
#include "proofs-check/certificates/certificate.hpp"
#include "src/base/arithmetic_scope.hpp"
#include "src/base/errors.hpp"
#include "src/base/execution.hpp"
#include "src/distance/confidence.hpp"
#include "src/distance/lumping.hpp"

namespace couplet {
namespace {

constexpr double kBytesPerPrintedEntry = 900;
constexpr int kDigitsOfAStatement = 20;

Json coupling_json(const OptimalCoupling& coupling, int digits) {
  const auto& [pairs, chain] = coupling.kernel;
  std::vector<std::size_t> firsts{0};
  for (const SparseLaw& row : chain.rows) firsts.push_back(firsts.back() + row.size());
  require_within(Limit::memory_bytes, static_cast<double>(firsts.back()) * (kBytesPerPrintedEntry + 4.0 * digits),
                 "writing the coupling kernel");
  Json::Array entries(firsts.back());
  parallel_for(pairs.size(), 10'000, [&](std::size_t from) {
    std::size_t place = firsts[from];
    for (const auto& [to, mass] : chain.rows[from]) {
      entries[place++] =
          Json::Array{pairs[from].x, pairs[from].y, pairs[to].x, pairs[to].y, print_outward(mass, digits)};
    }
  });
  Json::Array start;
  for (const auto& [to, mass] : chain.start)
    start.emplace_back(Json::Array{pairs[to].x, pairs[to].y, print_outward(mass, digits)});
  Json kernel;
  kernel.set("entries", std::move(entries));
  kernel.set("start", std::move(start));
  kernel.set("excess_cost_at_most", print_outward(coupling.excess, digits));
  return kernel;
}

Json start_json(const SparseLaw& start) {
  if (start.size() == 1) return start.front().state;
  return json_list(
      start, [](const Atom& atom) { return Json::Array{atom.state, print_outward(atom.mass, kDigitsOfAStatement)}; });
}

}  // namespace

void describe_confidence(const DistanceProblem& problem, const ConfidenceInterval& interval, Json& result) {
  result.set("confidence_interval", print_confidence(interval));
  result.set("delta", print_outward(interval.delta, kDigitsOfAStatement));
  if (!interval.trivial_because.empty()) {
    result.set("confidence_note", "The interval is trivial: " + interval.trivial_because + ".");
    return;
  }
  std::vector<std::string> notes;
  // Any other cost has an entry for each state, and so lists them.
  for (const auto& [name, chain] : {std::pair{"x", &problem.x}, {"y", &problem.y}}) {
    if (!chain->empirical || !std::holds_alternative<LabelCost>(problem.cost)) continue;
    notes.push_back(fmt::format(
        R"(The interval assumes that {} has only these {} states: list any that its log missed under "states".)", name,
        chain->states));
  }
  if (interval.hurried) notes.push_back("A higher " + setting("max-operations") + " may narrow the interval.");
  if (!notes.empty()) result.set("confidence_note", fmt::format("{}", fmt::join(notes, " ")));
}

void describe_chains(const DistanceProblem& problem, Json& result) {
  result.set("metric", problem.metric == Metric::first_difference ? "first-difference" : "discounted-sum");
  result.set("discount", print_outward(problem.discount, kDigitsOfAStatement));
  result.set("state_counts", Json::object({{"x", problem.x.states}, {"y", problem.y.states}}));
  result.set("start", Json::object({{"x", start_json(problem.x.start)}, {"y", start_json(problem.y.start)}}));
  if (problem.x.empirical || problem.y.empirical) result.set("model", "empirical");
  Json states;
  if (!problem.x.names.empty()) states.set("x", json_list(problem.x.names));
  if (!problem.y.names.empty()) states.set("y", json_list(problem.y.names));
  if (!states.is_null()) result.set("states", std::move(states));
}

Outcome run_distance(const DistanceProblem& problem, const DistanceOptions& options, const CommonOptions& common) {
  const ArithmeticScope arithmetic;
  require_probability_of_failure(options.delta);
  const DistanceSolution solution = solve_distance(problem, {.digits = common.digits,
                                                             .exact = options.exact,
                                                             .all_pairs = options.all_pairs,
                                                             .coupling = options.coupling,
                                                             .bounds = common.certificate,
                                                             .keep_partial = true});
  Outcome outcome{.result = new_result("distance", problem.adjustments), .message = solution.stopped};
  Json& result = outcome.result;
  std::optional<ConfidenceInterval> interval;
  try {
    if (problem.x.empirical || problem.y.empirical)
      describe_confidence(
          problem, interval.emplace(confidence_interval(problem, options.delta, solution.bounds.has_value())), result);
  } catch (const Interrupted& error) {
    outcome.message = error.what();
  }
  const auto print = [&](const Real& x) { return print_outward(x, common.digits); };
  result.set("distance", print(solution.distance));
  if (problem.metric == Metric::discounted_sum) result.set("total_cost", print(solution.total_cost));
  result.set("reachable_pairs", solution.pair_count);
  if (solution.x_classes < problem.x.states || solution.y_classes < problem.y.states)
    result.set("classes", Json::object({{"x", solution.x_classes}, {"y", solution.y_classes}}));
  describe_chains(problem, result);
  try {
    if (const Matrix<Real>& pairs = solution.pairs; pairs.rows() > 0)
      result.set("pairs", enclosure_rows(pairs.rows(), pairs.columns(), common.digits, std::cref(pairs)));
    if (solution.coupling) result.set("coupling_kernel", coupling_json(*solution.coupling, common.digits));
    if (solution.bounds && outcome.message.empty())
      outcome.certificate = distance_certificate(problem, solution, print, interval);
  } catch (const LimitError& error) {
    outcome.message = error.what();
  }
  if (!outcome.message.empty()) outcome.status = Status::undecided;
  return outcome;
}

void distance_command(app::Command& command) {
  constexpr double kMostPairsToReport = 10'000;
  auto& options = command.make<DistanceOptions>();
  command.takes_problem();
  command.flag("exact", "Give the distance as a rational", options.exact);
  command.flag("all-pairs", "Also give the distance between every two start states", options.all_pairs);
  command.flag("coupling", "Also give an optimal coupling kernel, as " + setting("report") + " does", options.coupling);
  command.value("delta", "P", "A log's confidence interval may miss with this probability (default 0.05)",
                options.delta);
  command.takes_digits();
  command.offers_certificate();
  command.offers_report();
  command.offers_arrays();
  command.solve = [&] {
    // A kernel is solved on the chains' own pairs, so a report does without one where only lumping makes them few.
    const DistanceProblem& chains = command.distance_problem();
    const bool is_small =
        static_cast<double>(chains.x.states) * static_cast<double>(chains.y.states) <= kMostPairsToReport;
    options.coupling |= command.wants_report() && (is_small || !bicausal::Lumping(chains).merges());
    return run_distance(chains, options, command.common());
  };
}

}  // namespace couplet
