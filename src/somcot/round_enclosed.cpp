// r(μ) in fixed point. The kernel is a true kernel near τ; its occupancy is guessed in floats, and certified by
// ‖ν − mass‖₁ ≤ ‖residual‖₁ / h. Every error is counted in units of the last place.
#include <algorithm>
#include <numeric>
#include <utility>

#include "src/base/fresh_memory.hpp"
#include "src/distance/corrector.hpp"
#include "src/somcot/rounded_kernel.hpp"
#include "src/somcot/rounding.hpp"

namespace couplet::somcot {
namespace {

constexpr std::size_t kChunksOfPairs = 8;

template <class Fractions>
class EnclosedRounding {
 public:
  using Number = typename Fractions::Number;

  EnclosedRounding(const Instance& instance, const JointTable& mu, const JointMarginals& marginals, Fractions fractions)
      : instance_(instance),
        fractions_(fractions),
        kernel_(instance, mu, marginals, fractions),
        pairs_(instance.shape().pairs()),
        cells_(instance.cells()),
        mass_(pairs_) {
    const Integer residual = solve();
    const Rational unit = times_power_of_two(1, -fractions.bits);
    const Rational error = (residual + Integer(kUnitsLostInRounding) * pairs_) * unit / instance.h();
    std::vector<Rational> mass;
    for (const Integer& entry : mass_) mass.push_back(entry * unit);
    Rational highest_cost;
    for (const std::size_t s : instance.reached()) highest_cost = std::max(highest_cost, instance.cost()[s]);
    const Bits precision = fractions.bits + 8;
    result = {
        nonnegative_within(distance_to(mu, marginals) * unit, error + (10 * cells_ + 4 * pairs_) * unit, precision),
        nonnegative_within(instance.cost_of(mass), error * highest_cost, precision)};
  }

  Rounding result;

 private:
  /// Calls body(chunk, s) for every pair.
  template <class Body>
  void for_each_pair(const Body& body) const {
    parallel_for(kChunksOfPairs, 5 * instance_.cells() / kChunksOfPairs, [&](std::size_t chunk) {
      for (std::size_t s = chunk; s < pairs_; s += kChunksOfPairs) body(chunk, s);
    });
  }

  /// τ(s′) ↦ mass(s) τ(s′).
  [[nodiscard]] auto flow_from(std::size_t s) const {
    return fractions_.times(Fractions::of_integer(mass_[s]), fractions_.one());
  }

  /// h·1{start} + γ τᵀ mass − mass. It is off by less than 2 for each cell and 1 for each pair and for the start.
  [[nodiscard]] std::vector<Integer> residual() const {
    Matrix<Number> arrivals(kChunksOfPairs, pairs_);
    for_each_pair([&](std::size_t chunk, std::size_t s) {
      if (mass_[s].is_zero()) return;
      Number* sums = arrivals.row(chunk).data();
      kernel_.for_each_step(s,
                            [sums, flow = flow_from(s)](std::size_t next, const Number& p) { sums[next] += flow(p); });
    });
    std::vector<Integer> left(pairs_);
    for (std::size_t s = 0; s < pairs_; ++s) {
      for (std::size_t chunk = 0; chunk < kChunksOfPairs; ++chunk) left[s] += Fractions::integer(arrivals(chunk, s));
      left[s] = floor_of(instance_.discount() * left[s]) - mass_[s];
    }
    left[instance_.start()] += bicausal::fixed_point(instance_.h(), fractions_.bits);
    return left;
  }

  [[nodiscard]] bicausal::SparseRows<double> arrivals_in_doubles() const {
    // First how many entries each chunk has in each row, and then where the next of them goes.
    Matrix<std::size_t> places(kChunksOfPairs, pairs_);
    for_each_pair([&](std::size_t chunk, std::size_t s) {
      kernel_.for_each_step(s, [counts = places.row(chunk)](std::size_t next, const Number&) { ++counts[next]; });
    });
    bicausal::SparseRows<double> rows;
    for (std::size_t next = 0, end = 0; next < pairs_; ++next) {
      for (std::size_t chunk = 0; chunk < kChunksOfPairs; ++chunk) end += std::exchange(places(chunk, next), end);
      rows.offsets.push_back(end);
    }
    resize_in_fresh_memory(rows.columns, rows.offsets.back());
    resize_in_fresh_memory(rows.weights, rows.offsets.back());
    for_each_pair([&](std::size_t chunk, std::size_t s) {
      kernel_.for_each_step(s, [&](std::size_t next, const Number& p) {
        const std::size_t place = places(chunk, next)++;
        rows.columns[place] = static_cast<std::uint32_t>(s);
        rows.weights[place] = fractions_.approximate(p);
      });
    });
    return rows;
  }

  [[nodiscard]] std::vector<SparseLaw> exact_arrivals() const {
    std::vector<SparseLaw> rows(pairs_);
    for (std::size_t s = 0; s < pairs_; ++s) {
      kernel_.for_each_step(s, [&](std::size_t next, const Number& p) {
        rows[next].push_back({s, times_power_of_two(Fractions::integer(p), -fractions_.bits)});
      });
    }
    return rows;
  }

  /// Keeps the masses from 0 to 1, and their sum below 2, so that no arrival overflows.
  void correct(bicausal::Corrector& corrector, std::vector<Integer> left, Bits gain) {
    for (Integer& entry : left) entry <<= corrector.guard();
    std::vector<Integer> change(pairs_);
    const Bits rescaled = corrector.correct(change, left, gain).rescaled;
    const Integer one = Fractions::integer(fractions_.one());
    Integer room = 2 * one - 1;
    for (const std::size_t s : instance_.reached()) {
      bicausal::shift(change[s], -rescaled);
      mass_[s] = std::clamp<Integer>(mass_[s] + change[s], 0, std::min(one, room));
      room -= mass_[s];
    }
  }

  /// Refines the masses until their residual is noise, or stops falling. Returns a bound on its ℓ1 norm.
  Integer solve() {
    const Bits amplification = bicausal::horizon_bits(instance_.discount()) + bit_length(Integer(pairs_));
    const bicausal::SparseRows<double> arrivals = arrivals_in_doubles();
    bicausal::Corrector corrector({instance_.discount(), arrivals, [this] { return exact_arrivals(); }, amplification});
    const Integer noise = 2 * cells_ + pairs_ + 1;
    for (Integer before = -1;;) {
      std::vector<Integer> left = residual();
      Integer size;
      for (const Integer& entry : left) size += abs(entry);
      if (size <= 4 * noise || (before >= 0 && 2 * size > before)) return size + noise;
      correct(corrector, std::move(left), bit_length(size) - bit_length(noise) + bit_length(Integer(pairs_)));
      before = size;
    }
  }

  /// ‖μ − mass ⊙ τ‖₁: on the cells, and then the rest of μ. It is off by 10 for each cell and 4 for each pair.
  [[nodiscard]] Integer distance_to(const JointTable& mu, const JointMarginals& marginals) const {
    const auto share = fractions_.over(mu.denominator);
    std::vector<Integer> totals(kChunksOfPairs);
    for_each_pair([&](std::size_t chunk, std::size_t s) {
      Number on_cells{};
      Number rest = share(bicausal::numerator_over(marginals.state[s], mu.denominator));
      kernel_.for_each_step(s, [&, flow = flow_from(s)](std::size_t next, const Number& p) {
        const Number given = share(mu.weights(s, next));
        const Number rounded = flow(p);
        on_cells += std::max(given, rounded) - std::min(given, rounded);
        rest -= given;
      });
      totals[chunk] += Fractions::integer(on_cells + rest);
    });
    return std::reduce(totals.begin(), totals.end());
  }

  const Instance& instance_;
  Fractions fractions_;
  RoundedKernel<Fractions> kernel_;
  std::size_t pairs_;
  Integer cells_;
  std::vector<Integer> mass_;
};

}  // namespace

double bytes_to_round(const Instance& instance, Bits bits) {
  // The kernel, its transpose in doubles, and as much again for the solver.
  const double each =
      bits <= ShortFractions::kMostBits ? ShortFractions::bytes_each() : LongFractions{bits}.bytes_each();
  return instance.cells() * (each + 26);
}

Rounding round_enclosed(const Instance& instance, const JointTable& mu, const JointMarginals& marginals, Bits bits) {
  if (bits <= ShortFractions::kMostBits && sum(marginals.state) <= 1) {
    return EnclosedRounding(instance, mu, marginals, ShortFractions(bits)).result;
  }
  return EnclosedRounding(instance, mu, marginals, LongFractions{bits}).result;
}

}  // namespace couplet::somcot
