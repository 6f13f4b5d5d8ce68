#pragma once

#include <cstdint>
#include <span>

#include "tocsin/core/names.hpp"
#include "tocsin/core/ragged.hpp"

namespace tocsin::simulate {

/// Stations on hexagonal cells, row by row in a square. Every 8 x 8 block is a region.
class Grid {
public:
    explicit Grid(std::uint32_t station_count);

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(names_.size()); }
    [[nodiscard]] const Names& names() const { return names_; }
    [[nodiscard]] std::span<const std::uint32_t> neighbours(std::uint32_t station) const {
        return neighbours_[station];
    }
    [[nodiscard]] std::uint32_t region_count() const;
    [[nodiscard]] std::uint32_t region_of(std::uint32_t station) const;

    /// Stations in a row.
    [[nodiscard]] std::uint32_t width() const { return width_; }

private:
    std::uint32_t width_ = 1;
    Names names_;
    Ragged<std::uint32_t> neighbours_;
};

}  // namespace tocsin::simulate
