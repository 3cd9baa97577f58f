#include <algorithm>

#include "read.hpp"

namespace checker {
namespace {

Law sparse_law(const Field& field, std::size_t states) {
  const Vector values = dense_law(field, states);
  Law entries;
  for (std::size_t i = 0; i < values.size(); ++i)
    if (values[i] != 0) entries[i] = values[i];
  return entries;
}

// The rows of {"states", "entries"} that have an entry.
std::map<std::size_t, Law> listed_rows(const Field& field) {
  field.allow_keys({"states", "entries"});
  const std::size_t states = field["states"].count();
  const Field entries = field["entries"];
  std::map<std::size_t, Law> rows;
  for (std::size_t k = 0; k < entries.size(); ++k) {
    const Field entry = entries.at(k);
    entry.expect(entry.size() == 3, "a row, a column and a number");
    Law& row = rows[read_state(entry.at(0), states)];
    entry.expect(row.emplace(read_state(entry.at(1), states), weight(entry.at(2))).second, "each entry once");
  }
  for (auto& [from, row] : rows) {
    std::erase_if(row, [](const auto& entry) { return entry.second == 0; });
    mpq_class sum;
    for (const auto& [to, mass] : row) sum += mass;
    field.expect(sum == 1, "a sum of exactly 1 in row " + std::to_string(from));
  }
  return rows;
}

Chain read_chain(const Field& field) {
  field.allow_keys({"transition", "start", "empirical", "visits", "support"});
  const Field transition = field["transition"];
  Chain chain;
  if (transition.is_object()) {
    chain.rows = listed_rows(transition);
    chain.states = transition["states"].count();
  } else {
    chain.states = transition.size();
    for (std::size_t from = 0; from < chain.states; ++from)
      chain.rows[from] = sparse_law(transition.at(from), chain.states);
  }
  transition.expect(chain.states > 0, "at least one state");
  if (field.has("start") && field["start"].is_array())
    chain.start = sparse_law(field["start"], chain.states);
  else
    chain.start = {{field.has("start") ? read_state(field["start"], chain.states) : 0, 1}};
  return chain;
}

Table<std::size_t> read_support(const Field& field, const Chain& chain) {
  field.allow_keys({"states", "entries"});
  field["states"].expect(field["states"].count() == chain.states, "the number of the chain's states");
  const Field entries = field["entries"];
  entries.expect(entries.size() >= chain.states, "a successor for each state");
  Table<std::size_t> support(chain.states);
  for (std::size_t k = 0; k < entries.size(); ++k) {
    const Field entry = entries.at(k);
    entry.expect(entry.size() == 3 && number(entry.at(2)) == 1, "a row, a column and 1");
    std::vector<std::size_t>& row = support[read_state(entry.at(0), chain.states)];
    entry.expect(row.empty() || row.back() < entry.at(1).count(), "each entry once, in increasing order");
    row.push_back(read_state(entry.at(1), chain.states));
  }
  entries.expect(std::ranges::none_of(support, &std::vector<std::size_t>::empty), "a successor for each state");
  for (const auto& [from, row] : chain.rows)
    for (const auto& [to, mass] : row)
      entries.expect(std::ranges::binary_search(support[from], to), "every transition that has mass");
  return support;
}

Log read_log(const Field& field, const Chain& chain) {
  Log log{field.says("empirical"), {}, {}};
  field.expect(log.empirical || !(field.has("visits") || field.has("support")), "an empirical chain, as it has counts");
  if (field.has("support")) log.support = read_support(field["support"], chain);
  if (!field.has("visits")) return log;
  log.visits = field["visits"].each(chain.states, &Field::integer);
  for (std::size_t state = 0; state < chain.states; ++state) {
    const long visits = log.visits[state];
    const auto is_whole = [&](const auto& entry) { return visits % entry.second.get_den() == 0; };
    field["visits"].at(state).expect(visits == 0 || (visits > 0 && chain.rows.contains(state) &&
                                                     std::ranges::all_of(chain.rows.at(state), is_whole)),
                                     "0, or a number of visits that gives each transition a whole count");
  }
  return log;
}

}  // namespace

std::size_t read_state(const Field& field, std::size_t states) {
  field.expect(field.count() < states, "a state, counted from 0");
  return field.count();
}

DistanceProblem read_distance_problem(const Field& root) {
  root.allow_keys({"problem", "discount", "x", "y", "cost", "start_coupling", "metric", "$schema"});
  DistanceProblem problem;
  problem.discount = number(root["discount"]);
  problem.first_difference =
      root.has("metric") && root["metric"].word({"discounted-sum", "first-difference"}) == "first-difference";
  root["discount"].expect(
      problem.discount > 0 && (problem.first_difference ? problem.discount <= 1 : problem.discount < 1),
      "a number strictly between 0 and 1, or 1 for the first difference");
  const auto& [x, y] = problem.chains = {read_chain(root["x"]), read_chain(root["y"])};
  problem.logs = {read_log(root["x"], x), read_log(root["y"], y)};
  if (const Field cost = root["cost"]; cost.is_object()) {
    cost.allow_keys({"x", "y", "discrete"});
    problem.cost_form = cost.says("discrete") ? "discrete" : "rewards";
    problem.cost = {cost["x"].each(x.states, number), cost["y"].each(y.states, number)};
    // A discrete cost asks only which numbers are equal, so each is replaced by its order of first appearance.
    std::map<mpq_class, std::size_t> order;
    for (std::size_t side = 0; side < 2 && problem.cost_form == "discrete"; ++side)
      for (mpq_class& label : problem.cost[side]) label = order.emplace(label, order.size()).first->second;
  } else {
    problem.cost_form = "matrix";
    problem.cost = matrix(cost, x.states, y.states, weight);
  }
  problem.independent_starts =
      root.has("start_coupling") && root["start_coupling"].word({"optimal", "independent"}) == "independent";
  return problem;
}

}  // namespace checker
