#include "proofs-check/claims/claim.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <stdexcept>
#include <utility>

#include "src/formats/text.hpp"

namespace couplet {
namespace {

/// So many zeros are written out before an exponent takes their place.
constexpr long kMostPaddingZeros = 6;

/// Nothing unless its expansion ends.
std::optional<std::string> as_decimal(const Rational& value) {
  const Bits places = bit_length(denominator(value));
  const Rational scaled = abs(value) * power(10, static_cast<unsigned long>(places));
  if (denominator(scaled) != 1) return std::nullopt;
  std::string digits = to_string(scaled);
  const long point = std::ssize(digits) - places;  // the value is 0.digits × 10^point
  digits.erase(digits.find_last_not_of('0') + 1);
  const long count = std::ssize(digits);
  if (-point > kMostPaddingZeros || point - count > kMostPaddingZeros) {
    digits = fmt::format("{}{}{}e{}", digits.front(), count > 1 ? "." : "", digits.substr(1), point - 1);
  } else if (point <= 0) {
    digits.insert(0, "0." + std::string(static_cast<std::size_t>(-point), '0'));
  } else if (point < count) {
    digits.insert(static_cast<std::size_t>(point), ".");
  } else {
    digits.resize(static_cast<std::size_t>(point), '0');
  }
  return (value < 0 ? "-" : "") + digits;
}

constexpr std::size_t kNamesOffered = 3;

/// The fewest letters to insert, delete or replace so that `typed` is a part of `name`.
std::size_t edits_to_occur_in(std::string_view typed, std::string_view name) {
  std::vector<std::size_t> row(name.size() + 1);
  for (const char letter : typed) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = std::exchange(diagonal, row[j]) + (letter == name[j - 1] ? 0 : 1);
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return std::ranges::min(row);
}

}  // namespace

void Constant::change_to(const Rational& changed) {
  changed_from = changed == stated() ? std::nullopt : std::optional(stated());
  value = changed;
}

std::string constant_text(const Rational& value) {
  const std::string ratio = to_string(value);
  const std::optional<std::string> decimal = value == 0 ? std::nullopt : as_decimal(value);
  return decimal && decimal->size() <= ratio.size() ? *decimal : ratio;
}

std::string_view name_of(Backing backing) {
  constexpr std::array<std::string_view, 3> kBackings = {"tests", "written proof", "Coq"};
  return kBackings.at(static_cast<std::size_t>(backing));
}

const Rational& Claim::constant(std::string_view name) const {
  const auto found = std::ranges::find(constants, name, &Constant::name);
  if (found == constants.end()) throw std::out_of_range(id + " has no constant " + std::string(name));
  return found->value;
}

bool Claim::override_constants(const ConstantOverrides& overrides) {
  bool any = false;
  for (Constant& own : constants) {
    const auto found = overrides.find(id + "." + own.name);
    if (found == overrides.end()) continue;
    own.change_to(found->second);
    any = true;
  }
  return any;
}

bool Claim::is_changed() const {
  return !outside_hypotheses.empty() ||
         std::ranges::any_of(constants, [](const Constant& own) { return own.changed_from.has_value(); });
}

std::string Claim::worded(std::string_view formula) const {
  std::string words(formula);
  for (const Constant& own : constants) {
    if (words.find('$') == std::string::npos) break;
    const std::string name = "$" + own.name;
    if (own.value == 1) boost::replace_all(words, name + "·", "");
    if (own.value == 2 || own.value == 3) boost::replace_all(words, "^" + name, own.value == 2 ? "²" : "³");
    const std::string value = constant_text(own.value);
    boost::replace_all(words, name, value.find_first_of("/-e") == std::string::npos ? value : "(" + value + ")");
  }
  return words;
}

std::vector<Check> Claim::worded(std::vector<Check> checks) const {
  for (Check& check : checks) check.name = worded(check.name);
  return checks;
}

std::string Claim::text() const {
  std::string words = worded(wording);
  for (const Constant& own : constants) {
    if (!own.changed_from || wording.find("$" + own.name) != std::string::npos) continue;
    words += fmt::format("; with {} = {} ({})", own.name, constant_text(own.value), own.meaning);
  }
  return outside_hypotheses.empty() ? words : words + ", with " + outside_hypotheses;
}

std::string Claim::attribution() const {
  std::string words = source;
  for (const Constant& own : constants) {
    if (!own.changed_from) continue;
    words += fmt::format("; {} changed from {} to {}", own.name, constant_text(own.stated()), constant_text(own.value));
  }
  return outside_hypotheses.empty() ? words : words + "; outside its hypotheses";
}

Backing Claim::backing() const {
  if (is_changed()) return Backing::tests;
  if (!coq_theorem.empty()) return Backing::coq;
  return written_proof.empty() ? Backing::tests : Backing::written_proof;
}

std::vector<Claim> with_constants(std::vector<Claim> claims, const ConstantOverrides& overrides) {
  for (Claim& claim : claims) claim.override_constants(overrides);
  return claims;
}

void require_known_name(std::string_view option, const std::string& name, std::vector<std::string> known) {
  if (std::ranges::find(known, name) != known.end()) return;
  const std::string_view typed = std::string_view(name).substr(0, 100);
  std::ranges::stable_sort(known, {}, [&](const std::string& other) { return edits_to_occur_in(typed, other); });
  known.resize(std::min(known.size(), kNamesOffered));
  formats::refuse(option, "{} is not known here; the nearest names are {}, and couplet audit {} gives all",
                  formats::quote(name), fmt::join(known, ", "), setting("list"));
}

void require_known_constants(const ConstantOverrides& overrides, const std::vector<Claim>& claims,
                             std::string_view option) {
  std::vector<std::string> known;
  for (const Claim& claim : claims) {
    for (const Constant& constant : claim.constants) {
      const auto given = overrides.find(known.emplace_back(claim.id + "." + constant.name));
      if (given == overrides.end() || !constant.is_divisor || given->second > 0) continue;
      formats::refuse(option, "{} divides; give a positive value", given->first);
    }
  }
  for (const auto& [name, value] : overrides) require_known_name(option, name, known);
}

}  // namespace couplet
