#include "src/somcot/doubles.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <limits>
#include <thread>
#include <utility>

#include "src/base/execution.hpp"

namespace couplet::somcot {
namespace {

// In units of the expected mass, ln A lies in [−80, 385], and ln B and ln C in [−465, 0]. Raising one to its lower end
// changes an entry by less than e^−80. C carries a factor 2^450, which keeps every product of the three normal.
constexpr double kNegligible = -80;
constexpr double kLargestLogarithm = 385;
constexpr double kLeastLogarithm = kNegligible - kLargestLogarithm;
constexpr int kMassExponent = 450;
/// A mass further than this many bits from what was expected is computed again.
constexpr int kMassSurprise = 16;
/// Rounds that waited are summed times this, which keeps their small entries normal. Divided by a mass it lies in
/// (2^−15, 2^18].
constexpr double kSettlingUnit = 0x1p452;

constexpr std::size_t kEntriesPerChunk = std::size_t{1} << 18U;
constexpr std::size_t kMostChunks = 16;
constexpr double kNanosecondsPerEntry = 0.15;
constexpr double kLowest = std::numeric_limits<double>::lowest();

/// An entry of μ · mass from its logarithm, in units of the expected mass.
template <class Block>
Block entry_of(const Block& logarithm) {
  return shifted_exp<kMassExponent>(min(max(logarithm, kNegligible), kLargestLogarithm));
}

}  // namespace

template <Instructions Set>
Doubles<Set>::Doubles(const PairGrid& shape, bool keeps_factors)
    : shape_(shape),
      factors_(shape, keeps_factors ? kMostRoundsWaiting : 1),
      moved_{std::vector<double>(shape.states[kX]), std::vector<double>(shape.states[kY])},
      is_factored_(factors_.steps.rows()),
      arrivals_(
          std::bit_floor(std::clamp<std::size_t>(shape.pairs() * shape.pairs() / kEntriesPerChunk, 1, kMostChunks)),
          factors_.steps.rows()) {}

/// Calls visit(x′, y′, ln A + ln B + ln C) in block b.
template <Instructions Set>
template <class Visit>
void Doubles<Set>::for_each_entry(const Tables<Block>& logs, std::size_t b, const Visit& visit) const {
  const auto [n, m] = shape_.states;
  for (std::size_t x = 0; x < n; ++x) {
    for (std::size_t y = 0; y < m; ++y)
      visit(x, y, logs.step[kX](b, x) + logs.step[kY](b, y) + at(logs.pair, x * m + y));
  }
}

/// Calls body(chunk, its first block, the block after its last).
template <Instructions Set>
template <class Body>
void Doubles<Set>::for_each_chunk(const Body& body) const {
  const std::size_t chunks = arrivals_.rows();
  const auto run = [&](std::size_t chunk) {
    const std::size_t blocks = is_factored_.size();
    vectorised([&] { body(chunk, blocks * chunk / chunks, blocks * (chunk + 1) / chunks); });
  };
  if (chunks == 1) return run(0);
  // The caller takes chunks from the front and its helpers from the back, so that each finds them in its own cache.
  std::size_t front = 0;
  std::atomic<std::size_t> back = chunks;
  const auto pairs = static_cast<double>(shape_.pairs());
  parallel_for(chunks, kNanosecondsPerEntry * pairs * pairs / static_cast<double>(chunks),
               [&, caller = std::this_thread::get_id()](std::size_t) {
                 run(std::this_thread::get_id() == caller ? front++ : --back);
               });
}

/// Moves the largest ln C of each row to A, and then that of each column to B.
template <Instructions Set>
void Doubles<Set>::factor_arrivals(const Matrix<Block>& logs) {
  const auto [n, m] = shape_.states;
  const double* log_c = &at(logs, 0);
  double* c = numbers_of(factors_.pair.row(waiting_));
  std::ranges::fill(moved_[kY], kLowest);
  for (std::size_t x = 0; x < n; ++x) {
    double largest = kLowest;
    for (std::size_t y = 0; y < m; ++y) largest = std::max(largest, log_c[x * m + y]);
    moved_[kX][x] = largest;
    for (std::size_t y = 0; y < m; ++y) moved_[kY][y] = std::max(moved_[kY][y], log_c[x * m + y] - largest);
  }
  for (std::size_t x = 0; x < n; ++x) {
    for (std::size_t y = 0; y < m; ++y) c[x * m + y] = log_c[x * m + y] - moved_[kX][x] - moved_[kY][y];
  }
  for (Block& block : factors_.pair.row(waiting_))
    block = shifted_exp<kMassExponent>(min(max(block, kLeastLogarithm), 0.0));
}

/// Moves the largest ln B of each pair to A. False if that puts A out of range.
template <Instructions Set>
bool Doubles<Set>::factor_block(const Tables<Block>& logs, std::size_t b) {
  const auto move_in = [&](std::size_t side) {
    const std::span<const Block> own = logs.step[side].row(b);
    Block* factor = factors_.step(side, b, waiting_).data();
    const double* moved = moved_[side].data();
    Block largest = kLowest;
    for (std::size_t next = 0; next < own.size(); ++next) {
      const Block sum = own[next] + moved[next];
      factor[next] = sum;
      largest = max(largest, sum);
    }
    return largest;
  };
  const Block largest_b = move_in(kY);
  const Block to_a = largest_b - log_mass_;
  if (lane_max(move_in(kX) + to_a) > kLargestLogarithm) return false;
  // The exponentials leave time to fetch the next block's place, which a waiting round has not touched for long.
  const std::size_t ahead = b + 1 < is_factored_.size() ? factors_.steps.columns() : 0;
  for (Block& a : factors_.step(kX, b, waiting_)) {
    __builtin_prefetch(&a + ahead, 1);
    a = shifted_exp(max(a + to_a, kNegligible));
  }
  for (Block& entry : factors_.step(kY, b, waiting_)) {
    __builtin_prefetch(&entry + ahead, 1);
    entry = shifted_exp(max(entry - largest_b, kLeastLogarithm));
  }
  return true;
}

// A block that is not factored has A = 0, so the products pass it over.
template <Instructions Set>
void Doubles<Set>::sweep_all(const Tables<Block>& logs, bool may_factor, ScaledMarginals<Block>& marginals,
                             const BlockUpdate& update) {
  for_each_chunk([&](std::size_t chunk, std::size_t first, std::size_t end) {
    for (const Block& c : factors_.pair.row(waiting_)) __builtin_prefetch(&c, 0, 2);  // another thread may have made it
    for (std::size_t b = first; b < end; ++b) {
      if (update) update(b);
      const bool fits = may_factor && factor_block(logs, b);
      // A write would take the flags from the other threads' caches.
      if (fits != (is_factored_[b] != 0)) is_factored_[b] = static_cast<char>(fits);
      if (fits) continue;
      for (const std::size_t side : kSides) std::ranges::fill(factors_.step(side, b, waiting_), 0);
    }
    double* arrivals = numbers_of(arrivals_.row(chunk));
    sweep(factors_, waiting_, first, end, marginals, arrivals);
    for (std::size_t b = first; b < end; ++b) {
      if (is_factored_[b] != 0) continue;
      for_each_entry(logs, b, [&](std::size_t x, std::size_t y, const Block& logarithm) {
        const Block entry = entry_of(logarithm - log_mass_);
        marginals.step[kX](b, x) += entry;
        marginals.step[kY](b, y) += entry;
        arrivals[x * shape_.states[kY] + y] += lane_sum(entry);
      });
      for (const Block& row : marginals.step[kX].row(b)) marginals.state(b, 0) += row;
    }
  });
  vectorised([&] { sum_up(arrivals_, marginals); });
}

template <Instructions Set>
double Doubles<Set>::largest_logarithm(const Tables<Block>& logs) const {
  Block largest = kLowest;
  vectorised([&] {
    for (std::size_t b = 0; b < is_factored_.size(); ++b) {
      for_each_entry(logs, b,
                     [&](std::size_t, std::size_t, const Block& logarithm) { largest = max(largest, logarithm); });
    }
  });
  return lane_max(largest);
}

template <Instructions Set>
void Doubles<Set>::evaluate(const Tables<Block>& logs, ScaledMarginals<Block>& marginals, const BlockUpdate& update) {
  const auto surprise = [&] {
    return std::isnormal(marginals.mass) ? std::ilogb(marginals.mass) - kMassExponent : 999;
  };
  // The mass that came in is the last round's, or 0 before the first, whose logarithms are 0.
  log_mass_ = marginals.mass == 0 ? std::bit_width(shape_.pairs() * shape_.pairs()) * std::numbers::ln2
                                  : log_mass_ + surprise() * std::numbers::ln2;
  vectorised([&] { factor_arrivals(logs.pair); });
  sweep_all(logs, true, marginals, update);
  if (std::abs(surprise()) <= kMassSurprise) return;
  log_mass_ = largest_logarithm(logs);  // now the largest entry is exactly 2^450, whatever the step did
  sweep_all(logs, false, marginals, {});
}

template <Instructions Set>
void Doubles<Set>::add_law(const Tables<Block>& logs, double mass, Matrix<Block>& totals) {
  const double scale = 1 / mass;
  for (Block& c : factors_.pair.row(waiting_)) c = c * (scale * kSettlingUnit);
  if (++waiting_ == kMostRoundsWaiting || !is_factored()) settle(totals);
  if (is_factored()) return;
  for_each_chunk([&](std::size_t, std::size_t first, std::size_t end) {
    for (std::size_t b = first; b < end; ++b) {
      if (is_factored_[b] != 0) continue;
      for_each_entry(logs, b, [&](std::size_t x, std::size_t y, const Block& logarithm) {
        totals(b, x * shape_.states[kY] + y) += entry_of(logarithm - log_mass_) * scale;
      });
    }
  });
}

// Each sum starts from its total, so the totals do not depend on how the rounds are grouped.
template <Instructions Set>
void Doubles<Set>::settle(Matrix<Block>& totals) {
  const std::size_t rounds = std::exchange(waiting_, 0);
  if (rounds == 0) return;
  const std::size_t n = shape_.states[kX];
  const std::size_t m = shape_.states[kY];
  using ByRound = std::array<double, kMostRoundsWaiting>;
  std::vector<ByRound> scaled(n * m);
  for (std::size_t k = 0; k < rounds; ++k) {
    for (std::size_t next = 0; next < n * m; ++next) scaled[next][k] = numbers_of(factors_.pair.row(k))[next];
  }
  for_each_chunk([&](std::size_t, std::size_t first, std::size_t end) {
    for (std::size_t b = first; b < end; ++b) {
      const std::span<const Block> next_steps = factors_.steps.row(std::min(b + 1, end - 1));
      const Block* steps = factors_.steps.row(b).data();
      const ByRound* c = scaled.data();
      Block* total = totals.row(b).data();
      const std::size_t last = (end - b) * n * m - 1;
      const auto term = [=](std::size_t y, std::size_t x, std::size_t k) {
        const Block* round = steps + k * (n + m);
        const ByRound* row = c + x * m;
        const Block law = round[x] * (round + n)[y] * row[y][k];
        return k == 0 ? total[x * m + y] * kSettlingUnit + law : law;
      };
      // What comes next is fetched meanwhile.
      const auto store = [=](std::size_t y, std::size_t x, const Block& sum) {
        total[x * m + y] = sum * (1 / kSettlingUnit);
        __builtin_prefetch(total + std::min((x + 4) * m + y, last));
        __builtin_prefetch(&next_steps[std::min(x * m + y, next_steps.size() - 1)], 0, 2);
      };
      sum_in_tiles<5, kStrips<Block>>(m, n, rounds, term, store);
    }
  });
}

template class Doubles<Instructions::portable>;
template class Doubles<Instructions::avx2>;
template class Doubles<Instructions::avx512>;

}  // namespace couplet::somcot
