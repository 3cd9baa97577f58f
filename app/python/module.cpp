// couplet._core: the table of commands, and a way to call one.
#include <fmt/format.h>

#include <algorithm>

#include "app/commands/command.hpp"
#include "app/commands/interruption.hpp"
#include "app/python/bindings.hpp"
#include "app/report/report.hpp"
#include "app/version.hpp"
#include "src/base/arithmetic_scope.hpp"
#include "src/base/errors.hpp"

namespace py = pybind11;

namespace couplet::app {
namespace {

py::list describe_commands() {
  const ExecutionScope scope(spelling_keywords());
  py::list commands;
  for (const Description& about : all_commands()) {
    const Command command(about.name);
    py::list parameters;
    for (const Parameter& parameter : command.parameters()) {
      parameters.append(py::make_tuple(setting(parameter.name), parameter.help, parameter.is_operand(),
                                       parameter.form == Form::operand));
    }
    commands.append(py::make_tuple(about.name, about.summary, parameters));
  }
  return commands;
}

void set_python_arguments(Command& command, const py::dict& arguments) {
  const std::vector<Parameter>& parameters = command.parameters();
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const std::string name = setting(parameters[i].name);
    if (!arguments.contains(name)) continue;
    Json argument;
    try {
      argument = from_python(arguments[name.c_str()]);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", name, error.what()));
    }
    parameters[i].set(std::move(argument), name);
  }
}

bool on_main_thread() {
  const py::module_ threading = py::module_::import("threading");
  return threading.attr("current_thread")().is(threading.attr("main_thread")());
}

/// Python handles signals on its main thread only, so only a call made there is stopped by Ctrl-C.
Outcome run_without_the_lock(Command& command) {
  std::optional<Interruption> interruption;
  if (on_main_thread()) {
    interruption.emplace(Interruption::Second::changes_nothing);
    command.execution().stop = &Interruption::requested();
  }
  const py::gil_scoped_release released;
  Outcome outcome = command.run();
  command.save(outcome);
  return outcome;
}

/// Hands the signal that stopped the run back to the host: Ctrl-C normally raises KeyboardInterrupt.
void pass_on_interruption(Command& command) {
  if (command.execution().stop == nullptr || !*command.execution().stop) return;
  std::raise(Interruption::cause());
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

py::tuple call(const std::string& name, const py::dict& arguments) {
  const ArithmeticScope arithmetic;
  const ExecutionScope scope(spelling_keywords());
  Command command(name);
  Outcome outcome;
  try {
    set_python_arguments(command, arguments);
    outcome = run_without_the_lock(command);
  } catch (const InputError& error) {
    outcome = {.result = {}, .status = Status::bad_input, .message = error.what()};
  } catch (const LimitError& error) {
    outcome = {.result = {}, .status = Status::undecided, .message = error.what()};
  }
  pass_on_interruption(command);
  const ExecutionScope writing(command.while_writing());
  return py::make_tuple(static_cast<int>(outcome.status), with_escapes(outcome.message), to_python(outcome.result),
                        outcome.result.is_null() ? "" : to_text(outcome.result));
}

}  // namespace

Execution spelling_keywords() {
  Execution settings;
  settings.spell_setting = [](std::string_view name) {
    std::string keyword(name);
    std::ranges::replace(keyword, '-', '_');
    return keyword;
  };
  return settings;
}

}  // namespace couplet::app

PYBIND11_MODULE(_core, module) {
  namespace app = couplet::app;
  module.attr("version") = app::kVersion;
  module.def("commands", app::describe_commands);
  module.def("call", app::call);
  app::bind_arithmetic(module);
  app::bind_testing(module);
  py::register_local_exception_translator(
      [](std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param)
        try {
          std::rethrow_exception(std::move(thrown));
        } catch (const couplet::InputError& error) {
          PyErr_SetString(PyExc_ValueError, error.what());
        } catch (const couplet::LimitError& error) {
          PyErr_SetString(py::module_::import("couplet._commands").attr("LimitError").ptr(), error.what());
        }
      });
  module.def("short_number", [](std::string lo, std::string hi, std::string exact, std::size_t digits) {
    const couplet::ArithmeticScope arithmetic;
    return app::short_number({std::move(lo), std::move(hi), std::move(exact)}, digits);
  });
}
