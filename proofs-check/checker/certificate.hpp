// What a certificate holds, once read. The readers guarantee the shapes and ranges noted here, and check no claim.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <variant>
#include <vector>

#include "real.hpp"

namespace checker {

using Vector = std::vector<mpq_class>;
using Law = std::map<std::size_t, mpq_class>;  // state → positive mass; the masses sum to 1

struct Claim {
  Literal lo, hi;
  std::optional<Literal> exact;
};

struct BridgeProblem {
  std::string form;                        // transitions, uniform, gaussian, kernel or cost
  Vector mu, nu;                           // laws, of one length unless the form is kernel or cost
  std::vector<Table<mpq_class>> matrices;  // Q_0 … Q_N, or one Q for all times, or K, or C; only C may be negative
  mpq_class parameter;                     // α or ε
  std::size_t interior_times = 0, repeat = 1;
  std::size_t side = 0;   // the states of one coordinate, on which the Q_n are; a power of it is all the states
  Table<bool> forbidden;  // where C is infinite, and 0 in `matrices`; empty unless the form is cost
  Table<mpq_class> initial_coupling;  // empty, or a coupling of μ and ν
  bool operator==(const BridgeProblem&) const = default;
};

struct Box {
  std::size_t anchor = 0;
  std::vector<Literal> lower, upper;  // over the columns of positive mass
};

// States are numbered rows first, and each vector has an entry for every state.
struct Cuts {
  std::vector<std::size_t> levels;
  std::vector<Literal> scaling;                           // u and v; positive where there is mass
  Vector shifts;                                          // a and b; empty, or the form is cost
  std::vector<std::pair<std::size_t, std::size_t>> tree;  // child and parent: a row and a column with mass
};

struct Independent {};

struct IterateClaims {
  Claim kl;
  std::optional<Claim> kl_reverse, kl_half_step;
  Table<Claim> coupling;  // may be empty
};

struct TraceClaims {
  Claim epsilon_q, m, kappa;
  std::vector<IterateClaims> iterates;  // not empty
  Table<Claim> last_coupling;
};

struct BridgeCertificate {
  BridgeProblem problem;
  Table<Claim> optimum;
  std::optional<TraceClaims> trace;  // for imf, and then N ≥ 1
  std::size_t precision = 0;
  std::optional<std::size_t> exact_through;
  std::optional<Claim> transport_cost, regularized_cost;  // only if the form is cost
  std::variant<Box, Cuts, Independent> witness;           // a box in version 1 only
};

struct Chain {
  std::size_t states = 0;
  std::map<std::size_t, Law> rows;  // the known ones
  Law start;
  bool operator==(const Chain&) const = default;
};

// Where a chain's rows came from.
struct Log {
  bool empirical = false;
  std::vector<long> visits;    // empty, or for each state a number ≥ 0 that makes whole counts of its row
  Table<std::size_t> support;  // empty, or for each state some increasing successors, among them those of its row
  bool operator==(const Log&) const = default;
};

struct DistanceProblem {
  mpq_class discount;  // in (0, 1), or 1 for the first difference
  bool first_difference = false;
  std::array<Chain, 2> chains;  // x and y, which are the sides 0 and 1
  std::vector<Log> logs;        // of x and of y. A certificate keeps them only if it claims a confidence interval
  std::string cost_form;        // matrix, rewards or discrete
  Table<mpq_class> cost;        // the matrix, which is not negative, or the vectors of x and of y
  bool independent_starts = false;
  bool operator==(const DistanceProblem&) const = default;
};

// A chain whose rows and start are moved onto the representatives of their states.
struct Quotient {
  std::vector<std::size_t> representatives;  // a state for each state
  Chain chain;
};

using States = std::pair<std::size_t, std::size_t>;

struct Pair {
  States states;
  mpz_class lower, upper;          // L and U times the denominator, not negative
  std::vector<std::size_t> cells;  // within supp P_X(·|x) × supp P_Y(·|y), where both rows are known
};

using Pairs = std::vector<Pair>;  // in increasing order of their states

struct Potential {
  long centre = 0, scale = 0;  // t and Λ
  long rest = 0;               // at the possible successors outside the row's support
  std::vector<long> seen;      // on that support
};

struct Step {
  std::array<Potential, 2> sides;
  std::vector<std::size_t> cells;  // as for a Pair. None in a lower end
};

// A table V that bounds the distance from above, or its negative.
struct End {
  Pairs pairs;              // `upper` is V, of either sign
  std::vector<Step> steps;  // beside them
  Step start;
};

struct ConfidenceHints {
  std::array<Vector, 2> radii;  // not negative, for each state of x and of y
  mpq_class unit;               // positive
  End lower, upper;
};

struct Confidence {
  Claim interval;
  mpq_class delta;                       // in (0, 1)
  std::optional<ConfidenceHints> hints;  // only at a discount below 1
};

struct DistanceCertificate {
  DistanceProblem problem;
  std::array<std::optional<Quotient>, 2> quotients;  // only of chains that are not empirical
  Claim distance;
  std::optional<Claim> total_cost;  // only of a discounted sum
  Table<Claim> all_pairs;           // may be empty
  mpz_class denominator;            // positive
  Pairs pairs;
  Pairs progress;  // at the discount 1, the same pairs with G as `lower`
  std::vector<std::size_t> start_cells;
  std::optional<Confidence> confidence;

  [[nodiscard]] const Chain& lumped(std::size_t side) const {
    return quotients.at(side) ? quotients.at(side)->chain : problem.chains.at(side);
  }
};

inline mpq_class cost_of(const DistanceProblem& problem, States pair) {
  const auto [x, y] = pair;
  if (problem.cost_form == "matrix") return problem.cost[x][y];
  if (problem.cost_form == "rewards") return abs(problem.cost[0][x] - problem.cost[1][y]);
  return problem.cost[0][x] == problem.cost[1][y] ? 0 : 1;
}

// Whether nothing after this pair counts.
inline bool ends_at(const DistanceProblem& problem, States pair) {
  return problem.first_difference && cost_of(problem, pair) != 0;
}

using Problem = std::variant<BridgeProblem, DistanceProblem>;
using Certificate = std::variant<BridgeCertificate, DistanceCertificate>;

}  // namespace checker
