cli11 = dependency('CLI11', include_type: 'system')
command_line_sources = files('main.cpp')
given_problem = static_library('given-problem', 'given_problem.cpp', dependencies: couplet_dep)
