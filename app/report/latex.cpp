// A report's tables for pdfLaTeX. Each is a longtable that can be pasted into a paper.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/nowide/utf/convert.hpp>
#include <map>
#include <numeric>
#include <ranges>

#include "app/report/report.hpp"
#include "app/report/table.hpp"
#include "app/version.hpp"

namespace couplet::app {
namespace {

/// Digits in a line of a table, and in the space between two columns.
constexpr double kDigitsInALine = 106;
constexpr double kDigitsBetweenColumns = 2;
/// A longer word may be broken anywhere.
constexpr std::size_t kLongestWholeWord = 28;

constexpr std::string_view kPreamble = R"(\documentclass[a4paper]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern,array,longtable}
\usepackage[margin=2cm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{4pt}
\setlength{\emergencystretch}{5em}
\begin{document}
)";

/// In mathematics mode; empty if it is no symbol.
std::string symbol(char32_t c) {
  static const std::map<char32_t, std::string> symbols = {
      {U'−', "-"},        {U'·', "\\cdot"},   {U'×', "\\times"},  {U'÷', "\\div"},        {U'±', "\\pm"},
      {U'∓', "\\mp"},     {U'≤', "\\le"},     {U'≥', "\\ge"},     {U'≠', "\\ne"},         {U'≡', "\\equiv"},
      {U'∝', "\\propto"}, {U'∞', "\\infty"},  {U'∇', "\\nabla"},  {U'∂', "\\partial"},    {U'√', "\\surd"},
      {U'⟨', "\\langle"}, {U'⟩', "\\rangle"}, {U'⊙', "\\odot"},   {U'⊘', "\\oslash"},     {U'⊗', "\\otimes"},
      {U'→', "\\to"},     {U'←', "\\gets"},   {U'⋯', "\\cdots"},  {U'…', "\\ldots"},      {U'⌊', "\\lfloor"},
      {U'⌋', "\\rfloor"}, {U'⌈', "\\lceil"},  {U'⌉', "\\rceil"},  {U'‖', "\\|"},          {U'ℓ', "\\ell"},
      {U'∈', "\\in"},     {U'∑', "\\sum"},    {U'≈', "\\approx"}, {U'⪰', "\\succeq"},     {U'α', "\\alpha"},
      {U'β', "\\beta"},   {U'γ', "\\gamma"},  {U'δ', "\\delta"},  {U'ε', "\\varepsilon"}, {U'ζ', "\\zeta"},
      {U'η', "\\eta"},    {U'θ', "\\theta"},  {U'κ', "\\kappa"},  {U'λ', "\\lambda"},     {U'μ', "\\mu"},
      {U'ν', "\\nu"},     {U'ξ', "\\xi"},     {U'π', "\\pi"},     {U'ρ', "\\rho"},        {U'σ', "\\sigma"},
      {U'τ', "\\tau"},    {U'φ', "\\varphi"}, {U'χ', "\\chi"},    {U'ψ', "\\psi"},        {U'ω', "\\omega"},
      {U'Γ', "\\Gamma"},  {U'Δ', "\\Delta"},  {U'Θ', "\\Theta"},  {U'Λ', "\\Lambda"},     {U'Π', "\\Pi"},
      {U'Σ', "\\Sigma"},  {U'Φ', "\\Phi"},    {U'Ω', "\\Omega"},  {U'′', "{}'"},          {U'ᵀ', "{}^T"},
      {U'ᵏ', "{}^k"},     {U'⁻', "{}^-"},     {U'₊', "{}_+"},     {U'₋', "{}_-"},         {U'ᾱ', "\\bar\\alpha"}};
  if (const std::size_t digit = std::u32string_view(U"⁰¹²³⁴⁵⁶⁷⁸⁹").find(c); digit < 10)
    return fmt::format("{{}}^{}", digit);
  if (c >= U'₀' && c <= U'₉') return fmt::format("{{}}_{}", static_cast<unsigned>(c - U'₀'));
  const auto found = symbols.find(c);
  return found == symbols.end() ? "" : found->second;
}

/// No character becomes a command, or a ligature with the next. One that the font lacks is shown by its code.
std::string typeset(char32_t c) {
  const auto code = static_cast<unsigned>(c);
  const auto is_among = [c](std::u32string_view characters) { return characters.find(c) != std::u32string_view::npos; };
  if (is_among(U"\\{}$&#^_%~\"`'<>")) return fmt::format("\\mbox{{\\symbol{{{}}}}}", code);
  if (is_among(U"[]")) return fmt::format("{{{:c}}}", code);
  if (c == ',') return ",{}";
  if (c == '-') return "\\mbox{-}";
  if (c < 0x80) return {static_cast<char>(c)};
  if (const std::string math = symbol(c); !math.empty()) return "$" + math + "$";
  if (c == U'–') return "\\textendash{}";
  const bool is_latin_letter = c >= U'À' && c <= U'ž' && !is_among(U"ĦħĸĿŀŉŦŧ");
  return is_latin_letter ? boost::nowide::utf::convert_string<char>(&c, &c + 1)
                         : fmt::format("\\allowbreak{{[}}U+{:04X}{{]}}\\allowbreak{{}}", code);
}

std::string typeset(std::string_view text, std::size_t longest_whole_word = kLongestWholeWord) {
  const std::string shown = with_escapes(text);
  const std::u32string characters =
      boost::nowide::utf::convert_string<char32_t>(shown.data(), shown.data() + shown.size());
  std::vector<std::string> words;
  for (const auto word : std::views::split(characters, U' ')) {
    std::vector<std::string> pieces;
    for (const char32_t c : word) {
      if ((c == U'\u0304' || c == U'\u0303') && !pieces.empty()) {
        pieces.back() = fmt::format("$\\{}{{\\hbox{{{}}}}}$", c == U'\u0304' ? "overline" : "widetilde", pieces.back());
      } else {
        pieces.push_back(typeset(c));
      }
    }
    // TeX takes lines of limited length, so a long word is spread over many.
    words.push_back(
        fmt::format("{}", fmt::join(pieces, pieces.size() > longest_whole_word ? "\\allowbreak{}%\n" : "")));
  }
  return fmt::format("{}", fmt::join(words, " "));
}

/// In digits. Each column gets room for its longest word if it can, and what is left goes to those that would wrap.
std::vector<double> column_room(const Table& table) {
  const std::vector<ColumnWidth> widths = column_widths(table);
  const double line = kDigitsInALine - kDigitsBetweenColumns * static_cast<double>(widths.size());
  std::vector<double> room;
  std::vector<double> wanted;
  for (const auto& [word, whole] : widths) {
    room.push_back(static_cast<double>(std::min(word, kLongestWholeWord)) + 1);
    wanted.push_back(std::min(static_cast<double>(whole) + 1, line) - room.back());
  }
  const double least = std::reduce(room.begin(), room.end());
  const double share = std::clamp((line - least) / (std::reduce(wanted.begin(), wanted.end()) + 1), 0.0, 1.0);
  for (std::size_t j = 0; j < room.size(); ++j) room[j] = room[j] * std::min(1.0, line / least) + share * wanted[j];
  return room;
}

std::string latex_rows(const Table& table) {
  if (table.rows.empty()) return {};
  const std::vector<double> room = column_room(table);
  const auto line = [&](const Table::Row& row) {
    std::vector<std::string> cells;
    for (std::size_t j = 0; j < row.size(); ++j) {
      cells.push_back(typeset(row[j], std::min(static_cast<std::size_t>(room[j]), kLongestWholeWord)));
    }
    return fmt::format("{} \\tabularnewline\n", fmt::join(cells, " & "));
  };
  std::string latex = R"({\footnotesize\setlength{\tabcolsep}{4pt}\begin{longtable}[l]{)";
  for (const double digits : room)
    latex += fmt::format(R"(>{{\raggedright}}p{{{:.3f}\linewidth}})", digits / kDigitsInALine);
  latex += "}\n\\hline\n";
  if (!table.header.empty()) latex += line(table.header) + "\\hline\\endhead\n";
  for (const Table::Row& row : table.rows) latex += line(row);
  return latex + "\\hline\n\\end{longtable}}\n";
}

}  // namespace

std::string to_latex(const Outcome& outcome, const std::string& subject) {
  const std::vector<Table> tables = summarize(outcome.result);
  std::string latex = fmt::format("{}\\section*{{{}}}\n{}\n\n{}\n\n", kPreamble, typeset(tables.at(0).title),
                                  typeset(subject), typeset(outcome.message));
  for (const Table& table : tables) {
    if (!table.has_text()) continue;
    if (&table != &tables.front()) latex += fmt::format("\\subsection*{{{}}}\n", typeset(table.title));
    latex += fmt::format("{}\n\n{}", typeset(table.lead), latex_rows(table));
    for (const std::string& note : table.notes) latex += fmt::format("{{\\footnotesize {}\\par}}\n", typeset(note));
  }
  return latex + fmt::format("\nMade by couplet {}.\n\\end{{document}}\n", kVersion);
}

}  // namespace couplet::app
