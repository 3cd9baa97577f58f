#include "src/base/instructions.hpp"

#include <cstdlib>
#include <string_view>

namespace couplet {

// Every processor with BMI2 has BMI and LZCNT.
Instructions fastest_instructions() {
#ifdef __x86_64__
  const char* asked = std::getenv("COUPLET_INSTRUCTIONS");
  const std::string_view most = asked != nullptr ? asked : "";
  if (most != "portable" && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2")) {
    const bool wide = most != "avx2" && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq");
    return wide ? Instructions::avx512 : Instructions::avx2;
  }
#endif
  return Instructions::portable;
}

}  // namespace couplet
