#pragma once

#include <nlohmann/json_fwd.hpp>

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tocsin/core/ids.hpp"
#include "tocsin/core/names.hpp"

namespace tocsin::output {

/// A JSON object that keeps its keys in the order given. It confines the JSON library's header to
/// one file; long JSON Lines files are put together from `JsonNames` instead.
class JsonObject {
public:
    JsonObject();
    JsonObject(JsonObject&&) noexcept;
    JsonObject& operator=(JsonObject&&) noexcept;
    ~JsonObject();

    template <std::integral Integer>
    JsonObject& set(const std::string& key, Integer value) {
        return set_integer(key, static_cast<std::int64_t>(value));
    }
    JsonObject& set(const std::string& key, double value);
    JsonObject& set(const std::string& key, std::string_view value);
    JsonObject& set(const std::string& key, const Names& values);
    JsonObject& set(const std::string& key, const JsonObject& value);
    JsonObject& set(const std::string& key, const std::vector<JsonObject>& values);
    JsonObject& set_flag(const std::string& key, bool value);

    /// Both end in a line break.
    [[nodiscard]] std::string as_line() const;
    [[nodiscard]] std::string as_document() const;

private:
    JsonObject& set_integer(const std::string& key, std::int64_t value);

    std::unique_ptr<nlohmann::ordered_json> json_;
};

[[nodiscard]] std::string json_string(std::string_view text);

/// Names that are quoted once and then written many times.
class JsonNames {
public:
    explicit JsonNames(const Names& names);

    [[nodiscard]] const std::string& operator[](std::size_t id) const { return quoted_[id]; }

    /// Appends ["name", ...].
    void append_array(std::string& text, ItemSpan ids) const;

private:
    Names quoted_;
};

}  // namespace tocsin::output
