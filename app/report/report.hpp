// A result for people: as text for a terminal, as one self-contained page, or as the same tables in LaTeX.
#pragma once

#include <string>
#include <string_view>

#include "src/formats/json.hpp"
#include "src/formats/outcome.hpp"
#include "src/numeric/decimal.hpp"

namespace couplet::app {

/// Control characters, marks that reorder text, and bytes that are not UTF-8 are written as escapes.
std::string with_escapes(std::string_view text);

std::string to_text(const Json& result);

/// `subject` names the problem.
std::string to_html(const Outcome& outcome, const std::string& subject);
std::string to_latex(const Outcome& outcome, const std::string& subject);

/// A printed enclosure, shortened for reading. Shortening moves each end outward, so what is shown is still true.
/// An exact value that is about as short as `digits` digits; else the ends at `digits` significant digits, with
/// what they share written once: 1.23[4,5]e-6 is [1.234e-6, 1.235e-6].
std::string short_number(const Enclosure& x, std::size_t digits);

/// For plots only: log10 of a printed end, which may be far outside a double's range. NaN if negative, −∞ for 0.
double plotted_log10(std::string_view decimal);

}  // namespace couplet::app
