// States of one chain that have the same costs, and the same probability of entering each class, are at the same
// distance from everything. So each known chain is replaced by its coarsest such quotient.
#pragma once

#include <optional>
#include <vector>

#include "src/distance/problem.hpp"

namespace couplet::bicausal {

/// Classes are numbered in the order of their least states.
struct Partition {
  std::vector<std::uint32_t> class_of;
  std::vector<std::uint32_t> least;  ///< the state that represents each class

  [[nodiscard]] bool merges() const { return least.size() < class_of.size(); }
  /// Each state's representative, or nothing if no states merge.
  [[nodiscard]] std::vector<std::uint32_t> representatives() const;
};

/// A logged chain keeps its states: its true kernel need not lump as its frequencies do.
class Lumping {
 public:
  /// It keeps a reference to the problem.
  explicit Lumping(const DistanceProblem& problem);

  [[nodiscard]] bool merges() const { return quotient_.has_value(); }
  /// The problem whose states are the classes.
  [[nodiscard]] const DistanceProblem& quotient() const { return quotient_ ? *quotient_ : problem_; }
  [[nodiscard]] const Partition& x() const { return x_; }
  [[nodiscard]] const Partition& y() const { return y_; }
  /// The pair of states that represents a pair of classes.
  [[nodiscard]] StatePair states_of(StatePair classes) const { return {x_.least[classes.x], y_.least[classes.y]}; }

 private:
  const DistanceProblem& problem_;
  Partition x_;
  Partition y_;
  std::optional<DistanceProblem> quotient_;
};

}  // namespace couplet::bicausal
