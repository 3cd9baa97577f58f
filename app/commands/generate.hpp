// `couplet generate`: a seeded or a well-known problem. The result is the problem file itself.
// For the name "list" it has "problems": [{"name", "description"}].
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "src/formats/outcome.hpp"
#include "src/formats/problem_reader.hpp"

namespace couplet {

/// A setting that the named problem does not have is refused.
struct GenerateOptions {
  std::string name;  ///< a well-known problem, bridge-SHAPE or distance-SHAPE
  std::optional<std::uint64_t> seed{};
  std::optional<std::size_t> states{};
  std::optional<std::size_t> other_states{};  ///< of the second chain, or the columns of a static kernel
  std::optional<std::size_t> interior_times{};
  std::optional<std::size_t> successors{};
  std::optional<std::size_t> repeat{};
  std::optional<std::size_t> blocks{};
  std::optional<Rational> alpha{};
  std::optional<Rational> epsilon{};
  std::optional<Rational> discount{};
  std::optional<Rational> down{};  ///< the probability that a walk steps down
};

Problem generate_problem(const GenerateOptions& options);

Outcome run_generate(const GenerateOptions& options);

}  // namespace couplet
