#include "app/commands/command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/predicate.hpp>
#include <filesystem>
#include <ranges>
#include <set>

#include "app/report/report.hpp"
#include "src/base/arithmetic_scope.hpp"
#include "src/base/errors.hpp"
#include "src/base/workers.hpp"
#include "src/formats/json.hpp"
#include "src/formats/matrix_nodes.hpp"
#include "src/formats/samples.hpp"

namespace couplet::app {
namespace {

constexpr int kMostDigits = 100'000'000;
constexpr std::size_t kMostThreads = 4096;

double positive_amount(const Json& argument) {
  Rational amount;
  convert(argument, amount);
  if (amount <= 0) throw InputError("a limit must be positive; give a number such as 1e9");
  return approximate(std::min(amount, power(10, 300)));
}

}  // namespace

void Parameter::set(Json argument, std::string_view spelling) const {
  try {
    assign(std::move(argument));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", spelling, error.what()));
  }
}

std::pair<Json, Origin> document_in(Json argument, const std::string& name) {
  if (const std::string* path = argument.string()) return {read_json_file(*path), origin_of(*path)};
  return {std::move(argument), Origin{.folder = {}, .name = name}};
}

Command::Command(std::string_view name) {
  const std::span<const Description> all = all_commands();
  const auto found = std::ranges::find(all, name, &Description::name);
  if (found == all.end()) {
    throw InputError(fmt::format("\"{}\" is not a command; start with one of {}", name,
                                 fmt::join(all | std::views::transform(&Description::name), ", ")));
  }
  description_ = &*found;
  description_->declare(*this);
  takes_execution_settings();
}

void Command::input(Parameter parameter) {
  parameter.assign = [this, read = parameter.assign](Json argument) {
    if (argument.string() != nullptr && argument.string()->empty()) throw InputError(R"("" will not do; give a name)");
    readings_.emplace_back([read, argument = std::move(argument)]() mutable { read(std::move(argument)); });
  };
  add(std::move(parameter));
}

void Command::output_file(std::string name, std::string help, std::string& path, std::string placeholder) {
  add({Form::value, std::move(name), std::move(placeholder), std::move(help), [&path](const Json& argument) {
         convert(argument, path);
         if (path == "-") throw InputError("standard output carries the result; name a file");
       }});
  output_files_.push_back(&path);
}

void Command::takes_problem() {
  input(
      {Form::operand, "problem", "PROBLEM", "The problem: a JSON file, or - for standard input", [this](Json argument) {
         const auto [root, origin] = document_in(std::move(argument), "problem");
         problem_name_ = origin.name;
         problem_ = read_problem(root, origin);
       }});
}

void Command::takes_samples(std::string help, std::optional<std::vector<OccupancySample>>& samples) {
  input({Form::value, "occupancy-samples", "FILE", std::move(help), [this, &samples](const Json& argument) {
           const DistanceProblem& chains = distance_problem();
           samples = read_occupancy_samples(argument, chains, &std::get<DistanceProblem>(*problem_).adjustments);
         }});
}

void Command::takes_digits() {
  add({Form::value, "digits", "D", fmt::format("Significant digits to certify (default {})", common_.digits),
       [this](const Json& argument) { common_.digits = static_cast<int>(whole_number(argument, 1, kMostDigits)); }});
}

void Command::takes_constants() {
  bind({Form::values, "constant", "ID.NAME=VALUE",
        "Check a claim with another constant; audit " + setting("list") + " names them"},
       common_.constants);
}

void Command::offers_certificate() {
  output_file("certificate", "Write a certificate for couplet-check", certificate_file_);
}

void Command::offers_report() {
  output_file("report", "Write a self-contained page with the verdicts and plots, or LaTeX tables to FILE.tex",
              report_file_, "FILE.html");
}

void Command::offers_arrays() {
  add({Form::value, "arrays", "DIR", "Write each matrix to DIR/KEY.npy, as its lower and its upper ends in doubles",
       [this](const Json& argument) {
         convert(argument, arrays_folder_);
         if (arrays_folder_.empty() || arrays_folder_ == "-") throw InputError("name a folder");
         common_.arrays = true;
       }});
}

void Command::takes_execution_settings() {
  add({Form::value, "threads", "T", "Threads to use (default all); the output does not depend on it",
       [this](const Json& argument) { execution_.threads = whole_number(argument, 1, kMostThreads); }});
  for (LimitSetting& limit : execution_.limits) {
    const std::string help = fmt::format("The most {} (default {:.12g})", limit.unit, limit.value);
    add({Form::value, std::string(limit.name), "N", help,
         [&limit](const Json& argument) { limit.value = positive_amount(argument); }, "Limits"});
  }
}

const BridgeProblem& Command::bridge_problem() const {
  if (const auto* bridge = std::get_if<BridgeProblem>(&problem())) return *bridge;
  throw InputError(fmt::format(R"({}: "problem" is "distance", but {} needs a "bridge"; use distance or somcot)",
                               problem_name_, description_->name));
}

const DistanceProblem& Command::distance_problem() const {
  if (const auto* distance = std::get_if<DistanceProblem>(&problem())) return *distance;
  throw InputError(fmt::format(R"({}: "problem" is "bridge", but {} needs a "distance"; use bridge or imf)",
                               problem_name_, description_->name));
}

void Command::check_output_files() const {
  if (common_.arrays) {
    std::error_code error;
    std::filesystem::create_directories(arrays_folder_, error);
    if (error)
      throw InputError(
          fmt::format("{}: no folder can be made here: {}; name another", arrays_folder_, error.message()));
  }
  std::set<std::filesystem::path> seen;
  for (const std::string* path : output_files_) {
    if (path->empty()) continue;
    require_writable(*path);
    std::error_code nameless;  // as /dev/stdout is when it is a pipe
    const std::filesystem::path file = std::filesystem::weakly_canonical(std::filesystem::absolute(*path), nameless);
    if (common_.arrays && file.extension() == ".npy") {
      throw InputError(fmt::format("{}: a matrix may go to this file too; give it another extension", *path));
    }
    if (!seen.insert(nameless ? std::filesystem::path(*path) : file).second) {
      throw InputError(fmt::format("{}: two outputs go to this file; give each its own", *path));
    }
  }
}

Outcome Command::solve_naming_the_file() {
  try {
    return solve();
  } catch (const ProblemError& error) {
    if (!problem_) throw;
    throw InputError(fmt::format("{}: {}", problem_name_, error.what()));
  }
}

Outcome Command::run() {
  const ArithmeticScope arithmetic;
  const ExecutionScope scope(execution_);
  Workers workers;
  const InputProtection protection;
  for (const std::function<void()>& read : readings_) read();
  check_output_files();
  common_.certificate = !certificate_file_.empty();
  Outcome outcome = solve_naming_the_file();
  if (common_.certificate && !outcome.certificate) {
    outcome.message += fmt::format("; no certificate was written to {}", certificate_file_);
  }
  if (common_.arrays) {
    if (wants_report()) result_with_matrices_ = outcome.result;
    move_matrices_to_files(outcome.result, arrays_folder_);
  }
  return outcome;
}

void Command::save(const Outcome& outcome) const {
  const ExecutionScope scope(while_writing());
  if (outcome.certificate) write_file(certificate_file_, to_json_text(*outcome.certificate));
  if (!wants_report()) return;
  const bool is_latex = boost::algorithm::iends_with(report_file_, ".tex");
  const Outcome whole{result_with_matrices_, outcome.status, outcome.message};
  write_file(report_file_, (is_latex ? to_latex : to_html)(common_.arrays ? whole : outcome, problem_name_));
}

}  // namespace couplet::app
