#include "tocsin/sharing/model.hpp"

#include <algorithm>

#include "tocsin/parallel/partition.hpp"

namespace tocsin::sharing {
namespace {

/// Stores one list of records for each station, as lists NAME/FIELD.
template <typename Record>
class RecordColumns {
public:
    RecordColumns(std::string name, std::vector<Record> StationCode::*list)
        : name_(std::move(name)), list_(list) {}

    template <typename Field>
    void put(const parallel::Communicator& ranks, std::span<const StationCode> codes,
             const std::string& field, Field Record::*member, store::Arrays& arrays) const {
        Ragged<Field> mine;
        for (const StationCode& code : codes) {
            for (const Record& record : code.*list_) mine.values.push_back(record.*member);
            mine.close_list();
        }
        arrays.put_lists(name_ + "/" + field, parallel::gather_lists(ranks, mine));
    }

    template <typename Field>
    void get(const store::Arrays& arrays, const std::string& field, Field Record::*member,
             std::span<StationCode> codes) const {
        const Ragged<Field> lists = arrays.get_lists<Field>(name_ + "/" + field);
        for (std::size_t i = 0; i < std::min(codes.size(), lists.size()); ++i) {
            std::vector<Record>& records = codes[i].*list_;
            records.resize(lists[i].size());
            for (std::size_t j = 0; j < records.size(); ++j) records[j].*member = lists[i][j];
        }
    }

private:
    std::string name_;
    std::vector<Record> StationCode::*list_;
};

/// Calls `visit(columns, field name, member)` for each field of each list.
template <typename Visit>
void for_each_list_field(const Visit& visit) {
    for (const RecordColumns<EntryUsage>& list : {RecordColumns("patterns", &StationCode::patterns),
                                                  RecordColumns("usages", &StationCode::usages)}) {
        visit(list, "entry", &EntryUsage::entry);
        visit(list, "usage", &EntryUsage::usage);
    }
    const RecordColumns borrowings("borrowings", &StationCode::borrowings);
    visit(borrowings, "lender", &Borrowing::lender);
    visit(borrowings, "by_link", &Borrowing::by_link);
    visit(borrowings, "by_likeness", &Borrowing::by_likeness);
}

template <typename Visit>
void for_each_value_field(const Visit& visit) {
    visit("station", &StationCode::station);
    visit("own_transactions", &StationCode::own_transactions);
    visit("transactions", &StationCode::transactions);
}

}  // namespace

store::Arrays gather_codes(const parallel::Communicator& ranks,
                           std::span<const StationCode> codes) {
    store::Arrays arrays;
    for_each_value_field([&]<typename Field>(const char* name, Field StationCode::*member) {
        std::vector<Field> mine;
        for (const StationCode& code : codes) mine.push_back(code.*member);
        arrays.put(name, ranks.gather(mine).values);
    });
    for_each_list_field([&](const auto& list, const char* field, auto member) {
        list.put(ranks, codes, field, member, arrays);
    });
    Ragged<Item> own_patterns;
    std::vector<std::uint32_t> own_counts;
    for (const StationCode& code : codes) {
        for (std::size_t i = 0; i < code.own_patterns.size(); ++i)
            own_patterns.push_back(code.own_patterns[i]);
        own_counts.push_back(static_cast<std::uint32_t>(code.own_patterns.size()));
    }
    arrays.put_lists("own_patterns", parallel::gather_lists(ranks, own_patterns));
    arrays.put("own_pattern_count", ranks.gather(own_counts).values);
    return arrays;
}

std::vector<StationCode> codes_from_arrays(const store::Arrays& arrays) {
    const auto& own_counts = arrays.get<std::uint32_t>("own_pattern_count");
    std::vector<StationCode> codes(own_counts.size());
    for_each_value_field([&]<typename Field>(const char* name, Field StationCode::*member) {
        const auto& values = arrays.get<Field>(name);
        for (std::size_t i = 0; i < codes.size(); ++i) codes[i].*member = values.at(i);
    });
    for_each_list_field([&](const auto& list, const char* field, auto member) {
        list.get(arrays, field, member, codes);
    });
    const Ragged<Item> own_patterns = arrays.get_lists<Item>("own_patterns");
    for (std::size_t i = 0, next = 0; i < codes.size(); ++i) {
        while (codes[i].own_patterns.size() < own_counts[i] && next < own_patterns.size()) {
            codes[i].own_patterns.push_back(own_patterns[next++]);
        }
    }
    return codes;
}

NetworkCode pooled_code(const codetable::CodeTable& dictionary, double transactions) {
    NetworkCode network{codetable::PatternIndex(dictionary.item_count(), dictionary.patterns),
                        {},
                        transactions,
                        0,
                        1};
    for (const Weight usage : dictionary.usages)
        network.usages.push_back(to_real(usage) / transactions);
    return network;
}

const StationCode* Model::code_of(StationId station) const {
    const auto code = std::ranges::lower_bound(codes, station, {}, &StationCode::station);
    return code != codes.end() && code->station == station ? &*code : nullptr;
}

store::Arrays Model::gather(const parallel::Communicator& ranks) const {
    store::Arrays arrays;
    arrays.put_value("sharing", static_cast<std::int64_t>(sharing));
    arrays.put_group("settings", settings.to_arrays());
    arrays.put_lists("network/patterns", network.dictionary.in_order());
    arrays.put("network/usages", network.usages);
    arrays.put_value("network/transactions", network.transactions);
    arrays.put_value("network/back_off", network.back_off);
    arrays.put_value("network/smoothing", network.smoothing);
    if (sharing != Sharing::global) arrays.put_group("codes", gather_codes(ranks, codes));
    return arrays;
}

Model Model::from_arrays(const store::Arrays& arrays, std::size_t item_count) {
    const auto sharing = static_cast<Sharing>(arrays.get_value<std::int64_t>("sharing"));
    return {sharing,
            Settings::from_arrays(arrays.get_group("settings")),
            {codetable::PatternIndex(item_count, arrays.get_lists<Item>("network/patterns")),
             arrays.get<double>("network/usages"), arrays.get_value<double>("network/transactions"),
             arrays.get_value<double>("network/back_off"),
             arrays.get_value<double>("network/smoothing"), sharing != Sharing::isolated},
            sharing == Sharing::global ? std::vector<StationCode>()
                                       : codes_from_arrays(arrays.get_group("codes"))};
}

}  // namespace tocsin::sharing
