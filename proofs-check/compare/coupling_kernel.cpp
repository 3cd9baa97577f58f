// Optimal couplings are not unique, so a kernel is graded by what makes it one: each row has the right marginals and
// no negative mass, and its cost from the start is the distance.
#include <algorithm>
#include <map>

#include "proofs-check/compare/graders.hpp"
#include "src/distance/distance.hpp"
#include "src/problems/random_laws.hpp"

namespace couplet::compare {
namespace {

/// Masses of any sign on pairs of states, which are numbered x·m + y.
using PairMasses = SparseLaw;

struct ForeignKernel {
  std::map<std::size_t, PairMasses> rows{};  ///< those that are not all 0
  std::optional<PairMasses> start{};
  bool is_finite = true;

  void add(PairMasses& masses, std::size_t pair, const ForeignNumber& mass) {
    is_finite = is_finite && mass.kind == ForeignNumber::Kind::finite;
    if (mass.value != 0) masses.push_back({pair, mass.value});
  }
};

/// Calls use(numbers of `count` pairs, mass) for each element [x, y, …, mass] of a list.
template <class Use>
void read_list(const DistanceProblem& problem, const Output& output, const Field& field, std::size_t count, Use use) {
  const Quantity list = output.read_any(field, {});
  const std::size_t width = 2 * count + 1;
  if (list.shape.size() != 2 || list.shape[1] != width) {
    field.expected(count == 1 ? "a list of [x, y, mass]" : "a list of [x, y, x_next, y_next, mass]");
  }
  for (std::size_t row = 0; row < list.shape[0]; ++row) {
    const auto state = [&](std::size_t column) {
      const auto& [kind, value] = list.entries[row * width + column];
      const std::size_t states = (column % 2 == 0 ? problem.x : problem.y).states;
      if (kind != ForeignNumber::Kind::finite || denominator(value) != 1 || value < 0 || value >= states) {
        formats::refuse(field.place(), "item {} of entry {} is no state; count states from 0 to {}", column, row,
                        states - 1);
      }
      return numerator(value).template convert_to<std::size_t>();
    };
    const auto pair = [&](std::size_t k) { return state(2 * k) * problem.y.states + state(2 * k + 1); };
    use(pair(0), pair(count - 1), list.entries[row * width + width - 1]);
  }
}

ForeignKernel read_kernel(const DistanceProblem& problem, const Output& output) {
  const Field field = output.root().find("coupling_kernel").value();
  ForeignKernel kernel;
  const auto add_step = [&](std::size_t from, std::size_t to, const ForeignNumber& mass) {
    kernel.add(kernel.rows[from], to, mass);
  };
  if (field.node().find("entries") != nullptr && field.node().find("states") == nullptr) {
    output.allow_keys(field, {"entries", "start"}, {"excess_cost_at_most"});
    read_list(problem, output, field.find("entries").value(), 2, add_step);
    if (const std::optional<Field> start = field.find("start")) {
      PairMasses& masses = kernel.start.emplace();
      read_list(problem, output, *start, 1, [&](auto pair, auto, const auto& mass) { kernel.add(masses, pair, mass); });
    }
  } else {
    const std::size_t n = problem.x.states;
    const std::size_t m = problem.y.states;
    const Quantity table = output.read(output.root(), {"coupling_kernel"}, {{n, m, n, m}}).value();
    for (std::size_t k = 0; k < table.entries.size(); ++k) add_step(k / (n * m), k % (n * m), table.entries[k]);
  }
  std::erase_if(kernel.rows, [](const auto& row) { return row.second.empty(); });
  return kernel;
}

/// How the starts are coupled where the output does not say.
PairMasses usual_start(const DistanceProblem& problem, int digits) {
  PairMasses start;
  if (problem.start_coupling == StartCoupling::independent || problem.x.start.size() == 1 ||
      problem.y.start.size() == 1) {
    for (const auto& [x, p] : problem.x.start) {
      for (const auto& [y, q] : problem.y.start) start.push_back({x * problem.y.states + y, p * q});
    }
    return start;
  }
  const CouplingKernel optimal = solve_distance(problem, {.digits = digits, .coupling = true}).coupling.value().kernel;
  for (const auto& [k, mass] : optimal.chain.start) {
    start.push_back({optimal.pairs[k].x * problem.y.states + optimal.pairs[k].y, mass});
  }
  return start;
}

Rational cost_of_pair(const DistanceProblem& problem, std::size_t pair) {
  return cost_at(problem.cost, pair / problem.y.states, pair % problem.y.states);
}

/// After a first difference, nothing that the chains do counts.
bool is_final(const DistanceProblem& problem, std::size_t pair) {
  return problem.metric == Metric::first_difference && cost_of_pair(problem, pair) == 1;
}

/// The kernel on the pairs that it reaches, with negative masses dropped and rows scaled to 1. A row may be empty.
/// It stays put at a final pair.
struct ReachedChain {
  std::vector<std::size_t> pairs;
  Chain chain;

  ReachedChain(const DistanceProblem& problem, const ForeignKernel& kernel, const PairMasses& start) {
    std::map<std::size_t, std::size_t> numbers;
    const auto law_of = [&](const PairMasses& masses) {
      SparseLaw law;
      for (const auto& [pair, mass] : masses) {
        if (mass < 0) continue;
        const auto [place, is_new] = numbers.emplace(pair, pairs.size());
        if (is_new) pairs.push_back(pair);
        law.push_back({place->second, mass});
      }
      return normalized_atoms(std::move(law));
    };
    chain.start = law_of(start);
    while (chain.rows.size() < pairs.size()) {
      const std::size_t pair = pairs[chain.rows.size()];
      const auto row = kernel.rows.find(pair);
      chain.rows.push_back(is_final(problem, pair)    ? law_of({{pair, 1}})
                           : row == kernel.rows.end() ? SparseLaw()
                                                      : law_of(row->second));
    }
    chain.states = pairs.size();
  }
};

/// The marginals of the rows and of the start, and their negative masses, beside what they should be.
std::pair<Quantity, Truth> row_sums_of(const DistanceProblem& problem, const ForeignKernel& kernel,
                                       const ReachedChain& reached) {
  struct Line {
    std::optional<std::size_t> from;  ///< the row's pair, or nothing for the start
    char side;
    std::size_t state;
    Rational truth;
  };
  const std::size_t m = problem.y.states;
  const auto lines = std::make_shared<std::vector<Line>>();
  Quantity yours{.key = "marginals of coupling_kernel", .nature = Nature::mass};
  const auto add = [&](std::optional<std::size_t> from, const PairMasses& masses) {
    const SparseLaw& p = from ? problem.x.rows[*from / m] : problem.x.start;
    const SparseLaw& q = from ? problem.y.rows[*from % m] : problem.y.start;
    if (p.empty() || q.empty()) return;
    std::map<std::pair<char, std::size_t>, std::array<Rational, 2>> sums;  // yours and true
    for (const auto& [x, mass] : p) sums[{'x', x}][1] = mass;
    for (const auto& [y, mass] : q) sums[{'y', y}][1] = mass;
    for (const auto& [pair, mass] : masses) {
      sums[{'x', pair / m}][0] += mass;
      sums[{'y', pair % m}][0] += mass;
      if (mass < 0) sums[{'-', 0}][0] += mass;
    }
    for (auto& [key, values] : sums) {
      yours.entries.push_back({.value = std::move(values[0])});
      lines->push_back({from, key.first, key.second, std::move(values[1])});
    }
    yours.shape = {lines->size()};
  };
  if (kernel.start) add(std::nullopt, *kernel.start);
  for (const auto& [pair, masses] : kernel.rows) add(pair, masses);
  for (const std::size_t pair : reached.pairs) {
    if (!kernel.rows.contains(pair) && !is_final(problem, pair)) add(pair, {});
  }
  const auto name = [lines, m](std::size_t k) {
    const Line& line = lines->at(k);
    return fmt::format("in coupling_kernel, the {} from {}",
                       line.side == '-' ? "negative mass" : fmt::format("mass on {}′ = {}", line.side, line.state),
                       line.from ? fmt::format("({}, {})", *line.from / m, *line.from % m) : "the start");
  };
  Truth truth{yours.shape, [lines](std::size_t k) { return lines->at(k).truth; }, name};
  return {std::move(yours), std::move(truth)};
}

void grade_cost(const DistanceProblem& problem, const ReachedChain& reached, const Real& distance, Gradebook& book) {
  // It is the distance between the kernel's own chain and a chain of one state.
  const Cost costs = tabulate(reached.pairs.size(), 1,
                              [&](std::size_t k, std::size_t) { return cost_of_pair(problem, reached.pairs[k]); });
  const DistanceProblem alone{.x = reached.chain,
                              .y = {.states = 1, .rows = {{{0, 1}}}, .start = {{0, 1}}},
                              .cost = costs,
                              .discount = problem.discount,
                              .metric = problem.metric};
  const bool exact = reached.pairs.size() <= kMostPairsWithExactExcess;
  const Real found = solve_distance(alone, {.digits = 2 * book.digits(), .exact = exact}).distance;
  // The error in the cost is moved to the other side, where enclosures stand.
  const Rational total = found.exact() != nullptr ? *found.exact() : lower_bound(*found.enclosed());
  const Real target = distance - (found - total);
  book.record({.key = "the cost of coupling_kernel", .unit = cost_unit(problem)}, total, target);
  book.measure("excess_cost_of_coupling_kernel", total - target);
}

/// Where the problem prescribes how the starts are coupled, the right marginals are not enough.
void grade_start(const PairMasses& yours, const PairMasses& prescribed, Gradebook& book) {
  std::map<std::size_t, Rational> excess;
  for (const auto& [pair, mass] : yours) excess[pair] += mass;
  for (const auto& [pair, mass] : prescribed) excess[pair] -= mass;
  Rational total;
  for (const auto& [pair, mass] : excess) total += abs(mass);
  const char* name = "the ℓ1 distance of coupling_kernel's start from the independent one";
  book.record({.key = name, .nature = Nature::defect}, total, 0);
}

ForeignKernel with_steps_reversed(const ForeignKernel& kernel) {
  ForeignKernel reversed{.start = kernel.start};
  for (const auto& [from, masses] : kernel.rows) {
    for (const auto& [to, mass] : masses) reversed.rows[to].push_back({from, mass});
  }
  return reversed;
}

ForeignKernel with_rows_scaled(ForeignKernel kernel) {
  for (auto& [from, masses] : kernel.rows) {
    Rational total;
    for (const Atom& atom : masses) total += abs(atom.mass);
    for (Atom& atom : masses) atom.mass /= total;
  }
  return kernel;
}

}  // namespace

void grade_coupling_kernel(const DistanceProblem& problem, const Real& distance, Gradebook& book) {
  const ForeignKernel kernel = read_kernel(problem, book.output);
  if (!kernel.is_finite) return book.record_not_finite("coupling_kernel");
  const bool is_free = problem.start_coupling == StartCoupling::optimal;
  const PairMasses start = kernel.start && is_free ? *kernel.start : usual_start(problem, book.digits());
  if (kernel.start && !is_free) grade_start(*kernel.start, start, book);
  const ReachedChain reached(problem, kernel, start);
  const auto [sums, true_sums] = row_sums_of(problem, kernel, reached);
  const Mark marginals = book.record(sums, true_sums);
  if (marginals == Mark::fail) {
    const auto fits = [&](const ForeignKernel& changed) {
      const auto [yours, truth] = row_sums_of(problem, changed, ReachedChain(problem, changed, start));
      return agrees(yours, truth, book.standard());
    };
    Rational mass;
    for (const auto& [from, masses] : kernel.rows) {
      for (const Atom& atom : masses) mass += atom.mass;
    }
    if (fits(with_steps_reversed(kernel))) {
      book.diagnose("the coupling kernel is transposed");
    } else if (kernel.rows.size() > 1 && is_about_one(mass) && fits(with_rows_scaled(kernel))) {
      book.diagnose("the coupling kernel is a joint law, not a conditional one: its rows do not sum to 1");
    }
  }
  if (reached.pairs.empty() || std::ranges::any_of(reached.chain.rows, &SparseLaw::empty)) {
    if (marginals != Mark::fail) book.record({"the mass of a row that coupling_kernel reaches"}, 0, 1);
    return;
  }
  grade_cost(problem, reached, distance, book);
}

}  // namespace couplet::compare
