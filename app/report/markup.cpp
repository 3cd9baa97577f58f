#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/report/charts.hpp"
#include "app/report/report.hpp"

namespace couplet::app {
namespace {

/// The label of a round number, 10^exponent.
std::string power_of_ten(double exponent) {
  if (std::abs(exponent - 1) < 4.5 || std::isinf(exponent)) return fmt::format("{:g}", std::pow(10.0, exponent));
  const double whole = std::floor(exponent + 1e-3);
  return fmt::format("{:.2g}e{:.0f}", std::pow(10.0, exponent - whole), whole);
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : with_escapes(text)) {
    if (std::string_view("&<>\"'").find(c) == std::string_view::npos) {
      safe += c;
    } else {
      safe += fmt::format("&#{};", static_cast<int>(c));
    }
  }
  return safe;
}

std::string figure(std::string_view title, double height, std::string_view svg, std::string_view caption) {
  return fmt::format(R"(<figure><h3>{0}</h3><svg role="img" aria-label="{0}" viewBox="0 0 {1:.0f} {2:.0f}">)"
                     "\n{3}</svg><figcaption>{4}</figcaption></figure>\n",
                     escaped(title), kFigureWidth, height, svg, caption);
}

std::string svg_text(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\">{}</text>\n", x, y, anchor, escaped(text));
}

std::string svg_rectangle(double x, double y, double width, double height, std::string_view colour,
                          std::string_view on_hover) {
  return fmt::format("<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\" fill=\"{}\">{}</rect>\n", x, y,
                     width, height, colour, on_hover.empty() ? "" : "<title>" + escaped(on_hover) + "</title>");
}

std::string svg_grid_line(double x1, double y1, double x2, double y2) {
  return fmt::format("<path class=\"grid\" d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\"/>\n", x1, y1, x2, y2);
}

Scale::Scale(std::vector<double> logarithms, bool is_linear, double least_log_step) : is_linear_(is_linear) {
  std::erase_if(logarithms, [](double value) { return !std::isfinite(value); });
  const auto [least, greatest] = std::ranges::minmax(logarithms);
  if (is_linear) {
    log_unit_ = std::max(std::floor(greatest) - 1, least_log_step);
    span_ = std::ceil(std::pow(10.0, greatest - log_unit_) - 1e-9);
  } else {
    low_ = std::floor(least + 1e-9);
    span_ = std::max({std::ceil(greatest - 1e-9) - low_, 1.0, std::abs(low_) * 1e-9});
  }
}

double Scale::place(double logarithm) const {
  const double value = is_linear_ ? std::pow(10.0, logarithm - log_unit_) : logarithm;
  return std::fmin(std::fmax((value - low_) / span_, 0), 1);
}

std::vector<Scale::Tick> Scale::ticks(double most) const {
  constexpr std::array<double, 4> kSteps = {1, 2, 5, 10};
  const double rough = std::max(1.0, span_ / std::max(most - 1, 1.0));
  const double unit = std::pow(10.0, std::floor(std::log10(rough)));
  const double step = unit * *std::ranges::lower_bound(kSteps, std::min(rough / unit, kSteps.back()));
  const double first = std::ceil(low_ / step) * step;
  std::vector<Tick> ticks;
  for (int i = 0; first + i * step <= low_ + span_; ++i) {
    const double value = first + i * step;
    ticks.push_back({(value - low_) / span_, power_of_ten(is_linear_ ? std::log10(value) + log_unit_ : value)});
  }
  return ticks;
}

double label_width(const std::vector<Scale::Tick>& ticks) {
  std::size_t longest = 1;
  for (const Scale::Tick& tick : ticks) longest = std::max(longest, tick.label.size());
  return kCharacterWidth * static_cast<double>(longest);
}

}  // namespace couplet::app
