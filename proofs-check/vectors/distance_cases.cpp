// The valid problems for distance and somcot. A flag stands here only if the tests show that its mistake fails the
// case.
#include <fmt/format.h>

#include "proofs-check/vectors/case.hpp"
#include "src/problems/generators.hpp"
#include "src/problems/known_problems.hpp"
#include "src/problems/random_laws.hpp"
#include "src/transport/integer_law.hpp"

namespace couplet::vectors {
namespace {

DistanceProblem drawn_chains(std::string_view shape, const DistanceSize& size, std::string_view name) {
  Random random = random_for(name);
  return random_distance(shape, size, random);
}

/// Calls add(heading, problem) for 3 by 3 and 4 by 5 states in the shape of that name. Only the first may be certified.
void draw_chains(const Heading& family, const auto& add) {
  for (const DistanceSize size : {DistanceSize{3, 3, 3}, DistanceSize{4, 5, 3}}) {
    const std::string name = fmt::format("{}-{}-by-{}", family.name, size.x_states, size.y_states);
    add(Heading{name, family.flags, family.certified && size.x_states == 3}, drawn_chains(family.name, size, name));
  }
}

/// Two chains that jump to a uniform state, with their rewards in opposite orders. Every vertex of their transport
/// polytope is a permutation, so most pivots move no mass.
DistanceProblem opposite_orders(std::size_t states) {
  const Chain chain{
      .states = states, .rows = std::vector(states, to_sparse_law(uniform_law(states))), .start = {{0, 1}}};
  RewardCost rewards;
  for (std::size_t x = 0; x < states; ++x) rewards.x.emplace_back(x * x);
  rewards.y.assign(rewards.x.rbegin(), rewards.x.rend());
  return {chain, chain, std::move(rewards), fraction(3, 4)};
}

/// A chain that takes each of seven steps to its only reward with probability `onward`, and else starts again, against
/// a chain without rewards.
DistanceProblem far_reward(const Rational& onward, const Rational& discount) {
  constexpr std::size_t kLast = 7;
  Chain ladder{.states = kLast + 1, .start = {{0, 1}}};
  for (std::size_t x = 0; x <= kLast; ++x) {
    ladder.rows.push_back(normalized_atoms({{0, 1 - onward}, {std::min(x + 1, kLast), onward}}));
  }
  RewardCost rewards{std::vector<Rational>(kLast + 1), {0}};
  rewards.x.back() = 1;
  return {std::move(ladder), {.states = 1, .rows = {{{0, 1}}}, .start = {{0, 1}}}, std::move(rewards), discount};
}

DistanceProblem with_discount(DistanceProblem problem, const Rational& discount) {
  problem.discount = discount;
  return problem;
}

/// The chain of van Breugel, Sharma and Worrell, from two starts. At the discount 1 the distance is 23/72.
DistanceProblem published_chain(const Rational& discount) {
  const Chain x{.states = 5,
                .rows = {normalized_atoms({{1, 4}, {2, 6}}),
                         normalized_atoms({{0, 7}, {3, 2}, {4, 1}}),
                         {{2, 1}},
                         {{3, 1}},
                         {{4, 1}}},
                .start = {{0, 1}}};
  Chain y = x;
  y.start = {{1, 1}};
  return {x, y, LabelCost{{0, 0, 0, 1, 0}, {0, 0, 0, 1, 0}}, discount, {}, Metric::first_difference};
}

/// The last state of each chain is the only one with a label.
DistanceProblem until_a_difference(DistanceProblem problem) {
  LabelCost labels{std::vector<std::size_t>(problem.x.states), std::vector<std::size_t>(problem.y.states)};
  labels.x.back() = labels.y.back() = 1;
  problem.cost = std::move(labels);
  problem.metric = Metric::first_difference;
  return problem;
}

/// The rows become the frequencies of so many copies of the least log that has them.
Chain logged(Chain chain, std::uint64_t copies) {
  chain.empirical = true;
  for (const SparseLaw& row : chain.rows)
    chain.visits.push_back(copies * static_cast<std::uint64_t>(bicausal::IntegerLaw(row).denominator));
  return chain;
}

}  // namespace

Json::Array distance_cases() {
  const std::vector<Heading> families = {
      {"dense", "transposed-index duplicated-index independent-coupling single-precision", kCertified},
      {"peaked", "transposed-index unscaled-distance"},
      {"sparse", "transposed-index unscaled-distance", kCertified},
      {"tied", "transposed-index independent-coupling", kCertified},
      {"reducible", "transposed-index unscaled-distance", kCertified},
      {"deterministic", "transposed-index duplicated-index"},
      {"one-state", "unscaled-distance"},
      {"equal-rows", "transposed-index independent-coupling"},
      {"bisimilar", "independent-coupling", kCertified},
      {"nearly-bisimilar", "independent-coupling"},
      {"labels", "unscaled-distance", kCertified},
      {"small-discount", "unscaled-distance"},
      {"large-discount", "early-stopping unscaled-distance", kCertified},
      {"start-laws", "ignored-start", kCertified},
      {"independent-starts", "ignored-start", kCertified},
      {"large-cost", "transposed-index independent-coupling"},
  };
  Json::Array cases;
  const auto add = [&](const Heading& heading, const DistanceProblem& problem) {
    cases.push_back(distance_case(heading, problem));
  };
  for (const Heading& family : families) draw_chains(family, add);
  add({"opposite-orders-3-states", "independent-coupling", kCertified}, opposite_orders(3));
  add({"opposite-orders-4-states", "ties independent-coupling"}, opposite_orders(4));
  add({"opposite-orders-5-states", "ties independent-coupling"}, opposite_orders(5));
  add({"opposite-orders-6-states", "ties independent-coupling"}, opposite_orders(6));
  add({"far-reward-rarely-reached", "false-zero", kCertified}, far_reward(fraction(1, 30), fraction(9, 10)));
  add({"far-reward-heavily-discounted", "false-zero"}, far_reward(1, fraction(1, 30)));
  add({"far-reward-barely-discounted", "early-stopping"}, far_reward(fraction(1, 2), fraction(999, 1000)));
  add({"biased-walks-5-states", "early-stopping independent-coupling ignored-start"}, biased_walks(5));
  add({"biased-walks-7-states", "early-stopping independent-coupling ignored-start"}, biased_walks(7));
  add({"block-chain-4-by-2", "independent-coupling"}, block_chain(4, 2));
  add({"wheels-6-states", "duplicated-index independent-coupling"}, wheels(6));
  add({"first-difference-published", "independent-coupling ignored-start", kCertified}, published_chain(1));
  add({"first-difference-published-discounted", "wrong-metric", kCertified}, published_chain(fraction(4, 5)));
  const auto add_first_difference = [&](Heading heading, const DistanceProblem& problem) {
    heading.name.insert(0, "first-difference-");
    add(heading, until_a_difference(problem));
  };
  for (const std::string shape :
       {"dense", "peaked", "sparse", "tied", "equal-rows", "small-discount", "start-laws", "independent-starts"})
    draw_chains({shape, "wrong-metric", shape == "sparse" || shape == "start-laws"}, add_first_difference);
  add({"first-difference-certain", "wrong-metric", kCertified},
      with_discount(until_a_difference(drawn_chains("dense", {3, 3, 3}, "certain")), 1));
  for (const std::string_view shape : {"dense", "sparse", "tied", "reducible", "start-laws", "independent-starts"}) {
    DistanceProblem problem = drawn_chains(shape, {3, 3, 2}, "logged");
    problem.x = logged(problem.x, 200);
    if (shape != "tied") problem.y = logged(problem.y, 50);
    add({fmt::format("logged-{}", shape), "unscaled-distance", kCertified}, problem);
  }
  return cases;
}

Json::Array somcot_cases() {
  const std::vector<Heading> families = {
      {"dense", "transposed-index duplicated-index fresh-values last-iterate"},
      {"peaked", "transposed-index duplicated-index"},
      {"sparse", "transposed-index duplicated-index"},
      {"tied", "fresh-values last-iterate"},
      {"reducible", "transposed-index duplicated-index"},
      {"deterministic", "transposed-index duplicated-index"},
      {"one-state", "off-by-one"},
      {"equal-rows", "transposed-index duplicated-index"},
      {"bisimilar", "last-iterate off-by-one"},
      {"labels", "last-iterate off-by-one"},
      {"small-discount", "fresh-values last-iterate"},
      {"large-discount", "last-iterate off-by-one"},
  };
  Json::Array cases;
  const auto add = [&](const Heading& heading, const DistanceProblem& problem, const SomcotSettings& run = {}) {
    cases.push_back(somcot_case(heading, problem, run));
  };
  for (const Heading& family : families) draw_chains(family, add);
  const DistanceProblem dense = with_discount(drawn_chains("dense", {3, 4}, "somcot"), fraction(1, 2));
  add({"two-rounds", "off-by-one last-iterate"}, dense, {.rounds = 2});
  add({"batch-of-4", "summed-batch"}, dense, {.batch = 4});
  add({"decaying-steps", "fresh-values"}, dense, {.steps = "decaying,eta=1,beta=0.5,decay=0.01"});
  add({"decaying-steps-batch-of-8", "summed-batch"}, dense,
      {.rounds = 20, .batch = 8, .steps = "decaying,eta=1,beta=0.5,decay=0.5"});
  add({"long-dual-steps", "no-clipping"}, dense, {.steps = "theorem,eta=0.02,beta=30"});
  add({"long-primal-steps", "epsilon-in-log"}, dense, {.rounds = 12, .steps = "theorem,eta=20,beta=1"});
  add({"huge-primal-steps", "overflow"}, dense, {.rounds = 6, .steps = "theorem,eta=500,beta=10"});
  add({"biased-walks-5-states", "ignored-start"}, biased_walks(5));
  add({"block-chain-3-by-2", "transposed-index duplicated-index"}, block_chain(3, 2));
  add({"wheels-5-states", "unscaled-cost"}, wheels(5));
  add({"opposite-orders-3-states", "unscaled-cost"}, opposite_orders(3));
  return cases;
}

}  // namespace couplet::vectors
