// A user's description of a problem, and the files it names, to the problem itself. See docs/formats.md.
#pragma once

#include <string>
#include <variant>

#include "src/bridge/problem.hpp"
#include "src/distance/problem.hpp"
#include "src/formats/files.hpp"
#include "src/formats/json.hpp"

namespace couplet {

using Problem = std::variant<BridgeProblem, DistanceProblem>;

/// Establishes all that the problem structs promise. Throws InputError, or LimitError past a stated limit.
/// What only some commands need (N ≥ 1, a single start state, known kernels) is for those commands to check.
Problem read_problem(const Json& root, const Origin& origin);

/// The problem in a JSON file, or on standard input for "-".
Problem read_problem_file(const std::string& path);

namespace formats {
class Field;
struct Reading;
BridgeProblem read_bridge(const Field& root, Reading& reading);
DistanceProblem read_distance(const Field& root, Reading& reading);
}  // namespace formats

}  // namespace couplet
