// One inner loop, compiled for each instruction set. Nothing is fused unless the source asks, so all give the same
// bits.
#pragma once

#include <cstdint>

#ifdef __x86_64__
#define COUPLET_TARGET(features) [[gnu::target(features)]]
#else
#define COUPLET_TARGET(features)
#endif

namespace couplet {

enum class Instructions : std::uint8_t { portable, avx2, avx512 };

/// The best that this processor has, or less if COUPLET_INSTRUCTIONS in the environment is "portable" or "avx2".
/// Each set includes those before it.
Instructions fastest_instructions();

/// Calls body(), with everything that it calls inlined and compiled for that set, which the processor must have.
template <Instructions Set, class Body>
  requires(Set == Instructions::portable)
[[gnu::flatten]] auto compiled_for(const Body& body) {
  return body();
}

template <Instructions Set, class Body>
  requires(Set == Instructions::avx2)
COUPLET_TARGET("avx2,fma,bmi,bmi2,lzcnt")
[[gnu::flatten]] auto compiled_for(const Body& body) {
  return body();
}

template <Instructions Set, class Body>
  requires(Set == Instructions::avx512)
COUPLET_TARGET("avx512f,avx512vl,avx512dq,fma,bmi,bmi2,lzcnt")
[[gnu::flatten]] auto compiled_for(const Body& body) {
  return body();
}

/// For a loop that gains nothing from wider registers.
template <class Body>
auto with_avx2_if_present(const Body& body) {
  static const bool is_present = fastest_instructions() != Instructions::portable;
  return is_present ? compiled_for<Instructions::avx2>(body) : compiled_for<Instructions::portable>(body);
}

}  // namespace couplet
