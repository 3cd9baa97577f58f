library_sources += files(
  'falsify.cpp',
  'genome.cpp',
  'search.cpp',
  'spaces.cpp',
  'trial.cpp',
)
