// `couplet vectors`: writes the reference suite.
#include <algorithm>
#include <array>
#include <filesystem>

#include "app/commands/command.hpp"
#include "proofs-check/vectors/suite.hpp"
#include "src/base/execution.hpp"
#include "src/formats/files.hpp"
#include "src/formats/json.hpp"
#include "src/formats/text.hpp"

namespace couplet {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kVectorsMark = "couplet-vectors";
constexpr std::string_view kIndexFile = "index.json";

struct CaseFile {
  std::string_view name;
  Json::Array (*make)();
};

constexpr auto kCaseFiles = std::to_array<CaseFile>({{"bridge.json", vectors::bridge_cases},
                                                     {"imf.json", vectors::imf_cases},
                                                     {"distance.json", vectors::distance_cases},
                                                     {"somcot.json", vectors::somcot_cases},
                                                     {"invalid.json", vectors::invalid_cases},
                                                     {"forged.json", vectors::forged_cases}});

Json new_vector_file() { return Json::object({{"format", kVectorsMark}, {"format_version", vectors::kFormatVersion}}); }

bool holds_vectors(const fs::path& path) {
  const InputProtection of_this_reading;  // so that the run does not count the file among its inputs
  const std::string text = read_file(path);
  try {
    const Json root = parse_json(text, path.string());
    const Json* format = root.find("format");
    return format != nullptr && format->string() != nullptr && *format->string() == kVectorsMark;
  } catch (const InputError&) {
    return false;
  }
}

void require_replaceable(const fs::path& path) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(path, ignored);
  if (fs::exists(status) && !(fs::is_regular_file(status) && holds_vectors(path))) {
    formats::refuse(formats::quote_if_needed(path.string()),
                    "it exists and is not a file of couplet's vectors; move it, or name another folder");
  }
  require_writable(path);
}

/// Creates the folder, and checks every file that will go there.
void prepare_folder(const std::string& directory) {
  if (directory == "-") throw InputError("DIR: the vectors are several files; name a folder for them");
  std::error_code error;
  fs::create_directories(directory, error);
  if (error) {
    formats::refuse(formats::quote_if_needed(directory), "cannot be made a folder: {}; name another", error.message());
  }
  require_replaceable(fs::path(directory) / kIndexFile);
  for (const CaseFile& file : kCaseFiles) require_replaceable(fs::path(directory) / file.name);
}

Json index_of_vectors(Json files) {
  Json index = new_vector_file();
  index.set("digits", vectors::kDigits);
  index.set("tolerance", Json::object({{"rtol", Json::Number{"1e-9"}}, {"atol", Json::Number{"1e-14"}}}));
  index.set("files", std::move(files));
  index.set("flags", vectors::flag_meanings());
  return index;
}

/// It replaces only files that are themselves couplet's vectors. Anything else in the way is an InputError, thrown
/// before a byte is written.
Outcome write_vectors(const std::string& directory) {
  prepare_folder(directory);
  std::vector<std::pair<std::string_view, std::string>> texts;
  Json::Array files;
  for (const auto& [name, make] : kCaseFiles) {
    report_progress("files of vectors", static_cast<double>(files.size()), kCaseFiles.size());
    Json root = new_vector_file();
    const Json::Array& cases = *root.set("cases", make()).array();
    const auto certificates =
        std::ranges::count_if(cases, [](const Json& node) { return node.find("certificate") != nullptr; });
    files.push_back(Json::object({{"name", name}, {"cases", cases.size()}, {"certificates", certificates}}));
    texts.emplace_back(name, to_json_text(root));
  }
  texts.emplace_back(kIndexFile, to_json_text(index_of_vectors(files)));
  for (const auto& [name, text] : texts) write_file(fs::path(directory) / name, text);

  Outcome outcome{new_result("vectors")};
  outcome.result.set("directory", directory);
  outcome.result.set("files", std::move(files));
  return outcome;
}

}  // namespace

void vectors_command(app::Command& command) {
  auto& directory = command.make<std::string>();
  command.bind(
      {app::Form::operand, "directory", "DIR", "The folder for its JSON files, which is created if it is missing"},
      directory);
  command.solve = [&] { return write_vectors(directory); };
}

}  // namespace couplet
