// The couplet program: words in, a result on standard output, at most one line on standard error, an exit status.
#include <flint/flint.h>
#include <fmt/format.h>
#include <gmp.h>
#include <malloc.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>

#include "app/commands/command.hpp"
#include "app/commands/interruption.hpp"
#include "app/report/report.hpp"
#include "app/version.hpp"
#include "src/base/arithmetic_scope.hpp"
#include "src/base/errors.hpp"

namespace couplet::app {
namespace {

constexpr std::size_t kHelpColumn = 30;

std::string overview() {
  std::string text =
      "Certified numbers for Iterative Markovian Fitting and for distances between Markov chains.\n"
      "Usage: couplet COMMAND [ARGUMENTS]\n\nCommands:\n";
  for (const Description& about : all_commands()) {
    text += fmt::format("  {:10}{}\n  {:10}$ {}\n", about.name, about.summary, "", about.example);
  }
  return text +
         "\ncouplet COMMAND --help lists a command's options, and couplet --version gives the version.\n"
         "Exit status: 0 done; 1 a claim refuted or an output out of tolerance; 2 bad usage or input;\n"
         "3 undecided, interrupted or past a limit.\n";
}

/// A reader that has closed the pipe wants no more, which is no error.
void print(std::string_view text) {
  const bool written = std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  if (written || errno == EPIPE) return;
  if (errno == EINTR) throw Interrupted();
  throw InputError(fmt::format("standard output: {}; send the result elsewhere", std::strerror(errno)));
}

/// The system takes the memory back much faster than destructors would free a large result.
[[noreturn]] void finish(Status status, std::string_view message = {}) {
  if (!message.empty()) std::fputs(fmt::format("couplet: {}\n", with_escapes(message)).c_str(), stderr);
  std::exit(static_cast<int>(status));
}

/// GMP, MPFR and FLINT abort when an allocation fails, and cannot be unwound from there. This allocates nothing.
[[noreturn]] void exit_out_of_memory() {
  std::fputs("couplet: out of memory; free some, or ask for fewer states, digits or iterations\n", stderr);
  std::_Exit(static_cast<int>(Status::undecided));
}

void* allocated(void* block) {
  if (block == nullptr) exit_out_of_memory();
  return block;
}

void handle_failed_allocations() {
  const auto allocate = [](std::size_t size) { return allocated(std::malloc(size)); };
  mp_set_memory_functions(
      allocate, [](void* block, std::size_t, std::size_t size) { return allocated(std::realloc(block, size)); },
      nullptr);
  __flint_set_memory_functions(
      allocate, [](std::size_t count, std::size_t size) { return allocated(std::calloc(count, size)); },
      [](void* block, std::size_t size) { return allocated(std::realloc(block, size)); }, std::free);
}

/// Progress on one line of standard error, from half a second into the run. It erases itself when destroyed.
struct ProgressLine {
  using Clock = std::chrono::steady_clock;

  ~ProgressLine() {
    if (is_shown) std::fputs("\r\033[K", stderr);
  }

  /// `total` is 0 where it is unknown.
  void show(std::string_view stage, double done, double total) {
    const Clock::time_point now = Clock::now();
    if (now < next) return;
    next = now + std::chrono::milliseconds(100);
    is_shown = true;
    const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(now - start).count();
    const std::string count = total > 0 ? fmt::format("{:.0f} of {:.0f}", done, total) : fmt::format("{:.0f}", done);
    std::fputs(fmt::format("\r{}: {} ({} s)\033[K", stage, count, seconds).c_str(), stderr);
  }

  Clock::time_point start = Clock::now();
  Clock::time_point next = start + std::chrono::milliseconds(500);
  bool is_shown = false;
};

Outcome run_showing_progress(Command& command) {
  ProgressLine progress;
  if (isatty(STDERR_FILENO) != 0) command.execution().progress = std::bind_front(&ProgressLine::show, &progress);
  return command.run();
}

[[noreturn]] void answer(std::string_view text) {
  print(text);
  finish(Status::done);
}

CLI::Option* declare(CLI::App& parser, const Parameter& parameter) {
  if (parameter.form == Form::flag) {
    return parser.add_flag("--" + parameter.name, parameter.help)->disable_flag_override()->group(parameter.group);
  }
  CLI::Option* option = parser.add_option(parameter.is_operand() ? parameter.placeholder : "--" + parameter.name)
                            ->description(parameter.help)
                            ->required(parameter.form == Form::operand)
                            ->option_text(parameter.is_operand() ? " " : parameter.placeholder)
                            ->group(parameter.group);
  if (parameter.is_repeatable()) option->take_all();
  if (parameter.form == Form::operands) option->expected(0, -1)->allow_extra_args();
  return option;
}

/// An unknown option leaves its value over too, so the option is what to name.
[[noreturn]] void refuse_extra_word(const Command& command, const std::vector<std::string>& words) {
  const std::string_view name = command.description().name;
  const auto option = std::ranges::find_if(words, [](const std::string& word) { return word.starts_with('-'); });
  if (option == words.end()) {
    throw InputError(fmt::format("\"{}\" is one argument too many; see couplet {} --help", words.at(0), name));
  }
  std::string known = "--json";
  for (const Parameter& parameter : command.parameters()) {
    if (!parameter.is_operand() && parameter.group != "Limits") known += ", --" + parameter.name;
  }
  throw InputError(
      fmt::format("{0} is not an option of {1}; use one of {2}, or see couplet {1} --help", *option, name, known));
}

/// Gives the command its arguments, and tells whether JSON is asked for. `words` start with the command's name.
bool parse_command_line(const Command& command, std::span<const char* const> words) {
  const Description& about = command.description();
  CLI::App parser(fmt::format("{}.", about.summary), fmt::format("couplet {}", about.name));
  parser.footer(fmt::format("Example:\n  {}", about.example));
  parser.get_formatter()->column_width(kHelpColumn);
  parser.get_formatter()->label("Positionals", "Arguments");
  parser.set_help_flag("-h,--help", "Print this help");
  const CLI::Option* json = declare(parser, {Form::flag, "json", "", "Print the whole result as JSON"});
  std::vector<const CLI::Option*> options;
  for (const Parameter& parameter : command.parameters()) options.push_back(declare(parser, parameter));
  try {
    parser.parse(static_cast<int>(words.size()), words.data());
  } catch (const CLI::CallForHelp&) {
    answer(parser.help());
  } catch (const CLI::ExtrasError&) {
    refuse_extra_word(command, parser.remaining());
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; see couplet {} --help", error.what(), about.name));
  }
  for (std::size_t i = 0; i < options.size(); ++i) {
    const std::vector<std::string>& given = options[i]->results();
    if (given.empty()) continue;
    const Parameter& parameter = command.parameters()[i];
    Json argument = parameter.is_repeatable() ? json_list(given) : Json(given.front());
    if (parameter.form == Form::flag) argument = true;
    parameter.set(std::move(argument), parameter.is_operand() ? parameter.placeholder : setting(parameter.name));
  }
  return json->count() > 0;
}

[[noreturn]] void dispatch(std::span<const char* const> words) {
  if (words.empty()) throw InputError("no command was given; couplet --help lists them");
  Execution spelling_flags;
  spelling_flags.spell_setting = [](std::string_view name) { return fmt::format("--{}", name); };
  const ExecutionScope scope(spelling_flags);
  const std::string_view name = words.front();
  if (name == "help" && words.size() > 1) dispatch(std::array{words[1], "--help"});
  if (name == "--help" || name == "-h" || name == "help") answer(overview());
  if (name == "--version") answer(fmt::format("couplet {}\n", kVersion));
  Command command(name);
  const bool wants_json = parse_command_line(command, words);
  // It lasts to the end, so that one Ctrl-C does not cut a file short.
  const Interruption interruption(Interruption::Second::ends_the_process);
  command.execution().stop = &Interruption::requested();
  const Outcome outcome = run_showing_progress(command);
  try {
    const ExecutionScope writing(command.while_writing());
    print(wants_json ? to_json_text(outcome.result) : to_text(outcome.result));
  } catch (...) {
    command.save(outcome);
    throw;
  }
  command.save(outcome);
  finish(outcome.status, outcome.message);
}

}  // namespace
}  // namespace couplet::app

int main(int count, char** words) {
  using couplet::Status;
  using couplet::app::finish;
  // A closed pipe and a file too large then fail the write, which is handled, and do not end the process.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Matrices are freed and made again at every step, and fresh pages from the kernel cost as much as filling them.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  couplet::app::handle_failed_allocations();
  const couplet::ArithmeticScope arithmetic;
  try {
    couplet::app::dispatch({words + 1, words + count});
  } catch (const couplet::InputError& error) {
    finish(Status::bad_input, error.what());
  } catch (const couplet::LimitError& error) {
    finish(Status::undecided, error.what());
  } catch (const std::bad_alloc&) {
    couplet::app::exit_out_of_memory();
  } catch (const std::exception& error) {
    finish(Status::undecided, std::string("stopped by an unexpected error: ") + error.what());
  }
}
