#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by this name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace tocsin::fuzz {

inline void require(bool holds, const char* claim) {
    if (holds) return;
    std::fprintf(stderr, "not true: %s\n", claim);
    std::abort();
}

/// Takes one of `choices` by the first byte of `data`, and that byte from `data`.
template <typename T>
T choose(std::string_view& data, std::initializer_list<T> choices) {
    if (data.empty()) return *choices.begin();
    const auto byte = static_cast<unsigned char>(data.front());
    data.remove_prefix(1);
    return choices.begin()[byte % choices.size()];
}

/// Bytes that have a path, but touch no disk.
class MemoryFile {
public:
    explicit MemoryFile(std::string_view bytes) : descriptor_(memfd_create("fuzz", 0)) {
        require(write(descriptor_, bytes.data(), bytes.size()) == std::ssize(bytes),
                "it is written");
    }
    MemoryFile(const MemoryFile&) = delete;
    MemoryFile& operator=(const MemoryFile&) = delete;
    ~MemoryFile() { close(descriptor_); }

    [[nodiscard]] std::filesystem::path path() const {
        return std::filesystem::path("/proc/self/fd") / std::to_string(descriptor_);
    }

private:
    int descriptor_;
};

}  // namespace tocsin::fuzz
