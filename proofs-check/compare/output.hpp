// Another program's output, read into the quantities that can be graded.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/formats/arrays.hpp"

namespace couplet::compare {

using formats::ExpectedArray;
using formats::Field;
using Keys = std::initializer_list<std::string_view>;
using Sizes = std::vector<std::size_t>;

/// In another program's output NaN and the infinities are values, not errors.
struct ForeignNumber {
  enum class Kind : std::uint8_t { finite, nan, plus_infinity, minus_infinity };
  Kind kind = Kind::finite;
  Rational value;  ///< 0 unless finite
};

/// Where an output says that a true value lies. They are equal for an exact value, and crossed if it contradicts
/// itself.
struct Ends {
  Rational lo;
  Rational hi;
};

enum class Nature : std::uint8_t {
  plain,
  mass,        ///< never negative
  divergence,  ///< may be far smaller than the terms that it is summed from
  bracket,     ///< an interval that need only hold the truth, however wide it is
  defect,      ///< truly 0, and measured against a mass of 1
};

/// A number or an array of them.
struct Quantity {
  std::string key;
  Sizes shape{};
  std::vector<ForeignNumber> entries{};     ///< the last index runs fastest; of an enclosure, its midpoint
  std::vector<std::optional<Ends>> ends{};  ///< empty, unless an entry is an enclosure
  std::optional<std::size_t> k{};           ///< of its iterate or checkpoint
  Nature nature = Nature::plain;
  Rational unit = 1;           ///< the default atol is in this unit
  bool is_self_check = false;  ///< it is held against the output itself, and so shows no correct digit

  /// Such as "kl at k = 3", and "coupling[0][2] at k = 3".
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::string name(std::size_t entry) const;
  [[nodiscard]] bool is_finite() const;
  /// The sum of `count` entries from `first` on.
  [[nodiscard]] Rational total(std::size_t first, std::size_t count) const;
  [[nodiscard]] bool states_exact_value() const;
  /// Whether every entry is a float32, widened or printed to its own digits.
  [[nodiscard]] bool is_float32() const;
};

/// An element of "iterates" or "checkpoints".
struct Stage {
  Field field;
  std::size_t k;
};

class Output {
 public:
  /// A tree that is no object stands for the value of `lone_key`. Both must outlive this.
  Output(const Json& tree, const Origin& origin, std::string_view lone_key);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  [[nodiscard]] const Field& root() const { return root_; }

  /// Refuses any other key, since a misspelt one would go ungraded. Those of `ungraded` that it has are listed.
  void allow_keys(const Field& object, Keys keys, Keys ungraded = {}) const;
  void list_as_ungraded(const Field& field) const;
  /// Each once, as in "iterates[].bounds".
  [[nodiscard]] const std::vector<std::string>& ungraded() const { return ungraded_; }
  /// What was skipped or dropped in the tables read so far.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

  // Each fills in the numbers of a quantity that has only its key, and how it is to be graded.

  /// The array as it is.
  [[nodiscard]] Quantity read_any(const Field& field, Quantity quantity, const ExpectedArray& expected = {}) const;
  /// The member with that key, if it is there. It must have the expected shape, or that shape with neighbouring axes
  /// joined. A matrix may also have its two sizes swapped, and then keeps its own shape. An array with a further first
  /// axis of size 2 holds the lower and the upper ends, as doubles.
  [[nodiscard]] std::optional<Quantity> read(const Field& object, Quantity quantity,
                                             const ExpectedArray& expected = {}) const;
  /// The member as `count` such matrices: a list of them, each of which may be a file, or one array.
  [[nodiscard]] Quantity read_matrices(const Field& list, Quantity all, std::size_t count,
                                       const ExpectedArray& each) const;

  /// The elements of a list of objects. One without a "k" is numbered by its place, if `counts_from_zero`.
  [[nodiscard]] std::vector<Stage> stages(std::string_view key, bool counts_from_zero) const;

  /// The option if it was given, or else the output's own member.
  [[nodiscard]] std::optional<std::uint64_t> setting(std::optional<std::uint64_t> option, std::string_view key) const;

 private:
  [[nodiscard]] Quantity read_field(const Field& field, Quantity quantity, const ExpectedArray& expected) const;

  const Origin& origin_;
  Json wrapped_;
  Field root_;
  mutable std::vector<std::string> ungraded_;
  mutable std::vector<std::string> notes_;
};

}  // namespace couplet::compare
