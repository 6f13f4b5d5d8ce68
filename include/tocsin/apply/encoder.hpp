#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "tocsin/apply/run_model.hpp"
#include "tocsin/hierarchy/search.hpp"

namespace tocsin::apply {

/// With n items and k composites in a run: an item below n, a composite below n + k, and from
/// there on an item that the run does not know.
using hierarchy::Symbol;

/// Gives the items of new input the run's ids, and unknown items the ids after those.
void number_items_like_run(input::Transactions& input, const RunInfo& run);

/// Writes sets in a run's composites: the tokens of a hierarchy or the patterns of a code table.
class Encoder {
public:
    /// For a run of `hierarchy` or `mine`.
    [[nodiscard]] static std::unique_ptr<Encoder> of_run(const RunModel& run);

    virtual ~Encoder() = default;

    /// "token" or "pattern".
    [[nodiscard]] virtual std::string_view composite_word() const = 0;
    [[nodiscard]] Item item_count() const { return item_count_; }
    [[nodiscard]] Symbol first_unknown() const { return first_unknown_; }
    [[nodiscard]] bool is_composite(Symbol symbol) const {
        return symbol >= item_count_ && symbol < first_unknown_;
    }
    /// Empty for an inlined token, which no encoded set holds.
    [[nodiscard]] virtual ItemSpan members(Symbol composite) const = 0;

    /// In `sets`, the ids from `item_count()` on are unknown items. Each result is in rising order.
    [[nodiscard]] Ragged<Symbol> encode(const Ragged<Item>& sets) const;

    /// Replaces each composite by its items, in no order.
    void expand(std::vector<Symbol>& symbols) const;

protected:
    Encoder(Item item_count, std::size_t composite_count)
        : item_count_(item_count), first_unknown_(item_count + composite_count) {}

private:
    [[nodiscard]] virtual hierarchy::SharedSets encode_known(Ragged<Item> sets) const = 0;

    Item item_count_;
    Symbol first_unknown_;
};

/// Numbers the columns of a matrix from 1: the run's items, its composites, then unknown items. So
/// all matrices of one run agree on all but the last.
class Columns {
public:
    explicit Columns(const Encoder& encoder);

    [[nodiscard]] std::size_t known_count() const { return symbols_.size(); }
    [[nodiscard]] std::size_t column(Symbol symbol) const;
    [[nodiscard]] Symbol symbol(std::size_t column) const;

private:
    std::vector<Symbol> symbols_;
    std::vector<std::uint32_t> columns_;
};

}  // namespace tocsin::apply
