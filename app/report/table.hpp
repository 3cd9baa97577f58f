// The tables in which a result is summed up: one description for the terminal, the page and LaTeX.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "src/formats/json.hpp"

namespace couplet::app {

/// All text is raw: whoever shows a table escapes it.
struct Table {
  using Row = std::vector<std::string>;

  std::string title{};
  std::string lead{};       ///< sentences before the rows; the first table's are the answer
  Row header{};             ///< empty for a list of labels and values
  std::vector<Row> rows{};  ///< one whose first cell is empty continues the one before
  std::vector<std::string> notes{};
  std::function<std::string()> figures{};  ///< their HTML, which a page shows beside the rows
  bool is_detail = false;                  ///< a terminal has no room for it

  [[nodiscard]] bool has_text() const { return !lead.empty() || !rows.empty(); }
};

inline constexpr std::size_t kDigitsAtAGlance = 4;
inline constexpr std::size_t kDigitsInATable = 8;
inline constexpr std::size_t kAllDigits = 1'000'000'000;

/// An enclosure shortened outward, a string, a count or a truth value; the elements of a list with commas between.
std::string cell(const Json& node, std::size_t digits = kDigitsInATable);

/// The cell of a member, or nothing if it is absent.
std::string cell(const Json& object, std::string_view key, std::size_t digits = kDigitsInATable);

/// A member, its elements, or its members; null or none if it is absent.
const Json& member_at(const Json& object, std::string_view key);
const Json::Array& elements_at(const Json& object, std::string_view key);
const Json::Object& members_at(const Json& object, std::string_view key);

/// Adds a row with the label and the member's value, if it is there. An exact value is shown beside its decimals.
void add_fact(Table& table, std::string label, const Json& object, std::string_view key,
              std::size_t digits = kAllDigits);

/// log10 of an enclosure's upper end, for a figure; NaN where the node is absent or negative.
double plotted(const Json* node);

/// The name of a state on one side ("rows", "columns", "x" or "y"), or else its number.
using StateNames = std::function<std::string(std::size_t)>;
StateNames state_names(const Json& result, std::string_view side);

/// The value of a whole number.
inline std::size_t count_in(const Json& node) { return std::stoul(cell(node)); }

/// Adds row(0), …, row(count − 1), leaving out the middle ones if there are more than `most`.
void add_rows(Table& table, std::size_t count, std::size_t most, const std::function<Table::Row(std::size_t)>& row);

struct Column {
  std::string heading;  ///< empty in a table without a header
  std::string_view key;
  std::size_t digits = kDigitsAtAGlance;
};

/// A row for each item, as add_rows gives them.
Table listing(std::string title, const Json::Array& items, const std::vector<Column>& columns,
              std::size_t most = 1'000'000);

/// The corners of a large matrix, or the whole of a small one.
Table matrix_table(std::string title, const Json& matrix, const StateNames& rows, const StateNames& columns);

/// How many characters a text takes on a line.
std::size_t width_of(std::string_view text);

/// For each column, the width of its longest word and of its longest cell.
struct ColumnWidth {
  std::size_t word = 0;
  std::size_t whole = 0;
};
std::vector<ColumnWidth> column_widths(const Table& table);

// What a reader wants first from each command's result. It is made from the result alone.

/// The first table's title is the heading of the whole. Empty for a result that is itself a file, such as a problem.
std::vector<Table> summarize(const Json& result);

/// How many claims passed, and which did not. Empty if there are none.
std::string verdicts_in_a_sentence(const Json& result);

/// A row for each claim: its verdict, and the two sides of its tightest check.
Table verdict_table(const Json& result);

/// A row for each claim: what its tightest check compares, and where.
Table tightest_checks_table(const Json& result);

/// The "rates" of an IMF run.
Table rates_table(const Json& result);

// One command's tables. Those with nothing to show are left out.
std::vector<Table> imf_tables(const Json& result);
std::vector<Table> bridge_tables(const Json& result);
std::vector<Table> distance_tables(const Json& result);
std::vector<Table> somcot_tables(const Json& result);
std::vector<Table> audit_tables(const Json& result);

}  // namespace couplet::app
