#pragma once

#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>

#include <span>
#include <sstream>
#include <string>
#include <vector>

#include "tocsin/parallel/communicator.hpp"

// Collectives for objects of variable size, through Boost.Serialization. Its headers are heavy, and
// hot paths send flat arrays, so include this only where it is needed.
namespace tocsin::parallel {

template <typename T>
[[nodiscard]] std::string pack(const T& object) {
    std::ostringstream bytes;
    boost::archive::binary_oarchive(bytes, boost::archive::no_header) << object;
    return std::move(bytes).str();
}

template <typename T>
[[nodiscard]] T unpack(std::span<const char> packed) {
    std::istringstream bytes(std::string(packed.begin(), packed.end()));
    T object;
    boost::archive::binary_iarchive(bytes, boost::archive::no_header) >> object;
    return object;
}

template <typename T>
[[nodiscard]] std::vector<T> unpack_each(const Ragged<char>& packed) {
    std::vector<T> objects;
    objects.reserve(packed.size());
    for (std::size_t i = 0; i < packed.size(); ++i) objects.push_back(unpack<T>(packed[i]));
    return objects;
}

template <typename T>
void broadcast_object(const Communicator& ranks, T& object, int from = 0) {
    if (ranks.is_alone()) return;
    std::string packed = ranks.rank() == from ? pack(object) : std::string();
    ranks.broadcast(packed, from);
    if (ranks.rank() != from) object = unpack<T>(packed);
}

/// Element r is the object of rank r.
template <typename T>
[[nodiscard]] std::vector<T> all_gather_objects(const Communicator& ranks, const T& mine) {
    if (ranks.is_alone()) return {mine};
    return unpack_each<T>(ranks.all_gather(pack(mine)));
}

/// Sends element r to rank r. Element r of the result came from rank r.
template <typename T>
[[nodiscard]] std::vector<T> exchange_objects(const Communicator& ranks, std::vector<T> outgoing) {
    if (ranks.is_alone()) return outgoing;
    Ragged<char> packed;
    for (const T& object : outgoing) packed.push_back(pack(object));
    return unpack_each<T>(ranks.exchange(std::move(packed)));
}

}  // namespace tocsin::parallel
