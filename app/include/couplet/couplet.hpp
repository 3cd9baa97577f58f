// The library: problems, their readers, and each command as a function. See docs/library.md.
#pragma once

#include "app/commands/bridge.hpp"
#include "app/commands/run.hpp"
#include "proofs-check/audit/audit.hpp"
#include "proofs-check/claims/imf/claims.hpp"
#include "proofs-check/compare/compare.hpp"
#include "proofs-check/search/falsify.hpp"
#include "src/base/errors.hpp"
#include "src/base/execution.hpp"
#include "src/distance/confidence.hpp"
#include "src/formats/json.hpp"
#include "src/formats/problem_reader.hpp"
#include "src/formats/problem_writer.hpp"
#include "src/numeric/decimal.hpp"
#include "src/numeric/precision.hpp"
#include "src/problems/generators.hpp"
#include "src/problems/known_problems.hpp"
