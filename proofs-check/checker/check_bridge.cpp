// The claims about the optimum π*, against the bounds that the certificate's witness proves.
#include <algorithm>

#include "check.hpp"
#include "stop.hpp"

namespace checker {
namespace {

using Reals = std::vector<Real>;

// One corner v of the box, with u = μ ⊘ Kv and the column sums of π(v). States of zero mass are left out.
struct Corner {
  Reals v, u, column_sums;
};

// Version 1: the box around the optimum π* = diag(u) K diag(v*). Write π(v) = diag(μ ⊘ Kv) K diag(v). If lower and
// upper are 1 at the anchor, and the other columns of π(lower) are light and those of π(upper) heavy, then lower ≤ v* ≤
// upper.
Bounds check_box(const BridgeProblem& problem, const Matrix& whole_kernel, const Box& box) {
  const std::vector<std::size_t> rows = support_of(problem.mu), columns = support_of(problem.nu);
  const Matrix kernel = tabulate(rows.size(), columns.size(),
                                 [&](std::size_t i, std::size_t j) { return whole_kernel[rows[i]][columns[j]]; });
  const bool is_point = std::ranges::equal(box.lower, box.upper, {}, &Literal::text, &Literal::text);
  const auto corner = [&](const std::vector<Literal>& hint, std::string_view name) {
    Reals v;
    for (std::size_t j = 0; j < hint.size(); ++j) {
      v.push_back(from_literal(hint[j], is_point));
      require(kBoxPositive, positive(v[j]), {name, {j}});
    }
    require(kBoxAnchor, equal(v[box.anchor], rational(1)), {name, {box.anchor}});
    Reals u = transpose(product(kernel, transpose({v})))[0];
    for (std::size_t i = 0; i < u.size(); ++i) u[i] = rational(problem.mu[rows[i]]) / u[i];
    Reals sums = product({u}, kernel)[0];
    for (std::size_t j = 0; j < v.size(); ++j) sums[j] = sums[j] * v[j];
    return Corner{std::move(v), std::move(u), std::move(sums)};
  };
  const Corner lower = corner(box.lower, "box.lower"), upper = corner(box.upper, "box.upper");
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (j == box.anchor) continue;
    require(kBoxLower, at_most(lower.column_sums[j], rational(problem.nu[columns[j]])), {"box.lower", {j}});
    require(kBoxUpper, at_most(rational(problem.nu[columns[j]]), upper.column_sums[j]), {"box.upper", {j}});
  }
  const Matrix zeros(problem.mu.size(), Reals(problem.nu.size(), rational(0)));
  Bounds bounds{zeros, zeros};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = 0; j < columns.size(); ++j) {
      bounds.lower[rows[i]][columns[j]] = upper.u[i] * kernel[i][j] * lower.v[j];
      bounds.upper[rows[i]][columns[j]] = lower.u[i] * kernel[i][j] * upper.v[j];
    }
  }
  return bounds;
}

bool shows_independence(const BridgeCertificate& certificate) {
  return std::holds_alternative<Independent>(certificate.witness) ||
         (std::holds_alternative<Box>(certificate.witness) && has_rank_one(certificate.problem));
}

Bounds proved_bounds(const BridgeCertificate& certificate, const Matrix& kernel) {
  const BridgeProblem& problem = certificate.problem;
  if (const auto* cuts = std::get_if<Cuts>(&certificate.witness))
    return check_cuts(problem, kernel, *cuts, certificate.exact_through.has_value());
  const std::vector<std::size_t> columns = support_of(problem.nu);
  for (const std::size_t i : support_of(problem.mu))
    for (const std::size_t j : columns) require(kKernelPositive, is_allowed(problem, kernel, i, j), {"kernel", {i, j}});
  if (!shows_independence(certificate)) return check_box(problem, kernel, std::get<Box>(certificate.witness));
  require(kRankOne, truth(has_rank_one(problem)), {"independent"});
  const Matrix product = tabulate(problem.mu.size(), problem.nu.size(), [&](std::size_t i, std::size_t j) {
    return rational(problem.mu[i] * problem.nu[j]);
  });
  return {product, product};
}

// Returns the checker's own enclosure of π*.
Matrix check_optimum(const BridgeCertificate& certificate, Bounds bounds) {
  const BridgeProblem& problem = certificate.problem;
  Real transport = rational(0);
  bool is_product = true;
  for (std::size_t i = 0; i < problem.mu.size(); ++i) {
    for (std::size_t j = 0; j < problem.nu.size(); ++j) {
      Real& entry = bounds.lower[i][j];
      check_claim(certificate.optimum[i][j], entry, bounds.upper[i][j], {"optimum", {i, j}});
      entry = between(entry, bounds.upper[i][j]);
      if (problem.form == "cost") transport = transport + entry * rational(problem.matrices[0][i][j]);
      is_product = is_product && entry.exact && *entry.exact == problem.mu[i] * problem.nu[j];
    }
  }
  const Real& regularized = is_product ? transport : bounds.regularized_cost;
  if (const auto& claim = certificate.transport_cost) check_claim(*claim, transport, transport, {"transport_cost"});
  if (const auto& claim = certificate.regularized_cost)
    check_claim(*claim, regularized, regularized, {"regularized_cost"});
  return std::move(bounds.lower);
}

// A trace holds six matrices for each time. An enclosure is two numbers and some 128 bytes around them.
void check_memory(const BridgeCertificate& certificate) {
  const BridgeProblem& problem = certificate.problem;
  const std::size_t matrices = 5 + (certificate.trace ? 6 * (problem.interior_times + 2) : problem.matrices.size());
  const std::size_t bytes = certificate.precision / 4 + 128;
  if (mpz_class(matrices) * problem.mu.size() * problem.nu.size() * bytes > kMaxEnclosureBytes)
    throw past_limit("8 GiB of enclosures");
}

}  // namespace

std::string check(const BridgeCertificate& certificate) {
  check_memory(certificate);
  set_precision(certificate.precision);
  const BridgeProblem& problem = certificate.problem;
  const bool needs_rationals = certificate.exact_through && (certificate.trace || !shows_independence(certificate));
  const auto* cuts = std::get_if<Cuts>(&certificate.witness);
  std::vector<Matrix> steps = reference_steps(problem, needs_rationals, cuts != nullptr ? cuts->shifts : Vector());
  const Matrix optimum = check_optimum(certificate, proved_bounds(certificate, reference_kernel(problem, steps)));
  if (certificate.trace)
    for (Matrix& step : steps) step = in_all_dimensions(problem, step);
  const std::string trace = certificate.trace ? check_trace(certificate, steps, optimum) : "";
  return "Verified: each of the " + std::to_string(problem.mu.size()) + " by " + std::to_string(problem.nu.size()) +
         " enclosures in `optimum` contains that entry of the coupling of mu and nu that is nearest to K, for " +
         describe_reference(problem) + ".\n" +
         (certificate.transport_cost ? "Verified: the enclosure of transport_cost.\n" : "") +
         (certificate.regularized_cost ? "Verified: the enclosure of regularized_cost.\n" : "") + trace;
}

}  // namespace checker
