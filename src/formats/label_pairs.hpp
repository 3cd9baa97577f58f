// Records of two labels and a weight: the transitions of a log, occupancy samples, or the entries of a long table.
#pragma once

#include <unordered_map>

#include "src/formats/table.hpp"

namespace couplet::formats {

class LabelPairs {
 public:
  struct Record {
    Position labels;       ///< their codes
    std::size_t line = 0;  ///< for messages
    double weight = 1;
    std::size_t row = 0;  ///< in its table
  };

  LabelPairs(std::string place, std::string_view noun) : file(std::move(place)), line_noun(noun) {}
  explicit LabelPairs(const Table& table) : LabelPairs(table.file(), table.line_noun()) {}

  std::string file;
  std::string_view line_noun;
  std::vector<Record> records;
  Names labels;  ///< by their codes, which count them as they appear
  Notes notes;

  /// `place()` is called only for a new label.
  template <class Place>
  std::uint32_t code(std::string_view label, const Place& place) {
    const auto found = codes_.find(label);
    return found != codes_.end() ? found->second : add_label(label, place());
  }
  std::uint32_t code(const Table& table, std::size_t row, std::size_t column) {
    return code(table.cell(row, column), [&] { return table.place(row, column); });
  }
  void add(const Table& table, std::size_t row, std::size_t from, std::size_t to, double weight = 1) {
    records.push_back({{code(table, row, from), code(table, row, to)}, table.line(row), weight, row});
  }

  /// Drops the records with a label that `is_dropped`, and notes their lines with their `fate`.
  void drop(const std::function<bool(const std::string&)>& is_dropped, std::string_view fate);
  /// Drops the records labelled Total or the like, if that is no state and they hold the sums of the others.
  void drop_sums(const States& states);

  /// The two states of each record: see States::locate.
  std::vector<Position> locate(States& rows, States& columns, Naming naming);

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  std::uint32_t add_label(std::string_view label, std::string place);

  std::unordered_map<std::string, std::uint32_t, Hash, std::equal_to<>> codes_;
  Names places_;  ///< where each label first appears
};

/// A matrix from a row for each entry, if the body has that form: two labels and a number. `labels` are the columns
/// that the header says hold those. If it names none they are the two columns of words.
std::optional<NumberArray> read_long_table(const Body& body, Columns labels, const Wanted& wanted);

}  // namespace couplet::formats
