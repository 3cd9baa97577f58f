// A certificate's problem has one plain form: arrays inline, states by number, and laws that sum to exactly 1.
#include <numeric>

#include "read.hpp"
#include "stop.hpp"

namespace checker {
namespace {

void read_steps(const Field& reference, BridgeProblem& problem) {
  reference.expect(problem.nu.size() == problem.mu.size(), "a kernel or a cost, as mu and nu differ in length");
  const std::size_t dimensions = reference.has("dimensions") ? reference["dimensions"].count() : 1;
  mpz_class side;
  reference.expect(
      dimensions > 0 && mpz_root(side.get_mpz_t(), mpz_class(problem.mu.size()).get_mpz_t(), dimensions) != 0,
      "dimensions D such that the number of states is a D-th power");
  const std::size_t states = problem.side = side.get_ui();
  const auto step = [&](const Field& field) {
    return field.each(states, [&](const Field& row) { return dense_law(row, states); });
  };
  problem.form = "transitions";
  if (reference.has("transitions")) {
    reference.allow_keys({"transitions", "interior_times", "repeat", "dimensions"});
    problem.matrices = reference["transitions"].each(reference["transitions"].size(), step);
    reference["transitions"].expect(!problem.matrices.empty(), "at least one matrix");
  } else if (reference.has("transition")) {
    reference.allow_keys({"transition", "interior_times", "repeat", "dimensions"});
    problem.matrices = {step(reference["transition"])};
  } else {
    reference.allow_keys({"family", "alpha", "interior_times", "repeat", "dimensions"});
    problem.form = reference["family"].word({"uniform", "gaussian"});
    problem.parameter = weight(reference["alpha"]);
    reference["alpha"].expect(problem.form == "uniform" ? problem.parameter <= 1 : problem.parameter > 0,
                              "at most 1 in the uniform family, and more than 0 in the Gaussian");
  }
  const bool listed = reference.has("transitions");
  problem.interior_times =
      listed && !reference.has("interior_times") ? problem.matrices.size() - 1 : reference["interior_times"].count();
  reference.expect(!listed || problem.interior_times + 1 == problem.matrices.size(),
                   "one matrix more than interior times");
  if (reference.has("repeat")) problem.repeat = reference["repeat"].count();
  reference.expect(problem.repeat > 0, "a repeat of at least 1");
}

// Points are spelt out as their squared distances.
void read_cost(const Field& field, BridgeProblem& problem) {
  const std::size_t rows = problem.mu.size(), columns = problem.nu.size();
  if (rows * columns > kMaxEnclosureBytes / 512) throw past_limit("8 GiB of enclosures");
  Table<mpq_class>& cost = problem.matrices.emplace_back(rows, Vector(columns));
  problem.forbidden.assign(rows, std::vector<bool>(columns));
  if (field.is_array()) {
    const auto cells = field.each(rows, [&](const Field& row) {
      return row.each(
          columns, [](const Field& cell) { return cell.text() == "inf" ? std::nullopt : std::optional(number(cell)); });
    });
    for (std::size_t i = 0; i < rows; ++i) {
      for (std::size_t j = 0; j < columns; ++j) {
        cost[i][j] = cells[i][j].value_or(0);
        problem.forbidden[i][j] = !cells[i][j];
      }
    }
    return;
  }
  field.allow_keys({"x", "y"});
  field["x"].expect(field["x"].size() == rows, "a point for each row");
  const std::size_t length = field["x"].at(0).size();
  const Table<mpq_class> x = matrix(field["x"], rows, length, number), y = matrix(field["y"], columns, length, number);
  for (std::size_t i = 0; i < rows; ++i)
    for (std::size_t j = 0; j < columns; ++j)
      for (std::size_t k = 0; k < length; ++k) cost[i][j] += (x[i][k] - y[j][k]) * (x[i][k] - y[j][k]);
}

Table<mpq_class> read_coupling(const Field& field, const Vector& mu, const Vector& nu) {
  Table<mpq_class> coupling = matrix(field, mu.size(), nu.size(), weight);
  Vector row_sums(mu.size()), column_sums(nu.size());
  for (std::size_t i = 0; i < mu.size(); ++i) {
    for (std::size_t j = 0; j < nu.size(); ++j) {
      row_sums[i] += coupling[i][j];
      column_sums[j] += coupling[i][j];
    }
  }
  field.expect(row_sums == mu && column_sums == nu, "the marginals mu and nu");
  return coupling;
}

BridgeProblem read_bridge_problem(const Field& root) {
  root.allow_keys({"problem", "mu", "nu", "reference", "initial_coupling", "$schema"});
  BridgeProblem problem;
  problem.mu = dense_law(root["mu"], root["mu"].size());
  problem.nu = dense_law(root["nu"], root["nu"].size());
  const Field reference = root["reference"];
  if (reference.has("kernel")) {
    reference.allow_keys({"kernel"});
    problem.form = "kernel";
    problem.matrices.push_back(matrix(reference["kernel"], problem.mu.size(), problem.nu.size(), weight));
  } else if (reference.has("cost")) {
    reference.allow_keys({"cost", "epsilon"});
    problem.form = "cost";
    read_cost(reference["cost"], problem);
    problem.parameter = number(reference["epsilon"]);
    reference["epsilon"].expect(problem.parameter > 0, "a positive number");
  } else {
    read_steps(reference, problem);
  }
  if (root.has("initial_coupling"))
    problem.initial_coupling = read_coupling(root["initial_coupling"], problem.mu, problem.nu);
  return problem;
}

}  // namespace

mpq_class number(const Field& field) { return field.literal().expand(); }

mpq_class weight(const Field& field) {
  mpq_class value = number(field);
  field.expect(value >= 0, "a number that is not negative");
  return value;
}

Vector dense_law(const Field& field, std::size_t length) {
  Vector law = field.each(length, weight);
  field.expect(std::accumulate(law.begin(), law.end(), mpq_class(0)) == 1, "a sum of exactly 1");
  return law;
}

Table<mpq_class> matrix(const Field& field, std::size_t rows, std::size_t columns, mpq_class (*read)(const Field&)) {
  return field.each(rows, [&](const Field& row) { return row.each(columns, read); });
}

Claim claim(const Field& field) {
  field.allow_keys({"lo", "hi", "exact"});
  return {field["lo"].literal(), field["hi"].literal(),
          field.has("exact") ? std::optional(field["exact"].literal()) : std::nullopt};
}

std::optional<Claim> optional_claim(const Field& parent, const std::string& key) {
  return parent.has(key) ? std::optional(claim(parent[key])) : std::nullopt;
}

Table<Claim> claim_table(const Field& field, std::size_t rows, std::size_t columns) {
  return field.each(rows, [&](const Field& row) { return row.each(columns, claim); });
}

Problem read_problem(const Field& root) {
  if (root["problem"].word({"bridge", "distance"}) == "bridge") return read_bridge_problem(root);
  return read_distance_problem(root);
}

}  // namespace checker
