#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "app/report/report.hpp"
#include "app/report/table.hpp"

namespace couplet::app {
namespace {

/// Says how to read a short number.
constexpr std::string_view kShortNumberLegend =
    "Every number is exact or enclosed: 1.23[4,5]e-6 lies between 1.234e-6 and 1.235e-6, and [a, b] between a and b.";
constexpr std::size_t kMostQuantities = 40;
constexpr std::size_t kMostAdjustments = 6;

Table adjustments_table(const Json& result) {
  const Json::Array& adjustments = elements_at(result, "adjustments");
  Table table{.title = "Adjustments to the input"};
  add_rows(table, adjustments.size(), kMostAdjustments,
           [&](std::size_t i) { return Table::Row{cell(adjustments[i])}; });
  return table;
}

/// Adds a note for each verdict in the second column that does not explain itself.
void explain_verdicts(Table& table) {
  static const std::vector<std::pair<std::string_view, std::string_view>> meanings = {
      {"refuted", "the opposite is proved for this instance"},
      {"undecided", "neither the claim nor its opposite was proved within the limits"},
      {"exceeded", "this run broke a bound that holds only with probability 1 − δ"},
      {"vacuous", "true, but the bound says nothing at this size"},
      {"consistent", "an identity between irrational quantities, whose sides agree to the digits asked for"}};
  for (const auto& meaning : meanings) {
    if (std::ranges::any_of(table.rows, [&](const Table::Row& row) { return row.at(1) == meaning.first; })) {
      table.notes.push_back(fmt::format("{}: {}.", meaning.first, meaning.second));
    }
  }
}

bool shows_an_enclosure(std::string_view text) {
  const std::size_t open = text.find('[');
  return open != std::string_view::npos && text.find_first_of("-0123456789", open) == open + 1;
}

/// Puts the legend where the first bracket is.
void explain_brackets(std::vector<Table>& tables) {
  const auto in_row = [](const Table::Row& row) { return std::ranges::any_of(row, shows_an_enclosure); };
  const auto first = std::ranges::find_if(tables, [&](const Table& table) {
    return !table.is_detail && (shows_an_enclosure(table.lead) || std::ranges::any_of(table.rows, in_row));
  });
  if (first != tables.end()) first->notes.emplace(first->notes.begin(), kShortNumberLegend);
}

/// The statements behind the verdicts.
Table statements_table(const Json& result) {
  Table table{.title = "What each claim says", .header = {"claim", "statement", "source"}, .is_detail = true};
  for (const auto& [id, claim] : members_at(result, "claims")) {
    table.rows.push_back({id, cell(claim, "statement"), cell(claim, "source")});
  }
  return table;
}

std::vector<Table> compare_tables(const Json& result) {
  Table table{.title = fmt::format("Your output against the certified values (rtol {}, atol {})", cell(result, "rtol"),
                                   cell(result, "atol"))};
  add_fact(table, "verdict", result, "verdict");
  add_fact(table, "entries graded", result, "entries");
  add_fact(table, "out of tolerance", result, "failed");
  add_fact(table, "passed only by atol", result, "passed_by_atol");
  add_fact(table, "correct digits", result, "correct_digits");
  add_fact(table, "first iterate to depart", result, "first_departure");
  add_fact(table, "diagnosis", result, "diagnosis");
  const Json& worst = result.at("worst");
  add_fact(table, "worst entry", worst, "at");
  add_fact(table, "  yours", worst, "yours");
  table.rows.push_back({"  true", cell(worst, "true", 2 * kDigitsInATable)});
  for (const Json& note : elements_at(result, "notes")) table.notes.push_back(cell(note));
  const Json::Array& items = elements_at(result, "quantities");
  const std::vector<Column> columns = {{"quantity", "name"},          {"verdict", "verdict"},
                                       {"entries", "entries"},        {"failed", "failed"},
                                       {"by atol", "passed_by_atol"}, {"digits", "correct_digits"}};
  const Table quantities = items.size() < 2 ? Table{} : listing("Quantities", items, columns, kMostQuantities);
  Table measurements{.title = "Measurements"};
  for (const auto& [key, value] : members_at(result, "measurements")) measurements.rows.push_back({key, cell(value)});
  return {table, quantities, measurements, verdict_table(result), tightest_checks_table(result)};
}

std::vector<Table> generate_tables(const Json& result) {
  return {
      listing("Problems that can be generated", elements_at(result, "problems"), {{"", "name"}, {"", "description"}})};
}

std::vector<Table> vectors_tables(const Json& result) {
  Table table = listing("Vectors written to " + cell(result, "directory"), elements_at(result, "files"),
                        {{"file", "name"}, {"cases", "cases"}, {"certificates", "certificates"}});
  table.notes = {"index.json lists the files and explains the flags."};
  return {table};
}

}  // namespace

std::string verdicts_in_a_sentence(const Json& result) {
  std::map<std::string, std::vector<std::string>> others;
  std::size_t held = 0;
  for (const auto& [id, claim] : members_at(result, "claims")) {
    const std::string verdict = cell(claim, "verdict");
    if (verdict == "holds" || verdict == "consistent" || verdict == "no-counterexample") {
      ++held;
    } else {
      others[verdict].push_back(id);
    }
  }
  const std::size_t all = members_at(result, "claims").size();
  if (all == 0) return {};
  if (all > 1 && held == all) return fmt::format("All {} claims passed every check.", all);
  std::string sentence = fmt::format("Of {} claim{}, {} passed every check", all, all == 1 ? "" : "s", held);
  for (const auto& [verdict, ids] : others) sentence += fmt::format("; {}: {}", verdict, fmt::join(ids, ", "));
  return sentence + ".";
}

Table verdict_table(const Json& result) {
  if (members_at(result, "claims").empty()) return {};
  Table table{.title = "Claims, each with the sides of its tightest check",
              .header = {"claim", "verdict", "checks", "left side", "right side", "slack"}};
  const bool over_cases = members_at(result, "claims").front().second.find("cases") != nullptr;
  if (over_cases) table.header.insert(table.header.begin() + 2, "cases");
  for (const auto& [id, claim] : members_at(result, "claims")) {
    Table::Row row{id, cell(claim, "verdict")};
    if (over_cases) row.push_back(cell(claim, "cases"));
    row.push_back(cell(claim, "checks"));
    if (const Json* worst = claim.find("worst")) {
      for (const char* key : {"left", "right", "slack"}) row.push_back(cell(*worst, key, kDigitsAtAGlance));
    }
    table.rows.push_back(std::move(row));
  }
  explain_verdicts(table);
  for (const auto& [id, claim] : members_at(result, "claims")) {
    if (claim.find("changed") != nullptr) {
      table.notes.push_back(
          fmt::format("{} was checked as: {} ({}).", id, cell(claim, "statement"), cell(claim, "source")));
    }
    if (const Json* step = claim.find("failed_step")) {
      table.notes.push_back(fmt::format("A step of the proof of {} fails at {}, which does not refute it: {}.", id,
                                        cell(*step, "at"), cell(*step, "check")));
    }
  }
  return table;
}

Table tightest_checks_table(const Json& result) {
  Table table{.title = "The tightest checks"};
  for (const auto& [id, claim] : members_at(result, "claims")) {
    const Json* worst = claim.find("worst");
    if (worst == nullptr) continue;
    const bool applies = worst->find("slack") != nullptr;
    table.rows.push_back({id, applies ? cell(*worst, "check") + ", at " + cell(*worst, "at")
                                      : "not checked, as it applies only if " + cell(*worst, "note")});
  }
  return table;
}

std::vector<Table> summarize(const Json& result) {
  static const std::map<std::string, std::vector<Table> (*)(const Json&)> summaries = {
      {"imf", imf_tables},     {"bridge", bridge_tables},   {"distance", distance_tables}, {"somcot", somcot_tables},
      {"audit", audit_tables}, {"compare", compare_tables}, {"generate", generate_tables}, {"vectors", vectors_tables}};
  const auto summary = summaries.find(cell(result, "command"));
  if (summary == summaries.end()) return {};
  std::vector<Table> tables = summary->second(result);
  tables.push_back(adjustments_table(result));
  if (summary->first != "audit") tables.push_back(statements_table(result));
  tables.erase(std::remove_if(tables.begin() + 1, tables.end(),
                              [](const Table& table) { return !table.has_text() && !table.figures; }),
               tables.end());
  explain_brackets(tables);
  return tables;
}

}  // namespace couplet::app
