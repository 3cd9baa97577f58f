// All entries of a PositiveMatrix share one error, so the least centre, with that error, encloses the least entry.
#include "src/numeric/kernels/extremes.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "src/numeric/kernels/limb_kernels.hpp"

namespace couplet {
namespace {

bool centre_is_less(const PositiveMatrix& a, std::size_t entry, std::size_t other) {
  if (a.is_zero(entry) || a.is_zero(other)) return !a.is_zero(other);
  if (a.exponent(entry) != a.exponent(other)) return a.exponent(entry) < a.exponent(other);
  return mpn_cmp(a.mantissa(entry), a.mantissa(other), static_cast<mp_size_t>(a.limbs())) < 0;
}

bool same_centre(const PositiveMatrix& a, std::size_t entry, std::size_t other) {
  return a.exponent(entry) == a.exponent(other) &&
         mpn_cmp(a.mantissa(entry), a.mantissa(other), static_cast<mp_size_t>(a.limbs())) == 0;
}

/// log2 of each centre, to within 2^−22 + 2^−52 of its size: the series 2 atanh z, whose tail at |z| ≤ 1/3 is below
/// that.
std::vector<double> rough_logarithms(const PositiveMatrix& a) {
  std::vector<double> keys(a.size(), -HUGE_VAL);
  parallel_for(a.rows(), 4 * static_cast<double>(a.columns()), [&](std::size_t i) {
    for (std::size_t entry = i * a.columns(); entry < (i + 1) * a.columns(); ++entry) {
      if (a.is_zero(entry)) continue;
      const double fraction = static_cast<double>(static_cast<long>(*a.top_limbs(entry, 1) >> 11U)) * 0x1p-53;
      const double z = (fraction - 1) / (fraction + 1);
      const double y = z * z;
      const double series = 1 + y * (1. / 3 + y * (1. / 5 + y * (1. / 7 + y * (1. / 9 + y * (1. / 11 + y / 13)))));
      keys[entry] = static_cast<double>(a.exponent(entry)) + 2 * std::numbers::log2e * z * series;
    }
  });
  return keys;
}

/// A term whose rough logarithm exceeds another's by more than this is certainly the larger.
double certain_gap(const std::vector<double>& a, const std::vector<double>& b) {
  double largest = 0;
  for (const std::vector<double>* keys : {&a, &b}) {
    for (const double key : *keys) largest = std::isinf(key) ? largest : std::max(largest, std::abs(key));
  }
  return 0x1p-19 + 0x1p-46 * largest;
}

/// Rough logarithms rule out most terms, and only the others are multiplied out.
class LeastProduct {
 public:
  LeastProduct(const PositiveMatrix& a, const PositiveMatrix& b)
      : a_(a),
        b_(b),
        a_keys_(rough_logarithms(a)),
        b_keys_(rough_logarithms(b)),
        least_in_column_(b.columns(), HUGE_VAL),
        gap_(certain_gap(a_keys_, b_keys_)) {
    for (std::size_t k = 0; k < b.rows(); ++k) {
      for (std::size_t j = 0; j < b.columns(); ++j) {
        least_in_column_[j] = std::min(least_in_column_[j], b_keys_[k * b.columns() + j]);
      }
    }
  }

  void compute_row(std::size_t i, PositiveMatrix& result) const {
    const std::size_t inner = a_.columns();
    const auto in_a = [&](std::size_t k) { return i * inner + k; };
    std::vector<std::size_t> order(inner);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t k) { return a_keys_[in_a(k)]; });
    PositiveMatrix least_and_next(1, 2, result.precision());
    std::vector<mp_limb_t> product(2 * result.limbs());
    for (std::size_t j = 0; j < result.columns(); ++j) {
      const auto in_b = [&](std::size_t k) { return k * b_.columns() + j; };
      const auto key = [&](std::size_t k) { return a_keys_[in_a(k)] + b_keys_[in_b(k)]; };
      // The search ends where a's entries are too large even for the least of b's.
      double threshold = HUGE_VAL;
      auto end = order.begin();
      for (; end != order.end() && a_keys_[in_a(*end)] + least_in_column_[j] <= threshold; ++end) {
        threshold = std::min(threshold, key(*end) + gap_);
        if (std::isinf(threshold)) break;
      }
      if (std::isinf(threshold)) continue;
      std::size_t last = inner;
      for (const std::size_t k : std::span(order.begin(), end)) {
        if (key(k) > threshold) continue;
        // Structured references tie in nearly every term.
        if (last != inner && same_centre(a_, in_a(k), in_a(last)) && same_centre(b_, in_b(k), in_b(last))) continue;
        multiply(in_a(k), in_b(k), product, least_and_next);
        if (last == inner || centre_is_less(least_and_next, 1, 0)) least_and_next.copy_centre(0, least_and_next, 1);
        last = k;
      }
      result.copy_centre(i * result.columns() + j, least_and_next, 0);
    }
  }

 private:
  void multiply(std::size_t in_a, std::size_t in_b, std::vector<mp_limb_t>& product, PositiveMatrix& out) const {
    const std::size_t limbs = out.limbs();
    multiply_limbs(product.data(), a_.top_limbs(in_a, limbs), b_.top_limbs(in_b, limbs), limbs);
    out.set_centre(1, product.data(), product.size(), a_.exponent(in_a) + b_.exponent(in_b) - 2 * out.precision());
  }

  const PositiveMatrix& a_;
  const PositiveMatrix& b_;
  std::vector<double> a_keys_;
  std::vector<double> b_keys_;
  std::vector<double> least_in_column_;
  double gap_;
};

}  // namespace

PositiveMatrix min_times(const PositiveMatrix& a, const PositiveMatrix& b) {
  PositiveMatrix result(a.rows(), b.columns(), std::min(a.precision(), b.precision()));
  const LeastProduct least(a, b);
  parallel_for(a.rows(), static_cast<double>(b.columns() * (100 + a.columns())),
               [&](std::size_t i) { least.compute_row(i, result); });
  result.set_error(error_of_factors(a, b, result.precision()) + PositiveMatrix::kTruncation);
  return result;
}

RationalMatrix min_times(const RationalMatrix& a, const RationalMatrix& b) {
  return tabulate(a.rows(), b.columns(), [&](std::size_t i, std::size_t j) {
    throw_if_interrupted();
    Rational least = a(i, 0) * b(0, j);
    for (std::size_t k = 1; k < a.columns(); ++k) least = std::min(least, a(i, k) * b(k, j));
    return least;
  });
}

PositiveMatrix row_minima(const PositiveMatrix& a) {
  PositiveMatrix result(a.rows(), 1, a.precision());
  for (std::size_t i = 0; i < a.rows(); ++i) {
    std::size_t least = i * a.columns();
    for (std::size_t entry = least + 1; entry < (i + 1) * a.columns(); ++entry) {
      if (centre_is_less(a, entry, least)) least = entry;
    }
    result.copy_centre(i, a, least);
  }
  result.set_error(a.error());
  return result;
}

RationalMatrix row_minima(const RationalMatrix& a) {
  return tabulate(a.rows(), 1, [&](std::size_t i, std::size_t) { return *std::ranges::min_element(a.row(i)); });
}

Interval smallest_positive_entry(const PositiveMatrix& a) {
  std::size_t least = 0;
  for (std::size_t entry = 1; entry < a.size(); ++entry) {
    if (!a.is_zero(entry) && (a.is_zero(least) || centre_is_less(a, entry, least))) least = entry;
  }
  return a(least / a.columns(), least % a.columns());
}

std::size_t least_agreeing_entry(const PositiveMatrix& a, const PositiveMatrix& b) {
  std::size_t worst = 0;
  unrolled(std::min(a.limbs(), b.limbs()), [&](std::size_t limbs) {
    std::vector<mp_limb_t> x(limbs);
    std::vector<mp_limb_t> y(limbs);
    Bits longest_difference = -1;
    for (std::size_t entry = 0; entry < a.size(); ++entry) {
      if (a.is_zero(entry) != b.is_zero(entry)) {
        worst = entry;
        return;
      }
      if (a.is_zero(entry)) continue;
      const Bits top = std::max(a.exponent(entry), b.exponent(entry));
      shift_limbs(x.data(), limbs, a.top_limbs(entry, limbs), limbs, top - a.exponent(entry));
      shift_limbs(y.data(), limbs, b.top_limbs(entry, limbs), limbs, top - b.exponent(entry));
      negate_limbs(x.data(), limbs, -subtract_limbs(x.data(), y.data(), limbs));
      const Bits length = length_of(x.data(), limbs);
      if (length > longest_difference) worst = entry;
      longest_difference = std::max(longest_difference, length);
    }
  });
  return worst;
}

Bits agreeing_bits(const PositiveMatrix& a, const PositiveMatrix& b) {
  const std::size_t entry = least_agreeing_entry(a, b);
  const Interval x = a.centre(entry / a.columns(), entry % a.columns());
  const Interval y = b.centre(entry / a.columns(), entry % a.columns());
  const auto all = static_cast<double>(std::min(a.precision(), b.precision()));
  return static_cast<Bits>(std::min(all, approximate_log2(max(x, y)) - approximate_log2(x - y)));
}

std::size_t least_agreeing_entry(const RationalMatrix& a, const RationalMatrix& b) {
  std::size_t worst = 0;
  Rational largest;
  for (std::size_t entry = 0; entry < a.entries().size(); ++entry) {
    const Rational& x = a.entries()[entry];
    const Rational& y = b.entries()[entry];
    if (x == y || abs(x - y) <= largest * std::max(x, y)) continue;
    largest = abs(x - y) / std::max(x, y);
    worst = entry;
  }
  return worst;
}

}  // namespace couplet
