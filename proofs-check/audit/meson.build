library_sources += files(
  'audit.cpp',
  'cases.cpp',
  'constants.cpp',
  'convergence.cpp',
  'errata.cpp',
  'shards.cpp',
  'witness.cpp',
)
