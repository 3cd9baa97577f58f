library_sources += files(
  'bridge_cases.cpp',
  'case.cpp',
  'distance_cases.cpp',
  'flags.cpp',
  'forged_cases.cpp',
  'forged_distances.cpp',
  'hints.cpp',
  'invalid_cases.cpp',
  'rounding.cpp',
  'solutions.cpp',
)
