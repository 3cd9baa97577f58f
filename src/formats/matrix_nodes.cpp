#include "src/formats/matrix_nodes.hpp"

#include <fmt/format.h>

#include <bit>
#include <filesystem>

#include "src/base/arithmetic_scope.hpp"
#include "src/base/execution.hpp"
#include "src/formats/files.hpp"

namespace couplet {
namespace {

constexpr double kNanosecondsPerPrintedCell = 1500;
constexpr double kBytesPerPrintedCell = 300;
constexpr std::size_t kDoublesPerPiece = 1 << 16;

class ListedEnclosures final : public EnclosureGrid {
 public:
  ListedEnclosures(Matrix<Real> entries, int digits)
      : EnclosureGrid(entries.rows(), entries.columns(), digits), entries_(std::move(entries)) {}

  [[nodiscard]] Real entry(std::size_t i, std::size_t j) const override { return entries_(i, j); }

 private:
  Matrix<Real> entries_;
};

struct MatrixFile {
  std::string path;
  std::shared_ptr<const EnclosureGrid> grid;
};

void name_matrices(Json& node, const std::string& stem, std::vector<MatrixFile>& files) {
  if (auto grid = node.grid()) {
    files.push_back({stem + "npy", std::move(grid)});
    node = files.back().path;
  } else if (Json::Object* members = node.members()) {
    for (auto& [key, member] : *members) name_matrices(member, stem + key + '.', files);
  } else if (Json::Array* elements = node.array()) {
    for (std::size_t k = 0; k < elements->size(); ++k)
      name_matrices((*elements)[k], fmt::format("{}{}.", stem, k), files);
  }
}

/// In version 1 of the format, with a header padded to 128 bytes. Fresh memory for all of it would cost more than the
/// rounding does, so it goes in pieces.
void write_npy(const EnclosureGrid& grid, const Write& write) {
  using namespace std::string_view_literals;
  const std::string header =
      fmt::format("{{'descr': '{}f8', 'fortran_order': False, 'shape': (2, {}, {}), }}",
                  std::endian::native == std::endian::big ? '>' : '<', grid.rows(), grid.columns());
  write(fmt::format("{}{:117}\n", "\x93NUMPY\x01\x00\x76\x00"sv, header));
  const std::size_t height = std::min(1 + kDoublesPerPiece / grid.columns(), 2 * grid.rows());
  std::vector<double> piece;
  for (std::size_t first = 0; first < 2 * grid.rows(); first += height) {
    piece.resize(std::min(height, 2 * grid.rows() - first) * grid.columns());
    grid.round_rows(first, piece);
    write({reinterpret_cast<const char*>(piece.data()), piece.size() * sizeof(double)});
  }
}

}  // namespace

Json EnclosureGrid::row(std::size_t i) const {
  const ArithmeticScope arithmetic;
  return json_array(columns_, [&](std::size_t j) { return cell(i, j); });
}

const Json::Array& EnclosureGrid::nodes() const {
  std::call_once(made_, [&] {
    const ExecutionScope printing(uninterruptible());
    require_within(Limit::memory_bytes, kBytesPerPrintedCell * static_cast<double>(rows_ * columns_),
                   "spelling out a matrix");
    nodes_.resize(rows_);
    parallel_for(rows_, kNanosecondsPerPrintedCell * static_cast<double>(columns_),
                 [&](std::size_t i) { nodes_[i] = row(i); });
  });
  return nodes_;
}

void EnclosureGrid::round_row(std::size_t i, mpfr_rnd_t side, std::span<double> ends) const {
  for (std::size_t j = 0; j < columns(); ++j) {
    const Interval x = entry(i, j).enclosure(64);
    ends[j] = mpfr_get_d(side == MPFR_RNDD ? x.lo() : x.hi(), side);
  }
}

void EnclosureGrid::round_rows(std::size_t first, std::span<double> ends) const {
  const ArithmeticScope arithmetic;
  const ExecutionScope writing(uninterruptible());
  parallel_for(ends.size() / columns(), 2 * static_cast<double>(columns()), [&](std::size_t k) {
    round_row((first + k) % rows(), first + k < rows() ? MPFR_RNDD : MPFR_RNDU, ends.subspan(k * columns(), columns()));
  });
}

void move_matrices_to_files(Json& result, const std::string& folder) {
  std::vector<MatrixFile> files;
  name_matrices(result, (std::filesystem::path(folder) / "").string(), files);
  for (const MatrixFile& file : files) require_writable(file.path);
  for (const MatrixFile& file : files) write_file(file.path, [&](const Write& write) { write_npy(*file.grid, write); });
}

Json enclosure_rows(std::size_t rows, std::size_t columns, int digits,
                    const std::function<Real(std::size_t, std::size_t)>& entry) {
  const ExecutionScope printing(uninterruptible());
  Matrix<Real> entries(rows, columns);
  parallel_for(rows, 200 * static_cast<double>(columns), [&](std::size_t i) {
    for (std::size_t j = 0; j < columns; ++j) entries(i, j) = entry(i, j);
  });
  return {std::make_shared<const ListedEnclosures>(std::move(entries), digits)};
}

}  // namespace couplet
