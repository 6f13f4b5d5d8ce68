#pragma once

#include <cstdint>
#include <limits>
#include <queue>
#include <span>
#include <string>
#include <vector>

#include "catalogue.hpp"
#include "tocsin/store/staged_file.hpp"

namespace tocsin::simulate {

/// Since the log's first midnight.
using Seconds = std::int64_t;
inline constexpr Seconds seconds_a_day = 86'400;
inline constexpr Seconds never = std::numeric_limits<Seconds>::max();

enum class Role : std::uint8_t { root, effect, repeat };

struct Alarm {
    Seconds raised;
    Seconds cleared;
    std::uint32_t station;
    Item type;
    Role role;
};

/// Writes the alarms of overlapping faults in time order, and beside each the fault it belongs to.
/// It holds only the alarms that are still to come of faults that have begun.
class AlarmLog {
public:
    AlarmLog(const Names& stations, const Catalogue& catalogue, store::StagedFile& alarms_file,
             store::StagedFile& faults_file);

    /// The root comes first.
    void add_fault(std::span<const Alarm> alarms);
    /// A promise that no alarm will be added before `now`.
    void advance_to(Seconds now);
    void finish();

    [[nodiscard]] std::int64_t alarm_count() const { return alarm_count_; }
    [[nodiscard]] std::int64_t fault_count() const { return fault_count_; }

private:
    struct Pending {
        Alarm alarm;
        std::int64_t fault;
        std::int64_t serial;

        bool operator>(const Pending& other) const {
            return std::pair(alarm.raised, serial) > std::pair(other.alarm.raised, other.serial);
        }
    };

    void append_row(const Pending& row);
    void append_time(Seconds time);
    void flush();

    const Names& stations_;
    store::StagedFile& alarms_file_;
    store::StagedFile& faults_file_;
    // Rows are put together from pieces that are formatted once.
    Names type_cells_;
    Names dates_;
    Names times_of_day_;
    std::string alarms_text_ = "time,station,alarm,severity,cleared\n";
    std::string faults_text_ = "fault,role\n";
    std::priority_queue<Pending, std::vector<Pending>, std::greater<>> pending_;
    std::int64_t alarm_count_ = 0;
    std::int64_t fault_count_ = 0;
};

}  // namespace tocsin::simulate
