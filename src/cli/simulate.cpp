#include "commands.hpp"
#include "tocsin/output/text.hpp"
#include "tocsin/simulate/simulation.hpp"

namespace tocsin::cli {
namespace {

class Simulate : public Command {
public:
    void declare(Options& options) override {
        using simulate::Scenario;
        options.add({.name = "--out",
                     .value_name = "FOLDER",
                     .help = "Folder for the files",
                     .required = true},
                    [this](const std::string& folder) { out_ = folder; });
        options.flag("--overwrite", overwrite_, "Replace files that are already there");
        options.choice<Scenario>("--scenario", settings_.scenario,
                                 "A whole network, or a test of sharing between stations",
                                 {{"network", Scenario::network}, {"regions", Scenario::regions}});
        options.integer("--stations", settings_.stations,
                        "Base stations (default 256; 576 for regions)", 1, 1'000'000);
        options.integer("--alarms", settings_.alarms, "Rows of the log (default 100000)", 1,
                        10'000'000'000);
        options.integer("--types", settings_.types,
                        "Alarm types (default 400 at 4096 stations; 60 for regions)",
                        simulate::fewest_types, 100'000);
        options.integer("--days", settings_.days,
                        "Rough length of the log; fewer days, more overlap (default 30)", 1, 3650);
        options.integer("--seed", settings_.seed, "The same seed gives the same files", 0);
    }

    void run(const parallel::Communicator& ranks, const Names& /*arguments*/) override {
        ranks.on_root([&] {
            const simulate::Totals totals = simulate::write_simulation(settings_, out_, overwrite_);
            output::print(fmt::format("Wrote {} alarms of {} types at {} stations to {}\n",
                                      totals.alarms, totals.types, totals.stations,
                                      output::printable(out_.string())));
        });
    }

private:
    std::filesystem::path out_;
    bool overwrite_ = false;
    simulate::Settings settings_;
};

}  // namespace

std::unique_ptr<Command> make_simulate() { return std::make_unique<Simulate>(); }

}  // namespace tocsin::cli
