#include "src/formats/field.hpp"

#include <algorithm>
#include <filesystem>

#include "src/base/limits.hpp"

namespace couplet::formats {
namespace {

std::string describe_node(const Json& node) {
  if (node.number() != nullptr) return "the number " + node.number()->text.substr(0, 40);
  if (node.string() != nullptr) return quote(*node.string());
  if (node.boolean() != nullptr) return *node.boolean() ? "true" : "false";
  if (node.array() != nullptr) return fmt::format("an array of {}", node.array()->size());
  return node.is_null() ? "null" : "an object";
}

}  // namespace

std::optional<std::string_view> cell_text(const Json& node) {
  if (const std::string* text = scalar_text(node)) return trim(*text);
  if (node.boolean() != nullptr) return *node.boolean() ? "1" : "0";
  return node.is_null() ? std::optional<std::string_view>("null") : std::nullopt;
}

std::string extension_of(const std::string& path) {
  return lower_case(std::filesystem::path(path).extension().string());
}

NamedFile named_file(const std::string& path) {
  NamedFile file{path, origin_of(path).name, extension_of(path)};
  constexpr std::array<std::array<std::string_view, 3>, 6> kUnread{{
      {".gz .bz2 .xz .zst .zip .npz", "compressed", "unpack it"},
      {".xls .xlsx .xlsm .ods", "a workbook", "save the sheet as CSV"},
      {".parquet .feather .pkl .pickle .h5 .hdf5 .h5ad .rds .rda .rdata", "binary", "save it as CSV or .npy"},
      {".pexp .umb .jani .pm .prism .nm .sm", "a whole model", "export it as .tra and .lab files, or as .drn"},
      {".sta", "PRISM's list of states", "give the .tra, .lab or .srew file"},
      {".trew .rewt", "rewards on transitions", "give rewards on states"},
  }};
  for (const auto& [extensions, content, remedy] : kUnread) {
    if (!is_one_of(file.extension, extensions)) continue;
    refuse(file.name, "the format {} ({}) is not supported; {}", file.extension, content, remedy);
  }
  return file;
}

std::string Field::place() const { return key_.empty() ? origin_->name : fmt::format("{}: {}", origin_->name, key_); }

void Field::allow_keys(std::initializer_list<std::string_view> keys) const {
  if (node_->members() == nullptr)
    expected(fmt::format("an object with keys among {}", fmt::join(std::span(keys), ", ")));
  for (const auto& [key, value] : *node_->members()) {
    if (std::ranges::find(keys, key) == keys.end()) {
      refuse(place(), "the key {} is unknown here; use only {}", quote(key), fmt::join(std::span(keys), ", "));
    }
    if (node_->find(key) != &value) refuse(place(), "the key {} is repeated; keep one of the two", quote(key));
  }
}

std::optional<Field> Field::find(std::string_view key) const {
  const Json* found = node_->find(key);
  if (found == nullptr) return std::nullopt;
  return child(key, *found);
}

Field Field::child(std::string_view key, const Json& value) const {
  return {value, *origin_, fmt::format("{}{}{}", key_, key_.empty() ? "" : ".", quote_if_needed(key))};
}

Field Field::member(std::string_view key, std::string_view example) const {
  if (std::optional<Field> found = find(key)) return *found;
  if (node_->members() == nullptr) expected(fmt::format("an object with \"{}\": {}", key, example));
  refuse(place(), R"(the key "{0}" is missing; add "{0}": {1})", key, example);
}

Field Field::element(std::size_t index) const {
  return {array().at(index), *origin_, fmt::format("{}[{}]", key_, index)};
}

const Json::Array& Field::array() const {
  const Json& list = is_frame(*node_) ? node_->at("data") : *node_;
  if (list.array() == nullptr) expected("an array");
  return *list.array();
}

const std::string& Field::text() const {
  if (node_->string() == nullptr) expected("a string");
  return *node_->string();
}

bool Field::boolean() const {
  if (node_->boolean() == nullptr) expected("true or false");
  return *node_->boolean();
}

Rational Field::rational() const {
  if (scalar_text(*node_) == nullptr) expected("a number");
  return read_number(trim(*scalar_text(*node_)), [&] { return place(); });
}

std::size_t Field::count(std::size_t least) const {
  const Rational value = rational();
  if (denominator(value) != 1 || value < least) expected(fmt::format("a whole number, {} or more", least));
  require_within(Limit::operations, bit_length(value) < 1000 ? approximate(value) : HUGE_VAL, place());
  if (bit_length(value) > 62) expected("a number below 2^62");
  return mpz_get_ui(mpq_numref(gmp(value)));
}

std::size_t Field::choice(std::initializer_list<std::string_view> words) const {
  const auto* found = node_->string() != nullptr ? std::ranges::find(words, lower_case(trim(text()))) : words.end();
  if (found == words.end()) expected(fmt::format("\"{}\"", fmt::join(std::span(words), "\" or \"")));
  return found - words.begin();
}

NamedFile Field::file() const {
  if (node_->string() == nullptr || text().empty()) expected("the name of a file");
  const std::filesystem::path path = std::filesystem::path(text() == "-" ? "." : "") / origin_->folder / text();
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored)) {
    refuse(place(), "there is no file {}; give its name relative to the folder {}", quote(text()),
           quote_if_needed(origin_->folder.empty() ? "." : origin_->folder));
  }
  return named_file(path.string());
}

bool Field::names_file() const {
  return node_->string() != nullptr && non_finite_value(text()) == 0 && !parse_rational(trim(text()), place());
}

void Field::expected(std::string_view what) const {
  refuse(place(), "found {}; write {}", describe_node(*node_), what);
}

}  // namespace couplet::formats
