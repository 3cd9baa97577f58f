// Each invalid problem is a valid one with a single fault.
#include <array>
#include <span>

#include "proofs-check/vectors/case.hpp"
#include "src/formats/json.hpp"
#include "src/formats/outcome.hpp"

namespace couplet::vectors {
namespace {

constexpr std::string_view kSoundKernel = R"({"problem": "bridge", "mu": [0.5, 0.5], "nu": [0.25, 0.25, 0.5],
  "reference": {"kernel": [[3, 1, 2], [1, 4, 1]]}})";
constexpr std::string_view kSoundCost = R"({"problem": "bridge", "mu": [0.5, 0.5], "nu": [0.25, 0.75],
  "reference": {"cost": [[0, 1], [1, 0]], "epsilon": 0.1}})";
constexpr std::string_view kSoundSteps = R"({"problem": "bridge", "mu": [0.5, 0.5], "nu": [0.25, 0.75],
  "reference": {"transition": [[0.75, 0.25], [0.5, 0.5]], "interior_times": 1}})";
constexpr std::string_view kSoundFamily = R"({"problem": "bridge", "mu": [0.5, 0.5], "nu": [0.25, 0.75],
  "reference": {"family": "uniform", "alpha": 0.1, "interior_times": 1}})";
constexpr std::string_view kSoundChains = R"({"problem": "distance", "discount": 0.9,
  "x": {"transition": [[0.5, 0.5], [0, 1]], "start": 0},
  "y": {"transition": [[0.25, 0.75, 0], [0, 0.5, 0.5], [1, 0, 0]], "start": 0},
  "cost": [[0, 1, 0.5], [1, 0, 0.5]]})";

/// The JSON `value` goes to `path`. The refusal must hold the words `place` and `cause`.
struct Fault {
  std::string_view name;
  std::string_view flag;
  std::string_view path;
  std::string_view value;
  std::string_view place;
  std::string_view cause;
};

constexpr auto kKernelFaults = std::to_array<Fault>(
    {{"mu-too-light", "unchecked-law", "mu", "[0.5, 0.4]", "mu", "sums to 0.9"},
     {"nu-off-by-1e-5", "unchecked-law", "nu/2", "0.50001", "nu", "sums to 1.00001"},
     {"negative-mass", "unchecked-law", "mu", "[1.5, -0.5]", "mu", "negative"},
     {"no-mass", "unchecked-law", "nu", "[0, 0, 0]", "nu", "sums to 0"},
     {"row-without-moves", "unchecked-support", "reference/kernel/1", "[0, 0, 0]", "no coupling", "row 1"},
     {"unreachable-column", "unchecked-support", "reference/kernel", "[[3, 0, 2], [1, 0, 1]]", "no coupling",
      "column 1"},
     {"row-with-too-few-moves", "unchecked-support", "reference/kernel/0", "[3, 0, 0]", "no coupling", "row 0"},
     {"negative-kernel", "unchecked-support", "reference/kernel/0/0", "-3", "kernel", "negative"},
     {"transposed-kernel", "unchecked-size", "reference/kernel", "[[3, 1], [1, 4], [2, 1]]", "mu", "sizes"},
     {"ragged-kernel", "unchecked-size", "reference/kernel/1", "[1, 4]", "kernel[1]", "3"},
     {"nan-mass", "unchecked-number", "mu/0", R"("nan")", "mu[0]", "nan"},
     {"zero-denominator", "unchecked-number", "nu/0", R"("1/0")", "nu[0]", "1/0"}});

constexpr auto kCostFaults = std::to_array<Fault>(
    {{"zero-epsilon", "unchecked-range", "reference/epsilon", "0", "epsilon", "positive"},
     {"negative-epsilon", "unchecked-range", "reference/epsilon", "-0.1", "epsilon", "positive"},
     {"minus-infinite-cost", "unchecked-number", "reference/cost/0/1", R"("-inf")", "cost[0][1]", "inf"},
     {"unknown-key", "unchecked-key", "reference/eps", "0.5", "eps", "unknown"}});

constexpr auto kStepFaults = std::to_array<Fault>(
    {{"columns-sum-to-1", "unchecked-law", "reference/transition", "[[0.75, 0.5], [0.25, 0.5]]", "transition",
      "sums to 1.25"},
     {"negative-transition", "unchecked-law", "reference/transition/1", "[1.5, -0.5]", "transition", "negative"},
     {"start-is-no-coupling", "unchecked-law", "initial_coupling", "[[0.5, 0], [0, 0.5]]", "initial_coupling",
      "marginals"},
     {"negative-start", "unchecked-law", "initial_coupling", "[[0.5, 0], [-0.25, 0.75]]", "initial_coupling", "-0.25"},
     {"forbidden-start", "unchecked-support", "reference/transition/1", "[0, 1]", "initial_coupling", "cannot"},
     {"marginals-differ-in-size", "unchecked-size", "nu", "[0.25, 0.25, 0.5]", "nu", "sizes"},
     {"no-interior-time", "unchecked-range", "reference/interior_times", "0", "interior_times", "1 or more"},
     {"half-an-interior-time", "unchecked-range", "reference/interior_times", "1.5", "interior_times", "whole"},
     {"repeat-0", "unchecked-range", "reference/repeat", "0", "repeat", "1 or more"},
     {"kernel-without-steps", "unchecked-key", "reference", R"({"kernel": [[3, 1], [1, 4]]})", "reference",
      "no interior times"}});

constexpr auto kFamilyFaults = std::to_array<Fault>(
    {{"alpha-0", "unchecked-range", "reference/alpha", "0", "alpha", "above 0"},
     {"alpha-above-1", "unchecked-range", "reference/alpha", "1.5", "alpha", "at most 1"},
     {"unknown-family", "unchecked-key", "reference/family", R"("cauchy")", "family", "gaussian"}});

constexpr auto kChainFaults = std::to_array<Fault>(
    {{"discount-1", "unchecked-range", "discount", "1", "discount", "below 1"},
     {"discount-0", "unchecked-range", "discount", "0", "discount", "above 0"},
     {"negative-cost", "unchecked-range", "cost/1/2", "-0.5", "cost", "-0.5"},
     {"row-too-heavy", "unchecked-law", "x/transition/0/1", "0.6", "x.transition", "sums to 1.1"},
     {"dead-end", "unchecked-law", "y/transition/2/0", "0", "y.transition", "sums to 0"},
     {"rates", "unchecked-law", "x/transition/0", "[-2, 2]", "x.transition", "negative"},
     {"start-law-too-light", "unchecked-law", "x/start", "[0.25, 0.25]", "x.start", "sums to 0.5"},
     {"start-past-last-state", "unchecked-size", "x/start", "2", "x.start", "state"},
     {"start-minus-1", "unchecked-size", "y/start", "-1", "y.start", "-1"},
     {"transposed-cost", "unchecked-size", "cost", "[[0, 1], [1, 0], [0.5, 0.5]]", "cost", "sizes"},
     {"too-few-rewards", "unchecked-size", "cost", R"({"x": [0, 1], "y": [0, 1]})", "cost.y", "sizes"},
     {"null-probability", "unchecked-number", "x/transition/1/0", "null", "x.transition[1][0]", "null"},
     {"unknown-key", "unchecked-key", "gamma", "0.5", "gamma", "unknown"}});

constexpr auto kSomcotFaults = std::to_array<Fault>(
    {{"start-law", "unchecked-key", "x/start", "[0.5, 0.5]", "x.start", "one state"},
     {"discount-above-1", "unchecked-range", "discount", "1.1", "discount", "below 1"},
     {"negative-cost", "unchecked-range", "cost/0/0", "-1", "cost", "-1"},
     {"row-too-light", "unchecked-law", "y/transition/1/1", "0.25", "y.transition", "sums to 0.75"}});

}  // namespace

Json::Array invalid_cases() {
  Json::Array cases;
  const auto add = [&](std::string_view solver, std::string_view sound, std::span<const Fault> faults) {
    for (const Fault& fault : faults) {
      Json node = new_case(solver, "invalid-" + std::string(fault.name), "invalid", fault.flag);
      node_at(node.set("problem", parse_json(sound, solver)), fault.path) = parse_json(fault.value, fault.name);
      node.set("expected", Json::object({{"status", static_cast<int>(Status::bad_input)},
                                         {"message_holds", Json::Array{fault.place, fault.cause}}}));
      cases.push_back(std::move(node));
    }
  };
  add("bridge", kSoundKernel, kKernelFaults);
  add("bridge", kSoundCost, kCostFaults);
  add("imf", kSoundSteps, kStepFaults);
  add("imf", kSoundFamily, kFamilyFaults);
  add("distance", kSoundChains, kChainFaults);
  add("somcot", kSoundChains, kSomcotFaults);
  return cases;
}

}  // namespace couplet::vectors
