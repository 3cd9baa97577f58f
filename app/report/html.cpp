#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "app/report/charts.hpp"
#include "app/report/report.hpp"
#include "app/report/table.hpp"
#include "app/version.hpp"

namespace couplet::app {
namespace {

/// A longer word, such as a number of 100 digits, goes on in the next line.
constexpr std::size_t kLongestUnbrokenWord = 28;
/// Prose is not squeezed into a narrower column.
constexpr std::size_t kNarrowestProse = 16;
constexpr std::size_t kWidthStep = 10;
constexpr std::size_t kWidestTable = 200;

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --ink: #1c2430; --faint: #55606e; --paper: #fff; --rule: #dde2e8; --alarm: #951a1a; }
@media screen and (prefers-color-scheme: dark) { :root { --ink: #e4e8ee; --faint: #a6b0bd; --paper: #14181e; --rule: #363e49; --alarm: #ff9c9c; } }
body { font: 14px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--paper); max-width: 1180px; margin: 0 auto; padding: 16px; overflow-wrap: break-word; }
h1 { font-size: 1.6em; margin: 8px 0 0; }
h2 { font-size: 1.1em; margin: 1.6em 0 6px; break-after: avoid; }
h3 { font-size: 1em; margin: 4px 0; }
p { margin: 6px 0; max-width: 100ch; }
.answer { font-size: 1.15em; }
.note, figcaption, footer { color: var(--faint); font-size: 0.93em; margin: 4px 0; }
[role=alert] { color: var(--alarm); font-weight: 600; }
footer { margin-top: 28px; }
.beside { display: flex; flex-wrap: wrap; gap: 8px 32px; }
.rows { flex: 1 1 34em; min-width: 0; container-type: inline-size; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
tr { break-inside: avoid; }
tbody tr:not(.continued) { border-top: 1px solid var(--rule); }
th, td { text-align: left; vertical-align: top; padding: 3px 2ch 3px 0; }
th { font-weight: 600; }
.word { white-space: nowrap; }
.long { overflow-wrap: anywhere; }
[data-verdict] { box-decoration-break: clone; border-radius: 4px; padding: 1px 5px; background: #8882; print-color-adjust: exact; }
[data-verdict=holds], [data-verdict=true], [data-verdict=consistent], [data-verdict=no-counterexample], [data-verdict=pass] { background: #2a53; }
[data-verdict=undecided], [data-verdict=exceeded], [data-verdict=loose], [data-verdict=proof-step-fails] { background: #eb04; }
[data-verdict=refuted], [data-verdict=false] { background: #e334; }
figure { flex: 0 1 32em; min-width: 0; margin: 0; break-inside: avoid; }
svg { width: 100%; font-size: 11.5px; fill: var(--ink); }
rect { shape-rendering: crispEdges; }
.grid { fill: none; stroke: var(--rule); }
.series { fill: none; stroke-width: 2; }
.legend { display: flex; gap: 8px; }
.legend svg { flex: none; width: 30px; height: 1.45em; }
@page { margin: 15mm; }
@media print { body { font-size: 10px; padding: 0; } }
)";

/// Where a table has less room than it needs, each row becomes a block of labelled lines.
std::string rules_for_narrow_windows() {
  std::string css;
  for (std::size_t width = kWidthStep; width <= kWidestTable; width += kWidthStep) {
    css += fmt::format(
        "@container (width < {0}ch) {{ .w{0}, .w{0} :is(tbody, tr, td) {{ display: block; }} "
        ".w{0} :is(thead, td:empty) {{ display: none; }} .w{0} tr {{ padding: 4px 0; }} .w{0} td {{ padding: 0; }} "
        ".w{0} td:first-child {{ font-weight: 600; }} "
        ".w{0} td[data-label]::before {{ content: attr(data-label) \": \"; color: var(--faint); }} }}\n",
        width);
  }
  return css;
}

/// In characters, rounded up to a step. Letters may be a little wider than the digit that a browser measures by.
std::size_t width_needed(const Table& table) {
  std::size_t width = 0;
  for (const auto& [word, whole] : column_widths(table)) {
    width += std::max(std::min(word, kLongestUnbrokenWord), std::min(whole, kNarrowestProse)) + 3;
  }
  return std::min((width / kWidthStep + 1) * kWidthStep, kWidestTable);
}

/// A browser would otherwise break a number at its minus sign or its bracket.
std::string unbroken_words(std::string_view text) {
  std::string html;
  for (const auto range : std::views::split(text, ' ')) {
    const std::string_view word(range.begin(), range.end());
    const bool is_long = width_of(word) > kLongestUnbrokenWord;
    const bool is_plain = !is_long && word.find_first_of("-[") == std::string_view::npos;
    html += is_plain ? escaped(word)
                     : fmt::format(R"(<span class="{}">{}</span>)", is_long ? "long" : "word", escaped(word));
    html += ' ';
  }
  return html.substr(0, html.size() - 1);
}

std::string html_row(const Table::Row& row, const Table::Row& header) {
  std::string html = row.front().empty() ? R"(<tr class="continued">)" : "<tr>";
  for (std::size_t j = 0; j < row.size(); ++j) {
    const std::string label = j < header.size() ? header[j] : "";
    std::string text = unbroken_words(row[j]);
    if (!text.empty() && (label == "verdict" || label == "finding")) {
      const std::string first_word = row[j].substr(0, row[j].find_first_of(" ,:;"));
      text = fmt::format(R"(<span data-verdict="{}">{}</span>)", escaped(first_word), text);
    }
    html += fmt::format("<td{}>{}</td>", label.empty() ? "" : fmt::format(R"( data-label="{}")", escaped(label)), text);
  }
  return html + "</tr>\n";
}

std::string html_rows(const Table& table) {
  if (table.rows.empty() && table.notes.empty()) return {};
  std::string html = fmt::format("<div class=\"rows\"><table class=\"w{}\">\n", width_needed(table));
  if (!table.header.empty()) {
    html += "<thead><tr>";
    for (const std::string& name : table.header) html += fmt::format("<th>{}</th>", unbroken_words(name));
    html += "</tr></thead>\n";
  }
  for (const Table::Row& row : table.rows) html += html_row(row, table.header);
  html += "</table>";
  for (const std::string& note : table.notes) html += fmt::format("<p class=\"note\">{}</p>\n", unbroken_words(note));
  return html + "</div>";
}

std::string html_body_of(const Table& table, std::string_view lead_style) {
  const std::string lead =
      table.lead.empty() ? "" : fmt::format(R"(<p class="{}">{}</p>)", lead_style, unbroken_words(table.lead));
  return fmt::format("{}<div class=\"beside\">{}{}</div>\n", lead, table.figures ? table.figures() : "",
                     html_rows(table));
}

}  // namespace

std::string to_html(const Outcome& outcome, const std::string& subject) {
  const std::vector<Table> tables = summarize(outcome.result);
  std::string html =
      fmt::format("{0}{1}</style>\n<title>{2}</title></head>\n<body><h1>{2}</h1><p class=\"note\">{3}</p>\n", kHead,
                  rules_for_narrow_windows(), escaped(tables.at(0).title), escaped(subject));
  if (!outcome.message.empty()) html += fmt::format("<p role=\"alert\">{}</p>\n", escaped(outcome.message));
  html += html_body_of(tables.front(), "answer");
  for (const Table& table : tables | std::views::drop(1)) {
    html += fmt::format("<section><h2>{}</h2>{}</section>\n", escaped(table.title), html_body_of(table, "lead"));
  }
  return html +
         fmt::format("<footer>The figures are drawn from rounded values. Made by couplet {}.</footer></body></html>\n",
                     kVersion);
}

}  // namespace couplet::app
