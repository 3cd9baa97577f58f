#include "src/formats/text.hpp"

#include <algorithm>
#include <boost/locale/utf.hpp>

namespace couplet::formats {

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  if (text.size() <= kLongest) return fmt::format("{:?}", text);
  return fmt::format("{:?}...", text.substr(0, kLongest));
}

std::string quote_if_needed(std::string_view path) {
  const bool plain = is_utf8(path) && std::ranges::none_of(path, [](unsigned char c) { return c < ' '; });
  return plain && !path.empty() ? std::string(path) : fmt::format("{:?}", path);
}

std::string roughly(const Rational& x) {
  return boost::multiprecision::mpf_float_50(x).str(9, std::ios_base::fmtflags());
}

bool is_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (const char* next = text.begin(); next != text.end();) {
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(next, text.end()))) return false;
  }
  return true;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  words.reserve(4);  // as many as a line of a model has
  for (text = trim(text); !text.empty(); text = trim(text.substr(words.back().size()))) {
    words.emplace_back(text.begin(), std::ranges::find_if(text, is_blank));
  }
  return words;
}

std::optional<std::string_view> Lines::next() {
  if (rest_.empty()) return std::nullopt;
  const std::string_view line(rest_.begin(),
                              std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; }));
  rest_.remove_prefix(line.size());
  if (rest_.starts_with('\r')) rest_.remove_prefix(1);
  if (rest_.starts_with('\n')) rest_.remove_prefix(1);
  ++number_;
  return line;
}

std::string_view plain_text(std::string_view bytes, std::string_view file) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (const std::size_t zero = bytes.find('\0'); zero != std::string_view::npos) {
    refuse(file, "byte {} is zero, as in a workbook, an archive or UTF-16 text; save it as plain UTF-8 text", zero);
  }
  return bytes.substr(bytes.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

}  // namespace couplet::formats
