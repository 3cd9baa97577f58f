#include <fmt/format.h>

#include <algorithm>

#include "app/commands/command.hpp"
#include "app/commands/run.hpp"
#include "proofs-check/claims/ledger.hpp"
#include "proofs-check/claims/somcot/claims.hpp"
#include "src/base/arithmetic_scope.hpp"
#include "src/base/errors.hpp"
#include "src/distance/confidence.hpp"
#include "src/formats/samples.hpp"
#include "src/numeric/precision.hpp"

namespace couplet {
namespace {

using somcot::kX;
using somcot::kY;

/// The last point and its JSON take about this much for each entry.
constexpr double kBytesPerWrittenEntry = 600;

/// The checks of each claim at one place.
using Findings = std::vector<std::vector<Check>>;

/// Enters them in the ledger, and lists them.
Json enter(const Findings& findings, const std::vector<Claim>& claims, const std::string& place, Ledger& ledger) {
  Json::Array nodes;
  for (std::size_t c = 0; c < claims.size(); ++c) {
    ledger.record(claims[c], findings[c], place);
    for (const Check& check : findings[c]) nodes.push_back(to_json(check, claims[c].id));
    if (findings[c].empty() && claims[c].is_about<somcot::RegretView>())
      ledger.record(claims[c], {not_applicable("regrets", "the true iterates are enclosed")}, place);
  }
  return nodes;
}

Json::Array check_specimens(const somcot::Instance& instance, Ledger& ledger) {
  const Claim claim = somcot::proposition1();
  Json::Array nodes;
  for (const auto& [name, view] : somcot::proposition1_specimens(instance)) {
    nodes.push_back(Json::object({{"name", name}, {"checks", enter({claim.check(view)}, {claim}, name, ledger)}}));
  }
  return nodes;
}

/// A rational of a run has no meaning of its own, so only a short one is written out.
Enclosure printed(const Real& x, int digits) {
  const bool is_long = x.exact() != nullptr && bit_length(*x.exact()) > 256;
  return print_outward(is_long ? Real(x.enclosure(bits_for_digits(digits) + 16)) : x, digits);
}

Json steps_json(const SomcotRun& run, int digits) {
  const somcot::Steps& steps = run.steps;
  const std::string_view name = run.plan.schedule.is_the_theorems() ? "theorem"
                                : steps.decay != 0                  ? "decaying"
                                                                    : "constant";
  return Json::object({{"schedule", name},
                       {"eta", printed(steps.mu, digits)},
                       {"eta_x", printed(steps.lambda[kX], digits)},
                       {"eta_y", printed(steps.lambda[kY], digits)},
                       {"beta", printed(steps.v, digits)},
                       {"beta_x", printed(steps.alpha[kX], digits)},
                       {"beta_y", printed(steps.alpha[kY], digits)},
                       {"decay", printed(steps.decay, digits)}});
}

Json checkpoint_json(const SomcotCheckpoint& values, int digits) {
  const auto print = [&](const Real& x) { return printed(x, digits); };
  Json node = Json::object({{"k", values.k}, {"estimate", print(values.estimate)}});
  if (const auto& known = values.accuracy) {
    node.set("error", print(known->error));
    node.set("gap", print(known->gap));
    node.set("bracket", Json::object({{"lower", print(known->lower)}, {"upper", print(known->upper)}}));
    node.set("residuals", Json::object({{"flow", print(values.flow.value())},
                                        {"coherence_x", print(known->coherence[kX])},
                                        {"coherence_y", print(known->coherence[kY])}}));
    node.set("rounding", print(known->rounding));
  } else if (values.flow) {
    node.set("residuals", Json::object({{"flow", print(*values.flow)}}));
  }
  return node;
}

/// The part of a table that has these last sizes, and is the `block`-th of its kind.
Json table_json(const somcot::AverageTable& table, std::span<const std::size_t> sizes, std::size_t block, int digits) {
  if (sizes.size() > 2) {
    return json_array(sizes[0],
                      [&](std::size_t i) { return table_json(table, sizes.subspan(1), block * sizes[0] + i, digits); });
  }
  return enclosure_rows(sizes[0], sizes[1], digits,
                        [&](std::size_t i, std::size_t j) { return table.at((block * sizes[0] + i) * sizes[1] + j); });
}

}  // namespace

Outcome run_somcot(const DistanceProblem& problem, const SomcotOptions& options, const CommonOptions& common) {
  const ArithmeticScope arithmetic;
  const std::vector<Claim> claims = with_constants(somcot::all_claims(), common.constants);
  require_known_constants(common.constants, claims);
  const int digits = common.digits;
  const somcot::Instance instance(problem, digits);
  const somcot::RunPlan plan = plan_of(instance, options);
  require_affordable(instance, plan, 0);
  if (options.iterates) {
    const auto pairs = static_cast<double>(instance.shape().pairs());
    const double entries = pairs * (pairs + static_cast<double>(problem.x.states + problem.y.states) + 3);
    require_within(Limit::memory_bytes,
                   bytes_to_run(instance, plan, 0) + entries * (kBytesPerWrittenEntry + 6 * digits),
                   setting("iterates"));
  }
  Ledger ledger;
  Json::Array specimens = options.claims ? check_specimens(instance, ledger) : Json::Array();
  std::vector<Findings> findings;
  SomcotRun run = solve_somcot(instance, options, [&](const somcot::CheckpointView& view) {
    if (!options.claims) return true;
    Findings found;
    for (const Claim& claim : claims) found.push_back(claim.worded(sides_at(view, claim)));
    findings.resize(view.index);
    return std::ranges::none_of(findings.emplace_back(std::move(found)), needs_more_bits);
  });
  if (!options.iterates) run.last.reset();

  Outcome outcome{.result = new_result("somcot", problem.adjustments), .message = run.stopped};
  Json& result = outcome.result;
  try {
    if (options.claims && run.stopped.empty())
      describe_confidence(problem, confidence_from_samples(instance, plan, options.delta), result);
  } catch (const LimitError& error) {
    outcome.message = fmt::format("stopped before the confidence interval: {}", error.what());
  }
  if (!outcome.message.empty()) outcome.status = Status::undecided;

  const ExecutionScope writing(uninterruptible());
  describe_chains(problem, result);
  result.set("iterations", run.plan.rounds);
  result.set("batch", run.plan.batch);
  result.set(options.samples ? "samples" : "seed", options.samples ? Json("given") : Json(run.plan.seed));
  result.set("steps", steps_json(run, digits));
  result.set("cost_scale", print_outward(instance.cost_scale(), digits));
  result.set("estimate", printed(run.checkpoints.back().estimate, digits));
  result.set("estimate_of", options.certify_iterates ? "true iterates" : "computed average");
  if (run.distance) result.set("distance", printed(*run.distance, digits));
  result.set("checkpoints", json_array(run.checkpoints.size(), [&](std::size_t i) {
               Json node = checkpoint_json(run.checkpoints[i], digits);
               const std::string place = fmt::format("k = {}", run.checkpoints[i].k);
               if (options.claims) node.set("checks", enter(findings[i], claims, place, ledger));
               return node;
             }));
  for (const Ledger::Entry& entry : ledger.entries()) {
    if (!entry.claim.is_probabilistic || entry.claim.is_changed() || entry.verdict() == Verdict::not_applicable)
      continue;
    result.set("error_bound", printed(entry.worst.value().right * instance.cost_scale(), digits));
  }
  if (!specimens.empty()) result.set("specimens", std::move(specimens));
  if (options.iterates) {
    for (const somcot::AverageTable& table : run.last.value().tables()) {
      result.set(table.key, table_json(table, table.sizes, 0, digits));
    }
  }
  ledger.conclude(outcome);
  return outcome;
}

void somcot_command(app::Command& command) {
  auto& options = command.make<SomcotOptions>();
  auto& samples_file = command.make<std::string>();
  command.takes_problem();
  command.value("iterations", "K",
                "Rounds (default: all given samples, else 10000, or 200 with " + setting("certify-iterates") + ")",
                options.iterations);
  command.value("seed", "N", "Seed of the samples (default 0)", options.seed);
  command.takes_samples("Take the samples from a table with columns x,x_next,y,y_next", options.samples);
  command.output_file("write-samples", "Write the samples of this run as such a table", samples_file);
  command.value("steps", "SCHEDULE",
                "theorem (default) or decaying, then any settings, as in decaying,eta=2,decay=0.01", options.steps);
  command.value("batch", "B", "Samples a round (default 1)", options.batch);
  command.value("delta", "P", "The confidence interval, or Theorem 1, may fail with this probability (default 0.05)",
                options.delta);
  command.value("checkpoints", "LIST", "Rounds to check beside the last (default 1,10,100,...)", options.checkpoints);
  command.flag("certify-iterates", "Enclose the true iterates, and check the regret bounds", options.certify_iterates);
  command.flag("iterates", "Also give the averaged variables", options.iterates);
  command.add({app::Form::flag, "no-claims", "", "Only run the algorithm: no claims and no confidence interval",
               [&](const Json& argument) {
                 app::convert(argument, options.claims);
                 options.claims = !options.claims;
               }});
  command.takes_constants();
  command.takes_digits();
  command.offers_report();
  command.solve = [&] {
    const DistanceProblem& chains = command.distance_problem();
    if (!samples_file.empty()) write_occupancy_samples(samples_file, somcot_samples(chains, options), chains);
    return run_somcot(chains, options, command.common());
  };
}

}  // namespace couplet
