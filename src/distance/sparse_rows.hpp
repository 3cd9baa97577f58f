// A square sparse matrix, stored by rows.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "src/transport/sparse_law.hpp"

namespace couplet::bicausal {

/// Row i has the entries from offsets[i] up to offsets[i + 1], in distinct columns wherever the weight is not 0.
template <class Weight>
struct SparseRows {
  std::vector<std::size_t> offsets{0};
  std::vector<std::uint32_t> columns{};
  std::vector<Weight> weights{};

  [[nodiscard]] std::size_t size() const { return offsets.size() - 1; }

  /// Row i's part of an array that has an element for each entry.
  template <class Array>
  [[nodiscard]] auto part(Array& entries, std::size_t i) const {
    return std::span(entries).subspan(offsets[i], offsets[i + 1] - offsets[i]);
  }
};

/// These rows, with weight(mass) for each mass.
template <class Convert>
auto in_floats(const std::vector<SparseLaw>& laws, Convert weight) {
  SparseRows<decltype(weight(Rational()))> rows;
  for (const SparseLaw& law : laws) {
    for (const Atom& atom : law) {
      rows.columns.push_back(static_cast<std::uint32_t>(atom.state));
      rows.weights.push_back(weight(atom.mass));
    }
    rows.offsets.push_back(rows.weights.size());
  }
  return rows;
}

}  // namespace couplet::bicausal
