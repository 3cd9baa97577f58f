// The spaces of small trials in which the search looks. They know the constraints of the problems, and nothing of any
// claim or constant.
#pragma once

#include <cstdint>
#include <vector>

#include "proofs-check/search/trial.hpp"
#include "src/base/random.hpp"
#include "src/numeric/rational.hpp"

namespace couplet {

/// The coordinates in which the search moves. A gene is a binary logarithm held in a short float, so doubling all genes
/// squares every small probability, and a few steps reach a corner that is 10^−30 wide.
struct Genome {
  struct Choice {
    std::size_t value = 0;
    std::size_t options = 1;
  };

  std::uint64_t plan = 0;  ///< seeds the sizes, which no mutation changes
  std::vector<double> genes{};
  std::vector<Choice> choices{};

  /// A guess at the bits that all its weights need.
  [[nodiscard]] double length() const;
};

/// Hands a genome's genes and choices, in order, to a function that builds a trial. How many it asks for must depend
/// on the sizes alone. Those that the genome lacks are drawn from its plan and added, so an empty one is a random
/// start.
class GeneReader {
 public:
  explicit GeneReader(Genome& genome);

  std::size_t size(std::initializer_list<std::size_t> sizes);
  std::size_t choice(std::size_t options);
  /// About 2^gene, exactly: 1 for the gene 0.
  Rational weight();
  /// Strictly between 0 and 1: weight/(1 + weight).
  Rational proportion();
  /// A positive law.
  std::vector<Rational> law(std::size_t states);

 private:
  Genome& genome_;
  Random sizes_;
  Random fresh_;
  long spread_;  ///< fresh genes are whole numbers of at most this size
  std::size_t next_gene_ = 0;
  std::size_t next_choice_ = 0;
};

/// One random step, of any length from a nudge to a leap. No gene goes beyond ±depth, or closer to 0 than 2^−depth.
Genome mutated(Genome genome, double depth, Random& random);

/// Genomes of less length, boldest first.
std::vector<Genome> simpler_genomes(const Genome& genome);

using Space = Trial (*)(GeneReader&);

/// Any steps and marginals on two or three states, with η between μ ⊗ ν and a vertex of the couplings.
Trial imf_space(GeneReader& genes);
/// Two small chains and a point_near_feasible.
Trial point_space(GeneReader& genes);
/// A few rounds on two small chains, with any constant step sizes.
Trial run_space(GeneReader& genes);

// Problems alone, for users' claims.

/// Those of imf_space.
Trial markov_space(GeneReader& genes);
/// Any marginals on two or three states each, and a kernel or a cost.
Trial bridge_space(GeneReader& genes);
/// Two chains that start at 0. Half of the time they have the same states, and the cost is 1 on a mismatch.
Trial distance_space(GeneReader& genes);

/// The occupancy of a coupling, moved by one step of any length. Each kind of step keeps some of the constraints
/// exactly: both chains' occupancies, the coupling of the kernels, the flow, or only the mass.
somcot::Point point_near_feasible(const DistanceProblem& problem, GeneReader& genes);

}  // namespace couplet
