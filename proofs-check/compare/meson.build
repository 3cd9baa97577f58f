library_sources += files(
  'bridge_conventions.cpp',
  'bridge_output.cpp',
  'compare.cpp',
  'coupling_kernel.cpp',
  'distance_output.cpp',
  'grade.cpp',
  'gradebook.cpp',
  'output.cpp',
  'somcot_output.cpp',
  'somcot_state.cpp',
  'state_order.cpp',
)
