#include "proofs-check/claims/imf/claims.hpp"

#include <fmt/format.h>

#include "src/base/arithmetic_scope.hpp"

namespace couplet {
namespace {

/// A long run works with thousands of bits, which the sides of a settled identity need not keep.
void shorten_identities(std::vector<Check>& checks, Bits precision) {
  for (Check& check : checks) {
    for (Real* side : {&check.left, &check.right}) {
      if (check.verdict != Verdict::consistent || side->enclosed() == nullptr) continue;
      *side = with_precision(*side->enclosed(), precision);
    }
  }
}

}  // namespace

const char* imf::missing_positivity(const IterationView& view) {
  if (!view.constants.has_positive_steps()) return "the steps are positive";
  return certainly_zero(view.constants.m) ? "μ and ν are positive" : nullptr;
}

Real imf::paper_rate(const Constants& constants, const Claim& claim, Bits precision) {
  if (certainly_zero(constants.m)) return {};
  return power(constants.m, claim.constant("exponent"), precision) / claim.constant("divisor");
}

Check imf::contracts(std::string name, const Real& rate, const Descent& descent) {
  if (!certainly_zero(descent.before)) {
    return at_most(std::move(name), rate, certainly_zero(descent.after) ? 1 : descent.decrement / descent.before);
  }
  return noted(at_most(std::move(name), descent.after, 0), "p_k is exactly optimal, so f stays 0");
}

ImfAudit audit_imf(const BridgeProblem& problem, const ImfOptions& options, int digits,
                   const std::vector<Claim>& claims) {
  const ArithmeticScope arithmetic;
  ImfAudit audit;
  static_cast<ImfRun&>(audit) = solve_imf(problem, options, digits, [&](const imf::IterationView& view) {
    audit.checks.resize(std::max(audit.checks.size(), view.k + 1));
    std::vector<std::vector<Check>> checks;
    for (const Claim& claim : claims) checks.push_back(claim.check(view));
    for (std::vector<Check>& own : checks) shorten_identities(own, view.precision + 64);
    audit.checks[view.k] = std::move(checks);
    return std::ranges::none_of(audit.checks[view.k], needs_more_bits);
  });
  audit.checks.resize(audit.iterates.size() - 1);
  for (std::size_t c = 0; c < claims.size(); ++c) {
    audit.ledger.entry_of(claims[c]);
    for (std::size_t k = 0; k < audit.checks.size(); ++k) {
      audit.ledger.record(claims[c], audit.checks[k][c], fmt::format("k = {}", k));
    }
  }
  return audit;
}

}  // namespace couplet
