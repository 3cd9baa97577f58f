#include "src/formats/number_array.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include "src/base/execution.hpp"

namespace couplet::formats {
namespace {

constexpr double kNanosecondsPerEntry = 150;

/// The rows and the columns of the matrix that holds an array.
std::array<std::size_t, 2> stored_size(const Shape& shape) {
  if (shape.empty()) return {1, 1};
  return {shape.front(), std::reduce(shape.begin() + 1, shape.end(), 1UL, std::multiplies())};
}

/// Fills `doubles`, unless some entry is no double.
bool read_doubles(NumberArray& array, bool infinity, const EntryText& text) {
  Matrix<double> doubles(array.shape[0], array.shape[1]);
  std::atomic<bool> all = true;
  parallel_for(doubles.rows(), kNanosecondsPerEntry * static_cast<double>(doubles.columns()), [&](std::size_t i) {
    std::string scratch;
    for (std::size_t j = 0; j < doubles.columns() && all; ++j) {
      const std::string_view written = text(i, j, scratch);
      const std::optional<double> x = infinity && non_finite_value(written) > 0 ? HUGE_VAL : as_double(written);
      if (!x) all = false;
      doubles(i, j) = x.value_or(0);
    }
    throw_if_interrupted();
  });
  if (all) array.doubles = std::move(doubles);
  return all;
}

/// Moves each entry (i, j) of the values to target(i, j), in a matrix of the array's shape.
template <class Target>
void scatter(NumberArray& array, const Target& target) {
  const auto [rows, columns] = stored_size(array.shape);
  const auto move = [&]<class T>(Matrix<T>& matrix) {
    if (matrix.columns() == 0) return;
    Matrix<T> moved(rows, columns);
    for (std::size_t i = 0; i < matrix.rows(); ++i) {
      for (std::size_t j = 0; j < matrix.columns(); ++j) {
        const auto [row, column] = target(i, j);
        moved(row, column) = std::move(matrix(i, j));
      }
    }
    matrix = std::move(moved);
  };
  move(array.values);
  move(array.doubles);
}

}  // namespace

std::span<Rational> NumberArray::row(std::size_t i) {
  return positions ? values.entries().subspan(row_starts[i], row_starts[i + 1] - row_starts[i]) : values.row(i);
}

std::size_t NumberArray::column_of(const Rational& value) const {
  const std::size_t k = &value - values.entries().data();
  return positions ? (*positions)[k][1] : k % values.columns();
}

void NumberArray::arrange(const Shape& rows, const Shape& columns) {
  const bool has_grown =
      !positions && values.rows() > 0 && stored_size(shape) != std::array{values.rows(), values.columns()};
  if (!has_grown && std::ranges::is_sorted(rows) && std::ranges::is_sorted(columns)) return;
  scatter(*this, [&](std::size_t i, std::size_t j) {
    return std::pair(rows.empty() ? i : rows[i], columns.empty() ? j : columns[j]);
  });
}

void NumberArray::make_dense() {
  if (!positions) return;
  require_room(shape, place);
  scatter(*this, [&](std::size_t k, std::size_t) { return (*positions)[k]; });
  positions.reset();
}

std::pair<std::size_t, Shape> NumberArray::gaps() const {
  std::size_t missing = shape[0] * shape[1];
  std::size_t first = 0;
  for (const Position& at : positions.value()) {
    if (&at == positions->data() || at != (&at)[-1]) --missing;
    if (at[0] * shape[1] + at[1] == first) ++first;
  }
  return {missing, {first / shape[1], first % shape[1]}};
}

std::string describe(const Shape& shape) {
  if (shape.empty()) return "a single number";
  if (shape.size() == 1) return fmt::format("a vector of {}", shape[0]);
  return fmt::format("a {} {}", fmt::join(shape, " by "), shape.size() == 2 ? "matrix" : "array");
}

std::string subscripts(const Shape& shape, std::size_t i, std::size_t j) {
  std::string inner;
  for (std::size_t axis = shape.size(); axis > 1; j /= shape[--axis]) {
    inner.insert(0, fmt::format("[{}]", j % shape[axis - 1]));
  }
  return shape.empty() ? "" : fmt::format("[{}]{}", i, inner);
}

void require_room(const Shape& shape, std::string_view place) {
  const std::string what = fmt::format("{}: {}", place, describe(shape));
  if (std::ranges::count(shape, 0) > 0) refuse(place, "it holds no numbers; give at least one");
  if (shape.size() >= 2)
    require_within(Limit::states, static_cast<double>(std::min(shape.end()[-2], shape.back())), what);
  require_within(Limit::memory_bytes, std::accumulate(shape.begin(), shape.end(), kBytesPerEntry, std::multiplies()),
                 what);
}

void read_entries(NumberArray& array, const Wanted& wanted, const EntryText& text, const EntryPlace& place) {
  const Accepts& accepts = wanted.accepts;
  const Shape shape = array.positions ? Shape{array.positions->size()} : array.shape;
  if (!array.positions || shape[0] > 0) require_room(shape, array.place);
  if (accepts.doubles && shape.size() == 2 && read_doubles(array, accepts.infinity, text)) return;
  const std::size_t rows = stored_size(shape)[0];
  const std::size_t columns = stored_size(shape)[1];
  array.values = Matrix<Rational>(rows, columns);
  if (accepts.non_finite || accepts.infinity) array.doubles = Matrix<double>(rows, columns);
  const auto read_entry = [&](std::size_t i, std::size_t j, std::string_view written) {
    const double special = array.doubles.rows() > 0 ? non_finite_value(written) : 0;
    if (special > 0 || (special != 0 && accepts.non_finite)) {
      array.doubles(i, j) = special;
    } else {
      array.values(i, j) = read_number(written, [&] { return place(i, j); });
    }
  };
  // Entries with a huge exponent wait until it is known that all of them fit in memory.
  std::vector<double> waiting_bytes(rows);
  const bool shortcut = limit(Limit::literal_digits) >= kShortDecimalDigits;
  const auto read_row = [&](std::size_t i, bool huge) {
    std::string scratch;
    for (std::size_t j = 0; j < columns; ++j) {
      const std::string_view written = text(i, j, scratch);
      if (written == "0" || (shortcut && read_short_decimal(written, array.values(i, j)))) continue;
      const double bytes = expanded_bytes(written);
      if ((bytes > 0) == huge) read_entry(i, j, written);
      waiting_bytes[i] += bytes;
    }
    throw_if_interrupted();
  };
  const double row_cost = kNanosecondsPerEntry * static_cast<double>(columns);
  parallel_for(rows, row_cost, [&](std::size_t i) { read_row(i, false); });
  const double bytes = std::reduce(waiting_bytes.begin(), waiting_bytes.end());
  if (bytes == 0) return;
  require_within(Limit::memory_bytes, bytes, array.place + ": expanding its exponents");
  parallel_for(rows, row_cost, [&](std::size_t i) { read_row(i, true); });
}

void read_list(NumberArray& array, const Wanted& wanted, const EntryText& text, const EntryPlace& place,
               bool add_repeats) {
  std::vector<Position>& positions = array.positions.value();
  std::vector<std::pair<std::uint64_t, std::size_t>> order;  // of each entry, its position in one word, and its k
  order.reserve(positions.size());
  array.row_starts.resize(array.shape[0] + 1);
  for (const auto [i, j] : positions) {
    order.emplace_back(std::uint64_t{i} << 32 | j, order.size());
    ++array.row_starts.at(i + 1);
  }
  std::partial_sum(array.row_starts.begin(), array.row_starts.end(), array.row_starts.begin());
  if (!std::ranges::is_sorted(order))
    std::ranges::stable_sort(order, {}, [](const auto& entry) { return entry.first; });
  for (std::size_t k = 0; k < order.size(); ++k)
    positions[k] = {static_cast<std::uint32_t>(order[k].first >> 32), static_cast<std::uint32_t>(order[k].first)};
  read_entries(
      array, wanted,
      [&](std::size_t k, std::size_t, std::string& scratch) { return text(order[k].second, 0, scratch); },
      [&](std::size_t k, std::size_t) { return place(order[k].second, 0); });
  for (std::size_t k = 1; k < order.size(); ++k) {
    if (positions[k] != positions[k - 1]) continue;
    if (!add_repeats) {
      refuse(place(order[k].second, 0), "this entry is listed twice, first at {}; list it once{}",
             place(order[k - 1].second, 0), wanted.square() ? R"(, or give a log as "observed")" : "");
    }
    array.values(k, 0) += std::exchange(array.values(k - 1, 0), 0);
    require_within(Limit::exact_bits, static_cast<double>(bit_length(array.values(k, 0))), array.place);
  }
}

}  // namespace couplet::formats
