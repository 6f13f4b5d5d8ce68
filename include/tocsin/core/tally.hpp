#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tocsin {

/// Values for a few of many ids. It remembers which ids were touched, so that reading and clearing
/// cost no more than filling did.
template <typename Value>
class Tally {
public:
    Tally() = default;
    explicit Tally(std::size_t id_count) { grow(id_count); }

    void grow(std::size_t id_count) {
        if (id_count < ids_.size()) return;
        slots_.resize(id_count);
        ids_.resize(id_count + 1);
    }

    /// Marks the id as touched.
    Value& operator[](std::uint32_t id) {
        Slot& slot = slots_[id];
        // Without a branch: whether an id is new cannot be predicted.
        ids_[count_] = id;
        count_ += slot.touched ? 0 : 1;
        slot.touched = true;
        return slot.value;
    }

    /// `combine(value)` for each of the ids, faster than one by one.
    template <typename Combine>
    void update(std::span<const std::uint32_t> ids, const Combine& combine) {
        Slot* const slots = slots_.data();
        std::uint32_t* next = ids_.data() + count_;
        for (const std::uint32_t id : ids) {
            Slot& slot = slots[id];
            *next = id;
            next += slot.touched ? 0 : 1;
            slot.touched = true;
            combine(slot.value);
        }
        count_ = next - ids_.data();
    }

    /// For so many updates that looking at every id afterwards costs less than noting each. The
    /// tally must be clear, and the ids whose value `fill` leaves at zero count as untouched.
    template <typename Fill>
    void fill_densely(const Fill& fill) {
        fill([slots = slots_.data()](std::uint32_t id) -> Value& { return slots[id].value; });
        for (std::uint32_t id = 0; id < slots_.size(); ++id) {
            if (slots_[id].value != Value{}) (void)(*this)[id];
        }
    }

    [[nodiscard]] const Value& peek(std::uint32_t id) const { return slots_[id].value; }
    /// For an id that is known to be touched, or a value that stays as it is by default.
    [[nodiscard]] Value& touched_value(std::uint32_t id) { return slots_[id].value; }
    /// In the order of their first touch.
    [[nodiscard]] std::span<const std::uint32_t> ids() const { return {ids_.data(), count_}; }

    /// Calls `visit(id, value)` for each touched id, and clears it.
    template <typename Visit>
    void drain(const Visit& visit) {
        for (const std::uint32_t id : ids()) {
            visit(id, slots_[id].value);
            slots_[id] = {};
        }
        count_ = 0;
    }

    void clear() {
        drain([](std::uint32_t, const Value&) {});
    }

private:
    struct Slot {
        Value value{};
        bool touched = false;
    };

    std::vector<Slot> slots_;
    std::vector<std::uint32_t> ids_;
    std::size_t count_ = 0;
};

}  // namespace tocsin
