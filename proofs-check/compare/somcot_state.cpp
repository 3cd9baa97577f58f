
#include <algorithm>

#include "proofs-check/claims/somcot/claims.hpp"
#include "proofs-check/compare/graders.hpp"

namespace couplet::compare {
namespace {

using somcot::kX;
using somcot::kY;

constexpr somcot::BySide<const char*> kLambdaKeys = {"lambda_x", "lambda_y"};

/// Names a table that should be one law and is a law in each row, or the other way round.
void diagnose_kind_of_law(const std::string& key, std::span<const Rational> masses, std::size_t rows, bool is_joint,
                          Gradebook& book) {
  std::size_t laws = 0;
  std::size_t empty = 0;
  for (std::size_t row = 0, size = masses.size() / rows; row < rows; ++row) {
    const Rational total = sum(masses.subspan(row * size, size));
    laws += is_about_one(total) ? 1 : 0;
    empty += total.is_zero() ? 1 : 0;
  }
  if (is_joint && laws > 1 && laws + empty == rows) {
    book.diagnose(key + " is a conditional law, not the joint one: each row sums to 1");
  } else if (!is_joint && rows > 1 && is_about_one(sum(masses))) {
    book.diagnose(key + " is a joint law, not a conditional one: all rows together sum to 1");
  }
}

/// Grades how far it, or else each row, is from a law, and gives it as laws; nothing if one has no mass.
std::optional<std::vector<Rational>> as_laws(const Quantity& table, std::size_t rows, bool is_joint, Gradebook& book) {
  const std::size_t laws = is_joint ? 1 : rows;
  std::vector<Rational> masses;
  Rational negative;
  for (const ForeignNumber& entry : table.entries) {
    const bool is_enclosure = !table.ends.empty() && table.ends[masses.size()];
    negative += std::min(is_enclosure ? table.ends[masses.size()]->hi : entry.value, Rational(0));
    masses.push_back(std::max(entry.value, Rational(0)));
  }
  diagnose_kind_of_law(table.key, masses, rows, is_joint, book);
  Quantity totals{.key = "the mass of " + table.key, .shape = laws == 1 ? Sizes{} : Sizes{laws}, .is_self_check = true};
  const std::size_t size = masses.size() / laws;
  for (std::size_t k = 0; k < laws; ++k) {
    const std::span law = std::span(masses).subspan(k * size, size);
    const Rational total = totals.entries.emplace_back(ForeignNumber{.value = sum(law)}).value;
    for (Rational& mass : law) mass /= total == 0 ? 1 : total;
  }
  book.record({.key = "the negative mass of " + table.key, .nature = Nature::mass, .is_self_check = true}, negative, 0);
  book.record(totals, {totals.shape, [](std::size_t) { return Real(1); }});
  if (std::ranges::any_of(totals.entries, [](const ForeignNumber& total) { return total.value == 0; })) return {};
  return masses;
}

somcot::Dual dual_of(const SomcotState& tables, const somcot::Instance& instance, Gradebook& book) {
  const somcot::PairGrid& shape = instance.shape();
  const std::size_t n = shape.states[kX];
  const std::size_t m = shape.states[kY];
  const auto bounded = [&](const char* key, int radius) -> std::function<Rational(std::size_t)> {
    const auto table = tables.find(key);
    if (table == tables.end()) return [](std::size_t) { return Rational(); };
    Rational share = 1;
    for (const ForeignNumber& entry : table->second.entries)
      share = std::max(share, abs(entry.value) * instance.h() / radius);
    const std::string name = fmt::format("the share by which {} leaves its bounds", key);
    book.record({.key = name, .nature = Nature::defect, .is_self_check = true}, share - 1, 0);
    return [table](std::size_t k) { return table->second.entries[k].value; };
  };
  const auto alpha_x = bounded("alpha_x", somcot::kAlphaRadius);
  const auto alpha_y = bounded("alpha_y", somcot::kAlphaRadius);
  const auto v = bounded("v", somcot::kVRadius);
  somcot::Dual dual;
  dual.alpha[kX] = tabulate(n * m, n, [&](auto s, auto next) { return alpha_x((s / m * n + next) * m + s % m); });
  dual.alpha[kY] = tabulate(n * m, m, [&](auto s, auto next) { return alpha_y(s * m + next); });
  for (std::size_t s = 0; s < n * m; ++s) dual.v.push_back(v(s));
  return dual;
}

/// With negative masses dropped and laws scaled to 1; nothing if that leaves no point.
std::optional<somcot::Point> point_of(const SomcotState& tables, const somcot::Instance& instance, Gradebook& book) {
  const somcot::PairGrid& shape = instance.shape();
  const auto masses = as_laws(tables.at("occupancy"), shape.pairs(), true, book);
  if (!masses) return std::nullopt;
  const std::size_t pairs = shape.pairs();
  somcot::Point point{
      somcot::joint_table(tabulate(pairs, pairs, [&](auto s, auto next) { return (*masses)[s * pairs + next]; })),
      {},
      dual_of(tables, instance, book)};
  if (instance.has_kernels()) point.lambda = somcot::conditionals_of(instance, somcot::marginals_of(point.mu, shape));
  for (const std::size_t side : somcot::kSides) {
    const auto table = tables.find(kLambdaKeys[side]);
    if (table == tables.end()) continue;
    const auto laws = as_laws(table->second, shape.states[side], false, book);
    if (!laws) return std::nullopt;
    const std::size_t others = shape.other_states(side);
    point.lambda[side].resize(pairs);
    for (std::size_t k = 0; k < pairs; ++k) point.lambda[side][shape.pair(side, k / others, k % others)] = (*laws)[k];
  }
  return point;
}

/// The least L is a lower bound on the distance that a run drives up. With the wrong sign it is driven down.
void tell_if_alpha_is_reversed(const somcot::PointView& view, Gradebook& book) {
  somcot::Dual reversed = view.dual();
  for (Matrix<Rational>& alpha : reversed.alpha) {
    for (Rational& entry : alpha.entries()) entry = -entry;
  }
  if (somcot::least_lagrangian(view.instance(), reversed) <= view.lower_bracket()) return;
  book.note("with the opposite sign of α, your duals would give a better lower bound: couplet's L has +α ν λ and −α μ");
}

void measure_point(const somcot::PointView& view, bool is_optimal, const Rational& unit, Gradebook& book) {
  const Rational& scale = view.instance().cost_scale();
  const somcot::Residuals& residuals = view.residuals();
  const Real distance = view.distance() * scale;
  const Rational cost = view.cost() * scale;
  book.measure("excess_cost_of_occupancy", Real(cost) - distance);
  book.measure("gap", view.gap() * scale);
  for (const auto& [name, residual] : {std::pair{"flow", residuals.flow},
                                       {"coherence_x", residuals.coherence[kX]},
                                       {"coherence_y", residuals.coherence[kY]}}) {
    book.measure(name, residual);
    if (is_optimal)
      book.record({.key = fmt::format("the {} residual of occupancy", name), .nature = Nature::defect}, residual, 0);
  }
  if (is_optimal) book.record({.key = "the cost of occupancy", .unit = unit}, cost, distance);
}

}  // namespace

void grade_somcot_state(const DistanceProblem& problem, const SomcotState& tables,
                        const std::optional<Quantity>& estimate, Role role, Gradebook& book) {
  for (const auto& [key, table] : tables) {
    if (!table.is_finite()) return book.record_not_finite(key);
  }
  const somcot::Instance instance(problem, book.digits());
  std::optional<somcot::Point> point = point_of(tables, instance, book);
  if (!point) return;
  const somcot::PointView view(instance, std::move(*point));
  if (estimate && role == Role::unknown_run) {
    // μ is only its entries' midpoints, so an enclosure need not hold its cost.
    Quantity own = *estimate;
    own.ends.clear();
    own.is_self_check = true;
    book.record(own, Truth::of(Rational(view.cost() * instance.cost_scale())));
  }
  for (const auto& claim : {somcot::lemma1(), somcot::lemma2(), somcot::lemma2_sharp()}) {
    book.ledger().record(claim, claim.check(view), "your point");
  }
  if (instance.has_kernels()) {
    measure_point(view, role == Role::optimum, cost_unit(problem), book);
    if (role == Role::unknown_run) tell_if_alpha_is_reversed(view, book);
  } else if (role == Role::optimum) {
    throw InputError("occupancy: it cannot be graded without both chains' transitions; add them to the problem");
  }
}

}  // namespace couplet::compare
