// Which reader a part of a problem goes to, and the readers of JSON's own arrays.
#include <algorithm>

#include "src/formats/arrays.hpp"
#include "src/formats/npy.hpp"
#include "src/formats/table.hpp"

namespace couplet::formats {
namespace {

/// Appends the numbers of a nested array in order, and refuses one that is ragged.
void collect_leaves(const Field& field, std::span<const std::size_t> shape, std::vector<const Json*>& leaves) {
  const Json::Array& elements = field.array();
  if (elements.size() != shape.front()) field.expected(fmt::format("{} entries, as in the first", shape.front()));
  for (std::size_t i = 0; i < elements.size(); ++i) {
    if (shape.size() > 1) {
      collect_leaves(field.element(i), shape.subspan(1), leaves);
      continue;
    }
    leaves.push_back(&elements[i]);
    if (!cell_text(elements[i]) || (elements[i].boolean() == nullptr) != (leaves[0]->boolean() == nullptr)) {
      field.element(i).expected(leaves[0]->boolean() == nullptr ? "a number" : "true or false");
    }
  }
}

/// A number, or arrays nested to any depth. Booleans alone count as 0 and 1.
NumberArray read_nested_arrays(const Field& field, const Wanted& wanted) {
  NumberArray array{.place = field.place()};
  std::size_t entries = 1;
  for (const Json* node = &field.node(); node->array() != nullptr; node = &node->array()->front()) {
    entries *= array.shape.emplace_back(node->array()->size());
    if (node->array()->empty()) break;
  }
  require_room(array.shape, array.place);
  std::vector<const Json*> leaves;
  leaves.reserve(entries);
  if (!array.shape.empty()) {
    collect_leaves(field, array.shape, leaves);
  } else if (scalar_text(field.node()) != nullptr || (wanted.accepts.non_finite && field.node().is_null())) {
    leaves.push_back(&field.node());
  } else {
    field.expected("numbers, or the name of a file");
  }
  const std::size_t columns = array.shape.empty() ? 1 : entries / array.shape.front();
  read_entries(
      array, wanted, [&](std::size_t i, std::size_t j, std::string&) { return *cell_text(*leaves[i * columns + j]); },
      [&](std::size_t i, std::size_t j) { return array.place + subscripts(array.shape, i, j); });
  return array;
}

/// {"states": n, "entries": [[row, column, value], …]}.
NumberArray read_listed_entries(const Field& field, const Wanted& wanted) {
  field.allow_keys({"states", "entries"});
  const std::size_t states = field.member("states", "their number").count(1);
  require_chain_size(static_cast<double>(states), field.place());
  const Field list = field.member("entries", "[[row, column, value], ...]");
  const Json::Array& entries = list.array();
  const auto part = [&](std::size_t k, std::size_t position) -> std::string_view {
    const Json::Array* triple = entries[k].array();
    if (triple == nullptr || triple->size() != 3) list.element(k).expected("[row, column, value]");
    const std::optional<std::string_view> text = cell_text((*triple)[position]);
    if (!text) list.element(k).element(position).expected("a number");
    return *text;
  };
  const auto state = [&](std::size_t k, std::size_t position) {
    const std::optional<std::size_t> index = whole_number(part(k, position));
    if (index && *index < states) return static_cast<std::uint32_t>(*index);
    list.element(k).element(position).expected(fmt::format("a state from 0 to {}", states - 1));
  };
  NumberArray array{.place = field.place(), .shape = {states, states}, .positions = std::vector<Position>()};
  for (std::size_t k = 0; k < entries.size(); ++k) array.positions->push_back({state(k, 0), state(k, 1)});
  read_list(
      array, wanted, [&](std::size_t k, std::size_t, std::string&) { return part(k, 2); },
      [&](std::size_t k, std::size_t) { return list.element(k).place(); });
  return array;
}

/// Whether it has rows of two, and cannot be the matrix of two states.
bool is_list_of_pairs(const Json::Array* rows, const States& states) {
  if (rows == nullptr || rows->empty() || rows->front().array() == nullptr || rows->front().array()->size() != 2)
    return false;
  return rows->size() != 2 || states.count().value_or(2) != 2 || is_text(cell_text(rows->front().at(0)).value_or(""));
}

NumberArray read_tree(const Field& field, const Wanted& wanted) {
  if (wanted.accepts.bare_pairs && is_list_of_pairs(field.node().array(), *wanted.rows))
    return read_table(Table(field, {"from", "to"}), wanted);
  if (is_frame(field.node())) return read_table(Table(field), wanted);
  if (field.node().members() != nullptr && !wanted.vector) return read_listed_entries(field, wanted);
  return read_nested_arrays(field, wanted);
}

NumberArray read_source(const Field& field, const Wanted& wanted) {
  if (!field.names_file()) return read_tree(field, wanted);
  const NamedFile file = field.file();
  if (is_one_of(file.extension, ".srew .rew .rews")) return read_reward_file(file, wanted);
  if (file.extension == ".tra") return read_transition_file(file, wanted);
  if (file.extension == ".drn") return read_drn(file, wanted);
  if (file.extension == ".lab") refuse(field.place(), R"(a .lab file holds no numbers; give it as a chain's "labels")");
  if (file.extension == ".json") return read_tree(Field(read_json_file(file.path), origin_of(file.path)), wanted);
  if (file.extension == ".mtx") return read_matrix_market(file, wanted);
  return file.extension == ".npy" ? NpyFile(file).read(wanted) : read_table(Table(file), wanted);
}

}  // namespace

NumberArray read_array(const Field& field, const Wanted& wanted) {
  NumberArray array = read_source(field, wanted);
  if (!wanted.accepts.list) array.make_dense();
  if (!wanted.vector || array.shape.size() != 2 || std::min(array.shape[0], array.shape[1]) != 1) return array;
  if (array.shape[1] > 1) {
    array.values = transposed(array.values);
    array.doubles = transposed(array.doubles);
    array.row_labels = std::move(array.column_labels);
  }
  array.column_labels.clear();
  array.shape = {array.values.rows()};
  return array;
}

}  // namespace couplet::formats
