library_sources += files(
  'claims.cpp',
  'lemma1.cpp',
  'lemma2.cpp',
  'lemma3.cpp',
  'lemma4.cpp',
  'our_rates.cpp',
  'theorem1.cpp',
)
