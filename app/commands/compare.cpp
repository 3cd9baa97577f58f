#include "proofs-check/compare/compare.hpp"
#include "app/commands/command.hpp"
#include "app/commands/run.hpp"
#include "src/base/arithmetic_scope.hpp"
#include "src/formats/field.hpp"
#include "src/formats/problem_writer.hpp"

namespace couplet {
namespace {

bool names_an_array_file(const Json& argument) {
  if (argument.string() == nullptr) return false;
  const std::string extension = formats::named_file(*argument.string()).extension;
  return extension == ".npy" || extension == ".csv" || extension == ".tsv";
}

void write_grade(const compare::Grade& grade, int digits, Json& object) {
  object.set("verdict", name_of(grade.mark));
  object.set("entries", grade.entries);
  object.set("failed", grade.failed);
  object.set("passed_by_atol", grade.passed_by_atol);
  if (grade.correct_digits) object.set("correct_digits", *grade.correct_digits);
  const compare::WorstEntry& worst = grade.worst;
  Json& node = object.set("worst", Json::object({{"at", worst.name}, {"yours", worst.yours}}));
  node.set("true", !worst.true_size.empty() ? Json(worst.true_size)
                   : worst.truth            ? print_outward(*worst.truth, digits)
                                            : Enclosure{"inf", "inf", ""});
  if (!worst.error) return;
  node.set("error", print_outward(*worst.error, 2));
  node.set("allowed", print_outward(worst.allowed, 2));
}

}  // namespace

Outcome run_compare(const Problem& problem, const Json& output, const Origin& origin, const CompareOptions& options,
                    const CommonOptions& common) {
  const ArithmeticScope arithmetic;
  const Comparison found = compare_output(problem, output, origin, options, common.digits);
  Outcome outcome{new_result("compare", std::visit([](const auto& kind) { return kind.adjustments; }, problem))};
  Json& result = outcome.result;
  write_grade(found.total, found.digits, result);
  result.set("rtol", rational_to_json(options.tolerance.rtol));
  result.set("atol", rational_to_json(options.tolerance.atol.value_or(Tolerance::usual_atol())));
  if (found.first_departure) result.set("first_departure", *found.first_departure);
  if (!found.diagnosis.empty()) result.set("diagnosis", found.diagnosis);
  result.set("quantities", json_list(found.quantities, [&](const compare::Grade& grade) {
               Json quantity = Json::object({{"name", grade.name}});
               write_grade(grade, found.digits, quantity);
               return quantity;
             }));
  Json measurements;
  for (const auto& [key, value] : found.measurements) measurements.set(key, print_outward(value, found.digits));
  if (!measurements.is_null()) result.set("measurements", std::move(measurements));
  if (!found.not_graded.empty()) result.set("not_graded", json_list(found.not_graded));
  result.set("notes", json_list(found.notes));
  if (found.ledger) found.ledger->conclude(outcome);
  const bool fails = found.total.mark == compare::Mark::fail;
  if (fails || (!found.message.empty() && outcome.status == Status::done)) {
    outcome.status = fails ? Status::refuted : Status::undecided;
    outcome.message = found.message;
  }
  return outcome;
}

void compare_command(app::Command& command) {
  auto& options = command.make<CompareOptions>();
  auto& output = command.make<std::pair<Json, Origin>>();
  command.takes_problem();
  command.input({app::Form::operand, "output", "OUTPUT",
                 "Your numbers: JSON with keys of couplet's own results, or an optimum by itself in .npy, .csv or .tsv",
                 [&](Json argument) {
                   output = names_an_array_file(argument) ? std::pair(std::move(argument), Origin{"", "output"})
                                                          : app::document_in(std::move(argument), "output");
                 }});
  command.value("rtol", "R", "Relative tolerance (default 1e-6)", options.tolerance.rtol);
  command.value("atol", "A", "Absolute tolerance (default 1e-14, or less for small costs and small values)",
                options.tolerance.atol);
  command.value("iterations", "K", "How many iterations gave last_coupling, or how many rounds the estimate",
                options.iterations);
  command.takes_samples("The samples of your SOMCOT run, to grade it number by number", options.samples);
  command.value("seed", "N", "Or the seed with which somcot " + setting("write-samples") + " made them", options.seed);
  command.value("steps", "SCHEDULE", "Its step sizes, as for somcot", options.steps);
  command.value("batch", "B", "Its samples a round (default 1)", options.batch);
  command.takes_digits();
  command.solve = [&] {
    return run_compare(command.problem(), output.first, output.second, options, command.common());
  };
}

}  // namespace couplet
