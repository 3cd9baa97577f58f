#include "proofs-check/search/trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "src/base/errors.hpp"
#include "src/base/execution.hpp"
#include "src/problems/shrinking.hpp"

namespace couplet {
namespace {

/// Rounds a law to multiples of 1/scale. Its largest entry takes up the difference; false if it cannot.
bool round_law(const std::vector<Rational*>& law, const Rational& scale) {
  Rational* largest = *std::ranges::max_element(law, {}, [](const Rational* mass) { return *mass; });
  Rational missing = 1;
  for (Rational* mass : law) {
    *mass = floor_of(*mass * scale + fraction(1, 2)) / scale;
    missing -= *mass;
  }
  *largest += missing;
  return *largest >= 0;
}

std::optional<somcot::Point> rounded_point(somcot::Point point, const somcot::PairGrid& shape, const Rational& scale) {
  Matrix<Rational> mu = tabulate(shape.pairs(), shape.pairs(), point.mu);
  std::vector<std::vector<Rational*>> laws(1);
  for (Rational& mass : mu.entries()) laws.front().push_back(&mass);
  for (const std::size_t side : somcot::kSides) {
    for (std::size_t own = 0; own < shape.states[side]; ++own) {
      laws.emplace_back();
      for (std::size_t other = 0; other < shape.other_states(side); ++other) {
        laws.back().push_back(&point.lambda[side][shape.pair(side, own, other)]);
      }
    }
  }
  if (!std::ranges::all_of(laws, [&](const auto& law) { return round_law(law, scale); })) return std::nullopt;
  point.mu = somcot::joint_table(mu);
  return point;
}

Bits longest_denominator(const somcot::Point& point) {
  Bits bits = bit_length(point.mu.denominator);
  for (const std::vector<Rational>& lambda : point.lambda) {
    for (const Rational& mass : lambda) bits = std::max(bits, bit_length(denominator(mass)));
  }
  return bits;
}

using somcot::PointView;

/// A run that ended early gives no verdict on the whole trial.
void require_whole(const std::string& stopped) {
  throw_if_interrupted();
  if (!stopped.empty()) throw LimitError(stopped);
}

/// Of a point, or of the end of a run.
class SomcotViews {
 public:
  SomcotViews(const Trial& trial, int digits)
      : instance_(trial.chains(), digits),
        options_{.iterations = trial.iterations,
                 .seed = trial.seed,
                 .steps = trial.steps,
                 .checkpoints = {trial.iterations},
                 .certify_iterates = trial.true_iterates} {
    if (trial.point) {
      point_.emplace(instance_, *trial.point);
      return;
    }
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

}  // namespace

std::vector<Trial> simpler_trials(const Trial& trial) {
  std::vector<Trial> simpler;
  if (trial.iterations > 1)
    simpler.emplace_back(trial).iterations = trial.bridge() != nullptr ? trial.iterations - 1 : trial.iterations / 2;
  if (trial.point && !trial.point->dual.v.empty()) simpler.emplace_back(trial).point->dual = {};
  const auto add_simpler_problems = [&](const auto& given) {
    for (auto& problem : simpler_problems(given)) simpler.emplace_back(trial).problem = std::move(problem);
  };
  std::visit(add_simpler_problems, trial.problem);
  if (!trial.point) return simpler;
  std::erase_if(simpler, [&](const Trial& other) { return other.shape().pairs() != trial.shape().pairs(); });
  for (unsigned long places = 0;; places += 1 + places / 4) {
    const Rational scale = power(10, places);
    if (bit_length(scale) >= longest_denominator(*trial.point)) return simpler;
    if (auto point = rounded_point(*trial.point, trial.shape(), scale)) simpler.push_back({trial.problem, 0, point});
  }
}

std::vector<Claim> every_claim() {
  std::vector<Claim> all = imf::all_claims();
  std::ranges::move(somcot::all_claims(), std::back_inserter(all));
  return all;
}

bool concerns(const Claim& claim, const Trial& trial) {
  return trial.point ? claim.is_about<PointView>()
                     : (trial.bridge() != nullptr) == claim.is_about<imf::IterationView>();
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
  if (const BridgeProblem* problem = trial.bridge()) {
    ImfAudit run = audit_imf(*problem, {.iterations = trial.iterations}, digits, concerned);
    require_whole(run.ledger.verdict() == Verdict::refuted ? "" : run.stopped);
    return std::move(run.ledger);
  }
  const SomcotViews views(trial, digits);
  Ledger ledger;
  for (const Claim& claim : concerned) ledger.record(claim, claim.worded(views.sides(claim)), views.place());
  return ledger;
}

Judge judge_of(const Claim& claim, const Trial& trial, int digits) {
  if (trial.bridge() == nullptr)
    return std::bind_front(&SomcotViews::sides, std::make_shared<SomcotViews>(trial, digits));
  std::vector<imf::IterationView> views(trial.iterations);
  const auto keep = [&](const imf::IterationView& view) {
    views.at(view.k) = view;
    return !needs_more_bits(claim.sides_on(view));
  };
  require_whole(solve_imf(*trial.bridge(), {.iterations = trial.iterations}, digits, keep).stopped);
  return [views = std::move(views)](const Claim& changed) {
    std::vector<Check> checks;
    for (const imf::IterationView& view : views) std::ranges::move(changed.sides_on(view), std::back_inserter(checks));
    return checks;
  };
}

}  // namespace couplet
