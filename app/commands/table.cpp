// Every command. Each function is defined in the file of its name.
#include <array>

#include "app/commands/command.hpp"

namespace couplet {

void imf_command(app::Command& command);
void bridge_command(app::Command& command);
void distance_command(app::Command& command);
void somcot_command(app::Command& command);
void audit_command(app::Command& command);
void compare_command(app::Command& command);
void vectors_command(app::Command& command);
void generate_command(app::Command& command);

std::span<const app::Description> app::all_commands() {
  static constexpr auto kCommands = std::to_array<Description>({
      {"imf", "Run Iterative Markovian Fitting, and check every claim on every iterate",
       "couplet imf docs/examples/two-state-bridge.json --iterations 5", imf_command},
      {"bridge", "Certify the optimal coupling of a Schrödinger bridge problem",
       "couplet bridge docs/examples/two-state-bridge.json --digits 50", bridge_command},
      {"distance", "Certify the bisimulation distance between two Markov chains",
       "couplet distance docs/examples/two-chains.json --exact --coupling", distance_command},
      {"somcot", "Run SOMCOT, and check every claim at checkpoints",
       "couplet somcot docs/examples/two-chains.json --iterations 1000 --seed 7", somcot_command},
      {"audit", "Audit both papers' claims and constants, on generated instances and by search",
       "couplet audit --claim imf.doeblin --cases 20", audit_command},
      {"compare", "Grade another implementation's output against certified values",
       "couplet compare docs/examples/two-state-bridge.json docs/examples/my-output.json", compare_command},
      {"vectors", "Write the reference suite, for testing another implementation", "couplet vectors build/vectors",
       vectors_command},
      {"generate", "Write a seeded or a well-known problem", "couplet generate distance-sparse --states 20 --seed 7",
       generate_command},
  });
  return kCommands;
}

}  // namespace couplet
