#include "app/report/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <ranges>

#include "app/report/report.hpp"
#include "src/formats/matrix_nodes.hpp"

namespace couplet::app {
namespace {

constexpr std::size_t kMostMatrixRows = 8;
constexpr std::size_t kMostMatrixColumns = 6;
constexpr std::size_t kMatrixWidth = 108;
constexpr std::size_t kWidthBesideDigits = 13;
constexpr std::size_t kLongestFraction = 2000;
constexpr const char* kGap = "…";

/// item(0), …, item(count − 1); or, if that saves room, the `most` first and the last ones with `gap` between them.
template <class Item, class Make>
void append_abridged(std::vector<Item>& items, std::size_t count, std::size_t most, const Make& item, const Item& gap) {
  const std::size_t head = count <= most + 1 ? count : most - most / 2;
  for (std::size_t i = 0; i < head; ++i) items.push_back(item(i));
  if (head == count) return;
  items.push_back(gap);
  for (std::size_t i = count - most / 2; i < count; ++i) items.push_back(item(i));
}

}  // namespace

std::string cell(const Json& node, std::size_t digits) {
  if (const Enclosure* x = node.enclosure()) return short_number(*x, digits);
  if (const std::string* text = node.string()) return *text;
  if (const Json::Number* number = node.number()) return number->text;
  if (const bool* truth = node.boolean()) return *truth ? "yes" : "no";
  std::vector<std::string> parts;
  if (const Json::Array* elements = node.array()) {
    for (const Json& element : *elements) parts.push_back(cell(element, digits));
  } else if (const Json::Object* members = node.members()) {
    for (const auto& [key, member] : *members) parts.push_back(key + " " + cell(member, digits));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string cell(const Json& object, std::string_view key, std::size_t digits) {
  return cell(member_at(object, key), digits);
}

const Json& member_at(const Json& object, std::string_view key) {
  static const Json none;
  const Json* member = object.find(key);
  return member != nullptr ? *member : none;
}

const Json::Array& elements_at(const Json& object, std::string_view key) {
  static const Json::Array none;
  const Json::Array* elements = member_at(object, key).array();
  return elements != nullptr ? *elements : none;
}

const Json::Object& members_at(const Json& object, std::string_view key) {
  static const Json::Object none;
  const Json::Object* members = member_at(object, key).members();
  return members != nullptr ? *members : none;
}

void add_fact(Table& table, std::string label, const Json& object, std::string_view key, std::size_t digits) {
  const Json* member = object.find(key);
  if (member == nullptr) return;
  const Enclosure* x = member->enclosure();
  if (x == nullptr) return table.rows.push_back({std::move(label), cell(*member, digits)});
  std::string value = short_number({x->lo, x->hi, {}}, std::min(digits, std::max(x->lo.size(), x->hi.size())));
  const bool worth_showing = x->exact.size() <= std::min(digits * 3, kLongestFraction) && x->exact != value;
  if (!x->exact.empty() && worth_showing) value += " = " + x->exact;
  table.rows.push_back({std::move(label), std::move(value)});
}

double plotted(const Json* node) {
  const Enclosure* x = node != nullptr ? node->enclosure() : nullptr;
  return x != nullptr ? plotted_log10(x->hi) : std::numeric_limits<double>::quiet_NaN();
}

StateNames state_names(const Json& result, std::string_view side) {
  return [&names = elements_at(member_at(result, "states"), side)](std::size_t state) {
    return state < names.size() ? cell(names[state]) : std::to_string(state);
  };
}

void add_rows(Table& table, std::size_t count, std::size_t most, const std::function<Table::Row(std::size_t)>& row) {
  append_abridged(table.rows, count, most, row, Table::Row{kGap});
}

Table listing(std::string title, const Json::Array& items, const std::vector<Column>& columns, std::size_t most) {
  Table table{.title = std::move(title)};
  for (const Column& column : columns) {
    if (!column.heading.empty()) table.header.push_back(column.heading);
  }
  add_rows(table, items.size(), most, [&](std::size_t i) {
    Table::Row row;
    for (const Column& column : columns) row.push_back(cell(items[i], column.key, column.digits));
    return row;
  });
  return table;
}

Table matrix_table(std::string title, const Json& matrix, const StateNames& rows, const StateNames& columns) {
  if (const std::string* file = matrix.string())
    return {.title = std::move(title), .lead = fmt::format("It is in {}.", *file)};
  const std::shared_ptr<const EnclosureGrid> grid = matrix.grid();
  const std::size_t height = grid->rows();
  const std::size_t width = grid->columns();
  const std::size_t digits = kMatrixWidth / std::clamp<std::size_t>(width, 1, kMostMatrixColumns) - kWidthBesideDigits;
  Table table{.title = fmt::format("{}, {} by {}", title, height, width), .header = {""}};
  append_abridged(table.header, width, kMostMatrixColumns, columns, std::string(kGap));
  add_rows(table, height, kMostMatrixRows, [&](std::size_t i) {
    Table::Row row{rows(i)};
    const auto entry = [&](std::size_t j) { return cell(grid->cell(i, j), digits); };
    append_abridged(row, width, kMostMatrixColumns, entry, std::string(kGap));
    return row;
  });
  return table;
}

// It leaves out the continuation bytes of UTF-8 and the combining accents U+0300 to U+033F.
std::size_t width_of(std::string_view text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](unsigned char c) { return (c & 0xc0) != 0x80 && c != 0xcc; }));
}

std::vector<ColumnWidth> column_widths(const Table& table) {
  std::vector<ColumnWidth> widths;
  const auto measure = [&](const Table::Row& row) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t j = 0; j < row.size(); ++j) {
      const std::string text = with_escapes(row[j]);
      widths[j].whole = std::max(widths[j].whole, width_of(text));
      for (const auto word : std::views::split(text, ' ')) {
        widths[j].word = std::max(widths[j].word, width_of({word.begin(), word.end()}));
      }
    }
  };
  measure(table.header);
  std::ranges::for_each(table.rows, measure);
  return widths;
}

}  // namespace couplet::app
