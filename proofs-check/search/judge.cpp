#include <fmt/format.h>

#include <memory>

#include "proofs-check/search/trial.hpp"
#include "src/base/errors.hpp"
#include "src/base/execution.hpp"

namespace couplet {
namespace {

using somcot::PointView;

/// A run that ended early gives no verdict on the whole trial.
void require_whole(const std::string& stopped) {
  throw_if_interrupted();
  if (!stopped.empty()) throw LimitError(stopped);
}

/// Of a point, or of the end of a run.
class SomcotViews {
 public:
  SomcotViews(const Trial& trial, int digits) : instance_(std::get<DistanceProblem>(problem_of(trial)), digits) {
    if (const auto* given = std::get_if<PointTrial>(&trial)) {
      point_.emplace(instance_, given->point);
      return;
    }
    const auto& asked = std::get<RunTrial>(trial);
    options_ = {.iterations = asked.rounds,
                .seed = asked.seed,
                .steps = asked.steps,
                .checkpoints = {asked.rounds},
                .certify_iterates = asked.true_iterates};
    SomcotRun run = solve_somcot(instance_, options_);
    require_whole(run.stopped);
    end_ = std::move(run.last);
  }

  [[nodiscard]] std::string place() const { return end_ ? fmt::format("k = {}", end_->rounds) : "the point"; }

  [[nodiscard]] std::vector<Check> sides(const Claim& claim) const {
    if (!end_) return claim.sides_on(point_.value());
    std::vector<Check> checks = sides_at(*end_, claim);
    if (!claim.takes_specimens) return checks;
    for (const somcot::Specimen& specimen : proposition1_specimens(instance_)) {
      std::ranges::move(claim.sides_on(specimen.view), std::back_inserter(checks));
    }
    return checks;
  }

 private:
  somcot::Instance instance_;
  SomcotOptions options_;
  std::optional<PointView> point_;
  std::optional<somcot::CheckpointView> end_;
};

Judge imf_judge(const Claim& claim, const ImfTrial& trial, int digits) {
  std::vector<imf::IterationView> views(trial.iterations);
  const auto keep = [&](const imf::IterationView& view) {
    views.at(view.k) = view;
    return !needs_more_bits(claim.sides_on(view));
  };
  require_whole(solve_imf(trial.problem, {.iterations = trial.iterations}, digits, keep).stopped);
  return [views = std::move(views)](const Claim& changed) {
    std::vector<Check> checks;
    for (const imf::IterationView& view : views) std::ranges::move(changed.sides_on(view), std::back_inserter(checks));
    return checks;
  };
}

}  // namespace

std::vector<Claim> every_claim() {
  std::vector<Claim> all = imf::all_claims();
  std::ranges::move(somcot::all_claims(), std::back_inserter(all));
  return all;
}

bool concerns(const Claim& claim, const Trial& trial) {
  if (std::holds_alternative<PointTrial>(trial)) return claim.is_about<PointView>();
  return std::holds_alternative<ImfTrial>(trial) == claim.is_about<imf::IterationView>();
}

std::vector<Claim> claims_about(const Trial& trial, std::span<const Claim> claims) {
  std::vector<Claim> concerned;
  std::ranges::copy_if(claims, std::back_inserter(concerned),
                       [&](const Claim& claim) { return concerns(claim, trial); });
  return concerned;
}

Ledger examine(const Trial& trial, std::span<const Claim> claims, int digits) {
  const std::vector<Claim> concerned = claims_about(trial, claims);
  if (concerned.empty()) return {};
  if (const auto* imf = std::get_if<ImfTrial>(&trial)) {
    ImfAudit run = audit_imf(imf->problem, {.iterations = imf->iterations}, digits, concerned);
    require_whole(run.ledger.verdict() == Verdict::refuted ? "" : run.stopped);
    return std::move(run.ledger);
  }
  const SomcotViews views(trial, digits);
  Ledger ledger;
  for (const Claim& claim : concerned) ledger.record(claim, claim.worded(views.sides(claim)), views.place());
  return ledger;
}

Judge judge_of(const Claim& claim, const Trial& trial, int digits) {
  if (const auto* imf = std::get_if<ImfTrial>(&trial)) return imf_judge(claim, *imf, digits);
  return std::bind_front(&SomcotViews::sides, std::make_shared<SomcotViews>(trial, digits));
}

}  // namespace couplet
