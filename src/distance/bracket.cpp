// The exact value of one step of a confidence interval's proof.
#include <algorithm>
#include <stdexcept>

#include "src/distance/balls.hpp"

namespace couplet::bicausal {
namespace {

using Potential = ConfidenceProof::Potential;

Integer quotient_up(Integer above, const Integer& below) {
  mpz_cdiv_q(gmp(above), gmp(above), gmp(below));
  return above;
}

/// Whether a + b ≥ V where this side moves to a state that it was not seen to, and the other to one that it was.
bool covers_unseen(const PairValues& table, std::size_t side, const Ball& own, const Ball& other,
                   const ConfidenceProof::Step& step) {
  for (std::size_t j = 0; !own.is_known() && j < other.centre.size(); ++j) {
    if (step.sides.at(side).rest + step.sides.at(1 - side).seen[j] < table.maxima(side, own)[other.centre.states[j]])
      return false;
  }
  return true;
}

bool covers(const PairValues& table, const Ball& p, const Ball& q, const ConfidenceProof::Step& step) {
  const auto& [a, b] = step.sides;
  for (std::size_t i = 0; i < p.centre.size(); ++i) {
    for (std::size_t j = 0; j < q.centre.size(); ++j) {
      if (a.seen[i] + b.seen[j] < table.values()(p.centre.states[i], q.centre.states[j])) return false;
    }
  }
  return covers_unseen(table, 0, p, q, step) && covers_unseen(table, 1, q, p, step) &&
         (p.is_known() || q.is_known() || a.rest + b.rest >= table.maximum(p, q));
}

/// Σ F a + Λκ + Σ F max(ψ(a − σ − t), ψ(a − t)), which is at least Σ P a + Σ (F − P)⁺ σ for every P in the ball.
/// σ(i) is slack[i] over the centre's weight and the other centre's denominator.
Rational greatest_mean(const Ball& ball, const Potential& a, const std::vector<Integer>& slack, const Integer& other) {
  if (ball.is_free()) return a.rest;
  const IntegerLaw& centre = ball.centre;
  Integer sum;
  for (std::size_t i = 0; i < centre.size(); ++i) sum += centre.numerators[i] * a.seen[i];
  if (ball.is_known()) return fraction(sum, centre.denominator);
  if (a.scale <= 0 || std::max(a.rest, std::ranges::max(a.seen)) - a.centre >= a.scale)
    throw std::logic_error("a potential of the confidence interval reaches its pole");
  const Integer scale = a.scale;
  const Integer thrice = 3 * scale;
  // z²(3Λ − 2z) / (2(Λ − z)(3Λ − z)) ≥ −z − Λ ln(1 − z/Λ), which is convex.
  const auto psi = [&](const Integer& z) {
    return quotient_up(z * z * (thrice - 2 * z), 2 * (scale - z) * (thrice - z));
  };
  for (std::size_t i = 0; i < centre.size(); ++i) {
    const Integer z = a.seen[i] - a.centre;
    Integer worst = psi(z);
    if (slack[i] != 0) worst = std::max(worst, psi(z - quotient_up(slack[i], centre.numerators[i] * other)));
    sum += centre.numerators[i] * worst;
  }
  return fraction(sum, centre.denominator) + ball.radius * scale;
}

}  // namespace

Rational exact_bracket(const PairValues& table, const Ball& p, const Ball& q, const ConfidenceProof::Step& step,
                       const Transport& plan) {
  if (!covers(table, p, q, step)) throw std::logic_error("the potentials of the confidence interval leave a gap");
  const auto& [a, b] = step.sides;
  std::vector<Integer> row_slack(p.centre.size());
  std::vector<Integer> column_slack(q.centre.size());
  Integer all_slack;
  for (std::size_t k = 0; k < step.cells.size(); ++k) {
    const std::size_t i = step.cells[k] / q.centre.size();
    const std::size_t j = step.cells[k] % q.centre.size();
    const Integer slack =
        plan.flow(k) * (a.seen[i] + b.seen[j] - table.values()(p.centre.states[i], q.centre.states[j]));
    row_slack[i] += slack;
    column_slack[j] += slack;
    all_slack += slack;
  }
  return greatest_mean(p, a, row_slack, q.centre.denominator) +
         greatest_mean(q, b, column_slack, p.centre.denominator) -
         fraction(all_slack, p.centre.denominator * q.centre.denominator);
}

}  // namespace couplet::bicausal
