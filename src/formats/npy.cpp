// The format is that of numpy.lib.format: a magic string, a version, the length of a header, the header as a Python
// dictionary, and the elements.
#include "src/formats/npy.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <numeric>

#include "src/base/limits.hpp"

namespace couplet::formats {
namespace {

[[noreturn]] void refuse_npy(std::string_view file, std::string_view cause) {
  refuse(file, "{}; write it again with numpy.save", cause);
}

std::uint64_t unsigned_value(std::string_view bytes, bool big_endian) {
  std::uint64_t value = 0;
  for (std::size_t k = 0; k < bytes.size(); ++k) {
    value = value << 8 | static_cast<unsigned char>(bytes[big_endian ? k : bytes.size() - 1 - k]);
  }
  return value;
}

/// The header from the value of `key` on.
std::string_view value_of(std::string_view header, std::string_view key, std::string_view file) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) refuse_npy(file, fmt::format("its header lacks '{}'", key));
  return trim(header.substr(colon + 1));
}

Shape read_shape(std::string_view tuple, std::string_view file) {
  constexpr std::size_t kMostAxes = 64;
  const std::size_t end = tuple.find(')');
  if (!tuple.starts_with('(') || end == std::string_view::npos) refuse_npy(file, "its shape is damaged");
  std::string lengths(tuple.substr(1, end - 1));
  std::ranges::replace(lengths, ',', ' ');
  Shape shape;
  for (const std::string_view word : words_of(lengths)) {
    const std::optional<std::size_t> length = whole_number(word);
    if (!length || shape.size() == kMostAxes) refuse_npy(file, "its shape is damaged");
    shape.push_back(*length);
  }
  return shape;
}

double float_value(std::uint64_t bits, std::size_t bytes) {
  return bytes == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
}

}  // namespace

NpyFile::NpyFile(const NamedFile& file) : name_(file.name), bytes_(read_file(file.path)), elements_(bytes_) {
  constexpr std::string_view kMagic = "\x93NUMPY";
  if (!elements_.starts_with(kMagic) || elements_.size() < 12 || elements_[6] < 1 || elements_[6] > 3) {
    refuse_npy(name_, "it does not start as a .npy file does");
  }
  const std::size_t start = elements_[6] == 1 ? 10 : 12;
  const std::size_t length = unsigned_value(elements_.substr(8, start - 8), false);
  if (length > elements_.size() - start) refuse_npy(name_, "its header is cut short");
  const std::string_view header = elements_.substr(start, length);
  elements_.remove_prefix(start + length);

  const std::string_view quoted = value_of(header, "descr", name_);
  const std::string_view type = quoted.empty() ? "" : quoted.substr(1, quoted.find_first_of("'\"", 1) - 1);
  constexpr std::array kTypes{"f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "b1"};
  if (type.find_first_of("<>|") != 0 || std::ranges::count(kTypes, type.substr(1)) == 0) {
    refuse(name_, "its elements have the type {}; convert them to float64, float32 or integers", quote(type));
  }
  const std::string_view order = value_of(header, "fortran_order", name_);
  if (!order.starts_with("True") && !order.starts_with("False")) refuse_npy(name_, "its order is damaged");
  kind_ = type[1];
  element_bytes_ = type[2] - '0';
  big_endian_ = type[0] == '>';
  fortran_order_ = order.starts_with("True");
  shape_ = read_shape(value_of(header, "shape", name_), name_);

  if (std::ranges::count(shape(), 0) > 0) refuse(name_, "it holds no numbers; give at least one");
  const double elements = std::accumulate(shape().begin(), shape().end(), 1.0, std::multiplies());
  if (elements * static_cast<double>(element_bytes_) != static_cast<double>(elements_.size())) {
    refuse_npy(name_, fmt::format("its header announces {}, but {} bytes follow", describe(shape()), elements_.size()));
  }
  columns_ = shape().empty() ? 1 : static_cast<std::size_t>(elements) / shape()[0];
}

std::uint64_t NpyFile::bits(std::size_t i, std::size_t j) const {
  std::size_t index = i * columns_ + j;
  if (fortran_order_ && !shape_.empty()) {  // The first index runs fastest.
    index = 0;
    for (std::size_t axis = shape_.size() - 1; axis > 0; j /= shape_[axis--])
      index = index * shape_[axis] + j % shape_[axis];
    index = index * shape_[0] + i;
  }
  return unsigned_value(elements_.substr(index * element_bytes_, element_bytes_), big_endian_);
}

std::string_view NpyFile::text(std::size_t i, std::size_t j, std::string& scratch) const {
  const std::uint64_t element = bits(i, j);
  const std::size_t unused_bits = 64 - 8 * element_bytes_;
  scratch.resize(32);
  const auto print = [&](auto value, auto... format) {
    return std::string_view(scratch.data(),
                            std::to_chars(scratch.data(), scratch.data() + scratch.size(), value, format...).ptr);
  };
  if (element == 0) return "0";
  if (kind_ == 'i') return print(static_cast<std::int64_t>(element << unused_bits) >> unused_bits);
  if (kind_ != 'f') return print(element);
  // Only in scientific notation are the digits of a large double the fewest possible, as Python's are.
  return print(float_value(element, element_bytes_), std::chars_format::scientific);
}

NumberArray NpyFile::read(const Wanted& wanted) const {
  NumberArray array{.place = name_, .shape = shape()};
  if (wanted.accepts.doubles && kind_ == 'f' && shape().size() == 2) {
    require_within(Limit::memory_bytes, 3 * static_cast<double>(elements_.size()), name_);
    Matrix<double> doubles(shape()[0], columns_);
    if (element_bytes_ == sizeof(double) && !fortran_order_ &&
        big_endian_ == (std::endian::native == std::endian::big)) {
      std::memcpy(doubles.entries().data(), elements_.data(), elements_.size());
    } else {
      for (std::size_t i = 0; i < doubles.rows(); ++i) {
        for (std::size_t j = 0; j < columns_; ++j) doubles(i, j) = float_value(bits(i, j), element_bytes_);
      }
    }
    const auto is_accepted = [&](double x) { return std::isfinite(x) || (wanted.accepts.infinity && x > 0); };
    if (std::ranges::all_of(doubles.entries(), is_accepted)) {
      array.doubles = std::move(doubles);
      return array;
    }
  }
  read_entries(
      array, wanted, [&](std::size_t i, std::size_t j, std::string& scratch) { return text(i, j, scratch); },
      [&](std::size_t i, std::size_t j) { return fmt::format("{}: entry {}", name_, subscripts(shape(), i, j)); });
  return array;
}

}  // namespace couplet::formats
