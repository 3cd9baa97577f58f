#include "app/python/bindings.hpp"
#include "src/formats/matrix_nodes.hpp"

namespace py = pybind11;

namespace couplet::app {
namespace {

/// A larger matrix makes its rows only when they are read.
constexpr std::size_t kMostListedEntries = 1 << 14;

/// Nothing made here is garbage, and collecting would pass over a large result again and again as it grows.
class PausedCollector {
 public:
  PausedCollector() = default;
  PausedCollector(const PausedCollector&) = delete;
  PausedCollector& operator=(const PausedCollector&) = delete;
  ~PausedCollector() {
    if (was_enabled_) PyGC_Enable();
  }

 private:
  bool was_enabled_ = PyGC_Disable() != 0;
};

py::object owned(PyObject* made) {
  if (made == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(made);
}

py::object python_string(const std::string& text) {
  return owned(PyUnicode_DecodeUTF8(text.data(), static_cast<py::ssize_t>(text.size()), "backslashreplace"));
}

class Writer {
 public:
  py::object write(const Json& node) {
    if (const Enclosure* x = node.enclosure()) return write_enclosure(*x);
    if (const Json::Number* number = node.number()) return write_number(number->text);
    if (const std::string* text = node.string()) return python_string(*text);
    const auto grid = node.grid();
    if (grid && grid->rows() * grid->columns() > kMostListedEntries) return write_matrix(grid);
    if (const Json::Array* elements = node.array()) return write_list(*elements);
    if (const Json::Object* members = node.members()) return write_dict(*members);
    if (const bool* truth = node.boolean()) return py::bool_(*truth);
    return py::none();
  }

 private:
  py::object write_enclosure(const Enclosure& x) {
    text_.assign(x.lo).append(" ").append(x.hi).append(" ").append(x.exact);
    py::object made = owned(PyType_GenericAlloc(reinterpret_cast<PyTypeObject*>(enclosure_.ptr()), 0));
    py::setattr(made, slot_, python_string(text_));
    return made;
  }

  static py::object write_matrix(const std::shared_ptr<const EnclosureGrid>& grid) {
    const py::cpp_function row([grid](std::size_t i) { return to_python(grid->row(i % grid->rows())); });
    const py::cpp_function doubles([grid] {
      const std::size_t count = 2 * grid->rows() * grid->columns();
      py::bytes bytes(nullptr, count * sizeof(double));
      grid->round_rows(0, {reinterpret_cast<double*>(PyBytes_AsString(bytes.ptr())), count});
      return bytes;
    });
    return py::module_::import("couplet._matrix").attr("Matrix")(grid->rows(), grid->columns(), row, doubles);
  }

  /// A count is an int; a decimal, as in a generated problem, keeps its exact value.
  [[nodiscard]] py::object write_number(const std::string& text) const {
    if (text.find_first_not_of("-0123456789") != std::string::npos) return decimal_(text);
    return owned(PyLong_FromString(text.c_str(), nullptr, 10));
  }

  py::list write_list(const Json::Array& elements) {
    py::list list(elements.size());
    for (std::size_t i = 0; i < elements.size(); ++i) list[i] = write(elements[i]);
    return list;
  }

  py::dict write_dict(const Json::Object& members) {
    py::dict dict;
    for (const auto& [key, member] : members) dict[python_string(key)] = write(member);
    return dict;
  }

  py::object enclosure_ = py::module_::import("couplet._enclosure").attr("Enclosure");
  py::object decimal_ = py::module_::import("decimal").attr("Decimal");
  py::object slot_ = owned(PyUnicode_InternFromString("_text"));
  std::string text_;
};

}  // namespace

py::object to_python(const Json& root) {
  Writer writer;
  const PausedCollector paused;
  return writer.write(root);
}

}  // namespace couplet::app
