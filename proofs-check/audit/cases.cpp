#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "proofs-check/audit/audit.hpp"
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

/// Of every 16, eight are for IMF, seven are points, and one is a SOMCOT run.
Trial generated_case(std::uint64_t seed, std::uint64_t index) {
  Random random(seed, index);
  Genome genome{.plan = random.next()};
  GeneReader genes(genome);
  const bool from_a_shape = random.below(4) != 0;
  if (index % 2 == 0) {
    return from_a_shape ? Trial{random_bridge(imf_shapes(), {4, 3}, random), 3} : imf_space(genes);
  }
  const bool is_run = index % 16 == 3;
  if (!from_a_shape) return is_run ? run_space(genes) : point_space(genes);
  DistanceProblem problem = random_distance(somcot_shapes(), {3, 3, 3}, random);
  if (is_run) return {std::move(problem), 1 + random.below(12), std::nullopt, random.below(1'000'000)};
  somcot::Point point = point_near_feasible(problem, genes);
  point.dual = random_dual(problem, random);
  return {std::move(problem), 0, std::move(point)};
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

Ledger examine_case(const RunSettings& run, std::uint64_t index) {
  const Trial trial = generated_case(run.seed, index);
  try {
    return examine(trial, run.selection.claims, run.digits);
  } catch (const Interrupted&) {
    throw;
  } catch (const LimitError& error) {
    Ledger ledger;
    for (const Claim& claim : claims_about(trial, run.selection.claims)) ledger.record(claim, {{error.what()}}, "");
    return ledger;
  }
}

void add_cases(const RunSettings& run, Ledger& ledger, std::uint64_t& done) {
  const Shard shard = run.shard.value_or(Shard());
  const std::uint64_t first = shard.index % shard.count;
  const std::uint64_t total = run.cases > first ? (run.cases - first - 1) / shard.count + 1 : 0;
  require_within(Limit::operations, kOperationsPerCase * static_cast<double>(total), setting("cases"));
  while (done < total) {
    report_progress("case", static_cast<double>(done), static_cast<double>(total));
    std::vector<Ledger> block(std::min(total - done, kCasesPerThreadAndBlock * execution().threads));
    const auto index = [&](std::size_t i) { return first + (done + i) * shard.count; };
    parallel_for(block.size(), kOperationsPerCase, [&](std::size_t i) { block[i] = examine_case(run, index(i)); });
    for (std::size_t i = 0; i < block.size(); ++i) ledger.add(block[i], fmt::format("case {}", index(i)), index(i));
    done += block.size();
  }
}

std::vector<Witness> failed_cases(const RunSettings& run, const Ledger& ledger) {
  std::vector<Witness> witnesses;
  for (const Ledger::Entry& entry : ledger.entries()) {
    if (entry.verdict() > Verdict::exceeded || !entry.worst->generated_case) continue;
    const Witness found{entry.claim.id, entry.claim, generated_case(run.seed, *entry.worst->generated_case),
                        *entry.worst};
    witnesses.push_back(entry.verdict() == Verdict::refuted ? certified(found, run.digits).value_or(found) : found);
  }
  return witnesses;
}

}  // namespace couplet::audit
