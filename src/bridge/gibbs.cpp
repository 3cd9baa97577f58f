#include "src/bridge/gibbs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "src/base/errors.hpp"
#include "src/base/execution.hpp"
#include "src/base/instructions.hpp"
#include "src/bridge/squared_distances.hpp"
#include "src/numeric/kernels/elementary.hpp"
#include "src/numeric/kernels/float128.hpp"

namespace couplet::optimum {
namespace {

struct SignedCost {
  Float128 size;
  bool is_negative = false;
};

/// The entries of a cost, exactly or in 128 bits, by the fastest way that its form allows.
class CostEntries {
 public:
  /// Of a short entry: two truncations and two products.
  static constexpr double kError = 2 * (PositiveMatrix::kTruncation + Float128::kProductError);
  static constexpr double kRoughError = 0x1.01p75;

  /// The short entries are multiplied by `factor`.
  explicit CostEntries(const CostMatrix& cost, Float128 factor = Float128::of(1UL)) : cost_(cost), unit_(factor) {
    if (const auto* points = std::get_if<PointClouds>(&cost.form)) {
      unit_ = unit_ * Float128::of(fraction(1, distances_.emplace(*points).denominator()));
    } else if (std::holds_alternative<Matrix<double>>(cost.form)) {
      for (const Float128& power : powers_of_ten()) decades_.push_back(power * factor);
    }
  }

  [[nodiscard]] double nanoseconds_per_row() const {
    return static_cast<double>(cost_.columns() * (10 + (distances_ ? distances_->dimension() : 0)));
  }

  [[nodiscard]] Rational exact(std::size_t i, std::size_t j) const {
    if (!distances_) return cost_(i, j);
    Integer total;
    distances_->numerator(i, j, total);
    return fraction(total, distances_->denominator());
  }

  /// With `roughly` and a factor of 1, a normal double may stand for its decimal, which adds kRoughError.
  [[nodiscard]] std::vector<SignedCost> row(std::size_t i, bool roughly = false) const {
    std::vector<SignedCost> entries(cost_.columns());
    if (const auto* doubles = std::get_if<Matrix<double>>(&cost_.form)) {
      with_avx2_if_present([&] { convert(doubles->row(i), roughly, &decades_[kMostDecades], entries.data()); });
    } else if (const auto* listed = std::get_if<Matrix<Rational>>(&cost_.form)) {
      for (std::size_t j = 0; j < entries.size(); ++j)
        entries[j] = {Float128::of((*listed)(i, j)) * unit_, (*listed)(i, j).sign() < 0};
    } else {
      Integer total;
      for (std::size_t j = 0; j < entries.size(); ++j) {
        distances_.value().numerator(i, j, total);
        entries[j].size = Float128::of(total) * unit_;
      }
    }
    return entries;
  }

 private:
  static constexpr int kMostDecades = 345;

  static void convert(std::span<const double> row, bool roughly, const Float128* powers, SignedCost* entries) {
    for (std::size_t j = 0; j < row.size(); ++j) {
      const double x = row[j];
      if (roughly && std::isnormal(x)) {
        const auto bits = std::bit_cast<std::uint64_t>(std::abs(x));
        entries[j] = {{joined(bits << 11 | 1UL << 63, 0), static_cast<Bits>(bits >> 52) - 1022}, x < 0};
      } else {
        const auto [digits, exponent] = shortest_decimal_of(x);
        entries[j] = {Float128::of(digits) * powers[exponent], x < 0};
      }
    }
  }

  static const std::vector<Float128>& powers_of_ten() {
    static const std::vector<Float128> powers = [] {
      std::vector<Float128> table(2 * kMostDecades + 1);
      Rational value = 1;
      for (int k = 0; k <= kMostDecades; ++k, value *= 10) {
        table[kMostDecades + k] = Float128::of(value);
        table[kMostDecades - k] = Float128::of(Rational(1 / value));
      }
      return table;
    }();
    return powers;
  }

  const CostMatrix& cost_;
  std::optional<SquaredDistances> distances_;
  Float128 unit_;                  ///< the factor, over the denominator of squared distances
  std::vector<Float128> decades_;  ///< the factor times powers of ten, for doubles
};

/// The exponent C/(ε ln 2) has the errors of a short entry, and of the rate: its enclosure and a truncation.
constexpr double kErrorPerDecay = CostEntries::kError + 4 + 1;

PositiveMatrix short_kernel(const GibbsKernel& gibbs, double decay) {
  const CostMatrix& cost = gibbs.cost;
  constexpr Bits kRateBits = 192;
  const Float128 rate = Float128::of(lower_bound(Interval(1 / gibbs.epsilon, kRateBits) / log(Interval(2, kRateBits))));
  const CostEntries exponents(cost, rate);
  const PowersOfTwo& power_of_two = PowersOfTwo::tables();
  PositiveMatrix kernel(cost.rows(), cost.columns(), Float128::kBits);
  parallel_for(kernel.rows(), exponents.nanoseconds_per_row(), [&](std::size_t i) {
    const ShortRow row(kernel, i);
    const std::vector<SignedCost> entries = exponents.row(i);
    with_avx2_if_present([&] {
      std::size_t j = 0;
      for (const ShortRow out = row; const auto& [size, is_negative] : entries)
        out.set(j++, power_of_two(size, !is_negative));
    });
    for (std::size_t j = 0; j < cost.forbidden.columns(); ++j) {
      if (cost.forbids(i, j)) row.set(j, {});
    }
  });
  kernel.set_error(PowersOfTwo::kError + kErrorPerDecay * decay);
  return kernel;
}

PositiveMatrix long_kernel(const GibbsKernel& gibbs, Bits whole_bits, Bits precision) {
  const CostMatrix& cost = gibbs.cost;
  PositiveMatrix kernel(cost.rows(), cost.columns(), precision);
  const std::size_t m = kernel.columns();
  const CostEntries costs(cost);
  std::vector<double> errors(kernel.rows());
  parallel_for(kernel.rows(), 4 * static_cast<double>(m) * static_cast<double>(precision), [&](std::size_t i) {
    const auto finite = [&](std::size_t, std::size_t j) { return cost.forbids(i, j) ? 0 : costs.exact(i, j); };
    const PositiveMatrix row = exponentials(tabulate(1, m, finite), -1 / gibbs.epsilon, whole_bits, precision);
    for (std::size_t j = 0; j < m; ++j) {
      if (!cost.forbids(i, j)) kernel.copy_centre(i * m + j, row, j);
    }
    errors[i] = row.error();
  });
  kernel.set_error(std::ranges::max(errors));
  return kernel;
}

/// A sum of m terms in fixed point, with ⌈log2 m⌉ bits above the largest so far. Each term, and the sum before it, is
/// cut by less than a unit, which is below 4m · 2^−128 of the largest.
struct ShortSum {
  Float128 total{0, kNoExponent};

  void add(Float128 term, Bits headroom) {
    if (term.exponent + headroom > total.exponent && term.mantissa != 0) [[unlikely]]
      total = {total.fraction_of(term.exponent + headroom), term.exponent + headroom};
    total.mantissa += term.fraction_of(total.exponent);
  }

  void store(PositiveMatrix& sums, std::size_t entry) const {
    const std::array limbs{low_limb(total.mantissa), high_limb(total.mantissa)};
    sums.set_centre(entry, limbs.data(), 2, total.exponent - Float128::kBits);
  }
};

/// The sum of the positive terms of a row, and that of the negative.
std::pair<ShortSum, ShortSum> short_sums(std::span<const SignedCost> costs, ShortRow<const PositiveMatrix> p) {
  const Bits headroom = bits_to_count(costs.size());
  ShortSum positive;
  ShortSum negative;
  for (std::size_t j = 0; j < costs.size(); ++j) {
    const Float128 term = costs[j].size * p[j];
    if (costs[j].is_negative) {
      negative.add(term, headroom);
    } else {
      positive.add(term, headroom);
    }
  }
  return {positive, negative};
}

}  // namespace

Rational largest_decay(const GibbsKernel& gibbs) {
  Rational largest;
  if (const auto* points = std::get_if<PointClouds>(&gibbs.cost.form)) {
    const Matrix<Rational> x = transposed(points->x);
    const Matrix<Rational> y = transposed(points->y);
    for (std::size_t k = 0; k < x.rows(); ++k) {
      const auto [least_x, most_x] = std::ranges::minmax_element(x.row(k));
      const auto [least_y, most_y] = std::ranges::minmax_element(y.row(k));
      largest += power(std::max(*most_x - *least_y, *most_y - *least_x), 2);
    }
  } else if (const auto* doubles = std::get_if<Matrix<double>>(&gibbs.cost.form)) {
    // Doubles of one sign are in the order of their bits.
    std::uint64_t most = 0;
    for (const double x : doubles->entries()) most = std::max(most, std::bit_cast<std::uint64_t>(x) << 1);
    largest = as_written(std::bit_cast<double>(most >> 1));
  } else {
    const auto [least, most] = std::ranges::minmax_element(std::get<Matrix<Rational>>(gibbs.cost.form).entries());
    largest = std::max(abs(*least), abs(*most));
  }
  return largest / gibbs.epsilon;
}

PositiveMatrix gibbs_kernel(const GibbsKernel& gibbs, Bits precision) {
  const Integer decay = ceiling_of(largest_decay(gibbs));
  if (decay > kLargestDecay) {
    throw LimitError(fmt::format("the kernel has an entry exp(x) with |x| above {:g}, a fixed limit; raise epsilon",
                                 static_cast<double>(kLargestDecay)));
  }
  const Bits whole_bits = bit_length(decay);
  const bool is_short = precision > GMP_NUMB_BITS && precision + whole_bits <= Float128::kBits;
  return is_short ? short_kernel(gibbs, decay.convert_to<double>()) : long_kernel(gibbs, whole_bits, precision + 2);
}

Interval mean_cost(const PositiveMatrix& p, const CostMatrix& cost) {
  const std::size_t n = p.rows();
  const std::size_t m = p.columns();
  const CostEntries costs(cost);
  const double summing_error = 16 * static_cast<double>(m) * static_cast<double>(m);
  const double error = error_when_read_at(p, Float128::kBits);
  if (p.limbs() < 2 || error < 16 * (summing_error + CostEntries::kError + Float128::kProductError)) {
    std::vector<Interval> rows(n);
    parallel_for(n, 500 * static_cast<double>(m), [&](std::size_t i) {
      for (std::size_t j = 0; j < m; ++j) {
        if (!p.is_zero(i * m + j)) rows[i] += p(i, j) * Interval(costs.exact(i, j), p.precision());
      }
    });
    return std::accumulate(rows.begin(), rows.end(), Interval());
  }
  const bool roughly = error > 8 * CostEntries::kRoughError;
  PositiveMatrix sums(2, n, Float128::kBits);
  parallel_for(n, costs.nanoseconds_per_row(), [&](std::size_t i) {
    const std::vector<SignedCost> row = costs.row(i, roughly);
    const auto [positive, negative] = with_avx2_if_present([&] { return short_sums(row, {p, i}); });
    positive.store(sums, i);
    negative.store(sums, n + i);
  });
  sums.set_error(error + CostEntries::kError + Float128::kProductError + summing_error +
                 (roughly ? CostEntries::kRoughError : 0));
  const PositiveMatrix totals = row_sums(sums);
  return totals(0, 0) - totals(1, 0);
}

}  // namespace couplet::optimum
