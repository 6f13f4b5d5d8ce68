#include <algorithm>

#include "scenarios.hpp"
#include "tocsin/output/progress.hpp"

namespace tocsin::simulate {
namespace {

// Of all events; the rest are lone noise alarms.
constexpr int textbook_percent = 25;
constexpr int regional_percent = 30;
constexpr int chatter_percent = 5;

constexpr int effect_percent = 95;
/// The chance that a spreading fault crosses a link, at its first hop and at its second.
constexpr int first_hop_percent = 50;
constexpr int second_hop_percent = 10;
constexpr Seconds longest_lag = 40;

/// Makes one event after another, each as the list of its alarms.
class EventSource {
public:
    EventSource(const World& world, Dice& dice)
        : world_(world),
          dice_(dice),
          loads_(world.grid.size(), dice),
          noise_(world.catalogue.names.size(), dice) {
        for (std::uint32_t station = 0; station < world.grid.size(); ++station) {
            chattering_type_.push_back(dice.pick(world.catalogue.notices));
        }
    }

    std::span<const Alarm> next(Seconds now) {
        alarms_.clear();
        const std::uint32_t station = loads_.draw(dice_);
        const int roll = dice_.below(100);
        if (roll < textbook_percent) {
            add_fault(dice_.pick(world_.catalogue.everywhere), station, now);
        } else if (roll < textbook_percent + regional_percent) {
            add_fault(dice_.pick(world_.regional_faults(station)), station, now);
        } else if (roll < textbook_percent + regional_percent + chatter_percent) {
            add_chatter(station, now);
        } else {
            const Seconds cleared = dice_.percent(2) ? never : now + dice_.between(1, 900);
            alarms_.push_back({now, cleared, station, noise_.draw(dice_), Role::root});
        }
        return alarms_;
    }

private:
    void add_fault(const FaultKind& kind, std::uint32_t station, Seconds now) {
        const Alarm root{now, now + dice_.between(180, 3600), station, kind.here[0], Role::root};
        add_with_effects(root, kind.here);
        if (kind.next_door.empty()) return;
        spread(root, kind.next_door, first_hop_percent);
        const std::size_t first_hop_end = alarms_.size();
        for (std::size_t index = 0; index < first_hop_end; ++index) {
            if (alarms_[index].type != kind.next_door[0]) continue;
            spread(alarms_[index], kind.next_door, second_hop_percent);
        }
    }

    /// `cause` is a copy, since `alarms_` grows.
    void spread(Alarm cause, const Pattern& pattern, int chance) {
        for (const std::uint32_t station : world_.grid.neighbours(cause.station)) {
            const bool reached =
                std::ranges::find(alarms_, station, &Alarm::station) != alarms_.end();
            if (reached || !dice_.percent(chance)) continue;
            add_with_effects(effect_of(cause, station, pattern[0]), pattern);
        }
    }

    void add_with_effects(const Alarm& cause, const Pattern& pattern) {
        alarms_.push_back(cause);
        for (const Item type : std::span(pattern).subspan(1)) {
            if (!dice_.percent(effect_percent)) continue;
            alarms_.push_back(effect_of(cause, cause.station, type));
        }
    }

    /// It begins after its cause and does not outlast it.
    Alarm effect_of(const Alarm& cause, std::uint32_t station, Item type) {
        return {cause.raised + dice_.between(1, longest_lag), cause.cleared - dice_.between(0, 10),
                station, type, Role::effect};
    }

    void add_chatter(std::uint32_t station, Seconds now) {
        for (auto cycles = dice_.between(3, 12); cycles > 0; --cycles) {
            alarms_.push_back({now, now + dice_.between(1, 5), station, chattering_type_[station],
                               alarms_.empty() ? Role::root : Role::repeat});
            now += dice_.between(6, 25);
        }
    }

    const World& world_;
    Dice& dice_;
    Zipf loads_;
    Zipf noise_;
    std::vector<Item> chattering_type_;
    std::vector<Alarm> alarms_;
};

}  // namespace

void play_network(const World& world, std::int64_t alarm_count, std::int64_t days, Dice& dice,
                  AlarmLog& log) {
    constexpr std::int64_t micros_a_second = 1'000'000;
    const std::int64_t micros_an_alarm = days * seconds_a_day * micros_a_second / alarm_count;
    output::Progress progress("simulating", "alarms", alarm_count);
    EventSource events(world, dice);
    for (std::int64_t micros = 0; log.alarm_count() < alarm_count;) {
        const Seconds now = micros / micros_a_second;
        log.advance_to(now);
        const std::span<const Alarm> alarms = events.next(now);
        log.add_fault(alarms.first(std::min(std::ssize(alarms), alarm_count - log.alarm_count())));
        // The gap follows the mean size of an event, so that it tells nothing about the last one.
        micros += dice.between(0, 2 * micros_an_alarm * log.alarm_count() / log.fault_count());
        if (log.fault_count() % 4096 == 0) progress.update(log.alarm_count());
    }
}

}  // namespace tocsin::simulate
