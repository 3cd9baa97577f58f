#include "src/formats/problem_reader.hpp"

#include "src/base/arithmetic_scope.hpp"
#include "src/formats/arrays.hpp"

namespace couplet {

Problem read_problem(const Json& root, const Origin& origin) {
  const ArithmeticScope arithmetic;
  const formats::Field field(root, origin);
  const bool is_bridge = field.member("problem", R"("bridge" or "distance")").choice({"bridge", "distance"}) == 0;
  formats::Reading reading;
  if (const auto normalize = field.find("normalize")) reading.normalize = normalize->boolean();
  Problem problem = is_bridge ? Problem(read_bridge(field, reading)) : Problem(read_distance(field, reading));
  std::visit([&](auto& read) { read.adjustments = std::move(reading.adjustments); }, problem);
  return problem;
}

Problem read_problem_file(const std::string& path) { return read_problem(read_json_file(path), origin_of(path)); }

}  // namespace couplet
