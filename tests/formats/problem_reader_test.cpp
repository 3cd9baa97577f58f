// JSON text, problems with their arrays inline, and writing files.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fmt/ranges.h>
#include "src/formats/arrays.hpp"
#include "src/formats/problem_writer.hpp"
#include "tests/support/folder.hpp"
#include "tests/support/numbers.hpp"

namespace couplet::test {
namespace {

using Refusals = std::vector<std::pair<std::string, std::string>>;

TEST_SUITE("formats") {
  TEST_CASE("JSON numbers keep their text, and strings are unescaped") {
    const Json tree = parse_json(
        "\xEF\xBB\xBF[1e400, -1E-400, 0.10, NaN, -Infinity, null, true,\r\n"
        R"("\u00e9\ud83d\ude00\n\\/"])",
        "f");
    CHECK(to_json_text(tree) == "[1e400,-1E-400,0.10,NaN,-Infinity,null,true,\"é😀\\u000a\\\\/\"]\n");
  }

  TEST_CASE("bad JSON is refused with its line and column") {
    for (const auto& refusal :
         Refusals{{"", "f: it is empty"},
                  {"[", "f: line 1, column 2: not valid JSON as it ends"},
                  {"{\"a\": 1,\n \"a\": 2}", "line 2, column 2: the key \"a\" is repeated"},
                  {"[\"é\",\n\"é\" 2]", "line 2, column 5: not valid JSON at \"2]\"; write a comma or ]"},
                  {"[1,]", "column 4"},
                  {"[01]", "column 3"},
                  {"[1.]", "write a digit"},
                  {"[-]", "write a digit"},
                  {"{'a': 1}", "a key in double quotes"},
                  {"[1] x", "the end of the text"},
                  {"\"a\nb\"", "closing quote"},
                  {R"("C:\data")", "an escape"},
                  {R"("\u12")", "hexadecimal"},
                  {R"("\ud83d")", "half a character"},
                  {"\"\xE9\"", "not UTF-8"},
                  {std::string("\xFF\xFE[\0]\0", 6), "UTF-16"},
                  {std::string(100'000, '['), "column 65: nested more than 64 deep"}}) {
      check_refusal([&] { parse_json(refusal.first, "f"); }, refusal.second);
    }
  }

  TEST_CASE("a number means what is written") {
    const BridgeProblem problem = Folder().bridge(
        R"("mu": [0.1, "9/10"], "reference": {"cost": [[1e400, -2.5], ["1/3", 1e-400]], "epsilon": "0.3"})");
    const auto& gibbs = std::get<GibbsKernel>(problem.reference);
    CHECK(written(problem.mu) == "1/10 9/10");
    CHECK(CostMatrix(gibbs.cost).spelt_out() ==
          Matrix<Rational>{{power(10, 400), fraction(-5, 2)}, {fraction(1, 3), 1 / power(10, 400)}});
    CHECK(gibbs.epsilon == fraction(3, 10));
    CHECK(problem.adjustments.empty());
  }

  TEST_CASE("a law within a millionth of 1 is scaled and listed, and any other needs normalize") {
    const Folder folder;
    const BridgeProblem near = folder.bridge(R"("mu": [0.4999995, 0.4999995])");
    CHECK(written(near.mu) == "1/2 1/2");
    CHECK(near.adjustments == std::vector<std::string>{"mu: the law missed 1 by 1e-06 and was scaled to sum to 1"});
    check_refusal([&] { (void)folder.bridge(R"("mu": [0.5, 0.5000011])"); },
                  "p.json: mu: the law sums to 1.0000011, not 1");
    const DistanceProblem counts =
        folder.distance(R"("normalize": true, "x": {"transition": [[2, 6], [3e30, "1e30/3"]], "start": [0, 5]})");
    CHECK(written(counts.x.rows) == "0:1/4 1:3/4 | 0:9/10 1:1/10");
    CHECK(counts.x.start == SparseLaw{{1, 1}});
    CHECK(counts.adjustments.at(0) ==
          "x.transition: 2 rows were scaled to sum to 1; the furthest, row 1, summed to 3.33333333e+30");
  }

  TEST_CASE("a matrix whose columns are the laws is never told to normalize its rows") {
    const auto read = [](std::string_view matrix, std::string_view more = "") {
      return Folder().distance(fmt::format(R"("x": {{"transition": {}}}{})", matrix, more));
    };
    check_refusal([&] { read("[[70, 10], [30, 90]]"); },
                  "row 1 sums to 120, but every column sums to 100; transpose it");
    check_refusal([&] { read("[[66, 10], [33, 90]]"); }, "every column sums to 100");
    check_refusal([&] { read("[[0.66, 0.1], [0.33, 0.9]]"); }, "every column sums to 1;");
    check_refusal([&] { read("[[70, 30], [30, 70]]"); }, R"(row 0 sums to 100, not 1; correct it, or add "normalize")");
    CHECK(read("[[70, 10], [30, 90]]", R"(, "normalize": true)").adjustments.at(0) ==
          "x.transition: it was read by rows, although every column sums to 100");
    CHECK(read("[[70, 30], [30, 70]]", R"(, "normalize": true)").adjustments.size() == 1);
  }

  TEST_CASE("adjustments stay short however many steps are scaled") {
    const std::vector<std::string> steps(1000, "[[1, 2], [3, 4]]");
    const BridgeProblem problem = Folder().bridge(
        fmt::format(R"("normalize": true, "reference": {{"transitions": [{}]}})", fmt::join(steps, ",")));
    CHECK(std::get<MarkovReference>(problem.reference).interior_times == 999);
    CHECK(problem.adjustments.size() == 4);
    CHECK(problem.adjustments.back() == "reference.transitions: 997 more adjustments of the same kinds");
  }

  TEST_CASE("a rounded initial coupling gets exact marginals, and keeps its zeros where it can") {
    const BridgeProblem problem = Folder().bridge(
        R"("mu": ["1/3", "2/3"], "nu": ["2/3", "1/3"], "initial_coupling": [[0.3333333, 0], [0.3333334, 0.3333333]])");
    CHECK(written(problem.initial_coupling.value().entries()) == "1/3 0 1/3 1/3");
    CHECK(problem.adjustments.at(0).starts_with(
        "initial_coupling: its marginals missed mu and nu by up to 3.33333333e-08"));
  }

  TEST_CASE("a family may have one state") { CHECK(written(Folder().bridge(R"("mu": [1], "nu": [1])").mu) == "1"); }

  TEST_CASE("bad bridge problems are refused with place, cause and remedy") {
    const Folder folder;
    for (const auto& refusal :
         Refusals{{R"("problem": "sinkhorn")", R"(p.json: problem: found "sinkhorn"; write "bridge" or "distance")"},
                  {R"("Mu": [1])", R"(p.json: the key "Mu" is unknown here)"},
                  {R"("mu": [0.5, NaN])", R"(p.json: mu[1]: "NaN" is not a finite number)"},
                  {R"("mu": [0.5, null])", "mu[1]"},
                  {R"("mu": [0.5, true])", "mu[1]: found true"},
                  {R"("mu": [0.5, "1/0"])", "mu[1]"},
                  {R"("mu": [])", "no numbers"},
                  {R"("mu": 1)", "give a vector"},
                  {R"("mu": [1.5, -0.5])", "negative entry -0.5"},
                  {R"("normalize": true, "mu": [0, 0])", "sums to 0"},
                  {R"("normalize": "yes")", "true or false"},
                  {R"("mu": "absent.csv")", R"(mu: there is no file "absent.csv")"},
                  {R"("nu": [0.5, 0.25, 0.25])", "nu: its entries number 3, but there are 2 states in p.json: mu"},

                  {R"("reference": {})", R"(or give "kernel", "transition")"},
                  {R"("reference": {"transition": [[1, 0], [0, 1]]})", R"("interior_times" is missing)"},
                  {R"("reference": {"transition": [[1, 0], [1]], "interior_times": 1})",
                   "reference.transition[1]: found an array of 1"},
                  {R"("reference": {"transition": [[1, 0]], "interior_times": 1})", "a 1 by 2 matrix; give a square"},
                  {R"("reference": {"transition": [[1, 0], [0, 1]], "interior_times": 1.5})", "a whole number"},
                  {R"("reference": {"transitions": [[[1, 0], [0, 1]]], "repeat": 0})", "repeat: found the number 0"},
                  {R"("reference": {"transitions": [[[1, 0], [0, 1]]], "interior_times": 1})", "one less than"},
                  {R"("reference": {"family": "uniform", "alpha": 1.5, "interior_times": 1})", "alpha"},
                  {R"("reference": {"family": "gaussian", "alpha": 0, "interior_times": 1})", "alpha"},
                  {R"("reference": {"kernel": [[1, 1], [-1, 1]]})",
                   "kernel: row 1, column 0 is -1; every entry must be 0 or more"},
                  {R"("reference": {"kernel": [[1, 1], [1, 1]], "repeat": 2})", R"("repeat" is unknown here)"},
                  {R"("reference": {"cost": [[1, 1], [1, 1]], "epsilon": 0})", "epsilon"},
                  {R"("initial_coupling": [[0.5, 0], [0, 0.5]])", "column 0 sums to 0.5, but nu gives it 0.25"},
                  {R"("initial_coupling": [[0.5, 0], [-0.25, 0.75]])", "row 1, column 0 is -0.25"}}) {
      check_refusal([&] { (void)folder.bridge(refusal.first); }, refusal.second);
    }
  }

  TEST_CASE("chains are sparse, dense or only counted, and start from a state, a name or a law") {
    const DistanceProblem problem = Folder().distance(R"("start_coupling": "independent",
        "x": {"states": ["a", "b"], "start": "b", "transition": {"states": 2, "entries": [[1, 1, 0.75], [0, 1, 1], [1, 0, 0.25], [0, 0, 0]]}},
        "y": {"states": 2, "start": [0.25, 0.75]})");
    CHECK(written(problem.x.rows) == "1:1 | 0:1/4 1:3/4");
    CHECK(problem.x.start == SparseLaw{{1, 1}});
    CHECK((problem.y.states == 2 && !problem.y.has_kernel()));
    CHECK(written({problem.y.start}) == "0:1/4 1:3/4");
    CHECK(problem.start_coupling == StartCoupling::independent);
  }

  TEST_CASE("labels cost 1 exactly where the states differ on a listed one") {
    const DistanceProblem problem = Folder().distance(R"("cost": {"labels": ["a", ["b", "c"]]},
        "x": {"states": 4, "labels": {"a": [1, 3, 3], "b": [2, 3], "init": [2], "other": [0]}},
        "y": {"states": 4, "labels": {"a": [0, 2], "c": [0, 1], "b": [3]}})");
    const std::array twin{3UL, 2UL, 1UL, 0UL};
    for (std::size_t k = 0; k < 16; ++k)
      CHECK(cost_at(problem.cost, k / 4, k % 4) == (twin.at(k / 4) == k % 4 ? 0 : 1));
    CHECK(problem.x.start == SparseLaw{{2, 1}});
  }

  TEST_CASE("bad distance problems are refused with place, cause and remedy") {
    const Folder folder;
    for (const auto& refusal :
         Refusals{{R"("discount": 0)", "discount"},
                  {R"("discount": 1)", "discount"},
                  {R"("start_coupling": "best")", "optimal"},
                  {R"("x": {})", R"(x: the key "transition" is missing)"},
                  {R"("x": {"transition": [[1, 0], [0.5, 0.4]]})", "p.json: x.transition: row 1 sums to 0.9, not 1"},
                  {R"("x": {"transition": [[1, 0], [0, 0]]})", "row 1 sums to 0"},
                  {R"("x": {"transition": [[1, 0], [0, 1]], "observed": "log.csv"})", "both"},
                  {R"("x": {"transition": [[1, 0], [0, 1]], "states": 3})", "3 states in p.json: x.states"},
                  {R"("x": {"transition": {"states": 2, "entries": [[0, 2, 1]]}})",
                   "entries[0][1]: found the number 2; write a state from 0 to 1"},
                  {R"("x": {"transition": {"states": 2, "entries": [[0, 1]]}})", "[row, column, value]"},
                  {R"("x": {"transition": {"states": 2, "entries": [[0, 1, 0.5], [0, 1, 0.5]]}})",
                   "entries[1]: this entry is listed twice, first at p.json: x.transition.entries[0]"},
                  {R"("x": {"states": 2, "start": 2})", "x.start: found the number 2; write a state from 0 to 1"},
                  {R"("x": {"states": 2, "start": -1})", "x.start"},
                  {R"("x": {"states": 2, "start": 0.5})", "x.start"},
                  {R"("x": {"states": [1, 2], "start": 1})",
                   R"(1 may be the state named 1 or, counting from 0, the one named "2")"},
                  {R"("x": {"states": ["a", "a"]})", R"(two states are named "a")"},
                  {R"("x": {"states": 2, "labels": {"init": [0, 1]}})", "2 states are initial"},
                  {R"("cost": [[0, 1], [-1, 0]])", "cost: row 1, column 0 is -1"},
                  {R"("cost": [[0, 1, 2], [1, 0, 1]])", "its columns number 3"},
                  {R"("cost": {"x": [0, 1]})", R"("y" is missing)"},
                  {R"("cost": {"labels": ["a"]})", "x has no labels"},
                  {R"("cost": {"labels": ["a"]}, "x": {"states": 2, "labels": {"b": []}})", R"(x has no label "a")"}}) {
      check_refusal([&] { (void)folder.distance(refusal.first); }, refusal.second);
    }
  }

  TEST_CASE("numbers are written as short decimals where a double keeps them") {
    const Json numbers = Json::Array{rational_to_json(q("-0.05")), rational_to_json(12), rational_to_json(q("1/3")),
                                     rational_to_json(q("1e15")), rational_to_json(q("1e-15"))};
    CHECK(to_json_text(numbers) == "[-0.05,12,\"1/3\",\"1000000000000000\",0.000000000000001]\n");
  }

  TEST_CASE("in another program's output NaN and the infinities are values") {
    const Json tree = parse_json(R"([[[NaN, -Infinity]], [["inf", 0.5]], [[null, 0]]])", "o");
    const formats::NumberArray array = read_foreign_array(formats::Field(tree, {}));
    CHECK(array.shape == std::vector<std::size_t>{3, 1, 2});
    CHECK(fmt::format("{}", array.doubles.entries()) == "[nan, -inf, inf, 0, nan, 0]");
    CHECK(written(array.values.entries()) == "0 0 0 1/2 0 0");
    CHECK(written(read_foreign_array(formats::Field("1/3", {})).values.entries()) == "1/3");
    const Json no_entries = parse_json(R"({"states": 2, "entries": []})", "o");
    CHECK(read_foreign_array(formats::Field(no_entries, {})).doubles == Matrix<double>(2, 2));
  }

  TEST_CASE("a file is replaced whole, through its links, with its permissions, and nothing is left behind") {
    namespace fs = std::filesystem;
    const Folder folder;
    fs::create_symlink("target", folder.path("link"));
    write_file(folder.path("link"), "first");
    fs::permissions(folder.path("target"), fs::perms::owner_all);
    std::ifstream opened_before(folder.path("target"));
    write_file(folder.path("link"), "second");
    CHECK(read_file(folder.path("target")) == "second");
    CHECK(std::string(std::istreambuf_iterator(opened_before), {}) == "first");
    CHECK(fs::is_symlink(folder.path("link")));
    CHECK(fs::status(folder.path("target")).permissions() == fs::perms::owner_all);
    check_refusal([&] { write_file(folder.path("absent/file"), ""); }, "absent/file: cannot be written");
    check_refusal([&] { write_file(folder.path(""), ""); }, "Is a directory");
    check_refusal([&] { read_file(folder.path("")); }, "cannot be read: Is a directory");
    CHECK(std::distance(fs::directory_iterator(folder.path("")), {}) == 2);
  }

  TEST_CASE("a pipe and an open descriptor are written in place") {
    const Folder folder;
    REQUIRE(mkfifo(folder.path("pipe").c_str(), S_IRWXU) == 0);
    const int pipe = open(folder.path("pipe").c_str(), O_RDONLY | O_NONBLOCK);
    write_file(folder.path("pipe"), "abc");
    std::array<char, 8> received{};
    CHECK(std::string_view(received.data(), std::max(read(pipe, received.data(), received.size()), 0L)) == "abc");
    close(pipe);

    folder.write("log", "before ");
    const int log = open(folder.path("log").c_str(), O_WRONLY | O_APPEND);
    write_file(fmt::format("/dev/fd/{}", log), "after");
    close(log);
    CHECK(read_file(folder.path("log")) == "before after");
  }

  TEST_CASE("a protected input is not written over, under any name") {
    const Folder folder;
    folder.write("input", "kept");
    std::filesystem::create_symlink("input", folder.path("link"));
    const InputProtection protection;
    require_writable(folder.path("link"));
    read_file(folder.path("input"));
    check_refusal([&] { write_file(folder.path("link"), "lost"); }, "it is an input of this run");
    CHECK(read_file(folder.path("input")) == "kept");
  }
}

}  // namespace
}  // namespace couplet::test
