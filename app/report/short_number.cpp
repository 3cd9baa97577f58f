#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "app/report/report.hpp"

namespace couplet::app {
namespace {

constexpr long kMostZerosShown = 3;
constexpr std::size_t kRoomForAFraction = 6;

/// ±D.DDD · 10^exponent. The digits start and end with one that is not 0, and zero has none.
struct Scientific {
  bool negative = false;
  std::string digits{};
  long exponent = 0;
};

void drop_trailing(std::string& digits, char digit) { digits.erase(digits.find_last_not_of(digit) + 1); }

bool is_infinite(std::string_view decimal) { return decimal.ends_with("inf"); }

Scientific to_scientific(std::string_view decimal) {
  Scientific x{.negative = decimal.starts_with('-')};
  if (x.negative) decimal.remove_prefix(1);
  const std::size_t e = decimal.find('e');
  if (e != std::string_view::npos) x.exponent = std::stol(std::string(decimal.substr(e + 1)));
  x.digits = decimal.substr(0, e);
  const std::size_t point = std::min(x.digits.find('.'), x.digits.size());
  x.digits.erase(point, 1);
  const std::size_t zeros = x.digits.find_first_not_of('0');
  if (zeros == std::string::npos) return {};
  x.digits.erase(0, zeros);
  drop_trailing(x.digits, '0');
  x.exponent += static_cast<long>(point) - static_cast<long>(zeros) - 1;
  return x;
}

Scientific rounded(Scientific x, std::size_t digits, bool upward) {
  if (x.digits.size() <= digits) return x;
  x.digits.resize(digits);
  if (upward == x.negative) {
    drop_trailing(x.digits, '0');
    return x;
  }
  drop_trailing(x.digits, '9');
  if (x.digits.empty()) return {x.negative, "1", x.exponent + 1};
  ++x.digits.back();
  return x;
}

/// With zeros added up to `width` digits, and with no exponent where those digits reach the units.
std::string written(Scientific x, std::size_t width, std::size_t digits) {
  if (x.digits.empty()) return "0";
  const std::string sign = x.negative ? "-" : "";
  x.digits.resize(std::max(width, x.digits.size()), '0');
  if (x.exponent < 0 && x.exponent >= -kMostZerosShown - 1) {
    return sign + "0." + std::string(static_cast<std::size_t>(-x.exponent - 1), '0') + x.digits;
  }
  const bool plain = x.exponent >= 0 && static_cast<std::size_t>(x.exponent) < digits;
  const std::size_t whole = plain ? static_cast<std::size_t>(x.exponent) + 1 : 1;
  x.digits.resize(std::max(whole, x.digits.size()), '0');
  if (x.digits.size() > whole) x.digits.insert(whole, ".");
  return sign + x.digits + (plain ? "" : fmt::format("e{}", x.exponent));
}

std::string written_end(std::string_view decimal, std::size_t digits, bool upward) {
  if (is_infinite(decimal)) return std::string(decimal);
  return written(rounded(to_scientific(decimal), digits, upward), 0, digits);
}

/// Empty unless the ends share their sign, exponent and first digit, and part after the decimal point.
std::string with_common_digits(const Scientific& lo, const Scientific& hi, std::size_t digits) {
  if (lo.digits.empty() || hi.digits.empty() || lo.negative != hi.negative || lo.exponent != hi.exponent) return {};
  if (lo.digits.front() != hi.digits.front()) return {};
  const std::size_t width = std::max(lo.digits.size(), hi.digits.size());
  const std::string first = written(lo, width, digits);
  const std::string second = written(hi, width, digits);
  const auto common = static_cast<std::size_t>(std::ranges::mismatch(first, second).in1 - first.begin());
  if (common == first.size() || first.find('.') >= common) return {};
  const std::size_t end = std::min(first.find('e'), first.size());
  return fmt::format("{}[{},{}]{}", first.substr(0, common), first.substr(common, end - common),
                     second.substr(common, end - common), first.substr(end));
}

}  // namespace

std::string short_number(const Enclosure& x, std::size_t digits) {
  const std::string lo = written_end(x.lo, digits, false);
  const std::string hi = written_end(x.hi, digits, true);
  if (lo == hi) return hi;
  if (!x.exact.empty() && x.exact.size() <= digits + kRoomForAFraction) return x.exact;
  if (!is_infinite(lo) && !is_infinite(hi)) {
    std::string joined = with_common_digits(to_scientific(lo), to_scientific(hi), digits);
    if (!joined.empty()) return joined;
  }
  return fmt::format("[{}, {}]", lo, hi);
}

double plotted_log10(std::string_view decimal) {
  if (decimal.starts_with('-')) return std::numeric_limits<double>::quiet_NaN();
  if (is_infinite(decimal)) return std::numeric_limits<double>::infinity();
  const Scientific x = to_scientific(decimal);
  if (x.digits.empty()) return -std::numeric_limits<double>::infinity();
  const std::string leading = x.digits.substr(0, 15);
  return std::log10(static_cast<double>(std::stol(leading))) + 1 - static_cast<double>(leading.size()) +
         static_cast<double>(x.exponent);
}

}  // namespace couplet::app
