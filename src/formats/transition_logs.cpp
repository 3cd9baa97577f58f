// A log with a transition in each row, and whether one of its columns counts them.
#include <algorithm>
#include <set>
#include <unordered_set>

#include "src/formats/logs.hpp"

namespace couplet::formats {
namespace {

/// Whether two rows agree in all these columns. Only the first `most` are looked at.
bool has_a_row_twice(const Body& body, const Columns& columns, std::size_t most = 100'000) {
  std::unordered_set<std::string> seen;
  return std::ranges::any_of(body.rows | std::views::take(most),
                             [&](std::size_t row) { return !seen.insert(body.joined(row, columns)).second; });
}

/// A table of counts lists each pair once, or once for each of a few times. Beside such pairs any column of numbers may
/// hold them: even one headed as an id or a time, as a count of those is, unless the rows are in its order.
void require_no_hidden_counts(const Body& body, const Columns& pair) {
  const auto is_key = [&](std::size_t j) { return body.usual[j] == "id" || body.usual[j] == "time"; };
  const auto has_numbers = [&](std::size_t j) {
    return std::ranges::any_of(body.cells(j), is_integer) || std::ranges::none_of(body.cells(j), is_text);
  };
  const auto orders_rows = [&](std::size_t j) {
    return is_key(j) && (!std::ranges::all_of(body.cells(j), &std::optional<std::size_t>::has_value, whole_number) ||
                         std::ranges::is_sorted(body.cells(j), {}, whole_number));
  };
  Columns suspects = body.others(pair);
  const bool repeats = !suspects.empty() && has_a_row_twice(body, pair, body.rows.size());
  if (repeats || std::ranges::any_of(suspects, orders_rows)) std::erase_if(suspects, is_key);
  std::erase_if(suspects, [&](std::size_t j) { return body.usual[j] == "note" || !has_numbers(j); });
  if (suspects.empty()) return;
  if (repeats) {
    Columns key = body.headed("time");
    if (key.empty() || !body.headed("id").empty() || !has_a_row_twice(body, key)) return;
    key.insert(key.end(), pair.begin(), pair.end());
    if (has_a_row_twice(body, key)) return;
  }
  refuse(body.table->file(), "no transition is listed twice{}, so the column {} may weigh them; {}",
         repeats ? " at one time" : "", body.name(suspects[0]),
         body.usual[suspects[0]] == "probability" ? R"(give probabilities as "transition")"
                                                  : R"(head it "count" if it does, or remove it)");
}

void add_counts(Log& log, const Body& body, const Columns& pair, std::size_t counts) {
  const Table& table = *body.table;
  bool counts_up = body.rows.size() > 2;
  std::set<std::string_view> after_none;
  for (const std::size_t row : body.rows) {
    const std::string_view cell = table.cell(row, counts);
    // 1.200 is no whole number, but 1.000 might be one or a thousand.
    const bool may_be_grouped =
        cell.size() > 4 && cell.size() < 8 && cell.ends_with(".000") && cell[0] != '0' && table.delimiter() == ';';
    const std::optional<std::size_t> count = whole_number(cell);
    if (!count || may_be_grouped)
      refuse(table.place(row, counts), R"({} is not a count; write a whole number, or give weights as "transition")",
             quote(cell));
    // A pivot table writes each source once, above empty cells. Those seem to count one pair again and again.
    if (table.cell(row, pair[0]).empty() && !after_none.insert(table.cell(row, pair[1])).second)
      refuse(table.place(row, pair[0]),
             "the state is missing; write it in every row, or remove the rows that have none");
    const auto weight = static_cast<double>(*count);
    counts_up = counts_up && (row == body.rows[0] || weight == log.records.back().weight + 1);
    log.add(table, row, pair[0], pair[1], weight);
  }
  if (counts_up && has_a_row_twice(body, pair, body.rows.size())) {
    refuse(table.file(), R"(the column {} may weigh the rows or number them; head it "time" if it numbers them)",
           body.name(counts));
  }
  log.weighted = true;
  log.notes.push_back(
      fmt::format("the column {} was read as the number of times that each row was seen", body.name(counts)));
}

}  // namespace

void add_transitions(Log& log, const Body& body) {
  Columns used = body.pair();
  log.records.reserve(body.rows.size());
  if (const std::optional<std::size_t> counts = body.column("count")) {
    add_counts(log, body, used, *counts);
    used.push_back(*counts);
  } else {
    require_no_hidden_counts(body, used);
    for (const std::size_t row : body.rows) log.add(*body.table, row, used[0], used[1]);
  }
  body.note_unused(used, log.notes);
}

}  // namespace couplet::formats
