#include <algorithm>

#include "proofs-check/compare/graders.hpp"
#include "src/distance/distance.hpp"
#include "src/problems/random_laws.hpp"

namespace couplet::compare {
namespace {

/// What a quantity would be for a program that finds this solution, and scales its distances and its total cost.
struct DistanceReading {
  Lazy<DistanceSolution> solution;
  Rational distance_factor = 1;
  Rational total_factor = 1;
  bool transposes_pairs = false;

  Truth operator()(const Quantity& yours) const {
    if (yours.key == "total_cost") return Truth::of(solution().total_cost * total_factor);
    if (yours.key == "distance") return Truth::of(solution().distance * distance_factor);
    const Truth pairs = Truth::of_matrix(solution().pairs).times(distance_factor);
    return transposes_pairs ? pairs.transposed() : pairs;
  }
};

std::vector<SparseLaw> columns_of(const Chain& chain) {
  std::vector<SparseLaw> columns(chain.rows.size());
  for (std::size_t x = 0; x < chain.rows.size(); ++x) {
    for (const auto& [next, mass] : chain.rows[x]) columns[next].push_back({x, mass});
  }
  return columns;
}

/// The columns of both transition matrices become their rows, scaled to sum 1.
void transpose_chains(DistanceProblem& problem) {
  for (Chain* chain : {&problem.x, &problem.y}) {
    std::ranges::transform(columns_of(*chain), chain->rows.begin(), normalized_atoms);
    if (std::ranges::any_of(chain->rows, &SparseLaw::empty)) throw InputError("a column is empty");
  }
}

void change_metric(DistanceProblem& problem) {
  if (problem.discount == 1) throw InputError("a sum needs a discount");
  for (std::size_t x = 0; x < problem.x.states; ++x) {
    for (std::size_t y = 0; y < problem.y.states && !std::holds_alternative<LabelCost>(problem.cost); ++y) {
      const Rational cost = cost_at(problem.cost, x, y);
      if (cost != 0 && cost != 1) throw InputError("a first difference needs costs of 0 or 1");
    }
  }
  problem.metric = problem.metric == Metric::discounted_sum ? Metric::first_difference : Metric::discounted_sum;
}

std::vector<Convention> distance_conventions(const DistanceProblem& problem, const DistanceRequest& request,
                                             const Lazy<DistanceSolution>& solution) {
  const auto solution_after = [&](auto change) {
    return lazily([&problem, &request, change] {
      DistanceProblem changed = problem;
      change(changed);
      return solve_distance(changed, request);
    });
  };
  const Rational h = 1 - problem.discount;
  const bool is_sum = problem.metric == Metric::discounted_sum;
  std::vector<Convention> conventions = {{"", DistanceReading{solution}}};
  const auto add = [&](std::string_view description, const DistanceReading& reading) {
    conventions.push_back({std::string(description), reading});
  };
  if (is_sum) {
    add("the distance is not scaled by 1 − γ, and so is the total cost", {solution, 1 / h});
    add("the total cost is scaled by 1 − γ, and so is the distance", {solution, 1, h});
    add("the distance is scaled by 1 − γ twice", {solution, h, h});
  }
  add("pairs is transposed", {solution, 1, 1, true});
  add("the transition kernels are transposed", {solution_after(transpose_chains)});
  add(fmt::format(R"(the metric is "{}")", is_sum ? "first-difference" : "discounted-sum"),
      {solution_after(change_metric)});
  if (problem.x.start.size() > 1 && problem.y.start.size() > 1) {
    const bool is_optimal = problem.start_coupling == StartCoupling::optimal;
    const auto other_start = solution_after([is_optimal](DistanceProblem& changed) {
      changed.start_coupling = is_optimal ? StartCoupling::independent : StartCoupling::optimal;
    });
    const std::string start = fmt::format("the start laws are coupled {}", is_optimal ? "independently" : "optimally");
    add(start, {other_start});
    if (is_sum) add(start + ", and the distance is not scaled by 1 − γ", {other_start, 1 / h});
  }
  return conventions;
}

/// An output that is about another problem is refused.
void require_same_statement(const DistanceProblem& problem, const Output& output, const Standard& standard) {
  const Field& root = output.root();
  const bool is_first = problem.metric == Metric::first_difference;
  const std::optional<Field> metric = root.find("metric");
  if (metric && (metric->choice({"discounted-sum", "first-difference"}) == 1) != is_first) {
    metric->expected("the problem's own metric");
  }
  std::optional<Quantity> discount = output.read(root, {"discount"});
  if (discount && !discount->ends.empty()) discount->nature = Nature::bracket;
  if (discount && !agrees(*discount, Truth::of(problem.discount), standard)) {
    root.find("discount")->expected("the problem's own discount");
  }
  for (const char* key : {"total_cost", "estimate", "checkpoints", "occupancy"}) {
    if (!is_first || !root.find(key)) continue;
    formats::refuse(root.find(key)->place(), R"(the "first-difference" metric has no such quantity; leave it out)");
  }
}

/// No single interval shows its coverage. But it must hold the distance of the problem's kernels, or frequencies.
void grade_confidence(const DistanceProblem& problem, const Lazy<Real>& distance, Gradebook& book) {
  const Output& output = book.output;
  const std::optional<Field> field = output.root().find("confidence_interval");
  if (!field) return;
  if (!problem.x.has_kernel() || !problem.y.has_kernel()) return output.list_as_ungraded(*field);
  Quantity interval = output.read(output.root(), {.key = "confidence_interval", .nature = Nature::bracket}).value();
  if (interval.ends.empty()) field->expected(R"(an interval such as {"lo": 0.1, "hi": 0.3})");
  interval.is_self_check = true;
  const bool is_alone = book.is_empty();
  book.record(interval, Truth::of(distance()));
  const std::string_view caveat =
      "confidence_interval need only hold the problem's distance; its coverage is not tested";
  is_alone ? book.withhold_pass(caveat) : book.note(caveat);
}

}  // namespace

Rational cost_unit(const DistanceProblem& problem) {
  Rational largest;
  if (const auto* rewards = std::get_if<RewardCost>(&problem.cost)) {
    const auto [x_least, x_most] = std::ranges::minmax(rewards->x);
    const auto [y_least, y_most] = std::ranges::minmax(rewards->y);
    largest = std::max(x_most - y_least, y_most - x_least);
  } else if (const auto* matrix = std::get_if<Matrix<Rational>>(&problem.cost)) {
    largest = std::ranges::max(matrix->entries());
  }
  return largest > 0 && largest < 1 ? largest : 1;
}

void grade_distance_output(const DistanceProblem& problem, bool is_first_try, Gradebook& book) {
  const Output& output = book.output;
  const Field& root = output.root();
  const Keys graded = {"distance",       "total_cost",
                       "pairs",          "coupling_kernel",
                       "estimate",       "checkpoints",
                       "occupancy",      "lambda_x",
                       "lambda_y",       "alpha_x",
                       "alpha_y",        "v",
                       "iterations",     "seed",
                       "batch",          "steps",
                       "samples",        "estimate_of",
                       "cost_scale",     "discount",
                       "metric",         "confidence_interval",
                       "format_version", "command"};
  output.allow_keys(root, graded,
                    {"claims", "specimens", "adjustments", "states", "model", "reachable_pairs", "confidence_note",
                     "error_bound", "classes", "state_counts", "delta", "start"});
  require_same_statement(problem, output, book.standard());
  const ExpectedArray table{{problem.x.states, problem.y.states}, problem.x.names, problem.y.names};
  std::vector<Quantity> quantities;
  for (const std::string key : {"distance", "total_cost", "pairs"}) {
    auto quantity =
        output.read(root, {.key = key, .unit = cost_unit(problem)}, key == "pairs" ? table : ExpectedArray{});
    if (quantity) quantities.push_back(std::move(*quantity));
  }
  const bool exact = book.standard().is_last ||
                     (!is_first_try && std::ranges::any_of(quantities, &Quantity::states_exact_value)) ||
                     (root.find("coupling_kernel") && problem.x.states * problem.y.states <= kMostPairsWithExactExcess);
  const DistanceRequest request{.digits = book.digits(), .exact = exact, .all_pairs = root.find("pairs").has_value()};
  const auto solution = lazily([&] { return solve_distance(problem, request); });
  const auto distance = [&]() -> const Real& { return solution().distance; };
  book.record(quantities, distance_conventions(problem, request, solution));
  if (root.find("coupling_kernel")) grade_coupling_kernel(problem, distance(), book);
  grade_somcot_output(problem, distance, book);
  grade_confidence(problem, distance, book);
  if (book.mark() != Mark::pass || quantities.empty()) return;
  if (problem.x.rows == columns_of(problem.x) && problem.y.rows == columns_of(problem.y))
    book.cannot_show("transposed transitions, as both matrices are symmetric");
  if (problem.x.rows == problem.y.rows) book.cannot_show("one chain taken for the other, as they move alike");
  if (!request.all_pairs && certainly_zero(distance()))
    book.cannot_show("a wrong factor or an estimate that collapses, as the distance is 0");
}

}  // namespace couplet::compare
