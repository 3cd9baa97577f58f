#include "src/formats/arrays.hpp"

#include <algorithm>

#include "src/formats/table.hpp"

namespace couplet::formats {
namespace {

bool counts_from_one(const Names& labels) {
  return numbering(labels) && std::ranges::count(labels, 1, whole_number) == 1 &&
         std::ranges::count(labels, 0, whole_number) == 0;
}

/// In a square matrix, names on one side only are those of both sides.
void share_labels(Names& rows, Names& columns) {
  const auto says_nothing = [](const Names& labels) {
    const auto order = numbering(labels);
    return labels.empty() || (order && std::ranges::is_sorted(*order));
  };
  if (says_nothing(rows) && !says_nothing(columns) && (rows.empty() || !numbering(columns))) rows = columns;
  if (says_nothing(columns) && !says_nothing(rows) && (columns.empty() || !numbering(rows))) columns = rows;
}

/// A cross table leaves out the column of a state that is never entered, and the row of one that is never left. So if
/// the two sides of a square matrix share some labels but not all, each label is a state, and what is missing is 0.
void complete_square(NumberArray& array, bool empty_rows) {
  if (array.row_labels.empty() || array.column_labels.empty()) return;
  States rows;
  rows.set_names(array.row_labels, array.place);
  std::vector<bool> has_column(array.shape[0]);
  Names without_row;
  for (const std::string& label : array.column_labels) {
    const std::optional<std::size_t> state = rows.find(label);
    if (state) has_column[*state] = true;
    if (!state) without_row.push_back(label);
  }
  if (without_row.size() == array.shape[1] || (without_row.empty() && array.shape[1] >= array.shape[0])) return;
  if (!without_row.empty() && !empty_rows)
    refuse(array.place, "the column {} has no row of that name; name both alike, or add its row",
           quote(without_row[0]));
  Names without_column;
  for (std::size_t i = 0; i < has_column.size(); ++i) {
    if (!has_column[i]) without_column.push_back(quote(array.column_labels.emplace_back(array.row_labels[i])));
  }
  std::ranges::copy(without_row, std::back_inserter(array.row_labels));
  array.shape = {array.row_labels.size(), array.column_labels.size()};
  require_room(array.shape, array.place);
  array.arrange({}, {});
  note_each(array.notes, "column", without_column, "missing, and filled with zeros");
}

}  // namespace

void Reading::note(const Field& part, const Notes& notes) {
  for (const std::string& text : notes) adjustments.push_back(fmt::format("{}: {}", part.key(), text));
}

NumberArray read_vector(const Field& field, States& states, Reading& reading) {
  NumberArray array = read_array(field, {.vector = true, .rows = &states});
  if (array.shape.size() != 1) refuse(array.place, "it is {}{}; give a vector", describe(array.shape), array.heading);
  const bool first = !states.count();
  states.set_count(array.shape[0], "entries" + array.heading, array.place);
  if (first && states.at_least > 0 && counts_from_one(array.row_labels)) states.number_from_one(array.place);
  array.arrange(states.match(array.row_labels, array.place), {});
  reading.note(field, array.notes);
  return array;
}

NumberArray read_matrix(const Field& field, States& rows, States& columns, Reading& reading, Accepts accepts) {
  const bool square = &rows == &columns;
  const bool stays_a_list = std::exchange(accepts.list, true);  // until its size has been checked
  NumberArray array = read_array(field, {.rows = &rows, .columns = &columns, .accepts = accepts});
  if (square) complete_square(array, accepts.empty_rows);
  if (array.shape.size() != 2 || (square && array.shape[0] != array.shape[1])) {
    refuse(array.place, "it is {}{}; give a {}matrix, with a row for each state", describe(array.shape), array.heading,
           square ? "square " : "");
  }
  rows.set_count(array.shape[0], "rows" + array.heading, array.place);
  columns.set_count(array.shape[1], "columns", array.place);
  // Where infinity forbids a move, leaving a move out may have been meant to forbid it too.
  if (accepts.infinity && array.positions && array.gaps().first > 0) {
    const auto [missing, first] = array.gaps();
    array.notes.push_back(fmt::format(
        R"(each move that it leaves out, {} in all from {}, {} on, was given the cost 0; "inf" would forbid it)",
        missing, rows.describe(first[0], "row"), columns.describe(first[1], "column")));
  }
  if (!stays_a_list) array.make_dense();
  if (square && counts_from_one(array.row_labels) && counts_from_one(array.column_labels))
    rows.number_from_one(array.place);
  if (square) share_labels(array.row_labels, array.column_labels);
  const Shape row_order = rows.match(array.row_labels, array.place);
  array.arrange(row_order, columns.match(array.column_labels, array.place));
  reading.note(field, array.notes);
  return array;
}

Matrix<Rational> read_nonnegative_matrix(const Field& field, States& rows, States& columns, Reading& reading,
                                         Accepts accepts) {
  NumberArray array = read_matrix(field, rows, columns, reading, accepts);
  for (std::size_t i = 0; i < array.shape[0]; ++i) {
    for (const Rational& entry : array.row(i)) {
      if (entry.sign() >= 0) continue;
      refuse(array.place, "{}, {} is {}; every entry must be 0 or more, not negative", rows.describe(i, "row"),
             columns.describe(array.column_of(entry), "column"), roughly(entry));
    }
  }
  return std::move(array.values);
}

NumberArray read_points(const Field& field, States& states, Reading& reading) {
  NumberArray array = read_array(field, {.points = true, .rows = &states});
  if (array.shape.size() == 1) array.shape.push_back(1);
  if (array.shape.size() != 2)
    refuse(array.place, "it is {}; give a row of coordinates for each point", describe(array.shape));
  if (const auto id = std::ranges::find_if(array.column_labels, heads_points); id != array.column_labels.end()) {
    refuse(array.place, "the column {} may name the points or be a coordinate; remove it, or head it otherwise",
           quote(*id));
  }
  states.set_count(array.shape[0], "points" + array.heading, array.place);
  array.arrange(states.match(array.row_labels, array.place), {});
  reading.note(field, array.notes);
  return array;
}

NumberArray read_foreign_array(const Field& field, const ExpectedArray& expected) {
  const std::size_t axes = expected.shape.size();
  States rows = axes > 0 && axes <= 2 ? States(expected.shape[0], expected.row_names) : States();
  States columns = axes == 2 ? States(expected.shape[1], expected.column_names) : States();
  NumberArray array = read_array(field, {.vector = axes == 1,
                                         .rows = rows.count() ? &rows : nullptr,
                                         .columns = columns.count() ? &columns : nullptr,
                                         .accepts = {.non_finite = true, .unlisted_zeros = true}});
  // Where the problem has no names of its own, the order of the file stands.
  const auto order = [&](const Names& labels, States& states) {
    return states.names().size() == labels.size() ? states.match(labels, array.place)
                                                  : numbering(labels).value_or(Shape());
  };
  const Shape row_order = order(array.row_labels, rows);
  array.arrange(row_order, order(array.column_labels, columns));
  return array;
}

}  // namespace couplet::formats
