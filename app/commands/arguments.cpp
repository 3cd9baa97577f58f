#include "app/commands/arguments.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/split.hpp>

#include "src/base/errors.hpp"

namespace couplet::app {
namespace {

const std::string* written_form(const Json& argument) {
  return argument.number() != nullptr ? &argument.number()->text : argument.string();
}

[[noreturn]] void refuse(const Json& argument, std::string_view wanted) {
  const std::string* text = written_form(argument);
  throw InputError(text != nullptr ? fmt::format("\"{:.60}\" will not do; give {}", *text, wanted)
                                   : fmt::format("give {}", wanted));
}

std::optional<Rational> number_in(const Json& argument) {
  const std::string* text = written_form(argument);
  return text != nullptr ? parse_rational(*text) : std::nullopt;
}

}  // namespace

std::uint64_t whole_number(const Json& argument, std::uint64_t least, std::uint64_t most) {
  const std::optional<Rational> number = number_in(argument);
  if (!number || denominator(*number) != 1 || *number < least) {
    refuse(argument, fmt::format("a whole number, {} or more", least));
  }
  if (*number > most) refuse(argument, fmt::format("a whole number, at most {}", most));
  return numerator(*number).convert_to<std::uint64_t>();
}

Json::Array elements_of(Json argument) {
  if (Json::Array* elements = argument.array()) return std::move(*elements);
  Json::Array lone;
  lone.push_back(std::move(argument));
  return lone;
}

Json::Array comma_separated(Json argument) {
  if (argument.string() == nullptr) return elements_of(std::move(argument));
  std::vector<std::string> pieces;
  boost::split(pieces, *argument.string(), [](char letter) { return letter == ','; });
  return {pieces.begin(), pieces.end()};
}

void convert(const Json& argument, bool& target) {
  if (argument.boolean() == nullptr) refuse(argument, "True or False");
  target = *argument.boolean();
}

void convert(const Json& argument, std::string& target) {
  const std::string* text = argument.string();
  if (text == nullptr || text->empty() || text->find('\0') != std::string::npos)
    refuse(argument, "a string that is not empty");
  target = *text;
}

void convert(const Json& argument, Rational& target) {
  std::optional<Rational> number = number_in(argument);
  if (!number) refuse(argument, "a number such as 0.05, 1e-6 or 19/10");
  target = std::move(*number);
}

void convert(const Json& argument, ConstantOverrides& target) {
  if (const Json::Object* members = argument.members()) {
    for (const auto& [name, value] : *members) convert(value, target[name]);
    return;
  }
  for (const Json& element : elements_of(argument)) {
    const std::string* text = element.string();
    const std::size_t sign = text != nullptr ? text->find('=') : std::string::npos;
    if (sign == std::string::npos) refuse(element, "ID.NAME=VALUE, such as somcot.lemma2.flow=9/10");
    convert(Json(text->substr(sign + 1)), target[text->substr(0, sign)]);
  }
}

}  // namespace couplet::app
