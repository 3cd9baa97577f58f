// NumPy's format, versions 1 to 3. A float is widened to a double and read as its shortest round-trip decimal.
#pragma once

#include "src/formats/number_array.hpp"

namespace couplet::formats {

class NpyFile {
 public:
  explicit NpyFile(const NamedFile& file);
  NpyFile(const NpyFile&) = delete;
  NpyFile& operator=(const NpyFile&) = delete;

  [[nodiscard]] const Shape& shape() const { return shape_; }
  /// As an EntryText.
  std::string_view text(std::size_t i, std::size_t j, std::string& scratch) const;
  [[nodiscard]] NumberArray read(const Wanted& wanted) const;

 private:
  [[nodiscard]] std::uint64_t bits(std::size_t i, std::size_t j) const;

  std::string name_;
  std::string bytes_;
  std::string_view elements_;
  char kind_ = 0;  ///< f, i, u or b
  std::size_t element_bytes_ = 0;
  bool big_endian_ = false;
  bool fortran_order_ = false;
  Shape shape_;
  std::size_t columns_ = 1;  ///< the elements for each value of the first index
};

}  // namespace couplet::formats
