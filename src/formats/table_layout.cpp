// Where the numbers of a table stand. The rule:
//
//   1. Words are never data. The rows of words at the top are titles and a header, the first column of words labels the
//      rows, and the others are remarks.
//   2. The first row with numbers in it and the first columns of numbers are labels if the corner marks them so. They
//      may be labels if they look like it: they count 0, 1, 2, or agree with the labels on the other side.
//   3. Of the readings that this leaves, exactly one must have the wanted size.
//
// Before any of that, a table with two columns of labels and one of numbers is long: see label_pairs.hpp.
#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "src/formats/table.hpp"

namespace couplet::formats {
namespace {

enum class Role : std::uint8_t { data, either, labels };

bool is_number(std::string_view cell) { return !cell.empty() && !is_text(cell); }

bool is_name(std::string_view cell) { return is_text(cell) || is_integer(cell) || lower_case(cell) == "na"; }

bool are_distinct(const auto& cells) {
  std::unordered_set<std::string_view> seen;
  return std::ranges::all_of(cells, [&](std::string_view cell) { return seen.insert(cell).second; });
}

/// A word that heads a column of states, and so names none.
bool heads_states(std::string_view cell) { return is_one_of(lower_case(cell), "state states from"); }

/// Step 2 for the first row with numbers in it, which has `more_words` than a `typical` row or not.
Role role_of_row(const Table& table, std::size_t row, std::size_t typical, bool more_words, bool square) {
  const Names cells = table.cells(row);
  const auto rest = std::span(cells).subspan(1);
  // Under a header, an empty corner is a value that is missing.
  const bool under_header =
      row > 0 && table.width(row - 1) == cells.size() &&
      (table.cell(row - 1, 0).empty() || (cells[0].empty() && std::ranges::all_of(table.cells(row - 1), is_text)));
  if (row + 1 == table.rows() || under_header) return Role::data;
  const bool names = std::ranges::all_of(rest, is_name) && are_distinct(rest);
  if (cells[0].empty()) return names && !table.cell(row + 1, 0).empty() ? Role::labels : Role::either;
  if (square && names && is_text(cells[0]) && is_number(table.cell(typical, 0))) return Role::labels;
  const auto numbers = numbering(cells);
  const bool plain = std::ranges::equal(cells, cells, {}, plain_label);
  const bool counts_up = numbers && plain && std::ranges::is_sorted(*numbers) && (cells.size() > 1 || cells[0] == "0");
  const bool lacks_corner = table.written_width(row) + 1 == table.width(row + 1);
  const std::size_t corner = lacks_corner ? 0 : 1;
  const bool as_the_rows = (more_words || lacks_corner) && cells.size() > corner + 1 &&
                           cells[corner] == table.cell(row + 1, 0) && cells.back() == table.cell(table.rows() - 1, 0);
  const bool after_corner = is_text(cells[0]) && rest.size() > 1 && numbering(rest);
  return counts_up || as_the_rows || after_corner || (more_words && names && is_name(cells[0])) ? Role::either
                                                                                                : Role::data;
}

/// Step 2 for the first column of numbers, after `taken` others went for labels.
Role role_of_column(const Layout& layout, std::size_t taken, bool headed, bool after_words, const Wanted& wanted) {
  const std::size_t j = layout.numbers[0];
  if (layout.numbers.size() == 1 || (taken > 0 && !headed) || after_words) return Role::data;
  const Names cells(layout.cells(j).begin(), layout.cells(j).end());
  const std::string& corner = layout.header[j];
  const bool distinct = are_distinct(cells);
  const bool names = distinct && std::ranges::all_of(cells, is_name);
  const auto over_numbers = [&](std::size_t other) { return other == j || is_integer(layout.header[other]); };
  const bool marked = heads_states(corner) || (is_text(corner) && std::ranges::all_of(layout.numbers, over_numbers));
  if (names && (marked || (wanted.points && heads_points(corner)))) return Role::labels;
  if (numbering(cells) && !wanted.points) return Role::either;
  if (layout.labels || !distinct) return Role::data;
  const bool expected = wanted.vector ? headed || cells.size() > 1 : headed && corner.empty();
  const bool as_the_columns = headed && std::ranges::count(layout.header, cells[0]) == 1;
  return std::ranges::any_of(cells, is_text) || as_the_columns || (expected && names) ? Role::either : Role::data;
}

/// Adds the readings of the rows from `first` on. The row above is their header if it has a cell for each column.
void add_layouts(const Table& table, std::size_t first, bool numeric_header, const Wanted& wanted,
                 std::vector<Layout>& layouts) {
  constexpr std::size_t kMostLabelColumns = 2;
  Names header = first > 0 ? table.cells(first - 1) : Names();
  std::size_t width = numeric_header ? header.size() : 0;
  for (const std::size_t row : table.rows_from(first)) width = std::max(width, table.width(row));
  // R leaves out the corner of a header, and a column of remarks may have a heading and nothing else.
  const bool lacks_corner = first > 0 && table.written_width(first - 1) + 1 == width;
  if (lacks_corner) header.insert(header.begin(), "");
  if (header.size() > width && table.written_width(first) >= header.size()) header.resize(width);
  const bool headed = header.size() == width;
  if (numeric_header && !headed) return;
  Layout layout(table, headed ? header : Names(width), headed ? first - 1 : first);
  if (!headed) layout.usual = layout.header;
  std::ranges::copy(table.rows_from(first), std::back_inserter(layout.rows));
  layout.numbers_as_header = numeric_header && !table.is_frame() && is_number(header[0]);

  // Step 1. An empty column without a heading is a margin.
  std::optional<std::size_t> words;
  for (std::size_t j = 0; j < width; ++j) {
    const bool is_remark = j > 0 && layout.usual[j] == "note" && std::ranges::none_of(layout.cells(j), is_number);
    if (std::ranges::all_of(layout.cells(j), is_text)) {
      if (!words && (j == 0 || are_distinct(layout.cells(j)))) layout.labels = words = j;
    } else if (!is_remark && (layout.holds_something(j) || (j > 0 && !layout.header[j].empty()))) {
      layout.numbers.push_back(j);
    }
  }

  for (std::size_t taken = 0; taken <= kMostLabelColumns && !layout.numbers.empty(); ++taken) {
    // A number is no corner: 0,1,2 above the labels 1,2 is a matrix of distances.
    if (layout.numbers_as_header && (taken > 0 || words == 0)) return;
    const std::size_t j = layout.numbers[0];
    const bool empty_corner =
        taken == 0 && headed && header[j].empty() && (numeric_header ? are_distinct(layout.cells(j)) : !lacks_corner);
    const Role role = empty_corner || (table.is_frame() && j == 0)
                          ? Role::labels
                          : role_of_column(layout, taken, headed, words && j > words, wanted);
    if (role != Role::labels) layouts.push_back(layout);
    // A header that leaves out a column of numbers is a title.
    if (role != Role::labels &&
        std::ranges::any_of(layout.numbers, [&](std::size_t k) { return layout.header[k].empty(); })) {
      layouts.back().header = Names(width);
      layouts.back().titles = first;
    }
    if (role == Role::data) return;
    layout.labels = words.value_or(j);
    layout.numbers_as_labels = !headed || role == Role::either;
    layout.numbers.erase(layout.numbers.begin());
  }
}

/// Without any lines of sums. A row and a column are the same vector.
Shape size_of(const Layout& layout, const Wanted& wanted) {
  const auto sums = [](const Names& labels) {
    return labels.size() > 2 && std::ranges::any_of(labels, may_name_sums) ? 1 : 0;
  };
  const std::size_t rows = layout.rows.size() - sums(layout.row_labels());
  const std::size_t columns = layout.numbers.size() - sums(layout.column_labels());
  return wanted.vector && rows == 1 ? Shape{columns, rows} : Shape{rows, columns};
}

}  // namespace

std::vector<Layout> possible_layouts(const Table& table, const Wanted& wanted) {
  std::vector<Layout> layouts;
  if (table.is_frame()) add_layouts(table, 1, true, wanted, layouts);
  if (table.is_frame() || table.rows() == 0) return layouts;
  // The last row that is no line of sums shows what data look like.
  const std::size_t typical =
      table.rows() - (table.rows() > 2 && may_name_sums(table.cell(table.rows() - 1, 0)) ? 2 : 1);
  const auto usual_words = std::ranges::count_if(table.cells(typical), is_text);
  for (const std::size_t row : table.rows_from(0)) {
    const Names cells = table.cells(row);
    const auto words = std::ranges::count_if(cells, is_text);
    // A title has more words than data have, or is short and stands above a header.
    const bool is_short = cells.size() < table.width(typical);
    const bool is_title =
        words > usual_words + (is_short ? 0 : 1) ||
        (is_short && words > 0 && row < typical && std::ranges::all_of(table.cells(row + 1), is_text));
    if (is_title || std::ranges::none_of(cells, is_number) || heads_states(cells[0])) continue;
    const Role role = role_of_row(table, row, typical, words > usual_words, wanted.square());
    if (role != Role::labels) add_layouts(table, row, false, wanted, layouts);
    if (role != Role::data) add_layouts(table, row + 1, true, wanted, layouts);
    break;
  }
  return layouts;
}

Layout choose_layout(std::vector<Layout> layouts, const Wanted& wanted) {
  const auto prefer = [&](auto test) {
    if (std::ranges::none_of(layouts, test)) return false;
    std::erase_if(layouts, std::not_fn(test));
    return true;
  };
  const auto prefer_size = [&](auto suits) {
    return prefer([&](const Layout& layout) {
      const Shape size = size_of(layout, wanted);
      return (!wanted.vector || size[1] == 1) && (!wanted.square() || size[0] == size[1]) &&
             (wanted.rows == nullptr || suits(*wanted.rows, size[0])) &&
             (wanted.columns == nullptr || suits(*wanted.columns, size[1]));
    });
  };
  const auto starts_with_numbers = [](const Layout& layout) {
    return std::ranges::all_of(layout.numbers, [&](std::size_t j) { return is_number(layout.cells(j)[0]); }) &&
           std::ranges::all_of(layout.cells(layout.numbers[0]), is_number);
  };
  const auto describe_reading = [&](const Layout& layout) {
    std::string scratch;
    Shape size = size_of(layout, wanted);
    size.resize(wanted.vector ? 1 : 2);
    return fmt::format("{} that starts with {} at line {}{}{}", describe(size),
                       plain_number(layout.cells(layout.numbers[0])[0], scratch).substr(0, 30),
                       layout.table->line(layout.rows[0]), layout.numbers_as_header ? ", under a header" : "",
                       layout.labels ? ", beside a column of labels" : "");
  };
  if (layouts.size() == 1) return std::move(layouts[0]);
  const bool some_fit =
      prefer_size([](const States& states, std::size_t n) { return states.count().value_or(n) == n; });
  const bool some_are_sound = prefer(starts_with_numbers);
  if (!prefer_size([](const States& states, std::size_t n) { return n >= states.at_least; }))
    prefer_size([](const States&, std::size_t) { return true; });
  if (!some_fit || !some_are_sound || layouts.size() == 1) return std::move(layouts[0]);
  refuse(
      layouts[0].table->file(),
      R"(it can be read as {}, or as {}; head its columns with words, or give the number of "states" in the problem)",
      describe_reading(layouts[0]), describe_reading(layouts[1]));
}

}  // namespace couplet::formats
