#include "src/formats/files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <random>
#include <system_error>

#include "src/base/execution.hpp"
#include "src/base/fresh_memory.hpp"
#include "src/formats/text.hpp"

namespace couplet {
namespace {

namespace fs = std::filesystem;

using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

thread_local std::vector<std::pair<unsigned long, unsigned long>>* protected_inputs = nullptr;

[[noreturn]] void refuse_file(const std::string& path, std::string_view verb, int error) {
  formats::refuse(formats::quote_if_needed(path), "cannot be {}: {}; check the name, the folder and the permissions",
                  verb, std::generic_category().message(error));
}

/// Writes and closes. On failure errno says why.
bool write_all(std::FILE* opened, const Contents& contents) {
  OpenFile file(opened, std::fclose);
  if (!file) return false;
  bool written = true;
  int error = 0;
  contents([&](std::string_view bytes) {
    if (!written || bytes.empty()) return;
    written = std::fwrite(bytes.data(), 1, bytes.size(), opened) == bytes.size();
    error = errno;
  });
  const bool closed = std::fclose(file.release()) == 0;
  if (!written) errno = error;
  return closed && written;
}

/// The descriptor of this process that a path such as /dev/fd/1 stands for.
std::optional<std::size_t> own_descriptor(const fs::path& path) {
  std::error_code ignored;
  if (!fs::equivalent(path.parent_path(), "/dev/fd", ignored)) return std::nullopt;
  return formats::whole_number(path.filename().string());
}

/// Where a chain of symbolic links ends, whether or not a file is there yet.
fs::path link_target(const std::string& path) {
  constexpr int kMostLinks = 40;
  fs::path target = path;
  std::error_code ignored;
  for (int links = 0; !own_descriptor(target) && fs::is_symlink(target, ignored); ++links) {
    if (links == kMostLinks) refuse_file(path, "written", ELOOP);
    target = target.parent_path() / fs::read_symlink(target, ignored);
  }
  return target;
}

/// While it lives, a signal that might end the process waits.
class HeldSignals {
 public:
  HeldSignals() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

bool is_open_as(int descriptor, const struct stat& file) {
  struct stat open{};
  return fstat(descriptor, &open) == 0 && open.st_dev == file.st_dev && open.st_ino == file.st_ino;
}

bool replace_file(const fs::path& target, const fs::file_status& old, const Contents& contents) {
  const HeldSignals while_the_temporary_exists;
  const fs::path temporary = target.parent_path() / fmt::format(".couplet-{}-{:x}", getpid(), std::random_device()());
  std::FILE* file = std::fopen(temporary.c_str(), "wbx");
  if (file == nullptr) return false;
  std::error_code ignored;
  if (fs::exists(old)) fs::permissions(temporary, old.permissions(), ignored);
  try {
    if (write_all(file, contents) && std::rename(temporary.c_str(), target.c_str()) == 0) return true;
  } catch (...) {
    fs::remove(temporary, ignored);
    throw;
  }
  const int error = errno;
  fs::remove(temporary, ignored);
  errno = error;
  return false;
}

}  // namespace

Origin origin_of(const std::string& path) {
  if (path == "-") return {.folder = "", .name = "standard input"};
  return {.folder = fs::path(path).parent_path().string(), .name = formats::quote_if_needed(path)};
}

std::string read_file(const std::string& path) {
  constexpr std::size_t kBlock = 1 << 16;
  if (path.find('\0') != std::string::npos) refuse_file(path, "read", ENOENT);
  const OpenFile file(path == "-" ? fdopen(dup(STDIN_FILENO), "rb") : std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) refuse_file(path, "read", errno);
  if (struct stat status{}; protected_inputs != nullptr && fstat(fileno(file.get()), &status) == 0) {
    protected_inputs->emplace_back(status.st_dev, status.st_ino);
  }
  const std::string what = origin_of(path).name + ": reading it";
  std::error_code no_size;
  const std::size_t size = fs::file_size(path, no_size);
  std::string bytes;
  for (std::size_t block = no_size ? kBlock : size + 1; std::feof(file.get()) == 0; block = bytes.size() + kBlock) {
    const std::size_t filled = bytes.size();
    require_within(Limit::memory_bytes, 2 * static_cast<double>(filled + block), what);
    resize_in_fresh_memory(bytes, filled + block);
    bytes.resize(filled + std::fread(bytes.data() + filled, 1, block, file.get()));
    const int error = errno;
    throw_if_interrupted();
    if (std::ferror(file.get()) != 0) refuse_file(path, "read", error);
  }
  return bytes;
}

InputProtection::InputProtection() : outer_(std::exchange(protected_inputs, &inputs_)) {}

InputProtection::~InputProtection() { protected_inputs = outer_; }

void require_writable(const std::string& path) {
  if (path == "-") return;
  if (path.empty() || path.find('\0') != std::string::npos) refuse_file(path, "written", ENOENT);
  const fs::path target = link_target(path);
  struct stat status{};
  const bool exists = stat(target.c_str(), &status) == 0;
  if (exists && S_ISDIR(status.st_mode)) refuse_file(path, "written", EISDIR);
  if (exists && !S_ISREG(status.st_mode)) return;
  if (exists && protected_inputs != nullptr &&
      std::ranges::count(*protected_inputs, std::pair<unsigned long, unsigned long>(status.st_dev, status.st_ino)) >
          0) {
    formats::refuse(formats::quote_if_needed(path), "it is an input of this run; write to another file");
  }
  if (own_descriptor(target)) return;
  if (exists && (is_open_as(STDOUT_FILENO, status) || is_open_as(STDERR_FILENO, status))) {
    formats::refuse(formats::quote_if_needed(path),
                    "standard output or error goes to this file too; give each its own");
  }
  if ((exists && access(target.c_str(), W_OK) != 0) || access((target.parent_path() / ".").c_str(), W_OK) != 0) {
    refuse_file(path, "written", errno);
  }
}

void write_file(const std::string& path, std::string_view bytes) {
  write_file(path, [bytes](const Write& write) { write(bytes); });
}

void write_file(const std::string& path, const Contents& contents) {
  require_writable(path);
  const fs::path target = link_target(path);
  std::error_code ignored;
  const fs::file_status status = fs::status(target, ignored);
  bool written = false;
  if (const std::optional<std::size_t> descriptor = path == "-" ? STDOUT_FILENO : own_descriptor(target)) {
    std::fflush(nullptr);
    written = write_all(fdopen(dup(static_cast<int>(*descriptor)), "wb"), contents);
  } else if (fs::exists(status) && !fs::is_regular_file(status)) {
    written = write_all(std::fopen(target.c_str(), "wb"), contents);
  } else {
    written = replace_file(target, status, contents);
  }
  if (!written) refuse_file(path, "written", errno);
}

}  // namespace couplet
