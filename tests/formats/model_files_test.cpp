// The explicit files of PRISM and Storm.
#include "tests/support/folder.hpp"

namespace couplet::test {
namespace {

using BadModels = std::vector<std::pair<std::string, std::string>>;

constexpr std::string_view kModelRows = "1:1/4 2:3/4 | 0:1 | 2:1";

std::string direct_encoding(std::string_view type, std::string_view states) {
  return fmt::format(
      "// A comment\n@type: {}\n@value_type: double\n@parameters\n\n@reward_models\ncoins \n@nr_states\n3\n"
      "@nr_choices\n3\n@model\n{}",
      type, states);
}

constexpr std::string_view kDirectStates =
    "state 0 [0]\n//[s=0]\n\taction 0 [0]\n\t\t1 : 0.25\n\t\t2 : 3/4\nstate 1 [1.5] init\n\taction go [0]\n\t\t0 : 1\n"
    "state 2 [2] \"the end\" done\n\taction 0 [0]\n\t\t2 : 1\n";

/// A problem in which the file is x's `part`: "transition", "labels" or "rewards".
DistanceProblem with_model_file(std::string_view name, std::string_view text, std::string_view part) {
  const Folder folder;
  folder.write(name, text);
  if (part == "rewards")
    return folder.distance(fmt::format(R"("x": {{"states": 3}}, "cost": {{"x": "{}", "y": [0, 1]}})", name));
  const std::string_view cost = part == "labels" ? R"({"labels": ["done"]})" : R"({"x": [0, 0, 0], "y": [0, 1]})";
  return folder.distance(
      fmt::format(R"("x": {{"states": 3, "{}": "{}"}}, "y": {{"states": 2, "labels": {{"done": [1]}}}}, "cost": {})",
                  part, name, cost));
}

TEST_SUITE("formats") {
  TEST_CASE("a .tra file in each dialect") {
    for (const std::string_view text :
         {"3 4\n0 1 0.25\n0 2 0.75\n1 0 1\n2 2 1\n",
          "# Transitions (DTMC)\r\n3 4\r\n2 2 1\r\n0 2 3/4\r\n0 1 1/4\r\n1 0 1\r\n", "3 3\n0 1 0.25\n0 2 0.75\n1 0 1\n",
          "dtmc\n0 1 0.25\n0 2 0.75\n1 0 1\n", "3 4\n0 0.25:1 0.75:2\n1 1:0\n2 1:2\n",
          "dtmc\n0 1 0.25\n0 2 7.5e-1\n1 0 1\n2 2 1", "DTMC\n0\t1\t.25\n0 2 .75\n1 0 1\n2 2 1\n\n",
          "3 5\n0 1 0.25 a\n0 2 0.25 a\n0 2 0.5 b\n1 0 1\n2 2 1 stay\n"}) {
      INFO(text);
      CHECK(written(with_model_file("m.TRA", text, "transition").x.rows) == kModelRows);
    }
  }

  TEST_CASE("other kinds of model are refused by name, and damaged ones at their line") {
    for (const auto& bad : BadModels{{"mdp\n0 0 1 1\n", "m.tra: line 1: this is an MDP"},
                                     {"3 3 4\n0 0 1 1\n", "an MDP"},
                                     {"# Transitions (MDP)\n3 3 4\n", "an MDP"},
                                     {"ctmc\n0 1 1\n", "continuous-time model (a CTMC)"},
                                     {"# Transitions (CTMC)\n3 0\n", "a CTMC"},
                                     {"ma\n", "a Markov automaton"},
                                     {"3 3 4 2\n", "POMDP"},
                                     {"3 1\n0 1 [0.1,0.9]\n", "interval model"},
                                     {"STATES 3\n", "MRMC"},
                                     {"0 1 1\n1 0 1\n", R"(write "dtmc")"},
                                     {"3 3\n0 1 5\n1 0 1\n2 2 1\n",
                                      "row 0 sums to 5, not 1; these may be the rates of a continuous-time model"},
                                     {"3 4\n0 1 1\n1 0 1\n2 2 1\n", "announces 4 transitions, but it has 3"},
                                     {"3 1\n0 3 1\n", "line 2: there is no state 3"},
                                     {"3 1\n0 0 1 1\n", "line 2"},
                                     {"dtmc\n0 1 p\n", "line 2: \"p\""},
                                     {"", "ends too early"}}) {
      check_refusal([&] { with_model_file("m.tra", bad.first, "transition"); }, bad.second);
    }
  }

  TEST_CASE("labels give the cost and the start, in both dialects and from a .drn file") {
    for (const auto& [name, text] :
         BadModels{{"m.lab", "# Labels\n0=\"init\" 1=\"deadlock\" 2=\"done\"\n1: 0\n2: 1 2\n"},
                   {"m.lab", "#DECLARATION\ninit deadlock\ndone\n#END\n1 init\n2 deadlock done\n"},
                   {"m.drn", direct_encoding("DTMC", kDirectStates)}}) {
      const DistanceProblem problem = with_model_file(name, text, "labels");
      CHECK(problem.x.start == SparseLaw{{1, 1}});
      for (std::size_t x = 0; x < 3; ++x) CHECK(cost_at(problem.cost, x, 1) == (x == 2 ? 0 : 1));
    }
    for (const auto& bad : BadModels{{"0=\"init\" 1=\"done\"\n0: 0\n1: 0\n", "m.lab: 2 states are initial"},
                                     {"0=\"init\"\n0: 0\n", R"(x has no label "done")"},
                                     {"0=\"done\"\n3: 0\n", "line 2: there is no state 3"},
                                     {"0=\"done\"\n0: 1\n", "not declared"},
                                     {"#DECLARATION\ndone\n#END\n0 six\n", "line 4"},
                                     {"#DECLARATION\ndone\n", "#END"},
                                     {"done\n", "#DECLARATION"}}) {
      check_refusal([&] { with_model_file("m.lab", bad.first, "labels"); }, bad.second);
    }
  }

  TEST_CASE("state rewards, from PRISM, from Storm and from a .drn file") {
    for (const auto& [name, text] : BadModels{
             {"m.srew", "# Reward structure \"r\"\n# State rewards\n3 2\n1 1.5\n2 2\n"},
             {"m.srew", "2 2\n1 1.5\n"},
             {"m.drn", direct_encoding("DTMC", "state 0\nstate 1 [1]\n\taction 0 [0.5]\nstate 2\n\taction 0 [2]\n")},
             {"m.drn", direct_encoding("DTMC", kDirectStates)}}) {
      CHECK(written(std::get<RewardCost>(with_model_file(name, text, "rewards").cost).x) == "0 3/2 2");
    }
    for (const auto& bad : BadModels{{"3 2\n1 1\n", "announces 2 rewards"},
                                     {"4 0\n", "its entries number 4"},
                                     {"2 1\n0 5\n", "its entries number 2"},
                                     {"3 2\n1 1\n1 2\n", "line 3: this entry is listed twice"},
                                     {"3 1\n0 1 5\n", "line 2"}}) {
      check_refusal([&] { with_model_file("m.srew", bad.first, "rewards"); }, bad.second);
    }
    for (const auto& bad : BadModels{{"state 0 [1, 2]\n", "several reward models"},
                                     {"state 0 init [1]\n", "line 13: found"},
                                     {"state 0\nstate 1\nstate 2\n", "no rewards"}}) {
      check_refusal([&] { with_model_file("m.drn", direct_encoding("DTMC", bad.first), "rewards"); }, bad.second);
    }
  }

  TEST_CASE("a .drn file brings its own labels") {
    const Folder folder;
    folder.write("m.drn", direct_encoding("DTMC", kDirectStates));
    const DistanceProblem problem = folder.distance(
        R"("x": {"transition": "m.drn"}, "y": {"transition": "m.drn"}, "cost": {"labels": [["the end", "init"]]})");
    CHECK(written(problem.x.rows) == kModelRows);
    CHECK(problem.y.start == SparseLaw{{1, 1}});
    CHECK(folder.distance(R"("x": {"transition": "m.drn", "labels": {"up": [0]}}, "cost": {"x": "m.drn", "y": [0, 1]})")
              .x.start == SparseLaw{{1, 1}});
    CHECK((cost_at(problem.cost, 2, 1) == 0 && cost_at(problem.cost, 2, 2) == 1));
    for (const auto& bad : BadModels{{direct_encoding("MDP", ""), "m.drn: line 2: this is an MDP"},
                                     {direct_encoding("CTMC", ""), "a CTMC"},
                                     {direct_encoding("Markov Automaton", ""), "a Markov automaton"},
                                     {direct_encoding("DTMC", "state 0\n\taction 0\n\taction 1\n"), "an MDP"},
                                     {direct_encoding("DTMC", "state 0\n\taction 0\n\t\t0 : 1\n"), "all 3 states"},
                                     {direct_encoding("DTMC", "state 1\n"), "write state 0"},
                                     {"@type: DTMC\n@parameters\np q\n", "parametric"},
                                     {"dtmc\n", "@type"}}) {
      check_refusal([&] { with_model_file("m.drn", bad.first, "transition"); }, bad.second);
    }
  }
}

}  // namespace
}  // namespace couplet::test
