#include "proofs-check/audit/cases.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "proofs-check/claims/claim.hpp"
#include "proofs-check/search/spaces.hpp"
#include "src/base/errors.hpp"
#include "src/base/execution.hpp"
#include "src/problems/generators.hpp"

namespace couplet::audit {
namespace {

constexpr double kOperationsPerCase = 1e6;
constexpr std::uint64_t kCasesPerThreadAndBlock = 64;

/// Anywhere in the box |α| ≤ 6/h, |V| ≤ 2/h.
somcot::Dual random_dual(const DistanceProblem& problem, Random& random) {
  somcot::Dual dual = somcot::zero_dual({{problem.x.states, problem.y.states}});
  const Rational unit = 1 / (8 * (1 - problem.discount));
  for (Matrix<Rational>& alpha : dual.alpha) {
    for (Rational& entry : alpha.entries()) entry = random.between(-48, 48) * unit;
  }
  for (Rational& entry : dual.v) entry = random.between(-16, 16) * unit;
  return dual;
}

}  // namespace

Selection::Selection(std::vector<std::string> asked_patterns, ConstantOverrides asked_constants)
    : patterns(std::move(asked_patterns)), constants(std::move(asked_constants)) {
  std::ranges::sort(patterns);
  patterns.erase(std::ranges::unique(patterns).begin(), patterns.end());
  require_known_constants(constants, every_claim());
  std::vector<std::string> known;
  std::vector<std::string> unmatched = patterns;
  const auto is_asked = [&](const std::string& id) {
    const auto matches = [&](const std::string& pattern) { return fnmatch(pattern.c_str(), id.c_str(), 0) == 0; };
    known.push_back(id);
    std::erase_if(unmatched, matches);
    return (patterns.empty() && constants.empty()) || std::ranges::any_of(patterns, matches);
  };
  for (Claim& claim : every_claim()) {
    const bool is_changed = claim.override_constants(constants);
    if (is_asked(claim.id) || is_changed) claims.push_back(std::move(claim));
  }
  for (Erratum& erratum : every_erratum()) {
    if (is_asked(erratum.id)) errata.push_back(std::move(erratum));
  }
  if (!unmatched.empty()) require_known_name(setting("claim"), unmatched.front(), known);
}

Trial generated_case(std::uint64_t seed, std::uint64_t index) {
  Random random(seed, index);
  Genome genome{.plan = random.next()};
  GeneReader genes(genome);
  const bool from_a_shape = random.below(4) != 0;
  if (index % 2 == 0) {
    return from_a_shape ? ImfTrial{random_bridge(imf_shapes(), {4, 3}, random), 3} : imf_space(genes);
  }
  const bool is_run = index % 16 == 3;
  if (!from_a_shape) return is_run ? run_space(genes) : point_space(genes);
  DistanceProblem problem = random_distance(somcot_shapes(), {3, 3, 3}, random);
  if (is_run) return RunTrial{std::move(problem), 1 + random.below(12), random.below(1'000'000)};
  somcot::Point point = point_near_feasible(problem, genes);
  point.dual = random_dual(problem, random);
  return PointTrial{std::move(problem), std::move(point)};
}

Ledger examine_case(std::uint64_t seed, std::uint64_t index, std::span<const Claim> claims, int digits) {
  const Trial trial = generated_case(seed, index);
  try {
    return examine(trial, claims, digits);
  } catch (const Interrupted&) {
    throw;
  } catch (const LimitError& error) {
    Ledger ledger;
    for (const Claim& claim : claims_about(trial, claims)) ledger.record(claim, {{.name = error.what()}}, "");
    return ledger;
  }
}

void CaseLedger::list(const Claim& claim) {
  ledger.record(claim, {}, "");
  counts.try_emplace(claim.id);
}

void CaseLedger::add(const Ledger& trial, const std::string& place, std::optional<std::uint64_t> generated) {
  for (const Ledger::Entry& entry : trial.entries()) {
    list(entry.claim);
    Counts& own = counts.at(entry.claim.id);
    own.cases += entry.checks > 0 ? 1 : 0;
    own.checks += entry.checks;
    const auto at = [&](const std::string& inner) { return inner.empty() ? place : place + ", " + inner; };
    if (entry.worst && ledger.record(entry.claim, {*entry.worst}, at(entry.place))) own.worst_case = generated;
    if (entry.failed_step && ledger.record(entry.claim, {*entry.failed_step}, at(entry.failed_step_place))) {
      own.failed_step_case = generated;
    }
  }
}

void CaseLedger::add_case(const Ledger& trial, std::uint64_t index) {
  add(trial, fmt::format("case {}", index), index);
}

void CaseLedger::add_cases(std::uint64_t seed, std::uint64_t cases, Shard shard, std::span<const Claim> claims,
                           int digits, std::uint64_t& done) {
  const std::uint64_t first = shard.index % shard.count;
  const std::uint64_t total = cases > first ? (cases - first - 1) / shard.count + 1 : 0;
  require_within(Limit::operations, kOperationsPerCase * static_cast<double>(total), setting("cases"));
  while (done < total) {
    report_progress("case", static_cast<double>(done), static_cast<double>(total));
    std::vector<Ledger> block(std::min(total - done, kCasesPerThreadAndBlock * execution().threads));
    const auto index = [&](std::size_t i) { return first + (done + i) * shard.count; };
    parallel_for(block.size(), kOperationsPerCase,
                 [&](std::size_t i) { block[i] = examine_case(seed, index(i), claims, digits); });
    for (std::size_t i = 0; i < block.size(); ++i) add_case(block[i], index(i));
    done += block.size();
  }
}

std::vector<Witness> CaseLedger::failed_cases(std::uint64_t seed, std::span<const Claim> claims, int digits) const {
  std::vector<Witness> witnesses;
  for (const Claim& claim : claims) {
    const std::string& id = claim.id;
    const auto entry = std::ranges::find(ledger.entries(), id, [](const Ledger::Entry& e) { return e.claim.id; });
    if (ledger.verdict(id) > Verdict::exceeded || !counts.at(id).worst_case) continue;
    const Witness found{id, claim, generated_case(seed, *counts.at(id).worst_case), *entry->worst, entry->place};
    witnesses.push_back(entry->verdict() == Verdict::refuted ? certified(found, digits).value_or(found) : found);
  }
  return witnesses;
}

}  // namespace couplet::audit
