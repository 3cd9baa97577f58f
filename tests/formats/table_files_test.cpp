// Delimited text as people's tools write it: matrices, vectors, logs and samples.
#include "src/formats/arrays.hpp"
#include "src/formats/samples.hpp"
#include "tests/support/folder.hpp"

namespace couplet::test {
namespace {

using Names = std::vector<std::string>;
using BadTables = std::vector<std::pair<std::string, std::string>>;

DistanceProblem with_table(std::string_view text, std::string_view members) {
  const Folder folder;
  folder.write("T.CSV", text);
  return folder.distance(members);
}

Chain chain_in(std::string_view text) { return with_table(text, R"("x": {"transition": "T.CSV"})").x; }

std::string rewards_in(std::string_view text, std::string_view states = "3") {
  const std::string members = fmt::format(R"("x": {{"states": {}}}, "cost": {{"x": "T.CSV", "y": [0, 1]}})", states);
  return written(std::get<RewardCost>(with_table(text, members).cost).x);
}

TEST_SUITE("formats") {
  TEST_CASE("one matrix, however it was saved") {
    for (const std::string_view text :
         {"0.25,0.75\n0.6,0.4",
          "0.25, 0.75\r\n0.6, 0.4\r\n\r\n",
          "0.25,0.75\r0.6,0.4\r",
          "0.25\t0.75\n0.6\t0.4\n",
          "2.500000000000000000e-01 7.500000000000000000e-01\n6.000000000000000000e-01 4.000000000000000000e-01\n",
          "# from savetxt, \"unbalanced\n  .25    .75\n  .6     +.4\n# end\n",
          "\uFEFF0,25;0,75\r\n0,6;0,4\r\n",
          "0,25 0,75\n0,6 0,4\n",
          "\"0,25\",\"0,75\"\n\"0,6\",\"0,4\"\n",
          "1/4,3/4\n3/5,2/5\n",
          "25%,75 %\n60.0%,0.4\n",
          "sep=|\n0.25|0.75\n0.6|0.4\n",
          ",0,1\n0,0.25,0.75\n1,0.6,0.4\n",
          "0,1\n0.25,0.75\n0.6,0.4\n",
          "0,0.25,0.75\n1,0.6,0.4\n",
          ",1,0\n1,0.4,0.6\n0,0.75,0.25\n",
          "state,0,1\n0,0.25,0.75\n1,0.6,0.4\n",
          "\"\",\"V1\",\"V2\"\n\"1\",0.25,0.75\n\"2\",0.6,0.4\n",
          "\"V1\" \"V2\"\n\"1\" 0.25 0.75\n\"2\" 0.6 0.4\n",
          "Weather in 2024,,\n,,\n,0.25,0.75,\n,,\n,0.6,0.4,\n,,\n",
          "Report\n0.25,0.75\n0.6,0.4\n",
          "Transition matrix of run 3\n0.25 0.75\n0.6 0.4\n"}) {
      INFO(text);
      const Chain chain = chain_in(text);
      CHECK(written(chain.rows) == "0:1/4 1:3/4 | 0:3/5 1:2/5");
      CHECK(chain.names.empty());
    }
  }

  TEST_CASE("the names of a matrix's states, in the order of its rows") {
    for (const std::string_view text :
         {",sun,rain\nsun,0.25,0.75\nrain,0.6,0.4\n", "from\\to;RAIN;Sun\nsun;0,75;0,25\nrain;0,4;0,6\n",
          "sun,rain\n0.25,0.75\n0.6,0.4\n", ",rain,sun,remarks\nsun,0.75,0.25,\nrain,0.4,0.6,\n",
          "sun,0.25,0.75\nrain,0.6,0.4\n", ",sun,rain\n0,0.25,0.75\n1,0.6,0.4\n",
          "\"rain\" \"sun\"\n\"sun\" 0.75 0.25\n\"rain\" 0.4 0.6\n", "from,0,1\nsun,0.25,0.75\nrain,0.6,0.4\n",
          "Weather\n\nrain,sun,from,remarks\n0.75,0.25,sun,\"ok,\nfine\"\n0.4,0.6,rain,ok\n"}) {
      INFO(text);
      const Chain chain = chain_in(text);
      CHECK(written(chain.rows) == "0:1/4 1:3/4 | 0:3/5 1:2/5");
      CHECK(chain.names == Names{"sun", "rain"});
    }
    CHECK(chain_in(",20,10\n10,0,1\n20,1,0\n").names == Names{"10", "20"});
    CHECK(chain_in("\"1\" \"2\"\n\"1\" 0 1\n\"2\" 1 0\n").names == Names{"1", "2"});
    CHECK(chain_in(",EU,NA\nEU,0,1\nNA,1,0\n").names == Names{"EU", "NA"});
    CHECK(written(chain_in("0,1\n1,0\n").rows) == "1:1 | 0:1");
  }

  TEST_CASE("one vector, however it was saved") {
    for (const std::string_view text :
         {"0\n1.5\n2\n", "0,1.5,2", "0 1.5 2\n", "reward\n0\n1.5\n2\n", "0\n0.0\n1.5\n2.0\n", ",0\n0,0\n1,1.5\n2,2\n",
          "0,1,2\n0,1.5,2\n", "\"\",\"x\"\n\"1\",0\n\"2\",1.5\n\"3\",2\n", "\"x\"\n0\n1,5\n2,0\n", "0\n1,5\n2\n",
          "state,reward\n2,2\n0,0\n1,1.5\n", "reward,0,1.5,2\n", "0;1,5;2\n", "a,0\nb,1.5\nc,2\n"}) {
      INFO(text);
      CHECK(rewards_in(text) == "0 3/2 2");
    }
    for (const std::string_view text : {"c,2\na,0\nb,1.5\n", "state,0\nc,2\na,0\nb,1.5\n", "B,C,A\n1.5,2,0\n",
                                        "reward,state\n2,c\n1.5,b\n0,a\n", ",state,reward\n0,c,2\n1,a,0\n2,b,1.5\n"}) {
      INFO(text);
      CHECK(rewards_in(text, R"(["a", "b", "c"])") == "0 3/2 2");
    }
    CHECK(rewards_in(",r\n0,25\n1,75\n", "2") == "25 75");
    CHECK(rewards_in("r\n0,25\n1,75\n", "2") == "1/4 7/4");
    CHECK(rewards_in("zone,Total\n20,5\n10,6\n", "[10, 20]") == "6 5");
    CHECK(rewards_in("20,0.5\n10,1\n", "[10, 20]") == "1 1/2");
    CHECK(rewards_in("0,25\n0,75\n", "2") == "1/4 3/4");
    CHECK(rewards_in("1,200;0,5;3\n") == "6/5 1/2 3");
  }

  TEST_CASE("names are matched across transition, cost and start") {
    const Folder folder;
    folder.write("p.csv", ",sun,rain\nsun,0.25,0.75\nrain,0.6,0.4\n");
    folder.write("q.csv", ",up,down\nup,1,0\ndown,0,1\n");
    folder.write("c.csv", ",down,up\nrain,4,3\nsun,2,1\n");
    folder.write("s.csv", "rain,0.9\nsun,0.1\n");
    const DistanceProblem problem = folder.distance(R"("cost": "c.csv", "x": {"transition": "p.csv", "start": "s.csv"},
                                                       "y": {"transition": "q.csv", "start": "down"})");
    CHECK(written(std::get<Matrix<Rational>>(problem.cost).entries()) == "1 2 3 4");
    CHECK(written({problem.x.start, problem.y.start}) == "0:1/10 1:9/10 | 1:1");
    const BridgeProblem bridge =
        folder.bridge(R"("mu": "s.csv", "reference": {"transition": "p.csv", "interior_times": 1})");
    CHECK(written(bridge.mu) == "1/10 9/10");
    CHECK(bridge.column_names == Names{"sun", "rain"});
    check_refusal([&] { (void)folder.distance(R"("cost": "c.csv", "x": {"transition": "q.csv"})"); },
                  R"(c.csv: "rain" is not a state of)");
  }

  TEST_CASE("the sizes of the problem settle whether numbers are a header, and that is reported") {
    const Folder folder;
    folder.write("c.csv", "0,1\n1,0\n2,1\n");
    folder.write("m.csv", "0\n0.5\n0.5\n");
    const std::string reference = R"("reference": {"cost": "c.csv", "epsilon": 1})";
    const BridgeProblem headed = folder.bridge(reference);
    CHECK(written(CostMatrix(std::get<GibbsKernel>(headed.reference).cost).spelt_out().entries()) == "1 0 2 1");
    CHECK(headed.adjustments == Names{"reference.cost: line 1 of its file was read as a header"});
    const BridgeProblem plain = folder.bridge(R"("mu": [0, 0, 1], )" + reference);
    CHECK(written(CostMatrix(std::get<GibbsKernel>(plain.reference).cost).spelt_out().entries()) == "0 1 1 0 2 1");
    CHECK(plain.adjustments.empty());
    CHECK(written(folder.bridge(R"("mu": "m.csv")").mu) == "1/2 1/2");
    CHECK(written(folder.bridge(R"("mu": "m.csv", "nu": "m.csv", "states": 3)").mu) == "0 1/2 1/2");
    check_refusal([&] { (void)folder.bridge(R"("mu": "m.csv", "nu": "m.csv")"); },
                  "as a vector of 3 that starts with 0 at line 1, or as a vector of 2 that starts with 0.5 at line 2, "
                  "under a header");
  }

  TEST_CASE("bad or ambiguous tables are refused at their line") {
    for (const auto& bad :
         BadTables{{"", "T.CSV: it is empty"},
                   {"a,b\n", "no table of numbers"},
                   {"1,0\n\"0,1\n", "line 2: a quote is never closed"},
                   {"0.5,0.5\n\n0.5,abc\n", R"(T.CSV: line 3, column 2: "abc" is not a finite number)"},
                   {"about 0.5,0.5\n0.5,0.5\n", "line 1, column 1"},
                   {"#DIV/0!,0.5\n0.5,0.5\n", "line 1, column 1"},
                   {"0.5,0.5\n0.5,\n", "line 2, column 2: the value is missing"},
                   {"0.5,0.5\nNA,1\n", "line 2, column 1"},
                   {"0.5,0.5\n1\n0.5,0.5\n", "line 2 ends at column 1, but line 1 at column 2"},
                   {",b,a\nnote\na,1,0\nb,0,1\n", "line 1 names states but does not line up"},
                   {"1,0,0\n0.5,0.5,0\n", "a 2 by 3 matrix"},
                   {",a,b\na,1,0\nb,0.5,0.6\n", R"(row "b" sums to 1.1)"},
                   {",a,c\na,1,0\nb,0,1\n", R"(the column "c" has no row of that name)"},
                   {",a,b\na,1,0\nb,0,1\nTotal,1,2\n", R"(the row "Total" may be a state or a sum)"},
                   {",a,b\na,1,0\nb,0,1\nAll,0.5,0.5\n", R"(the row "All" may be a state or a sum)"},
                   {"prev,1,2\n0,1,0\n1,0,1\n", R"(the column "2" has no row)"},
                   {"0.7,0.1\n0.3,0.9\n", "every column sums to 1; transpose it"},
                   {"from,to\n0,1\n1,0\n", "this lists transitions with no values"},
                   {"from,to,p\na,b,0.5\nb,a,1\na,b,0.5\n", "line 4, column 3: this entry is listed twice"},
                   {",\xE9,b\n\xE9,1,0\nb,0,1\n", "not UTF-8"},
                   {std::string("PK\3\4\0", 5), "a workbook"}}) {
      check_refusal([&] { chain_in(bad.first); }, bad.second);
    }
    for (const auto& bad :
         BadTables{{"0,25\n1,75\n",
                    "a vector of 2 that starts with 25 at line 1, beside a column of labels, or as a vector of 2 that "
                    "starts with 0.25"},
                   {"10,3\n20,5\n", "or as a vector of 2 that starts with 10.3"},
                   {"1,200\t35\n", "the comma in \"1,200\" may be a decimal mark or may group thousands"},
                   {"1.200;35\n", "the point in \"1.200\""},
                   {"1.5;0,5\n", "the point in \"1.5\""},
                   {"r\nunknown\n1\n", "its entries below \"unknown\" on line 2 number 1"}}) {
      check_refusal([&] { rewards_in(bad.first, "2"); }, bad.second);
    }
  }

  TEST_CASE("another program's table may hold NaN, and is put in the problem's order") {
    const Folder folder;
    folder.write("plan.csv", ",1,0\nb,inf,\na,0.5,nan\n");
    const Names names{"a", "b"};
    const formats::NumberArray plan =
        read_foreign_array(formats::Field("plan.csv", folder.origin()), {.shape = {2, 2}, .row_names = names});
    CHECK(fmt::format("{}", plan.doubles.entries()) == "[nan, 0, nan, inf]");
  }

  TEST_CASE("a long table is a matrix, and so is a cross table with its sums") {
    for (const std::string_view text :
         {"from,to,p\nsun,sun,0.25\nsun,rain,0.75\nrain,sun,0.6\nrain,rain,0.4\n",
          "sun sun 1/4\nsun rain 3/4\nrain sun 3/5\nrain rain 2/5\n",
          "Weather\ntoday;tomorrow;chance\nsun;rain;75%\nsun;sun;0,25\nrain;rain;0,4\nrain;sun;0,6\n",
          ",n,prob,to,from\n0,1,0.25,sun,sun\n1,3,0.75,rain,sun\n2,3,0.6,sun,rain\n3,2,0.4,rain,rain\n",
          "from,to,p\nsun,sun,.25\nsun,rain,.75\nsun,Sum,1\nrain,sun,.6\nrain,rain,.4\nrain,Sum,1\n",
          ",sun,rain,All\nsun,0.25,0.75,1\nrain,0.6,0.4,1\nAll,0.85,1.15,2\n",
          ",Total,sun,rain\nTotal,,0.85,1.15\nsun,1,0.25,0.75\nrain,1,0.6,0.4\n"}) {
      INFO(text);
      const DistanceProblem problem = with_table(text, R"("x": {"transition": "T.CSV"})");
      CHECK(written(problem.x.rows) == "0:1/4 1:3/4 | 0:3/5 1:2/5");
      CHECK(problem.x.names == Names{"sun", "rain"});
      CHECK(!problem.adjustments.empty());
    }
    CHECK(written(chain_in("from,to,p\n1.0,0,1\n0,1,1\n").rows) == "1:1 | 0:1");
    CHECK(chain_in("i,j,value\n2,1,1\n1,2,1\n").names == Names{"1", "2"});
    CHECK(written(chain_in("row_0,1.0\n0,1\n1,1\n").rows) == "1:1 | 1:1");
    CHECK(chain_in("source,target\n0.5,0.5\n0,1\n").names == Names{"source", "target"});
    CHECK(written(chain_in("s1,s2,prob\n0,1,1\n1,0,1\n").rows) == "1:1 | 0:1");
    CHECK(chain_in(",All,b\nAll,0.5,0.5\nb,1,0\n").names == Names{"All", "b"});
    CHECK(chain_in(",source,target\nsource,0,1\ntarget,0,1\n").names == Names{"source", "target"});
    CHECK(written(
              with_table("from,a,end\na,0.5,0.5\n", R"("x": {"transition": "T.CSV", "absorbing": ["end"]})").x.rows) ==
          "0:1/2 1:1/2 | 1:1");
    const DistanceProblem costed = with_table("x,y,cost\n1,0,3\n0,0,1\n0,1,2\n1,1,4\n", R"("cost": "T.CSV")");
    CHECK(written(std::get<Matrix<Rational>>(costed.cost).entries()) == "1 2 3 4");
    check_refusal([&] { with_table("x,y,cost\n1,0,3\n0,0,1\n1,1,4\n", R"("cost": "T.CSV")"); },
                  "no line for row 0, column 1");
  }

  TEST_CASE("a part that accepts them gets infinities and doubles, in the order of the states") {
    const Folder folder;
    const auto read = [&](std::string_view text, formats::Accepts accepts) {
      folder.write("c.csv", text);
      formats::States rows;
      formats::States columns;
      formats::Reading reading;
      rows.set_names({"a", "b"}, "");
      return read_matrix(formats::Field("c.csv", folder.origin()), rows, columns, reading, accepts);
    };
    const formats::Accepts both{.infinity = true, .doubles = true};
    CHECK(read("b,0.1,Inf\na,2,1e-320\n", both).doubles == Matrix<double>{{2, 1e-320}, {0.1, HUGE_VAL}});
    const formats::NumberArray exact = read("b,0.10000000000000001,Infinity\na,2,3\n", both);
    CHECK(written(exact.values.entries()) == "2 3 10000000000000001/100000000000000000 0");
    CHECK(exact.doubles == Matrix<double>{{0, 0}, {0, HUGE_VAL}});
    check_refusal([&] { read("b,1,-inf\na,2,3\n", both); }, "line 1, column 3");
    check_refusal([&] { read("b,1,inf\na,2,3\n", {.doubles = true}); }, "line 1, column 3");
  }

  TEST_CASE("whatever a table does not use is listed") {
    const DistanceProblem problem =
        with_table("Weather\n# by hand\n,a,b,remark\na,1,0,x\n#0.5,0.5\nb,0,1,x\nTotal,1,1,y\n",
                   R"("x": {"transition": "T.CSV"})");
    CHECK(problem.adjustments ==
          Names{"x.transition: line 1 was skipped as a title", "x.transition: lines 2, 5 were skipped as a comment",
                R"(x.transition: column "remark" was skipped)",
                R"(x.transition: the row "Total" holds the sums of the others, and was dropped)"});
    CHECK(chain_in(",#1,#2\n#1,0,1\n#2,1,0\n").names == Names{"#1", "#2"});
  }

  TEST_CASE("a matrix in a .json or a Matrix Market file") {
    const Folder folder;
    for (const auto& [name, text] :
         BadTables{{"p.json", "[[0.25, 0.75], [0.75, 0.25]]"},
                   {"p.json", R"({"columns": ["b", "a"], "index": ["a", "b"], "data": [[0.75, 0.25], [0.25, 0.75]]})"},
                   {"p.mtx", "%%MatrixMarket matrix coordinate real symmetric\n%\n2 2 3\n1 1 .25\n2 1 .75\n2 2 .25\n"},
                   {"p.mtx", "%%MatrixMarket matrix array real symmetric\n2 2\n.25\n.75\n.25\n"}}) {
      folder.write(name, text);
      CHECK(written(folder.distance(fmt::format(R"("x": {{"transition": "{}"}})", name)).x.rows) ==
            "0:1/4 1:3/4 | 0:3/4 1:1/4");
    }
    const auto read = [&](std::string_view name, std::string_view text) {
      folder.write(name, text);
      return written(folder.distance(fmt::format(R"("x": {{"transition": "{}"}})", name)).x.rows);
    };
    CHECK(read("p.mtx", "%%MatrixMarket matrix array integer general\n2 2\n0\n0\n1\n1\n") == "1:1 | 1:1");
    check_refusal([&] { read("p.mtx", "%%MatrixMarket matrix coordinate pattern general\n2 2 1\n0 1\n"); },
                  "a row from 1 to 2");
    check_refusal([&] { read("p.mtx", "%%MatrixMarket matrix coordinate pattern general\n2 2 2\n1 1\n"); },
                  "announces 2 entries");
    for (const char* name : {"p.csv.gz", "p.pexp", "p.sta", "p.xlsx"})
      check_refusal([&] { read(name, "1"); }, "is not supported");
  }

  TEST_CASE("a sparse cost of a bridge leaves no move to be guessed") {
    const Folder folder;
    const auto read = [&](std::string_view entries) {
      folder.write("c.mtx", fmt::format("%%MatrixMarket matrix coordinate real general\n{}", entries));
      const BridgeProblem problem = folder.bridge(R"("reference": {"cost": "c.mtx", "epsilon": 1})");
      return std::get<GibbsKernel>(problem.reference).cost;
    };
    check_refusal([&] { read("2 2 3\n1 1 1\n1 2 5\n2 2 1\n"); }, "may cost 0 or be forbidden");
    const CostMatrix cost = read("2 2 2\n1 2 5\n2 1 inf\n");
    CHECK((cost(0, 0) == 0 && cost(0, 1) == 5 && cost.forbids(1, 0) && !cost.forbids(1, 1)));
    const auto listed = [&](std::string_view entries) {
      return folder.bridge(
          fmt::format(R"("reference": {{"epsilon": 1, "cost": {{"states": 2, "entries": [{}]}}}})", entries));
    };
    const BridgeProblem with_gaps = listed("[1, 1, 3], [0, 0, 2]");
    CHECK(written(CostMatrix(std::get<GibbsKernel>(with_gaps.reference).cost).spelt_out().entries()) == "2 0 0 3");
    CHECK(with_gaps.adjustments ==
          Names{"reference.cost: each move that it leaves out, 2 in all from row 0, column 1 on, "
                R"(was given the cost 0; "inf" would forbid it)"});
    CHECK(listed(R"([1, 1, 3], [0, 0, 2], [0, 1, "inf"], [1, 0, 0])").adjustments.empty());
  }

  TEST_CASE("a column that numbers the points is never a coordinate") {
    const Folder folder;
    const auto read = [&](std::string_view text) {
      folder.write("x.csv", text);
      const BridgeProblem problem =
          folder.bridge(R"("reference": {"cost": {"x": "x.csv", "y": "x.csv"}, "epsilon": 1})");
      return std::get<GibbsKernel>(problem.reference).cost(0, 1);
    };
    for (const std::string_view heading : {"", "id", "Index", "Unnamed: 0", "rowid"})
      CHECK(read(fmt::format("{},x,y\n0,0.5,1\n1,1.5,3\n", heading)) == 5);
    CHECK(read("0,0.5,1\n1,1.5,3\n") == 6);
    check_refusal([&] { read("x,y,id\n0.5,1,0\n1.5,3,1\n"); }, "may name the points");
    check_refusal([&] { read("x,y\n,1\n1.5,3\n2.5,4\n"); }, "line 2, column 1: the value is missing");
  }

  TEST_CASE("samples are read by number or by name, and read back as written") {
    const Folder folder;
    const std::vector<OccupancySample> samples{{0, 1, 1, 1}, {1, 0, 0, 1}};
    const DistanceProblem named = folder.distance(R"("x": {"states": ["=a", "b"]}, "y": {"states": [2, 1]})");
    folder.write("s.csv", "Y_next,y,x next,X\n1,1,b,=a\n1,2,=a,b\n");
    CHECK(read_occupancy_samples(folder.path("s.csv"), named) == samples);
    write_occupancy_samples(folder.path("s.csv"), samples, named);
    CHECK(read_file(folder.path("s.csv")) == "x,x_next,y,y_next\n0,1,1,1\n1,0,2,1\n");
    CHECK(read_occupancy_samples(folder.path("s.csv"), named) == samples);
    check_refusal([&] { read_occupancy_samples(folder.path("s.csv"), folder.distance("")); },
                  R"(s.csv: line 3, column 3: "2" is not a state)");
    const DistanceProblem mixed =
        folder.distance(R"("x": {"states": [1, 0, "end"]}, "cost": {"x": [0, 1, 2], "y": [0, 1]})");
    check_refusal([&] { read_occupancy_samples(folder.path("s.csv"), mixed); },
                  "may be names of states, or count them from 0");
  }
}

}  // namespace
}  // namespace couplet::test
