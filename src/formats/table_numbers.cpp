// The numbers of a table, once its layout is known.
#include <algorithm>
#include <ranges>

#include "src/formats/label_pairs.hpp"

namespace couplet::formats {
namespace {

/// Lines such as 0,25 are also one column with decimal commas, unless a heading has a comma in it too.
void add_column_of_decimals(const Table& lines, bool alone, const Wanted& wanted, std::vector<Layout>& layouts) {
  const auto has_comma = [&](std::size_t row) { return lines.cell(row, 0).find(',') != std::string_view::npos; };
  for (Layout& layout : possible_layouts(lines, wanted)) {
    const std::size_t first = layout.rows[0];
    if (lines.rows() == 1 || std::ranges::any_of(layout.cells(0), is_text) ||
        std::ranges::any_of(std::views::iota(0UL, first), has_comma))
      continue;
    // One heading is for one column.
    if (alone || (layout.rows.size() > 1 && first > 0 && !layout.numbers_as_header))
      std::erase_if(layouts, [&](const Layout& other) { return other.table != &lines; });
    layouts.push_back(std::move(layout));
  }
}

/// Rows of unequal lengths, or a header that cannot be lined up with the columns, leave their order in doubt.
void require_lined_up(const Layout& layout) {
  const Table& table = *layout.table;
  const std::size_t widest = std::ranges::max(layout.rows, {}, [&](std::size_t row) { return table.width(row); });
  for (const std::size_t row : layout.rows) {
    if (table.written_width(row) >= table.width(widest)) continue;
    refuse(table.file(), "line {} ends at column {}, but line {} at column {}; give every row the same number of cells",
           table.line(row), table.written_width(row), table.line(widest), table.width(widest));
  }
  if (layout.titles < layout.rows[0] || !layout.labels || layout.numbers.size() == 1 || layout.rows.size() == 1) return;
  for (std::size_t row = 0; row < layout.titles; ++row) {
    const auto names = [&](std::string_view label) { return std::ranges::count(table.cells(row), label) > 0; };
    if (!names(layout.cells(*layout.labels).front()) || !names(layout.cells(*layout.labels).back())) continue;
    refuse(table.file(), "line {} names states but does not line up with the columns; put one heading right above each",
           table.line(row));
  }
}

NumberArray read_numbers(const Layout& layout, const Wanted& wanted) {
  NumberArray array{.place = layout.table->file(),
                    .shape = {layout.rows.size(), layout.numbers.size()},
                    .row_labels = layout.row_labels(),
                    .column_labels = layout.column_labels()};
  // Where two lines of sums cross, the cell is often left empty.
  const auto is_crossing = [&](std::size_t i, std::size_t j) {
    return layout.labels && array.column_labels.size() > 1 && may_name_sums(array.row_labels[i]) &&
           may_name_sums(array.column_labels[j]) && !may_also_name_a_state(array.row_labels[i]);
  };
  read_entries(
      array, wanted,
      [&](std::size_t i, std::size_t j, std::string& scratch) {
        const std::string_view cell = layout.table->cell(layout.rows[i], layout.numbers[j]);
        return cell.empty() && is_crossing(i, j) ? "0" : plain_number(cell, scratch);
      },
      [&](std::size_t i, std::size_t j) { return layout.table->place(layout.rows[i], layout.numbers[j]); });
  return array;
}

/// Drops from the layout the last row, or column, that is named as the sums of the others and holds them.
void drop_sums(Layout& layout, const NumberArray& all, bool of_rows, const Wanted& wanted, Notes& notes) {
  const Names& labels = of_rows ? all.row_labels : all.column_labels;
  const Names& across = of_rows ? all.column_labels : all.row_labels;
  const States* states = of_rows || wanted.vector ? wanted.rows : wanted.columns;
  const auto last = std::ranges::find_if(labels.rbegin(), labels.rend(), may_name_sums);
  if (last == labels.rend() || labels.size() == 1 || (states != nullptr && states->find(*last))) return;
  const std::ptrdiff_t line = labels.rend() - last - 1;
  const auto sums_up = [&](std::size_t k) {
    const auto entry = [&](std::size_t at) -> const Rational& {
      return of_rows ? all.values(at, k) : all.values(k, at);
    };
    Rational miss = 2 * entry(line);
    for (std::size_t at = 0; at < labels.size(); ++at) miss -= entry(at);
    return abs(miss) * 1'000'000 <= abs(entry(line)) || (across.size() > 1 && may_name_sums(across[k]));
  };
  const std::string name = fmt::format("the {} {}", of_rows ? "row" : "column", quote(*last));
  const bool is_sum = std::ranges::all_of(std::views::iota(0UL, all.shape[of_rows ? 1 : 0]), sums_up);
  const bool one_sided = wanted.square() && !across.empty() && std::ranges::count(across, *last) == 0;
  if (!is_sum && (one_sided || !may_also_name_a_state(*last))) refuse_false_sum(all.place, name);
  notes.push_back(name +
                  (is_sum ? " holds the sums of the others, and was dropped" : " is no sum, and was read as a state"));
  std::vector<std::size_t>& lines = of_rows ? layout.rows : layout.numbers;
  if (is_sum) lines.erase(lines.begin() + line);
}

NumberArray read_layout(Layout layout, const Wanted& wanted) {
  const Table& table = *layout.table;
  const std::size_t first = layout.rows[0];
  require_lined_up(layout);
  layout.require_one_decimal_mark(layout.numbers);
  Notes notes;
  if (table.delimiter() == kWholeLines) notes.emplace_back("the commas in its file were read as decimal marks");
  if (layout.numbers_as_labels) notes.emplace_back("the first column of its file was read as labels");
  if (layout.numbers_as_header)
    notes.push_back(fmt::format("line {} of its file was read as a header", table.line(first - 1)));
  Columns used = layout.numbers;
  if (layout.labels) used.push_back(*layout.labels);
  layout.note_unused(used, notes);
  if (std::ranges::any_of(layout.row_labels(), may_name_sums) ||
      std::ranges::any_of(layout.column_labels(), may_name_sums)) {
    Wanted exactly = wanted;
    exactly.accepts.doubles = false;
    const NumberArray all = read_numbers(layout, exactly);
    for (const bool of_rows : {true, false}) drop_sums(layout, all, of_rows, wanted, notes);
  }
  NumberArray array = read_numbers(layout, wanted);
  array.notes = std::move(notes);
  if (first > 0 && !table.is_frame())
    array.heading = fmt::format(" below {} on line {}", quote(table.cells(first - 1).back()), table.line(first - 1));
  return array;
}

}  // namespace

NumberArray read_table(const Table& table, const Wanted& wanted) {
  if (table.rows() == 0) refuse(table.file(), "it is empty; write a row of numbers a line");
  const std::size_t last = table.rows() - 1;
  const auto names_labels = [](const Body& body) { return !body.pair(true).empty(); };
  if (const auto body = wanted.columns != nullptr ? Body::find(table, names_labels) : std::nullopt) {
    if (auto array = read_long_table(*body, body->pair(true), wanted)) return std::move(*array);
  }
  std::vector<Layout> layouts = possible_layouts(table, wanted);
  for (const Layout& layout : layouts) {
    Body body = layout;
    body.rows.clear();
    for (const std::size_t row : layout.rows) {
      if (row != layout.rows[0] && body.repeats_header(row)) {
        body.repeated_headers.push_back(table.line(row));
      } else {
        body.rows.push_back(row);
      }
    }
    if (auto array = wanted.columns != nullptr ? read_long_table(body, {}, wanted) : std::nullopt)
      return std::move(*array);
  }
  std::optional<Table> lines;
  if (wanted.vector && !table.is_frame() && table.delimiter() == ',' && table.written_width(last) <= 2)
    add_column_of_decimals(lines.emplace(table.cut_at(kWholeLines)), table.written_width(last) == 1, wanted, layouts);
  if (!layouts.empty()) return read_layout(choose_layout(std::move(layouts), wanted), wanted);
  refuse(table.file(), "it holds no table of numbers, and line {} starts with {}; write a row of numbers a line",
         table.line(last), quote(table.cell(last, 0)));
}

}  // namespace couplet::formats
