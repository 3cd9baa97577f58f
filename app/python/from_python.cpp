// Arrays are read through the buffer protocol, which is the same for every version of NumPy.
#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>
#include <cstring>

#include "app/python/bindings.hpp"
#include "src/base/errors.hpp"

namespace py = pybind11;

namespace couplet::app {
namespace {

constexpr int kDeepestNesting = 64;

Json shortest_decimal(double x) {
  if (std::isnan(x)) return Json::Number{"nan"};
  std::array<char, 32> text{};
  // Past 2^53 the plain form would spell out the double's own digits, which are not its shortest.
  const auto format = std::abs(x) < 1e15 && x == std::floor(x) ? std::chars_format::fixed : std::chars_format::general;
  return Json::Number{{text.data(), std::to_chars(text.begin(), text.end(), x, format).ptr}};
}

using ReadEntry = Json (*)(const char*);

template <class Entry>
Json read_entry(const char* place) {
  Entry entry;
  std::memcpy(&entry, place, sizeof entry);
  if constexpr (std::floating_point<Entry>) {
    return shortest_decimal(entry);
  } else {
    return entry;
  }
}

/// Null for the rarer types and byte orders, which tolist() handles.
ReadEntry reader_of(const std::string& format) {
  if (format == "d") return read_entry<double>;
  if (format == "f") return read_entry<float>;
  if (format == "?") return read_entry<bool>;
  if (format == "i") return read_entry<int>;
  if (format == "l") return read_entry<long>;
  if (format == "q") return read_entry<long long>;
  return nullptr;
}

Json read_axis(const py::buffer_info& buffer, ReadEntry read, const char* place, std::size_t axis) {
  if (axis == buffer.shape.size()) return read(place);
  return json_array(static_cast<std::size_t>(buffer.shape[axis]), [&](std::size_t i) {
    return read_axis(buffer, read, place + static_cast<py::ssize_t>(i) * buffer.strides[axis], axis + 1);
  });
}

std::optional<Json> read_buffer(py::handle value) {
  // A masked array's buffer holds the entries that it hides.
  if (PyObject_CheckBuffer(value.ptr()) == 0 || py::hasattr(value, "mask")) return std::nullopt;
  py::buffer_info buffer;
  try {
    buffer = py::reinterpret_borrow<py::buffer>(value).request();
  } catch (const py::error_already_set& refusal) {
    if (!refusal.matches(PyExc_Exception)) throw;
    return std::nullopt;
  }
  const ReadEntry read = reader_of(buffer.format);
  if (read == nullptr) return std::nullopt;
  return read_axis(buffer, read, static_cast<const char*>(buffer.ptr), 0);
}

/// Through base 16, as Python refuses to write long integers in base 10.
Json read_integer(py::handle value) {
  int overflow = 0;
  const long long small = PyLong_AsLongLongAndOverflow(value.ptr(), &overflow);
  if (overflow == 0) return small;
  const auto hexadecimal = py::reinterpret_steal<py::str>(PyNumber_ToBase(value.ptr(), 16));
  Integer large;
  mpz_set_str(gmp(large), std::string(hexadecimal).c_str(), 0);
  return Json::Number{large.str()};
}

class Reader {
 public:
  Json read(py::handle value, int depth) {
    if (depth > kDeepestNesting) throw InputError("it is nested too deeply; does it contain itself?");
    if (PyFloat_Check(value.ptr())) return shortest_decimal(PyFloat_AS_DOUBLE(value.ptr()));
    if (PyBool_Check(value.ptr())) return value.ptr() == Py_True;
    if (PyLong_Check(value.ptr())) return read_integer(value);
    if (PyList_Check(value.ptr()) || PyTuple_Check(value.ptr())) return read_sequence(value, depth);
    if (PyUnicode_Check(value.ptr())) return std::string(py::reinterpret_borrow<py::str>(value));
    if (PyDict_CheckExact(value.ptr())) return read_dict(value, depth);
    if (value.is_none()) return {};
    if (py::isinstance(value, fraction_)) return read_fraction(value);
    if (py::isinstance(value, decimal_)) return Json::Number{py::str(value)};
    if (std::optional<Json> array = read_buffer(value)) return std::move(*array);
    const py::object plain = simplified_(value);
    if (plain.is(py::handle(Py_NotImplemented))) refuse(value);
    return read(plain, depth + 1);
  }

 private:
  [[noreturn]] void refuse(py::handle value) const {
    std::string place;
    for (const py::handle key : keys_) place += fmt::format("[{}]", std::string(py::repr(key)));
    throw InputError(fmt::format("{}{}a {} cannot be read; give numbers, strings, lists, dicts or arrays", place,
                                 place.empty() ? "" : ": ", Py_TYPE(value.ptr())->tp_name));
  }

  static Json read_fraction(py::handle value) {
    return fmt::format("{}/{}", read_integer(py::int_(value.attr("numerator"))).number()->text,
                       read_integer(py::int_(value.attr("denominator"))).number()->text);
  }

  Json read_sequence(py::handle sequence, int depth) {
    Json::Array elements;
    elements.reserve(py::len(sequence));
    for (const py::handle element : sequence) elements.push_back(read(element, depth + 1));
    return elements;
  }

  Json read_dict(py::handle dict, int depth) {
    Json::Object members;
    for (const auto& [key, member] : py::reinterpret_borrow<py::dict>(dict)) {
      if (!PyUnicode_Check(key.ptr())) {
        throw InputError(fmt::format("the key {} is not a string; give a string", std::string(py::repr(key))));
      }
      keys_.push_back(key);
      members.emplace_back(py::str(key), read(member, depth + 1));
      keys_.pop_back();
    }
    return members;
  }

  py::object fraction_ = py::module_::import("fractions").attr("Fraction");
  py::object decimal_ = py::module_::import("decimal").attr("Decimal");
  py::object simplified_ = py::module_::import("couplet._inputs").attr("simplified");
  std::vector<py::handle> keys_;
};

}  // namespace

Json from_python(py::handle value) { return Reader().read(value, 0); }

}  // namespace couplet::app
