#include <algorithm>

#include "src/formats/table.hpp"

namespace couplet::formats {
namespace {

/// 1,234 might be either of two numbers, and so might 1.234.
bool may_group_thousands(std::string_view cell, char mark) {
  if (cell.starts_with('-')) cell.remove_prefix(1);
  const std::size_t at = cell.find(mark);
  return at >= 1 && at <= 3 && cell.size() == at + 4 && cell[0] != '0' && whole_number(cell.substr(at + 1));
}

/// The rows of `table` from `first` on, if the cells of row `row` of `top` are a header that suits.
std::optional<Body> body_under(const Table& top, std::size_t row, const Table& table, std::size_t first,
                               const std::function<bool(const Body&)>& suits) {
  constexpr std::size_t kMostColumns = 500;
  if (top.width(row) > kMostColumns) return std::nullopt;
  Names header = top.cells(row);
  if (row > 0 && std::ranges::none_of(header, is_text)) return std::nullopt;
  header.resize(top.written_width(row));
  // A sentence may have the words "from" and "to" in it, but hardly one word for each column.
  const std::size_t written = table.written_width(std::min(first, table.rows() - 1));
  if (&top != &table ? header.size() != written : table.delimiter() == ' ' && header.size() > written)
    return std::nullopt;
  // R's write.table puts a name before each row, and no heading above those.
  const bool numbered = first < table.rows() && table.width(first) == header.size() + 1 &&
                        (header.size() > 1 || whole_number(table.cell(first, 0)));
  const std::size_t shift = numbered ? 1 : 0;
  header.insert(header.begin(), shift, "");
  const std::size_t width = header.size();
  Body body(table, std::move(header), row);
  std::ranges::copy(table.rows_from(first) | std::views::take(width + 1), std::back_inserter(body.rows));
  if (!suits(body)) return std::nullopt;

  body.rows.clear();
  body.rows.reserve(table.rows());
  for (const std::size_t next : table.rows_from(first)) {
    if (body.repeats_header(next, shift)) {
      body.repeated_headers.push_back(table.line(next));
      continue;
    }
    const bool misnumbered = numbered && (table.written_width(next) < width ||
                                          (next != first && table.cell(next, 0) == table.cell(first, 0)));
    if (table.width(next) > width || misnumbered) {
      refuse(misnumbered ? table.place(first, width - 1) : table.place(next, width),
             "this cell has no heading; give every row the columns of the header");
    }
    body.rows.push_back(next);
  }
  if (body.rows.empty()) refuse(table.file(), "it has no rows under its header; give at least one");
  return body;
}

}  // namespace

Body::Body(const Table& whole, Names headings, std::size_t title_rows)
    : table(&whole), header(std::move(headings)), titles(title_rows) {
  std::ranges::transform(header, std::back_inserter(usual), usual_heading);
}

std::optional<Body> Body::find(const Table& table, const std::function<bool(const Body&)>& suits) {
  for (const std::size_t row : table.rows_from(0) | std::views::take(table.is_frame() ? 1 : kMostTitleRows)) {
    if (std::optional<Body> found = body_under(table, row, table, row + 1, suits)) return found;
  }
  const auto below = std::ranges::upper_bound(table.comments(), table.line(0), {}, &Table::Comment::line);
  if (below == table.comments().begin() || std::ranges::count(below[-1].text, '"') % 2 == 1) return std::nullopt;
  const Table comment(std::string(below[-1].text), table.file());
  std::optional<Body> found = comment.rows() == 1 ? body_under(comment, 0, table, 0, suits) : std::nullopt;
  if (found) found->header_comment = below[-1].line;
  return found;
}

bool Body::holds_something(std::size_t column) const {
  return !std::ranges::all_of(cells(column), &std::string_view::empty);
}

bool Body::repeats_header(std::size_t row, std::size_t first) const {
  const auto as_headed = [&](std::size_t j) { return table->cell(row, j - first) == header[j]; };
  return !table->is_frame() && std::ranges::all_of(std::views::iota(first, header.size()), as_headed);
}

std::string Body::joined(std::size_t row, const Columns& columns) const {
  std::string text;
  for (const std::size_t j : columns) text.append(text.empty() ? "" : "\n").append(table->cell(row, j));
  return text;
}

Columns Body::others(const Columns& used) const {
  Columns found;
  for (std::size_t j = 0; j < header.size(); ++j) {
    const bool numbers_rows = usual[j] == "index" && (j == 0 || !header[j].empty());
    if (!numbers_rows && std::ranges::count(used, j) == 0 && holds_something(j)) found.push_back(j);
  }
  return found;
}

void Body::require_one_decimal_mark(const Columns& numbers) const {
  const bool semicolons = table->delimiter() == ';';
  if (!semicolons && !table->has_comma_in_a_cell()) return;
  const char other = semicolons ? '.' : ',';
  std::optional<std::pair<std::size_t, std::size_t>> first;  // that has the other mark
  bool has_usual = false;
  bool only_in_groups = true;
  bool in_every_number = true;
  for (const std::size_t row : rows) {
    for (const std::size_t j : numbers) {
      const std::string_view cell = table->cell(row, j);
      const bool has_other = cell.find(other) != std::string_view::npos;
      has_usual = has_usual || cell.find(semicolons ? ',' : '.') != std::string_view::npos;
      in_every_number = in_every_number && has_other;
      only_in_groups = only_in_groups && (!has_other || may_group_thousands(cell, other));
      if (has_other && !first) first = {row, j};
    }
  }
  if (!first || (!has_usual && (!only_in_groups || (semicolons && in_every_number)))) return;
  refuse(table->place(first->first, first->second),
         "the {} in {} may be a decimal mark or may group thousands; use one decimal mark and no grouping",
         semicolons ? "point" : "comma", quote(table->cell(first->first, first->second)));
}

void Body::note_unused(const Columns& used, Notes& notes) const {
  std::vector<std::size_t> lines;
  for (std::size_t row = 0; row < titles; ++row) lines.push_back(table->line(row));
  note_each(notes, "line", std::exchange(lines, {}), "skipped as a title");
  for (const Table::Comment& comment : table->comments()) {
    if (comment.line != header_comment) lines.push_back(comment.line);
  }
  note_each(notes, "line", lines, "skipped as a comment");
  note_each(notes, "line", repeated_headers, "skipped, as the header again");
  const auto numbers_its_row = [&](std::size_t row) { return whole_number(table->cell(row, 0)) == table->line(row); };
  const bool default_index = table->is_frame() && header[0].empty() && std::ranges::all_of(rows, numbers_its_row);
  std::vector<bool> is_used(header.size());
  for (const std::size_t j : used) is_used[j] = true;
  Names skipped;
  for (std::size_t j = default_index ? 1 : 0; j < header.size(); ++j) {
    if (!is_used[j] && holds_something(j)) skipped.push_back(name(j));
  }
  note_each(notes, "column", skipped, "skipped");
}

}  // namespace couplet::formats
