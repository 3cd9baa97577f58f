#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "proofs-check/claims/claim.hpp"
#include "src/formats/text.hpp"

namespace couplet {
namespace {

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
