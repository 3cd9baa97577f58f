#include <algorithm>
#include <nlohmann/json.hpp>

#include "read.hpp"
#include "stop.hpp"

namespace checker {
namespace {

using Json = nlohmann::json;

std::string quoted_key(const std::string& key) { return Json(key).dump(); }

// The library's own builder rounds numbers to doubles and keeps the last of two equal keys. This one stores a number as
// its text unless it is a machine integer.
struct Builder {
  std::string name;
  Json root{};
  std::vector<Json*> open{};
  Json* slot = &root;  // where a value goes, unless an array is open

  bool add(Json value) {
    if (!open.empty() && open.back()->is_array()) slot = &open.back()->emplace_back();
    *slot = std::move(value);
    if (slot->is_structured()) open.push_back(slot);
    if (open.size() > kMaxDepth) throw Stop(malformed, name + ": nested deeper than any certificate or problem");
    return true;
  }
  bool key(const std::string& key) {
    if (open.back()->contains(key)) throw Stop(malformed, name + ": the key " + quoted_key(key) + " is repeated");
    slot = &(*open.back())[key];
    return true;
  }
  bool end_array() {
    open.pop_back();
    return true;
  }
  bool end_object() { return end_array(); }
  bool start_array(std::size_t) { return add(Json::array()); }
  bool start_object(std::size_t) { return add(Json::object()); }
  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(std::int64_t value) { return add(value); }
  bool number_unsigned(std::uint64_t value) { return add(value); }
  bool number_float(long double, const std::string& text) { return add(text); }
  bool string(const std::string& text) { return add(text); }
  bool binary(const Json::binary_t&) { return false; }
  bool parse_error(std::size_t byte, const std::string&, const Json::exception& error) {
    const bool overflow = error.id == 406;
    throw Stop(malformed, name + ": byte " + std::to_string(byte) +
                              (overflow ? ": too large for a JSON number; put it in quotes" : ": not valid JSON"));
  }
};

// The lexer refuses a number that overflows its float type, so it gets the widest.
using Lexer = nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t, std::uint64_t, long double>;

std::string list_of(std::initializer_list<std::string_view> words) {
  std::string list;
  for (const std::string_view word : words) list.append(list.empty() ? "" : ", ").append(word);
  return list;
}

}  // namespace

Field::Field(std::shared_ptr<const Json> value, std::string place)
    : value_(std::move(value)), place_(std::move(place)) {}

Field Field::parse(std::istream& input, const std::string& name) {
  Builder builder{name};
  Lexer::sax_parse(input, &builder);
  return {std::make_shared<const Json>(std::move(builder.root)), name + ": $"};
}

void Field::expect(bool holds, std::string_view what) const {
  if (!holds) throw Stop(malformed, place_ + ": expected " + std::string(what));
}

bool Field::is_array() const { return value_->is_array(); }
bool Field::is_object() const { return value_->is_object(); }
bool Field::has(const std::string& key) const { return value_->contains(key); }

void Field::allow_keys(std::initializer_list<std::string_view> keys) const {
  expect(is_object(), "an object");
  for (const auto& item : value_->items()) {
    if (std::ranges::count(keys, item.key()) == 0)
      expect(false, "no key " + quoted_key(item.key()) + ", only " + list_of(keys));
  }
}

Field Field::operator[](const std::string& key) const {
  if (!has(key)) expect(false, "an object with the key " + quoted_key(key));
  return {{value_, &value_->at(key)}, place_ + "." + key};
}

std::size_t Field::size() const {
  expect(is_array(), "an array, written inline");
  return value_->size();
}

Field Field::at(std::size_t index) const {
  expect(index < size(), "a longer array");
  return {{value_, &value_->at(index)}, place_ + "[" + std::to_string(index) + "]"};
}

bool Field::flag() const {
  expect(value_->is_boolean(), "true or false");
  return value_->get<bool>();
}

std::string Field::text() const {
  expect(value_->is_string() || value_->is_number(), "a name or a number");
  return value_->is_string() ? value_->get<std::string>() : value_->dump();
}

std::string Field::word(std::initializer_list<std::string_view> choices) const {
  std::string word = value_->is_string() ? value_->get<std::string>() : "";
  expect(std::ranges::count(choices, word) > 0, "one of " + list_of(choices));
  return word;
}

std::size_t Field::count() const {
  expect(value_->is_number_unsigned(), "an integer that is not negative");
  if (value_->get<std::size_t>() >= kMaxCount) throw past_limit("2^32 in a count or an index, at " + place_);
  return value_->get<std::size_t>();
}

long Field::integer() const {
  expect(value_->is_number_integer() && (!value_->is_number_unsigned() || value_->get<long>() >= 0),
         "an integer below 2^63 in size");
  return value_->get<long>();
}

std::vector<std::size_t> Field::counts() const {
  std::vector<std::size_t> values(size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    expect((*value_)[i].is_number_unsigned(), "integers that are not negative");
    values[i] = (*value_)[i].get<std::size_t>();
  }
  return values;
}

Literal Field::literal() const {
  std::optional<Literal> literal;
  if (value_->is_string()) literal = Literal::parse(value_->get<std::string>());
  if (value_->is_number()) literal = Literal::parse(value_->dump());
  expect(literal.has_value(), "a decimal or a fraction");
  return *std::move(literal);
}

}  // namespace checker
