// What all the readers do with text: cut it up, read numbers from it, and quote it in a refusal.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "src/base/errors.hpp"
#include "src/numeric/rational.hpp"

namespace couplet::formats {

/// Throws InputError("place: message"), where the message gives the cause and then, after a semicolon, the remedy.
template <class... Arguments>
[[noreturn]] void refuse(std::string_view place, fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  throw InputError(fmt::format("{}: {}", place, fmt::format(message, std::forward<Arguments>(arguments)...)));
}

/// For the adjustments: a sentence for each thing that was skipped, dropped, filled in or guessed.
using Notes = std::vector<std::string>;

using Names = std::vector<std::string>;

/// Notes "line 3 was skipped", or "lines 3, 4, 9 were skipped", if there are any. A long list ends in "and 12 more".
template <class Item>
void note_each(Notes& notes, std::string_view noun, const std::vector<Item>& items, std::string_view fate) {
  constexpr std::size_t kMostShown = 10;
  if (items.size() == 1) notes.push_back(fmt::format("{} {} was {}", noun, items[0], fate));
  if (items.size() <= 1) return;
  const std::size_t shown = std::min(items.size(), kMostShown);
  notes.push_back(fmt::format("{}s {}{} were {}", noun, fmt::join(std::span(items).first(shown), ", "),
                              shown < items.size() ? fmt::format(" and {} more", items.size() - shown) : "", fate));
}

/// A user's text in quotes, shortened, and escaped so that it stays on one line.
std::string quote(std::string_view text);

/// A file's name for messages: quoted only if it holds something unprintable.
std::string quote_if_needed(std::string_view path);

/// x to nine digits, for messages.
std::string roughly(const Rational& x);

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_blank(char c) { return c == ' ' || c == '\t'; }
bool is_utf8(std::string_view text);
std::string lower_case(std::string_view text);

inline std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> words_of(std::string_view text);

/// Whether `word` is among the `choices`, which blanks part.
inline bool is_one_of(std::string_view word, std::string_view choices) {
  return std::ranges::count(words_of(choices), word) > 0;
}

/// The lines of a text, which may end in LF, CRLF or CR.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}
  std::optional<std::string_view> next();
  /// Of the last line returned, counting from 1.
  [[nodiscard]] std::size_t number() const { return number_; }

 private:
  std::string_view rest_;
  std::size_t number_ = 0;
};

/// The text without its byte-order mark. Refuses binary data and UTF-16.
std::string_view plain_text(std::string_view bytes, std::string_view file);

/// The value of 3, 3.0 or 3e0, if it is a whole number from 0 to 2^63.
std::optional<std::size_t> whole_number(std::string_view text);

/// Whether it is 3, -3 or 3.0.
inline bool is_integer(std::string_view text) {
  return whole_number(text.substr(text.starts_with('-') ? 1 : 0)).has_value();
}

/// NaN for "nan", "NA", nothing and their other spellings, ±∞ for those of "inf", and 0 for any other text.
double non_finite_value(std::string_view text);
inline bool is_missing(std::string_view text) { return std::isnan(non_finite_value(text)); }

/// A cell as parse_rational takes it: 0,5 becomes 0.5, and 5% becomes 5/100. It may be built in `scratch`.
std::string_view plain_number(std::string_view cell, std::string& scratch);

/// The number in a cell, as a guess. It is NaN past the range of a double.
std::optional<double> rough_value(std::string_view cell);

/// A spreadsheet's #DIV/0! and the like, which stand for numbers.
bool is_error_value(std::string_view text);

/// Neither empty, nor a number, nor a stand-in for one such as NaN.
bool is_text(std::string_view cell);

/// No short decimal has more digits than this, or a larger exponent.
constexpr double kShortDecimalDigits = 32;

/// Nearly every number in a large file is an integer or a printed double. If `text` is a decimal of at most 19
/// significant digits and 27 places, this sets `result` as parse_rational would, but in machine words.
bool read_short_decimal(std::string_view text, Rational& result);

/// The double whose shortest decimal has the value of `text`, if there is one.
std::optional<double> as_double(std::string_view text);

/// About how many bytes the exponent of a literal such as 1e-9999 takes once it is expanded.
double expanded_bytes(std::string_view text);

/// parse_rational, or a refusal at `place()`, which is called only then.
template <class Place>
Rational read_number(std::string_view text, const Place& place) {
  try {
    if (std::optional<Rational> value = parse_rational(text)) return std::move(*value);
  } catch (const LimitError& error) {
    throw LimitError(fmt::format("{}: {}", place(), error.what()));
  }
  if (text.empty()) refuse(place(), "the value is missing; write a number, 0 if that is meant");
  refuse(place(), "{} is not a finite number; write a decimal such as 0.25 or a fraction such as 1/4", quote(text));
}

}  // namespace couplet::formats
