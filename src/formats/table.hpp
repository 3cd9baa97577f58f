// Delimited text or a pandas frame, cut into cells.
#pragma once

#include <memory>
#include <ranges>

#include "src/formats/number_array.hpp"

namespace couplet::formats {

/// As a delimiter, it makes each line one cell, quotes and all.
constexpr char kWholeLines = 0;

/// A header is looked for in this many rows.
constexpr std::size_t kMostTitleRows = 100;

/// The rows that hold something, with their cells unquoted and trimmed. A line that starts with # is a comment, and is
/// left out, unless no blank follows the # and the line has the cells of a row: as many, and numbers in the same
/// places.
class Table {
 public:
  /// The delimiter is that of a first line such as "sep=;". Else it is the tab, the semicolon or the comma that the
  /// most rows have, if the last row has it or most do. Else it is spaces.
  Table(std::string bytes, std::string file);
  explicit Table(const NamedFile& file) : Table(read_file(file.path), file.name) {}
  /// A frame, or a list of rows that have these `headings`. The header is the first row, and the index the first
  /// column.
  explicit Table(const Field& frame, Names headings = {});
  /// The same text, cut at another delimiter.
  [[nodiscard]] Table cut_at(char delimiter) const;

  [[nodiscard]] std::size_t rows() const { return rows_.size(); }
  [[nodiscard]] auto rows_from(std::size_t first) const { return std::views::iota(first, rows()); }
  /// Up to the last cell that holds something.
  [[nodiscard]] std::size_t width(std::size_t row) const { return rows_[row].width; }
  /// With the empty cells at its end.
  [[nodiscard]] std::size_t written_width(std::size_t row) const { return rows_[row].written; }
  /// Empty past the end of the row.
  [[nodiscard]] std::string_view cell(std::size_t row, std::size_t column) const {
    if (column >= width(row)) return {};
    const std::size_t index = rows_[row].first_cell + column;
    return {text_.data() + cell_starts_[index], text_.data() + cell_starts_[index + 1]};
  }
  [[nodiscard]] Names cells(std::size_t row) const;

  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] bool is_frame() const { return bytes_ == nullptr; }
  [[nodiscard]] char delimiter() const { return delimiter_; }
  [[nodiscard]] bool has_comma_in_a_cell() const { return text_.find(',') != std::string::npos; }

  struct Comment {
    std::size_t line = 0;
    std::string_view text;  ///< without its #
  };
  [[nodiscard]] const std::vector<Comment>& comments() const { return comments_; }

  /// Lines and columns count from 1, as in an editor. A frame has rows in place of lines, and they count from 0.
  [[nodiscard]] std::string_view line_noun() const { return is_frame() ? "row" : "line"; }
  [[nodiscard]] std::size_t line(std::size_t row) const { return rows_[row].line; }
  [[nodiscard]] std::string place(std::size_t row, std::size_t column) const;

 private:
  struct Row {
    std::size_t line = 0;
    std::size_t first_cell = 0;
    std::size_t width = 0;
    std::size_t written = 0;
  };

  Table() = default;
  void cut(char delimiter);
  void add_cell(std::string_view cell);
  void end_row();
  void drop_comments(const std::vector<Comment>& doubtful);

  std::string file_;
  std::shared_ptr<const std::string> bytes_;
  char delimiter_ = ',';
  std::string text_;  ///< all the cells, end to end
  std::vector<std::size_t> cell_starts_{0};
  std::vector<Row> rows_;
  Row open_row_;
  std::vector<Comment> comments_;
};

/// The usual heading for what `cell` says: "Next State" and "to" both give "next", and "Freq" gives "count".
std::string usual_heading(std::string_view cell);

/// Whether a column with this heading names points, and so is no coordinate.
inline bool heads_points(std::string_view cell) { return !cell.empty() && is_one_of(usual_heading(cell), "id index"); }

/// Total, Grand Total, Sum, All and the like.
bool may_name_sums(std::string_view label);
/// Of those, Sum and All.
inline bool may_also_name_a_state(std::string_view label) {
  return lower_case(label).find("total") == std::string::npos;
}
[[noreturn]] void refuse_false_sum(std::string_view place, std::string_view line);

using Columns = std::vector<std::size_t>;

/// The rows of a table that hold its data, and the headings of their columns.
struct Body {
  Body(const Table& whole, Names headings, std::size_t title_rows);
  /// Under the first header that `suits`, or else under the comment above the table, where numpy.savetxt puts one.
  static std::optional<Body> find(const Table& table, const std::function<bool(const Body&)>& suits);

  const Table* table;
  Names header;                                 ///< a cell for each column, empty where it has no heading
  Names usual;                                  ///< the usual_heading of each
  std::size_t titles;                           ///< the rows above the header
  std::vector<std::size_t> rows{};              ///< at least one; but `suits` sees only the first few
  std::size_t header_comment = 0;               ///< its line, if the header is a comment
  std::vector<std::size_t> repeated_headers{};  ///< their lines

  [[nodiscard]] auto cells(std::size_t column) const {
    return rows | std::views::transform([this, column](std::size_t row) { return table->cell(row, column); });
  }
  [[nodiscard]] bool holds_something(std::size_t column) const;
  /// Whether a row repeats the header from column `first` on, as in tables that were joined end to end.
  [[nodiscard]] bool repeats_header(std::size_t row, std::size_t first = 0) const;
  /// A row's cells in these columns, as one text.
  [[nodiscard]] std::string joined(std::size_t row, const Columns& columns) const;
  /// Its heading in quotes, or its number.
  [[nodiscard]] std::string name(std::size_t column) const {
    return header[column].empty() ? std::to_string(column + 1) : quote(header[column]);
  }

  /// The columns with this usual heading.
  [[nodiscard]] Columns headed(std::string_view heading) const;
  /// The one such column. Two are refused.
  [[nodiscard]] std::optional<std::size_t> column(std::string_view heading) const;
  /// The columns of a state and of its successor, or none. With `of_matrix`, also those of a row and a column beside a
  /// value.
  [[nodiscard]] Columns pair(bool of_matrix = false) const;
  /// The columns that hold something, apart from these and from any that numbers the rows.
  [[nodiscard]] Columns others(const Columns& used) const;

  /// Semicolons go with decimal commas, and other delimiters with points. The other mark must leave no doubt.
  void require_one_decimal_mark(const Columns& numbers) const;
  /// Lists all that is skipped if only these columns are used.
  void note_unused(const Columns& used, Notes& notes) const;
};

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

/// Steps 1 and 2 of the rule in table_layout.cpp. Those that take more for data come first. None, if it has no numbers.
std::vector<Layout> possible_layouts(const Table& table, const Wanted& wanted);
/// Step 3. If none fits it gives the likeliest, so that the refusal that follows is about what the user meant.
Layout choose_layout(std::vector<Layout> layouts, const Wanted& wanted);

/// A vector or a matrix.
NumberArray read_table(const Table& table, const Wanted& wanted);

}  // namespace couplet::formats
