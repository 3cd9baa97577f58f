// For all kernels whose rows lie in their balls, ±D ≤ V on a set of pairs that holds its possible successors, if on
// each pair V ≥ ±(1−γ) c + γ · bracket. The bracket bounds the mean of V under a coupling of any two such rows: under
// some coupling for the upper end, and under every one for the lower end, which has no cells. It is all in rationals.
#include <algorithm>
#include <numeric>

#include "check.hpp"

namespace checker {
namespace {

// ln Γ(a) for a > 0, by Γ(a) = Γ(a + 2) / (a(a + 1)), since Γ increases only from 2 on.
Real log_gamma(const mpq_class& a) {
  return increasing(mpfr_lngamma, rational(a + 2)) + log(rational(1 / (a * (a + 1))));
}

// That a row with these frequencies and `visits`, out of so many possible successors, leaves its ball with a
// probability of at most `risk`.
// By Ville's inequality, a mixture M of likelihoods ever reaches Π P(i)^N(i) / risk with a probability of at most risk.
// Until then N · KL(F‖P) < Σ N(i) ln F(i) − ln M − ln risk, so a radius κ serves if risk · M e^(Nκ) / Π F(i)^N(i) ≥ 1.
void check_radius(const Law& row, long visits, std::size_t possible, const mpq_class& radius, const mpq_class& risk,
                  const Place& place) {
  Real exponent = rational(visits * radius);
  for (const auto& [state, frequency] : row)
    exponent = exponent + rational(visits * frequency) * log(rational(1 / frequency));
  Real evidence = rational(0);
  for (const mpq_class& a : {mpq_class(1), mpq_class(1, possible)}) {
    // ln M_a = Σ ln (a)_N(i) − ln (ka)_N.
    const Real before = log_gamma(a);
    Real sum = exponent + log_gamma(possible * a) - log_gamma(possible * a + visits);
    for (const auto& [state, frequency] : row) sum = sum + log_gamma(a + visits * frequency) - before;
    evidence = evidence + increasing(mpfr_exp, sum);
  }
  require(kRadiusCovers, at_most(rational(2 / risk), evidence), place);
}

mpz_class ceiling(const mpz_class& above, const mpz_class& below) {
  mpz_class quotient;
  mpz_cdiv_q(quotient.get_mpz_t(), above.get_mpz_t(), below.get_mpz_t());
  return quotient;
}

// The laws that a row may be.
struct Ball {
  Weights centre;  // no states: any law on the possible successors
  std::vector<std::size_t> possible;
  std::optional<mpq_class> radius{};  // of a logged row

  // The potential at each possible successor.
  [[nodiscard]] std::vector<long> spelt_out(const Potential& a) const {
    std::vector<long> values;
    std::size_t next = 0;
    for (const std::size_t state : possible)
      values.push_back(next < a.seen.size() && centre.states[next] == state ? a.seen[next++] : a.rest);
    return values;
  }

  // At least Σ P a + Σ (F − P)⁺ σ for every P in the ball, where σ(i) = slack[i] / (weights[i] · other_total).
  [[nodiscard]] mpq_class mean(const Potential& a, const std::vector<mpz_class>& slack, const mpz_class& other_total,
                               const Place& place) const {
    if (centre.states.empty()) return a.rest;
    mpz_class sum;
    for (std::size_t i = 0; i < a.seen.size(); ++i) sum += centre.weights[i] * a.seen[i];
    if (!radius) return mpq_class(sum) / centre.total;
    const mpz_class t = a.centre, scale = a.scale;
    const bool clear = scale > 0 && std::max(a.rest, std::ranges::max(a.seen)) - t < scale;
    require(kPoleClear, truth(clear), place);
    // At least −z − Λ ln(1 − z/Λ).
    const auto psi = [&](const mpz_class& z) {
      return ceiling(z * z * (3 * scale - 2 * z), 2 * (scale - z) * (3 * scale - z));
    };
    for (std::size_t i = 0; clear && i < a.seen.size(); ++i) {
      const mpz_class sigma = ceiling(slack[i], centre.weights[i] * other_total);
      sum += centre.weights[i] * std::max(psi(a.seen[i] - t - sigma), psi(a.seen[i] - t));
    }
    return mpq_class(sum) / centre.total + scale * *radius;
  }
};

Ball known_law(const Law& law) {
  const Weights centre(law);
  return {centre, centre.states};
}

bool is_known(const Chain& chain, const Log& log, std::size_t state) {
  return chain.rows.contains(state) && (log.visits.empty() || log.visits[state] == 0);
}

Ball ball_of(const Chain& chain, const Log& log, const Vector& radii, std::size_t state) {
  if (is_known(chain, log, state)) return known_law(chain.rows.at(state));
  Ball ball = known_law(chain.rows.contains(state) ? chain.rows.at(state) : Law{});
  if (chain.rows.contains(state)) ball.radius = radii[state];
  ball.possible.resize(chain.states);
  std::iota(ball.possible.begin(), ball.possible.end(), 0);
  if (!log.support.empty()) ball.possible = log.support[state];
  return ball;
}

mpq_class bracket(const Pairs& table, const Ball& p, const Ball& q, const Step& step, const Place& place) {
  const auto& [a, b] = step.sides;
  const std::vector<const Pair*> possible = find_pairs(table, p.possible, q.possible);
  const std::vector<long> all_a = p.spelt_out(a), all_b = q.spelt_out(b);
  bool covered = true;
  for (std::size_t cell = 0; cell < possible.size(); ++cell)
    covered = covered && possible[cell]->upper <= all_a[cell / all_b.size()] + all_b[cell % all_b.size()];
  require(kPotentialsCover, truth(covered), place);

  const std::vector<const Pair*> seen = find_pairs(table, p.centre.states, q.centre.states);
  const std::vector<mpz_class> flows = fill_cells(p.centre, q.centre, step.cells);
  std::vector<mpz_class> row_slack(a.seen.size()), column_slack(b.seen.size());
  mpz_class all_slack;
  for (std::size_t k = 0; covered && k < flows.size(); ++k) {
    const std::size_t i = step.cells[k] / b.seen.size(), j = step.cells[k] % b.seen.size();
    const mpz_class slack = flows[k] * (a.seen[i] + b.seen[j] - seen[step.cells[k]]->upper);
    row_slack[i] += slack;
    column_slack[j] += slack;
    all_slack += slack;
  }
  return p.mean(a, row_slack, q.centre.total, place) + q.mean(b, column_slack, p.centre.total, place) -
         mpq_class(all_slack) / (p.centre.total * q.centre.total);
}

// At least sign · distance.
mpq_class check_end(const DistanceCertificate& certificate, const ConfidenceHints& hints, int sign) {
  const DistanceProblem& problem = certificate.problem;
  const End& end = sign > 0 ? hints.upper : hints.lower;
  const std::string_view name = sign > 0 ? "confidence.upper" : "confidence.lower";
  const auto ball = [&](std::size_t side, std::size_t state) {
    return ball_of(certificate.lumped(side), problem.logs[side], hints.radii.at(side), state);
  };
  for (std::size_t k = 0; k < end.pairs.size(); ++k) {
    const auto [x, y] = end.pairs[k].states;
    const Place place{name, {x, y}};
    mpq_class least = sign;
    if (!ends_at(problem, {x, y})) {
      least = sign * (1 - problem.discount) * cost_of(problem, {x, y}) +
              problem.discount * hints.unit * bracket(end.pairs, ball(0, x), ball(1, y), end.steps[k], place);
    }
    require(kConfidenceStep, truth(end.pairs[k].upper * hints.unit >= least), place);
  }
  const Ball p = known_law(certificate.lumped(0).start), q = known_law(certificate.lumped(1).start);
  return hints.unit * (problem.independent_starts ? independent_value(end.pairs, p.centre, q.centre, &Pair::upper)
                                                  : bracket(end.pairs, p, q, end.start, {name}));
}

// δ is shared evenly among the rows that are not known.
void check_radii(const DistanceCertificate& certificate, const ConfidenceHints& hints, const mpq_class& delta) {
  const std::vector<Log>& logs = certificate.problem.logs;
  std::size_t rows = 0;
  for (const std::size_t side : {0, 1}) {
    require(kCountsKnown, truth(!logs[side].empirical || !logs[side].visits.empty()),
            {side == 0 ? "x.visits" : "y.visits"});
    for (std::size_t state = 0; state < certificate.problem.chains.at(side).states; ++state)
      rows += is_known(certificate.problem.chains.at(side), logs[side], state) ? 0 : 1;
  }
  for (const std::size_t side : {0, 1}) {
    const Chain& chain = certificate.problem.chains.at(side);
    const Log& log = logs[side];
    for (const auto& [state, row] : chain.rows) {
      if (is_known(chain, log, state)) continue;
      check_radius(row, log.visits[state], log.support.empty() ? chain.states : log.support[state].size(),
                   hints.radii.at(side)[state], delta / rows, {side == 0 ? "radii.x" : "radii.y", {state}});
    }
  }
}

mpq_class greatest_cost(const DistanceProblem& problem) {
  if (problem.first_difference || problem.cost_form == "discrete") return 1;
  if (problem.cost_form == "rewards") {
    const auto x = std::ranges::minmax(problem.cost[0]), y = std::ranges::minmax(problem.cost[1]);
    return std::max<mpq_class>(x.max - y.min, y.max - x.min);
  }
  mpq_class greatest;
  for (const Vector& row : problem.cost) greatest = std::max(greatest, std::ranges::max(row));
  return greatest;
}

}  // namespace

std::string check_confidence(const DistanceCertificate& certificate, const Confidence& confidence) {
  mpq_class lower = 0, upper = greatest_cost(certificate.problem);
  if (const auto& hints = confidence.hints) {
    check_radii(certificate, *hints, confidence.delta);
    lower = std::max<mpq_class>(lower, -check_end(certificate, *hints, -1));
    upper = std::min(upper, check_end(certificate, *hints, +1));
  }
  check_claim(confidence.interval, rational(lower), rational(upper), {"confidence_interval"});
  return "Verified: [" + confidence.interval.lo.text + ", " + confidence.interval.hi.text +
         "] is a confidence interval, from these counts, for the distance between the true chains. The method misses " +
         "it with a probability of at most " + confidence.delta.get_str() + ".\n" +
         (confidence.hints && certificate.problem.cost_form == "discrete"
              ? "Not covered: that the logs missed no state of the true chains.\n"
              : "");
}

}  // namespace checker
