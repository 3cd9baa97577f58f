#include <algorithm>
#include <ranges>

#include "proofs-check/compare/graders.hpp"
#include "src/bridge/reference.hpp"
#include "src/imf/run.hpp"

namespace couplet::compare {
namespace {

constexpr std::size_t kDefaultImfIterations = 20;

std::vector<Quantity> bridge_quantities(const BridgeProblem& problem, Gradebook& book) {
  const Output& output = book.output;
  const Field& root = output.root();
  output.allow_keys(root,
                    {"optimum", "transport_cost", "regularized_cost", "iterates", "last_coupling", "constants",
                     "sharp_rate", "iterations", "format_version", "command"},
                    {"rates", "claims", "states", "adjustments", "stall"});
  const ExpectedArray table{{problem.mu.size(), problem.nu.size()}, problem.row_names, problem.column_names};
  std::vector<Quantity> quantities;
  const auto add = [&](const Field& object, Quantity kind) {
    const ExpectedArray expected = kind.nature == Nature::mass ? table : ExpectedArray();
    if (auto quantity = output.read(object, std::move(kind), expected)) quantities.push_back(std::move(*quantity));
  };
  add(root, {.key = "optimum", .nature = Nature::mass});
  if (!quantities.empty() && problem.total != 1) {
    const Rational total = quantities[0].total(0, quantities[0].entries.size());
    if (abs(total - problem.total) < std::min(problem.total / 100, abs(total - 1))) {
      quantities[0].unit = problem.total;
      book.note("the optimum is graded on the scale of the total that mu and nu had before they were normalized");
    }
  }
  for (const char* key : {"transport_cost", "regularized_cost"}) {
    if (!root.find(key)) continue;
    const auto* gibbs = std::get_if<GibbsKernel>(&problem.reference);
    if (gibbs == nullptr) formats::refuse(root.find(key)->place(), "the problem's reference has no cost; leave it out");
    add(root, {.key = key, .unit = std::min(gibbs->epsilon, Rational(1))});
  }
  if (const std::optional<Field> constants = root.find("constants")) {
    const std::initializer_list<std::string_view> keys = {"epsilon_q", "m", "kappa", "kappa_stopping"};
    output.allow_keys(*constants, keys);
    for (const std::string_view key : keys) add(*constants, {std::string(key)});
  }
  std::optional<std::size_t> last;
  for (const auto& [iterate, k] : output.stages("iterates", true)) {
    output.allow_keys(iterate, {"k", "kl", "kl_reverse", "kl_half_step", "coupling", "transitions"},
                      {"bounds", "checks"});
    for (const char* key : {"kl", "kl_reverse", "kl_half_step"})
      add(iterate, {.key = key, .k = k, .nature = Nature::divergence});
    add(iterate, {.key = "coupling", .k = k, .nature = Nature::mass});
    if (const std::optional<Field> list = iterate.find("transitions")) {
      quantities.push_back(output.read_matrices(*list, {.key = "transitions", .k = k, .nature = Nature::mass},
                                                markov_reference(problem).interior_times + 1, table));
    }
    last = std::max(k, last.value_or(0));
  }
  const std::optional<std::size_t> stated = output.setting(book.options.iterations, "iterations");
  const std::size_t iterations = stated.value_or(last.value_or(kDefaultImfIterations));
  require_within(Limit::operations, static_cast<double>(std::max(iterations, last.value_or(0))), "so many iterations");
  add(root, {.key = "last_coupling", .k = iterations, .nature = Nature::mass});
  if (!stated && root.find("last_coupling")) {
    book.note(
        fmt::format("last_coupling is taken as iterate {}; {} says otherwise", iterations, setting("iterations")));
  }
  return quantities;
}

/// λ is enclosed only as narrowly as the limits allow, so what that cannot decide is listed, and not graded.
void grade_sharp_rate(const BridgeProblem& problem, Gradebook& book) {
  const Output& output = book.output;
  const std::optional<Field> node = output.root().find("sharp_rate");
  if (!node) return;
  output.allow_keys(*node, {"eigenvalue", "limit_decrement"},
                    {"proved_decrement", "iterations_to_tolerance", "tolerance"});
  std::optional<ImfRun> run;
  for (const char* key : {"eigenvalue", "limit_decrement"}) {
    std::optional<Quantity> yours = output.read(*node, {key});
    if (!yours) continue;
    if (!run) run = solve_imf(problem, {.iterations = 1, .sharp_rate = true}, book.digits());
    if (!run->stopped.empty()) throw LimitError(run->stopped);
    if (!yours->ends.empty()) yours->nature = Nature::bracket;
    yours->is_self_check = yours->nature == Nature::bracket;
    const auto& rate = run->sharp_rate;
    const Truth truth = Truth::of(Real(!rate                        ? Interval::unbounded(64)
                                       : yours->key == "eigenvalue" ? rate->eigenvalue
                                                                    : rate->limit_decrement));
    if (grade(*yours, truth, book.standard()).mark == Mark::undecided) {
      output.list_as_ungraded(node->find(key).value());
    } else {
      book.record(*yours, truth);
    }
  }
}

/// Notes the mistakes that would pass on this problem.
void tell_symmetries(const BridgeProblem& problem, Gradebook& book) {
  const auto is_symmetric = [](const auto& matrix) { return matrix == transposed(matrix); };
  const auto* markov = std::get_if<MarkovReference>(&problem.reference);
  const auto* steps = steps_of(problem);
  const auto* given = std::get_if<StaticKernel>(&problem.reference);
  const auto* gibbs = std::get_if<GibbsKernel>(&problem.reference);
  if (given != nullptr   ? is_symmetric(given->kernel)
      : gibbs != nullptr ? is_symmetric(gibbs->cost)
                         : steps == nullptr || std::ranges::all_of(*steps, is_symmetric)) {
    book.cannot_show("a transposed kernel, as the reference is symmetric");
  }
  if (markov != nullptr && markov->interior_times > 0 &&
      (steps == nullptr || std::ranges::equal(*steps, *steps | std::views::reverse))) {
    const bool are_equal = steps == nullptr || std::ranges::count(*steps, steps->front()) == std::ssize(*steps);
    book.cannot_show(are_equal ? "a step taken for another, as all steps are equal"
                               : "steps in reverse order, as they read the same both ways");
  }
  if (problem.mu == problem.nu) book.cannot_show("mu and nu swapped, as they are equal");
}

/// Tells from which k on an iterate would also pass for the one before it.
void tell_neighbours(const std::vector<Quantity>& quantities, const Convention& one_behind, Gradebook& book) {
  std::map<std::size_t, bool> would_pass;
  for (const Quantity& yours : quantities) {
    if (yours.k.value_or(0) == 0) continue;
    bool& passes = would_pass.emplace(*yours.k, true).first->second;
    passes = passes && agrees(yours, one_behind.truth(yours).value(), book.standard());
  }
  std::optional<std::size_t> first;
  for (const auto& [k, passes] : would_pass) first = passes ? std::optional(first.value_or(k)) : std::nullopt;
  if (!first) return;
  book.cannot_show(fmt::format(
      "a miscounted or a wrong iteration from k = {} on, as the neighbouring iterate would pass too", *first));
}

}  // namespace

void grade_bridge_output(const BridgeProblem& problem, Gradebook& book) {
  const std::vector<Quantity> quantities = bridge_quantities(problem, book);
  const std::vector<Convention> conventions = bridge_conventions(problem, quantities, book.digits());
  book.record(quantities, conventions);
  grade_sharp_rate(problem, book);
  if (book.mark() != Mark::pass) return;
  tell_symmetries(problem, book);
  tell_neighbours(quantities, *std::ranges::find(conventions, kCountsFromOne, &Convention::description), book);
}

}  // namespace couplet::compare
