// JSON libraries turn each number into a double as they scan it, and so refuse 1e400 and Python's NaN. This reader
// only finds where a number ends.
#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <charconv>
#include <unordered_set>

#include "src/base/arithmetic_scope.hpp"
#include "src/base/execution.hpp"
#include "src/formats/files.hpp"
#include "src/formats/json.hpp"
#include "src/formats/text.hpp"

namespace couplet {
namespace {

constexpr std::size_t kDeepestNesting = 64;

class JsonParser {
 public:
  JsonParser(std::string_view text, std::string_view name) : text_(text), rest_(text), name_(name) {}

  Json document() {
    Json root = value(0);
    skip_space();
    if (!rest_.empty()) expected("the end of the text");
    return root;
  }

 private:
  [[noreturn]] void fail(std::string_view message) const {
    const std::string_view before = text_.substr(0, text_.size() - rest_.size());
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    const auto column = std::ranges::count_if(line, [](unsigned char c) { return (c & 0xC0) != 0x80; }) + 1;
    formats::refuse(name_, "line {}, column {}: {}", std::ranges::count(before, '\n') + 1, column, message);
  }

  [[noreturn]] void expected(std::string_view what) const {
    const std::string_view next = rest_.substr(0, std::clamp<std::size_t>(rest_.find_first_of("\r\n"), 1, 12));
    fail(fmt::format("not valid JSON {}; write {} here", rest_.empty() ? "as it ends" : "at " + formats::quote(next),
                     what));
  }

  bool take(char symbol) {
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool take(std::string_view word) {
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  void skip_space() {
    while (take(' ') || take('\n') || take('\r') || take('\t')) {
    }
  }

  bool take_after_space(char symbol) {
    skip_space();
    return take(symbol);
  }

  void take_digits() {
    const auto* end = std::ranges::find_if_not(rest_, [](char c) { return formats::is_digit(c); });
    if (end == rest_.begin()) expected("a digit");
    rest_ = {end, rest_.end()};
  }

  [[nodiscard]] bool at_number() const {
    return !rest_.empty() && (formats::is_digit(rest_.front()) || rest_.front() == '-' || rest_.starts_with("NaN") ||
                              rest_.starts_with("Infinity"));
  }

  Json::Number number() {
    const char* begin = rest_.begin();
    take('-');
    if (rest_.empty() || formats::is_digit(rest_.front()) || (!take("Infinity") && !take("NaN"))) {
      if (!take('0')) take_digits();
      if (take('.')) take_digits();
      if (take('e') || take('E')) {
        if (!take('+')) take('-');
        take_digits();
      }
    }
    return {std::string(begin, rest_.begin())};
  }

  /// What follows a backslash. A run of \u escapes is read whole, since two may make one character.
  std::string escape() {
    constexpr std::string_view kLetters = "\"\\/bfnrt";
    constexpr std::string_view kMeanings = "\"\\/\b\f\n\r\t";
    for (std::size_t i = 0; i < kLetters.size(); ++i) {
      if (take(kLetters[i])) return {kMeanings[i]};
    }
    std::u16string units;
    for (bool more = take('u'); more; more = take("\\u")) {
      std::uint16_t unit = 0;
      const std::string_view hex = rest_.substr(0, 4);
      if (std::from_chars(hex.begin(), hex.end(), unit, 16).ptr - hex.begin() != 4) expected("four hexadecimal digits");
      rest_.remove_prefix(4);
      units += static_cast<char16_t>(unit);
    }
    if (units.empty()) expected("an escape such as \\n, or / for a folder");
    try {
      return boost::locale::conv::utf_to_utf<char>(units, boost::locale::conv::stop);
    } catch (const boost::locale::conv::conversion_error&) {
      fail("a \\u escape gives half a character; complete its surrogate pair");
    }
  }

  /// What follows an opening quote.
  std::string string() {
    std::string result;
    while (!take('"')) {
      const std::string_view run(
          rest_.begin(), std::ranges::find_if(rest_, [](unsigned char c) { return c == '"' || c == '\\' || c < ' '; }));
      if (!formats::is_utf8(run)) fail("this string is not UTF-8; save the file as UTF-8");
      result += run;
      rest_.remove_prefix(run.size());
      if (take('\\')) {
        result += escape();
      } else if (!rest_.starts_with('"')) {
        expected("the string's closing quote");
      }
    }
    return result;
  }

  Json array(std::size_t depth) {
    if (take_after_space(']')) return Json::Array();
    const auto first = std::ssize(open_elements_);
    do {
      skip_space();
      if (at_number()) {
        open_elements_.emplace_back(number());
      } else {
        open_elements_.push_back(value(depth));
      }
    } while (take_after_space(','));
    if (!take(']')) expected("a comma or ]");
    throw_if_interrupted();
    Json::Array elements(std::move_iterator(open_elements_.begin() + first), std::move_iterator(open_elements_.end()));
    open_elements_.resize(first);
    return elements;
  }

  Json object(std::size_t depth) {
    Json::Object members;
    if (take_after_space('}')) return members;
    std::unordered_set<std::string> keys;
    do {
      skip_space();
      const std::string_view at_key = rest_;
      if (!take('"')) expected("a key in double quotes");
      std::string key = string();
      if (!keys.insert(key).second) {
        rest_ = at_key;
        fail(fmt::format("the key {} is repeated; keep one of the two", formats::quote(key)));
      }
      if (!take_after_space(':')) expected("a colon");
      members.emplace_back(std::move(key), value(depth));
    } while (take_after_space(','));
    if (!take('}')) expected("a comma or }");
    return members;
  }

  Json value(std::size_t depth) {
    skip_space();
    if (at_number()) return number();
    if (depth == kDeepestNesting) fail(fmt::format("nested more than {} deep; remove brackets", kDeepestNesting));
    if (take('[')) return array(depth + 1);
    if (take('{')) return object(depth + 1);
    if (take('"')) return string();
    if (take("true")) return true;
    if (take("false")) return false;
    if (!take("null")) expected("a number, a string in double quotes, an array or an object");
    return {};
  }

  std::string_view text_;
  std::string_view rest_;
  std::string_view name_;
  Json::Array open_elements_;  ///< of all the arrays not yet closed, so that each is allocated once, at its size
};

}  // namespace

Json parse_json(std::string_view text, std::string_view name) {
  const ArithmeticScope arithmetic;
  text = formats::plain_text(text, name);
  if (text.empty()) formats::refuse(name, "it is empty; write a JSON object there");
  // The nodes are counted only in a text long enough for them to matter.
  constexpr double kBytesPerNode = 3 * sizeof(Json);
  if (const auto length = static_cast<double>(text.size()); kBytesPerNode * length > limit(Limit::memory_bytes)) {
    const auto nodes = std::ranges::count_if(text, [](char c) { return c == ',' || c == '[' || c == ':'; });
    require_within(Limit::memory_bytes, kBytesPerNode * static_cast<double>(nodes) + 2 * length,
                   fmt::format("{}: reading it", name));
  }
  return JsonParser(text, name).document();
}

Json read_json_file(const std::string& path) { return parse_json(read_file(path), origin_of(path).name); }

}  // namespace couplet
