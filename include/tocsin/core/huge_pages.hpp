#pragma once

#include <memory_resource>

namespace tocsin {

/// Memory whose large blocks ask the system for huge pages. Filling hundreds of megabytes in small
/// pages spends a fifth of the time on page faults.
class HugePages final : public std::pmr::memory_resource {
    void* do_allocate(std::size_t bytes, std::size_t alignment) override;
    void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override;
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }
};

}  // namespace tocsin
