// The formats are those of the appendix "Explicit Model Files" in PRISM's manual and of the page "Languages" in
// Storm's.
#include <algorithm>

#include "src/formats/model_text.hpp"

namespace couplet::formats {
namespace {

/// Lines "i j p" under the type of the model. The largest state says how many there are.
std::size_t read_storm_transitions(ModelText& text) {
  if (lower_case(text.words[0]) == "states") text.expected("PRISM's or Storm's format: this one is MRMC's");
  text.require_dtmc(text.line);
  std::size_t states = 0;
  while (text.next_line("#")) {
    if (text.words.size() != 3) text.expected("a state, its successor and the probability");
    const std::size_t from = text.whole(text.words[0]);
    const std::size_t to = text.whole(text.words[1]);
    if (std::max(from, to) >= states) {
      states = std::max(from, to) + 1;
      require_chain_size(static_cast<double>(states), text.place());
    }
    text.add(from, to, text.words[2]);
  }
  if (states == 0) text.expected("at least one transition");
  return states;
}

/// One line, "i j p" or in row form "i p:j p:j …", either perhaps with an action. Returns whether it has one.
bool read_prism_line(ModelText& text, std::size_t states) {
  const std::vector<std::string_view>& words = text.words;
  const std::size_t from = text.state(words[0], states);
  const auto add = [&](std::string_view successor, std::string_view probability) {
    if (probability.starts_with('-') && rough_value(probability) != 0)
      text.expected("a probability that is not negative");
    text.add(from, text.state(successor, states), probability);
  };
  std::size_t used = 1;
  for (; used < words.size() && words[used].find(':') != std::string_view::npos; ++used) {
    const std::string_view rest = words[used].substr(words[used].find(':') + 1);
    add(rest.substr(0, rest.find(':')), words[used].substr(0, words[used].find(':')));
  }
  if (used == 1 && words.size() >= 3) {
    add(words[1], words[2]);
    used = 3;
  }
  if (used < words.size() && (used + 1 < words.size() || is_digit(words[used][0])))
    text.expected("a state, its successor and the probability");
  return used < words.size();
}

/// Under the numbers of states and of transitions. An MDP has the number of choices between the two.
std::size_t read_prism_transitions(ModelText& text, Notes& notes) {
  if (text.words.size() == 3 && whole_number(text.words[2]) && text.words[0] != "0") text.require_dtmc("MDP");
  if (text.words.size() == 4 && whole_number(text.words[3])) text.require_dtmc("POMDP");
  if (text.words.size() != 2) text.expected("\"dtmc\", or the numbers of states and of transitions, first");
  const std::size_t states = text.state_count(text.words[0]);
  const std::size_t announced = text.whole(text.words[1]);
  bool has_actions = false;
  while (text.next_line("#")) has_actions = read_prism_line(text, states) || has_actions;
  if (has_actions) notes.emplace_back("the names of its actions were skipped");
  text.require_count(announced, text.added().size(), "transitions");
  return states;
}

/// A state with no transition stays put, as it does in PRISM and Storm.
void fill_deadlocks(ModelText& text, std::size_t states, Notes& notes) {
  std::vector<bool> is_left(states);
  for (const Position& move : text.added()) is_left[move[0]] = true;
  std::vector<std::size_t> deadlocks;
  for (std::size_t state = 0; state < states; ++state) {
    if (!is_left[state]) text.add(deadlocks.emplace_back(state), state, "1");
  }
  note_each(notes, "state", deadlocks, "given a self-loop, for want of any transition");
}

/// Older PRISM files do not say their type, and the rates of a CTMC must not be scaled into probabilities.
void require_no_rates(NumberArray& matrix) {
  constexpr double kRoughly = 0.01;
  for (std::size_t i = 0; i < matrix.shape[0]; ++i) {
    double total = 0;
    for (const Rational& mass : matrix.row(i)) total += mass > 1'000'000'000 ? HUGE_VAL : approximate(mass);
    if (total == 0 || std::abs(total - 1) < kRoughly) continue;
    refuse(matrix.place,
           "row {} sums to {:.6g}, not 1; these may be the rates of a continuous-time model (a CTMC), so export "
           "a DTMC, or if they are weights add the first line \"# Transitions (DTMC)\"",
           i, total);
  }
}

/// The names between #DECLARATION and #END, then lines "state name name …".
void read_storm_labels(ModelText& text, std::size_t states, Labels& labels) {
  while (text.next_line() && text.line != "#END") {
    for (const std::string_view name : text.words) labels.states[std::string(name)];
  }
  if (text.words.empty()) text.expected("#END after the names of the labels");
  while (text.next_line("#")) {
    const std::size_t state = text.state(text.words[0], states);
    for (const std::string_view name : std::span(text.words).subspan(1)) {
      const auto label = labels.states.find(name);
      if (label == labels.states.end()) refuse(text.place(), "the label {} is not declared; declare it", quote(name));
      label->second.push_back(state);
    }
  }
}

/// A line 0="init" 1="deadlock" …, then lines "state: number number …".
void read_prism_labels(ModelText& text, std::size_t states, Labels& labels) {
  constexpr std::string_view kFirstLine = R"(#DECLARATION, or the labels as 0="init" 1="deadlock")";
  if (text.words.empty()) text.expected(kFirstLine);
  std::map<std::size_t, std::vector<std::size_t>*> by_number;
  for (const std::string_view word : text.words) {
    const std::size_t equals = word.find("=\"");
    if (equals == std::string_view::npos || word.size() < equals + 4 || !word.ends_with('"')) text.expected(kFirstLine);
    const std::string name(word.substr(equals + 2, word.size() - equals - 3));
    if (!by_number.emplace(text.whole(word.substr(0, equals)), &labels.states[name]).second)
      text.expected("a different number for each label");
  }
  while (text.next_line("#")) {
    const std::size_t colon = text.line.find(':');
    if (colon == std::string_view::npos) text.expected("a state, a colon and the numbers of its labels");
    const std::size_t state = text.state(trim(text.line.substr(0, colon)), states);
    for (const std::string_view word : words_of(text.line.substr(colon + 1))) {
      const auto label = by_number.find(text.whole(word));
      if (label == by_number.end()) refuse(text.place(), "the label {} is not declared; declare it", quote(word));
      label->second->push_back(state);
    }
  }
}

/// Whether a file of rewards starts as PRISM's do, with the numbers of states and of the lines that follow. Storm's
/// start with a state and its reward, which hardly bound all the later states and count them too.
bool has_reward_header(const NamedFile& file, std::size_t states) {
  ModelText text(file);
  while (text.next_line() && text.line.starts_with('#')) {
    if (text.line.starts_with("# State rewards")) return true;
  }
  if (text.words.size() != 2) return true;
  const std::size_t first = text.whole(text.words[0]);
  const std::optional<std::size_t> second = whole_number(text.words[1]);
  std::size_t lines = 0;
  for (; first < states && text.next_line("#"); ++lines) {
    if (text.whole(text.words[0]) >= first) return false;
  }
  return first >= states || (first > 0 && second == lines);
}

}  // namespace

void ModelText::require_dtmc(std::string_view type) const {
  const std::string name = lower_case(type);
  if (name == "dtmc") return;
  if (name == "mdp")
    refuse(place(), "this is an MDP (a Markov decision process); fix a policy and export the DTMC that it induces");
  if (name == "ctmc" || name == "ma" || name == "markov automaton") {
    refuse(place(), "this is a continuous-time model ({}); export its embedded or uniformised DTMC",
           name == "ctmc" ? "a CTMC" : "a Markov automaton");
  }
  refuse(place(), "the type of this model is {}; export a DTMC, a discrete-time Markov chain", quote(type));
}

NumberArray read_transition_file(const NamedFile& file, const Wanted& wanted) {
  constexpr std::string_view kTypeComment = "# Transitions (";
  ModelText text(file);
  bool typed = false;
  while (text.next_line() && text.line.starts_with('#')) {
    if (!text.line.starts_with(kTypeComment)) continue;
    typed = true;
    text.require_dtmc(text.line.substr(kTypeComment.size(), text.line.find(')') - kTypeComment.size()));
  }
  if (text.words.empty()) text.expected("the transitions of a DTMC");
  const bool of_prism = is_digit(text.line[0]);
  Notes notes;
  const std::size_t states = of_prism ? read_prism_transitions(text, notes) : read_storm_transitions(text);
  if (wanted.square() && !wanted.accepts.empty_rows) fill_deadlocks(text, states, notes);
  NumberArray matrix = text.matrix({states, states}, wanted, of_prism);  // Two actions may lead to one successor.
  if (of_prism && !typed) require_no_rates(matrix);
  matrix.notes = std::move(notes);
  return matrix;
}

Labels read_label_file(const NamedFile& file, std::size_t states) {
  if (file.extension == ".drn") {
    NumberArray model = read_drn(file, {});
    if (model.shape[0] == states) return std::move(model.model_labels.value());
    refuse(file.name, "it has {} states, but the chain has {}; use files of one model", model.shape[0], states);
  }
  ModelText text(file);
  Labels labels{.place = file.name};
  while (text.next_line() && text.line.starts_with('#') && text.line != "#DECLARATION") {
  }
  (text.line == "#DECLARATION" ? read_storm_labels : read_prism_labels)(text, states, labels);
  return labels;
}

/// Lines "state reward" for the rewards that are not 0.
NumberArray read_reward_file(const NamedFile& file, const Wanted& wanted) {
  ModelText text(file);
  const auto next_pair = [&] {
    if (text.next_line("#") && text.words.size() != 2) text.expected("a state and its reward, and nothing else");
    return !text.words.empty();
  };
  if (!next_pair()) text.expected("the number of states and the number of rewards");
  std::optional<std::size_t> states = wanted.rows != nullptr ? wanted.rows->count() : std::nullopt;
  std::optional<std::size_t> announced;
  if (!states || has_reward_header(file, *states)) {
    states = text.state_count(text.words[0]);
    announced = text.whole(text.words[1]);
    next_pair();
  }
  for (; !text.words.empty(); next_pair()) text.add(text.state(text.words[0], *states), 0, text.words[1]);
  if (announced) text.require_count(*announced, text.added().size(), "rewards");
  return text.matrix({*states, 1}, wanted);
}

}  // namespace couplet::formats
