#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/report/charts.hpp"

namespace couplet::app {
namespace {

constexpr double kPlotRight = kFigureWidth - 28;
constexpr double kPlotTop = 28;
constexpr double kPlotBottom = 250;
constexpr double kMostTicks = 8;
constexpr double kPixelsThatCoincide = 2;
constexpr std::size_t kMostMarkedPoints = 40;
constexpr std::size_t kMostDrawnPoints = 1000;
// Told apart with the common kinds of colour blindness too, on white and on black.
constexpr std::array kSeriesColours = {"#2a8bd0", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#888888"};

/// The two axes, laid over the pixels.
struct Frame {
  Scale x;
  Scale y;
  double left = label_width(y.ticks(kMostTicks)) + 8;

  [[nodiscard]] double across(double place) const { return std::lerp(left, kPlotRight, place); }
  [[nodiscard]] static double up(double place) { return std::lerp(kPlotBottom, kPlotTop, place); }
};

std::string draw_grid(const LineChart& chart, const Frame& frame) {
  const auto titled = [](const LineChart::Axis& axis) {
    return axis.title + (axis.is_linear ? "" : ", logarithmic scale");
  };
  std::string svg = svg_text(0, 12, "start", titled(chart.y));
  for (const auto& [place, label] : frame.y.ticks(kMostTicks)) {
    const double y = Frame::up(place);
    svg += svg_grid_line(frame.left, y, kPlotRight, y) + svg_text(frame.left - 6, y + 4, "end", label);
  }
  const double room = (kPlotRight - frame.left) / (label_width(frame.x.ticks(kMostTicks)) + 10);
  for (const auto& [place, label] : frame.x.ticks(std::min(room, kMostTicks))) {
    const double x = frame.across(place);
    svg += svg_grid_line(x, kPlotTop, x, kPlotBottom) + svg_text(x, kPlotBottom + 19, "middle", label);
  }
  return svg + svg_text(frame.across(0.5), kPlotBottom + 36, "middle", titled(chart.x));
}

/// The series in pixels, with each bound merged into an earlier one that it would hide.
std::vector<Series> laid_out(const std::vector<Series>& all, const Frame& frame) {
  const auto is_near = [](const Series::Point& a, const Series::Point& b) {
    return std::hypot(a.x - b.x, a.y - b.y) < kPixelsThatCoincide;
  };
  std::vector<Series> lines;
  for (const Series& series : all) {
    Series line{series.name, series.is_bound};
    const std::size_t drawn = std::min(series.points.size(), kMostDrawnPoints);
    for (std::size_t i = 0; i < drawn; ++i) {
      const auto [x, y] = series.points[i * (series.points.size() - 1) / std::max<std::size_t>(drawn - 1, 1)];
      line.points.push_back({frame.across(frame.x.place(x)), Frame::up(frame.y.place(y))});
    }
    const auto twin = std::ranges::find_if(
        lines, [&](const Series& earlier) { return std::ranges::equal(earlier.points, line.points, is_near); });
    if (twin != lines.end()) {
      twin->name += "; " + line.name;
    } else if (drawn > 0) {
      lines.push_back(std::move(line));
    }
  }
  return lines;
}

}  // namespace

void LineChart::plot(const std::string& name, bool is_bound, const Json& count, const Json* value) {
  if (value == nullptr) return;
  auto named = std::ranges::find(series, name, &Series::name);
  if (named == series.end()) named = series.insert(named, Series{name, is_bound});
  named->points.push_back({std::log10(std::stod(cell(count))), plotted(value)});
}

std::string draw(const LineChart& chart) {
  std::vector<Series> shown = chart.series;
  std::vector<double> xs{0};
  std::vector<double> ys;
  for (Series& series : shown) {
    std::erase_if(series.points,
                  [&](const Series::Point& point) { return !chart.y.is_linear && !std::isfinite(point.y); });
    for (const auto [x, y] : series.points) {
      xs.push_back(x);
      if (std::isfinite(y)) ys.push_back(y);
    }
  }
  if (ys.empty()) return {};
  const Frame frame{{xs, chart.x.is_linear, 0}, {ys, chart.y.is_linear}};
  std::string svg = draw_grid(chart, frame);
  std::string legend;
  std::size_t index = 0;
  for (const auto& [name, is_bound, points] : laid_out(shown, frame)) {
    const char* colour = kSeriesColours.at(index++ % kSeriesColours.size());
    const bool is_marked = points.size() == 1 || (!is_bound && points.size() <= kMostMarkedPoints);
    const auto stroke = [&, dashes = is_bound ? "6 3" : "none"](const std::vector<Series::Point>& along) {
      std::string path;
      std::string marks;
      for (const auto [x, y] : along) {
        path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', x, y);
        if (is_marked) marks += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="2.5" fill="{}"/>)", x, y, colour);
      }
      return fmt::format(R"(<path class="series" d="{}" stroke="{}" stroke-dasharray="{}"/>{})", path, colour, dashes,
                         marks);
    };
    svg += stroke(points);
    const std::string sample = points.size() == 1 ? stroke({{15, 9}}) : stroke({{3, 9}, {27, 9}});
    legend += fmt::format("<div class=\"legend\"><svg>{}</svg><span>{}</span></div>\n", sample, escaped(name));
  }
  return figure(chart.title, kPlotBottom + 42, svg, legend + escaped(chart.caption));
}

}  // namespace couplet::app
