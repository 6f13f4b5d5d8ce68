#include "commands.hpp"
#include "tocsin/apply/run_model.hpp"
#include "tocsin/output/text.hpp"
#include "tocsin/sharing/results.hpp"

namespace tocsin::cli {
namespace {

class Tables : public Command {
public:
    void declare(Options& options) override {
        options.text("run", run_, "RUN", "Folder of a finished `mine`");
        options.text("--station", station_, "NAME", "Print only this station's code");
        options.flag("--explain", explain_,
                     "Tell whom the station borrowed from, and how it differs from the network");
    }

    void run(const parallel::Communicator& ranks, const Names& /*arguments*/) override {
        if (explain_ && !station_) throw bad_input("--explain needs --station NAME");
        ranks.on_root([&] { print_tables(apply::load_run({}, run_, {"mine"})); });
    }

private:
    void print_tables(const apply::RunModel& run) const {
        const Names& stations = run.info.station_names;
        const auto model = sharing::Model::from_arrays(run.arrays, run.info.item_names.size());
        const output::JsonNames items(run.info.item_names);
        sharing::Coder coder(model.network);
        const auto print_station = [&](StationId station) {
            coder.select(model.code_of(station));
            output::print(
                sharing::table_line(output::json_string(stations[station]), coder, items));
        };
        if (!station_) {
            output::print(sharing::table_line("null", coder, items));
            for (StationId station = 0; station < stations.size(); ++station)
                print_station(station);
            return;
        }
        const StationId station = apply::match_names({*station_}, stations).front();
        if (station == apply::unknown_name) {
            throw bad_input("the run has no station '{}'{}", output::printable(*station_),
                            stations.empty() ? ""
                                             : "; its names look like '" +
                                                   output::printable(stations.front()) + "'");
        }
        if (!explain_) return print_station(station);
        output::print(sharing::explain_station(model, station, stations, run.info.item_names));
    }

    std::filesystem::path run_;
    std::optional<std::string> station_;
    bool explain_ = false;
};

}  // namespace

std::unique_ptr<Command> make_tables() { return std::make_unique<Tables>(); }

}  // namespace tocsin::cli
