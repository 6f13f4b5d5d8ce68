#include "tocsin/input/stored_input.hpp"

#include <algorithm>

#include "tocsin/parallel/partition.hpp"
#include "tocsin/store/hdf5_file.hpp"
#include "tocsin/store/staged_file.hpp"

namespace tocsin::input {
namespace {

/// A piece is copied once on its way to the disk, so this bounds the memory that storing takes.
constexpr std::uint64_t rows_per_piece = std::uint64_t{1} << 20;

/// The group of the first piece that holds what all ranks have in common.
const char* const common_group = "common";
const char* const alarms_group = "alarms/";

std::filesystem::path piece_path(const std::filesystem::path& folder, std::uint64_t piece) {
    return folder / fmt::format("piece-{}.h5", piece);
}

void append_sets(Ragged<Item>& target, const Ragged<Item>& sets, std::uint64_t begin,
                 std::uint64_t end) {
    target.values.insert(target.values.end(), sets.values.data() + sets.offsets[begin],
                         sets.values.data() + sets.offsets[end]);
    for (std::uint64_t row = begin; row < end; ++row) {
        target.offsets.push_back(target.offsets.back() + sets[row].size());
    }
}

store::Arrays piece_arrays(const ParsedInput& input, std::uint64_t begin, std::uint64_t end) {
    store::Arrays piece;
    if (!input.is_log()) {
        Ragged<Item> sets;
        append_sets(sets, input.sets, begin, end);
        piece.put_lists("sets", std::move(sets));
    }
    for_each_column(input.alarms, [&]<typename T>(const std::string& name,
                                                  const std::vector<T>& all) {
        if (!all.empty())
            piece.put(alarms_group + name, std::vector<T>(all.data() + begin, all.data() + end));
    });
    return piece;
}

/// Appends the rows from `begin` to `end` of a piece, on the way to `total` rows.
void append_piece(ParsedInput& input, const store::Arrays& piece, std::uint64_t begin,
                  std::uint64_t end, std::uint64_t total) {
    const auto require = [&](std::size_t rows) {
        if (rows < end) throw bad_input("the stored input is made of pieces of different runs");
    };
    if (!input.is_log()) {
        const Ragged<Item> sets = piece.get_lists<Item>("sets");
        require(sets.size());
        append_sets(input.sets, sets, begin, end);
    }
    for_each_column(input.alarms, [&]<typename T>(const std::string& name, std::vector<T>& all) {
        if (!piece.contains(alarms_group + name)) return;
        const std::vector<T>& values = piece.get<T>(alarms_group + name);
        require(values.size());
        all.reserve(total);
        all.insert(all.end(), values.data() + begin, values.data() + end);
    });
}

store::Arrays common_arrays(const ParsedInput& input, std::vector<std::uint64_t> piece_rows) {
    store::Arrays common;
    common.put("piece_rows", std::move(piece_rows));
    const RowCounts& rows = input.rows;
    common.put("rows",
               std::vector{rows.used, rows.clear, rows.duplicate, rows.filtered, rows.skipped});
    common.put_names("item_names", input.item_names);
    if (!input.is_log()) return common;

    common.put_names("station_names", input.station_names);
    common.put_names("object_names", input.object_names);
    std::vector<std::uint32_t> ends;
    std::vector<double> weights;
    for (const Link& link : input.graph.links) {
        ends.insert(ends.end(), {link.a, link.b});
        weights.push_back(link.weight);
    }
    common.put_value("graph/vertex_count", input.graph.vertex_count);
    common.put("graph/ends", std::move(ends));
    common.put("graph/weights", std::move(weights));
    return common;
}

ParsedInput input_without_rows(const store::Arrays& common) {
    ParsedInput input;
    const auto& rows = common.get<std::int64_t>("rows");
    input.rows = {rows.at(0), rows.at(1), rows.at(2), rows.at(3), rows.at(4)};
    input.item_names = common.get_names("item_names");
    if (!common.contains("graph/vertex_count")) return input;

    input.station_names = common.get_names("station_names");
    input.object_names = common.get_names("object_names");
    input.graph.vertex_count = common.get_value<std::uint32_t>("graph/vertex_count");
    const auto& ends = common.get<std::uint32_t>("graph/ends");
    for (const double weight : common.get<double>("graph/weights")) {
        const std::size_t link = input.graph.links.size();
        input.graph.links.push_back({ends.at(2 * link), ends.at(2 * link + 1), weight});
    }
    return input;
}

store::Job::Paths write_pieces(const parallel::Communicator& ranks, const store::RunFolder& folder,
                               const ParsedInput& input) {
    std::vector<std::uint64_t> my_pieces;
    for (std::uint64_t left = input.is_log() ? input.alarms.size() : input.sets.size(); left > 0;
         left -= my_pieces.back()) {
        my_pieces.push_back(std::min(left, rows_per_piece));
    }
    const Ragged<std::uint64_t> pieces = ranks.all_gather(my_pieces);
    store::Job::Paths files;
    ranks.together([&] {
        std::uint64_t number = pieces.offsets[ranks.rank()];
        std::uint64_t begin = 0;
        for (const std::uint64_t rows : my_pieces) {
            store::Arrays piece = piece_arrays(input, begin, begin + rows);
            if (number == 0) piece.put_group(common_group, common_arrays(input, pieces.values));
            store::write_hdf5(files.emplace_back(piece_path(folder.new_input_folder(), number++)),
                              piece);
            store::start_syncing(files.back());
            begin += rows;
        }
    });
    return files;
}

}  // namespace

ParsedInput input_of_job(store::Job& job, const InputOptions& options) {
    job.phases().begin("read");
    if (job.is_resumed()) return load_input(job.ranks(), job.folder());
    ParsedInput input = read_input(job.ranks(), options);
    job.phases().begin("store input");
    job.store_input([&] { return write_pieces(job.ranks(), job.folder(), input); });
    return input;
}

ParsedInput load_input(const parallel::Communicator& ranks, const store::RunFolder& folder) {
    store::Arrays common;
    ranks.on_root([&] {
        if (!std::filesystem::exists(piece_path(folder.input_folder(), 0))) {
            throw bad_input("{} holds no stored input", folder.path().string());
        }
        common = store::read_hdf5(piece_path(folder.input_folder(), 0)).get_group(common_group);
    });
    common.broadcast(ranks);

    ParsedInput input;
    ranks.together([&] {
        input = input_without_rows(common);
        const auto& piece_rows = common.get<std::uint64_t>("piece_rows");
        const auto shares = parallel::Partition::even(
            std::reduce(piece_rows.begin(), piece_rows.end()), ranks.size());
        const std::uint64_t my_begin = shares.begin(ranks.rank());
        const std::uint64_t my_end = shares.end(ranks.rank());
        std::uint64_t first_row = 0;
        for (std::size_t piece = 0; piece < piece_rows.size(); first_row += piece_rows[piece++]) {
            const std::uint64_t begin = std::max(my_begin, first_row);
            const std::uint64_t end = std::min(my_end, first_row + piece_rows[piece]);
            if (begin >= end) continue;
            append_piece(input, store::read_hdf5(piece_path(folder.input_folder(), piece)),
                         begin - first_row, end - first_row, my_end - my_begin);
        }
    });
    return input;
}

}  // namespace tocsin::input
