// Storm's direct encoding: sections that start with @, and under @model, for each state,
//
//   state 3 [1.5] init "a label with spaces"
//     action 0 [0]
//       4 : 0.5
//
// where the brackets, if there are any, hold a reward for each reward model.
#include <algorithm>

#include "src/formats/model_text.hpp"

namespace couplet::formats {
namespace {

/// Reads up to @model, and returns the number of states.
std::size_t read_drn_header(ModelText& text) {
  bool typed = false;
  std::size_t states = 0;
  std::string_view section;
  while (text.next_line("//") && text.line != "@model") {
    if (text.line.starts_with("@type:")) {
      text.require_dtmc(trim(text.line.substr(text.line.find(':') + 1)));
      typed = true;
    } else if (text.line.starts_with('@')) {
      section = text.words[0];
    } else if (section == "@parameters") {
      refuse(text.place(), "this is a parametric model; give its parameters values and export it again");
    } else if (section == "@nr_states") {
      states = text.state_count(text.line);
    } else if (section.empty()) {
      break;
    }
  }
  if (!typed || states == 0 || text.line != "@model") text.expected("@type: DTMC and @nr_states, and then @model");
  return states;
}

/// What follows the first two words of the line: the text in brackets, and the rest.
std::pair<std::string_view, std::string_view> rewards_and_rest(const ModelText& text) {
  if (text.words.size() < 2) text.expected("a number or a name after the first word");
  const std::string_view rest = trim({text.words[1].end(), text.line.end()});
  if (!rest.starts_with('[')) return {{}, rest};
  const std::size_t close = rest.rfind(']', rest.find('"'));
  if (close == std::string_view::npos) text.expected("] after the rewards");
  return {trim(rest.substr(1, close - 1)), trim(rest.substr(close + 1))};
}

void add_labels(const ModelText& text, std::string_view names, std::size_t state, Labels& labels) {
  while (!names.empty()) {
    if (names.starts_with('[') || names.starts_with('!')) text.expected("any reward before the labels, and no rate");
    const std::size_t quotes = names.starts_with('"') ? 1 : 0;
    const std::size_t end = std::min(names.find_first_of(quotes == 1 ? "\"" : " \t", 1), names.size());
    if (end + quotes > names.size()) text.expected("a closing quote");
    labels.states[std::string(names.substr(quotes, end - quotes))].push_back(state);
    names = trim(names.substr(end + quotes));
  }
}

}  // namespace

/// There must be exactly one reward model, if rewards are wanted. A state has one action, whose reward is added to its
/// own.
NumberArray read_drn(const NamedFile& file, const Wanted& wanted) {
  ModelText text(file);
  const std::size_t states = read_drn_header(text);
  Labels labels{.place = file.name};
  std::size_t states_read = 0;
  std::size_t actions = 0;
  std::vector<std::size_t> paid_by_action;
  const auto add_reward = [&](std::string_view reward) {
    if (reward.find(',') != std::string_view::npos)
      refuse(text.place(), "there are several reward models; export one, or give the rewards in a file of their own");
    if (!reward.empty()) text.add(states_read - 1, 0, reward);
  };
  while (text.next_line("//")) {
    const std::size_t colon = text.line.find(':');
    if (text.words[0] == "state") {
      const auto [reward, names] = rewards_and_rest(text);
      if (text.state(text.words[1], states) != states_read) text.expected(fmt::format("state {}", states_read));
      add_labels(text, names, states_read++, labels);
      if (wanted.vector) add_reward(reward);
      actions = 0;
    } else if (states_read > 0 && text.words[0] == "action") {
      if (++actions > 1) text.require_dtmc("MDP");
      if (!wanted.vector) continue;
      const auto [reward, rest] = rewards_and_rest(text);
      if (!rest.empty()) text.expected("an action's name, any reward, and nothing else");
      add_reward(reward);
      if (rough_value(reward).value_or(0) != 0) paid_by_action.push_back(states_read - 1);
    } else if (states_read > 0 && colon != std::string_view::npos) {
      const std::size_t successor = text.state(trim(text.line.substr(0, colon)), states);
      if (!wanted.vector) text.add(states_read - 1, successor, trim(text.line.substr(colon + 1)));
    } else {
      text.expected("a state, an action, or \"successor : probability\"");
    }
  }
  if (states_read < states) text.expected(fmt::format("all {} states", states));
  if (wanted.vector && text.added().empty()) refuse(file.name, "it has no rewards; export it with its reward model");
  NumberArray array = text.matrix({states, wanted.vector ? 1 : states}, wanted, wanted.vector);
  note_each(array.notes, "state", paid_by_action, "given the reward of the action that leaves it");
  array.model_labels = std::move(labels);
  return array;
}

}  // namespace couplet::formats
