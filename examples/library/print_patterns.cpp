// Prints the patterns of alarm logs, alone or under mpirun:  print_patterns LOG...

#include <tocsin/codetable/search.hpp>
#include <tocsin/core/log.hpp>
#include <tocsin/input/read_input.hpp>
#include <tocsin/input/transactions.hpp>
#include <tocsin/output/text.hpp>
#include <tocsin/parallel/partition.hpp>
#include <tocsin/parallel/session.hpp>

using namespace tocsin;

void print_patterns(const parallel::Communicator& ranks, const input::InputOptions& options) {
    const input::Transactions transactions =
        input::make_transactions(ranks, input::read_input(ranks, options), input::Windowing());
    const Names& names = transactions.item_names;
    const WeightedRows rows = parallel::spread_rows(ranks, merge_equal_sets(transactions.sets));

    const codetable::CodeTable table =
        codetable::mine(ranks, {.rows = rows, .item_count = names.size(), .start = {}},
                        {.least_usage = 2 * unit_weight});

    ranks.on_root([&] {
        for (std::size_t pattern = 0; pattern < table.patterns.size(); ++pattern) {
            output::print(output::join_names(names, table.patterns[pattern]) + '\n');
        }
    });
}

int main(int argc, char** argv) {
    const parallel::Session session;
    try {
        log::start(log::Level::error);
        input::InputOptions options;
        options.files.assign(argv + 1, argv + argc);
        print_patterns(session.world(), options);
    } catch (const std::exception& exception) {
        return session.fail(as_error(exception));
    }
}
