#include "src/formats/table.hpp"

#include <csv.h>

#include <algorithm>
#include <ranges>

#include "src/base/limits.hpp"

namespace couplet::formats {
namespace {

bool may_be_comment(std::string_view line) { return line.starts_with('#') && !is_error_value(line); }

bool is_surely_comment(std::string_view line) {
  if (!may_be_comment(line)) return line.starts_with("```");
  return line.size() == 1 || is_blank(line[1]) || std::ranges::count(line, '"') % 2 == 1;
}

bool declares_delimiter(std::string_view line) { return line.size() == 5 && lower_case(line).starts_with("sep="); }

/// In the order that breaks a tie.
constexpr std::string_view kDelimiters = "\t;,";

/// Which of them may delimit a row, given without its quoted parts. A tab after another delimiter is padding, and
/// commas that all stand between digits are decimal marks if anything else parts the numbers.
std::array<bool, 3> delimiters_in(std::string_view row) {
  const auto has = [&](std::string_view part) { return row.find(part) != std::string_view::npos; };
  const bool tab = has("\t") && !has(",\t") && !has(";\t");
  const bool spaced_numbers = has(" ") && row.find_first_not_of("0123456789.,+-eE \"") == std::string_view::npos;
  bool comma = !tab && !has(";") && !spaced_numbers && has(",");
  for (std::size_t at = row.find(','); !comma && at != std::string_view::npos; at = row.find(',', at + 1)) {
    comma = at == 0 || at + 1 == row.size() || !is_digit(row[at - 1]) || !is_digit(row[at + 1]);
  }
  return {tab, has(";"), comma};
}

char find_delimiter(std::string_view text) {
  constexpr std::size_t kRowsSampled = 200;
  constexpr std::size_t kBytesSampled = 1 << 17;
  std::array<std::size_t, 3> votes{};
  std::array<bool, 3> last{};
  std::size_t rows = 0;
  std::size_t bytes = 0;
  std::string bare;
  bool quoted = false;
  for (Lines lines(text); const std::optional<std::string_view> whole = lines.next();) {
    if (lines.number() == 1 && declares_delimiter(*whole)) return whole->back();
    const std::string_view line = trim(*whole);
    if (!quoted && (line.empty() || is_surely_comment(line))) continue;
    for (const char c : line) {
      // A quote opens only at the start of a cell, or again right after it closed.
      const bool at_start = bare.empty() || std::string_view("\t;, \"").find(bare.back()) != std::string_view::npos;
      if (!quoted) bare += c;
      if (c == '"') quoted = !quoted && at_start;
    }
    if (quoted) continue;
    const std::array<bool, 3> found = delimiters_in(std::exchange(bare, ""));
    if (!may_be_comment(line)) last = found;
    for (std::size_t k = 0; k < votes.size(); ++k) votes.at(k) += found.at(k) ? 1 : 0;
    bytes += line.size();
    ++rows;
    if (rows == kRowsSampled || (rows > 10 && bytes > kBytesSampled)) break;
  }
  for (std::size_t k = 0; k < votes.size(); ++k) votes.at(k) = last.at(k) || 2 * votes.at(k) > rows ? votes.at(k) : 0;
  const auto* best = std::ranges::max_element(votes);
  return *best > 0 ? kDelimiters[best - votes.begin()] : ' ';
}

}  // namespace

Table::Table(std::string bytes, std::string file)
    : file_(std::move(file)), bytes_(std::make_shared<const std::string>(std::move(bytes))) {
  cut(find_delimiter(plain_text(*bytes_, file_)));
}

Table::Table(const Field& frame, Names headings) : file_(frame.place()) {
  const auto text_of = [&](const Json* node) {
    const std::optional<std::string_view> text = node == nullptr || node->is_null() ? "" : cell_text(*node);
    if (!text) frame.expected("a number or a string in each cell");
    return *text;
  };
  const Json::Array& data = frame.array();
  const std::optional<Field> index = frame.find("index");
  if (index && index->array().size() != data.size()) index->expected("a label for each row of the data");
  if (formats::is_frame(frame.node())) {
    frame.allow_keys({"columns", "index", "data", "name", "index_name"});
    const std::string_view name = text_of(frame.node().find("name"));
    const std::optional<Field> columns = frame.find("columns");
    headings.assign(columns ? 0 : 1, std::string(name.empty() ? "value" : name));
    for (std::size_t j = 0; columns && j < columns->array().size(); ++j)
      headings.emplace_back(text_of(&columns->array()[j]));
  }
  add_cell(text_of(frame.node().find("index_name")));
  for (const std::string& heading : headings) add_cell(heading);
  if (open_row_.width == 0) frame.expected("at least one column");
  if (data.empty()) frame.expected(fmt::format("rows [{}]", fmt::join(headings, ", ")));
  end_row();
  rows_.reserve(data.size() + 1);
  for (std::size_t k = 0; k < data.size(); ++k) {
    open_row_.line = k;
    add_cell(index ? text_of(&index->array()[k]) : fmt::format_int(k).c_str());
    const std::span<const Json> row = data[k].array() != nullptr ? std::span(*data[k].array()) : std::span(&data[k], 1);
    if (row.size() != headings.size()) frame.element(k).expected(fmt::format("a row [{}]", fmt::join(headings, ", ")));
    for (const Json& node : row) add_cell(text_of(&node));
    end_row();
  }
}

Table Table::cut_at(char delimiter) const {
  Table other;
  other.file_ = file_;
  other.bytes_ = bytes_;
  other.cut(delimiter);
  return other;
}

void Table::cut(char delimiter) {
  delimiter_ = delimiter;
  const std::string_view text = plain_text(*bytes_, file_);
  const auto rows = static_cast<double>(std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r')) + 1);
  const auto cells = static_cast<double>(std::ranges::count(text, delimiter)) + rows;
  // As much again is for what the readers make of each row.
  require_within(Limit::memory_bytes,
                 2 * (static_cast<double>(text.size()) + sizeof(std::size_t) * cells + 2 * sizeof(Row) * rows),
                 file_ + ": reading it");
  text_.reserve(text.size());
  cell_starts_.reserve(static_cast<std::size_t>(cells) + 2);
  rows_.reserve(static_cast<std::size_t>(rows));
  csv_parser parser{};
  csv_init(&parser, CSV_EMPTY_IS_NULL);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> release(&parser, csv_free);
  csv_set_delim(&parser, delimiter);
  if (delimiter == kWholeLines) csv_set_quote(&parser, kWholeLines);
  csv_set_blk_size(&parser, 1 << 20);
  const auto on_cell = [](void* bytes, std::size_t size, void* table) {
    Table& self = *static_cast<Table*>(table);
    if (bytes != nullptr || self.delimiter_ != ' ') self.add_cell(trim({static_cast<const char*>(bytes), size}));
  };
  const auto on_row = [](int, void* table) { static_cast<Table*>(table)->end_row(); };
  std::vector<Comment> doubtful;
  for (Lines lines(text); const std::optional<std::string_view> line = lines.next();) {
    if (open_row_.line == 0) {
      const std::string_view content = trim(*line);
      if (content.empty() || (lines.number() == 1 && declares_delimiter(*line))) continue;
      if (is_surely_comment(content)) {
        comments_.push_back({lines.number(), content.substr(1)});
        continue;
      }
      if (may_be_comment(content)) doubtful.push_back({lines.number(), content.substr(1)});
      open_row_.line = lines.number();
    }
    for (const std::string_view part : {*line, std::string_view("\n")}) {
      if (csv_parse(&parser, part.data(), part.size(), on_cell, on_row, this) != part.size()) throw std::bad_alloc();
    }
  }
  if (open_row_.line != 0) refuse(file_, "line {}: a quote is never closed; close it", open_row_.line);
  if (!doubtful.empty()) drop_comments(doubtful);
}

void Table::add_cell(std::string_view cell) {
  cell_starts_.push_back(text_.append(cell).size());
  ++open_row_.written;
  if (!cell.empty()) open_row_.width = open_row_.written;
}

void Table::end_row() {
  if (open_row_.width > 0) rows_.push_back(open_row_);
  open_row_ = {.first_cell = cell_starts_.size() - 1};
}

void Table::drop_comments(const std::vector<Comment>& doubtful) {
  const auto is_doubtful = [&](std::size_t row) {
    return std::ranges::binary_search(doubtful, line(row), {}, &Comment::line);
  };
  std::size_t model = rows() - 1;
  while (model > 0 && is_doubtful(model)) --model;
  // In a table of three columns or more, the first may hold both #news and 8.
  const auto is_like_model = [&](std::size_t row) {
    const auto agrees = [&](std::size_t j) {
      if (j == 0 && cell(row, 0).size() > 1 && is_text(cell(row, 0).substr(1)) && width(model) > 2) return true;
      return !is_text(cell(row, j)) || !rough_value(cell(model, j));
    };
    return written_width(row) == written_width(model) &&
           std::ranges::all_of(std::views::iota(0UL, width(model)), agrees);
  };
  std::vector<Row> kept;
  for (std::size_t row = 0; row < rows(); ++row) {
    if (!is_doubtful(row) || is_like_model(row) || (model == 0 && row > 0 && !is_text(cell(row, width(row) - 1)))) {
      kept.push_back(rows_[row]);
    } else {
      comments_.push_back(*std::ranges::lower_bound(doubtful, line(row), {}, &Comment::line));
    }
  }
  rows_ = std::move(kept);
  std::ranges::sort(comments_, {}, &Comment::line);
}

Names Table::cells(std::size_t row) const {
  Names all;
  for (std::size_t j = 0; j < width(row); ++j) all.emplace_back(cell(row, j));
  return all;
}

std::string Table::place(std::size_t row, std::size_t column) const {
  if (!is_frame()) return fmt::format("{}: line {}, column {}", file_, line(row), column + 1);
  return fmt::format("{}: row {}, column {}", file_, line(row), quote(cell(0, column)));
}

}  // namespace couplet::formats
