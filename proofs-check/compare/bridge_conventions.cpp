// The ways in which other programs read the definitions of a bridge and of IMF.
#include <algorithm>
#include <array>

#include "proofs-check/compare/graders.hpp"
#include "src/bridge/solve.hpp"
#include "src/imf/run.hpp"
#include "src/numeric/precision.hpp"

namespace couplet::compare {
namespace {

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
                                                 {kCountsFromOne, 2, -2},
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

}  // namespace

std::vector<Convention> bridge_conventions(const BridgeProblem& problem, const std::vector<Quantity>& all, int digits) {
  const BridgeReading ours{all, digits, [&]() -> const BridgeProblem& { return problem; }};
  std::vector<Convention> conventions;
  for (const Counting& counting : kCountings) {
    for (const Divergence& divergence : divergences(problem.mu.size(), digits)) {
      const bool both = !counting.description.empty() && !divergence.description.empty();
      conventions.push_back({fmt::format("{}{}{}", counting.description, both ? ", and " : "", divergence.description),
                             ours.with(counting, divergence)});
    }
  }
  conventions.push_back(
      {"the coupling is transposed", [ours](const Quantity& yours) { return ours(yours).value().transposed(); }});
  conventions.push_back({"the transitions are joint laws, not conditional ones", [ours](const Quantity& yours) {
                           return yours.key == "transitions" ? as_joint_laws(yours, ours(yours).value())
                                                             : ours(yours).value();
                         }});
  for (const bool by_rows : {true, false}) {
    const auto conditional = [&problem, ours, by_rows](const Quantity& yours) {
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
    conventions.push_back({std::move(description), BridgeReading{all, digits, lazily(changed), true}});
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

}  // namespace couplet::compare
