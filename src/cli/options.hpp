#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tocsin/core/error.hpp"
#include "tocsin/core/ids.hpp"
#include "tocsin/core/names.hpp"

namespace CLI {
class App;
}

namespace tocsin::cli {

/// Each throws `bad_input` with what it expected.
[[nodiscard]] std::int64_t parse_integer(const std::string& text, std::int64_t least,
                                         std::int64_t most);
[[nodiscard]] double parse_real(const std::string& text, double least, double most);
/// "250ms", "90s", "5m", "1h30m", or a number of seconds.
[[nodiscard]] Millis parse_duration(const std::string& text);

/// Where a command declares its options. It keeps CLI11's header, which is slow to compile, in one
/// file. A name without dashes is a positional argument, and is required. A target may be an
/// `std::optional`; one that is not keeps its value as the default, which the help shows.
class Options {
public:
    using Parser = std::function<void(const std::string&)>;

    struct Spec {
        std::string name;
        /// As the help shows it: "FILE", "N".
        std::string value_name;
        std::string help;
        std::string default_text{};
        bool required = false;
        bool repeats = false;
    };

    explicit Options(CLI::App& app) : app_(app) {}

    /// The heading in the help of the options that follow.
    void group(std::string heading) { heading_ = std::move(heading); }

    /// `parse` gets each value, and throws `bad_input` with the reason if it is wrong.
    void add(const Spec& spec, const Parser& parse);
    void flag(const std::string& name, bool& target, const std::string& help);
    /// A command within this one.
    [[nodiscard]] Options subcommand(const std::string& name, const std::string& help,
                                     std::function<void()> on_chosen);

    /// A string or a path.
    template <typename Target>
    void text(const std::string& name, Target& target, std::string value_name, std::string help) {
        add({name, std::move(value_name), std::move(help)},
            [&target](const std::string& value) { target = value; });
    }

    /// Strings or paths: several in a row if positional, else by repeating the option.
    template <typename Text>
    void texts(const std::string& name, std::vector<Text>& target, const std::string& value_name,
               const std::string& help) {
        add({.name = name, .value_name = value_name, .help = help, .repeats = true},
            [&target](const std::string& value) { target.emplace_back(value); });
    }

    template <typename Target>
    void integer(const std::string& name, Target& target, std::string help, std::int64_t least,
                 std::int64_t most = std::numeric_limits<std::int64_t>::max()) {
        add({name, "N", std::move(help), show(target)}, [&target, least, most](const auto& value) {
            target = static_cast<Target>(parse_integer(value, least, most));
        });
    }

    template <typename Target>
    void real(const std::string& name, Target& target, std::string help, double least,
              double most) {
        add({name, "X", std::move(help), show(target)},
            [&target, least, most](const auto& value) { target = parse_real(value, least, most); });
    }

    template <typename Target>
    void duration(const std::string& name, Target& target, std::string help) {
        add({name, "TIME", std::move(help), show_duration(target)},
            [&target](const auto& value) { target = parse_duration(value); });
    }

    template <typename Value, typename Target>
    void choice(const std::string& name, Target& target, std::string help,
                std::vector<std::pair<std::string, Value>> choices) {
        Spec spec{name, "", std::move(help)};
        for (const auto& [word, value] : choices) {
            spec.value_name += (spec.value_name.empty() ? "" : "|") + word;
            if (target == value) spec.default_text = word;
        }
        add(spec, [&target, choices, words = spec.value_name](const std::string& given) {
            for (const auto& [word, value] : choices) {
                if (word != given) continue;
                target = value;
                return;
            }
            throw bad_input("expected {}", words);
        });
    }

private:
    template <typename T>
    static std::string show(const T& value) {
        return fmt::format("{}", value);
    }
    template <typename T>
    static std::string show(const std::optional<T>& value) {
        return value ? show(*value) : "";
    }
    static std::string show_duration(std::optional<Millis> value);

    CLI::App& app_;
    std::string heading_ = "Options";
};

}  // namespace tocsin::cli
