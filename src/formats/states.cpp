#include "src/formats/states.hpp"

#include <algorithm>
#include <limits>

#include "src/base/limits.hpp"

namespace couplet::formats {
namespace {

std::string loose_name(std::string_view name) {
  const std::optional<std::size_t> number = whole_number(name);
  if (number) return std::to_string(*number);
  std::string loose = lower_case(plain_label(name));
  const bool decimal =
      loose.find('.') != std::string::npos && loose.find_first_not_of("-.0123456789") == std::string::npos;
  return decimal ? loose.erase(loose.find_last_not_of('0') + 1) : loose;
}

long integer_of(std::string_view label) {
  const bool minus = label.starts_with('-');
  return (minus ? -1 : 1) * static_cast<long>(whole_number(label.substr(minus ? 1 : 0)).value());
}

}  // namespace

void require_chain_size(double states, std::string_view place) {
  const std::string what = fmt::format("{}: a chain of {:.0f} states", place, states);
  require_within(Limit::pairs, states, what);
  require_within(Limit::memory_bytes, kBytesPerEntry * states, what);
  if (states > std::numeric_limits<std::uint32_t>::max()) refuse(place, "too many states; give fewer than 2^32");
}

std::string plain_label(std::string_view label) {
  const bool as_float = label.find_first_of(".+") != std::string_view::npos && is_integer(label);
  return as_float ? std::to_string(integer_of(label)) : std::string(label);
}

std::optional<std::vector<std::size_t>> numbering(std::span<const std::string> labels) {
  if (labels.empty()) return std::nullopt;
  const bool lettered = labels[0].starts_with('V') || labels[0].starts_with('X');
  std::vector<std::size_t> numbers;
  for (const std::string_view label : labels) {
    if (lettered && !label.starts_with(labels[0][0])) return std::nullopt;
    const std::optional<std::size_t> number = whole_number(label.substr(lettered ? 1 : 0));
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  const std::size_t first = std::min<std::size_t>(std::ranges::min(numbers), 1);
  std::vector<bool> seen(numbers.size());
  for (std::size_t& number : numbers) {
    number -= first;
    if (number >= seen.size() || seen[number]) return std::nullopt;
    seen[number] = true;
  }
  return numbers;
}

States::States(std::size_t count, std::span<const std::string> names) : count_(count), counted_in_("the problem") {
  if (names.size() == count) set_names({names.begin(), names.end()}, counted_in_);
}

bool States::has_only_numerals() const {
  return !names_.empty() && by_loose_name_.size() == names_.size() &&
         std::ranges::all_of(names_, [](const std::string& name) { return whole_number(name).has_value(); });
}

std::string States::describe(std::size_t state, std::string_view noun) const {
  return fmt::format("{} {}", noun, names_.empty() ? std::to_string(state) : quote(names_[state]));
}

std::optional<std::size_t> States::find(std::string_view name) const {
  if (names_.empty()) return std::nullopt;
  if (const auto exact = by_name_.find(std::string(name)); exact != by_name_.end()) return exact->second;
  const auto loose = by_loose_name_.find(loose_name(name));
  return loose != by_loose_name_.end() ? loose->second : std::nullopt;
}

void States::set_count(std::size_t count, std::string_view noun, std::string_view place) {
  if (count_ && *count_ != count) {
    refuse(place, "its {} number {}, but there are {} states in {}; make the sizes agree", noun, count, *count_,
           counted_in_);
  }
  if (!count_) counted_in_ = place;
  count_ = count;
}

void States::set_names(Names names, std::string_view place) {
  number_from_zero();
  set_count(names.size(), "names", place);
  for (std::size_t state = 0; state < names.size(); ++state) {
    const std::string& name = names[state] = plain_label(names[state]);
    if (name.empty()) refuse(place, "state {} has an empty name; name every state or none", state);
    if (!is_utf8(name)) refuse(place, "the name {} is not UTF-8; save the file as UTF-8", quote(name));
    if (!by_name_.emplace(name, state).second) refuse(place, "two states are named {}; rename one", quote(name));
    const auto [loose, is_new] = by_loose_name_.emplace(loose_name(name), state);
    if (!is_new) loose->second.reset();
  }
  names_ = std::move(names);
  named_in_ = place;
}

void States::declare(const Field& field) {
  if (field.node().array() == nullptr && !is_frame(field.node())) {
    const std::size_t count = field.count(1);
    require_chain_size(static_cast<double>(count), field.place());
    set_count(count, "states", field.place());
    return;
  }
  if (field.array().empty()) field.expected("at least one name");
  Names names;
  for (const Json& name : field.array()) {
    if (name.is_null() || !cell_text(name)) field.element(names.size()).expected("a name");
    names.emplace_back(name.string() != nullptr ? *name.string() : *cell_text(name));
  }
  set_names(std::move(names), field.place());
}

void States::number_from_one(std::string_view place) {
  if (!names_.empty()) return;
  Names numerals(count_.value());
  for (std::size_t state = 0; state < numerals.size(); ++state) numerals[state] = std::to_string(state + 1);
  set_names(std::move(numerals), place);
  only_numbered_ = true;
}

void States::number_from_zero() {
  if (!std::exchange(only_numbered_, false)) return;
  names_.clear();
  by_name_.clear();
  by_loose_name_.clear();
}

std::vector<std::size_t> States::match(const Names& labels, std::string_view place) {
  const auto unknown = [&] { return std::ranges::find_if(labels, [&](const auto& label) { return !find(label); }); };
  if (unknown() != labels.end()) {
    if (std::optional<std::vector<std::size_t>> states = numbering(labels)) return *states;
    if (!names_.empty() && !only_numbered_) {
      if (place == named_in_)
        refuse(place, "the column {} has no row of that name; name both alike", quote(*unknown()));
      refuse(place, "{} is not a state of {}, whose first is {}; use the same names in both", quote(*unknown()),
             named_in_, quote(names_.front()));
    }
    set_names(labels, place);
  }
  std::vector<std::size_t> states;
  std::vector<bool> seen(names_.size());
  for (const std::string& label : labels) {
    states.push_back(find(label).value());
    if (seen[states.back()]) refuse(place, "the state {} appears twice; give each state once", quote(label));
    seen[states.back()] = true;
  }
  return states;
}

std::vector<std::size_t> States::locate(const Names& labels, const Names& places, Naming naming, std::string_view place,
                                        Notes& notes) {
  // The states of as many labels as have one.
  const auto read = [&](auto state_of) {
    std::vector<std::size_t> states;
    for (const std::string& label : labels) {
      const std::optional<std::size_t> state = state_of(label);
      if (!state || *state >= count_.value_or(*state + 1)) break;
      states.push_back(*state);
    }
    return states;
  };
  const auto by_name = [&] { return read([&](std::string_view name) { return find(name); }); };
  const std::vector<std::size_t> named = by_name();
  const std::vector<std::size_t> numbered = read(whole_number);
  if (named.size() == labels.size()) {
    if (numbered.size() < labels.size() || named == numbered || has_only_numerals()) return named;
    refuse(place,
           "its numbers may be names of states, or count them from 0; give the states names that are no numbers");
  }
  if (numbered.size() == labels.size() && (count_ || std::ranges::min(numbered) == 0)) {
    const std::size_t states = count_.value_or(std::ranges::max(numbered) + 1);
    require_chain_size(static_cast<double>(states), place);
    set_count(states, "states", place);
    number_from_zero();
    return numbered;
  }
  const bool integers = std::ranges::all_of(labels, is_integer);
  const bool nameless = names_.empty() || only_numbered_;
  if (nameless && (!count_ || (count_ == labels.size() && naming >= (integers ? Naming::integers : Naming::words)))) {
    require_chain_size(static_cast<double>(labels.size()), place);
    Names names = labels;
    if (integers) std::ranges::sort(names, {}, integer_of);
    notes.push_back(fmt::format("its {} labels name the states, in {} from {}", names.size(),
                                integers ? "ascending order" : "order of appearance", quote(names[0])));
    called_by_number_ = integers && (!count_ || naming == Naming::integers);
    set_names(std::move(names), place);
    return by_name();
  }
  const std::size_t unknown = std::max(named.size(), numbered.size());
  if (!names_.empty()) {
    refuse(places[unknown], "no state is named {}; use the names in {}, such as {}", quote(labels[unknown]), named_in_,
           quote(names_[0]));
  }
  refuse(places[unknown], "{} is not a state; number them from 0 to {}, or list their names in order under \"states\"",
         quote(labels[unknown]), count_.value() - 1);
}

}  // namespace couplet::formats
