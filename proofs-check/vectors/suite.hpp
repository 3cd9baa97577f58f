// The reference suite that docs/vectors.md describes. Each list is computed when it is asked for.
#pragma once

#include "src/formats/json.hpp"

namespace couplet::vectors {

inline constexpr int kFormatVersion = 1;
inline constexpr int kDigits = 50;

// Valid problems with their expected values.
Json::Array bridge_cases();
Json::Array imf_cases();
Json::Array distance_cases();
Json::Array somcot_cases();

/// Problems that a solver must refuse.
Json::Array invalid_cases();

/// Certificates that a checker must reject. Each breaks one condition and no other.
Json::Array forged_cases();

/// Every flag's name, with the mistake that it stands for.
Json flag_meanings();

}  // namespace couplet::vectors
