#include <algorithm>
#include <map>
#include <set>

#include "src/formats/chain_reader.hpp"
#include "src/formats/problem_reader.hpp"

namespace couplet::formats {
namespace {

std::vector<Rational> read_rewards(const Field& field, ChainReader& chain, Reading& reading) {
  NumberArray rewards = read_vector(field, chain.states(), reading);
  const std::span<Rational> values = rewards.values.entries();
  return {std::move_iterator(values.begin()), std::move_iterator(values.end())};
}

std::vector<std::size_t> to_classes(const std::vector<Rational>& numbers, const Field& field) {
  std::vector<std::size_t> classes;
  for (const Rational& number : numbers) {
    const std::optional<std::size_t> whole = whole_number(to_string(number));
    if (!whole) refuse(field.place(), "{} is not a class; give whole numbers, 0 or more", roughly(number));
    classes.push_back(*whole);
  }
  return classes;
}

Cost read_numeric_cost(const Field& field, ChainReader& x, ChainReader& y, Reading& reading) {
  if (field.node().members() == nullptr || field.find("entries") || is_frame(field.node()))
    return read_nonnegative_matrix(field, x.states(), y.states(), reading);
  field.allow_keys({"x", "y", "discrete", "labels", "mismatch"});
  const Field of_x = field.member("x", "a reward for each state of x");
  const Field of_y = field.member("y", "a reward for each state of y");
  RewardCost rewards{read_rewards(of_x, x, reading), read_rewards(of_y, y, reading)};
  const std::optional<Field> discrete = field.find("discrete");
  if (discrete && discrete->boolean()) return LabelCost{to_classes(rewards.x, of_x), to_classes(rewards.y, of_y)};
  return rewards;
}

/// Each label splits every class in two: the states that have it move to a new class.
LabelCost read_label_cost(const Field& field, const ChainReader& x, const ChainReader& y) {
  field.allow_keys({"labels"});
  const Field labels = field.member("labels", "");
  if (labels.array().empty()) labels.expected("at least one label");
  LabelCost cost{std::vector<std::size_t>(x.count()), std::vector<std::size_t>(y.count())};
  std::size_t classes = 1;
  for (std::size_t k = 0; k < labels.array().size(); ++k) {
    const Field label = labels.element(k);
    const bool is_pair = label.node().array() != nullptr;
    if (is_pair && label.array().size() != 2) label.expected("a label, or a pair: its name in x and its name in y");
    std::map<std::size_t, std::size_t> moved_to;
    const auto split = [&](std::vector<std::size_t>& class_of, const std::vector<std::size_t>& labelled) {
      for (const std::size_t state : labelled) {
        class_of[state] = moved_to.emplace(class_of[state], classes + moved_to.size()).first->second;
      }
    };
    split(cost.x, x.labelled(is_pair ? label.element(0) : label));
    split(cost.y, y.labelled(is_pair ? label.element(1) : label));
    classes += moved_to.size();
  }
  return cost;
}

/// A state with no name goes by its number.
Names names_or_numbers(const Chain& chain) {
  Names names = chain.names;
  while (names.size() < chain.states) names.push_back(std::to_string(names.size()));
  return names;
}

/// A short log misses rare states. The other chain's may well be among them, and the confidence interval must allow
/// for a move to those.
void add_unseen_states(Chain& chain, const Names& others, const Field& field, Reading& reading) {
  Names names = names_or_numbers(chain);
  const std::set<std::string> seen(names.begin(), names.end());
  Names added;
  bool numbered = chain.names.empty();
  for (const std::string& name : others) {
    if (seen.contains(name)) continue;
    numbered = numbered && name == std::to_string(names.size());
    names.push_back(name);
    added.push_back(quote(name));
  }
  if (added.empty()) return;
  Notes notes;
  note_each(notes, "state", added, "added from the other chain, as possible though never seen");
  reading.note(field, notes);
  chain.states = names.size();
  chain.rows.resize(chain.states);
  chain.visits.resize(chain.states);
  if (!numbered) chain.names = std::move(names);
}

/// Whether the states of one chain are a matrix's rows, and those of the other as many, counted from 1.
bool are_counted_apart(const Chain& unnamed, const ChainReader& reader, const Chain& named) {
  return unnamed.names.empty() && !reader.may_have_more_states() && named.names.size() == unnamed.states &&
         numbering(named.names) && std::ranges::count(named.names, "0") == 0;
}

LabelCost read_mismatch_cost(const Field& root, const ChainReader& of_x, const ChainReader& of_y,
                             DistanceProblem& problem, Reading& reading) {
  const Field field = root.member("cost", "");
  field.allow_keys({"mismatch"});
  const Field mismatch = field.member("mismatch", "");
  if (!mismatch.boolean()) mismatch.expected("true, or another kind of cost");
  const Names x_names = names_or_numbers(problem.x);
  const Names y_names = names_or_numbers(problem.y);
  std::map<std::string, std::size_t> numbers;
  for (const std::string& name : x_names) numbers.emplace(name, numbers.size());
  if (std::ranges::none_of(y_names, [&](const std::string& name) { return numbers.contains(name); }))
    refuse(mismatch.place(), R"(no state of x has the name of a state of y; name them alike, with "states")");
  if (are_counted_apart(problem.x, of_x, problem.y) || are_counted_apart(problem.y, of_y, problem.x))
    refuse(mismatch.place(), R"(one chain counts its states from 0 and one from 1; name both, with "states")");
  if (of_x.may_have_more_states()) add_unseen_states(problem.x, y_names, root.member("x", ""), reading);
  if (of_y.may_have_more_states()) add_unseen_states(problem.y, x_names, root.member("y", ""), reading);
  const auto classes = [&](const Chain& chain) {
    std::vector<std::size_t> class_of;
    for (const std::string& name : names_or_numbers(chain))
      class_of.push_back(numbers.emplace(name, numbers.size()).first->second);
    return class_of;
  };
  return {classes(problem.x), classes(problem.y)};
}

void require_zeros_and_ones(const Cost& cost, const Field& field) {
  const auto require = [&](const Rational& entry) {
    if (entry == 0 || entry == 1) return;
    refuse(field.place(),
           R"(the first-difference metric needs every cost to be 0 or 1, and one is {}; give "labels", "mismatch" or )"
           R"("discrete" classes)",
           roughly(entry));
  };
  if (const auto* matrix = std::get_if<Matrix<Rational>>(&cost)) std::ranges::for_each(matrix->entries(), require);
  if (const auto* rewards = std::get_if<RewardCost>(&cost)) {
    const std::set<Rational> of_y(rewards->y.begin(), rewards->y.end());
    for (const Rational& a : rewards->x) {
      for (const Rational& b : of_y) require(abs(a - b));
    }
  }
}

}  // namespace

DistanceProblem read_distance(const Field& root, Reading& reading) {
  root.allow_keys({"problem", "discount", "x", "y", "cost", "start_coupling", "metric", "normalize", "$schema"});
  DistanceProblem problem;
  const Field discount = root.member("discount", "a number between 0 and 1");
  problem.discount = discount.rational();
  if (const auto metric = root.find("metric"); metric && metric->choice({"discounted-sum", "first-difference"}) == 1)
    problem.metric = Metric::first_difference;
  const bool may_be_one = problem.metric == Metric::first_difference;
  if (problem.discount <= 0 || problem.discount > 1 || (problem.discount == 1 && !may_be_one))
    discount.expected(R"(a discount above 0 and below 1, or 1 with "metric": "first-difference")");
  if (const auto coupling = root.find("start_coupling");
      coupling && coupling->choice({"optimal", "independent"}) == 1) {
    problem.start_coupling = StartCoupling::independent;
  }

  const Field cost = root.member("cost", R"(a matrix, or {"x": rewards, "y": rewards})");
  ChainReader x(root.member("x", R"({"transition": a matrix})"), reading);
  ChainReader y(root.member("y", R"({"transition": a matrix})"), reading);
  // A log does not say how many states there are, nor in what order. A cost given in numbers does.
  const bool by_labels = cost.find("labels").has_value();
  const bool by_names = cost.find("mismatch").has_value();
  if (!by_labels && !by_names) problem.cost = read_numeric_cost(cost, x, y, reading);
  problem.x = x.finish(reading);
  problem.y = y.finish(reading);
  if (by_labels) problem.cost = read_label_cost(cost, x, y);
  if (by_names) problem.cost = read_mismatch_cost(root, x, y, problem, reading);
  if (problem.metric == Metric::first_difference) require_zeros_and_ones(problem.cost, cost);
  return problem;
}

}  // namespace couplet::formats
