library_sources += files(
  'bridge_cases.cpp',
  'case.cpp',
  'distance_cases.cpp',
  'forged_cases.cpp',
  'forged_distances.cpp',
  'hints.cpp',
  'invalid_cases.cpp',
  'solutions.cpp',
)
