// A node of a user's JSON tree that knows its place, so that every refusal can name it.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "src/formats/files.hpp"
#include "src/formats/json.hpp"
#include "src/formats/text.hpp"

namespace couplet::formats {

/// The text of a number or of a string; null for any other node.
inline const std::string* scalar_text(const Json& node) {
  return node.number() != nullptr ? &node.number()->text : node.string();
}

/// What a table would hold for a node: its text without margins, 1 or 0 for a boolean, and "null".
std::optional<std::string_view> cell_text(const Json& node);

/// Whether it is {"columns": …, "index": …, "data": …}, as a pandas DataFrame or Series becomes.
inline bool is_frame(const Json& node) { return node.find("data") != nullptr; }

/// A file that a tree names.
struct NamedFile {
  std::string path;
  std::string name;  ///< for messages
  std::string extension;
};

/// Refuses, by name, a well-known format that is not read.
NamedFile named_file(const std::string& path);

/// In lower case, with its dot.
std::string extension_of(const std::string& path);

class Field {
 public:
  Field(const Json& node, const Origin& origin, std::string key = "")
      : node_(&node), origin_(&origin), key_(std::move(key)) {}

  [[nodiscard]] const Json& node() const { return *node_; }
  /// Such as x.transition[2].
  [[nodiscard]] const std::string& key() const { return key_; }
  /// The file and the key.
  [[nodiscard]] std::string place() const;

  /// Requires an object that has no other keys than these.
  void allow_keys(std::initializer_list<std::string_view> keys) const;
  [[nodiscard]] std::optional<Field> find(std::string_view key) const;
  /// A member that must be there; `example` is a value for the refusal to suggest.
  [[nodiscard]] Field member(std::string_view key, std::string_view example) const;
  /// The field of a member already in hand.
  [[nodiscard]] Field child(std::string_view key, const Json& value) const;
  [[nodiscard]] Field element(std::size_t index) const;

  // The value, which must be of that kind.
  [[nodiscard]] const Json::Array& array() const;  ///< or the data of a frame
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] Rational rational() const;
  [[nodiscard]] std::size_t count(std::size_t least) const;
  /// The position of the value among `words`.
  [[nodiscard]] std::size_t choice(std::initializer_list<std::string_view> words) const;
  [[nodiscard]] NamedFile file() const;
  /// Whether it is a string, and no number.
  [[nodiscard]] bool names_file() const;

  /// Refuses the node as being of the wrong kind.
  [[noreturn]] void expected(std::string_view what) const;

 private:
  const Json* node_;
  const Origin* origin_;
  std::string key_;
};

}  // namespace couplet::formats
