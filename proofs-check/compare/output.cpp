#include "proofs-check/compare/output.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

namespace couplet::compare {
namespace {

bool is_enclosure(const Json& node) {
  return node.enclosure() != nullptr || (node.find("lo") != nullptr && node.find("hi") != nullptr);
}

bool holds_enclosure(const Json& node) {
  return is_enclosure(node) || (node.array() != nullptr && std::ranges::any_of(*node.array(), holds_enclosure));
}

/// The tree with each enclosure replaced by one of its ends, or with `exact` by its exact value if it has one.
/// A plain number is marked by having −∞ for its exact upper end.
Json with_ends(const Field& field, bool upper, bool exact) {
  const Json& node = field.node();
  if (const Enclosure* enclosure = node.enclosure()) {
    if (exact && !enclosure->exact.empty()) return enclosure->exact;
    return upper ? enclosure->hi : enclosure->lo;
  }
  if (is_enclosure(node)) {
    field.allow_keys({"lo", "hi", "exact"});
    const Json* value = exact ? node.find("exact") : nullptr;
    return value != nullptr && !value->is_null() ? *value : node.at(upper ? "hi" : "lo");
  }
  if (node.array() == nullptr) return upper && exact ? Json("-inf") : node;
  return json_array(node.array()->size(), [&](std::size_t i) { return with_ends(field.element(i), upper, exact); });
}

/// Makes entry k the midpoint of the two ends, which must be of one kind.
std::vector<ForeignNumber> take_entries(formats::NumberArray& array) {
  using enum ForeignNumber::Kind;
  std::vector<ForeignNumber> entries(array.values.entries().size());
  for (std::size_t k = 0; k < entries.size(); ++k) {
    const double x = array.doubles.entries()[k];
    entries[k] = {x == 0  ? finite
                  : x > 0 ? plus_infinity
                  : x < 0 ? minus_infinity
                          : nan,
                  std::move(array.values.entries()[k])};
  }
  return entries;
}

void set_enclosure(Quantity& quantity, std::size_t k, const ForeignNumber& lo, const ForeignNumber& hi) {
  quantity.ends[k] = Ends{lo.value, hi.value};
  quantity.entries[k] = {lo.kind == hi.kind ? lo.kind : ForeignNumber::Kind::nan, (lo.value + hi.value) / 2};
}

/// Each end was a double, and was read as its shortest decimal, which is less than this away from it.
void join_double_ends(Quantity& quantity) {
  const auto half_ulp = [](const Rational& x) {
    return times_power_of_two(abs(x), -53) + times_power_of_two(1, -1075);
  };
  const std::size_t count = quantity.entries.size() / 2;
  quantity.ends.resize(count);
  for (std::size_t k = 0; k < count; ++k) {
    set_enclosure(quantity, k, ForeignNumber(quantity.entries[k]), quantity.entries[count + k]);
    quantity.ends[k]->lo -= half_ulp(quantity.ends[k]->lo);
    quantity.ends[k]->hi += half_ulp(quantity.ends[k]->hi);
  }
  quantity.entries.resize(count);
  quantity.shape.erase(quantity.shape.begin());
}

/// Whether `found` comes from `expected` by joining neighbouring axes and by adding or dropping axes of size 1.
bool is_regrouping(const Sizes& found, const Sizes& expected) {
  auto axis = expected.begin();
  for (const std::size_t size : found) {
    std::size_t joined = 1;
    while (joined < size && axis != expected.end()) joined *= *axis++;
    if (joined != size) return false;
  }
  return std::all_of(axis, expected.end(), [](std::size_t size) { return size == 1; });
}

std::string describe(const Sizes& shape) {
  return shape.empty() ? "a single number" : fmt::format("an array of size {}", fmt::join(shape, " by "));
}

}  // namespace

std::string Quantity::name() const { return k ? fmt::format("{} at k = {}", key, *k) : key; }

std::string Quantity::name(std::size_t entry) const {
  std::string indices;
  for (auto size = shape.rbegin(); size != shape.rend(); entry /= *size++) {
    indices.insert(0, fmt::format("[{}]", entry % *size));
  }
  return Quantity{.key = key + indices, .k = k}.name();
}

bool Quantity::is_finite() const {
  return std::ranges::all_of(entries, [](const ForeignNumber& x) { return x.kind == ForeignNumber::Kind::finite; });
}

Rational Quantity::total(std::size_t first, std::size_t count) const {
  Rational sum;
  for (const ForeignNumber& entry : std::span(entries).subspan(first, count)) sum += entry.value;
  return sum;
}

bool Quantity::states_exact_value() const {
  return std::ranges::any_of(ends,
                             [](const std::optional<Ends>& stated) { return stated && stated->lo == stated->hi; });
}

bool Quantity::is_float32() const {
  return ends.empty() && std::ranges::all_of(entries, [](const ForeignNumber& x) {
           const double value = approximate(x.value);
           if (!(std::abs(value) <= std::numeric_limits<float>::max())) return false;
           const auto single = static_cast<float>(value);
           return std::abs(value - single) <= 1e-15 * std::abs(value) ||
                  x.value == parse_rational(fmt::format("{}", single), "a float");
         });
}

Output::Output(const Json& tree, const Origin& origin, std::string_view lone_key)
    : origin_(origin), root_(tree, origin) {
  if (tree.members() != nullptr && !is_enclosure(tree) && !formats::is_frame(tree)) return;
  wrapped_.set(lone_key, tree);
  root_ = Field(wrapped_, origin);
}

void Output::allow_keys(const Field& object, Keys keys, Keys ungraded) const {
  if (object.node().members() == nullptr) object.expected("an object");
  for (const auto& [key, value] : *object.node().members()) {
    if (object.node().find(key) != &value) {
      formats::refuse(object.place(), "the key {} is repeated; keep one of the two", formats::quote(key));
    }
    if (std::ranges::count(ungraded, key) > 0) {
      list_as_ungraded(object.child(key, value));
    } else if (std::ranges::count(keys, key) == 0) {
      formats::refuse(object.place(), "the key {} is unknown here; use only {}", formats::quote(key),
                      fmt::join(std::span(keys), ", "));
    }
  }
}

void Output::list_as_ungraded(const Field& field) const {
  std::string key = field.key();
  std::erase_if(key, [](char letter) { return letter >= '0' && letter <= '9'; });
  if (std::ranges::count(ungraded_, key) == 0) ungraded_.push_back(std::move(key));
}

Quantity Output::read_any(const Field& field, Quantity quantity, const ExpectedArray& expected) const {
  const auto read_tree = [&](const Json& tree) {
    return read_foreign_array(Field(tree, origin_, field.key()), expected);
  };
  const bool enclosed = holds_enclosure(field.node());
  formats::NumberArray array = enclosed ? read_tree(with_ends(field, false, false)) : read_tree(field.node());
  for (const std::string& text : array.notes) {
    std::string note = fmt::format("{}: {}", quantity.key, text);
    if (std::ranges::count(notes_, note) == 0) notes_.push_back(std::move(note));
  }
  quantity.shape = std::move(array.shape);
  quantity.entries = take_entries(array);
  if (!enclosed) return quantity;
  const auto read_ends = [&](bool upper, bool exact) {
    formats::NumberArray ends = read_tree(with_ends(field, upper, exact));
    if (ends.shape != quantity.shape) field.expected("enclosures whose ends are numbers");
    return take_entries(ends);
  };
  const std::vector<ForeignNumber> lower = quantity.entries;
  const std::vector<ForeignNumber> upper = read_ends(true, false);
  const std::vector<ForeignNumber> exact_lower = read_ends(false, true);
  const std::vector<ForeignNumber> exact_upper = read_ends(true, true);
  quantity.ends.resize(lower.size());
  for (std::size_t k = 0; k < lower.size(); ++k) {
    const bool is_one_number = lower[k].kind == upper[k].kind && lower[k].value == upper[k].value;
    if (is_one_number && exact_upper[k].kind == ForeignNumber::Kind::minus_infinity) continue;
    set_enclosure(quantity, k, exact_lower[k], exact_upper[k]);
    if (lower[k].kind != quantity.entries[k].kind || upper[k].kind != lower[k].kind) {
      quantity.entries[k].kind = ForeignNumber::Kind::nan;
    }
    Ends& ends = *quantity.ends[k];
    ends = {std::max(ends.lo, lower[k].value), std::min(ends.hi, upper[k].value)};
  }
  return quantity;
}

std::optional<Quantity> Output::read(const Field& object, Quantity quantity, const ExpectedArray& expected) const {
  const std::optional<Field> field = object.find(quantity.key);
  return field ? std::optional(read_field(*field, std::move(quantity), expected)) : std::nullopt;
}

Quantity Output::read_matrices(const Field& list, Quantity all, std::size_t count, const ExpectedArray& each) const {
  all.shape = {count, each.shape[0], each.shape[1]};
  if (list.node().array() == nullptr) return read_field(list, all, {all.shape});
  if (list.array().size() != count) list.expected(fmt::format("a list of {} matrices", count));
  for (std::size_t n = 0; n < count; ++n) {
    Quantity one = read_field(list.element(n), {all.key}, each);
    one.ends.resize(one.entries.size());
    std::ranges::move(one.entries, std::back_inserter(all.entries));
    std::ranges::move(one.ends, std::back_inserter(all.ends));
  }
  if (std::ranges::all_of(all.ends, std::logical_not())) all.ends.clear();
  return all;
}

Quantity Output::read_field(const Field& field, Quantity quantity, const ExpectedArray& expected) const {
  const Sizes& shape = expected.shape;
  // In a text file, a table over two pairs of states is a matrix.
  quantity = read_any(field, std::move(quantity),
                      shape.size() == 4 ? ExpectedArray{{shape[0] * shape[1], shape[2] * shape[3]}} : expected);
  const bool has_two_ends = shape.size() >= 2 && quantity.ends.empty() && quantity.shape.size() == shape.size() + 1 &&
                            quantity.shape[0] == 2 && std::ranges::equal(std::span(quantity.shape).subspan(1), shape);
  if (has_two_ends) join_double_ends(quantity);
  if (is_regrouping(quantity.shape, shape)) {
    quantity.shape = shape;
  } else if (shape.size() != 2 || quantity.shape != Sizes{shape[1], shape[0]}) {
    formats::refuse(field.place(), "this is {}; give {}, as the problem has it", describe(quantity.shape),
                    describe(shape));
  }
  return quantity;
}

std::vector<Stage> Output::stages(std::string_view key, bool counts_from_zero) const {
  std::vector<Stage> stages;
  const std::optional<Field> list = root_.find(key);
  for (std::size_t place = 0; list && place < list->array().size(); ++place) {
    const Field stage = list->element(place);
    if (stage.node().members() == nullptr) stage.expected(R"(an object such as {"k": 2, …})");
    const bool by_place = counts_from_zero && !stage.find("k");
    stages.push_back({stage, by_place ? place : stage.member("k", "10").count(counts_from_zero ? 0 : 1)});
  }
  return stages;
}

std::optional<std::uint64_t> Output::setting(std::optional<std::uint64_t> option, std::string_view key) const {
  const std::optional<Field> field = root_.find(key);
  if (option || !field) return option;
  const Rational value = field->rational();
  const Integer whole = floor_of(value);
  if (whole != value || mpz_fits_ulong_p(gmp(whole)) == 0) field->expected("a whole number from 0 to 2^64 - 1");
  return mpz_get_ui(gmp(whole));
}

}  // namespace couplet::compare
