// Passes over a table with an entry for each pair, on all threads.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <vector>

#include "src/base/execution.hpp"
#include "src/transport/integer_law.hpp"

namespace couplet::bicausal {

inline constexpr std::size_t kEntriesPerBatch = 1024;

/// Calls body(begin, end) on batches of 0 … count − 1, which are the same for any number of threads.
template <class Body>
void over_batches(std::size_t count, double nanoseconds_each, const Body& body) {
  parallel_for((count + kEntriesPerBatch - 1) / kEntriesPerBatch, nanoseconds_each * kEntriesPerBatch,
               [&](std::size_t k) { body(k * kEntriesPerBatch, std::min(count, (k + 1) * kEntriesPerBatch)); });
}

/// The least entry and the greatest.
inline std::ranges::minmax_result<Integer> extremes(const std::vector<Integer>& table) {
  std::vector<Integer> candidates(2 * (1 + (table.size() - 1) / kEntriesPerBatch));
  over_batches(table.size(), 10, [&](std::size_t begin, std::size_t end) {
    const Integer* least = &table[begin];
    const Integer* greatest = least;
    for (const Integer& entry : std::span(table).subspan(begin, end - begin)) {
      if (entry < *least) least = &entry;
      if (entry > *greatest) greatest = &entry;
    }
    candidates[2 * begin / kEntriesPerBatch] = *least;
    candidates[2 * begin / kEntriesPerBatch + 1] = *greatest;
  });
  return std::ranges::minmax(candidates);
}

/// x · 2^exponent. A product is far quicker than std::scalbln.
inline double scaled(double x, Bits exponent) {
  if (std::abs(exponent) > 1000) return std::scalbln(x, exponent);
  return x * std::bit_cast<double>(static_cast<std::uint64_t>(1023 + exponent) << 52U);
}

/// x · 2^exponent, with x cut to its leading 53 bits.
inline double to_double(const Integer& x, Bits exponent) {
  long own = 0;
  const double leading = mpz_get_d_2exp(&own, gmp(x));
  return scaled(leading, own + exponent);
}

/// to ← about x · 2^exponent, or 0 if x is not finite.
inline void set_integer(Integer& to, double x, Bits exponent) {
  if (const double whole = scaled(x, exponent); std::abs(whole) < 0x1p62) {
    to = static_cast<std::int64_t>(whole);
    return;
  }
  int own = 0;
  to = std::isfinite(x) ? static_cast<std::int64_t>(std::frexp(x, &own) * 0x1p53) : 0;
  shift(to, exponent + own - 53);
}

}  // namespace couplet::bicausal
