#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "tocsin/core/error.hpp"
#include "tocsin/core/names.hpp"
#include "tocsin/core/ragged.hpp"
#include "tocsin/parallel/communicator.hpp"

namespace tocsin::store {

using Array =
    std::variant<std::vector<std::uint8_t>, std::vector<std::uint32_t>, std::vector<std::uint64_t>,
                 std::vector<std::int64_t>, std::vector<float>, std::vector<double>>;

/// Named flat arrays: all that an HDF5 file of ours holds, one dataset each. A slash in a name
/// makes a group. Lists are the two arrays NAME/offsets and NAME/values; names are lists of UTF-8.
class Arrays {
public:
    template <typename T>
    void put(const std::string& name, std::vector<T> values) {
        arrays_[name] = std::move(values);
    }
    template <typename T>
    void put_value(const std::string& name, T value) {
        put(name, std::vector<T>{value});
    }
    template <typename T>
    void put_lists(const std::string& name, Ragged<T> lists) {
        put(name + "/offsets", std::move(lists.offsets));
        put(name + "/values", std::move(lists.values));
    }
    void put_names(const std::string& name, const Names& names);
    /// Replaces everything under NAME/.
    void put_group(const std::string& name, Arrays members);

    template <typename T>
    [[nodiscard]] const std::vector<T>& get(const std::string& name) const {
        const auto* values = std::get_if<std::vector<T>>(&find(name));
        if (values == nullptr) throw malformed(name);
        return *values;
    }
    template <typename T>
    [[nodiscard]] T get_value(const std::string& name) const {
        if (get<T>(name).size() != 1) throw malformed(name);
        return get<T>(name).front();
    }
    template <typename T>
    [[nodiscard]] Ragged<T> get_lists(const std::string& name) const {
        const std::vector<T>& values = get<T>(name + "/values");
        return {checked_offsets(name + "/offsets", values.size()), values};
    }
    [[nodiscard]] Names get_names(const std::string& name) const;
    /// Empty if nothing is under NAME/.
    [[nodiscard]] Arrays get_group(const std::string& name) const;

    [[nodiscard]] bool empty() const { return arrays_.empty(); }
    [[nodiscard]] bool contains(const std::string& name) const { return arrays_.contains(name); }
    [[nodiscard]] const std::map<std::string, Array>& by_name() const { return arrays_; }
    [[nodiscard]] std::map<std::string, Array>& by_name() { return arrays_; }

    /// Collective. Gives every rank the root's arrays.
    void broadcast(const parallel::Communicator& ranks);

    bool operator==(const Arrays&) const = default;

private:
    [[nodiscard]] const Array& find(const std::string& name) const;
    [[nodiscard]] const std::vector<std::uint64_t>& checked_offsets(const std::string& name,
                                                                    std::size_t value_count) const;
    [[nodiscard]] static Error malformed(const std::string& name);

    std::map<std::string, Array> arrays_;
};

}  // namespace tocsin::store
