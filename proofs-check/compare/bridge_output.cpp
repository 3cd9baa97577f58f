#include <algorithm>
#include <ranges>

#include "proofs-check/compare/graders.hpp"
#include "src/bridge/reference.hpp"
#include "src/bridge/solve.hpp"
#include "src/imf/run.hpp"
#include "src/numeric/precision.hpp"

namespace couplet::compare {
namespace {

constexpr std::size_t kDefaultImfIterations = 20;

/// Their iterate k is our half step number stride · k + offset, where p_k is half step 2k.
struct Counting {
  std::string_view description;
  std::size_t stride = 2;
  long offset = 0;

  [[nodiscard]] long half_step(const Quantity& yours) const {
    const std::size_t half = yours.key == "kl_half_step" ? stride / 2 : 0;
    return static_cast<long>(stride * yours.k.value_or(0) + half) + offset;
  }
};

constexpr std::array<Counting, 5> kCountings = {{{""},
                                                 {"two iterations are counted as one", 4},
                                                 {"each of the two projections is counted as an iteration", 1},
                                                 {"k starts at 1, not 0", 2, -2},
                                                 {"k = 0 comes after the first iteration", 2, 2}}};

struct Divergence {
  std::string description{};
  bool reversed = false;
  Real factor = 1;
};

std::vector<Divergence> divergences(std::size_t states, int digits) {
  const Real in_bits = Real(1) / log(Interval(2, bits_for_digits(digits)));
  return {{},
          {"KL is reversed, as KL(p*‖p_k)", true},
          {"KL is divided by the number of states S", false, fraction(1, states)},
          {"KL is reversed, and divided by the number of states S", true, fraction(1, states)},
          {"KL is divided by S², the number of entries", false, fraction(1, states * states)},
          {"KL is in bits, not nats", false, in_bits}};
}

/// A state that has no mass at its time may have any row.
Truth transitions_of(const ImfIterate& iterate) {
  const std::vector<Matrix<Real>>& steps = iterate.transitions;
  const std::size_t size = steps.front().rows();
  const auto row = [&steps, size](std::size_t k) { return steps[k / (size * size)].row(k / size % size); };
  return {.shape = {steps.size(), size, size},
          .at = [row, size](std::size_t k) { return row(k)[k % size]; },
          .is_free =
              [row](std::size_t k) {
                return std::ranges::all_of(row(k), [](const Real& p) { return certainly_zero(p); });
              }};
}

/// With each row at the mass that it has in `yours`, if each of their matrices has the mass 1.
Truth as_joint_laws(const Quantity& yours, const Truth& transitions) {
  const std::size_t size = yours.shape.back();
  std::vector<Rational> masses;
  for (std::size_t k = 0; k < yours.entries.size(); k += size) masses.push_back(yours.total(k, size));
  if (!is_about_one(sum(masses) / yours.shape.front())) return transitions;
  return transitions.times([masses, size](std::size_t k) { return Real(masses[k / size]); });
}

/// What a quantity would be for a program that solves this problem, and counts and measures in these ways. Each answer
/// is computed when first asked for, and copies share it.
struct BridgeReading {
  const std::vector<Quantity>& all;
  int digits;
  Lazy<BridgeProblem> problem;
  bool is_unlikely = false;  ///< then the first run is only as long as the first question needs
  Counting counting{};
  Divergence divergence{};
  Lazy<BridgeResult> solution =
      lazily([given = problem, bits = bits_for_digits(digits)] { return solve_bridge(given(), bits); });
  std::shared_ptr<ImfRun> kept_run = std::make_shared<ImfRun>();

  [[nodiscard]] BridgeReading with(const Counting& other_counting, const Divergence& other_divergence = {}) const {
    return {all, digits, problem, is_unlikely, other_counting, other_divergence, solution, kept_run};
  }

  [[nodiscard]] const ImfRun& run_through(long half_step) const {
    const auto iterations_for = [](long step) { return static_cast<std::size_t>(std::max(step, 0L) + 1) / 2; };
    if (kept_run->iterates.size() > iterations_for(half_step)) return *kept_run;
    bool keeps_couplings = false;
    for (const Quantity& other : all) {
      if (!is_unlikely || !kept_run->iterates.empty()) half_step = std::max(half_step, counting.half_step(other));
      keeps_couplings |= other.k && other.nature == Nature::mass;
    }
    ImfRun run = solve_imf(problem(), {.iterations = iterations_for(half_step), .iterates = keeps_couplings}, digits);
    if (!run.stopped.empty()) throw LimitError(run.stopped);
    return *kept_run = std::move(run);
  }

  std::optional<Truth> operator()(const Quantity& yours) const {
    if (yours.key == "optimum") {
      const BridgeResult& found = solution();
      const std::size_t columns = found.coupling.columns();
      const Truth truth{{found.coupling.rows(), columns},
                        [&found, columns](std::size_t k) { return found(k / columns, k % columns); }};
      return yours.unit == 1 ? truth : truth.times(Real(yours.unit));
    }
    if (yours.key == "transport_cost") return Truth::of(solution().transport_cost);
    if (yours.key == "regularized_cost") return Truth::of(solution().regularized_cost);
    const long half_step = counting.half_step(yours);
    const ImfRun& run = run_through(half_step);
    if (yours.key == "epsilon_q") return Truth::of(run.constants.epsilon_q);
    if (yours.key == "m") return Truth::of(run.constants.m);
    if (!yours.k) return Truth::of(yours.key == "kappa" ? run.constants.kappa : run.stopping_rate);
    if (half_step < 0 || (counting.stride == 1 && yours.key == "kl_half_step")) return std::nullopt;
    const bool is_markov = half_step % 2 == 1;
    // A Markov projection has the endpoint coupling of the next iterate.
    if (yours.key.ends_with("coupling")) return Truth::of_matrix(*run.iterates[(half_step + 1) / 2].coupling);
    const ImfIterate& iterate = run.iterates[half_step / 2];
    if (yours.key == "transitions") return transitions_of(iterate);
    if (divergence.reversed == (yours.key == "kl_reverse")) {
      return Truth::of(is_markov ? iterate.kl_half_step : iterate.kl).times(divergence.factor);
    }
    if (is_markov) return std::nullopt;
    return Truth::of(iterate.kl_reverse).times(divergence.factor);
  }
};

/// Null unless the reference is given by the matrices of its steps.
auto* steps_of(auto& problem) {
  auto* markov = std::get_if<MarkovReference>(&problem.reference);
  auto* steps = markov != nullptr ? std::get_if<Transitions>(&markov->steps) : nullptr;
  return steps != nullptr ? &steps->matrices : nullptr;
}

/// The solvers need the matrices positive, but not stochastic.
void transpose_kernel(BridgeProblem& problem) {
  if (auto* given = std::get_if<StaticKernel>(&problem.reference)) given->kernel = transposed(given->kernel);
  if (auto* gibbs = std::get_if<GibbsKernel>(&problem.reference)) gibbs->cost = transposed(gibbs->cost);
  if (auto* steps = steps_of(problem)) std::ranges::transform(*steps, steps->begin(), transposed<Rational>);
}

void reverse_steps(BridgeProblem& problem) { std::ranges::reverse(*steps_of(problem)); }

void swap_marginals(BridgeProblem& problem) {
  std::swap(problem.mu, problem.nu);
  if (problem.initial_coupling) problem.initial_coupling = transposed(*problem.initial_coupling);
}

std::vector<Convention> bridge_conventions(const BridgeProblem& problem, const BridgeReading& ours) {
  std::vector<Convention> conventions;
  for (const Counting& counting : kCountings) {
    for (const Divergence& divergence : divergences(problem.mu.size(), ours.digits)) {
      const bool both = !counting.description.empty() && !divergence.description.empty();
      conventions.push_back({fmt::format("{}{}{}", counting.description, both ? ", and " : "", divergence.description),
                             ours.with(counting, divergence)});
    }
  }
  conventions.push_back(
      {"the coupling is transposed", [&](const Quantity& yours) { return ours(yours).value().transposed(); }});
  conventions.push_back({"the transitions are joint laws, not conditional ones", [&](const Quantity& yours) {
                           return yours.key == "transitions" ? as_joint_laws(yours, ours(yours).value())
                                                             : ours(yours).value();
                         }});
  for (const bool by_rows : {true, false}) {
    const auto conditional = [&, by_rows](const Quantity& yours) {
      const Truth truth = ours(yours).value();
      if (truth.shape.size() != 2) return truth;
      const std::size_t columns = problem.nu.size();
      const auto mass = [&problem, by_rows, columns](std::size_t k) {
        return by_rows ? problem.mu[k / columns] : problem.nu[k % columns];
      };
      Truth scaled = truth.times([mass](std::size_t k) { return Real(mass(k).is_zero() ? 1 : 1 / mass(k)); });
      scaled.is_free = [mass](std::size_t k) { return mass(k).is_zero(); };
      return scaled;
    };
    conventions.push_back({fmt::format("the coupling is a conditional law, not the joint one: each {} is divided by {}",
                                       by_rows ? "row" : "column", by_rows ? "mu" : "nu"),
                           conditional});
  }
  if (problem.mu.size() != problem.nu.size()) return conventions;
  // A changed problem is made only if a diagnosis gets that far.
  const auto add = [&](std::string description, auto... changes) {
    const auto changed = [&problem, changes...] {
      BridgeProblem copy = problem;
      (changes(copy), ...);
      return copy;
    };
    conventions.push_back({std::move(description), BridgeReading{ours.all, ours.digits, lazily(changed), true}});
  };
  const auto* steps = steps_of(problem);
  const bool is_symmetric_family = std::holds_alternative<MarkovReference>(problem.reference) && steps == nullptr;
  if (!is_symmetric_family) add("the kernel is transposed", transpose_kernel);
  if (steps != nullptr && steps->size() > 1) {
    add("the kernel is transposed", transpose_kernel, reverse_steps);
    add("the steps are taken in reverse order", reverse_steps);
  }
  add("mu and nu are swapped", swap_marginals);
  return conventions;
}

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
void tell_neighbours(const BridgeReading& one_behind, Gradebook& book) {
  std::map<std::size_t, bool> would_pass;
  for (const Quantity& yours : one_behind.all) {
    if (yours.k.value_or(0) == 0) continue;
    bool& passes = would_pass.emplace(*yours.k, true).first->second;
    passes = passes && agrees(yours, one_behind(yours).value(), book.standard());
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
  const BridgeReading ours{quantities, book.digits(), [&]() -> const BridgeProblem& { return problem; }};
  book.record(quantities, bridge_conventions(problem, ours));
  grade_sharp_rate(problem, book);
  if (book.mark() != Mark::pass) return;
  tell_symmetries(problem, book);
  tell_neighbours(ours.with({"", 2, -2}), book);
}

}  // namespace couplet::compare
