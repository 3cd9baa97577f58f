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

#include "src/formats/label_pairs.hpp"

namespace couplet::formats {
namespace {

/// One reading of a table.
struct Layout : Body {
  using Body::Body;
  Columns numbers;
  std::optional<std::size_t> labels;
  bool numbers_as_header = false;  ///< and nothing in the file marks them as such
  bool numbers_as_labels = false;

  [[nodiscard]] Names row_labels() const {
    const auto all = cells(labels.value_or(0));
    return labels ? Names(all.begin(), all.end()) : Names();
  }
  [[nodiscard]] Names column_labels() const {
    Names names;
    for (const std::size_t j : numbers) names.push_back(header[j]);
    return names[0].empty() ? Names() : names;
  }
};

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

/// Steps 1 and 2. Those that take more for data come first. None, if the table holds no numbers.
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

/// Without any lines of sums. A row and a column are the same vector.
Shape size_of(const Layout& layout, const Wanted& wanted) {
  const auto sums = [](const Names& labels) {
    return labels.size() > 2 && std::ranges::any_of(labels, may_name_sums) ? 1 : 0;
  };
  const std::size_t rows = layout.rows.size() - sums(layout.row_labels());
  const std::size_t columns = layout.numbers.size() - sums(layout.column_labels());
  return wanted.vector && rows == 1 ? Shape{columns, rows} : Shape{rows, columns};
}

/// Step 3. If none fits it gives the likeliest, so that the refusal that follows is about what the user meant.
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
    if (auto array = wanted.columns != nullptr ? read_long_table(layout, {}, wanted) : std::nullopt)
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
