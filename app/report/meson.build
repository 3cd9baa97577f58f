library_sources += files(
  'audit_summary.cpp',
  'chains_summary.cpp',
  'heat_map.cpp',
  'html.cpp',
  'imf_summary.cpp',
  'latex.cpp',
  'line_chart.cpp',
  'markup.cpp',
  'short_number.cpp',
  'summary.cpp',
  'table.cpp',
  'text.cpp',
)
