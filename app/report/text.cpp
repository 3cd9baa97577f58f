#include <fmt/format.h>

#include <algorithm>
#include <boost/nowide/utf/utf.hpp>
#include <utility>

#include "app/report/report.hpp"
#include "app/report/table.hpp"

namespace couplet::app {
namespace {

constexpr std::size_t kLineWidth = 116;
constexpr std::size_t kNarrowestColumn = 48;

bool is_control(char32_t c) {
  return c < 0x20 || (c >= 0x7f && c < 0xa0) || c == 0x61c || c == 0x200e || c == 0x200f ||
         (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

/// Ends the line with `text`, which goes on below itself where a word would pass the right margin.
void write_wrapped(std::string& out, std::string line, std::string_view text) {
  const std::size_t indent = width_of(line);
  const std::size_t margin = std::max(kLineWidth, indent + kNarrowestColumn);
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find(' ', 1));
    text.remove_prefix(word.size());
    if (word.starts_with(' ') && width_of(line) + width_of(word) > margin) {
      out.append(std::exchange(line, std::string(indent - 1, ' '))).append("\n");
    }
    line += word;
  }
  out.append(line.erase(line.find_last_not_of(' ') + 1)).append("\n");
}

void write_row(std::string& out, const Table::Row& row, const std::vector<ColumnWidth>& widths) {
  std::string line;
  for (std::size_t j = 0; j + 1 < row.size(); ++j) {
    const std::string text = with_escapes(row[j]);
    line.append("  ").append(text).append(widths[j].whole - width_of(text), ' ');
  }
  write_wrapped(out, line + "  ", with_escapes(row.back()));
}

void write_table(std::string& out, const Table& table) {
  out.append(with_escapes(table.title)).append("\n");
  if (!table.lead.empty()) write_wrapped(out, "  ", with_escapes(table.lead));
  const std::vector<ColumnWidth> widths = column_widths(table);
  if (!table.header.empty()) write_row(out, table.header, widths);
  for (const Table::Row& row : table.rows) write_row(out, row, widths);
  for (const std::string& note : table.notes) write_wrapped(out, "  ", with_escapes(note));
}

}  // namespace

std::string with_escapes(std::string_view text) {
  namespace utf = boost::nowide::utf;
  std::string shown;
  for (const char* next = text.begin(); next != text.end();) {
    const char* start = next;
    const char32_t c = utf::utf_traits<char>::decode(next, text.end());
    if (c == utf::illegal || c == utf::incomplete) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(*start));
      next = start + 1;
    } else if (is_control(c)) {
      shown += fmt::format("\\u{:04x}", static_cast<unsigned>(c));
    } else {
      shown.append(start, next);
    }
  }
  return shown;
}

std::string to_text(const Json& result) {
  const std::vector<Table> tables = summarize(result);
  if (tables.empty()) return to_json_text(result);
  std::string out;
  for (const Table& table : tables) {
    if (out.empty() || (table.has_text() && !table.is_detail)) write_table(out.append(out.empty() ? "" : "\n"), table);
  }
  return out;
}

}  // namespace couplet::app
