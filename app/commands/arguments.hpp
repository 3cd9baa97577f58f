// An argument to a typed value. From the command line it is a string; from Python it may be any tree.
// Each conversion throws InputError with the cause and the remedy; the caller adds the parameter's name.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "src/formats/json.hpp"
#include "src/formats/outcome.hpp"

namespace couplet::app {

/// 1e6 and 4/2 are whole numbers too.
std::uint64_t whole_number(const Json& argument, std::uint64_t least, std::uint64_t most);

/// The elements of a list, or a lone value as the only one.
Json::Array elements_of(Json argument);

void convert(const Json& argument, bool& target);
void convert(const Json& argument, std::string& target);
void convert(const Json& argument, Rational& target);
/// From NAME=VALUE, a list of those, or an object.
void convert(const Json& argument, ConstantOverrides& target);

template <std::integral Whole>
void convert(const Json& argument, Whole& target) {
  target = static_cast<Whole>(whole_number(argument, 0, std::numeric_limits<Whole>::max()));
}

template <class Value>
void convert(Json argument, std::optional<Value>& target) {
  convert(std::move(argument), target.emplace());
}

/// The pieces of a string between commas; anything else as elements_of gives it.
Json::Array comma_separated(Json argument);

/// Numbers may also be given in one word, with commas between them.
template <class Value>
void convert(Json argument, std::vector<Value>& target) {
  target.clear();
  const auto split = std::integral<Value> ? comma_separated : elements_of;
  for (Json& element : split(std::move(argument))) convert(std::move(element), target.emplace_back());
}

}  // namespace couplet::app
