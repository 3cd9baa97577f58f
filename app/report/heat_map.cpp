#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "app/report/charts.hpp"
#include "src/base/arithmetic_scope.hpp"
#include "src/base/execution.hpp"

namespace couplet::app {
namespace {

constexpr double kNanosecondsPerEntry = 1500;
constexpr std::size_t kMostLabels = 12;
constexpr std::size_t kLongestLabel = 6;
constexpr double kMostDecades = 12;
/// Values that span fewer powers of ten get a linear key.
constexpr double kMostLinearDecades = 2;
constexpr double kMapLeft = 62;
constexpr double kMapTop = 8;
constexpr double kMapSide = 310;
constexpr double kKeyTop = kMapTop + kMapSide + 46;
constexpr int kKeySteps = 62;

/// From pale yellow at 0 to dark blue at 1, with lightness falling evenly.
std::string shade(double level) { return fmt::format("hsl({:.0f},65%,{:.0f}%)", 60 + 180 * level, 90 - 60 * level); }

std::string draw_key(const Scale& scale, std::string_view title) {
  std::string svg = svg_text(kMapLeft, kKeyTop - 6, "start", title);
  for (int i = 0; i < kKeySteps; ++i) {
    svg += svg_rectangle(kMapLeft + kMapSide * i / kKeySteps, kKeyTop, kMapSide / kKeySteps + 0.2, 12,
                         shade((i + 0.5) / kKeySteps));
  }
  for (const auto& [place, label] : scale.ticks(kMapSide / (label_width(scale.ticks(7)) + 14) / 1.2)) {
    const double x = kMapLeft + kMapSide * place;
    svg += svg_grid_line(x, kKeyTop, x, kKeyTop + 16) + svg_text(x, kKeyTop + 28, "middle", label);
  }
  return svg;
}

/// A few evenly spread states, by name if those are short. Otherwise they are numbered, and the caption has the names.
struct Labels {
  Labels(const HeatMap::Axis& axis, bool side_by_side) : caption(axis.title) {
    const auto names = std::views::iota(0UL, axis.count) | std::views::transform(axis.name);
    const auto is_short = [](const std::string& name) { return name.size() <= kLongestLabel; };
    const bool by_name = std::ranges::all_of(names, is_short);
    const std::size_t longest =
        by_name ? std::ranges::max(names | std::views::transform(width_of)) : std::to_string(axis.count).size();
    const auto room = static_cast<std::size_t>(kMapSide / (1.5 * kCharacterWidth * static_cast<double>(longest) + 6));
    const std::size_t most = side_by_side ? std::min(room, kMostLabels) : kMostLabels;
    std::vector<std::string> spelt;
    for (std::size_t state = 0; state < axis.count; state += (axis.count + most - 1) / most) {
      const double place = (static_cast<double>(state) + 0.5) / static_cast<double>(axis.count);
      ticks.push_back({place, by_name ? axis.name(state) : fmt::format("#{}", state)});
      spelt.push_back(fmt::format("#{} {}", state, axis.name(state)));
    }
    if (!by_name) caption += fmt::format(" ({})", fmt::join(spelt, "; "));
  }

  std::vector<Scale::Tick> ticks;
  std::string caption;
};

std::string draw_cells(const HeatMap& map, const Scale& scale) {
  const double width = kMapSide / static_cast<double>(map.blocks.columns());
  const double height = kMapSide / static_cast<double>(map.blocks.rows());
  std::string svg =
      fmt::format(R"(<path class="grid" style="fill: #fff" d="M{0} {1}h{2}v{2}h-{2}z"/>)", kMapLeft, kMapTop, kMapSide);
  for (const HeatMap::Block& block : map.blocks.entries()) {
    if (block.value.is_null()) continue;
    const std::string on_hover = fmt::format("row {}, column {}: {}", map.rows.name(block.row),
                                             map.columns.name(block.column), cell(block.value, kDigitsAtAGlance + 2));
    // Cells overlap a little, so that rounding to pixels leaves no seam.
    svg += svg_rectangle(kMapLeft + width * static_cast<double>(map.columns.block_of(block.column)),
                         kMapTop + height * static_cast<double>(map.rows.block_of(block.row)), width + 0.2,
                         height + 0.2, shade(scale.place(block.greatest)), on_hover);
  }
  return svg;
}

std::string draw_map(const HeatMap& map, const Scale& scale, std::string_view key, std::string_view remark) {
  const Labels rows(map.rows, false);
  const Labels columns(map.columns, true);
  std::string svg = draw_cells(map, scale) + draw_key(scale, key);
  for (const auto& [place, label] : rows.ticks)
    svg += svg_text(kMapLeft - 4, kMapTop + kMapSide * place + 4, "end", label);
  for (const auto& [place, label] : columns.ticks) {
    svg += svg_text(kMapLeft + kMapSide * place, kMapTop + kMapSide + 18, "middle", label);
  }
  const bool in_blocks = std::max(map.rows.count, map.columns.count) > HeatMap::kMostBlocks;
  return figure(
      map.title, kKeyTop + 34, svg,
      escaped(fmt::format("Rows: {}. Columns: {}. A white cell is 0; point at another for its value.{}{}", rows.caption,
                          columns.caption, in_blocks ? " Each shows the largest entry of a block." : "", remark)));
}

}  // namespace

void HeatMap::add(std::size_t row, std::size_t column, const Json& value) {
  const double logarithm = plotted(&value);
  if (!std::isfinite(logarithm)) return;
  Block& block = blocks(rows.block_of(row), columns.block_of(column));
  block.least = std::min(block.least, logarithm);
  if (logarithm > block.greatest) block = {block.least, logarithm, row, column, value};
}

HeatMap matrix_map(std::string title, const EnclosureGrid& matrix, HeatMap::Axis rows, HeatMap::Axis columns) {
  rows.count = matrix.rows();
  columns.count = matrix.columns();
  HeatMap map{std::move(title), rows, columns};
  const double entries_in_a_band = static_cast<double>(rows.count * columns.count) / static_cast<double>(rows.blocks());
  parallel_for(rows.blocks(), kNanosecondsPerEntry * entries_in_a_band, [&](std::size_t band) {
    const ArithmeticScope arithmetic;
    for (std::size_t i = 0; i < rows.count; ++i) {
      for (std::size_t j = 0; rows.block_of(i) == band && j < columns.count; ++j) map.add(i, j, matrix.cell(i, j));
    }
  });
  return map;
}

std::string draw(const std::vector<HeatMap>& maps, std::string_view quantity) {
  double least = HUGE_VAL;
  double greatest = -HUGE_VAL;
  for (const HeatMap& map : maps) {
    for (const HeatMap::Block& block : map.blocks.entries()) {
      least = std::min(least, block.least);
      greatest = std::max(greatest, block.greatest);
    }
  }
  if (least > greatest) return {};
  const bool is_linear = greatest - least < kMostLinearDecades;
  const Scale scale({std::max(least, greatest - kMostDecades), greatest}, is_linear);
  const std::string key = fmt::format("{}, {} scale", quantity, is_linear ? "linear" : "logarithmic");
  const char* remark = least < greatest - kMostDecades ? " Values below the key have its palest colour." : "";
  std::string html;
  for (const HeatMap& map : maps) html += draw_map(map, scale, key, remark);
  return html;
}

}  // namespace couplet::app
