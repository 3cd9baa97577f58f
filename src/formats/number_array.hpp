// Numbers as some source holds them, before they are matched to the states of a problem.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>

#include "src/formats/states.hpp"

namespace couplet::formats {

using Shape = std::vector<std::size_t>;
/// A row and a column.
using Position = std::array<std::uint32_t, 2>;

/// What a part of a problem can make use of, beyond finite rationals in every place.
struct Accepts {
  bool infinity = false;        ///< +∞ is a value
  bool non_finite = false;      ///< so are NaN and −∞
  bool doubles = false;         ///< see NumberArray::doubles
  bool list = false;            ///< a list of entries need not be made dense
  bool unlisted_zeros = false;  ///< a pair that a long table omits is 0, as it always is in a square matrix
  bool bare_pairs = false;      ///< a list of pairs of states, with no values, has 1 at each
  bool empty_rows = false;      ///< a state of a square matrix may have no row
};

/// What a reader is asked for. It decides between the readings of a table.
struct Wanted {
  bool vector = false;
  bool points = false;     ///< a row of coordinates for each state
  States* rows = nullptr;  ///< or the entries of a vector
  States* columns = nullptr;
  Accepts accepts{};

  [[nodiscard]] bool square() const { return rows != nullptr && rows == columns; }
};

/// A model checker's labels.
struct Labels {
  std::string place;
  std::map<std::string, std::vector<std::size_t>, std::less<>> states{};  ///< that have each label
};

struct NumberArray {
  std::string place;
  Shape shape{};
  Matrix<Rational> values{};  ///< a row for each value of the first index; 0 where not finite
  /// Beside `values`, the entries that are not finite, if such are accepted, and 0 for the rest. In place of `values`,
  /// all the entries, if doubles are accepted and each finite entry is the shortest decimal of one.
  Matrix<double> doubles{};
  /// In a matrix that is a list of entries, where each row of `values` stands, in ascending order. The rest are 0.
  std::optional<std::vector<Position>> positions{};
  std::vector<std::size_t> row_starts{};  ///< and then the number of entries before each row, and in all
  Names row_labels{};
  Names column_labels{};
  std::optional<Labels> model_labels{};  ///< that a .drn file brings
  std::string heading{};                 ///< for a refusal of its size: ' below "reward" on line 1'
  Notes notes{};

  /// The values that row i of a matrix has.
  std::span<Rational> row(std::size_t i);
  /// The column of one of those.
  [[nodiscard]] std::size_t column_of(const Rational& value) const;
  /// Moves row i to row rows[i], and the columns likewise. An empty order leaves them in place. If the shape has grown,
  /// zeros fill it.
  void arrange(const Shape& rows, const Shape& columns);
  void make_dense();
  /// How many entries a list leaves out, and the first of those.
  [[nodiscard]] std::pair<std::size_t, Shape> gaps() const;
};

/// "a single number", "a vector of 3", "a 2 by 3 matrix".
std::string describe(const Shape& shape);

/// "[1][0][2]" for entry (i, j) of the values.
std::string subscripts(const Shape& shape, std::size_t i, std::size_t j);

/// Throws LimitError unless a dense array of this shape may be allocated.
void require_room(const Shape& shape, std::string_view place);

/// The text of entry (i, j), which may be built in `scratch`. It is called from several threads.
using EntryText = std::function<std::string_view(std::size_t i, std::size_t j, std::string& scratch)>;
using EntryPlace = std::function<std::string(std::size_t i, std::size_t j)>;

/// Fills an array that has its place and its shape.
void read_entries(NumberArray& array, const Wanted& wanted, const EntryText& text, const EntryPlace& place);

/// The same for a matrix that also has its positions, in any order. The k-th goes with entry (k, 0). Two entries in one
/// position are refused, or added.
void read_list(NumberArray& array, const Wanted& wanted, const EntryText& text, const EntryPlace& place,
               bool add_repeats = false);

// The explicit files of the model checkers PRISM and Storm, of which only discrete-time Markov chains are read, and
// those of the Matrix Market.
NumberArray read_transition_file(const NamedFile& file, const Wanted& wanted);
NumberArray read_reward_file(const NamedFile& file, const Wanted& wanted);
/// Its rewards if a vector is wanted, and else its transitions.
NumberArray read_drn(const NamedFile& file, const Wanted& wanted);
NumberArray read_matrix_market(const NamedFile& file, const Wanted& wanted);
/// A .lab or a .drn file.
Labels read_label_file(const NamedFile& file, std::size_t states);

}  // namespace couplet::formats
