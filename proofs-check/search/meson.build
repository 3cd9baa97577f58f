library_sources += files(
  'falsify.cpp',
  'genome.cpp',
  'judge.cpp',
  'search.cpp',
  'spaces.cpp',
  'trial.cpp',
)
