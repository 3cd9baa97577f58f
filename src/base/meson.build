library_sources += files(
  'arithmetic_scope.cpp',
  'available_memory.cpp',
  'execution.cpp',
  'fresh_memory.cpp',
  'instructions.cpp',
  'limits.cpp',
  'workers.cpp',
)
