// What the readers of PRISM's, Storm's and the Matrix Market's files share.
#pragma once

#include "src/base/execution.hpp"
#include "src/formats/number_array.hpp"

namespace couplet::formats {

/// A file of words, a line at a time, and the entries of a matrix that they give. It refuses at the current line.
class ModelText {
 public:
  explicit ModelText(const NamedFile& file)
      : file_(file.name), bytes_(read_file(file.path)), lines_(plain_text(bytes_, file_)) {
    // No entry is written in fewer than four characters.
    require_within(Limit::memory_bytes, kBytesPerEntry / 4 * static_cast<double>(bytes_.size()),
                   file_ + ": reading it");
  }
  ModelText(const ModelText&) = delete;
  ModelText& operator=(const ModelText&) = delete;

  /// Moves to the next line that holds something and does not start with `comment`. At the end there are no words.
  bool next_line(std::string_view comment = "\n") {
    throw_if_interrupted();
    line = {};
    for (std::optional<std::string_view> next; line.empty() && (next = lines_.next());) {
      if (!trim(*next).starts_with(comment)) line = trim(*next);
    }
    words = words_of(line);
    return !line.empty();
  }

  std::string_view line;
  std::vector<std::string_view> words;

  [[nodiscard]] std::string place() const { return fmt::format("{}: line {}", file_, lines_.number()); }

  [[noreturn]] void expected(std::string_view what) const {
    if (line.empty()) refuse(file_, "it ends too early; write {}", what);
    refuse(place(), "found {}; write {}", quote(line), what);
  }

  [[nodiscard]] std::size_t whole(std::string_view word) const {
    if (const std::optional<std::size_t> value = whole_number(word)) return *value;
    refuse(place(), "found {}; write a whole number, 0 or more", quote(word));
  }

  /// A number of states, within the limits.
  [[nodiscard]] std::size_t state_count(std::string_view word) const {
    if (whole(word) == 0) expected("a positive number of states");
    require_chain_size(static_cast<double>(whole(word)), place());
    return whole(word);
  }

  [[nodiscard]] std::size_t state(std::string_view word, std::size_t states) const {
    if (const std::size_t index = whole(word); index < states) return index;
    refuse(place(), "there is no state {}; number the states from 0 to {}, and use files of one model", word,
           states - 1);
  }

  /// Refuses a file that does not have the entries that it announces.
  void require_count(std::size_t announced, std::size_t found, std::string_view noun) const {
    if (found != announced) refuse(file_, "it announces {} {}, but it has {}; export it again", announced, noun, found);
  }

  /// Refuses, by name, any type of model but DTMC.
  void require_dtmc(std::string_view type) const;

  void add(std::size_t row, std::size_t column, std::string_view value) {
    if (value.starts_with('[')) refuse(place(), "this is an interval model; export a DTMC with single probabilities");
    positions_.push_back({static_cast<std::uint32_t>(row), static_cast<std::uint32_t>(column)});
    values_.emplace_back(value, lines_.number());
  }
  [[nodiscard]] const std::vector<Position>& added() const { return positions_; }

  /// The matrix of all that was added.
  NumberArray matrix(Shape shape, const Wanted& wanted, bool add_repeats = false) {
    NumberArray array{.place = file_, .shape = std::move(shape), .positions = std::move(positions_)};
    read_list(
        array, wanted, [&](std::size_t k, std::size_t, std::string&) { return values_[k].first; },
        [&](std::size_t k, std::size_t) { return fmt::format("{}: line {}", file_, values_[k].second); }, add_repeats);
    return array;
  }

 private:
  std::string file_;
  std::string bytes_;
  Lines lines_;
  std::vector<Position> positions_;
  std::vector<std::pair<std::string_view, std::size_t>> values_;  ///< with their lines
};

}  // namespace couplet::formats
