#include <algorithm>
#include <cmath>
#include <filesystem>

#include "src/base/limits.hpp"
#include "src/bridge/reference.hpp"
#include "src/formats/arrays.hpp"
#include "src/formats/problem_reader.hpp"

namespace couplet::formats {
namespace {

Matrix<Rational> read_step(const Field& field, States& states, Reading& reading) {
  NumberArray step = read_matrix(field, states, states, reading);
  make_stochastic(step, states, field.key(), reading);
  return std::move(step.values);
}

/// One file with an N + 1 by S by S array.
Transitions read_stacked_steps(const Field& field, States& states, Reading& reading) {
  NumberArray stack = read_array(field, {});
  if (stack.shape.size() != 3 || stack.shape[1] != stack.shape[2]) {
    refuse(stack.place, "it is {}; give an array of square matrices, one for each step", describe(stack.shape));
  }
  const std::size_t size = stack.shape[1];
  states.set_count(size, "rows", stack.place);
  Transitions steps;
  for (std::size_t n = 0; n < stack.shape[0]; ++n) {
    NumberArray step{
        .place = fmt::format("{}[{}]", stack.place, n), .shape = {size, size}, .values = Matrix<Rational>(size, size)};
    std::ranges::move(stack.values.row(n), step.values.entries().begin());
    make_stochastic(step, states, fmt::format("{}[{}]", field.key(), n), reading);
    steps.matrices.push_back(std::move(step.values));
  }
  return steps;
}

Transitions read_steps(const Field& field, States& states, Reading& reading) {
  constexpr std::size_t kMostListed = 4;
  Reading of_steps{.normalize = reading.normalize};
  Transitions steps;
  if (field.node().string() != nullptr) {
    steps = read_stacked_steps(field, states, of_steps);
  } else {
    if (field.array().empty()) field.expected("a matrix for each step");
    for (std::size_t n = 0; n < field.array().size(); ++n) {
      steps.matrices.push_back(read_step(field.element(n), states, of_steps));
      const double entries = std::pow(states.count().value(), 2) * static_cast<double>(field.array().size());
      require_within(Limit::memory_bytes, kBytesPerEntry * entries, field.place());
    }
  }
  std::vector<std::string>& listed = of_steps.adjustments;
  if (listed.size() > kMostListed) {
    listed[kMostListed - 1] =
        fmt::format("{}: {} more adjustments of the same kinds", field.key(), listed.size() - kMostListed + 1);
    listed.resize(kMostListed);
  }
  std::ranges::move(listed, std::back_inserter(reading.adjustments));
  return steps;
}

Family read_family(const Field& reference) {
  const bool uniform = reference.member("family", "").choice({"uniform", "gaussian"}) == 0;
  const Field alpha = reference.member("alpha", "0.1");
  Family family{.kind = uniform ? Family::Kind::uniform : Family::Kind::gaussian, .alpha = alpha.rational()};
  if (family.alpha <= 0 || (uniform && family.alpha > 1)) {
    alpha.expected(uniform ? "a number above 0 and at most 1" : "a positive number");
  }
  return family;
}

MarkovReference read_markov_reference(const Field& field, States& all_states, Reading& reading) {
  MarkovReference reference;
  if (const auto dimensions = field.find("dimensions")) reference.dimensions = dimensions->count(1);
  // The matrices are on the states of one coordinate, which are all the states in one dimension.
  States coordinate;
  States& states = reference.dimensions == 1 ? all_states : coordinate;
  if (const auto list = field.find("transitions")) {
    field.allow_keys({"transitions", "interior_times", "repeat", "dimensions"});
    Transitions steps = read_steps(*list, states, reading);
    reference.interior_times = steps.matrices.size() - 1;
    reference.steps = std::move(steps);
    if (const auto stated = field.find("interior_times"); stated && stated->count(0) != reference.interior_times) {
      stated->expected(fmt::format("{}, one less than the number of matrices, or nothing", reference.interior_times));
    }
  } else {
    if (const auto shared = field.find("transition")) {
      field.allow_keys({"transition", "interior_times", "repeat", "dimensions"});
      std::get<Transitions>(reference.steps).matrices.push_back(read_step(*shared, states, reading));
    } else {
      field.allow_keys({"family", "alpha", "interior_times", "repeat", "dimensions"});
      reference.steps = read_family(field);
    }
    reference.interior_times = field.member("interior_times", "1, or how many times lie between the ends").count(0);
  }
  if (const auto repeat = field.find("repeat")) reference.repeat = repeat->count(1);
  return reference;
}

void check_dimensions(const Field& field, const BridgeProblem& problem) {
  const auto& reference = std::get<MarkovReference>(problem.reference);
  const auto* steps = std::get_if<Transitions>(&reference.steps);
  const std::size_t side = steps != nullptr ? steps->matrices.front().rows() : states_of_a_coordinate(problem);
  if (std::pow(static_cast<double>(side), static_cast<double>(reference.dimensions)) !=
      static_cast<double>(problem.mu.size())) {
    refuse(field.place(),
           "{0} dimensions of {1} states each are {1}^{0} states, but mu and nu have {2}; give a mass for each",
           reference.dimensions, steps != nullptr ? std::to_string(side) : "s", problem.mu.size());
  }
  if (steps == nullptr) require_room({side, side}, field.place());
}

CostMatrix read_cost_matrix(const Field& field, States& rows, States& columns, Reading& reading) {
  NumberArray array = read_matrix(field, rows, columns, reading, {.infinity = true, .doubles = true});
  CostMatrix cost;
  const std::span<double> doubles = array.doubles.entries();
  if (std::ranges::find(doubles, HUGE_VAL) != doubles.end()) {
    cost.forbidden = tabulate(array.shape[0], array.shape[1], [&](std::size_t i, std::size_t j) -> std::uint8_t {
      return std::isinf(array.doubles(i, j)) ? 1 : 0;
    });
    std::ranges::replace(doubles, HUGE_VAL, 0.0);
  }
  if (array.values.rows() > 0) {
    cost.form = std::move(array.values);
  } else {
    cost.form = std::move(array.doubles);
  }
  return cost;
}

CostMatrix read_point_clouds(const Field& field, States& rows, States& columns, Reading& reading) {
  field.allow_keys({"x", "y"});
  NumberArray x = read_points(field.member("x", "a row of coordinates for each point"), rows, reading);
  NumberArray y = read_points(field.member("y", "a row of coordinates for each point"), columns, reading);
  if (y.shape[1] != x.shape[1]) {
    refuse(y.place, "its points have {} coordinates, but those of {} have {}; give both the same", y.shape[1], x.place,
           x.shape[1]);
  }
  // Coordinates are matched by their headings, if the two tables share any.
  States coordinates;
  if (!x.column_labels.empty()) coordinates.set_names(x.column_labels, x.place);
  const auto is_shared = [&](const std::string& label) { return coordinates.find(label).has_value(); };
  if (std::ranges::any_of(y.column_labels, is_shared)) y.arrange({}, coordinates.match(y.column_labels, y.place));
  return PointClouds{std::move(x.values), std::move(y.values)};
}

bool has_point_clouds(const Field& reference) {
  const auto cost = reference.find("cost");
  return cost && cost->node().members() != nullptr && (cost->find("x") || cost->find("y"));
}

decltype(BridgeProblem::reference) read_static_reference(const Field& field, States& rows, States& columns,
                                                         Reading& reading) {
  if (const auto kernel = field.find("kernel")) {
    field.allow_keys({"kernel"});
    return StaticKernel{read_nonnegative_matrix(*kernel, rows, columns, reading, {.unlisted_zeros = true})};
  }
  field.allow_keys({"cost", "epsilon", "kernel", "transition", "transitions", "family"});
  const Field cost = field.member("cost", R"(a matrix, or give "kernel", "transition", "transitions" or "family")");
  const Field epsilon = field.member("epsilon", "a positive number");
  if (epsilon.rational() <= 0) epsilon.expected("a positive number");
  const auto read_cost = has_point_clouds(field) ? read_point_clouds : read_cost_matrix;
  return GibbsKernel{read_cost(cost, rows, columns, reading), epsilon.rational()};
}

/// Fixes the number of states by a law, if that can be read in only one way. This comes before any part is read, so
/// that no table's meaning depends on the order of the parts.
void count_states(const Field& field, States& states) {
  // A pipe can be read only once.
  if (states.count() || (field.names_file() && !std::filesystem::is_regular_file(field.file().path))) return;
  try {
    const NumberArray array = read_array(field, {.vector = true, .rows = &states});
    if (array.shape.size() == 1) states.set_count(array.shape[0], "entries" + array.heading, array.place);
  } catch (const InputError&) {
    return;  // It is refused when its turn comes, unless the other parts have settled its reading by then.
  }
}

/// Uniform if it is not given.
std::vector<Rational> read_marginal(const std::optional<Field>& field, States& states, Reading& reading,
                                    Rational& total) {
  if (field) return read_law(*field, states, reading, &total);
  std::vector<Rational> uniform(states.count().value(), fraction(1, states.count().value()));
  return uniform;
}

void declare_states(const Field& field, States& rows, States& columns) {
  if (field.node().members() != nullptr && &rows != &columns) {
    field.allow_keys({"rows", "columns"});
    if (const auto names = field.find("rows")) rows.declare(*names);
    if (const auto names = field.find("columns")) columns.declare(*names);
    return;
  }
  rows.declare(field);
  if (&rows != &columns) columns.declare(field);
}

}  // namespace

BridgeProblem read_bridge(const Field& root, Reading& reading) {
  root.allow_keys({"problem", "mu", "nu", "reference", "initial_coupling", "states", "normalize", "$schema"});
  const Field reference = root.member("reference", R"({"transition": a matrix, "interior_times": 1})");
  const auto marginal = [&](std::string_view key, std::string_view example) {
    return has_point_clouds(reference) ? root.find(key) : root.member(key, example);
  };
  const std::optional<Field> mu = marginal("mu", "the law at the first time");
  const std::optional<Field> nu = marginal("nu", "the law at the last time");
  const bool markov = reference.find("transitions") || reference.find("transition") || reference.find("family");
  States rows;
  States other;
  States& columns = markov ? rows : other;
  if (const auto states = root.find("states")) declare_states(*states, rows, columns);

  BridgeProblem problem;
  if (mu) count_states(*mu, rows);
  if (nu) count_states(*nu, columns);
  problem.reference = markov ? read_markov_reference(reference, rows, reading)
                             : read_static_reference(reference, rows, columns, reading);
  std::array<Rational, 2> totals{1, 1};
  problem.mu = read_marginal(mu, rows, reading, totals[0]);
  problem.nu = read_marginal(nu, columns, reading, totals[1]);
  if (reading.normalize && totals[0] == totals[1]) problem.total = totals[0];
  if (markov) check_dimensions(reference, problem);
  if (const auto coupling = root.find("initial_coupling")) {
    problem.initial_coupling = read_coupling(*coupling, problem.mu, problem.nu, rows, columns, reading);
  }
  problem.row_names = rows.names();
  problem.column_names = columns.names();
  return problem;
}

}  // namespace couplet::formats
