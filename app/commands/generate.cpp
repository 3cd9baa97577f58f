#include "app/commands/generate.hpp"

#include <algorithm>
#include <map>

#include "app/commands/command.hpp"
#include "src/base/arithmetic_scope.hpp"
#include "src/base/limits.hpp"
#include "src/formats/problem_writer.hpp"
#include "src/formats/text.hpp"
#include "src/problems/generators.hpp"
#include "src/problems/known_problems.hpp"

namespace couplet {
namespace {

constexpr std::size_t kDefaultStates = 4;
constexpr double kBytesPerWrittenNumber = 400;

/// Calls visit(name, placeholder, help, field).
void for_each_option(auto& options, auto visit) {
  visit("seed", "N", "Seed of a random shape (default 0)", options.seed);
  visit("states", "S", "States (default 4, or as published)", options.states);
  visit("other-states", "M", "States of the second chain, or columns of a static kernel", options.other_states);
  visit("interior-times", "N", "Interior times of a Markov reference (default 2, or 10 for CSBM)",
        options.interior_times);
  visit("successors", "K", "The most successors of a state in a sparse chain (default 2)", options.successors);
  visit("alpha", "A", "CSBM's alpha (default 0.01 for uniform, 0.05 for Gaussian)", options.alpha);
  visit("repeat", "R", "CSBM's steps between two times (default 10)", options.repeat);
  visit("epsilon", "E", "Epsilon of a cost", options.epsilon);
  visit("discount", "G", "Discount of a distance", options.discount);
  visit("blocks", "B", "Copies in block-chain (default 5)", options.blocks);
  visit("down", "P", "Probability that a walk steps down", options.down);
}

/// Hands each option out once, so that those left over can be refused.
struct Settings {
  std::string name;
  std::map<std::string, Rational> given;

  explicit Settings(const GenerateOptions& options) : name(options.name) {
    for_each_option(options, [&](const char* option, const char*, const char*, const auto& value) {
      if (value) given[option] = *value;
    });
  }

  Rational take(const std::string& option, const Rational& usual) {
    const auto entry = given.extract(option);
    return entry ? entry.mapped() : usual;
  }

  std::uint64_t count(const std::string& option, std::uint64_t usual, std::uint64_t least = 1) {
    const auto value = numerator(take(option, usual)).convert_to<std::uint64_t>();
    if (value < least) formats::refuse(setting(option), "{} is too few; give at least {}", value, least);
    return value;
  }

  /// A number above 0, and below 1 if it is a probability.
  Rational number(const std::string& option, const Rational& usual, bool is_probability) {
    Rational value = take(option, usual);
    if (value > 0 && (value < 1 || !is_probability)) return value;
    formats::refuse(setting(option), "{} is out of range; give a number above 0{}", formats::roughly(value),
                    is_probability ? " and below 1" : "");
  }
};

/// For a problem with about the product of these many numbers.
void require_room(std::initializer_list<std::size_t> factors) {
  double bytes = kBytesPerWrittenNumber;
  for (const std::size_t factor : factors) bytes *= static_cast<double>(factor);
  require_within(Limit::memory_bytes, bytes, "the generated problem");
}

Problem csbm_from(Family family, Settings& settings) {
  family.alpha = settings.number("alpha", family.alpha, family.kind == Family::Kind::uniform);
  const std::size_t states = settings.count("states", 50);
  require_room({2, states});
  const std::size_t interior_times = settings.count("interior-times", 10);
  return csbm_problem(family, states, interior_times, settings.count("repeat", 10));
}

Problem block_chain_from(Settings& settings) {
  const std::size_t states = settings.count("states", 10);
  const std::size_t blocks = settings.count("blocks", 5);
  require_room({8, states, blocks, blocks});
  return block_chain(states, blocks, settings.number("down", fraction(1, 2), true));
}

Problem walks_from(Settings& settings) {
  const std::size_t states = settings.count("states", 9);
  require_room({8, states});
  return biased_walks(states, settings.number("down", fraction(39, 100), true));
}

Problem wheels_from(Settings& settings) {
  const std::size_t states = settings.count("states", 16, 4);
  require_room({states, states});
  return wheels(states);
}

Problem bridge_from(const BridgeShape& shape, Settings& settings) {
  const bool is_markov = std::ranges::count(static_shapes(), shape.name, &BridgeShape::name) == 0;
  BridgeSize size{settings.count("states", kDefaultStates)};
  if (is_markov) size.interior_times = settings.count("interior-times", 2);
  if (!is_markov) size.columns = settings.count("other-states", size.states);
  require_room({2, size.states, size.columns, size.interior_times});
  Random random(settings.count("seed", 0, 0));
  BridgeProblem problem = shape.make(size, random);
  if (auto* gibbs = std::get_if<GibbsKernel>(&problem.reference)) {
    gibbs->epsilon = settings.number("epsilon", gibbs->epsilon, false);
  }
  return problem;
}

Problem distance_from(const DistanceShape& shape, Settings& settings) {
  DistanceSize size{settings.count("states", kDefaultStates)};
  size.y_states = settings.count("other-states", size.x_states);
  const std::size_t states = std::max(size.x_states, size.y_states);
  const auto is_among = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, shape.name) > 0;
  };
  const bool is_sparse =
      is_among({"sparse", "bisimilar", "nearly-bisimilar", "labels", "start-laws", "independent-starts"});
  if (is_sparse || is_among({"reducible", "large-discount"}))
    size.successors = settings.count("successors", size.successors);
  require_room({8, states, is_sparse ? std::min(size.successors, states) : states / 2 + 1});
  Random random(settings.count("seed", 0, 0));
  return shape.make(size, random);
}

struct Recipe {
  std::string name;
  std::string_view description;
  std::function<Problem(Settings&)> make;
};

std::vector<Recipe> all_recipes() {
  std::vector<Recipe> recipes = {
      {"csbm-uniform", "the CSBM experiment with the uniform reference", std::bind_front(csbm_from, csbm_uniform())},
      {"csbm-gaussian", "the CSBM experiment with the Gaussian reference", std::bind_front(csbm_from, csbm_gaussian())},
      {"block-chain", "the SOMCOT experiment: a walk against copies of itself, at distance 0", block_chain_from},
      {"biased-walks", "a fair walk on a line against a biased one", walks_from},
      {"wheels", "the walk on a wheel against that on the wheel less a spoke", wheels_from}};
  for (const BridgeShape& shape : bridge_shapes()) {
    recipes.push_back({fmt::format("bridge-{}", shape.name), shape.description, std::bind_front(bridge_from, shape)});
  }
  for (const DistanceShape& shape : distance_shapes()) {
    recipes.push_back(
        {fmt::format("distance-{}", shape.name), shape.description, std::bind_front(distance_from, shape)});
  }
  return recipes;
}

}  // namespace

Problem generate_problem(const GenerateOptions& options) {
  const ArithmeticScope arithmetic;
  const std::vector<Recipe> recipes = all_recipes();
  Settings settings(options);
  const auto recipe = std::ranges::find(recipes, settings.name, &Recipe::name);
  if (recipe == recipes.end()) {
    formats::refuse("generate",
                    "no problem is called {}; use one such as csbm-uniform, block-chain, bridge-dense or "
                    "distance-sparse, or see them all with generate list",
                    formats::quote(settings.name));
  }
  Problem problem = recipe->make(settings);
  if (auto* chains = std::get_if<DistanceProblem>(&problem))
    chains->discount = settings.number("discount", chains->discount, true);
  if (!settings.given.empty())
    formats::refuse(setting(settings.given.begin()->first), "{} has no such setting; leave it out", settings.name);
  return problem;
}

Outcome run_generate(const GenerateOptions& options) {
  const ArithmeticScope arithmetic;
  if (options.name != "list")
    return {std::visit([](const auto& kind) { return problem_to_json(kind); }, generate_problem(options))};
  Outcome outcome{new_result("generate")};
  outcome.result.set("problems", json_list(all_recipes(), [](const Recipe& recipe) {
                       return Json::object({{"name", recipe.name}, {"description", recipe.description}});
                     }));
  return outcome;
}

void generate_command(app::Command& command) {
  auto& options = command.make<GenerateOptions>();
  command.bind(
      {app::Form::operand, "name", "NAME",
       "csbm-uniform, csbm-gaussian, block-chain, biased-walks, wheels, bridge-SHAPE or distance-SHAPE; list shows "
       "them all"},
      options.name);
  for_each_option(options, [&](const char* name, const char* placeholder, const char* help, auto& field) {
    command.value(name, placeholder, help, field);
  });
  command.solve = [&] { return run_generate(options); };
}

}  // namespace couplet
