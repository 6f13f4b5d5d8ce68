#include "alarm_log.hpp"

#include <absl/time/civil_time.h>
#include <fmt/format.h>

#include <array>

namespace tocsin::simulate {
namespace {

constexpr absl::CivilDay first_day(2025, 1, 6);
constexpr std::size_t flush_bytes = std::size_t{1} << 18;
constexpr auto role_cells = std::to_array<std::string_view>({",root\n", ",effect\n", ",repeat\n"});

}  // namespace

AlarmLog::AlarmLog(const Names& stations, const Catalogue& catalogue,
                   store::StagedFile& alarms_file, store::StagedFile& faults_file)
    : stations_(stations), alarms_file_(alarms_file), faults_file_(faults_file) {
    for (std::size_t type = 0; type < catalogue.names.size(); ++type) {
        type_cells_.push_back(
            fmt::format(",{},{},", catalogue.names[type], catalogue.severities[type]));
    }
    for (Seconds time = 0; time < seconds_a_day; ++time) {
        times_of_day_.push_back(
            fmt::format("T{:02}:{:02}:{:02}Z", time / 3600, time / 60 % 60, time % 60));
    }
}

void AlarmLog::add_fault(std::span<const Alarm> alarms) {
    for (const Alarm& alarm : alarms) pending_.push({alarm, fault_count_, alarm_count_++});
    ++fault_count_;
}

void AlarmLog::advance_to(Seconds now) {
    for (; !pending_.empty() && pending_.top().alarm.raised <= now; pending_.pop()) {
        append_row(pending_.top());
        if (alarms_text_.size() >= flush_bytes) flush();
    }
}

void AlarmLog::finish() {
    advance_to(never);
    flush();
}

void AlarmLog::append_row(const Pending& row) {
    append_time(row.alarm.raised);
    alarms_text_ += ',';
    alarms_text_ += stations_[row.alarm.station];
    alarms_text_ += type_cells_[row.alarm.type];
    if (row.alarm.cleared != never) append_time(row.alarm.cleared);
    alarms_text_ += '\n';
    faults_text_ += fmt::format_int(row.fault).c_str();
    faults_text_ += role_cells[static_cast<std::size_t>(row.alarm.role)];
}

void AlarmLog::append_time(Seconds time) {
    const Seconds day = time / seconds_a_day;
    while (std::ssize(dates_) <= day) {
        dates_.push_back(absl::FormatCivilTime(first_day + std::ssize(dates_)));
    }
    alarms_text_ += dates_[day];
    alarms_text_ += times_of_day_[time % seconds_a_day];
}

void AlarmLog::flush() {
    alarms_file_.append(alarms_text_);
    faults_file_.append(faults_text_);
    alarms_text_.clear();
    faults_text_.clear();
}

}  // namespace tocsin::simulate
