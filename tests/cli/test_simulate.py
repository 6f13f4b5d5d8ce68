"""The simulated log agrees with the truth beside it."""
import csv
import resource
from collections import Counter, defaultdict
from datetime import datetime

import pytest

from support import SAMPLE, json_lines, refusal, tocsin

SAMPLE_OPTIONS = ["--stations", 100, "--alarms", 4000, "--days", 7]


def simulate(folder, *options, ranks=1):
    tocsin("simulate", "--out", folder, *options, ranks=ranks)
    return folder


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def assert_is_the_sample(folder):
    written = contents(folder)
    assert len(written) == 6 and written.items() <= contents(SAMPLE).items()
    assert sum(map(len, written.values())) < 500_000


def rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def pairs(path):
    return {tuple(row.values()) for row in rows(path)}


def seconds(text):
    return datetime.strptime(text, "%Y-%m-%dT%H:%M:%S%z").timestamp()


def planted(folder):
    return {line["station"]: line["patterns"] for line in json_lines((folder / "truth.jsonl").read_text())}


def faults(folder):
    by_fault = defaultdict(list)
    for alarm, label in zip(rows(folder / "alarms.csv"), rows(folder / "truth-faults.csv"), strict=True):
        by_fault[label["fault"]].append({**alarm, "role": label["role"]})
    return by_fault.values()


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    return simulate(tmp_path_factory.mktemp("network"), "--stations", 150, "--alarms", 20_000, "--seed", 5)


def test_the_sample_is_what_the_simulator_writes(tmp_path):
    assert_is_the_sample(simulate(tmp_path, *SAMPLE_OPTIONS, ranks=3))


def test_another_seed_gives_another_log(tmp_path):
    log = simulate(tmp_path, *SAMPLE_OPTIONS, "--seed", 2) / "alarms.csv"
    assert log.read_bytes() != (SAMPLE / "alarms.csv").read_bytes()


@pytest.mark.parametrize("stations, alarms", [(1, 1), (1, 500), (2, 2), (7, 1001), (5000, 3)])
def test_the_log_has_the_size_asked_for_in_time_order(tmp_path, stations, alarms):
    log = rows(simulate(tmp_path, "--stations", stations, "--alarms", alarms) / "alarms.csv")
    assert list(log[0]) == ["time", "station", "alarm", "severity", "cleared"]
    assert len(log) == alarms
    assert [row["time"] for row in log] == sorted(row["time"] for row in log)
    assert all(row["cleared"] == "" or row["cleared"] > row["time"] for row in log)
    assert len(planted(tmp_path)) == stations


def test_types_grow_with_the_network(tmp_path):
    assert "400 types" in tocsin("simulate", "--out", tmp_path, "--stations", 4096, "--alarms", 1).stdout


def test_every_effect_follows_a_cause_that_the_rules_name(network):
    links = pairs(network / "topology.csv")
    rules, link_rules = pairs(network / "truth-rules.csv"), pairs(network / "truth-link-rules.csv")

    def explains(cause, effect):
        ends = tuple(sorted([cause["station"], effect["station"]]))
        allowed = rules if ends[0] == ends[1] else link_rules if ends in links else set()
        return ((cause["alarm"], effect["alarm"]) in allowed
                and 0 < seconds(effect["time"]) - seconds(cause["time"]) <= 40
                and effect["cleared"] <= cause["cleared"])

    for root, *others in faults(network):
        assert root["role"] == "root"
        for alarm in others:
            if alarm["role"] == "repeat":
                assert (alarm["station"], alarm["alarm"]) == (root["station"], root["alarm"])
            else:
                assert alarm["role"] == "effect"
                assert any(explains(cause, alarm) for cause in [root, *others])


def test_faults_raise_only_what_is_planted_at_each_station(network):
    truth = planted(network)
    for alarms in faults(network):
        by_station = defaultdict(set)
        for alarm in alarms:
            by_station[alarm["station"]].add(alarm["alarm"])
        for station, types in by_station.items():
            assert len(types) == 1 or any(types <= set(pattern) for pattern in truth[station])


def test_the_network_is_uneven_and_eventful(network):
    log = rows(network / "alarms.csv")
    loads = sorted(Counter(row["station"] for row in log).values())
    assert loads[-1] > 15 * loads[len(loads) // 2]
    assert 27 < (seconds(log[-1]["time"]) - seconds(log[0]["time"])) / 86_400 < 33
    kinds = Counter("spread" if len({alarm["station"] for alarm in alarms}) > 1 else alarms[-1]["role"]
                    for alarms in faults(network))
    assert min(kinds[kind] for kind in ["spread", "effect", "repeat", "root"]) > 100


def test_regions_have_eight_transactions_of_planted_patterns_at_each_station(tmp_path):
    truth = planted(simulate(tmp_path, "--scenario", "regions"))
    stations_with = Counter(tuple(pattern) for patterns in truth.values() for pattern in patterns)
    assert Counter(stations_with.values()) == {576: 3, 64: 45}
    windows = defaultdict(set)
    for row in rows(tmp_path / "alarms.csv"):
        windows[row["station"], seconds(row["time"]) // 300].add(row["alarm"])
    assert Counter(station for station, _ in windows) == dict.fromkeys(truth, 8)
    noisy = 0
    for (station, _), types in windows.items():
        explained = {name for pattern in truth[station] if set(pattern) <= types for name in pattern}
        assert explained and len(types - explained) <= 2
        noisy += types != explained
    assert 0.4 < noisy / len(windows) < 0.6


def test_memory_does_not_grow_with_the_log(tmp_path):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (16 << 20, 16 << 20))

    tocsin("simulate", "--out", tmp_path, "--alarms", 2_000_000, preexec_fn=limit_memory)
    assert (tmp_path / "alarms.csv").stat().st_size > 100 << 20
    (tmp_path / "alarms.csv").unlink()


@pytest.mark.parametrize("name", ["alarms.csv", "truth-faults.csv"])
def test_files_are_replaced_only_on_request(tmp_path, name):
    (tmp_path / name).write_text("mine")
    assert name in refusal("simulate", "--out", tmp_path)
    assert contents(tmp_path) == {name: b"mine"}
    assert_is_the_sample(simulate(tmp_path, *SAMPLE_OPTIONS, "--overwrite"))


@pytest.mark.parametrize("options", [["--stations", 0], ["--alarms", "1e6"], ["--types", 3],
                                     ["--scenario", "regions", "--alarms", 10]])
def test_bad_options_are_named_and_write_nothing(tmp_path, options):
    assert options[-2] in refusal("simulate", "--out", tmp_path / "new", *options)
    assert not (tmp_path / "new").exists()
