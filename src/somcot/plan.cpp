#include "src/somcot/plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <array>

#include <algorithm>

#include "src/base/errors.hpp"
#include "src/distance/confidence.hpp"

namespace couplet::somcot {
namespace {

constexpr std::uint64_t kDefaultRounds = 10'000;
constexpr std::uint64_t kDefaultEnclosedRounds = 200;

constexpr std::array<std::string_view, 7> kSettingNames = {"eta",    "eta_x",  "eta_y", "beta",
                                                           "beta_x", "beta_y", "decay"};

void add_setting(std::string_view text, Schedule& schedule) {
  const std::size_t equals = text.find('=');
  const std::string name(text.substr(0, equals));
  if (std::ranges::find(kSettingNames, name) == kSettingNames.end() || equals == std::string_view::npos) {
    throw InputError(fmt::format("{}: '{}' is no setting; write NAME=VALUE with one of {}", setting("steps"), text,
                                 fmt::join(kSettingNames, ", ")));
  }
  const std::optional<Rational> value = parse_rational(text.substr(equals + 1), "a step size");
  if (!value || *value < 0)
    throw InputError(fmt::format("{}: in '{}', give a number that is at least 0", setting("steps"), text));
  if (!schedule.settings.emplace(name, *value).second) {
    throw InputError(fmt::format("{}: {} is set twice; keep one", setting("steps"), name));
  }
}

Steps theorem_steps(const PairGrid& shape, const Rational& h, std::uint64_t rounds, Bits precision) {
  const Interval per_round(fraction(1, rounds), precision);
  const auto entropic = [&](std::size_t rows, const Rational& choices) -> Real {
    if (choices == 1) return 0;
    return h * Real(sqrt(Interval(Rational(rows), precision) * log(Interval(choices, precision)) * per_round));
  };
  const auto euclidean = [&](const Rational& entries) {
    return Real(sqrt(Interval(entries, precision) * per_round)) / h;
  };
  const Rational pairs = shape.pairs();
  const auto [n, m] = shape.states;
  return {entropic(1, pairs * pairs),
          {entropic(n, m), entropic(m, n)},
          {euclidean(pairs * n), euclidean(pairs * m)},
          euclidean(pairs),
          0};
}

Steps decaying_steps() {
  const Rational eta = 1;
  const Rational beta = fraction(1, 10);
  return {eta, {eta, eta}, {beta, beta}, beta, fraction(1, 100)};
}

std::uint64_t rounds_to_run(const SomcotOptions& options) {
  if (options.iterations == 0)
    throw InputError(setting("iterations") + ": SOMCOT averages at least one round; give 1 or more");
  if (!options.samples) {
    return options.iterations.value_or(options.certify_iterates ? kDefaultEnclosedRounds : kDefaultRounds);
  }
  const std::uint64_t given = options.samples->size();
  const std::uint64_t rounds = options.iterations.value_or(std::max<std::uint64_t>(given / options.batch, 1));
  if (rounds > given / options.batch) {
    throw InputError(fmt::format("{}: {} samples do not last for {} rounds of {}; give more, or lower {} or {}",
                                 setting("occupancy-samples"), given, rounds, options.batch, setting("iterations"),
                                 setting("batch")));
  }
  return rounds;
}

std::vector<std::uint64_t> earlier_checkpoints(std::vector<std::uint64_t> asked, std::uint64_t rounds) {
  if (asked.empty()) {
    for (std::uint64_t k = 1; k < rounds; k = k <= rounds / 10 ? 10 * k : rounds) asked.push_back(k);
  }
  std::ranges::sort(asked);
  asked.erase(std::ranges::unique(asked).begin(), asked.end());
  for (const std::uint64_t k : asked) {
    if (k >= 1 && k <= rounds) continue;
    throw InputError(
        fmt::format("{}: there is no round {}; give rounds from 1 to {}", setting("checkpoints"), k, rounds));
  }
  std::erase(asked, rounds);
  return asked;
}

void require_states_exist(const PairGrid& shape, const std::vector<OccupancySample>& samples) {
  for (std::size_t i = 0; i < samples.size(); ++i) {
    for (const std::size_t side : kSides) {
      const std::size_t state = std::ranges::max(transition_of(samples[i], side));
      if (state < shape.states[side]) continue;
      throw InputError(fmt::format("sample {}: {} has no state {}; its states are 0 to {}", i + 1,
                                   side == kX ? "x" : "y", state, shape.states[side] - 1));
    }
  }
}

}  // namespace

Schedule parse_schedule(std::string_view text) {
  const std::string_view kind = text.substr(0, text.find(','));
  if (kind != "theorem" && kind != "decaying") {
    throw InputError(
        fmt::format("{}: '{}' is no schedule; start with theorem or decaying, as in decaying,eta=2,decay=0.01",
                    setting("steps"), kind));
  }
  Schedule schedule{.decaying = kind == "decaying"};
  for (std::size_t comma = text.find(','); comma != std::string_view::npos; comma = text.find(',')) {
    text.remove_prefix(comma + 1);
    add_setting(text.substr(0, text.find(',')), schedule);
  }
  return schedule;
}

Steps steps_of(const Schedule& schedule, const PairGrid& shape, const Rational& h, std::uint64_t rounds,
               Bits precision) {
  Steps steps = schedule.decaying ? decaying_steps() : theorem_steps(shape, h, rounds, precision);
  // In the map's order, eta comes before eta_x, which therefore wins.
  for (const auto& [name, value] : schedule.settings) {
    if (name == "decay") {
      steps.decay = value;
      continue;
    }
    const bool primal = name.starts_with("eta");
    BySide<Real>& sides = primal ? steps.lambda : steps.alpha;
    if (!name.ends_with("_y")) sides[kX] = value;
    if (!name.ends_with("_x")) sides[kY] = value;
    if (name.ends_with("eta")) (primal ? steps.mu : steps.v) = value;
  }
  return steps;
}

RunPlan plan_of(const Instance& instance, const SomcotOptions& options) {
  if (options.batch == 0) throw InputError(setting("batch") + ": a round needs a sample; give 1 or more");
  require_probability_of_failure(options.delta);
  if (options.samples) require_states_exist(instance.shape(), *options.samples);
  const std::uint64_t rounds = rounds_to_run(options);
  return {.rounds = rounds,
          .checkpoints = earlier_checkpoints(options.checkpoints, rounds),
          .schedule = parse_schedule(options.steps),
          .batch = options.batch,
          .seed = options.seed,
          .samples = options.samples ? &*options.samples : nullptr,
          .whole_average = options.claims || options.iterates,
          .plays = options.claims && options.certify_iterates};
}

}  // namespace couplet::somcot
