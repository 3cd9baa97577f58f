// What the parts of a problem read so far say about one set of states. The first part to give their number or their
// names fixes them, and the later ones are matched to it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "src/formats/field.hpp"

namespace couplet::formats {

/// About what a short rational takes, with its two allocations.
constexpr double kBytesPerEntry = 100;

/// Throws LimitError unless a chain may have this many states.
void require_chain_size(double states, std::string_view place);

/// The one spelling of a label: 1.0 and 1.000e+00 are 1.
std::string plain_label(std::string_view label);

/// The state of each label, if the labels only number the states in some order: from 0 as pandas does, or from 1 as
/// R does (1, 2, …, or V1, V2, …, or X1, X2, …).
std::optional<std::vector<std::size_t>> numbering(std::span<const std::string> labels);

/// Which labels may name states whose order is already fixed. The order in which words appear in a log means nothing.
enum class Naming : std::uint8_t { none, integers, words };

class States {
 public:
  States() = default;
  /// Those of a problem that is already read.
  States(std::size_t count, std::span<const std::string> names);

  [[nodiscard]] std::optional<std::size_t> count() const { return count_; }
  /// Empty if they have none.
  [[nodiscard]] const Names& names() const { return names_; }
  /// Whether they have names, and those are different whole numbers.
  [[nodiscard]] bool has_only_numerals() const;
  /// "state 2", or its name.
  [[nodiscard]] std::string describe(std::size_t state, std::string_view noun) const;
  /// Whether their names are the integers by which a table lists them, so that a bare number is a name too.
  [[nodiscard]] bool are_called_by_number() const { return called_by_number_; }
  /// The state of that name, or else the only one whose name differs just in case or as 1.0 differs from 1.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;

  /// `noun` is what `place` has `count` of: "rows", say.
  void set_count(std::size_t count, std::string_view noun, std::string_view place);
  void set_names(Names names, std::string_view place);
  /// From a number, or an array of names.
  void declare(const Field& field);
  /// Names them 1, 2, …, until better names come.
  void number_from_one(std::string_view place);

  /// The state of each of the labels, which become the names if there are none yet. Empty if there are no labels.
  std::vector<std::size_t> match(const Names& labels, std::string_view place);

  /// The state of each of some different labels, which need not cover all the states: by name, or else counted from 0.
  /// If they are neither and the states have no names, they become the names: integers in ascending order, and words in
  /// the order given. Once a part without labels has fixed an order, `naming` limits that.
  std::vector<std::size_t> locate(const Names& labels, const Names& places, Naming naming, std::string_view place,
                                  Notes& notes);

  /// A lower bound on their number, while that is unknown.
  std::size_t at_least = 0;

 private:
  /// Undoes number_from_one.
  void number_from_zero();

  std::optional<std::size_t> count_;
  std::string counted_in_;
  Names names_;
  std::string named_in_;
  bool only_numbered_ = false;
  bool called_by_number_ = false;
  std::unordered_map<std::string, std::size_t> by_name_;
  std::unordered_map<std::string, std::optional<std::size_t>> by_loose_name_;
};

}  // namespace couplet::formats
