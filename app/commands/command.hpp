// One call of one command. A command is a function that binds each of its parameters to a field of its options, and
// says how to solve. The command line, its help and the Python functions are all made from that.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/commands/arguments.hpp"
#include "src/base/execution.hpp"
#include "src/formats/outcome.hpp"
#include "src/formats/problem_reader.hpp"

namespace couplet::app {

enum class Form : std::uint8_t {
  operand,   ///< one word in its place, which is required
  operands,  ///< any number of words
  flag,      ///< --name
  value,     ///< --name VALUE
  values,    ///< --name VALUE, any number of times
};

struct Parameter {
  Form form;
  std::string name;  ///< without dashes in front; Python has _ for each - inside
  std::string placeholder;
  std::string help;
  std::function<void(Json)> assign{};
  std::string group = "Options";

  [[nodiscard]] bool is_operand() const { return form == Form::operand || form == Form::operands; }
  [[nodiscard]] bool is_repeatable() const { return form == Form::operands || form == Form::values; }
  /// Gives it its argument. Messages call it `spelling`.
  void set(Json argument, std::string_view spelling) const;
};

/// A JSON document, from the name of its file or else the tree itself, which messages then call `name`.
std::pair<Json, Origin> document_in(Json argument, const std::string& name);

class Command;

struct Description {
  std::string_view name;
  std::string_view summary;
  std::string_view example;  ///< a shell command that works in the checkout
  void (*declare)(Command&);
};

/// In the order of the help.
std::span<const Description> all_commands();

class Command {
 public:
  /// With no argument set. Throws InputError, which lists the commands, if none has this name.
  explicit Command(std::string_view name);
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;

  [[nodiscard]] const Description& description() const { return *description_; }
  [[nodiscard]] const std::vector<Parameter>& parameters() const { return parameters_; }

  /// Where the caller attaches its progress display and its stop flag.
  Execution& execution() { return execution_; }

  /// Reads the inputs, checks that the output files can be written, and solves.
  Outcome run();

  /// For putting together and writing the output: its threads and limits, but no progress and no interruption.
  [[nodiscard]] Execution while_writing() const {
    return {execution_.threads, execution_.limits, {}, nullptr, execution_.spell_setting};
  }

  /// Writes the certificate and the report, where asked for.
  void save(const Outcome& outcome) const;

  // The rest is for Description::declare.

  /// A new value that lives as long as this call.
  template <class Value>
  Value& make() {
    return *static_cast<Value*>(values_.emplace_back(std::make_shared<Value>()).get());
  }

  void add(Parameter parameter) { parameters_.push_back(std::move(parameter)); }
  /// For an argument that may name a file. It is assigned only once the run has begun, and the problem is read.
  void input(Parameter parameter);

  /// The target may be a bool, an integer, a Rational, a string, or an optional or a vector of those.
  void bind(Parameter parameter, auto& target) {
    parameter.assign = [&target](Json argument) { convert(std::move(argument), target); };
    add(std::move(parameter));
  }
  void flag(std::string name, std::string help, bool& target) {
    bind({Form::flag, std::move(name), "", std::move(help)}, target);
  }
  void value(std::string name, std::string placeholder, std::string help, auto& target) {
    bind({Form::value, std::move(name), std::move(placeholder), std::move(help)}, target);
  }
  /// A file that the command will write. It is checked before the run.
  void output_file(std::string name, std::string help, std::string& path, std::string placeholder = "FILE");

  // The parameters that several commands have.
  void takes_problem();
  void takes_digits();
  void takes_constants();
  void takes_samples(std::string help, std::optional<std::vector<OccupancySample>>& samples);
  void offers_certificate();
  void offers_report();
  void offers_arrays();

  std::function<Outcome()> solve;

  [[nodiscard]] const Problem& problem() const { return problem_.value(); }
  // These throw InputError if the problem is of the other kind.
  [[nodiscard]] const BridgeProblem& bridge_problem() const;
  [[nodiscard]] const DistanceProblem& distance_problem() const;
  [[nodiscard]] const CommonOptions& common() const { return common_; }
  [[nodiscard]] bool wants_report() const { return !report_file_.empty(); }

 private:
  /// Threads and limits, which end every command's list.
  void takes_execution_settings();
  void check_output_files() const;
  Outcome solve_naming_the_file();

  const Description* description_;
  std::vector<Parameter> parameters_;
  std::vector<std::shared_ptr<void>> values_;
  std::vector<std::function<void()>> readings_;  ///< of the inputs that were given
  std::vector<const std::string*> output_files_;
  std::optional<Problem> problem_;
  std::string problem_name_;
  std::string certificate_file_;
  std::string report_file_;
  std::string arrays_folder_;
  Json result_with_matrices_;  ///< for the report, once the result itself names their files
  CommonOptions common_;
  Execution execution_ = couplet::execution();
};

}  // namespace couplet::app
