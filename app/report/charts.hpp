// Charts as inline SVG. Values come as base-10 logarithms, so those far outside a double's range can be drawn.
// A chart with nothing to draw is an empty string.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "app/report/table.hpp"
#include "src/formats/matrix_nodes.hpp"
#include "src/numeric/matrix.hpp"

namespace couplet::app {

struct Series {
  struct Point {
    double x;  ///< its logarithm
    double y;  ///< likewise; on a logarithmic scale, a point where that is not finite is left out
  };

  std::string name;
  bool is_bound = false;  ///< drawn dashed
  std::vector<Point> points{};
};

/// Series that would lie on the same pixels are drawn as one, with all their names.
struct LineChart {
  struct Axis {
    std::string title;
    bool is_linear = false;
  };

  std::string title;
  std::string caption;
  Axis x;
  Axis y;
  std::vector<Series> series{};

  /// Adds a point, if there is a value, to the series of this name, which is made when first met.
  void plot(const std::string& name, bool is_bound, const Json& count, const Json* value);
};

std::string draw(const LineChart& chart);

/// A matrix of enclosures ≥ 0. A large one is drawn in blocks, and only their largest entries are kept.
struct HeatMap {
  static constexpr std::size_t kMostBlocks = 64;

  struct Axis {
    std::string title;
    std::size_t count;
    StateNames name;

    [[nodiscard]] std::size_t blocks() const { return std::min(count, kMostBlocks); }
    [[nodiscard]] std::size_t block_of(std::size_t state) const { return state * blocks() / count; }
  };
  /// Its least and greatest logarithms, and the first entry that has the latter.
  struct Block {
    double least = HUGE_VAL;
    double greatest = -HUGE_VAL;
    std::size_t row = 0;
    std::size_t column = 0;
    Json value{};
  };

  std::string title;
  Axis rows;
  Axis columns;
  Matrix<Block> blocks = Matrix<Block>(rows.blocks(), columns.blocks());

  void add(std::size_t row, std::size_t column, const Json& value);
};

/// It reads the matrix entry by entry, and never spells it out.
HeatMap matrix_map(std::string title, const EnclosureGrid& matrix, HeatMap::Axis rows, HeatMap::Axis columns);

/// Maps that are to be compared, on one key, which says what `quantity` the colours stand for.
std::string draw(const std::vector<HeatMap>& maps, std::string_view quantity);

// Pieces of HTML and SVG.

/// Of every drawing, and about that of a character in it. A phone shows it at nearly this size.
inline constexpr double kFigureWidth = 400;
inline constexpr double kCharacterWidth = 7.5;

/// Text that stays text inside an element or a quoted attribute.
std::string escaped(std::string_view text);

/// A drawing. The title is escaped; the caption is HTML, where long text can wrap.
std::string figure(std::string_view title, double height, std::string_view svg, std::string_view caption);

/// `anchor` is start, middle or end.
std::string svg_text(double x, double y, std::string_view anchor, std::string_view text);

std::string svg_rectangle(double x, double y, double width, double height, std::string_view colour,
                          std::string_view on_hover = {});

std::string svg_grid_line(double x1, double y1, double x2, double y2);

/// An axis over values that are given by their base-10 logarithms, so that those far outside a double's range fit.
class Scale {
 public:
  /// It holds all the values, of which one is finite, and runs over whole powers of ten, or from 0 if it is linear.
  /// Ticks of a linear scale are at least 10^`least_log_step` apart, which for counts is 1.
  Scale(std::vector<double> logarithms, bool is_linear, double least_log_step = -HUGE_VAL);

  struct Tick {
    double place;
    std::string label;
  };

  /// From 0 to 1. What is 0 or negative is at 0.
  [[nodiscard]] double place(double logarithm) const;
  /// At round values, no more than `most`.
  [[nodiscard]] std::vector<Tick> ticks(double most) const;

 private:
  bool is_linear_;
  double log_unit_ = 0;  ///< of a linear scale, on which the largest value is at most 100 units
  double low_ = 0;
  double span_ = 1;
};

/// The width of the longest label.
double label_width(const std::vector<Scale::Tick>& ticks);

}  // namespace couplet::app
