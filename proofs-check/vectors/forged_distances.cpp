// Forgeries for logs, lumping, first differences and confidence intervals. Each starts from hints so slack that they
// pass for any costs up to 1, and from claims too wide to fail.
#include <numeric>

#include "proofs-check/certificates/certificate.hpp"
#include "proofs-check/vectors/case.hpp"
#include "src/distance/balls.hpp"
#include "src/formats/problem_writer.hpp"
#include "src/problems/random_laws.hpp"

namespace couplet::vectors {
namespace {

constexpr std::uint32_t kSide = 3;
constexpr std::int64_t kSlackValue = 100;

/// Row x has the weights row(x, 0), row(x, 1) and row(x, 2).
Chain weighted_chain(const auto& weight) {
  Chain chain{.states = kSide, .start = {{0, 1}}};
  for (std::size_t x = 0; x < kSide; ++x)
    chain.rows.push_back(normalized_atoms({{0, weight(x, 0)}, {1, weight(x, 1)}, {2, weight(x, 2)}}));
  return chain;
}

Chain still_chain() {
  return weighted_chain([](std::size_t x, std::size_t to) { return x == to ? 1 : 0; });
}

/// Filled in order, they carry all the mass.
TreeCells every_cell(std::size_t count) {
  TreeCells cells(count);
  std::iota(cells.begin(), cells.end(), 0);
  return cells;
}

/// L = 0 and U = 1, where every row has so many cells.
BellmanBounds slack_bounds(std::size_t cells) {
  BellmanBounds bounds{1, {}, {0}};
  for (std::uint32_t k = 0; k < kSide * kSide; ++k)
    bounds.pairs.push_back({{k / kSide, k % kSide}, 0, 1, every_cell(cells)});
  return bounds;
}

ConfidenceProof slack_proof(const DistanceProblem& problem, const Rational& delta) {
  const auto step = [](std::size_t seen) {
    return ConfidenceProof::Step{
        {ConfidenceProof::Potential{kSlackValue, 1, kSlackValue, std::vector(seen, kSlackValue)},
         ConfidenceProof::Potential{0, 1, 0, std::vector<std::int64_t>(seen)}}};
  };
  ConfidenceProof::End end{step(1)};
  for (std::uint32_t k = 0; k < kSide * kSide; ++k)
    end.pairs.push_back({{k / kSide, k % kSide}, kSlackValue, step(kSide)});
  const Rational risk = delta / (2 * kSide);
  return {{bicausal::Balls(problem.x, risk).radii, bicausal::Balls(problem.y, risk).radii}, 1, end, end};
}

struct DistanceForger {
  std::uint32_t i;
  Json::Array& cases;
  std::size_t diagonal = (kSide + 1) * i;  ///< the place of the pair (i, i)

  void forge_all() {
    unknown_row();
    no_progress();
    false_class("class-rows", weighted_chain([](std::size_t x, std::size_t to) { return 1 + x * to * to; }), {0, 0, 0});
    false_class("class-costs", weighted_chain([](std::size_t, std::size_t) { return 1; }), {0, fraction(1, 2), 1});
    false_interval("counts-known", [&](DistanceProblem& problem, ConfidenceProof&) {
      if (i != kSide - 1) problem.x.visits.clear();
      if (i != 0) problem.y.visits.clear();
    });
    false_interval("radius-covers", [&](auto&, ConfidenceProof& proof) { proof.radii[0][i] *= fraction(9999, 10000); });
    false_interval("potentials-cover",
                   [&](auto&, ConfidenceProof& proof) { --proof.upper.pairs[diagonal].step->sides[0].seen[i]; });
    false_interval("pole-clear",
                   [&](auto&, ConfidenceProof& proof) { ++proof.lower.pairs[diagonal].step->sides[1].seen[i]; });
    false_interval("confidence-step", [&](auto&, ConfidenceProof& proof) { proof.upper.pairs[diagonal].value = 0; });
  }

  void add(std::string_view condition, const DistanceProblem& problem, const BellmanBounds& bounds,
           const std::optional<ConfidenceInterval>& interval = std::nullopt) {
    const auto wide = [](const Real& /*value*/) { return Enclosure{"0", "1e9", ""}; };
    cases.push_back(
        forged_case(condition, i, problem_to_json(problem, WrittenFor::certificate),
                    distance_certificate(problem, {.distance = 0, .total_cost = 0, .bounds = bounds}, wide, interval)));
  }

  /// A problem file may lack a row only in a log, at a state that the start does not reach.
  void unknown_row() {
    Chain log = still_chain();
    log.empirical = true;
    log.rows[i].clear();
    log.start = {{(i + 1) % kSide, 1}};
    add("row-known", {log, still_chain(), LabelCost{{0, 1, 2}, {0, 1, 2}}, fraction(1, 2)}, slack_bounds(1));
  }

  /// Chains that stay put never differ, yet any constant solves the equation.
  void no_progress() {
    const Chain still = still_chain();
    const std::vector<std::size_t> alike(kSide);
    BellmanBounds bounds = slack_bounds(1);
    bounds.progress = bounds.pairs;
    bounds.pairs[diagonal].lower = 1;
    add("strict-progress", {still, still, LabelCost{alike, alike}, 1, {}, Metric::first_difference}, bounds);
  }

  /// State i is put with the next.
  void false_class(std::string_view condition, const Chain& chain, const std::vector<Rational>& rewards) {
    BellmanBounds bounds = slack_bounds(std::size_t{kSide - 1} * kSide);
    bounds.x_representatives = {0, 1, 2};
    bounds.x_representatives[i] = (i + 1) % kSide;
    add(condition, {chain, chain, RewardCost{rewards, rewards}, fraction(1, 2)}, bounds);
  }

  void false_interval(std::string_view condition, const auto& falsify) {
    Chain log = weighted_chain([](std::size_t x, std::size_t to) { return x == to ? 8 : 1; });
    log.empirical = true;
    log.visits = {100, 200, 300};
    DistanceProblem problem{log, log, LabelCost{{0, 1, 2}, {0, 1, 2}}, fraction(1, 2)};
    ConfidenceInterval interval{0, 1, fraction(1, 20)};
    falsify(problem, interval.proof.emplace(slack_proof(problem, interval.delta)));
    add(condition, problem, slack_bounds(std::size_t{kSide} * kSide), interval);
  }
};

}  // namespace

void add_forged_distances(Json::Array& cases) {
  for (std::uint32_t i = 0; i < kSide; ++i) DistanceForger{i, cases}.forge_all();
}

}  // namespace couplet::vectors
