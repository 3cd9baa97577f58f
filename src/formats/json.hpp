// The one tree in which problems come in and results go out, whether as a file or as Python objects.
// It has no floating-point node: a number is its own text, or an enclosure.
#pragma once

#include <concepts>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "src/numeric/decimal.hpp"
#include "src/numeric/matrix.hpp"

namespace couplet {

/// An array of rows that has no nodes until they are asked for: see matrix_nodes.hpp.
class EnclosureGrid;

class Json {
 public:
  /// A JSON number, as written.
  struct Number {
    std::string text;
  };
  using Array = std::vector<Json>;
  using Member = std::pair<std::string, Json>;
  /// In the order written.
  using Object = std::vector<Member>;

  /// null.
  Json() = default;
  Json(std::same_as<bool> auto value) : value_(value) {}
  template <std::integral Whole>
    requires(!std::same_as<Whole, bool>)
  Json(Whole value) : value_(Number{std::to_string(value)}) {}
  Json(Number value) : value_(std::move(value)) {}
  Json(std::string value) : value_(std::move(value)) {}
  Json(std::string_view value) : value_(std::string(value)) {}
  Json(const char* value) : value_(std::string(value)) {}
  Json(Array value) : value_(std::move(value)) {}
  Json(Object value) : value_(std::move(value)) {}
  /// Written as {"lo": …, "hi": …}, with "exact" where it is known.
  Json(Enclosure value) : value_(std::make_shared<const Enclosure>(std::move(value))) {}
  Json(std::shared_ptr<const EnclosureGrid> value) : value_(std::move(value)) {}

  /// Copies its members: add large ones with `set`.
  static Json object(std::initializer_list<Member> members = {}) { return Object(members); }

  [[nodiscard]] bool is_null() const { return std::holds_alternative<std::monostate>(value_); }
  // The value, if the node is of that kind; else null.
  [[nodiscard]] const bool* boolean() const { return std::get_if<bool>(&value_); }
  [[nodiscard]] const Number* number() const { return std::get_if<Number>(&value_); }
  [[nodiscard]] const std::string* string() const { return std::get_if<std::string>(&value_); }
  [[nodiscard]] const Array* array() const;
  [[nodiscard]] const Object* members() const { return std::get_if<Object>(&value_); }
  [[nodiscard]] const Enclosure* enclosure() const;
  /// A grid is an array too, but array() makes a node of each of its entries.
  [[nodiscard]] std::shared_ptr<const EnclosureGrid> grid() const;
  Array* array();
  Object* members() { return std::get_if<Object>(&value_); }

  /// An object's member, or null if there is none or this is no object.
  [[nodiscard]] const Json* find(std::string_view key) const;
  /// A member or an element that must be there. Throws std::out_of_range.
  [[nodiscard]] const Json& at(std::string_view key) const;
  [[nodiscard]] const Json& at(std::size_t index) const;

  /// Adds or replaces a member of an object, or of a null, which becomes one. Returns the member.
  Json& set(std::string_view key, Json value);

 private:
  std::variant<std::monostate, bool, Number, std::string, Array, Object, std::shared_ptr<const Enclosure>,
               std::shared_ptr<const EnclosureGrid>>
      value_;
};

/// The array of node(0), …, node(count − 1).
template <class Node>
Json json_array(std::size_t count, Node node) {
  Json::Array nodes;
  nodes.reserve(count);
  for (std::size_t i = 0; i < count; ++i) nodes.emplace_back(node(i));
  return nodes;
}

/// The array of node(item) for the items of a vector or a span.
template <class Node = std::identity>
Json json_list(const auto& items, Node node = {}) {
  return json_array(std::size(items), [&](std::size_t i) { return std::invoke(node, items[i]); });
}

/// The rows of node(entry) for the entries of a Matrix.
Json json_rows(const auto& matrix, const auto& node) {
  return json_array(matrix.rows(), [&](std::size_t i) { return json_list(matrix.row(i), node); });
}

/// The grid of print_outward(entry(i, j), digits). It calls `entry` from several threads, and keeps the values.
Json enclosure_rows(std::size_t rows, std::size_t columns, int digits,
                    const std::function<Real(std::size_t, std::size_t)>& entry);

/// Numbers keep their text. NaN, Infinity and -Infinity, as Python writes them, become numbers with that text.
/// Throws InputError, with `name`, the line and the column, for bad syntax, a repeated key or deep nesting.
Json parse_json(std::string_view text, std::string_view name);

/// The tree in a file, or on standard input for "-".
Json read_json_file(const std::string& path);

/// JSON text that ends in a newline. Arrays of numbers, and enclosures, stay on one line.
std::string to_json_text(const Json& root);

}  // namespace couplet
