// G is a sum of terms in (s, x′), in (s, y′) and in (x′, y′), so every iterate is μ ∝ A(s,x′) B(s,y′) C(x′,y′). A round
// needs only three marginals of μ. They are the products A ⊙ (B Cᵀ), B ⊙ (A C) and C ⊙ (Aᵀ B), three matrix products.
//
// Tables are stored in blocks of consecutive pairs s: eight doubles as Lanes, or one Interval. Row b of a
// Matrix<Block> belongs to block b.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <type_traits>
#include <utility>

#include "src/numeric/interval.hpp"
#include "src/numeric/matrix.hpp"
#include "src/somcot/lanes.hpp"
#include "src/somcot/point.hpp"

namespace couplet::somcot {

template <class Block>
using NumberIn = std::conditional_t<std::is_same_v<Block, Interval>, Interval, double>;

template <class Block>
inline constexpr std::size_t kPairsIn = sizeof(Block) / sizeof(NumberIn<Block>);  // NOLINT(bugprone-sizeof-expression)

template <class Block>
constexpr std::size_t blocks_for(std::size_t pairs) {
  return (pairs + kPairsIn<Block> - 1) / kPairsIn<Block>;
}

/// The number for the pair s in a column of a table.
template <class Block>
const NumberIn<Block>& at(const Matrix<Block>& table, std::size_t s, std::size_t column = 0) {
  return reinterpret_cast<const NumberIn<Block>*>(&table(s / kPairsIn<Block>, column))[s % kPairsIn<Block>];
}
template <class Block>
NumberIn<Block>& at(Matrix<Block>& table, std::size_t s, std::size_t column = 0) {
  return reinterpret_cast<NumberIn<Block>*>(&table(s / kPairsIn<Block>, column))[s % kPairsIn<Block>];
}

/// A number for each (s, x′), each (s, y′) and each pair.
template <class Block>
struct Tables {
  explicit Tables(const PairGrid& shape)
      : step{Matrix<Block>(blocks_for<Block>(shape.pairs()), shape.states[kX]),
             Matrix<Block>(blocks_for<Block>(shape.pairs()), shape.states[kY])},
        pair(blocks_for<Block>(shape.pairs()), 1) {}

  BySide<Matrix<Block>> step;
  Matrix<Block> pair;
};

/// Marginals of μ · mass: Σ_{y′} and Σ_{x′} in `step`, Σ_s in `pair`, and Σ_{s′} in `state`.
template <class Block>
struct ScaledMarginals : Tables<Block> {
  explicit ScaledMarginals(const PairGrid& shape) : Tables<Block>(shape), state(this->pair) {}

  Matrix<Block> state;
  NumberIn<Block> mass{};
};

/// A, B and C of several rounds. Those of one block lie together.
template <class Block>
struct Factors {
  /// An odd length keeps the rows from competing for one place in the cache.
  Factors(const PairGrid& sizes, std::size_t rounds)
      : shape(sizes),
        steps(blocks_for<Block>(shape.pairs()), rounds * (shape.states[kX] + shape.states[kY]) | 1U),
        pair(rounds, steps.rows()) {}

  /// A or B in one block.
  std::span<Block> step(std::size_t side, std::size_t b, std::size_t round) {
    const auto [n, m] = shape.states;
    return steps.row(b).subspan(round * (n + m) + (side == kX ? 0 : n), shape.states[side]);
  }

  PairGrid shape;
  Matrix<Block> steps;
  Matrix<Block> pair;  ///< C, in a row for each round
};

/// The numbers in a row of blocks.
template <class Block>
NumberIn<Block>* numbers_of(std::span<Block> blocks) {
  return reinterpret_cast<NumberIn<Block>*>(blocks.data());
}

/// Brings the logarithms of A and B in one block up to date. An evaluation calls it just before it reads them, so that
/// a round passes through memory once. It may be called for several blocks at a time.
using BlockUpdate = std::function<void(std::size_t b)>;

/// How many strips of five sums fill the vector registers.
template <class Block>
inline constexpr std::size_t kStrips = 1;
template <>
inline constexpr std::size_t kStrips<Lanes<Instructions::avx512>> = 4;

/// Sums whose terms are added in order, in tiles that stay in registers meanwhile.
template <class Term, class Store>
struct Sums {
  std::size_t rows;
  std::size_t columns;
  std::size_t terms;  ///< at least 1
  Term term;          ///< term(i, j, k)
  Store store;        ///< store(i, j, the sum over k)

  /// All of them from the column j on, in tiles of up to this size.
  template <std::size_t Rows, std::size_t Columns>
  void compute(std::size_t j = 0) const {
    for (; j + Columns <= columns; j += Columns) strip<Rows, Columns>(0, j);
    if constexpr (Columns > 1) compute<Rows, Columns / 2>(j);
  }

 private:
  template <std::size_t Rows, std::size_t Columns>
  void strip(std::size_t i, std::size_t j) const {
    for (; i + Rows <= rows; i += Rows) tile<Columns>(i, j, std::make_index_sequence<Rows * Columns>());
    if constexpr (Rows > 1) strip<Rows / 2, Columns>(i, j);
  }

  template <std::size_t Columns, std::size_t... Place>
  void tile(std::size_t i, std::size_t j, std::index_sequence<Place...> /*places*/) const {
    std::array<decltype(term(i, j, 0)), sizeof...(Place)> sums = {term(i + Place / Columns, j + Place % Columns, 0)...};
    for (std::size_t k = 1; k < terms; ++k) ((sums[Place] += term(i + Place / Columns, j + Place % Columns, k)), ...);
    (store(i + Place / Columns, j + Place % Columns, sums[Place]), ...);
  }
};

template <std::size_t Rows, std::size_t Columns, class Term, class Store>
void sum_in_tiles(std::size_t rows, std::size_t columns, std::size_t terms, Term term, Store store) {
  Sums<Term, Store>{rows, columns, terms, term, store}.template compute<Rows, Columns>();
}

inline const Interval& lane_sum(const Interval& x) { return x; }

/// Writes the marginals in `step` and `state` of the blocks from `first` up to `end`, and their part of those in `pair`
/// to `arrivals`.
template <class Block>
void sweep(Factors<Block>& factors, std::size_t round, std::size_t first, std::size_t end,
           ScaledMarginals<Block>& marginals, NumberIn<Block>* arrivals) {
  const std::size_t n = factors.shape.states[kX];
  const std::size_t m = factors.shape.states[kY];
  const std::size_t stride = factors.steps.columns();
  const Block* a = factors.step(kX, first, round).data();
  const Block* b = factors.step(kY, first, round).data();
  const NumberIn<Block>* c = numbers_of(factors.pair.row(round));
  Block* of_x = marginals.step[kX].row(first).data();
  Block* of_y = marginals.step[kY].row(first).data();
  using Index = std::size_t;
  sum_in_tiles<5, kStrips<Block>>(
      n, end - first, m, [=](Index x, Index s, Index y) { return b[s * stride + y] * c[x * m + y]; },
      [=](Index x, Index s, const Block& sum) { of_x[s * n + x] = a[s * stride + x] * sum; });
  sum_in_tiles<5, kStrips<Block>>(
      m, end - first, n, [=](Index y, Index s, Index x) { return a[s * stride + x] * c[x * m + y]; },
      [=](Index y, Index s, const Block& sum) { of_y[s * m + y] = b[s * stride + y] * sum; });
  sum_in_tiles<kStrips<Block>, 5>(
      n, m, end - first, [=](Index x, Index y, Index s) { return a[s * stride + x] * b[s * stride + y]; },
      [=](Index x, Index y, const Block& sum) { arrivals[x * m + y] = c[x * m + y] * lane_sum(sum); });
  Block* state = marginals.state.row(first).data();
  sum_in_tiles<5, 1>(
      end - first, 1, n, [=](Index s, Index, Index x) { return of_x[s * n + x]; },
      [=](Index s, Index, const Block& sum) { state[s] = sum; });
}

/// Completes the marginals after the sweeps of all chunks of blocks, whose arrivals have a row each.
template <class Block>
void sum_up(const Matrix<Block>& arrivals, ScaledMarginals<Block>& marginals) {
  Block mass{};
  for (std::size_t b = 0; b < arrivals.columns(); ++b) {
    Block arrival = arrivals(0, b);
    for (std::size_t chunk = 1; chunk < arrivals.rows(); ++chunk) arrival += arrivals(chunk, b);
    marginals.pair(b, 0) = arrival;
    mass += marginals.state(b, 0);
  }
  marginals.mass = lane_sum(mass);
}

}  // namespace couplet::somcot
