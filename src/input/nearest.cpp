#include "nearest.hpp"

// Boost 1.74's geometry includes headers that Boost itself has deprecated.
#define BOOST_ALLOW_DEPRECATED_HEADERS
#include <boost/geometry/algorithms/comparable_distance.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>

#include <cmath>
#include <numbers>

#include "tocsin/parallel/partition.hpp"

namespace tocsin::input {

Position position_on_earth(double latitude_degrees, double longitude_degrees) {
    const double latitude = latitude_degrees * std::numbers::pi / 180;
    const double longitude = longitude_degrees * std::numbers::pi / 180;
    return {std::cos(latitude) * std::cos(longitude), std::cos(latitude) * std::sin(longitude),
            std::sin(latitude)};
}

std::vector<Link> link_nearest(const parallel::Communicator& ranks,
                               const std::vector<Position>& positions, int count) {
    namespace geometry = boost::geometry;
    using Point = geometry::model::point<double, 3, geometry::cs::cartesian>;
    using Entry = std::pair<Point, std::uint32_t>;
    std::vector<Entry> entries;
    entries.reserve(positions.size());
    for (const auto& [x, y, z] : positions) entries.emplace_back(Point(x, y, z), entries.size());
    const geometry::index::rtree<Entry, geometry::index::linear<16>> tree(entries);

    const auto shares = parallel::Partition::even(entries.size(), ranks.size());
    std::vector<Link> links;
    std::vector<Entry> nearest;
    for (auto index = shares.begin(ranks.rank()); index < shares.end(ranks.rank()); ++index) {
        const Entry& entry = entries[index];
        const auto is_other = [&](const Entry& other) { return other.second != entry.second; };
        nearest.clear();
        tree.query(
            geometry::index::nearest(entry.first, count) && geometry::index::satisfies(is_other),
            std::back_inserter(nearest));
        for (const Entry& other : nearest) links.push_back({entry.second, other.second, 1});
    }
    return ranks.all_gather(links).values;
}

}  // namespace tocsin::input
