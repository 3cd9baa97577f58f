// What a SOMCOT output should be depends on its samples. If they are known, the run is made again and compared number
// by number. If not, an estimate is held against the distance. Either way Lemmas 1 and 2 are checked at its point.
#include <algorithm>
#include <map>

#include "proofs-check/compare/graders.hpp"
#include "src/somcot/driver.hpp"

namespace couplet::compare {
namespace {

/// Enclosures lose a bit a round, so the work of a certified run grows with the square of its rounds.
constexpr double kMostCertifiedWork = 2e8;

/// The text of --steps, or couplet's own "steps". There a size that is known exactly may have been set, and one that is
/// only enclosed is the theorem's, even if its two ends are equal.
std::string written_steps(const Field& steps) {
  if (steps.node().members() == nullptr) return steps.text();
  const Field schedule = steps.member("schedule", R"("theorem")");
  std::string base = schedule.text() == "constant" ? "theorem" : schedule.text();
  std::string settings;
  for (const auto& [key, value] : *steps.node().members()) {
    if (key == "schedule") continue;
    const Field size = steps.find(key).value();
    const Enclosure* own = value.enclosure();
    if (own != nullptr && !own->exact.empty()) {
      settings += fmt::format(",{}={}", key, own->exact);
    } else if (own == nullptr && (value.members() == nullptr || size.find("exact"))) {
      const Field number = value.members() == nullptr ? size : size.find("exact").value();
      settings += fmt::format(",{}={}", key, to_string(number.rational()));
    } else {
      base = "theorem";
    }
  }
  return base + settings;
}

std::optional<SomcotOptions> replay_options(const DistanceProblem& problem, const Output& output,
                                            const CompareOptions& given) {
  const std::optional<std::uint64_t> seed = output.setting(given.seed, "seed");
  if (!seed && !given.samples) return std::nullopt;
  SomcotOptions options{.iterations = output.setting(given.iterations, "iterations"),
                        .seed = seed.value_or(0),
                        .samples = given.samples,
                        .batch = std::max<std::uint64_t>(output.setting(given.batch, "batch").value_or(1), 1),
                        .claims = false};
  const std::optional<Field> steps = output.root().find("steps");
  if (given.steps || steps) options.steps = given.steps ? *given.steps : written_steps(*steps);
  for (const Stage& checkpoint : output.stages("checkpoints", false)) options.checkpoints.push_back(checkpoint.k);
  if (!options.iterations && options.samples) options.iterations = options.samples->size() / options.batch;
  if (!options.iterations && !options.checkpoints.empty()) options.iterations = std::ranges::max(options.checkpoints);
  if (!options.iterations) {
    formats::refuse(output.root().place(), "a seed does not say how long the run was; give {}", setting("iterations"));
  }
  const auto n = static_cast<double>(problem.x.states);
  const auto m = static_cast<double>(problem.y.states);
  const auto rounds = static_cast<double>(*options.iterations);
  const std::optional<Field> kind = output.root().find("estimate_of");
  options.certify_iterates = kind ? kind->choice({"computed average", "true iterates"}) == 1
                                  : rounds * rounds * n * m * (n + m) <= kMostCertifiedWork;
  return options;
}

std::string samples_or_seed() { return fmt::format("{} or {}", setting("occupancy-samples"), setting("seed")); }

SomcotState read_state(const DistanceProblem& problem, const Output& output) {
  const std::size_t n = problem.x.states;
  const std::size_t m = problem.y.states;
  SomcotState tables;
  const auto add = [&](const char* key, Nature nature, const ExpectedArray& expected) {
    std::optional<Quantity> table = output.read(output.root(), {.key = key, .nature = nature}, expected);
    if (!table) return;
    if (table->shape != expected.shape) output.root().find(key)->expected("the transpose of this table");
    tables.emplace(key, std::move(*table));
  };
  add("occupancy", Nature::mass, {{n, m, n, m}});
  add("lambda_x", Nature::mass, {{n, m}, problem.x.names, problem.y.names});
  add("lambda_y", Nature::mass, {{m, n}, problem.y.names, problem.x.names});
  add("alpha_x", Nature::plain, {{n, n, m}});
  add("alpha_y", Nature::plain, {{n, m, m}});
  add("v", Nature::plain, {{n, m}, problem.x.names, problem.y.names});
  return tables;
}

/// Calls add(object, key, truth) for each number that a checkpoint may have.
void match_checkpoint(const Output& output, const Field& checkpoint, const SomcotCheckpoint& values, const auto& add) {
  output.allow_keys(checkpoint, {"k", "estimate", "error", "gap", "bracket", "residuals", "rounding"}, {"checks"});
  add(checkpoint, "estimate", values.estimate);
  const std::optional<Field> residuals = checkpoint.find("residuals");
  if (residuals) add(*residuals, "flow", values.flow.value());
  if (!values.accuracy) {
    output.allow_keys(checkpoint, {"k", "estimate", "residuals"}, {"checks", "error", "gap", "bracket", "rounding"});
    if (residuals) output.allow_keys(*residuals, {"flow"}, {"coherence_x", "coherence_y"});
    return;
  }
  const SomcotCheckpoint::Accuracy& known = *values.accuracy;
  add(checkpoint, "error", known.error);
  add(checkpoint, "gap", known.gap);
  add(checkpoint, "rounding", known.rounding);
  if (residuals) {
    output.allow_keys(*residuals, {"flow", "coherence_x", "coherence_y"});
    add(*residuals, "coherence_x", known.coherence[somcot::kX]);
    add(*residuals, "coherence_y", known.coherence[somcot::kY]);
  }
  if (const std::optional<Field> bracket = checkpoint.find("bracket")) {
    output.allow_keys(*bracket, {"lower", "upper"});
    add(*bracket, "lower", known.lower);
    add(*bracket, "upper", known.upper);
  }
}

void grade_by_replay(const DistanceProblem& problem, SomcotOptions options, const SomcotState& state, Gradebook& book) {
  const std::vector<Stage> checkpoints = book.output.stages("checkpoints", false);
  options.iterates = !state.empty();
  options.claims = std::ranges::any_of(checkpoints, [](const Stage& stage) {
    return std::ranges::any_of(Keys{"error", "gap", "bracket", "residuals", "rounding"},
                               [&](std::string_view key) { return stage.field.find(key).has_value(); });
  });
  const somcot::Instance instance(problem, book.digits());
  const SomcotRun run = solve_somcot(instance, options);
  if (!run.stopped.empty()) throw LimitError(run.stopped);
  std::vector<Quantity> quantities;
  std::map<std::string, Truth> truths;
  const auto add = [&, unit = cost_unit(problem)](std::optional<std::size_t> k, const Field& object, const char* key,
                                                  const Real& truth) {
    std::optional<Quantity> yours = book.output.read(object, {.key = key, .k = k, .unit = unit});
    if (yours) truths[quantities.emplace_back(std::move(*yours)).name()] = Truth::of(truth);
  };
  for (const auto& [checkpoint, k] : checkpoints) {
    match_checkpoint(book.output, checkpoint, *std::ranges::find(run.checkpoints, k, &SomcotCheckpoint::k),
                     std::bind_front(add, k));
  }
  add(std::nullopt, book.output.root(), "estimate", run.checkpoints.back().estimate);
  for (const auto& [key, yours] : state) {
    const std::vector<somcot::AverageTable> tables = run.last.value().tables();
    const auto ours = std::ranges::find(tables, key, &somcot::AverageTable::key);
    truths[quantities.emplace_back(yours).name()] = {ours->sizes, ours->at};
  }
  const auto with_signs = [&](int of_alpha, int of_v) {
    return [&truths, of_alpha, of_v](const Quantity& yours) {
      return truths.at(yours.name()).times(yours.key.starts_with("alpha") ? of_alpha : yours.key == "v" ? of_v : 1);
    };
  };
  book.record(quantities, {{"", with_signs(1, 1)},
                           {"α has the opposite sign", with_signs(-1, 1)},
                           {"V has the opposite sign", with_signs(1, -1)},
                           {"α and V have the opposite signs", with_signs(-1, -1)}});
  book.note(fmt::format(
      "graded against {} rounds on the same samples, {}", *options.iterations,
      options.certify_iterates ? "in enclosures" : "in doubles: two correct runs in doubles drift apart in the end"));
}

void grade_lone_estimate(Quantity estimate, const DistanceProblem& problem, const Real& distance, Gradebook& book) {
  estimate.ends.clear();  // they enclose the estimate, not the distance
  const auto as = [](const Real& value) { return [value](const Quantity&) { return Truth::of(value); }; };
  book.record({estimate}, {{"", as(distance)},
                           {"the estimate is not scaled by 1 − γ", as(distance / Rational(1 - problem.discount))}});
  book.note(
      "the estimate is graded against the distance, so the tolerance must allow for sampling error; to grade "
      "the run itself, give " +
      samples_or_seed());
}

/// Any finite estimate could be right.
void grade_checkpoints_without_samples(const Output& output, Gradebook& book) {
  for (const auto& [checkpoint, k] : output.stages("checkpoints", false)) {
    output.allow_keys(checkpoint, {"k"}, {"estimate", "error", "gap", "bracket", "residuals", "rounding", "checks"});
    const std::optional<Quantity> estimate = output.read(checkpoint, {.key = "estimate", .k = k});
    if (estimate && !estimate->is_finite()) book.record(*estimate, Truth::of(Real(Interval::unbounded(64))));
  }
  book.note("checkpoints need only be finite without " + samples_or_seed());
}

}  // namespace

void grade_somcot_output(const DistanceProblem& problem, const Lazy<Real>& distance, Gradebook& book) {
  const Output& output = book.output;
  if (const auto scale = output.read(output.root(), {.key = "cost_scale", .is_self_check = true}))
    book.record(*scale, Truth::of(somcot::Instance(problem).cost_scale()));
  const SomcotState state = read_state(problem, output);
  const auto estimate = output.read(output.root(), {.key = "estimate", .unit = cost_unit(problem)});
  const bool has_checkpoints = output.root().find("checkpoints").has_value();
  if (state.empty() && !estimate && !has_checkpoints) return;
  const std::optional<SomcotOptions> replay = replay_options(problem, output, book.options);
  const bool has_occupancy = state.contains("occupancy");
  if (replay) {
    grade_by_replay(problem, *replay, state, book);
  } else if (!has_occupancy && (!state.empty() || !estimate)) {
    formats::refuse(output.root().place(), "these numbers depend on the samples; give {}, or add the occupancy",
                    samples_or_seed());
  } else if (!has_occupancy) {
    grade_lone_estimate(*estimate, problem, distance(), book);
  }
  if (!replay && has_checkpoints) grade_checkpoints_without_samples(output, book);
  if (!has_occupancy) return;
  const Role role = replay ? Role::replayed : state.size() == 1 && !estimate ? Role::optimum : Role::unknown_run;
  grade_somcot_state(problem, state, estimate, role, book);
  if (role != Role::unknown_run) return;
  book.withhold_pass(
      "a SOMCOT state is checked only for its domain and against itself, and its error is only "
      "measured; to grade the run itself, give " +
      samples_or_seed());
}

}  // namespace couplet::compare
