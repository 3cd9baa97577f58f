// From JSON to the structures of certificate.hpp.
#pragma once

#include <functional>
#include <initializer_list>
#include <istream>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "certificate.hpp"

namespace checker {

// Strict access to a JSON document. Numbers keep their text, and every complaint names its place.
class Field {
 public:
  // The root of the document in `input`. A repeated key is malformed.
  static Field parse(std::istream& input, const std::string& name);

  // Stops as malformed, with this field's place, unless `holds`.
  void expect(bool holds, std::string_view what) const;

  [[nodiscard]] bool is_array() const;
  [[nodiscard]] bool is_object() const;
  [[nodiscard]] bool has(const std::string& key) const;
  void allow_keys(std::initializer_list<std::string_view> keys) const;
  Field operator[](const std::string& key) const;
  // Whether the member is there, and true.
  [[nodiscard]] bool says(const std::string& key) const { return has(key) && (*this)[key].flag(); }

  // An array's length, and its elements.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] Field at(std::size_t index) const;

  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::string text() const;  // a string, or a number as it is written
  [[nodiscard]] std::string word(std::initializer_list<std::string_view> choices) const;
  [[nodiscard]] std::size_t count() const;
  [[nodiscard]] std::vector<std::size_t> counts() const;
  [[nodiscard]] long integer() const;  // of either sign, in 64 bits
  [[nodiscard]] Literal literal() const;

  // Reads each element of an array that must have this length.
  auto each(std::size_t length, const auto& read) const {
    expect(size() == length, "an array of length " + std::to_string(length));
    std::vector<std::invoke_result_t<decltype(read), Field>> values;
    values.reserve(length);
    for (std::size_t i = 0; i < length; ++i) values.push_back(std::invoke(read, at(i)));
    return values;
  }

 private:
  Field(std::shared_ptr<const nlohmann::json> value, std::string place);

  std::shared_ptr<const nlohmann::json> value_;  // shares ownership of the whole document
  std::string place_;
};

Problem read_problem(const Field& root);
Certificate read_certificate(const Field& root);
DistanceProblem read_distance_problem(const Field& root);
DistanceCertificate read_distance(const Field& root, DistanceProblem problem);

std::size_t read_state(const Field& field, std::size_t states);
mpq_class number(const Field& field);
mpq_class weight(const Field& field);  // not negative
Vector dense_law(const Field& field, std::size_t length);
Table<mpq_class> matrix(const Field& field, std::size_t rows, std::size_t columns, mpq_class (*read)(const Field&));
Claim claim(const Field& field);
std::optional<Claim> optional_claim(const Field& parent, const std::string& key);
Table<Claim> claim_table(const Field& field, std::size_t rows, std::size_t columns);

}  // namespace checker
