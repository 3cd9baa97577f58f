#include "proofs-check/audit/audit.hpp"
#include "app/commands/command.hpp"
#include "app/commands/run.hpp"
#include "src/base/arithmetic_scope.hpp"
#include "src/formats/problem_writer.hpp"
#include "src/numeric/precision.hpp"

namespace couplet {
namespace {

/// An empty list is left out.
void set_list(Json& object, std::string_view key, const auto& items, const auto& node) {
  if (!items.empty()) object.set(key, json_list(items, node));
}

Json constant_json(const Claim& claim, const Constant& constant) {
  return Json::object({{"name", claim.id + "." + constant.name},
                       {"stated", constant_text(constant.stated())},
                       {"proved", constant_text(constant.proved)},
                       {"stronger", constant.stronger == Stronger::larger ? "larger" : "smaller"},
                       {"meaning", constant.meaning}});
}

void describe_claim(const Claim& claim, Verdict verdict, Json& node) {
  const audit::Finding finding = audit::finding_of(claim, verdict);
  node.set("statement", claim.text());
  node.set("source", claim.attribution());
  node.set("hypotheses", claim.hypotheses);
  if (!claim.outside_hypotheses.empty()) node.set("outside_hypotheses", claim.outside_hypotheses);
  node.set("ours", claim.is_ours);
  node.set("finding", finding.word);
  if (!finding.loose_by.empty()) node.set("loose_by", finding.loose_by);
  node.set("backing", name_of(claim.backing()));
  if (!claim.is_changed() && !claim.coq_theorem.empty()) node.set("coq_theorem", claim.coq_theorem);
  if (!claim.is_changed() && !claim.written_proof.empty()) node.set("written_proof", claim.written_proof);
  node.set("constants", json_list(claim.constants, [&](const Constant& own) { return constant_json(claim, own); }));
  node.set("errata", json_list(finding.errata));
}

Json erratum_json(const audit::Erratum& erratum) {
  Json node = Json::object({{"id", erratum.id},
                            {"place", erratum.place},
                            {"finding", erratum.finding},
                            {"status", erratum.status},
                            {"claims", json_list(erratum.claims)}});
  const std::optional<audit::Evidence>& evidence = erratum.evidence;
  if (!evidence) return node;
  node.set("reproduced", evidence->is_reproduced);
  set_list(node, "checks", evidence->checks, [&](const Check& check) { return to_json(check, erratum.id); });
  node.set("witnesses", json_list(evidence->witnesses, &audit::Witness::name));
  return node;
}

Json bracket_json(const audit::Bracket& bracket) {
  const Claim& claim = bracket.claim;
  Json node = constant_json(claim, bracket.searched());
  node.set("claim", claim.id);
  node.set("evaluations", bracket.evaluations);
  if (bracket.witness) {
    node.set("refuted", constant_text(bracket.witness->claim.constants[bracket.constant].value));
    node.set("witness", bracket.witness->name());
  }
  if (claim.is_probabilistic) node.set("note", "no run can refute a bound that holds with probability 1 − δ");
  return node;
}

Json convergence_json(const audit::Convergence& found, int digits) {
  const auto printed = [&](const Real& x) { return print_outward(x.enclosure(bits_for_digits(digits) + 8), digits); };
  Json node = Json::object({{"instance", problem_to_json(found.instance)},
                            {"seeds", found.seeds},
                            {"delta", to_string(found.delta)},
                            {"fitted_exponent", printed(found.fitted_exponent)}});
  set_list(node, "rounds", found.rows, [&](const audit::Convergence::Row& row) {
    return Json::object({{"k", row.rounds},
                         {"mean_error", printed(row.mean_error)},
                         {"quantile", printed(row.quantile)},
                         {"bound", printed(row.bound)}});
  });
  return node;
}

Json audited_claims_json(const AuditRun& run) {
  Json claims = run.ledger.to_json();
  for (std::size_t i = 0; i < claims.members()->size(); ++i) {
    const Ledger::Entry& entry = run.ledger.entries()[i];
    Json& node = (*claims.members())[i].second;
    // What holds on every instance that was tried is not thereby proved.
    if (entry.verdict() == Verdict::holds || entry.verdict() == Verdict::consistent)
      node.set("verdict", "no-counterexample");
    node.set("cases", entry.cases);
    if (run.settings.shard && entry.worst) node.set("worst_case", entry.worst->generated_case.value());
    if (run.settings.shard && entry.failed_step)
      node.set("failed_step_case", entry.failed_step->generated_case.value());
    describe_claim(entry.claim, entry.verdict(), node);
  }
  return claims;
}

Outcome listed(const audit::Selection& selection) {
  Outcome outcome{new_result("audit")};
  Json& claims = outcome.result.set("claims", Json::object());
  for (const Claim& claim : selection.claims) {
    describe_claim(claim, Verdict::not_applicable, claims.set(claim.id, Json::object()));
  }
  outcome.result.set("errata", json_list(selection.errata, erratum_json));
  return outcome;
}

}  // namespace

Outcome run_audit(const AuditOptions& options, const CommonOptions& common) {
  const ArithmeticScope arithmetic;
  if (options.list) return listed({options.claims, common.constants});
  const AuditRun run = audit_claims(options, common);
  const int digits = run.settings.digits;

  const ExecutionScope writing(uninterruptible());
  Outcome outcome{new_result("audit", run.adjustments)};
  Json& result = outcome.result;
  result.set("seed", run.settings.seed);
  result.set("cases", run.settings.cases);
  if (run.settings.shard)
    result.set(
        "shard",
        Json::object({{"index", run.settings.shard->index}, {"count", run.settings.shard->count}, {"digits", digits}}));
  const audit::Selection& selection = run.settings.selection;
  result.set("selection", Json::object({{"claims", json_list(selection.patterns)},
                                        {"constants", audit::constants_json(selection.constants)}}));
  if (!run.stopped.empty()) {
    outcome.status = Status::undecided;
    outcome.message = "the audit is incomplete: " + run.stopped;
    result.set("cases_done", run.cases_done);
  }
  run.ledger.conclude(outcome);
  result.set("claims", audited_claims_json(run));
  set_list(result, "problems", run.problems, [&](const AuditRun::UsersProblem& problem) {
    Json node = Json::object({{"name", problem.name}});
    if (problem.imf) node.set("rates", rates_json(*problem.imf, digits));
    return node;
  });
  set_list(result, "constants", run.brackets, bracket_json);
  set_list(result, "errata", run.errata, erratum_json);
  if (run.convergence) result.set("convergence", convergence_json(*run.convergence, digits));
  set_list(result, "witnesses", run.witnesses, audit::to_json);
  if (!run.surprise.empty() && outcome.status != Status::refuted) {
    outcome.status = Status::refuted;
    outcome.message = run.surprise;
  }
  return outcome;
}

void audit_command(app::Command& command) {
  auto& options = command.make<AuditOptions>();
  command.input({app::Form::operands, "problems", "PROBLEM",
                 "Problems to audit, witnesses to replay, or results of shards to merge", [&](Json arguments) {
                   for (Json& argument : app::elements_of(std::move(arguments))) {
                     auto [root, origin] =
                         app::document_in(std::move(argument), fmt::format("problem {}", options.files.size()));
                     options.files.push_back({std::move(root), std::move(origin)});
                   }
                 }});
  command.flag("list", "Only list the claims and their constants", options.list);
  command.bind(
      {app::Form::values, "claim", "ID", "Audit only this claim or erratum; * stands for any text, as in 'imf.*'"},
      options.claims);
  command.takes_constants();
  command.value("seed", "N", "Seed of the instances and of the search (default 0)", options.seed);
  command.value("cases", "N", "How many instances to generate", options.cases);
  command.value("shard", "I/N", "Do only part I of N, counting from 1", options.shard);
  command.value("failures", "DIR", "Save each witness in this folder", options.failures);
  command.takes_digits();
  command.offers_report();
  command.solve = [&] { return run_audit(options, command.common()); };
}

}  // namespace couplet
