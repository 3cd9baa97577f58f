// couplet-check's PROBLEM argument.
#include "proofs-check/checker/given_problem.hpp"

#include "proofs-check/checker/stop.hpp"
#include "src/base/errors.hpp"
#include "src/formats/problem_reader.hpp"
#include "src/formats/problem_writer.hpp"
#include "src/formats/text.hpp"

checker::GivenProblem checker::read_given_problem(const std::string& path) {
  const auto written = [](const auto& problem) {
    GivenProblem given{couplet::to_json_text(problem_to_json(problem, couplet::WrittenFor::certificate)), {}};
    for (const std::string& line : problem.adjustments)
      given.adjustments.push_back(couplet::formats::quote_if_needed(line));
    return given;
  };
  try {
    return std::visit(written, couplet::read_problem_file(path));
  } catch (const couplet::InputError& error) {
    throw Stop(malformed, error.what());
  } catch (const couplet::LimitError& error) {
    throw Stop(undecided, error.what());
  }
}
