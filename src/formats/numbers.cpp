// What a word or a cell says as a number.
#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <ranges>

#include "src/base/limits.hpp"
#include "src/formats/text.hpp"

namespace couplet::formats {
namespace {

/// 5^27 < 2^63.
constexpr auto kPowersOfFive = [] {
  std::array<unsigned long, 28> powers{1};
  for (std::size_t k = 1; k < powers.size(); ++k) powers[k] = 5 * powers[k - 1];
  return powers;
}();

/// Moves leading digits from `text` to the end of `word` while it stays below 10^19, and returns how many.
int move_digits(std::string_view& text, unsigned long& word) {
  constexpr unsigned long kTenToThe18 = 1'000'000'000'000'000'000;
  int moved = 0;
  for (; moved < std::ssize(text) && is_digit(text[moved]) && word < kTenToThe18; ++moved) {
    word = 10 * word + static_cast<unsigned long>(text[moved] - '0');
  }
  text.remove_prefix(moved);
  return moved;
}

/// word / 10^places, for a positive word, with no greatest common divisor: only 2 and 5 can cancel.
void set_decimal(Rational& result, unsigned long word, int places) {
  const int twos = std::min(std::countr_zero(word), places);
  int fives = 0;
  for (word >>= twos; fives < places && word % 5 == 0; word /= 5) ++fives;
  const unsigned long odd = kPowersOfFive[places - fives];
  const int shift = places - twos;
  const bool one_word = shift <= std::countl_zero(odd);
  mpq_set_ui(gmp(result), word, one_word ? odd << shift : odd);
  if (!one_word) mpz_mul_2exp(mpq_denref(gmp(result)), mpq_denref(gmp(result)), shift);
}

std::optional<double> decimal_value(std::string_view text) {
  double value = NAN;
  if (text.starts_with('+')) text.remove_prefix(1);
  if (text.empty() || std::from_chars(text.begin(), text.end(), value).ptr != text.end()) return std::nullopt;
  return value;
}

/// From the first digit that is not 0 to the last, with any point between them.
std::string_view significant_part(std::string_view text) {
  const auto counts = [](char c) { return c >= '1' && c <= '9'; };
  text = {text.begin(), std::ranges::find_if(text, [](char c) { return c == 'e' || c == 'E'; })};
  while (!text.empty() && !counts(text.front())) text.remove_prefix(1);
  while (!text.empty() && !counts(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace

std::optional<std::size_t> whole_number(std::string_view text) {
  constexpr std::size_t kLongest = 40;
  long value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || value < 0 || text.size() > kLongest) return std::nullopt;
  if (end == text.end()) return value;
  double guess = 0;
  const auto as_double = std::from_chars(text.begin(), text.end(), guess);
  if (as_double.ec != std::errc() || as_double.ptr != text.end() || expanded_bytes(text) > 0) return std::nullopt;
  const std::optional<Rational> exact = parse_rational(text);
  if (!exact || *exact < 0 || denominator(*exact) != 1 || bit_length(*exact) > 63) return std::nullopt;
  return mpz_get_ui(mpq_numref(gmp(*exact)));
}

double expanded_bytes(std::string_view text) {
  constexpr double kBytesPerDigit = 0.42;
  constexpr double kHarmless = 100;
  double digits = 0;
  for (const char mark : {'e', 'E'}) {
    for (std::size_t at = text.find(mark); at < text.size() - 1 && !text.empty(); at = text.find(mark, at + 1)) {
      double exponent = 0;
      std::from_chars(text.begin() + at + (text[at + 1] == '+' ? 2 : 1), text.end(), exponent,
                      std::chars_format::fixed);
      if (std::abs(exponent) > kHarmless) digits += std::min(std::abs(exponent), limit(Limit::literal_digits));
    }
  }
  return kBytesPerDigit * digits;
}

double non_finite_value(std::string_view text) {
  if (!text.empty() && is_digit(text.back())) return 0;
  const bool minus = text.starts_with('-');
  const std::string word = lower_case(text.substr(text.size() > 1 && (minus || text.starts_with('+')) ? 1 : 0));
  if (word == "inf" || word == "infinity") return minus ? -HUGE_VAL : HUGE_VAL;
  constexpr std::array kMissing{"", "nan", "na", "n/a", "#n/a", "<na>", "null"};
  return std::ranges::count(kMissing, word) > 0 ? NAN : 0;
}

std::string_view plain_number(std::string_view cell, std::string& scratch) {
  if (!cell.ends_with('%') && cell.find(',') == std::string_view::npos) return cell;
  scratch = cell.ends_with('%') ? trim(cell.substr(0, cell.size() - 1)) : cell;
  std::ranges::replace(scratch, ',', '.');
  if (!decimal_value(scratch) || cell.starts_with(',') || scratch.ends_with('.')) return cell;
  return cell.ends_with('%') ? scratch.append("/100") : scratch;
}

std::optional<double> rough_value(std::string_view cell) {
  std::string scratch;
  cell = plain_number(cell, scratch);
  const std::size_t slash = cell.find('/');
  const std::optional<double> dividend = decimal_value(cell.substr(0, slash));
  const std::optional<double> divisor = slash == std::string_view::npos ? 1.0 : decimal_value(cell.substr(slash + 1));
  return dividend && divisor ? std::optional(*dividend / *divisor) : std::nullopt;
}

bool is_error_value(std::string_view text) {
  constexpr std::array kErrorValues{"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
  return text.starts_with('#') && std::ranges::any_of(kErrorValues, [&](const char* x) { return text.starts_with(x); });
}

bool is_text(std::string_view cell) {
  return !rough_value(cell) && non_finite_value(cell) == 0 && !is_error_value(cell);
}

bool read_short_decimal(std::string_view text, Rational& result) {
  if (static_cast<double>(text.size()) > kShortDecimalDigits) return false;
  const bool minus = text.starts_with('-');
  text.remove_prefix(minus ? 1 : 0);
  unsigned long word = 0;
  if (move_digits(text, word) == 0) return false;
  int places = 0;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    places = move_digits(text, word);
  }
  if (!text.empty()) {
    unsigned char exponent = 0;
    if (text.size() < 3 || (text[0] != 'e' && text[0] != 'E') || (text[1] != '-' && text[1] != '+')) return false;
    const auto [end, error] = std::from_chars(text.begin() + 2, text.end(), exponent);
    if (error != std::errc() || end != text.end()) return false;
    places += text[1] == '-' ? exponent : -exponent;
  }
  if (places < 0 || places >= std::ssize(kPowersOfFive)) return false;
  if (word == 0) {
    result = 0;
    return true;
  }
  set_decimal(result, word, places);
  if (minus) mpq_neg(gmp(result), gmp(result));
  return true;
}

std::optional<double> as_double(std::string_view text) {
  double x = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), x);
  if (error != std::errc() || end != text.end() || !std::isfinite(x)) return std::nullopt;
  // Only in scientific notation are the digits of a large double the fewest possible, as Python's are.
  std::array<char, 32> scratch;
  const std::string_view shortest(scratch.data(),
                                  std::to_chars(scratch.begin(), scratch.end(), x, std::chars_format::scientific).ptr);
  // Two decimals with the same digits that round to one double have the same exponent too.
  const auto digits = std::views::filter(is_digit);
  if (!std::ranges::equal(significant_part(text) | digits, significant_part(shortest) | digits)) return std::nullopt;
  return x;
}

}  // namespace couplet::formats
