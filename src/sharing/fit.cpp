#include "tocsin/sharing/fit.hpp"

#include <algorithm>
#include <chrono>
#include <numeric>

#include "station_miner.hpp"
#include "tocsin/output/progress.hpp"
#include "tocsin/sharing/coefficients.hpp"

namespace tocsin::sharing {
namespace {

/// Ranks mine their own stations for this long between two looks at whether to stop.
constexpr std::chrono::milliseconds time_slice{100};
/// All ranks together mine a station that is more work than half a rank's share, and any that is so
/// much work that a stop should not wait for its end. Below the least, collectives cost too much.
constexpr std::int64_t least_large_work = 1000;
constexpr std::int64_t most_small_work = 1'000'000;
constexpr std::int64_t most_station_candidates = 1'000'000;
constexpr double isolated_smoothing = 0.1;

/// In units of about a microsecond. Borrowed rows are a fixed cost, and the more transactions a
/// station has, the more patterns pay and are tried on its samples.
constexpr std::int64_t fixed_work = 300;
std::int64_t work_of(std::span<const Sample> samples) {
    return fixed_work + std::ssize(samples) * (4000 + count_transactions(samples)) / 4000;
}

/// Which rank mines what.
struct Assignment {
    /// This rank's run of stations.
    std::vector<StationId> mine;
    std::vector<StationId> large;
    parallel::Partition owners;
};

Assignment assign_stations(const StationLog& log, const Samples& at_home) {
    const parallel::Communicator& ranks = log.ranks();
    std::vector<std::int64_t> work(log.station_count());
    for (const StationId station : log.residents()) work[station] = work_of(at_home[station]);
    ranks.sum_each(work);
    const std::int64_t share = std::reduce(work.begin(), work.end()) / ranks.size();
    Assignment assignment;
    for (StationId station = 0; station < work.size(); ++station) {
        if (work[station] <= std::clamp(share / 2, least_large_work, most_small_work)) continue;
        assignment.large.push_back(station);
        work[station] = fixed_work;
    }
    assignment.owners = parallel::Partition::by_work(work, ranks.size());
    assignment.mine = assignment.owners.numbers_of(ranks.rank());
    return assignment;
}

/// Who lends to this rank's stations, and the samples of them all.
class Lenders {
public:
    Lenders(StationLog& log, const Settings& settings, Samples at_home,
            std::span<const StationId> borrowers, const store::Stage& stage)
        : settings_(settings), likeness_(log, at_home) {
        const Adjacency graph(log.graph(), log.station_count());
        std::vector<StationId> by_link;
        std::ranges::copy_if(borrowers, std::back_inserter(by_link), [&](StationId station) {
            return link_mass(station) > 0 && settings.bandwidth > 0 && !graph.arcs(station).empty();
        });
        stage.pause();
        linked_ = diffusion_rows(log.ranks(), graph, settings.walk_kind(), {&settings.bandwidth, 1},
                                 by_link)
                      .front();
        stage.pause();
        alike_ = likeness_.most_alike(settings.alike_mass > 0 ? borrowers
                                                              : std::span<const StationId>());

        stage.pause();
        const StationGroups groups(log, graph, at_home);
        const std::vector<StationId> fitted =
            settings.ridge > 0 ? groups.completed(log.residents()) : log.residents();
        if (settings.ridge > 0) at_home = log.fetch(fitted, at_home);
        fit_coefficients(log, graph, groups, settings, fitted, at_home);

        std::vector<StationId> needed(borrowers.begin(), borrowers.end());
        for (const Neighbour& lender : linked_.values) needed.push_back(lender.station);
        for (const Neighbour& lender : alike_.values) needed.push_back(lender.station);
        make_station_set(needed);
        samples_ = log.fetch(needed, at_home);
    }

    [[nodiscard]] const Samples& samples() const { return samples_; }

    [[nodiscard]] std::vector<Loan> by_link(StationId station) const {
        return scaled(loans_by_link(station, linked_[station], likeness_, settings_.link_power),
                      link_mass(station));
    }

    [[nodiscard]] std::vector<Loan> by_likeness(StationId station) const {
        return scaled(loans_by_likeness(alike_[station], samples_, settings_.alike_power),
                      settings_.alike_mass);
    }

private:
    [[nodiscard]] double link_mass(StationId station) const {
        return link_mass_of(station, likeness_, settings_);
    }

    static std::vector<Loan> scaled(std::vector<Loan> loans, double mass) {
        for (Loan& loan : loans) loan.factor *= mass;
        return loans;
    }

    Settings settings_;
    Likeness likeness_;
    Ragged<Neighbour> linked_;
    Ragged<Neighbour> alike_;
    Samples samples_;
};

/// Mines the stations that are not done yet, and keeps the codes of this rank's.
class StationTables {
public:
    StationTables(const Training& training, const Assignment& assignment, const Lenders& lenders,
                  StationMiner& miner, const store::Stage& stage)
        : ranks_(training.log.ranks()),
          assignment_(assignment),
          lenders_(lenders),
          miner_(miner),
          stage_(stage),
          search_(training.search),
          is_done_(training.log.station_count()),
          progress_("stations", "stations", std::ssize(is_done_)) {
        search_.effort = codetable::Effort::low;
        search_.shows_progress = false;
        search_.may_raise_support = true;
        search_.max_candidates = std::min(search_.max_candidates, most_station_candidates);
        const store::Arrays saved = stage.saved();
        if (saved.empty()) return;
        for (StationCode& code : codes_from_arrays(saved)) {
            is_done_.at(code.station) = true;
            ++done_count_;
            if (assignment.owners.owner(code.station) == ranks_.rank())
                codes_.push_back(std::move(code));
        }
    }

    std::vector<StationCode> mine_all() && {
        for (const StationId station : assignment_.large) {
            if (!is_done_[station]) mine_together(station);
        }
        std::vector<StationId> waiting;
        std::ranges::copy_if(assignment_.mine, std::back_inserter(waiting),
                             [&](StationId station) { return !is_done_[station]; });
        for (std::span<const StationId> left = waiting; done_count_ < std::ssize(is_done_);) {
            const std::size_t count = mine_for_a_while(left);
            left = left.subspan(count);
            count_done(ranks_.sum(static_cast<std::int64_t>(count)));
        }
        std::ranges::sort(codes_, {}, &StationCode::station);
        return std::move(codes_);
    }

private:
    StationProblem pose(StationId station) {
        return miner_.pose(station, lenders_.by_link(station), lenders_.by_likeness(station));
    }

    void mine_together(StationId station) {
        const int owner = assignment_.owners.owner(station);
        StationProblem problem = owner == ranks_.rank() ? pose(station) : StationProblem();
        ranks_.broadcast(problem.items, owner);
        ranks_.broadcast(problem.start.offsets, owner);
        ranks_.broadcast(problem.start.values, owner);
        const WeightedRows rows = parallel::spread_rows(ranks_, std::move(problem.rows));
        const store::Stage search = stage_.part(std::to_string(station));
        stage_.keep([&] { return gather_codes(ranks_, codes_); });
        search_.least_usage = ranks_.max(problem.least_usage);
        const auto table =
            codetable::mine(ranks_, {rows, problem.items.size(), problem.start}, search_, search);
        search.keep([] { return store::Arrays(); });
        if (owner == ranks_.rank()) codes_.push_back(miner_.finish(problem, table));
        is_done_[station] = true;
        count_done(1);
    }

    std::size_t mine_for_a_while(std::span<const StationId> stations) {
        // With a limit on steps, the first ranks take what is left of it.
        const std::int64_t allowed = stage_.steps_left() - ranks_.sum_before(std::ssize(stations));
        const auto deadline = std::chrono::steady_clock::now() + time_slice;
        std::int64_t count = 0;
        while (count < std::min(allowed, std::ssize(stations)) &&
               std::chrono::steady_clock::now() < deadline) {
            const StationProblem problem = pose(stations[count++]);
            search_.least_usage = problem.least_usage;
            const auto table =
                problem.rows.size() == 0
                    ? codetable::CodeTable()
                    : codetable::mine({}, {problem.rows, problem.items.size(), problem.start},
                                      search_);
            codes_.push_back(miner_.finish(problem, table));
        }
        return static_cast<std::size_t>(count);
    }

    void count_done(std::int64_t count) {
        progress_.update(done_count_ += count);
        stage_.reached(count, [&] { return gather_codes(ranks_, codes_); });
    }

    const parallel::Communicator& ranks_;
    const Assignment& assignment_;
    const Lenders& lenders_;
    StationMiner& miner_;
    const store::Stage& stage_;
    codetable::SearchSettings search_;
    /// By station, for those that were done before the small ones began.
    std::vector<bool> is_done_;
    std::int64_t done_count_ = 0;
    std::vector<StationCode> codes_;
    output::Progress progress_;
};

Settings without_borrowing() {
    return {.bandwidth = 0,
            .link_mass = 0,
            .alike_mass = 0,
            .network_mass = 0,
            .smoothing = isolated_smoothing,
            .sample_cap = no_cap,
            .station_cap = no_cap};
}

}  // namespace

Model fit_model(const Training& training, Sharing sharing, const Settings& settings,
                const store::Stage& stage) {
    StationLog& log = training.log;
    Model model{sharing, sharing == Sharing::kernel ? settings : without_borrowing(), {}, {}};
    Samples at_home = log.samples(log.residents(), training.period, model.settings.recency);
    const std::int64_t transactions = count_transactions(at_home.values);
    model.network =
        pooled_code(training.dictionary, static_cast<double>(log.ranks().sum(transactions)));
    if (sharing == Sharing::global) return model;

    const Assignment assignment = assign_stations(log, at_home);
    const Lenders lenders(log, model.settings, std::move(at_home), assignment.mine, stage);
    stage.pause();
    NetworkCode& network = model.network;
    DictionaryCovers covers(log, network.dictionary);
    network.usages =
        covers.network_usages(assignment.mine, lenders.samples(), network.transactions);
    network.back_off = model.settings.network_mass;
    network.smoothing = model.settings.smoothing;
    network.lends_dictionary = sharing == Sharing::kernel;
    StationMiner miner(log, network, covers, lenders.samples(), training.search.least_usage);
    model.codes = StationTables(training, assignment, lenders, miner, stage).mine_all();
    return model;
}

}  // namespace tocsin::sharing
