#include "src/formats/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "src/base/execution.hpp"
#include "src/formats/matrix_nodes.hpp"

namespace couplet {
namespace {

void write_string(std::string& out, std::string_view text) {
  const auto needs_escape = [](char c) { return c == '"' || c == '\\' || static_cast<unsigned char>(c) < 0x20; };
  out += '"';
  while (!text.empty()) {
    const auto* special = std::ranges::find_if(text, needs_escape);
    out.append(text.begin(), special);
    if (special == text.end()) break;
    out += *special >= 0x20 ? fmt::format("\\{}", *special) : fmt::format("\\u{:04x}", static_cast<int>(*special));
    text = std::string_view(special + 1, text.end());
  }
  out += '"';
}

void write_enclosure(std::string& out, const Enclosure& x) {
  out.append(R"({"lo": ")").append(x.lo).append(R"(", "hi": ")").append(x.hi);
  if (!x.exact.empty()) out.append(R"(", "exact": ")").append(x.exact);
  out.append("\"}");
}

bool is_scalar(const Json& node) {
  return !node.grid() && node.array() == nullptr && node.members() == nullptr && node.enclosure() == nullptr;
}

void start_line(std::string& out, std::size_t depth) { out.append("\n").append(depth, ' '); }

void write_node(std::string& out, const Json& node, std::size_t depth);

void write_array(std::string& out, const Json::Array& array, std::size_t depth) {
  const bool one_line = std::ranges::all_of(array, is_scalar);
  out += '[';
  for (const Json& element : array) {
    if (&element != array.data()) out += ',';
    if (!one_line) start_line(out, depth + 1);
    write_node(out, element, depth + 1);
  }
  if (!one_line) start_line(out, depth);
  out += ']';
}

/// As write_array would write its nodes, but a few rows at a time.
void write_grid(std::string& out, const EnclosureGrid& grid, std::size_t depth) {
  constexpr std::size_t kRowsAtOnce = 64;
  const ExecutionScope printing(uninterruptible());
  out += '[';
  for (std::size_t first = 0; first < grid.rows(); first += kRowsAtOnce) {
    std::vector<std::string> rows(std::min(kRowsAtOnce, grid.rows() - first));
    parallel_for(rows.size(), 1500 * static_cast<double>(grid.columns()), [&](std::size_t k) {
      if (first + k > 0) rows[k] += ',';
      start_line(rows[k], depth + 1);
      write_node(rows[k], grid.row(first + k), depth + 1);
    });
    if (first == 0)
      out.reserve(out.size() + std::ranges::max(rows, {}, &std::string::size).size() * grid.rows() * 9 / 8);
    for (const std::string& row : rows) out += row;
  }
  if (grid.rows() > 0) start_line(out, depth);
  out += ']';
}

void write_object(std::string& out, const Json::Object& object, std::size_t depth) {
  out += '{';
  for (const Json::Member& member : object) {
    if (&member != object.data()) out += ',';
    start_line(out, depth + 1);
    write_string(out, member.first);
    out += ": ";
    write_node(out, member.second, depth + 1);
  }
  if (!object.empty()) start_line(out, depth);
  out += '}';
}

void write_node(std::string& out, const Json& node, std::size_t depth) {
  if (const Enclosure* enclosure = node.enclosure()) {
    write_enclosure(out, *enclosure);
  } else if (const Json::Number* number = node.number()) {
    out += number->text;
  } else if (const std::string* string = node.string()) {
    write_string(out, *string);
  } else if (const std::shared_ptr<const EnclosureGrid> grid = node.grid()) {
    write_grid(out, *grid, depth);
  } else if (const Json::Array* array = node.array()) {
    write_array(out, *array, depth);
  } else if (const Json::Object* object = node.members()) {
    write_object(out, *object, depth);
  } else if (const bool* boolean = node.boolean()) {
    out += *boolean ? "true" : "false";
  } else {
    out += "null";
  }
}

}  // namespace

const Enclosure* Json::enclosure() const {
  const auto* shared = std::get_if<std::shared_ptr<const Enclosure>>(&value_);
  return shared != nullptr ? shared->get() : nullptr;
}

std::shared_ptr<const EnclosureGrid> Json::grid() const {
  const auto* shared = std::get_if<std::shared_ptr<const EnclosureGrid>>(&value_);
  return shared != nullptr ? *shared : nullptr;
}

const Json::Array* Json::array() const {
  const auto* shared = std::get_if<std::shared_ptr<const EnclosureGrid>>(&value_);
  return shared != nullptr ? &(*shared)->nodes() : std::get_if<Array>(&value_);
}

Json::Array* Json::array() {
  if (const std::shared_ptr<const EnclosureGrid> shared = grid()) value_ = shared->nodes();
  return std::get_if<Array>(&value_);
}

const Json* Json::find(std::string_view key) const {
  if (members() == nullptr) return nullptr;
  const auto member = std::ranges::find(*members(), key, &Member::first);
  return member != members()->end() ? &member->second : nullptr;
}

const Json& Json::at(std::string_view key) const {
  if (const Json* member = find(key)) return *member;
  throw std::out_of_range(fmt::format("no member \"{}\"", key));
}

const Json& Json::at(std::size_t index) const {
  if (array() == nullptr) throw std::out_of_range("not an array");
  return array()->at(index);
}

Json& Json::set(std::string_view key, Json value) {
  if (is_null()) value_ = Object();
  auto& object = std::get<Object>(value_);
  const auto member = std::ranges::find(object, key, &Member::first);
  if (member != object.end()) return member->second = std::move(value);
  return object.emplace_back(key, std::move(value)).second;
}

std::string to_json_text(const Json& root) {
  std::string out;
  write_node(out, root, 0);
  out += '\n';
  return out;
}

}  // namespace couplet
