#include "tocsin/output/json.hpp"

#include <nlohmann/json.hpp>

namespace tocsin::output {
namespace {

using Json = nlohmann::ordered_json;

// Names are valid UTF-8 once read, but a path on the command line need not be.
std::string dump(const Json& json, int indent) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

JsonObject::JsonObject() : json_(std::make_unique<Json>(Json::object())) {}
JsonObject::JsonObject(JsonObject&&) noexcept = default;
JsonObject& JsonObject::operator=(JsonObject&&) noexcept = default;
JsonObject::~JsonObject() = default;

JsonObject& JsonObject::set_integer(const std::string& key, std::int64_t value) {
    (*json_)[key] = value;
    return *this;
}

JsonObject& JsonObject::set_flag(const std::string& key, bool value) {
    (*json_)[key] = value;
    return *this;
}

JsonObject& JsonObject::set(const std::string& key, double value) {
    (*json_)[key] = value;
    return *this;
}

JsonObject& JsonObject::set(const std::string& key, std::string_view value) {
    (*json_)[key] = value;
    return *this;
}

JsonObject& JsonObject::set(const std::string& key, const Names& values) {
    (*json_)[key] = values;
    return *this;
}

JsonObject& JsonObject::set(const std::string& key, const JsonObject& value) {
    (*json_)[key] = *value.json_;
    return *this;
}

JsonObject& JsonObject::set(const std::string& key, const std::vector<JsonObject>& values) {
    Json& array = (*json_)[key] = Json::array();
    for (const JsonObject& value : values) array.push_back(*value.json_);
    return *this;
}

std::string JsonObject::as_line() const { return dump(*json_, -1) + '\n'; }

std::string JsonObject::as_document() const { return dump(*json_, 2) + '\n'; }

std::string json_string(std::string_view text) { return dump(text, -1); }

JsonNames::JsonNames(const Names& names) {
    quoted_.reserve(names.size());
    for (const std::string& name : names) quoted_.push_back(json_string(name));
}

void JsonNames::append_array(std::string& text, ItemSpan ids) const {
    text += '[';
    for (std::size_t i = 0; i < ids.size(); ++i) {
        if (i > 0) text += ", ";
        text += quoted_[ids[i]];
    }
    text += ']';
}

}  // namespace tocsin::output
