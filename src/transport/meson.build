library_sources += files(
  'integer_law.cpp',
  'spanning_tree.cpp',
  'transport.cpp',
)
