#include "commands.hpp"
#include "input_options.hpp"
#include "tocsin/apply/scoring.hpp"
#include "tocsin/core/log.hpp"
#include "tocsin/output/text.hpp"

namespace tocsin::cli {
namespace {

class Score : public Command {
public:
    void declare(Options& options) override {
        options.text("run", run_, "RUN", "Folder of a finished `mine`");
        options.flag("--by-station", by_station_,
                     "Print a line for each station, most surprising first");
        options.integer("--top", top_, "Surprising stations to log", 0, 1'000'000);
        declare_input(options, input_);
    }

    void run(const parallel::Communicator& ranks, const Names& /*arguments*/) override {
        const apply::RunModel run = apply::load_run(ranks, run_, {"mine"});
        const auto model = sharing::Model::from_arrays(run.arrays, run.info.item_names.size());
        const input::Transactions transactions = apply::read_like_run(ranks, run.info, input_);
        if (by_station_ && !transactions.is_log())
            throw bad_input("--by-station needs an alarm log");
        const apply::Scores scores = apply::score(ranks, run.info, model, transactions);
        const Names& stations = transactions.station_names;
        ranks.stream_to_root(by_station_ ? apply::station_lines(scores, stations)
                                         : apply::transaction_lines(scores, transactions),
                             output::print);
        if (top_ == 0 || scores.stations.empty()) return;
        std::string table = apply::describe_most_surprising(scores, stations, top_);
        table.pop_back();
        log::info("the most surprising stations:\n{}", table);
    }

private:
    std::filesystem::path run_;
    input::InputOptions input_;
    bool by_station_ = false;
    std::size_t top_ = 10;
};

}  // namespace

std::unique_ptr<Command> make_score() { return std::make_unique<Score>(); }

}  // namespace tocsin::cli
