// The tables of distance and of somcot.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "app/report/charts.hpp"
#include "app/report/table.hpp"

namespace couplet::app {
namespace {

constexpr std::size_t kMostKernelEntries = 24;
constexpr std::size_t kMostStartStates = 6;
constexpr std::size_t kMostCheckpoints = 12;
constexpr std::size_t kDigitsOfAStep = 6;

using PairOfStates = std::pair<std::size_t, std::size_t>;

struct PairTransition {
  PairOfStates from;
  PairOfStates to;
  const Json* mass;
};

bool is_empirical(const Json& result) { return cell(result, "model") == "empirical"; }

std::string start_of(const Json& result, std::string_view side) {
  const StateNames name = state_names(result, side);
  const Json& start = result.at("start").at(side);
  if (start.array() == nullptr) return name(count_in(start));
  if (start.array()->size() > kMostStartStates) return fmt::format("a law on {} states", start.array()->size());
  std::vector<std::string> atoms;
  for (const Json& atom : *start.array())
    atoms.push_back(fmt::format("{} with {}", name(count_in(atom.at(0))), cell(atom.at(1))));
  return fmt::format("{}", fmt::join(atoms, ", "));
}

/// A heat map over the pairs that occur, in order.
std::string transitions_map(std::string title, std::string_view quantity, const Json& result,
                            const std::vector<PairTransition>& transitions) {
  std::map<PairOfStates, std::size_t> places;
  for (const PairTransition& transition : transitions) places.insert({{transition.from, 0}, {transition.to, 0}});
  std::vector<PairOfStates> pairs;
  for (auto& [pair, place] : places) {
    place = pairs.size();
    pairs.push_back(pair);
  }
  const auto name = [&](std::size_t i) {
    return state_names(result, "x")(pairs[i].first) + " | " + state_names(result, "y")(pairs[i].second);
  };
  HeatMap map{std::move(title), {"the pair x | y", pairs.size(), name}, {"the next pair", pairs.size(), name}};
  for (const auto& [from, to, mass] : transitions) map.add(places[from], places[to], *mass);
  return draw({map}, quantity);
}

/// With a space after it; empty if the result has no confidence interval.
std::string confidence_in_a_sentence(const Json& result) {
  const Json* interval = result.find("confidence_interval");
  if (interval == nullptr) return {};
  return fmt::format("The distance between the true chains lies in [{}, {}], at confidence 1 − {}. ",
                     interval->enclosure()->lo, interval->enclosure()->hi, cell(result, "delta"));
}

/// Adds the discount, the sizes and the starts, and says which distance is meant.
void describe_problem(Table& facts, const Json& result) {
  add_fact(facts, "discount γ", result, "discount");
  for (const std::string side : {"x", "y"}) {
    facts.rows.push_back({"chain " + side, fmt::format("{} states, from {}", cell(result.at("state_counts"), side),
                                                       start_of(result, side))});
  }
  if (result.find("confidence_note") != nullptr) facts.notes.push_back(cell(result, "confidence_note"));
  if (is_empirical(result))
    facts.notes.emplace_back("The model is empirical: d is the distance of a log's frequencies, without their error.");
  facts.notes.emplace_back(
      cell(result, "metric") == "first-difference"
          ? "d is the first-difference distance: the least mean of γ^T, where the chains first differ at the time T."
          : "d is the discounted sum: the least mean of (1 − γ) Σ γ^t c(X_t, Y_t) over couplings of the chains.");
}

Table pairs_table(const Json& result) {
  const auto pairs = member_at(result, "pairs").grid();
  if (!pairs) return {};
  Table table = matrix_table("The distance from each pair", result.at("pairs"), state_names(result, "x"),
                             state_names(result, "y"));
  table.figures = [&result, pairs] {
    return draw({matrix_map("The distance from each pair", *pairs, {"x", 0, state_names(result, "x")},
                            {"y", 0, state_names(result, "y")})},
                "distance");
  };
  return table;
}

Table coupling_kernel_table(const Json& result) {
  const Json* kernel = result.find("coupling_kernel");
  if (kernel == nullptr) return {};
  const Json::Array& entries = elements_at(*kernel, "entries");
  Table table{.title = fmt::format("The coupling kernel, {} positive entries", entries.size()),
              .header = {"x", "y", "next x", "next y", "probability"},
              .notes = {"Its cost exceeds the distance by at most " + cell(*kernel, "excess_cost_at_most") + "."}};
  add_rows(table, entries.size(), kMostKernelEntries, [&](std::size_t i) -> Table::Row {
    const auto name = [&](std::size_t k) {
      return state_names(result, k % 2 == 0 ? "x" : "y")(count_in(entries[i].at(k)));
    };
    return {name(0), name(1), name(2), name(3), cell(entries[i].at(4))};
  });
  table.figures = [&] {
    std::vector<PairTransition> transitions;
    for (const Json& entry : entries) {
      const auto state = [&](std::size_t i) { return count_in(entry.at(i)); };
      transitions.push_back({{state(0), state(1)}, {state(2), state(3)}, &entry.at(4)});
    }
    return transitions_map("The coupling kernel", "probability", result, transitions);
  };
  return table;
}

Table occupancy_table(const Json& result) {
  const Json::Array& occupancy = elements_at(result, "occupancy");
  if (occupancy.empty()) return {};
  return {
      .title = "The averaged variables", .figures = [&] {
        const std::size_t m = occupancy.front().array()->size();
        const std::size_t pairs = occupancy.size() * m;
        std::vector<PairTransition> transitions;
        for (std::size_t i = 0; i < pairs; ++i) {
          for (std::size_t j = 0; j < pairs; ++j) {
            transitions.push_back({{i / m, i % m}, {j / m, j % m}, &occupancy[i / m].at(i % m).at(j / m).at(j % m)});
          }
        }
        return transitions_map("The averaged occupancy", "mass", result, transitions);
      }};
}

std::string somcot_charts(const Json& result) {
  LineChart estimate{.title = "The estimate and the distance", .caption = "", .x = {"round"}, .y = {"cost", true}};
  LineChart error{.title = "The error and its bounds",
                  .caption = "By Lemma 1 the error is at most the gap. Theorem 1 speaks only of the last round.",
                  .x = {"round"},
                  .y = {"error"}};
  const Json::Array& checkpoints = elements_at(result, "checkpoints");
  for (const Json& point : checkpoints) {
    estimate.plot("estimate", false, point.at("k"), point.find("estimate"));
    estimate.plot("distance d", true, point.at("k"), result.find("distance"));
    error.plot("|estimate − d|", false, point.at("k"), point.find("error"));
    error.plot("duality gap", true, point.at("k"), point.find("gap"));
  }
  error.plot("Theorem 1's bound", true, checkpoints.back().at("k"), result.find("error_bound"));
  if (const Json* interval = result.find("confidence_interval")) {
    const Json lower_end = Enclosure{interval->enclosure()->lo, interval->enclosure()->lo, {}};
    for (const Json& point : checkpoints) {
      estimate.plot("confidence interval from all the samples, upper end", true, point.at("k"), interval);
      estimate.plot("confidence interval, lower end", true, point.at("k"), &lower_end);
    }
  }
  return draw(estimate) + draw(error);
}

/// Why an estimate may be far from the distance with nothing wrong.
std::string about_the_error(const Json& result) {
  std::string text =
      "The estimate is the cost of the average of all rounds. The first is uniform, and is forgotten slowly, so an "
      "estimate can be far above a small distance.";
  if (result.find("error_bound") == nullptr) return text;
  return text + fmt::format(" Theorem 1's bound on the error, which falls like 1/√K, is {} for this run.",
                            cell(result, "error_bound", kDigitsAtAGlance));
}

Table checkpoints_table(const Json& result) {
  const Json::Array& checkpoints = elements_at(result, "checkpoints");

  Table table{.title = "Checkpoints", .lead = about_the_error(result), .header = {"round", "estimate"}, .figures = [&] {
                return somcot_charts(result);
              }};
  if (checkpoints.front().find("bracket") != nullptr) {
    table.header.insert(table.header.end(), {"error", "duality gap", "bracket from", "to"});
  }
  add_rows(table, checkpoints.size(), kMostCheckpoints, [&](std::size_t i) {
    const Json& point = checkpoints[i];
    Table::Row row{cell(point, "k"), cell(point, "estimate", kDigitsOfAStep)};
    if (const Json* bracket = point.find("bracket")) {
      row.insert(row.end(), {cell(point, "error", kDigitsAtAGlance), cell(point, "gap", kDigitsAtAGlance),
                             cell(*bracket, "lower", kDigitsOfAStep), cell(*bracket, "upper", kDigitsOfAStep)});
    }
    return row;
  });
  return table;
}

}  // namespace

std::vector<Table> distance_tables(const Json& result) {
  Table facts{
      .title = "Bisimulation distance",
      .lead = confidence_in_a_sentence(result) + fmt::format("The distance between the {} is {}.",
                                                             is_empirical(result) ? "logs' frequencies" : "two chains",
                                                             cell(result, "distance", kDigitsAtAGlance))};
  add_fact(facts, is_empirical(result) ? "distance d of the frequencies" : "distance d", result, "distance");
  add_fact(facts, "total cost d/(1 − γ)", result, "total_cost");
  if (const Json* classes = result.find("classes")) {
    const Json& counts = result.at("state_counts");
    facts.rows.push_back(
        {"states after lumping", fmt::format("{} of {} in x, {} of {} in y", cell(*classes, "x"), cell(counts, "x"),
                                             cell(*classes, "y"), cell(counts, "y"))});
  }
  add_fact(facts, "pairs of states solved", result, "reachable_pairs");
  describe_problem(facts, result);
  return {facts, pairs_table(result), coupling_kernel_table(result)};
}

std::vector<Table> somcot_tables(const Json& result) {
  const Json& last = elements_at(result, "checkpoints").back();
  Table facts{.title = "SOMCOT", .lead = confidence_in_a_sentence(result)};
  facts.lead +=
      fmt::format("After {} rounds SOMCOT estimates {}", cell(last, "k"), cell(result, "estimate", kDigitsAtAGlance));
  if (result.find("distance") != nullptr)
    facts.lead += ", and the distance is " + cell(result, "distance", kDigitsAtAGlance);
  facts.lead += ". " + verdicts_in_a_sentence(result);
  add_fact(facts, "rounds K", last, "k");
  add_fact(facts, "seed", result, "seed");
  add_fact(facts, "step sizes", result.at("steps"), "schedule");
  add_fact(facts, "estimate from the " + cell(result, "estimate_of"), result, "estimate", kDigitsInATable);
  add_fact(facts, "distance d", result, "distance");
  describe_problem(facts, result);
  return {facts, checkpoints_table(result), verdict_table(result), tightest_checks_table(result),
          occupancy_table(result)};
}

}  // namespace couplet::app
