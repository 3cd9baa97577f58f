// A law over one denominator, so that transport between two of them is a problem in integers.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "src/transport/sparse_law.hpp"

namespace couplet::bicausal {

/// In place of the number of a state, a pair or a node.
inline constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();

/// Its numerators sum to its denominator.
struct IntegerLaw : Fractions {
  explicit IntegerLaw(const SparseLaw& law);

  [[nodiscard]] std::size_t size() const { return states.size(); }

  std::vector<std::uint32_t> states;
  Bits bits;                                     ///< of the denominator
  std::vector<std::int64_t> machine_numerators;  ///< if the denominator fits a machine integer
};

/// x · common, for a multiple `common` of the denominator of x.
Integer numerator_over(const Rational& x, const Integer& common);

/// x ← ⌊x · 2^exponent⌋.
void shift(Integer& x, Bits exponent);

/// ⌊x · 2^exponent⌋.
Integer fixed_point(const Rational& x, Bits exponent);

/// A guess at p/q that neither overflows nor underflows on the way.
double approximate_ratio(const Integer& p, const Integer& q);

}  // namespace couplet::bicausal
