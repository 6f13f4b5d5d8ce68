#include "grid.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

namespace tocsin::simulate {
namespace {

constexpr std::uint32_t region_side = 8;

std::uint32_t regions_along(std::uint32_t cells) { return (cells + region_side - 1) / region_side; }

}  // namespace

Grid::Grid(std::uint32_t station_count) {
    while (width_ * width_ < station_count) ++width_;
    const std::size_t digits = fmt::formatted_size("{}", station_count);
    for (std::uint32_t station = 0; station < station_count; ++station) {
        names_.push_back(fmt::format("BS-{:0{}}", station + 1, digits));
        const std::int64_t row = station / width_;
        const std::int64_t column = station % width_;
        // Odd rows are shifted half a cell to the right.
        const std::int64_t left = column - 1 + row % 2;
        const std::array<std::pair<std::int64_t, std::int64_t>, 6> around{{{row - 1, left},
                                                                           {row - 1, left + 1},
                                                                           {row, column - 1},
                                                                           {row, column + 1},
                                                                           {row + 1, left},
                                                                           {row + 1, left + 1}}};
        for (const auto& [y, x] : around) {
            if (y < 0 || x < 0 || x >= width_ || y * width_ + x >= station_count) continue;
            neighbours_.values.push_back(static_cast<std::uint32_t>(y * width_ + x));
        }
        neighbours_.close_list();
    }
}

std::uint32_t Grid::region_count() const {
    return regions_along(width_) * regions_along((size() + width_ - 1) / width_);
}

std::uint32_t Grid::region_of(std::uint32_t station) const {
    return station / width_ / region_side * regions_along(width_) + station % width_ / region_side;
}

}  // namespace tocsin::simulate
