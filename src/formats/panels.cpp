// States observed one at a time, each with the subject that it is of and its time. Two that follow each other in one
// subject make a transition.
#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <ranges>
#include <unordered_set>

#include "src/formats/logs.hpp"

namespace couplet::formats {
namespace {

/// The seconds since 1970 of a date such as 2024Q1, 2024-03, 2024-03-31 or 2024-03-31T08:15:00.5+01:00; else NaN.
double seconds_of(std::string_view text) {
  // A number after one of the `marks`, or else `absent`.
  const auto take = [&](std::string_view marks, auto absent) {
    if (text.size() < 2 || marks.find(text[0]) == std::string_view::npos || !is_digit(text[1])) return absent;
    text = {std::from_chars(text.begin() + 1, text.end(), absent).ptr, text.end()};
    return absent;
  };
  const std::optional<std::size_t> year = text.size() > 4 ? whole_number(text.substr(0, 4)) : std::nullopt;
  if (!year) return NAN;
  text.remove_prefix(4);
  if (text.size() == 3 && text[1] == 'Q') text.remove_prefix(1);
  const unsigned quarter = take("Q", 0U);
  const std::chrono::month month(quarter >= 1 && quarter <= 4 ? 3 * quarter - 2 : take("-/", 0U));
  const std::chrono::year_month_day date(std::chrono::year(static_cast<int>(*year)), month,
                                         std::chrono::day(take("-/", 1U)));
  double seconds = 86400.0 * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
  seconds += 3600.0 * take("T ", 0);
  seconds += 60.0 * take(":", 0);
  seconds += take(":", 0.0);
  const double east = text.starts_with('-') ? -1 : 1;
  const int offset = take("+-", 0);  // hours, or hours and minutes run together
  seconds -= east * (offset < 100 ? 3600.0 * offset + 60.0 * take(":", 0)
                                  : 3600 * std::floor(offset / 100.0) + 60.0 * (offset % 100));
  return date.ok() && (text.empty() || text == "Z" || text == " UTC") ? seconds : NAN;
}

double time_of(const Table& table, std::size_t row, std::size_t column) {
  const std::string_view cell = table.cell(row, column);
  const std::optional<double> number = cell.find('/') == std::string_view::npos ? rough_value(cell) : std::nullopt;
  if (const double time = number ? *number : seconds_of(cell); std::isfinite(time)) return time;
  refuse(table.place(row, column),
         "{} is not a time; write a number or a date such as 2024-03-31, or remove the column to take the rows in "
         "their order",
         quote(cell));
}

struct Observation {
  std::size_t subject = 0;
  double time = 0;
  std::size_t row = 0;
  auto operator<=>(const Observation&) const = default;
};

/// Sorts them, and returns whether two are of one subject at one time.
bool sort_and_find_tie(std::vector<Observation>& seen) {
  if (!std::ranges::is_sorted(seen)) std::ranges::sort(seen);
  return std::ranges::adjacent_find(
             seen, {}, [](const Observation& one) { return std::pair(one.subject, one.time); }) != seen.end();
}

/// What the times are: the lines of a single column, or a column's own, or only the order of the rows.
enum class Clock : std::uint8_t { lines, times, order };

/// Adds the transitions of the states in `column`. The step is the shortest time between two observations. If most
/// follow each other by a step, those that are further apart span several, and make no transition.
void add_observations(Log& log, const Table& table, std::size_t column, std::vector<Observation>& seen, Clock clock) {
  constexpr double kSteps = 1.5;  // wide enough for months and years of unequal lengths
  if (!std::ranges::is_sorted(seen)) std::ranges::sort(seen);
  const auto follows = [&](std::size_t k) {
    return k > 0 && k < seen.size() && seen[k].subject == seen[k - 1].subject;
  };
  const auto wait = [&](std::size_t k) { return seen[k].time - seen[k - 1].time; };
  auto later = std::views::iota(0UL, seen.size()) | std::views::filter(follows);
  double step = HUGE_VAL;
  for (const std::size_t k : later) {
    step = std::min(step, wait(k));
    if (step > 0) continue;
    refuse(
        table.file(),
        R"({}s {} and {} have the same time and the same id, if any; give each subject an "id", and one state at a time)",
        table.line_noun(), table.line(seen[k - 1].row), table.line(seen[k].row));
  }
  const auto is_late = [&](std::size_t k) { return clock != Clock::order && wait(k) >= kSteps * step; };
  const bool regular =
      clock == Clock::lines || 2 * std::ranges::count_if(later, is_late) < std::ranges::distance(later);
  if (!regular && !later.empty())
    log.notes.emplace_back("its times are unevenly spaced, and each change from one to the next was read as one step");
  std::vector<std::size_t> gaps;
  std::vector<std::size_t> alone;
  log.records.reserve(seen.size());
  for (std::uint32_t k = 0, from = 0; k < seen.size(); ++k) {
    const std::uint32_t to = log.code(table, seen[k].row, column);
    if (follows(k) && regular && is_late(k)) {
      gaps.push_back(table.line(seen[k].row));
    } else if (follows(k)) {
      // It is the line with no state that is listed if this is skipped.
      log.records.push_back(
          {.labels = {from, to}, .line = table.line(seen[is_missing(log.labels[from]) ? k - 1 : k].row)});
    } else if (!follows(k + 1)) {
      alone.push_back(table.line(seen[k].row));
    }
    from = to;
  }
  note_each(log.notes, table.line_noun(), gaps, "read as a new start, after a gap");
  note_each(log.notes, table.line_noun(), alone, "skipped, for want of a next state");
}

/// The columns that are neither the subject's nor the time's, nor remarks.
Columns unexplained(const Body& body) {
  Columns others = body.others({});
  std::erase_if(others, [&](std::size_t j) { return is_one_of(body.usual[j], "id time note"); });
  return others;
}

std::size_t distinct_values(const Body& body, std::size_t column) {
  const auto cells = body.cells(column);
  if (std::ranges::adjacent_find(cells, std::ranges::greater_equal(), whole_number) == cells.end()) return cells.size();
  return std::unordered_set<std::string_view>(cells.begin(), cells.end()).size();
}

/// Logs that were joined end to end may each count their episodes from the start. With `by_part` those are kept apart.
std::vector<Observation> with_subjects(std::vector<Observation> seen, const Body& body, const Columns& ids,
                                       bool by_part) {
  LabelPairs subjects(*body.table);
  const std::vector<std::size_t>& headers = body.repeated_headers;
  std::size_t subject = 0;
  for (Observation& one : seen) {
    const auto as_above = [&](std::size_t j) {
      return body.table->cell(one.row, j) == body.table->cell((&one)[-1].row, j);
    };
    if (&one == seen.data() || !std::ranges::all_of(ids, as_above))
      subject = subjects.code(body.joined(one.row, ids), [] { return std::string(); });
    const std::size_t part =
        by_part ? std::ranges::lower_bound(headers, body.table->line(one.row)) - headers.begin() : 0;
    one.subject = subject + (part << 32);
  }
  return seen;
}

/// A user's sessions follow one another. An id that comes and goes within the times of another, as that of a product
/// does, may tell trajectories apart or may be a remark. The subjects of `fine` are by all the ids.
void require_nested_ids(const Body& body, const Columns& ids, const std::vector<Observation>& fine) {
  std::vector<Observation> coarse = with_subjects(fine, body, {ids[0]}, false);
  if (sort_and_find_tie(coarse)) return;
  std::vector<std::size_t> subject_in(body.table->rows());
  for (const Observation& one : fine) subject_in[one.row] = one.subject;
  std::vector<bool> met(fine.size());
  for (std::size_t k = 0; k < coarse.size(); ++k) {
    const std::size_t subject = subject_in[coarse[k].row];
    if (met[subject] && subject != subject_in[coarse[k - 1].row]) {
      refuse(body.table->file(), "a trajectory may be that of one {} alone, or of one {} too; keep one id",
             body.name(ids[0]), body.name(ids[1]));
    }
    met[subject] = true;
  }
}

/// The columns that tell the subjects apart.
Columns subject_columns(const Body& body, const Columns& others, std::vector<Observation>& seen, Notes& notes) {
  Columns ids = body.headed("id");
  // Times that come again belong to several subjects, and then the one other column tells those apart.
  if (ids.empty() && others.size() == 1 && sort_and_find_tie(seen)) {
    ids = others;
    notes.push_back(fmt::format("the column {} was read as the id", body.name(ids[0])));
  }
  for (const std::size_t j : ids) {
    for (const std::size_t row : body.rows) {
      if (body.table->cell(row, j).empty())
        refuse(body.table->place(row, j), "the id is missing; write it in every row");
    }
  }
  // An id that is new in every row is the record's own.
  const auto is_own = [&](std::size_t j) { return distinct_values(body, j) == seen.size(); };
  if (ids.size() > 1 && !std::ranges::all_of(ids, is_own)) std::erase_if(ids, is_own);
  Names names;
  for (const std::size_t j : ids) names.push_back(body.name(j));
  if (ids.size() > 1) note_each(notes, "column", names, "read as one id");
  return ids;
}

}  // namespace

void add_column(Log& log, const Table& table) {
  const auto cells = table.rows_from(0) | std::views::transform([&](std::size_t row) { return table.cell(row, 0); });
  const auto top = cells | std::views::take(kMostTitleRows);
  const auto header = std::ranges::find(top, "state", lower_case);
  std::size_t first =
      header != top.end() ? header - top.begin() + 1 : std::ranges::find_if_not(cells, is_text) - cells.begin();
  // Words above numbers are titles and a heading. So is the 0 that pandas puts above words.
  if (header == top.end() && (first == table.rows() || std::ranges::any_of(cells | std::views::drop(first), is_text))) {
    first = cells[0] == "0" && std::ranges::all_of(cells | std::views::drop(1), is_text) ? 1 : 0;
    if (is_text(cells[0]) && std::ranges::count(cells, cells[0]) == 1) log.doubtful.emplace_back(cells[0]);
  }
  Body(table, {}, first > 0 ? first - 1 : 0).note_unused({}, log.notes);
  if (first > 0 && header == top.end())
    log.notes.push_back(fmt::format("line {} was read as a header", table.line(first - 1)));
  std::vector<Observation> seen;
  for (const std::size_t row : table.rows_from(first)) {
    if (table.width(row) > 1)
      refuse(table.place(row, 1),
             "this cell has no heading; write one state a line, or start with the header state,next");
    if (first == 0 || cells[row] != cells[first - 1])
      seen.push_back({.time = static_cast<double>(table.line(row)), .row = row});
  }
  add_observations(log, table, 0, seen, Clock::lines);
}

bool is_panel(const Body& body) {
  const Table& table = *body.table;
  const std::size_t width = table.width(table.rows() - 1);
  if (body.header.size() < std::max(width, 2UL) || (body.header.size() > width && table.delimiter() == ' '))
    return false;
  if (!body.headed("state").empty()) return true;
  // Else the states are in the one column that is left. Its heading is no state, and a title heads too few columns.
  Columns others;
  for (std::size_t j = 0; j < body.header.size(); ++j) {
    if (j > 0 && body.usual[j] == "index" && !table.cell(table.rows() - 1, j).empty()) return false;
    if (!is_one_of(body.usual[j], "id time note index")) others.push_back(j);
  }
  if (others.size() != 1) return false;
  constexpr std::size_t kRowsSampled = 1000;
  std::size_t found = 0;
  for (const std::size_t row : table.rows_from(0) | std::views::take(table.is_frame() ? 0 : kRowsSampled))
    found += std::ranges::count(table.cells(row), body.header[others[0]]);
  return found <= 1 || !is_text(body.header[others[0]]);
}

void add_panel(Log& log, const Body& body) {
  const Table& table = *body.table;
  Columns others = unexplained(body);
  if (others.empty()) refuse(table.file(), "its column of states is empty; fill it in");
  const std::size_t state = body.column("state").value_or(others[0]);
  std::erase(others, state);
  const std::optional<std::size_t> time = body.column("time");
  if (const Columns counts = body.headed("count"); !counts.empty() && counts[0] != state && !time) {
    refuse(table.file(), R"(the column {} may weigh the rows, but none holds the next state; add "next", or remove it)",
           body.name(counts[0]));
  }
  if (!time && body.headed("id").empty()) {
    if (!others.empty()) {
      refuse(
          table.file(),
          R"(the column {} may tell trajectories apart or hold the next state; head it "id" or "next", or remove it)",
          body.name(others[0]));
    }
    if (state != 0 && body.usual[0] == "index" && !body.cells(0)[0].empty() &&
        distinct_values(body, 0) < body.rows.size())
      refuse(table.file(),
             R"(its index repeats, as that of joined trajectories does; give each an "id", or remove it)");
  }
  std::vector<Observation> seen;
  seen.reserve(body.rows.size());
  for (const std::size_t row : body.rows)
    seen.push_back({.time = time ? time_of(table, row, *time) : static_cast<double>(row), .row = row});
  Columns ids = subject_columns(body, others, seen, log.notes);
  if (!ids.empty()) seen = with_subjects(std::move(seen), body, ids, !time);
  if (ids.size() > 1 && time) require_nested_ids(body, ids, seen);
  add_observations(log, table, state, seen, time ? Clock::times : Clock::order);
  // The events of several subjects may have times that never coincide, even or not.
  for (const std::size_t j : ids.empty() ? others : Columns()) {
    if (is_one_of(body.usual[j], "action reward value")) continue;
    const std::size_t values = distinct_values(body, j);
    const auto is_name = [](std::string_view cell) { return is_text(cell) || is_integer(cell); };
    if (values == 1 || values == seen.size() || !std::ranges::all_of(body.cells(j), is_name)) continue;
    refuse(table.file(), R"(the column {} may tell trajectories apart; head it "id" if it does, and "note" if not)",
           body.name(j));
  }
  ids.insert(ids.end(), {state, time.value_or(state)});
  body.note_unused(ids, log.notes);
}

}  // namespace couplet::formats
