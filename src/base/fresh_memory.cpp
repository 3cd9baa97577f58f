#include "src/base/fresh_memory.hpp"

#include <sys/mman.h>

#include <memory>

#include "src/base/execution.hpp"

namespace couplet {

void map_pages(void* start, std::size_t bytes) {
  constexpr std::size_t kPiece = 1 << 21;  // what one page table maps, so that threads do not wait for its lock
  constexpr int kPopulateForWriting = 23;  // MADV_POPULATE_WRITE, which older headers lack
  if (bytes < 2 * kPiece) return;
  auto* first = static_cast<char*>(std::align(kPiece, kPiece, start, bytes));
  const ExecutionScope mapping(uninterruptible());
  parallel_for(bytes / kPiece, kPiece / 4.0,
               [&](std::size_t k) { madvise(first + k * kPiece, kPiece, kPopulateForWriting); });
}

}  // namespace couplet
