// The tables of audit.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "app/report/charts.hpp"
#include "app/report/report.hpp"
#include "app/report/table.hpp"
#include "proofs-check/claims/claim.hpp"
#include "src/base/errors.hpp"

namespace couplet::app {
namespace {

constexpr std::size_t kLongestExactEntry = 12;
constexpr int kLargestPlainDenominator = 16;

/// Exactly if that is short, as 1e-100 is; else enclosed.
std::string brief(const Rational& x) {
  const std::string exact = constant_text(x);
  return exact.size() <= kLongestExactEntry ? exact
                                            : short_number(print_outward(x, kDigitsAtAGlance), kDigitsAtAGlance);
}

/// A long number near a plain fraction is written by its difference from that, as in 0.5 − 1e-100.
std::string entry_text(const Rational& x) {
  for (int q = 1; q <= kLargestPlainDenominator && constant_text(x).size() > kLongestExactEntry; ++q) {
    const Rational plain = fraction(floor_of(x * q + fraction(1, 2)), q);
    if (plain == 0 || abs(x - plain) * 10'000 > 1) continue;
    return fmt::format("{} {} {}", brief(plain), x < plain ? "−" : "+", brief(abs(x - plain)));
  }
  return brief(x);
}

/// Arrays are in parentheses, as brackets are for enclosures.
std::string instance_text(const Json& node) {
  std::vector<std::string> parts;
  if (const Json::Array* elements = node.array()) {
    for (const Json& element : *elements) parts.push_back(instance_text(element));
    return fmt::format("({})", fmt::join(parts, ", "));
  }
  if (const Json::Object* members = node.members()) {
    for (const auto& [key, member] : *members) {
      if (key == "problem") continue;
      parts.push_back(
          fmt::format(fmt::runtime(member.members() != nullptr ? "{} {{{}}}" : "{} = {}"), key, instance_text(member)));
    }
    return fmt::format("{}", fmt::join(parts, "; "));
  }
  const std::optional<Rational> number = parse_rational(cell(node));
  return number ? entry_text(*number) : cell(node);
}

/// The two sides of a check, and its slack.
std::string sides_of(const Json& check) {
  return fmt::format("{} against {}, a slack of {}", cell(check, "left", kDigitsAtAGlance),
                     cell(check, "right", kDigitsAtAGlance), cell(check, "slack", kDigitsAtAGlance));
}

/// Every witness: the check that fails, and the instance.
std::vector<Table> witness_tables(const Json& result) {
  const Json::Array& witnesses = elements_at(result, "witnesses");
  if (witnesses.empty()) return {};
  const bool saved = witnesses.front().find("file") != nullptr;
  Table checks{.title = fmt::format("Witnesses ({} in all), each with the check that fails", witnesses.size())};
  Table instances{.title = "The witnesses' instances", .is_detail = witnesses.size() > 3};
  for (const Json& witness : witnesses) {
    const Json& check = witness.at("check");
    checks.rows.push_back({cell(witness, saved ? "file" : "name"),
                           fmt::format("{}, at {}: {}", cell(check, "check"), cell(check, "at"), sides_of(check))});
    instances.rows.push_back({cell(witness, "name"), "refutes: " + cell(witness, "statement")});
    instances.rows.push_back({"", instance_text(witness.at("instance"))});
    for (const char* key : {"point", "run"}) {
      if (const Json* more = witness.find(key))
        instances.rows.push_back({"", fmt::format("{}: {}", key, instance_text(*more))});
    }
  }
  checks.notes = {saved ? "couplet audit FILE replays one."
                        : setting("failures") + " saves each as a file that couplet audit replays."};
  return {checks, instances};
}

Table catalogue_entry(const std::string& id, const Json& claim) {
  Table table{.title = id};
  add_fact(table, "statement", claim, "statement");
  add_fact(table, "hypotheses", claim, "hypotheses");
  add_fact(table, "source", claim, "source");
  add_fact(table, "proved in Coq as", claim, "coq_theorem");
  for (const Json& constant : elements_at(claim, "constants")) {
    table.rows.push_back(
        {"constant", fmt::format("{} = {}: {}; proved for {}", cell(constant, "name"), cell(constant, "stated"),
                                 cell(constant, "meaning"), cell(constant, "proved"))});
  }
  return table;
}

std::string audit_answer(const Json& result) {
  std::map<std::string, std::vector<std::string>> by_finding;
  for (const auto& [id, claim] : members_at(result, "claims")) {
    const bool is_changed = claim.find("changed") != nullptr;
    if (cell(claim, "ours") == "yes" && !is_changed) continue;
    const std::string with = is_changed ? "your constant" : cell(claim, "outside_hypotheses");
    by_finding[cell(claim, "finding")].push_back(with.empty() ? id : id + " with " + with);
  }
  std::string answer;
  for (const auto& [finding, ids] : by_finding) {
    if (finding == "true") continue;
    answer += fmt::format("{} {} {}. ", fmt::join(ids, ", "), ids.size() == 1 ? "is" : "are",
                          finding == "loose" ? "true but loose" : finding);
  }
  return answer + "The run checks each statement in the form given below. " + verdicts_in_a_sentence(result);
}

const Json* named(const Json::Array& items, std::string_view key, const std::string& name) {
  const auto found = std::ranges::find(items, name, [&](const Json& item) { return cell(item, key); });
  return found == items.end() ? nullptr : &*found;
}

/// An erratum of a claim, with the sides of its first witness.
std::string erratum_in_brief(const Json& result, const Json& erratum) {
  std::string text = fmt::format("{}: {}.", cell(erratum, "status"), cell(erratum, "finding"));
  for (const Json& name : elements_at(erratum, "witnesses") | std::views::take(1)) {
    if (const Json* witness = named(elements_at(result, "witnesses"), "name", cell(name))) {
      text += fmt::format(" Witness {}: {}.", cell(name), sides_of(witness->at("check")));
    }
  }
  return text;
}

Table findings_table(const Json& result) {
  Table table{.title = "Audit", .lead = audit_answer(result), .header = {"claim", "finding", "shown by", ""}};
  for (const auto& [id, claim] : members_at(result, "claims")) {
    const bool is_ours = cell(claim, "ours") == "yes";
    table.rows.push_back(
        {id, cell(claim, "finding") + (is_ours ? ", our form" : ""), cell(claim, "backing"),
         fmt::format("{}{} ({})", cell(claim, "finding") == "false as printed" ? "true once repaired: " : "",
                     cell(claim, "statement"), cell(claim, "source"))});
    const auto remark = [&](std::string text) { table.rows.push_back({"", "", "", std::move(text)}); };
    if (claim.find("loose_by") != nullptr) remark("loose: " + cell(claim, "loose_by") + ".");
    for (const Json& name : elements_at(claim, "errata")) {
      const Json* erratum = named(elements_at(result, "errata"), "id", cell(name));
      if (erratum != nullptr && cell(*erratum, "status") == cell(claim, "finding"))
        remark(erratum_in_brief(result, *erratum));
    }
    std::vector<std::string> constants;
    for (const Json& constant : elements_at(claim, "constants")) {
      constants.push_back(fmt::format("{} {}: {}", cell(constant, "name").substr(id.size() + 1),
                                      cell(constant, "stated"), cell(constant, "meaning")));
    }
    if (!constants.empty()) remark(fmt::format("constants: {}.", fmt::join(constants, "; ")));
  }
  table.notes = {
      "\"Shown by\" is about the statement in the form given. A constant's better value may have only a written proof. "
      "\"Our form\" marks a statement or constants that are not the paper's."};
  return table;
}

Table audit_facts(const Json& result) {
  Table facts{.title = "This run"};
  add_fact(facts, "seed", result, "seed");
  add_fact(facts, "generated instances", result, "cases");
  add_fact(facts, "done before the run stopped", result, "cases_done");
  if (const Json* shard = result.find("shard")) {
    facts.rows.push_back({"shard", cell(*shard, "index") + " of " + cell(*shard, "count")});
  }
  for (const auto& [name, value] : members_at(member_at(result, "selection"), "constants"))
    facts.rows.push_back({name, cell(value)});
  return facts;
}

Table constants_table(const Json& result) {
  Table table =
      listing("Constants", elements_at(result, "constants"),
              {{"constant", "name"}, {"stated", "stated"}, {"proved for", "proved"}, {"refuted for", "refuted"}});
  table.notes = {"The sharp value lies between the one proved and the one that a certified witness refutes."};
  for (const Json& constant : elements_at(result, "constants")) {
    if (constant.find("note") == nullptr) continue;
    const std::string note = "Not searched: " + cell(constant, "note") + ".";
    if (std::ranges::find(table.notes, note) == table.notes.end()) table.notes.push_back(note);
  }
  return table;
}

Table errata_table(const Json& result) {
  Table table{.title = "Errata"};
  for (const Json& erratum : elements_at(result, "errata")) {
    const Json* reproduced = erratum.find("reproduced");
    const char* outcome = reproduced == nullptr ? "" : *reproduced->boolean() ? "; reproduced" : "; NOT reproduced";
    table.rows.push_back({cell(erratum, "id"), cell(erratum, "place") + ": " + cell(erratum, "status") + outcome});
    table.rows.push_back({"", cell(erratum, "finding")});
  }
  return table;
}

Table convergence_table(const Json& result) {
  const Json* convergence = result.find("convergence");
  if (convergence == nullptr) return {};
  Table table =
      listing("SOMCOT's error over " + cell(*convergence, "seeds") + " seeds", elements_at(*convergence, "rounds"),
              {{"rounds", "k"},
               {"mean error", "mean_error"},
               {"quantile at 1 − δ", "quantile"},
               {"Theorem 1's bound", "bound"}});
  table.notes = {fmt::format("With δ = {}. The fitted exponent of the error is {}, against the theorem's -1/2.",
                             cell(*convergence, "delta"), cell(*convergence, "fitted_exponent", kDigitsAtAGlance))};
  table.figures = [convergence] {
    LineChart chart{
        .title = "SOMCOT's error against Theorem 1's bound", .caption = "", .x = {"rounds"}, .y = {"error"}};
    for (const Json& run : elements_at(*convergence, "rounds")) {
      chart.plot("mean error", false, run.at("k"), run.find("mean_error"));
      chart.plot("quantile at 1 − δ", false, run.at("k"), run.find("quantile"));
      chart.plot("bound", true, run.at("k"), run.find("bound"));
    }
    return draw(chart);
  };
  return table;
}

}  // namespace

std::vector<Table> audit_tables(const Json& result) {
  const Json::Object& claims = members_at(result, "claims");
  std::vector<Table> tables;
  if (!claims.empty() && claims.front().second.find("verdict") == nullptr) {
    tables.push_back({.title = "The claims and their constants",
                      .lead = "These are the statements that couplet can check. Nothing was run for this list."});
    for (const auto& [id, claim] : claims) tables.push_back(catalogue_entry(id, claim));
    tables.push_back(errata_table(result));
    return tables;
  }
  tables = {findings_table(result),  audit_facts(result),  verdict_table(result),
            constants_table(result), errata_table(result), convergence_table(result)};
  std::ranges::move(witness_tables(result), std::back_inserter(tables));
  if (result.find("problems") != nullptr) tables.push_back(tightest_checks_table(result));
  for (const Json& problem : elements_at(result, "problems")) {
    tables.push_back(rates_table(problem));
    tables.back().title += ", on " + cell(problem, "name");
  }
  return tables;
}

}  // namespace couplet::app
