// The claims about IMF, and a run under them. Each of the paper's (arXiv 2508.02770) has a file of its own.
#pragma once

#include <vector>

#include "proofs-check/claims/ledger.hpp"
#include "src/imf/run.hpp"

namespace couplet {
namespace imf {

Claim lemma1();
Claim lemma2();
Claim lemma3();
Claim lemma4();
Claim theorem1();

/// Those that need no eigenvalue, which a run checks by default.
std::vector<Claim> global_claims();
std::vector<Claim> all_claims();

// What several claims share.

inline constexpr const char* kPaperHypotheses = "N ≥ 1; the steps, μ and ν are positive";
inline constexpr const char* kSharedMass =
    "the reference can join every start with mass to every end with mass; μ, ν, η and the steps may have zeros";

/// The one of the paper's hypotheses of positivity that fails, or null.
const char* missing_positivity(const IterationView& view);

/// m^exponent / divisor, from the claim's constants of those names.
Real paper_rate(const Constants& constants, const Claim& claim, Bits precision);

/// after ≤ (1 − rate) · before, compared as rate ≤ decrement/before, since 1 − rate may round to 1.
Check contracts(std::string name, const Real& rate, const Descent& descent);

}  // namespace imf

struct ImfAudit : ImfRun {
  std::vector<std::vector<std::vector<Check>>> checks;  ///< [k][c]: those of claim c on the iteration from p_k
  Ledger ledger;
};

/// solve_imf, at whatever precision also gives every check its verdict.
ImfAudit audit_imf(const BridgeProblem& problem, const ImfOptions& options, int digits,
                   const std::vector<Claim>& claims = imf::global_claims());

}  // namespace couplet
