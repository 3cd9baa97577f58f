#include "src/formats/chain_reader.hpp"

#include <algorithm>
#include <ranges>

namespace couplet::formats {
namespace {

/// The entries of a row that are not 0, moved out.
SparseLaw take_row(NumberArray& matrix, std::size_t i) {
  SparseLaw atoms;
  if (matrix.positions) atoms.reserve(matrix.row(i).size());
  for (Rational& mass : matrix.row(i)) {
    if (!mass.is_zero()) atoms.push_back({matrix.column_of(mass), std::move(mass)});
  }
  return atoms;
}

}  // namespace

ChainReader::ChainReader(Field field, Reading& reading) : field_(std::move(field)) {
  field_.allow_keys(
      {"transition", "observed", "states", "start", "labels", "absorbing", "support", "empirical", "visits"});
  if (const auto states = field_.find("states")) states_.declare(*states);
  const std::optional<Field> observed = field_.find("observed");
  if (observed && field_.find("transition")) {
    refuse(field_.place(), R"(it has both "transition" and "observed"; keep one of the two)");
  }
  if (const auto empirical = field_.find("empirical")) chain_.empirical = empirical->boolean();
  const bool of_frequencies = chain_.empirical && field_.find("transition");
  const std::optional<Field> support = field_.find("support");
  if (support && !of_frequencies && !observed)
    refuse(support->place(), R"(it is only for "observed" or an empirical "transition"; remove it)");
  if (const auto visits = field_.find("visits"); visits && !of_frequencies)
    refuse(visits->place(), R"(it is only for an empirical "transition"; remove it)");
  if (observed) {
    log_ = read_log(*observed);
    states_.at_least = log_->least_states();
  } else if (field_.find("transition") || field_.find("absorbing") || !states_.count()) {
    read_transition(field_.member("transition", R"(a matrix, or give "observed" or "states")"), reading);
  }
  if (support)
    support_ = read_matrix(*support, states_, states_, reading, {.list = true, .bare_pairs = true, .empty_rows = true});
}

void ChainReader::read_transition(const Field& field, Reading& reading) {
  const bool empty_rows = chain_.empirical || field_.find("absorbing");
  NumberArray matrix = read_matrix(field, states_, states_, reading, {.list = true, .empty_rows = empty_rows});
  labels_ = std::move(matrix.model_labels);
  rows_place_ = matrix.place;
  read_absorbing();
  make_stochastic(matrix, states_, field.key(), reading,
                  [&](std::size_t x) { return chain_.empirical || absorbing_[x]; });
  for (std::size_t x = 0; x < count(); ++x) chain_.rows.push_back(take_row(matrix, x));
  if (const auto visits = field_.find("visits")) read_visits(*visits);
  make_absorbing();
}

void ChainReader::read_visits(const Field& field) {
  if (field.array().size() != count()) field.expected(fmt::format("a count for each of the {} states", count()));
  for (std::size_t x = 0; x < count(); ++x) {
    const std::optional<std::size_t> visits = whole_number(cell_text(field.array()[x]).value_or(""));
    const auto is_whole = [&](const Atom& atom) { return denominator(atom.mass * visits.value()) == 1; };
    if (!visits || (*visits > 0 && chain_.rows[x].empty() && !absorbing_[x]) ||
        !std::ranges::all_of(chain_.rows[x], is_whole)) {
      field.element(x).expected("the number of departures whose frequencies are that state's row");
    }
    chain_.visits.push_back(*visits);
  }
}

void ChainReader::count_transitions(const Field& field, Reading& reading) {
  const std::optional<Field> start = field_.find("start");
  may_have_more_states_ = !states_.count();
  const std::vector<Count> counts = log_->count(states_, start ? cell_text(start->node()).value_or("") : "");
  reading.note(field, log_->notes);
  rows_place_ = log_->file;
  log_.reset();
  chain_.empirical = true;
  chain_.rows.resize(count());
  chain_.visits.resize(count());
  for (const auto& [move, times] : counts) chain_.visits[move[0]] += times;
  for (const auto& [move, times] : counts)
    chain_.rows[move[0]].push_back({move[1], fraction(times, chain_.visits[move[0]])});
  read_absorbing();
  make_absorbing();
}

void ChainReader::read_absorbing() {
  absorbing_.resize(count());
  const std::optional<Field> list = field_.find("absorbing");
  for (std::size_t k = 0; list && k < list->array().size(); ++k) absorbing_[read_state(list->element(k))] = true;
}

void ChainReader::make_absorbing() {
  for (std::size_t x = 0; x < count(); ++x) {
    if (!absorbing_[x]) continue;
    for (const Atom& atom : chain_.rows[x]) {
      if (atom.state == x) continue;
      refuse(field_.member("absorbing", "").place(), "{} moves to {} in {}; list only states that stay put",
             states_.describe(x, "state"), states_.describe(atom.state, "state"), rows_place_);
    }
    chain_.rows[x] = {{x, 1}};
    if (!chain_.visits.empty()) chain_.visits[x] = 0;
  }
}

void ChainReader::take_support() {
  for (std::size_t x = 0; x < count(); ++x) {
    std::vector<std::size_t>& possible = chain_.support.emplace_back();
    for (const Atom& atom : absorbing_[x] ? chain_.rows[x] : take_row(*support_, x)) possible.push_back(atom.state);
    for (const Atom& atom : chain_.rows[x]) {
      if (std::ranges::binary_search(possible, atom.state)) continue;
      refuse(support_->place, "it rules out the move from {} to {}, which {} has; correct one of the two",
             states_.describe(x, "state"), states_.describe(atom.state, "state"), rows_place_);
    }
    if (possible.empty()) {
      refuse(support_->place, R"({} is all zeros; allow that state a successor, or list it under "absorbing")",
             states_.describe(x, "row"));
    }
  }
}

/// They join those of a .drn file, and replace any of the same name.
void ChainReader::read_labels(const Field& field, Reading& reading) {
  Labels given{.place = field.place()};
  if (field.node().string() != nullptr) {
    given = read_label_file(field.file(), count());
  } else if (field.node().members() == nullptr) {
    field.expected(R"(the name of a .lab file, or {"label": [states]})");
  } else {
    for (const auto& [name, listed] : *field.node().members()) {
      const Field list = field.child(name, listed);
      std::vector<std::size_t>& states = given.states[name];
      for (std::size_t k = 0; k < list.array().size(); ++k) {
        if (list.array()[k].boolean() != nullptr)
          list.element(k).expected("the states that have the label, not a mask");
        states.push_back(read_state(list.element(k)));
      }
    }
  }
  if (labels_) {
    for (auto& [name, states] : labels_->states) {
      std::vector<std::size_t>& kept = given.states.try_emplace(name, states).first->second;
      if (name == "init" && kept.empty()) kept = states;
      if (kept != states)
        reading.note(field, {fmt::format("its label {} replaces that of {}", quote(name), labels_->place)});
    }
  }
  labels_ = std::move(given);
}

std::size_t ChainReader::read_state(const Field& field) const {
  const std::string* text = scalar_text(field.node());
  const std::optional<std::size_t> named = text != nullptr ? states_.find(*text) : std::nullopt;
  const std::size_t number = text != nullptr ? whole_number(*text).value_or(count()) : count();
  if (named && number < count() && number != *named && field.node().number() != nullptr &&
      !states_.are_called_by_number()) {
    refuse(field.place(),
           "{0} may be the state named {0} or, counting from 0, the one named {1}; write the name in quotes", number,
           quote(states_.names()[number]));
  }
  if (named) return *named;
  if (number < count() && !states_.are_called_by_number()) return number;
  if (states_.are_called_by_number()) field.expected("a state of " + rows_place_ + ", such as " + states_.names()[0]);
  field.expected(fmt::format("a state from 0 to {}{}", count() - 1,
                             states_.names().empty() ? "" : ", or a name such as " + quote(states_.names()[0])));
}

SparseLaw ChainReader::read_start(Reading& reading) {
  if (const auto start = field_.find("start")) {
    const std::string* text = start->node().string();
    const bool is_file =
        text != nullptr && !states_.find(*text) && !whole_number(*text) && text->find('.') != text->npos;
    if (!is_file && start->node().array() == nullptr && !is_frame(start->node())) return {{read_state(*start), 1}};
    NumberArray law{.place = {}, .values = transposed(as_column(read_law(*start, states_, reading)))};
    return take_row(law, 0);
  }
  if (!labels_ || !labels_->states.contains("init") || labels_->states["init"].empty()) {
    if (field_.find("observed") && !field_.find("states") && !states_.names().empty())
      reading.note(field_, {fmt::format(R"(it has no "start", and starts at {})", states_.describe(0, "state"))});
    return {{0, 1}};
  }
  const std::vector<std::size_t>& initial = labels_->states["init"];
  if (initial.size() > 1) {
    refuse(labels_->place, R"({} states are initial, among them {} and {}; choose with "start" in {})", initial.size(),
           initial[0], initial[1], field_.key());
  }
  return {{initial[0], 1}};
}

void ChainReader::require_successors() const {
  std::vector<bool> reached(count());
  std::vector<const SparseLaw*> open{&chain_.start};
  while (!open.empty()) {
    const SparseLaw* law = open.back();
    open.pop_back();
    for (const Atom& atom : *law) {
      if (reached[atom.state]) continue;
      reached[atom.state] = true;
      if (chain_.rows[atom.state].empty()) {
        refuse(rows_place_,
               "{} is reachable from the start but never seen to leave; log a transition from it, list it under "
               "\"absorbing\", or change \"start\"",
               states_.describe(atom.state, "state"));
      }
      open.push_back(&chain_.rows[atom.state]);
    }
  }
}

Chain ChainReader::finish(Reading& reading) {
  if (log_) count_transitions(field_.member("observed", ""), reading);
  if (support_) take_support();
  if (const auto labels = field_.find("labels")) read_labels(*labels, reading);
  if (labels_) {
    for (auto& [name, states] : labels_->states) {
      std::ranges::sort(states);
      states.erase(std::unique(states.begin(), states.end()), states.end());
    }
  }
  chain_.start = read_start(reading);
  if (chain_.empirical && chain_.has_kernel()) require_successors();
  chain_.states = count();
  chain_.names = states_.names();
  return std::move(chain_);
}

const std::vector<std::size_t>& ChainReader::labelled(const Field& name) const {
  if (!labels_) refuse(name.place(), R"({0} has no labels; add "labels": "FILE.lab" to {0})", field_.key());
  const auto found = labels_->states.find(name.text());
  if (found != labels_->states.end()) return found->second;
  Names known;
  for (const auto& label : labels_->states) {
    if (known.size() < 12) known.push_back(quote(label.first));
  }
  refuse(name.place(), "{} has no label {} in {}; use one that it has ({}), or a pair of its names in x and in y",
         field_.key(), quote(name.text()), labels_->place, fmt::join(known, ", "));
}

}  // namespace couplet::formats
