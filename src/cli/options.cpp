#include "options.hpp"

#include <absl/strings/numbers.h>
#include <absl/time/time.h>
#include <CLI/CLI.hpp>

#include <algorithm>

#include "command.hpp"

namespace tocsin::cli {
namespace {

bool is_positional(const std::string& name) { return !name.starts_with('-'); }

/// Lets the keys of a --config file stand at its top level: they belong to the chosen command.
class CommandConfig : public CLI::ConfigTOML {
public:
    explicit CommandConfig(const CLI::App& program) : program_(program) {}

    std::vector<CLI::ConfigItem> from_config(std::istream& input) const override {
        // Windows editors put a byte order mark first.
        std::string text(std::istreambuf_iterator<char>(input), {});
        std::istringstream plain(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0));
        std::vector<CLI::ConfigItem> settings = CLI::ConfigTOML::from_config(plain);
        std::vector<std::string> chosen;
        for (const CLI::App* app = &program_; !app->get_subcommands().empty();) {
            app = app->get_subcommands().front();
            chosen.push_back(app->get_name());
        }
        // A section for another command is no mistake: one file may serve several.
        std::erase_if(settings, [&](const CLI::ConfigItem& item) {
            return item.name == "++" || item.name == "--" ||
                   (!item.parents.empty() && item.parents != chosen && names_command(item));
        });
        for (CLI::ConfigItem& item : settings) {
            if (item.parents.empty() && item.name != "quiet") item.parents = chosen;
        }
        return settings;
    }

private:
    static bool names_command(const CLI::ConfigItem& item) {
        return std::ranges::any_of(all_commands(), [&](const CommandEntry& entry) {
            return entry.name == item.parents.front();
        });
    }

    const CLI::App& program_;
};

void write_out_arguments(const CLI::App& command, Names& arguments) {
    arguments.push_back(command.get_name());
    Names positionals;
    for (const CLI::Option* option : command.get_options()) {
        for (const std::string& value : option->results()) {
            if (option->get_positional()) {
                positionals.push_back(value.starts_with('-') && value != "-" ? "./" + value
                                                                             : value);
            } else if (value.empty()) {
                arguments.insert(arguments.end(), {option->get_name(), value});
            } else {
                arguments.push_back(option->get_name() + "=" + value);
            }
        }
    }
    arguments.insert(arguments.end(), positionals.begin(), positionals.end());
    for (const CLI::App* inner : command.get_subcommands()) write_out_arguments(*inner, arguments);
}

}  // namespace

std::int64_t parse_integer(const std::string& text, std::int64_t least, std::int64_t most) {
    std::int64_t value = 0;
    if (absl::SimpleAtoi(text, &value) && value >= least && value <= most) return value;
    if (most == std::numeric_limits<std::int64_t>::max()) {
        throw bad_input("expected a whole number from {} up", least);
    }
    throw bad_input("expected a whole number from {} to {}", least, most);
}

double parse_real(const std::string& text, double least, double most) {
    double value = 0;
    if (absl::SimpleAtod(text, &value) && value >= least && value <= most) return value;
    throw bad_input("expected a number from {} to {}", least, most);
}

Millis parse_duration(const std::string& text) {
    absl::Duration duration;
    const bool parsed =
        absl::ParseDuration(text, &duration) || absl::ParseDuration(text + "s", &duration);
    if (!parsed || duration < absl::Milliseconds(1) || duration > absl::Hours(1'000'000)) {
        throw bad_input("expected a positive duration such as 250ms, 90s, 5m or 24h");
    }
    return absl::ToInt64Milliseconds(duration);
}

std::string Options::show_duration(std::optional<Millis> value) {
    return value ? absl::FormatDuration(absl::Milliseconds(*value)) : "";
}

void Options::add(const Spec& spec, const Parser& parse) {
    const auto parse_all = [parse, name = spec.name](const CLI::results_t& values) {
        for (const std::string& value : values) {
            try {
                parse(value);
            } catch (const Error& error) {
                throw bad_input("{} '{}': {}", name, value, error.what());
            }
        }
        return true;
    };
    CLI::Option* option = app_.add_option(spec.name, parse_all, spec.help);
    option->type_name(spec.value_name)->default_str(spec.default_text)->group(heading_);
    option->required(spec.required || is_positional(spec.name));
    if (spec.repeats) option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    if (spec.repeats && is_positional(spec.name)) option->expected(1, -1)->allow_extra_args();
}

void Options::flag(const std::string& name, bool& target, const std::string& help) {
    app_.add_flag(name, target, help)->group(heading_);
}

Options Options::subcommand(const std::string& name, const std::string& help,
                            std::function<void()> on_chosen) {
    app_.require_subcommand(1);
    return Options(*app_.add_subcommand(name, help)->callback(std::move(on_chosen)));
}

Invocation parse_command_line(Names arguments) {
    Invocation invocation;
    CLI::App program("Mines network alarm logs for the few patterns that explain them.", "tocsin");
    program.fallthrough();
    program.get_formatter()->column_width(36);
    program.set_version_flag("--version", "tocsin " TOCSIN_VERSION);
    program.set_config("--config", "", "Read options from a file of `name = value` lines")
        ->type_name("FILE");
    program.config_formatter(std::make_shared<CommandConfig>(program));
    program.allow_config_extras(CLI::config_extras_mode::error);
    program.add_flag("--quiet", invocation.quiet, "Log only warnings and errors");

    std::vector<std::unique_ptr<Command>> commands;
    for (const CommandEntry& entry : all_commands()) {
        const std::size_t index = commands.size();
        commands.push_back(entry.make());
        Options options = Options(program).subcommand(
            std::string(entry.name), std::string(entry.summary),
            [&, index] { invocation.command = std::move(commands[index]); });
        commands.back()->declare(options);
    }

    const std::string first = arguments.empty() ? "" : arguments.front();
    try {
        std::ranges::reverse(arguments);
        program.parse(arguments);
    } catch (const CLI::CallForHelp&) {
        return {nullptr, {}, program.help()};
    } catch (const CLI::CallForVersion&) {
        return {nullptr, {}, program.version() + '\n'};
    } catch (const CLI::ParseError& error) {
        if (!program.get_subcommands().empty()) {
            throw bad_input("{}; see `tocsin {} --help`", error.what(),
                            program.get_subcommands().front()->get_name());
        }
        throw bad_input("{}; see `tocsin --help`",
                        first.empty() ? "no command given" : "'" + first + "' is no command");
    }
    write_out_arguments(*program.get_subcommands().front(), invocation.arguments);
    return invocation;
}

}  // namespace tocsin::cli
