# The checker gets no include path into the project, calls only GMP and MPFR, and is compiled with the solver's
# namespace poisoned. The top-level file makes the executable from these and from the reader of PROBLEM.
checker_settings = {
  'dependencies': [gmp, dependency('gmpxx'), mpfr, nlohmann_json],
  'cpp_args': ['-include', meson.current_source_dir() / 'isolation.hpp'],
  'implicit_include_directories': false,
}
checker_includes = include_directories('.')

# Apart from the rest, because the tests link a replacement in order to delete one condition at a time.
checker_failure = files('conditions.cpp')
checker_arithmetic = files('literal.cpp', 'matrix.cpp', 'real.cpp')
checker_sources = checker_arithmetic + files(
  'check_bridge.cpp',
  'check_cuts.cpp',
  'check_confidence.cpp',
  'check_distance.cpp',
  'check_common.cpp',
  'check_trace.cpp',
  'json_field.cpp',
  'main.cpp',
  'read_certificate.cpp',
  'read_distance.cpp',
  'read_distance_problem.cpp',
  'read_problem.cpp',
  'reference.cpp',
)
