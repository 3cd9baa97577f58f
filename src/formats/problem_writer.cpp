#include "src/formats/problem_writer.hpp"

#include <algorithm>

#include "src/base/execution.hpp"
#include "src/formats/text.hpp"

namespace couplet {
namespace {

Json sparse_matrix(std::size_t states, Json::Array entries) {
  Json result = Json::object({{"states", states}});
  result.set("entries", std::move(entries));
  return result;
}

/// Dense is for a kernel that is short or mostly nonzero.
bool reads_better_dense(const Chain& chain) {
  constexpr std::size_t kAlwaysDense = 8;
  std::size_t nonzeros = 0;
  for (const SparseLaw& row : chain.rows) nonzeros += row.size();
  return chain.states <= kAlwaysDense || 3 * nonzeros >= chain.states * chain.states;
}

class ProblemWriter {
 public:
  explicit ProblemWriter(WrittenFor purpose) : for_people_(purpose == WrittenFor::people) {}

  [[nodiscard]] Json write(const BridgeProblem& problem) const {
    Json result = Json::object({{"problem", "bridge"}});
    const auto* markov = std::get_if<MarkovReference>(&problem.reference);
    Json names;
    if (!problem.row_names.empty()) names.set("rows", json_list(problem.row_names));
    if (!problem.column_names.empty()) names.set("columns", json_list(problem.column_names));
    if (for_people_ && !names.is_null())
      result.set("states", markov != nullptr ? names.members()->front().second : names);
    result.set("mu", vector(problem.mu));
    result.set("nu", vector(problem.nu));
    Json& reference = result.set("reference", Json());
    if (markov != nullptr) {
      reference = process(*markov);
    } else if (const auto* gibbs = std::get_if<GibbsKernel>(&problem.reference)) {
      reference.set("cost", bridge_cost(gibbs->cost));
      reference.set("epsilon", number(gibbs->epsilon));
    } else {
      reference.set("kernel", matrix(std::get<StaticKernel>(problem.reference).kernel));
    }
    if (problem.initial_coupling) result.set("initial_coupling", matrix(*problem.initial_coupling));
    return result;
  }

  [[nodiscard]] Json write(const DistanceProblem& problem) const {
    Json result = Json::object({{"problem", "distance"}, {"discount", number(problem.discount)}});
    result.set("x", chain(problem.x));
    result.set("y", chain(problem.y));
    result.set("cost", cost(problem.cost));
    if (problem.start_coupling == StartCoupling::independent) result.set("start_coupling", "independent");
    if (problem.metric == Metric::first_difference) result.set("metric", "first-difference");
    return result;
  }

 private:
  [[nodiscard]] Json number(const Rational& x) const { return for_people_ ? rational_to_json(x) : to_string(x); }

  template <class Numbers>
  [[nodiscard]] Json vector(const Numbers& numbers) const {
    throw_if_interrupted();
    return json_list(numbers, [&](const Rational& x) { return number(x); });
  }

  [[nodiscard]] Json matrix(const Matrix<Rational>& numbers) const {
    return json_array(numbers.rows(), [&](std::size_t i) { return vector(numbers.row(i)); });
  }

  [[nodiscard]] Json bridge_cost(const CostMatrix& given) const {
    if (const auto* points = std::get_if<PointClouds>(&given.form)) {
      return Json::object({{"x", matrix(points->x)}, {"y", matrix(points->y)}});
    }
    return json_array(given.rows(), [&](std::size_t i) {
      throw_if_interrupted();
      return json_array(given.columns(),
                        [&](std::size_t j) { return given.forbids(i, j) ? "inf" : number(given(i, j)); });
    });
  }

  [[nodiscard]] Json process(const MarkovReference& reference) const {
    Json result;
    const auto* steps = std::get_if<Transitions>(&reference.steps);
    if (steps == nullptr) {
      const auto& family = std::get<Family>(reference.steps);
      result.set("family", family.kind == Family::Kind::uniform ? "uniform" : "gaussian");
      result.set("alpha", number(family.alpha));
    } else if (steps->matrices.size() == 1) {
      result.set("transition", matrix(steps->matrices.front()));
    } else {
      result.set("transitions",
                 json_array(steps->matrices.size(), [&](std::size_t n) { return matrix(steps->matrices[n]); }));
    }
    if (result.find("transitions") == nullptr) result.set("interior_times", reference.interior_times);
    if (!for_people_ || reference.repeat != 1) result.set("repeat", reference.repeat);
    if (reference.dimensions != 1) result.set("dimensions", reference.dimensions);
    return result;
  }

  [[nodiscard]] Json law(const SparseLaw& atoms, std::size_t states) const {
    throw_if_interrupted();
    Json::Array masses(states, number(0));
    for (const Atom& atom : atoms) masses[atom.state] = number(atom.mass);
    return masses;
  }

  [[nodiscard]] Json kernel(const Chain& given) const {
    if (for_people_ && reads_better_dense(given)) {
      return json_array(given.states, [&](std::size_t i) { return law(given.rows[i], given.states); });
    }
    Json::Array entries;
    for (std::size_t i = 0; i < given.states; ++i) {
      for (const Atom& atom : given.rows[i]) entries.emplace_back(Json::Array{i, atom.state, number(atom.mass)});
    }
    return sparse_matrix(given.states, std::move(entries));
  }

  [[nodiscard]] Json support(const Chain& given) const {
    Json::Array entries;
    for (std::size_t i = 0; i < given.states; ++i) {
      for (const std::size_t j : given.support[i]) entries.emplace_back(Json::Array{i, j, number(1)});
    }
    return sparse_matrix(given.states, std::move(entries));
  }

  [[nodiscard]] Json chain(const Chain& given) const {
    Json result;
    const bool named = for_people_ && !given.names.empty();
    if (named || !given.has_kernel()) result.set("states", named ? json_list(given.names) : Json(given.states));
    if (given.has_kernel()) result.set("transition", kernel(given));
    if (given.empirical) result.set("empirical", true);
    if (!given.visits.empty()) result.set("visits", json_list(given.visits));
    if (!given.support.empty()) result.set("support", support(given));
    // Where names are numbers, a bare number could be read in two ways.
    const auto is_numeral = [](const std::string& name) { return formats::whole_number(name).has_value(); };
    const bool by_number = given.start.size() == 1 && !(named && std::ranges::any_of(given.names, is_numeral));
    result.set("start", by_number ? Json(given.start.front().state) : law(given.start, given.states));
    return result;
  }

  [[nodiscard]] Json cost(const Cost& given) const {
    if (const auto* rewards = std::get_if<RewardCost>(&given)) {
      return Json::object({{"x", vector(rewards->x)}, {"y", vector(rewards->y)}});
    }
    if (const auto* classes = std::get_if<LabelCost>(&given)) {
      return Json::object({{"x", vector(classes->x)}, {"y", vector(classes->y)}, {"discrete", true}});
    }
    return matrix(std::get<Matrix<Rational>>(given));
  }

  bool for_people_;
};

}  // namespace

Json rational_to_json(const Rational& x) {
  // A decimal of at most 15 digits survives a program that reads it into a double and writes it again.
  constexpr unsigned long kTenToThe15 = 1'000'000'000'000'000;
  if (x.is_zero()) return 0;
  const mpz_srcptr divisor = mpq_denref(gmp(x));
  if (mpz_cmp_ui(divisor, kTenToThe15) > 0 || kTenToThe15 % mpz_get_ui(divisor) != 0) return to_string(x);
  unsigned long scale = 1;
  int decimals = 0;
  for (; scale % mpz_get_ui(divisor) != 0; scale *= 10) ++decimals;
  const Integer digits = abs(numerator(x)) * (scale / mpz_get_ui(divisor));
  if (digits >= kTenToThe15) return to_string(x);
  const unsigned long word = mpz_get_ui(gmp(digits));
  std::string text = fmt::format("{}{}", x < 0 ? "-" : "", word / scale);
  if (decimals > 0) text += fmt::format(".{:0{}}", word % scale, decimals);
  return Json::Number{std::move(text)};
}

Json problem_to_json(const BridgeProblem& problem, WrittenFor purpose) { return ProblemWriter(purpose).write(problem); }

Json problem_to_json(const DistanceProblem& problem, WrittenFor purpose) {
  return ProblemWriter(purpose).write(problem);
}

}  // namespace couplet
