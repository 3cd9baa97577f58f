library_sources += files(
  'check.cpp',
  'claim.cpp',
  'ledger.cpp',
)
subdir('imf')
subdir('somcot')
