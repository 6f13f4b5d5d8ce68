#include "tocsin/core/huge_pages.hpp"

#include <sys/mman.h>

namespace tocsin {
namespace {

constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

std::size_t alignment_for(std::size_t bytes, std::size_t least) {
    return bytes >= huge_page_bytes ? huge_page_bytes : least;
}

}  // namespace

void* HugePages::do_allocate(std::size_t bytes, std::size_t alignment) {
    void* block = std::pmr::new_delete_resource()->allocate(bytes, alignment_for(bytes, alignment));
    // Only advice: without huge pages the block works all the same.
    if (bytes >= huge_page_bytes) madvise(block, bytes, MADV_HUGEPAGE);
    return block;
}

void HugePages::do_deallocate(void* block, std::size_t bytes, std::size_t alignment) {
    std::pmr::new_delete_resource()->deallocate(block, bytes, alignment_for(bytes, alignment));
}

}  // namespace tocsin
