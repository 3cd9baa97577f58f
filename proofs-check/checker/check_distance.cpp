// L ≤ D ≤ U on a set of pairs that holds its own successors, if on each pair
//   L ≤ (1−γ) c + γ (Σ P_X a + Σ P_Y b) for potentials with a + b ≤ L,   U ≥ (1−γ) c + γ Σ τ U for a coupling τ.
// For a first difference, L ≤ 1 ≤ U takes their place where the chains differ.
// All arithmetic is exact. L and U stay multiplied by the certificate's denominator until a claim is checked.
#include <algorithm>

#include "check.hpp"

namespace checker {
namespace {

using std::size_t;

// The transport problem between two laws, with the costs L and U.
struct Transport {
  Transport(const Pairs& pairs, const Weights& from, const Weights& to)
      : p(from), q(to), at_cell(find_pairs(pairs, p.states, q.states)) {}

  // The cost of the coupling that fills the cells in order.
  [[nodiscard]] mpq_class upper_value(const std::vector<size_t>& cells, const Place& place) const {
    const std::vector<mpz_class> flows = fill_cells(p, q, cells);
    mpz_class cost, carried;
    for (size_t k = 0; k < cells.size(); ++k) {
      carried += flows[k];
      mpz_addmul(cost.get_mpz_t(), flows[k].get_mpz_t(), at_cell[cells[k]]->upper.get_mpz_t());
    }
    require(kCouplingComplete, truth(carried == p.total * q.total), place);
    return mpq_class(cost) / (p.total * q.total);
  }

  // The cells suggest a. Whatever it is, b_j = min_i (L − a_i) makes a + b ≤ L; and as L ≥ 0, so does a = b = 0.
  [[nodiscard]] mpq_class lower_value(const std::vector<size_t>& cells) const {
    std::vector<mpz_class> a(p.states.size()), b(width);
    std::vector<bool> a_set(a.size()), b_set(width);
    for (auto cell = cells.rbegin(); cell != cells.rend(); ++cell) {
      const size_t i = *cell / width, j = *cell % width;
      if (!b_set[j])
        b[j] = at_cell[*cell]->lower - a[i];
      else if (!a_set[i])
        a[i] = at_cell[*cell]->lower - b[j];
      a_set[i] = b_set[j] = true;
    }
    mpz_class slack, from_a, from_b;
    for (size_t i = 0; i < a.size(); ++i) {
      from_a += p.weights[i] * a[i];
      for (size_t j = 0; j < width; ++j) {
        slack = at_cell[i * width + j]->lower - a[i];
        if (i == 0 || slack < b[j]) b[j] = slack;
      }
    }
    for (size_t j = 0; j < width; ++j) from_b += q.weights[j] * b[j];
    return std::max<mpq_class>(0, mpq_class(from_a * q.total + from_b * p.total) / (p.total * q.total));
  }

  const Weights &p, &q;
  const size_t width = q.states.size();
  std::vector<const Pair*> at_cell;
};

bool has_rows(bool known, const Place& place) {
  require(kRowKnown, truth(known), place);
  return known;
}

bool have_same_costs(const DistanceProblem& problem, size_t side, size_t a, size_t b) {
  if (problem.cost_form != "matrix") return problem.cost[side][a] == problem.cost[side][b];
  if (side == 0) return problem.cost[a] == problem.cost[b];
  return std::ranges::all_of(problem.cost, [&](const Vector& row) { return row[a] == row[b]; });
}

// Then bounds for the representatives are bounds for their states: potentials carry over, and a coupling of two
// images lifts to the rows by splitting each mass in proportion.
void check_classes(const DistanceProblem& problem, size_t side, const Quotient& quotient) {
  const std::map<size_t, Law>& images = quotient.chain.rows;
  for (size_t state = 0; state < quotient.chain.states; ++state) {
    const size_t chosen = quotient.representatives[state];
    const Place place{side == 0 ? "classes.x" : "classes.y", {state}};
    if (has_rows(images.contains(state) && images.contains(chosen), place))
      require(kClassRows, truth(images.at(state) == images.at(chosen)), place);
    require(kClassCosts, truth(have_same_costs(problem, side, state, chosen)), place);
  }
}

void check_pairs(const DistanceCertificate& certificate) {
  const DistanceProblem& problem = certificate.problem;
  const std::map<size_t, Weights> x_rows(certificate.lumped(0).rows.begin(), certificate.lumped(0).rows.end());
  const std::map<size_t, Weights> y_rows(certificate.lumped(1).rows.begin(), certificate.lumped(1).rows.end());
  const mpq_class cost_scale = (1 - problem.discount) * certificate.denominator;
  for (size_t k = 0; k < certificate.pairs.size(); ++k) {
    const Pair& pair = certificate.pairs[k];
    const auto [x, y] = pair.states;
    const Place place{"pair", {x, y}};
    mpq_class least_upper = certificate.denominator, greatest_lower = certificate.denominator;
    if (!ends_at(problem, pair.states)) {
      if (!has_rows(x_rows.contains(x) && y_rows.contains(y), place)) continue;
      const Transport step(certificate.pairs, x_rows.at(x), y_rows.at(y));
      const mpq_class now = cost_scale * cost_of(problem, pair.states);
      least_upper = now + problem.discount * step.upper_value(pair.cells, place);
      greatest_lower = now + problem.discount * step.lower_value(pair.cells);
      // With no discount, the pairs where L most exceeds the distance would have couplings that stay among them. But
      // under every coupling G rises.
      if (problem.discount == 1 && pair.lower > 0) {
        const Pair& here = certificate.progress[k];
        const mpq_class next = Transport(certificate.progress, step.p, step.q).lower_value(here.cells);
        require(kStrictProgress, truth(here.lower < next), place);
      }
    }
    require(kBellmanUpper, truth(pair.upper >= least_upper), place);
    require(kBellmanLower, truth(pair.lower <= greatest_lower), place);
  }
}

std::string in_words(const Claim& claim) {
  return claim.exact ? "is exactly " + claim.exact->text : "lies in [" + claim.lo.text + ", " + claim.hi.text + "]";
}

}  // namespace

Weights::Weights(const Law& law) {
  for (const auto& [state, mass] : law) total = lcm(total, mass.get_den());
  for (const auto& [state, mass] : law) {
    states.push_back(state);
    weights.emplace_back(total / mass.get_den() * mass.get_num());
  }
}

std::vector<const Pair*> find_pairs(const Pairs& pairs, const std::vector<std::size_t>& xs,
                                    const std::vector<std::size_t>& ys) {
  static const Pair missing;
  std::vector<const Pair*> found;
  auto next = pairs.begin();  // tried before a search
  for (const std::size_t x : xs) {
    for (const std::size_t y : ys) {
      const auto is_listed = [&] { return next != pairs.end() && next->states == States{x, y}; };
      if (!is_listed()) next = std::ranges::lower_bound(pairs, States{x, y}, {}, &Pair::states);
      if (!is_listed()) require(kPairListed, Truth::no, {"pair", {x, y}});
      found.push_back(is_listed() ? &*next++ : &missing);
    }
  }
  return found;
}

std::vector<mpz_class> fill_cells(const Weights& p, const Weights& q, const std::vector<std::size_t>& cells) {
  std::vector<mpz_class> row_left = p.weights, column_left = q.weights, flows;
  for (mpz_class& weight : row_left) weight *= q.total;
  for (mpz_class& weight : column_left) weight *= p.total;
  for (const std::size_t cell : cells) {
    mpz_class &row = row_left[cell / q.states.size()], &column = column_left[cell % q.states.size()];
    flows.push_back(std::min(row, column));
    row -= flows.back();
    column -= flows.back();
  }
  return flows;
}

mpq_class independent_value(const Pairs& pairs, const Weights& p, const Weights& q, mpz_class Pair::* bound) {
  const std::vector<const Pair*> at_cell = find_pairs(pairs, p.states, q.states);
  mpz_class cost;
  for (std::size_t cell = 0; cell < at_cell.size(); ++cell)
    cost += p.weights[cell / q.states.size()] * q.weights[cell % q.states.size()] * (at_cell[cell]->*bound);
  return mpq_class(cost) / (p.total * q.total);
}

std::string check(const DistanceCertificate& certificate) {
  set_precision(192);  // for the radii, and for a claim whose exponent is too large to expand
  const DistanceProblem& problem = certificate.problem;
  for (const size_t side : {0, 1})
    if (const auto& quotient = certificate.quotients.at(side)) check_classes(problem, side, *quotient);
  check_pairs(certificate);
  const Weights p(certificate.lumped(0).start), q(certificate.lumped(1).start);
  const Transport start(certificate.pairs, p, q);
  const bool independent = problem.independent_starts;
  const mpq_class lower = independent ? independent_value(certificate.pairs, p, q, &Pair::lower)
                                      : start.lower_value(certificate.start_cells);
  const mpq_class upper = independent ? independent_value(certificate.pairs, p, q, &Pair::upper)
                                      : start.upper_value(certificate.start_cells, {"start"});
  const auto check_scaled = [&](const Claim& claim, const mpq_class& least, const mpq_class& most, const Place& place) {
    check_claim(claim, rational(least / certificate.denominator), rational(most / certificate.denominator), place);
  };

  check_scaled(certificate.distance, lower, upper, {"distance"});
  std::string words = std::string("Verified: the ") + (problem.first_difference ? "first-difference " : "") +
                      "distance between the chains on " + std::to_string(problem.chains[0].states) + " and " +
                      std::to_string(problem.chains[1].states) + " states, at discount " + problem.discount.get_str() +
                      (independent ? " and with independent starts, " : ", ") + in_words(certificate.distance) + ".\n";
  if (certificate.total_cost) {
    check_scaled(*certificate.total_cost, lower / (1 - problem.discount), upper / (1 - problem.discount),
                 {"total_cost"});
    words += "Verified: the total cost, distance / (1 - discount), " + in_words(*certificate.total_cost) + ".\n";
  }
  const auto representative = [&](size_t side, size_t state) {
    const auto& quotient = certificate.quotients.at(side);
    return std::vector{quotient ? quotient->representatives[state] : state};
  };
  for (size_t x = 0; x < certificate.all_pairs.size(); ++x) {
    for (size_t y = 0; y < problem.chains[1].states; ++y) {
      const Pair& pair = *find_pairs(certificate.pairs, representative(0, x), representative(1, y)).front();
      check_scaled(certificate.all_pairs[x][y], pair.lower, pair.upper, {"pairs", {x, y}});
    }
  }
  if (!certificate.all_pairs.empty())
    words += "Verified: each enclosure in `pairs` contains the distance from that pair.\n";
  return certificate.confidence ? check_confidence(certificate, *certificate.confidence) + words : words;
}

}  // namespace checker
