// The exchange format of NIST's Matrix Market: a banner, comments that start with %, the sizes, and the entries. These
// are lines "row column value", counted from 1, or in the array format the values column by column. A symmetric matrix
// lists only its lower triangle.
#include <algorithm>
#include <utility>

#include "src/formats/model_text.hpp"

namespace couplet::formats {

NumberArray read_matrix_market(const NamedFile& file, const Wanted& wanted) {
  ModelText text(file);
  text.next_line();
  const auto is = [&](std::size_t k, std::string_view choices) {
    return is_one_of(lower_case(text.words[k]), choices);
  };
  if (text.words.size() != 5 || !is(0, "%%matrixmarket") || !is(1, "matrix") || !is(2, "coordinate array") ||
      !is(3, "real double integer unsigned-integer pattern") || !is(4, "general symmetric")) {
    text.expected("%%MatrixMarket matrix, then coordinate or array, real, integer or pattern, general or symmetric");
  }
  const bool coordinates = is(2, "coordinate");
  const bool pattern = coordinates && is(3, "pattern");  // every entry that is listed is 1
  const bool symmetric = is(4, "symmetric");

  text.next_line("%");
  if (text.words.size() != (coordinates ? 3 : 2)) text.expected("the numbers of rows, columns and any entries");
  const std::size_t rows = text.state_count(text.words[0]);
  const std::size_t columns = text.state_count(text.words[1]);
  if (symmetric && rows != columns) text.expected("as many rows as columns in a symmetric matrix");
  const std::size_t all = symmetric ? rows * (rows + 1) / 2 : rows * columns;
  const std::size_t announced = coordinates ? text.whole(text.words[2]) : all;

  const auto index = [&](std::size_t word, std::size_t size) {
    const std::size_t number = text.whole(text.words[word]);
    if (number == 0 || number > size)
      text.expected(fmt::format("a {} from 1 to {}", word == 0 ? "row" : "column", size));
    return number - 1;
  };
  std::size_t found = 0;
  for (std::array<std::size_t, 2> at{}; text.next_line("%"); ++found) {
    const std::size_t words = (coordinates ? 2 : 0) + (pattern ? 0 : 1);
    if (text.words.size() != words) text.expected(coordinates ? "a row, a column and any value" : "one value");
    if (coordinates) at = {index(0, rows), index(1, columns)};
    const std::string_view value = pattern ? "1" : text.words.back();
    text.add(at[0], at[1], value);
    if (symmetric && at[0] != at[1]) text.add(at[1], at[0], value);
    if (++at[0] == rows) at = {symmetric ? at[1] + 1 : 0, at[1] + 1};
  }
  text.require_count(announced, found, "entries");
  // A graph of nearest neighbours leaves out the moves that it forbids, and a sparse matrix those that cost 0.
  const auto is_move = [&](const Position& at) { return rows != columns || at[0] != at[1]; };
  if (wanted.accepts.infinity &&
      std::cmp_less(std::ranges::count_if(text.added(), is_move), rows * columns - (rows == columns ? rows : 0))) {
    refuse(file.name, "a move that it leaves out may cost 0 or be forbidden; list every pair, with 0 or inf");
  }
  return text.matrix({rows, columns}, wanted);
}

}  // namespace couplet::formats
