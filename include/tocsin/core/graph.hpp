#pragma once

#include <cstdint>
#include <vector>

namespace tocsin {

/// An undirected link with a positive weight, and `a` < `b`.
struct Link {
    std::uint32_t a;
    std::uint32_t b;
    double weight;

    bool operator==(const Link&) const = default;
};

/// Who is near whom. The first vertices are the stations. Any after them stand for something that
/// stations share, such as a controller, so that n stations with it need n links and not n².
struct Graph {
    std::uint32_t vertex_count = 0;
    /// Sorted by their ends, without repeats.
    std::vector<Link> links;
};

}  // namespace tocsin
