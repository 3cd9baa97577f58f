// The checks. Each returns only if all its conditions hold, and `check` then says in words what it has verified.
#pragma once

#include "certificate.hpp"
#include "conditions.hpp"

namespace checker {

std::string check(const BridgeCertificate& certificate);
std::string check(const DistanceCertificate& certificate);
void check_same_problem(const Problem& certified, Problem given);

// Given that lower ≤ value ≤ upper, the claim holds of the value.
void check_claim(const Claim& claim, const Real& lower, const Real& upper, const Place& place);

// The matrices Q_0 … Q_N after `repeat`, or one that serves at all times, or for a kernel or a cost just K.
// They are those of one coordinate. Shifts a and b, if there are any, take a_i + b_j off a cost.
std::vector<Matrix> reference_steps(const BridgeProblem& problem, bool exactly, const Vector& shifts);
// The Kronecker power that has all the states.
Matrix in_all_dimensions(const BridgeProblem& problem, const Matrix& factor);
// Whether K is positive there, even if it is too small to enclose away from 0.
Truth is_allowed(const BridgeProblem& problem, const Matrix& kernel, std::size_t row, std::size_t column);
Matrix reference_kernel(const BridgeProblem& problem, const std::vector<Matrix>& steps);
std::vector<std::size_t> support_of(const Vector& law);
// Whether K has rank one on the states with mass, so that π* = μ ⊗ ν, for one of three evident reasons: one row or
// column has all the mass, the cost is a_i + b_j, or some step has equal rows.
bool has_rank_one(const BridgeProblem& problem);
std::string describe_reference(const BridgeProblem& problem);

// What a witness proves: lower ≤ π* ≤ upper, and with cuts and a cost an enclosure of the regularized cost.
struct Bounds {
  Matrix lower, upper;
  Real regularized_cost{};
};
Bounds check_cuts(const BridgeProblem& problem, const Matrix& kernel, const Cuts& cuts, bool exactly);

// Checks an imf certificate's constants and iterates, given an enclosure of π*.
std::string check_trace(const BridgeCertificate& certificate, const std::vector<Matrix>& steps, const Matrix& optimum);

// What the checks of a distance and of its confidence interval share.

// A law as integer weights over one total.
struct Weights {
  explicit Weights(const Law& law);
  std::vector<std::size_t> states;
  std::vector<mpz_class> weights;
  mpz_class total = 1;
};

// The listed pairs of xs × ys, row by row.
std::vector<const Pair*> find_pairs(const Pairs& pairs, const std::vector<std::size_t>& xs,
                                    const std::vector<std::size_t>& ys);

// Each cell in turn takes all that its row and its column have left. The flows are over p.total · q.total.
std::vector<mpz_class> fill_cells(const Weights& p, const Weights& q, const std::vector<std::size_t>& cells);

// The mean of a bound under p ⊗ q.
mpq_class independent_value(const Pairs& pairs, const Weights& p, const Weights& q, mpz_class Pair::* bound);

std::string check_confidence(const DistanceCertificate& certificate, const Confidence& confidence);

}  // namespace checker
