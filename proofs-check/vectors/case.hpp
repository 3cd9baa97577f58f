// What every list of cases is built with.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "proofs-check/vectors/suite.hpp"
#include "src/base/random.hpp"
#include "src/bridge/problem.hpp"
#include "src/distance/distance.hpp"
#include "src/distance/problem.hpp"
#include "src/formats/json.hpp"

namespace couplet::vectors {

/// The members with which a case starts. Its id is solver/name, and `flags` are separated by spaces.
Json new_case(std::string_view solver, std::string_view name, std::string_view verdict, std::string_view flags);

/// A certificate, presented as being about `problem`, that breaks this condition at its first (0), a middle (1) or its
/// last (2) index.
Json forged_case(std::string_view condition, std::size_t place, Json problem, Json certificate);

/// Draws that depend on the name alone, so that adding a case changes no other.
Random random_for(std::string_view name);

/// The node at a path such as "reference/kernel/0/2". A key that is missing is added.
Json& node_at(Json& root, std::string_view path);

/// The forgeries of logs, of lumping, of the first difference and of the confidence interval.
void add_forged_distances(Json::Array& cases);

// Text that depends on a true value alone. The ends of a solver's enclosure depend on where its float guess landed,
// and rounding them outward does not hide that when the value is a short decimal such as 1/4. So the solvers work to
// many more digits, and the value is rounded to the nearest decimal, on which both ends must agree.

inline constexpr int kWorkingDigits = 80;
/// For the boxes in certificates, and for comparing the ends of an enclosure.
inline constexpr Bits kWorkingBits = 512;

/// The decimal of so many significant digits that is nearest to x. Throws std::logic_error if x does not decide it.
std::string nearest_decimal(const Real& x, int significant);

/// The nearest decimal of kDigits + 2 digits, less and plus one in its last place; or x twice, if x is known to be that
/// decimal. `exact` is given for a short fraction.
Enclosure reproducible(const Real& x);

// Certificates' hints that depend on the problem alone. A solver's own depend on the path that its guess took.

/// The box whose corners are the scalings v for two other marginals: ν with every column but the anchor lighter, and
/// with every such column heavier, by a relative 10^−80. The anchor counts among the columns of positive mass.
Json box_hints(const BridgeProblem& problem, std::size_t anchor = 0);

/// The hints of version 2, with a scaling that does not depend on the path that the solver took.
Json reproducible_hints(const BridgeProblem& problem);

/// L = U = D on all pairs of classes. Each transport has the first optimal spanning tree in a fixed order of all
/// sets of cells, so the laws must have only a few states.
BellmanBounds exact_bounds(const DistanceProblem& problem);

// A solver's answer to a problem, as the members of a valid case. Expected values have the keys of the command's own
// result.

struct Heading {
  std::string name;
  std::string_view flags{};
  bool certified = false;  ///< the case also carries a genuine certificate
};

inline constexpr bool kCertified = true;

Json bridge_case(const Heading& heading, const BridgeProblem& problem);

/// A problem of more than eight states gets the divergences alone.
Json imf_case(const Heading& heading, const BridgeProblem& problem, std::size_t iterations,
              bool with_transitions = false);

Json distance_case(const Heading& heading, const DistanceProblem& problem);

struct SomcotSettings {
  std::uint64_t rounds = 40;
  std::uint64_t batch = 1;
  std::string_view steps = "theorem";
};

/// The case lists its samples, and expects the estimates of the true iterates on them.
Json somcot_case(const Heading& heading, const DistanceProblem& problem, const SomcotSettings& run);

}  // namespace couplet::vectors
