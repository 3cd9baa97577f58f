// What falsify, the strategies and to_numpy need of the library.
#include <pybind11/stl.h>

#include "app/commands/command.hpp"
#include "app/python/bindings.hpp"
#include "proofs-check/search/falsify.hpp"
#include "src/base/arithmetic_scope.hpp"
#include "src/bridge/reference.hpp"
#include "src/formats/problem_writer.hpp"
#include "src/numeric/precision.hpp"
#include "src/problems/generators.hpp"
#include "src/problems/shrinking.hpp"

namespace py = pybind11;

namespace couplet::app {
namespace {

constexpr Bits kBitsBeforeADouble = 128;

py::object problem_to_python(const Problem& problem) {
  return to_python(std::visit([](const auto& kind) { return problem_to_json(kind); }, problem));
}

py::dict falsify_claim(Subject subject, const py::function& claim, std::uint64_t seed, double effort) {
  const ArithmeticScope arithmetic;
  const ExecutionScope scope(spelling_keywords());
  int last_digits = 0;
  const auto solving = [&](const Problem& problem, int digits) -> std::optional<Inequalities> {
    last_digits = digits;
    const py::object pairs = [&, given = problem_to_python(problem)] {
      const HostScope host;
      return claim(given, digits);
    }();
    if (pairs.is_none()) return std::nullopt;
    const Bits precision = bits_for_digits(digits) + 32;
    Inequalities sides;
    for (const auto& [left, right] : pairs.cast<std::vector<std::pair<py::object, py::object>>>()) {
      sides.push_back({real_from_python(left, precision), real_from_python(right, precision)});
    }
    return sides;
  };
  const Falsification found = falsify(subject, solving, {.seed = seed, .effort = effort});
  py::dict result = to_python(Json::object({{"verdict", found.is_refuted ? "refuted" : "no-counterexample"},
                                            {"left", print_outward(found.sides.left, last_digits + 2)},
                                            {"right", print_outward(found.sides.right, last_digits + 2)},
                                            {"index", found.index},
                                            {"cases", found.cases},
                                            {"ties", found.ties},
                                            {"undecided", found.undecided}}));
  result["instance"] = problem_to_python(found.instance);
  return result;
}

/// Goes round the problem's simpler neighbours, a byte for each, and moves to one where the byte is 0. So a tester
/// that shrinks the bytes drives our own shrinker.
template <class Kind>
Kind after_walk(Kind problem, std::string_view walk) {
  std::vector<Kind> simpler = simpler_problems(problem);
  std::size_t next = 0;
  for (const char step : walk) {
    if (simpler.empty()) break;
    next %= simpler.size();
    if (step != 0) {
      ++next;
      continue;
    }
    problem = std::move(simpler[next]);
    simpler = simpler_problems(problem);
  }
  return problem;
}

py::object shaped_problem(Subject subject, const std::string& shape, std::array<std::size_t, 3> sizes,
                          std::uint64_t seed, const py::bytes& walk) {
  const ArithmeticScope arithmetic;
  Random random(seed);
  const auto [states, other_states, more] = sizes;
  if (subject == Subject::imf || subject == Subject::bridge) {
    return problem_to_python(after_walk(random_bridge(shape, {states, more, other_states}, random), std::string(walk)));
  }
  return problem_to_python(after_walk(random_distance(shape, {states, other_states, more}, random), std::string(walk)));
}

std::vector<std::string_view> shape_names(Subject subject) {
  const auto names_of = [](auto shapes) {
    std::vector<std::string_view> names;
    for (const auto& shape : shapes) names.push_back(shape.name);
    return names;
  };
  if (subject == Subject::imf || subject == Subject::bridge) {
    return names_of(subject == Subject::imf ? imf_shapes() : bridge_shapes());
  }
  return names_of(subject == Subject::somcot ? somcot_shapes() : distance_shapes());
}

double nearest_double(const Real& x) { return mpfr_get_d(x.enclosure(kBitsBeforeADouble).lo(), MPFR_RNDN); }

/// Rows of floats.
template <class Entry>
py::list float_rows(std::size_t rows, std::size_t columns, const Entry& entry) {
  py::list table;
  for (std::size_t i = 0; i < rows; ++i) {
    std::vector<double> row(columns);
    for (std::size_t j = 0; j < columns; ++j) row[j] = nearest_double(entry(i, j));
    table.append(row);
  }
  return table;
}

py::object float_list(const std::vector<Rational>& numbers) {
  return float_rows(1, numbers.size(), [&](std::size_t, std::size_t j) { return numbers[j]; })[0];
}

py::object float_list(const SparseLaw& law, std::size_t states) {
  std::vector<Rational> masses(states);
  for (const Atom& atom : law) masses[atom.state] = atom.mass;
  return float_list(masses);
}

/// Python's floats and lists, and then NumPy's.
void require_room_for_floats(std::size_t rows, std::size_t columns, std::size_t tables) {
  const double entries = static_cast<double>(rows) * static_cast<double>(columns) * static_cast<double>(tables);
  require_within(Limit::memory_bytes, 100 * entries, "to_numpy");
}

py::dict floats_of(const BridgeProblem& problem) {
  const std::size_t rows = problem.mu.size();
  const std::size_t columns = problem.nu.size();
  const auto* markov = std::get_if<MarkovReference>(&problem.reference);
  require_room_for_floats(rows, columns, markov != nullptr ? markov->interior_times + 3 : 3);
  py::dict floats;
  floats["mu"] = float_list(problem.mu);
  floats["nu"] = float_list(problem.nu);
  const auto* given = std::get_if<StaticKernel>(&problem.reference);
  floats["kernel"] = given != nullptr ? float_rows(rows, columns, given->kernel)
                                      : float_rows(rows, columns, endpoint_kernel(problem, kBitsBeforeADouble));
  if (markov != nullptr) {
    py::list steps;
    for (const PositiveMatrix& step : reference_steps(problem, kBitsBeforeADouble))
      steps.append(float_rows(rows, columns, step));
    floats["transitions"] = steps;
  } else if (const auto* gibbs = std::get_if<GibbsKernel>(&problem.reference)) {
    const py::list cost = float_rows(rows, columns, gibbs->cost);
    for (std::size_t entry = 0; entry < rows * columns; ++entry) {
      if (gibbs->cost.forbids(entry / columns, entry % columns))
        cost[entry / columns][py::int_(entry % columns)] = HUGE_VAL;
    }
    floats["cost"] = cost;
    floats["epsilon"] = nearest_double(gibbs->epsilon);
  }
  if (problem.initial_coupling) floats["initial_coupling"] = float_rows(rows, columns, *problem.initial_coupling);
  return floats;
}

py::dict floats_of(const DistanceProblem& problem) {
  const std::size_t states = std::max(problem.x.states, problem.y.states);
  require_room_for_floats(states, states, 3);
  py::dict floats;
  floats["discount"] = nearest_double(problem.discount);
  for (const auto& [key, chain] : {std::pair("x", &problem.x), std::pair("y", &problem.y)}) {
    py::list rows;
    for (const SparseLaw& row : chain->rows) rows.append(float_list(row, chain->states));
    floats[key] = py::dict(py::arg("start") = float_list(chain->start, chain->states));
    if (chain->has_kernel()) floats[key]["transition"] = rows;
  }
  floats["cost"] = float_rows(problem.x.states, problem.y.states,
                              [&](std::size_t x, std::size_t y) { return cost_at(problem.cost, x, y); });
  return floats;
}

py::dict problem_in_floats(py::handle source) {
  const ArithmeticScope arithmetic;
  const ExecutionScope scope(spelling_keywords());
  const auto [root, origin] = document_in(from_python(source), "problem");
  return std::visit([](const auto& problem) { return floats_of(problem); }, read_problem(root, origin));
}

}  // namespace

void bind_testing(py::module_& module) {
  py::enum_<Subject>(module, "Subject")
      .value("imf", Subject::imf)
      .value("bridge", Subject::bridge)
      .value("distance", Subject::distance)
      .value("somcot", Subject::somcot);
  module.def("falsify", falsify_claim);
  module.def("shape_names", shape_names);
  module.def("shaped_problem", shaped_problem);
  module.def("problem_in_floats", problem_in_floats);
}

}  // namespace couplet::app
