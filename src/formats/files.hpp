// Whole files in and out.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace couplet {

/// Where a JSON tree came from.
struct Origin {
  std::string folder;  ///< file names inside the tree are relative to it; empty for the working directory
  std::string name;    ///< what messages call it
};

/// The origin of a tree read from `path`, where "-" is standard input.
Origin origin_of(const std::string& path);

/// The bytes of a file, or of standard input for "-". Throws InputError, or LimitError past the memory limit.
std::string read_file(const std::string& path);

/// Gives `path` the contents `bytes`, so that it is never seen half-written and is untouched after a failure.
/// A symbolic link is followed; a device, a pipe or "-" (standard output) is written in place. Throws InputError.
void write_file(const std::string& path, std::string_view bytes);

/// The same for contents that come in pieces: `contents` calls its argument with each.
using Write = std::function<void(std::string_view)>;
using Contents = std::function<void(const Write&)>;
void write_file(const std::string& path, const Contents& contents);

/// Throws the InputError that write_file can be seen to be heading for, so that a long run need not end with it.
void require_writable(const std::string& path);

/// While it lives, this thread refuses to write over a file that it has read.
class InputProtection {
 public:
  InputProtection();
  InputProtection(const InputProtection&) = delete;
  InputProtection& operator=(const InputProtection&) = delete;
  ~InputProtection();

 private:
  /// Device and inode, which identify a file under any of its names.
  std::vector<std::pair<unsigned long, unsigned long>> inputs_;
  decltype(inputs_)* outer_;
};

}  // namespace couplet
