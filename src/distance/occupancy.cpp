#include "src/distance/occupancy.hpp"

#include <algorithm>
#include <bit>

#include "src/base/execution.hpp"
#include "src/distance/corrector.hpp"
#include "src/distance/exact_system.hpp"
#include "src/transport/integer_law.hpp"

namespace couplet {
namespace {

using bicausal::fixed_point;
using bicausal::shift;

constexpr std::size_t kMostStatesSolvedExactly = 36;
constexpr Bits kMostBitsSolvedExactly = 40'000;

/// The rows of Pᵀ, with only the transitions out of states that the start reaches.
std::vector<SparseLaw> arrivals(const Chain& chain) {
  std::vector<SparseLaw> rows(chain.states);
  std::vector<bool> seen(chain.states);
  std::vector<std::size_t> reached;
  const auto reach = [&](const SparseLaw& law) {
    for (const Atom& atom : law) {
      if (!seen[atom.state]) reached.push_back(atom.state);
      seen[atom.state] = true;
    }
  };
  reach(chain.start);
  for (std::size_t done = 0; done < reached.size();) reach(chain.rows[reached[done++]]);
  for (std::size_t from = 0; from < chain.states; ++from) {
    if (!seen[from]) continue;
    for (const Atom& atom : chain.rows[from]) rows[atom.state].push_back({from, atom.mass});
  }
  return rows;
}

std::vector<Rational> sources(const Chain& chain, const Rational& discount) {
  std::vector<Rational> b(chain.states);
  for (const Atom& atom : chain.start) b[atom.state] = (1 - discount) * atom.mass;
  return b;
}

/// (b + γ A x − x) · 2^guard for x = mass / 2^scale, in units of 2^−scale. Each term is rounded down.
std::vector<Integer> flow_residuals(const std::vector<SparseLaw>& rows, const std::vector<Rational>& b,
                                    const Rational& discount, std::vector<Integer> mass, Bits scale, Bits guard) {
  for (Integer& entry : mass) shift(entry, guard);
  std::vector<Integer> residual(rows.size());
  parallel_for(rows.size(), 100 * static_cast<double>(1 + rows.front().size()), [&](std::size_t i) {
    Integer arriving;
    Integer term;
    for (const Atom& atom : rows[i]) {
      mpz_mul(gmp(term), gmp(mass[atom.state]), mpq_numref(gmp(atom.mass)));
      mpz_fdiv_q(gmp(term), gmp(term), mpq_denref(gmp(atom.mass)));
      arriving += term;
    }
    residual[i] = fixed_point(b[i], scale + guard) + floor_of(discount * arriving) - mass[i];
  });
  return residual;
}

}  // namespace

std::vector<Rational> exact_occupancy(const Chain& chain, const Rational& discount) {
  const Fractions solution = bicausal::solve_discounted(arrivals(chain), discount, sources(chain, discount));
  std::vector<Rational> masses;
  for (const Integer& mass : solution.numerators) masses.push_back(fraction(mass, solution.denominator));
  return masses;
}

Occupancy enclosed_occupancy(const Chain& chain, const Rational& discount, Bits bits) {
  const std::vector<SparseLaw> rows = arrivals(chain);
  const std::vector<Rational> b = sources(chain, discount);
  const bicausal::SparseRows<double> approximate_rows =
      bicausal::in_floats(rows, [](const Rational& mass) { return approximate(mass); });
  const Bits horizon = bicausal::horizon_bits(discount);
  bicausal::Corrector corrector(
      {discount, approximate_rows, [&] { return rows; }, horizon + static_cast<Bits>(std::bit_width(chain.states))});

  std::vector<Integer> mass(chain.states);
  for (Bits scale = horizon + 32;;) {
    require_within(Limit::precision_bits, static_cast<double>(scale), "the occupancy");
    const std::vector<Integer> residual = flow_residuals(rows, b, discount, mass, scale, corrector.guard());
    Integer total = approximate_rows.weights.size() + 2 * rows.size();  // the terms that were rounded
    for (const Integer& entry : residual) total += abs(entry);
    const Bits accurate = scale + corrector.guard() - bit_length(total) - horizon;
    if (accurate >= bits) {
      Occupancy result{{}, times_power_of_two(1, -accurate)};
      // ν ≥ 0, so raising a negative mass to 0 only brings it nearer.
      for (const Integer& entry : mass) result.mass.push_back(times_power_of_two(std::max<Integer>(entry, 0), -scale));
      return result;
    }
    scale += corrector.correct(mass, residual, bits - accurate + 16).rescaled;
  }
}

Occupancy occupancy(const Chain& chain, const Rational& discount, Bits bits) {
  Bits exact_bits = 0;
  for (const SparseLaw& row : chain.rows) {
    if (chain.states > kMostStatesSolvedExactly) break;
    exact_bits += bicausal::IntegerLaw(row).bits + bit_length(discount);
  }
  if (chain.states > kMostStatesSolvedExactly || exact_bits > kMostBitsSolvedExactly) {
    return enclosed_occupancy(chain, discount, bits);
  }
  return {exact_occupancy(chain, discount), 0};
}

}  // namespace couplet
