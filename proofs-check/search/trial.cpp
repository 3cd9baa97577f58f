#include "proofs-check/search/trial.hpp"

#include <algorithm>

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

/// Those given, and then the trial with each simpler problem.
template <class Kind>
std::vector<Trial> with_simpler_problems(const Kind& trial, std::vector<Trial> simpler = {}) {
  for (auto& problem : simpler_problems(trial.problem)) {
    std::get<Kind>(simpler.emplace_back(trial)).problem = std::move(problem);
  }
  return simpler;
}

template <class Kind>
std::vector<Trial> neighbours(const ProblemTrial<Kind>& trial) {
  return with_simpler_problems(trial);
}

std::vector<Trial> neighbours(const ImfTrial& trial) {
  std::vector<Trial> simpler;
  if (trial.iterations > 1) simpler.emplace_back(ImfTrial{trial.problem, trial.iterations - 1});
  return with_simpler_problems(trial, std::move(simpler));
}

std::vector<Trial> neighbours(const RunTrial& trial) {
  std::vector<Trial> simpler;
  if (trial.rounds > 1) std::get<RunTrial>(simpler.emplace_back(trial)).rounds /= 2;
  return with_simpler_problems(trial, std::move(simpler));
}

std::vector<Trial> neighbours(const PointTrial& trial) {
  const somcot::PairGrid shape{{trial.problem.x.states, trial.problem.y.states}};
  std::vector<Trial> simpler;
  if (!trial.point.dual.v.empty()) std::get<PointTrial>(simpler.emplace_back(trial)).point.dual = {};
  simpler = with_simpler_problems(trial, std::move(simpler));
  std::erase_if(simpler, [&](const Trial& other) {
    const DistanceProblem& problem = std::get<PointTrial>(other).problem;
    return problem.x.states * problem.y.states != shape.pairs();
  });
  for (unsigned long places = 0;; places += 1 + places / 4) {
    const Rational scale = power(10, places);
    if (bit_length(scale) >= longest_denominator(trial.point)) return simpler;
    if (auto point = rounded_point(trial.point, shape, scale)) simpler.emplace_back(PointTrial{trial.problem, *point});
  }
}

}  // namespace

std::vector<Trial> simpler_trials(const Trial& trial) {
  return std::visit([](const auto& kind) { return neighbours(kind); }, trial);
}

}  // namespace couplet
