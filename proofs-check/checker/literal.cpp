#include <cstdlib>
#include <string_view>

#include "real.hpp"
#include "stop.hpp"

namespace checker {
namespace {

// Removes one leading character if it is among `choices`.
bool take(std::string_view& rest, std::string_view choices) {
  if (rest.empty() || choices.find(rest.front()) == std::string_view::npos) return false;
  rest.remove_prefix(1);
  return true;
}

std::size_t take_digits(std::string_view& rest) {
  std::size_t count = 0;
  while (count < rest.size() && rest[count] >= '0' && rest[count] <= '9') ++count;
  rest.remove_prefix(count);
  return count;
}

// Removes an unsigned decimal and returns what stands before its exponent, or nothing if it is not one.
std::string_view take_decimal(std::string_view& rest, bool& can_expand) {
  const char* first = rest.data();
  std::size_t digits = take_digits(rest);
  if (take(rest, ".")) digits += take_digits(rest);
  const std::string_view mantissa(first, digits > 0 ? rest.data() : first);
  if (!take(rest, "eE")) return mantissa;
  take(rest, "+-");
  if (std::strtoul(std::string(rest).c_str(), nullptr, 10) > kMaxExponent) can_expand = false;  // strtoul saturates
  return take_digits(rest) > 0 ? mantissa : "";
}

mpq_class expand_decimal(const std::string& text) {
  const std::size_t e = text.find_first_of("eE");
  long power = e == std::string::npos ? 0 : std::stol(text.substr(e + 1));
  std::string digits = text.substr(0, e);
  std::erase(digits, '+');
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    power -= static_cast<long>(digits.size() - point);
  }
  mpq_class value(digits, 10);
  mpz_class scale;
  mpz_ui_pow_ui(scale.get_mpz_t(), 10, static_cast<unsigned long>(std::labs(power)));
  (power < 0 ? value.get_den() : value.get_num()) *= scale;
  value.canonicalize();
  return value;
}

}  // namespace

std::optional<Literal> Literal::parse(std::string text) {
  if (text.size() > kMaxExactBits) throw past_limit("2^26 bits in an exact number");
  Literal literal{std::move(text)};
  std::string_view rest = literal.text;
  take(rest, "+-");
  if (take_decimal(rest, literal.can_expand).empty()) return {};
  literal.is_fraction = take(rest, "/");
  if (literal.is_fraction && take_decimal(rest, literal.can_expand).find_first_not_of("0.") == std::string_view::npos)
    return {};
  return rest.empty() ? std::optional(std::move(literal)) : std::nullopt;
}

mpq_class Literal::expand() const {
  if (!can_expand) throw past_limit("100,000 in the exponent of an exact number");
  if (!is_fraction) return expand_decimal(text);
  const std::size_t slash = text.find('/');
  return expand_decimal(text.substr(0, slash)) / expand_decimal(text.substr(slash + 1));
}

}  // namespace checker
