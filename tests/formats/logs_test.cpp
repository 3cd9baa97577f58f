// Logs as people keep them.
#include "tests/support/folder.hpp"

namespace couplet::test {
namespace {

using Words = std::vector<std::string>;
using LogsWith = std::vector<std::pair<std::string, std::string>>;
using Visits = std::vector<std::uint64_t>;

/// `keys` are further members of the logged chain. The cost gives it two states.
DistanceProblem with_log(std::string_view text, std::string_view keys = "") {
  const Folder folder;
  folder.write("L.CSV", text);
  return folder.distance(fmt::format(R"("x": {{"observed": "L.CSV"{}}})", keys));
}

/// Here nothing but the log tells the states.
DistanceProblem with_log_alone(std::string_view text, std::string_view keys = "") {
  const Folder folder;
  folder.write("L.CSV", text);
  return folder.distance(fmt::format(R"("x": {{"observed": "L.CSV", "labels": {{"a": []}}{}}},
      "y": {{"states": 1, "labels": {{"a": []}}}}, "cost": {{"labels": ["a"]}})",
                                     keys));
}

/// Those of the trajectory 0 0 1 0 1.
void check_counts(const Chain& chain) {
  CHECK(written(chain.rows) == "0:1/3 1:2/3 | 0:1");
  CHECK(chain.visits == Visits{3, 1});
  CHECK(chain.empirical);
}

TEST_SUITE("formats") {
  TEST_CASE("one log, however it was kept") {
    for (const std::string_view text :
         {"state,next\n0,0\n0,1\n1,0\n0,1\n",
          "Log\nNext State;time;STATE\n0;1;0\n1;2;0\n0;3;1\n1;4;0\n",
          ",state,next\n0,0,0.0\n1,0,1.0\n2,1,0.0\n3,0,1.0\n",
          "# state,next\n0 0\n0 1.0e+00\n1 0\n0 1\n",
          "#state,next\n0,0\n0,1\n#1,1\n1,0\n0,1\n",
          "\"from\" \"to\"\n\"1\" 0 0\n\"2\" 0 1\n\"3\" 1 0\n\"4\" 0 1\n",
          "state,next\n0,0\n0,1\nstate,next\n1,0\n0,1\n",
          "state,next\n0,0\n0,1\n1,NA\n1,0\n0,1\n1,\n",
          "prev,state\n,0\n0,0\n0,1\n1,0\n0,1\n",
          "tag,state,next\n7,0,0\n#news,0,1\n#news,1,0\n8,0,1\n",
          "state,next,note\n0,0,a; b\n0,1,c; d\n1,0,e; f\n0,1,\"g\nh; i\"\n",
          "from,to,n\n0,0,1\n0,1,2\n1,0,1\n",
          "Var1,Var2,Freq\n0,0,1\n1,0,1\n0,1,2\n1,1,0\n",
          "from,to,size\n0,0,1\n0,1,2\n1,0,1\nTotal,Total,4\n",
          "from,to,Count of id\n0,0,1\n0,1,2\n1,0,1\n(all),(all),4\n",
          "next_page,page\n0,0\n1,0\n0,1\n1,0\n",
          "id,year,state,state_after\n1,1,0,0\n1,2,0,1\n2,1,1,0\n2,2,0,1\n",
          "episode,state\n0,0\n0,0\n0,1\nepisode,state\n0,1\n0,0\n0,1\n",
          "event_id,user_id,t,state\n1,u,1,0\n2,u,2,0\n3,u,3,1\n4,u,4,0\n5,u,5,1\n",
          "user_id,session_id,t,state\nu,1,1,0\nu,1,2,0\nu,1,3,1\nu,2,4,1\nu,2,5,0\nu,2,6,1\n",
          "quarter,state\n2024Q1,1\n2023Q3,0\n2023-Q4,0\n2024 Q2,0\n2024Q3,1\n",
          "t,state,action\n1,0,l\n2,0,r\n3,1,l\n4,0,l\n5,1,r\n",
          "t,state,note,price\n1,0,A,.5\n2,0,A,.5\n3,1,B,1\n4,0,B,1\n5,1,B,1\n",
          "0\n0\n1\n0\n1\n",
          "0,0,1,0,1\n",
          "0 1\n0 0 1 0\n",
          "weather\n0\n0\n1\n0\n1\n",
          "0\n0\n1\n\n1\n0\n1\n",
          "0\n0\n1\nnan\n1\n0\n1\n",
          ",0\n0,0\n1,0\n2,1\n3,0\n4,1\n",
          "\"x\"\n\"1\" 0\n\"2\" 0\n\"3\" 1\n\"4\" 0\n\"5\" 1\n",
          "Survey,,\nid,t,grade\n1,1,0\n1,2,0\n1,3,1\n1,4,0\n1,5,1\n",
          "episode,state\na,0\nb,1\na,0\nb,0\na,1\nb,1\n",
          "id,year,rating\n7,2003,1\n7,2001,0\n7,2002,0\n8,2001,1\n8,2002,0\n8,2003,1\n8,2007,1\n",
          "firm,t,state\nA,1,0\nA,2,0\nA,3,1\nB,1,1\nB,2,0\nB,3,1\n",
          "date,state\n2024-03-31,1\n2024-01-31,0\n2024-02-29,0\n2024-04-30,0\n2024-05-31,1\n",
          ("user_id,timestamp,state\nu,2024-01-01T09:00:00+02:00,0\nu,2024-01-01 07:00:05Z,0\nu,2024-01-01 08:00,1\n"
           "u,2024-01-02 08:00,0\nu,2024-02-01 08:00,1\n")}) {
      INFO(text);
      check_counts(with_log(text).x);
    }
    for (const char* list :
         {"[0, 0, 1, 0, 1]", "[[0], [0], [1], [0], [1]]", "[[0, 0, 1], [1], [1.0, \"0\", 1]]",
          "[[0, 0], [0, 1], [1, 0], [0, 1]]", "[0, 0, 1, null, 1, 0, 1]", R"(["a.txt", "b.json"])"}) {
      INFO(list);
      const Folder folder;
      folder.write("a.txt", "0\n0\n1\n");
      folder.write("b.json", "[1, 0, 1]");
      check_counts(folder.distance(fmt::format(R"("x": {{"observed": {}}})", list)).x);
    }
    CHECK(written(with_log("state,next\n0,0\n").x.rows) == "0:1 |");
  }

  TEST_CASE("a log's own names are its states") {
    for (const auto& [text, first] : LogsWith{{"from,to\nb,b\nb,a\na,b\nb,a\n", "b"},
                                              {"b\nb\na\nb\na\n", "b"},
                                              {"state\nNew York\nNew York\nSan Jose\nNew York\nSan Jose\n", "New York"},
                                              {"0\nb\nb\na\nb\na\n", "b"},
                                              {"20,20.0,30,20,30\n", "20"},
                                              {"-1\n-1\n1\n-1\n1\n", "-1"}}) {
      INFO(text);
      const Chain chain = with_log_alone(text).x;
      check_counts(chain);
      CHECK(chain.names.at(0) == first);
    }
    CHECK(with_log_alone("2\n1\n2\n", R"(, "start": 1)").x.start == SparseLaw{{0, 1}});
    check_counts(with_log("sky\nb\nb\na\nb\na\n", R"(, "states": ["b", "a"])").x);
    check_counts(with_log("EU\nEU\nNA\nEU\nNA\n", R"(, "states": ["EU", "NA"])").x);
    check_refusal([] { with_log_alone("sky\nb\nb\na\nb\n"); }, R"("sky" may be a heading or the first state)");
  }

  TEST_CASE("the cost names and orders the states of a log") {
    const Folder folder;
    const std::string members = R"("x": {"observed": "log.csv"}, "cost": {"x": "r.csv", "y": [0, 1]})";
    for (const auto& [log, rewards] : LogsWith{{"state,next\nb,a\na,b\nb,b\n", "a,5\nb,6\n"},
                                               {"state,next\n2,1\n1,2\n2,2\n", "state,r\n1,5\n2,6\n"},
                                               {"state,next\n2,1\n1,2\n2,2\n", "5\n6\n"},
                                               {"state,next\n1,0\n0,1\n1,1\n", "\"\",\"x\"\n\"1\",5\n\"2\",6\n"},
                                               {"state,next\n1,0\n0,1\n1,1\n", "0\n1\n"}}) {
      folder.write("log.csv", log);
      folder.write("r.csv", rewards);
      CHECK(written(folder.distance(members).x.rows) == "1:1 | 0:1/2 1:1/2");
    }
  }

  TEST_CASE("whatever a log does not use is listed") {
    CHECK(with_log("Log\nwho,state,next\nme,0,0\n# rest\nme,0,0\nme,0,\n").adjustments ==
          Words{"x.observed: line 1 was skipped as a title", "x.observed: line 4 was skipped as a comment",
                R"(x.observed: column "who" was skipped)",
                "x.observed: line 6 was skipped, for want of a state or of its successor"});
    CHECK(with_log("id,t,state\n1,1,0\n1,2,0\n1,3,0\n1,5,0\n2,1,0\n").adjustments ==
          Words{"x.observed: line 5 was read as a new start, after a gap",
                "x.observed: line 6 was skipped, for want of a next state"});
  }

  TEST_CASE("absorbing states are known, and a support says what is possible") {
    const Chain chain = with_log("0\n0\n1\n1\n", R"(, "absorbing": [1], "support": [[true, true], [false, false]])").x;
    CHECK(written(chain.rows) == "0:1/2 1:1/2 | 1:1");
    CHECK(chain.visits == Visits{2, 0});
    CHECK(chain.support == std::vector<std::vector<std::size_t>>{{0, 1}, {1}});
    check_refusal([] { with_log("0\n1\n0\n", R"(, "absorbing": [1])"); }, "state 1 moves to state 0");
    check_refusal([] { with_log("0\n1\n0\n", R"(, "support": [[1, 0], [1, 1]])"); },
                  "rules out the move from state 0 to state 1");
    check_refusal([] { with_log("0\n0\n", R"(, "support": [[1, 0], [0, 0]])"); }, "row 1 is all zeros");
    const std::string frequencies = R"("x": {"transition": [["1/3", "2/3"], [1, 0]], "empirical": true, "visits": )";
    check_counts(Folder().distance(frequencies + "[3, 1]}").x);
    check_refusal([&] { (void)Folder().distance(frequencies + "[4, 1]}"); }, "x.visits[0]");
  }

  TEST_CASE("a support may be a list of the possible transitions") {
    using Support = std::vector<std::vector<std::size_t>>;
    const Folder folder;
    folder.write("edges.csv", "from,to,remarks\nb,a,rare\na,b,\na,a,\n");
    for (const char* edges :
         {"[[1, 0], [0, 1], [0, 0]]", R"([["b", "a"], ["a", "b"], ["a", "a"]])", R"("edges.csv")"}) {
      INFO(edges);
      const std::string chain =
          fmt::format(R"("x": {{"states": ["a", "b"], "observed": [0, 1, 0], "support": {}}})", edges);
      CHECK(folder.distance(chain).x.support == Support{{0, 1}, {0}});
    }
    const Chain named =
        with_log_alone("b\na\nb\n", R"(, "support": [["a", "b"], ["b", "a"], ["b", "c"], ["c", "c"]])").x;
    CHECK(named.names == Words{"a", "b", "c"});
    CHECK(named.support == Support{{1}, {0, 2}, {2}});
    CHECK(with_log("0\n1\n0\n", R"(, "support": [[0, 1], [1, 1]])").x.support == Support{{1}, {0, 1}});
    check_refusal([] { with_log("0\n1\n0\n", R"(, "support": [[0, 1], [1, 1], [0, 0]])"); },
                  "rules out the move from state 1");
  }

  TEST_CASE("under a mismatch, a log may move to any state of the other chain") {
    const auto with = [](std::string_view x, std::string_view y) {
      return Folder().distance(fmt::format(R"("x": {}, "y": {}, "cost": {{"mismatch": true}})", x, y));
    };
    const DistanceProblem named = with(R"({"observed": ["a", "a"]})", R"({"observed": ["b", "a", "b"]})");
    CHECK(named.x.names == Words{"a", "b"});
    CHECK(named.x.visits == Visits{1, 0});
    CHECK(cost_at(named.cost, 1, 0) == 0);
    CHECK(std::ranges::count(named.adjustments, R"(y: it has no "start", and starts at state "b")") == 1);
    const DistanceProblem numbered = with(R"({"transition": [[0, 1], [1, 0]]})", R"({"observed": [0, 0]})");
    CHECK(numbered.y.states == 2);
    CHECK(numbered.y.names.empty());
    CHECK(with(R"({"observed": [0, 0], "states": 1})", R"({"observed": [0, 1, 0]})").x.states == 1);
    check_refusal([&] { with(R"({"observed": [1, 2, 1]})", R"({"transition": [[0, 1], [1, 0]]})"); }, "one from 1");
  }

  TEST_CASE("three entries under the headings of a long table are no square matrix") {
    for (const char* header : {"i,j,x", "row,col,data", "u,v,weight", "level_0,level_1,0", "from_grade,to_grade,p"}) {
      INFO(header);
      const Folder folder;
      folder.write("P.csv", fmt::format("{}\n0,0,0.5\n0,1,0.5\n1,1,1\n", header));
      CHECK(written(folder.distance(R"("x": {"transition": "P.csv"})").x.rows) == "0:1/2 1:1/2 | 1:1");
    }
  }

  TEST_CASE("bad logs are refused") {
    for (const auto& bad :
         LogsWith{{"0,1\n1,0\n", "start it with the header state,next"},
                  {"state,next\n", "no rows"},
                  {"walk,run\nrun,walk\nwalk,walk\n", "no line says what its columns hold"},
                  {"state,next\n0,1\n", "L.CSV: state 1 is reachable from the start but never seen to leave"},
                  {"state,next\n0,1\n1,2\n", R"(line 3, column 2: "2" is not a state; number them from 0 to 1)"},
                  {"state,next\n0,0.5\n", "line 2, column 2"},
                  {"state,next\nsun,rain\n", "list their names in order"},
                  {"state,next\n0,0\n0,1,1\n", "line 3, column 3"},
                  {"state,next,count\n0,0,0.5\n", "line 2, column 3"},
                  {"state,next,trips\n0,0,5\n0,1,7\n1,0,2\n", R"(the column "trips" may weigh them)"},
                  {"from,to,user_id\n0,0,5\n0,1,7\n1,0,2\n", R"(the column "user_id" may weigh them)"},
                  {"from,to,users\n0,0,\"1,200,000\"\n0,1,7\n1,0,2\n", R"(the column "users" may weigh them)"},
                  {"year,from,to,firms\n1,0,0,5\n1,0,1,7\n1,1,0,2\n2,0,0,9\n", "twice at one time"},
                  {"from,to,n\n0,0,70\n,1,25\n1,0,5\n,1,10\n", "line 5, column 1: the state is missing"},
                  {"visitor,t,state\nA,1,0\nB,3,1\nA,4,0\nB,9,1\nA,15,1\n", R"("visitor" may tell trajectories apart)"},
                  {"visitor,t,state\nA,1,0\nA,2,0\nB,3,1\nB,4,1\n", R"("visitor" may tell trajectories apart)"},
                  {"t,state,firm\n1,0,7\n2,1,8\n3,0,7\n4,1,8\n", R"("firm" may tell trajectories apart)"},
                  {"user_id,t,state,product_id\n1,1,0,7\n1,2,1,8\n1,3,0,7\n1,4,1,8\n", "keep one id"},
                  {",state\n0,0\n1,1\n0,1\n1,0\n", "its index repeats"},
                  {"state,next,prob\n0,0,1\n", R"(give probabilities as "transition")"},
                  {"n,state,next\n1,0,0\n2,0,0\n3,0,0\n", "may weigh the rows or number them"},
                  {"state,next,to\n0,0,1\n", "two columns"},
                  {"firm,state\nA,0\nA,0\nB,1\n", R"(the column "firm" may tell trajectories apart)"},
                  {"id,t,state\n1,1,0\n1,1,1\n", "lines 2 and 3 have the same time"},
                  {"date,state\n01/02/2024,0\n01/03/2024,0\n", "is not a time"}}) {
      check_refusal([&] { with_log(bad.first); }, bad.second);
    }
  }
}

}  // namespace
}  // namespace couplet::test
