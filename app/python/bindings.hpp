// What the parts of couplet._core share. couplet/_core.pyi says what each function takes and gives.
#pragma once

#include <pybind11/pybind11.h>

#include "src/base/execution.hpp"
#include "src/formats/json.hpp"

namespace couplet::app {

/// A float becomes its shortest round-trip decimal. Throws InputError, which says where the offending value stands.
Json from_python(pybind11::handle value);

/// Dicts, lists, strings, ints and Enclosures. An Enclosure keeps its text, and reads it when first asked.
pybind11::object to_python(const Json& root);

/// The Execution in which messages spell a setting as a keyword.
Execution spelling_keywords();

/// An Enclosure, or any number that a problem may hold. Exact values stay so; ends are read outward, to `precision`.
Real real_from_python(pybind11::handle value, Bits precision);

void bind_arithmetic(pybind11::module_& module);
void bind_testing(pybind11::module_& module);

}  // namespace couplet::app
