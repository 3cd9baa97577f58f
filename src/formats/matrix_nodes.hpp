// Matrices in a JSON tree that stay numbers, as a million nodes would cost far more than solving does.
#pragma once

#include <mutex>
#include <span>

#include "src/formats/json.hpp"

namespace couplet {

class EnclosureGrid {
 public:
  EnclosureGrid(std::size_t rows, std::size_t columns, int digits) : rows_(rows), columns_(columns), digits_(digits) {}
  EnclosureGrid(const EnclosureGrid&) = delete;
  EnclosureGrid& operator=(const EnclosureGrid&) = delete;
  virtual ~EnclosureGrid() = default;

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  /// It may be called from several threads.
  [[nodiscard]] virtual Real entry(std::size_t i, std::size_t j) const = 0;
  [[nodiscard]] Json cell(std::size_t i, std::size_t j) const { return print_outward(entry(i, j), digits_); }
  [[nodiscard]] Json row(std::size_t i) const;
  /// All the rows, which are made once.
  [[nodiscard]] const Json::Array& nodes() const;
  /// The lower ends of the entries of row i as doubles with MPFR_RNDD, or the upper with MPFR_RNDU.
  virtual void round_row(std::size_t i, mpfr_rnd_t side, std::span<double> ends) const;
  /// Fills `ends` with whole rows, from number `first` on, of the lower ends stacked on the upper ends.
  void round_rows(std::size_t first, std::span<double> ends) const;

 private:
  std::size_t rows_;
  std::size_t columns_;
  int digits_;
  mutable std::once_flag made_;
  mutable Json::Array nodes_;
};

/// Writes each matrix of a result to FOLDER/KEY.npy, and puts that name in its place. A matrix inside another member
/// has a key such as iterates.3.coupling. No file is written unless all can be.
void move_matrices_to_files(Json& result, const std::string& folder);

}  // namespace couplet
