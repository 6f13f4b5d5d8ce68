"""mine, tables, score and evaluate, on logs made here."""
import csv
import json
import math
import os
import random
import shutil

import h5py
import pytest

from support import SAMPLE, json_lines, refusal, result_bytes, summary, tocsin

SAMPLE_INPUT = [SAMPLE / "alarms.csv", "--topology", SAMPLE / "topology.csv"]
START = 1_700_000_100


def write_log(path, transactions):
    """`transactions` maps a station to its sets, which come an hour apart."""
    with open(path, "w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["time", "station", "alarm"])
        for station, sets in transactions.items():
            writer.writerows([START + 3600 * hour, station, alarm]
                             for hour, alarms in enumerate(sets) for alarm in alarms)
    return path


def write_chain(path, stations):
    path.write_text("a,b\n" + "".join(f"{a},{b}\n" for a, b in zip(stations, stations[1:])))
    return path


def station_patterns(run):
    return {line["station"]: {frozenset(pattern["items"]) for pattern in line["patterns"]}
            for line in json_lines((run / "stations.jsonl").read_text())}


def tables(run):
    return {line["station"]: line["table"] for line in json_lines(tocsin("tables", run).stdout)}


def bits_under(table, items):
    left, bits = set(items), 0
    for entry in table:
        if left.issuperset(entry["items"]):
            left.difference_update(entry["items"])
            bits += entry["bits"]
    assert not left
    return bits


@pytest.fixture(scope="module")
def sample_run(tmp_path_factory):
    run = tmp_path_factory.mktemp("sample") / "run"
    assert "Results are in" in tocsin("mine", *SAMPLE_INPUT, "--out", run).stdout
    return run


@pytest.fixture(scope="module")
def regions(tmp_path_factory):
    folder = tmp_path_factory.mktemp("regions")
    tocsin("simulate", "--scenario", "regions", "--seed", 7, "--out", folder)
    return folder


def evaluate(folder, run, *options, ranks=1):
    tocsin("evaluate", folder / "alarms.csv", "--windowing", "fixed", "--out", run, *options, ranks=ranks)
    return {model["name"]: model for model in summary(run)["models"]}


@pytest.mark.parametrize("ranks", [2, 3, 7])
def test_same_bytes_at_any_rank_count_and_row_order(sample_run, tmp_path, ranks):
    header, *rows = (SAMPLE / "alarms.csv").read_text().splitlines(keepends=True)
    random.Random(ranks).shuffle(rows)
    (tmp_path / "shuffled.csv").write_text(header + "".join(rows))
    tocsin("mine", tmp_path / "shuffled.csv", *SAMPLE_INPUT[1:], "--out", tmp_path / "run", ranks=ranks)
    assert result_bytes(tmp_path / "run") == result_bytes(sample_run)
    assert tables(tmp_path / "run") == tables(sample_run)


@pytest.mark.parametrize("options", [
    ["--sharing", "global"], ["--sharing", "isolated"], ["--search", "krimp", "--min-support", 3],
    ["--ridge", 0.5, "--walk", "max-entropy", "--bandwidth", 1, "--link-power", 2, "--recency", 4]])
def test_every_model_gives_the_same_bytes_after_a_resume_on_other_ranks(tmp_path, options):
    tocsin("mine", *SAMPLE_INPUT, *options, "--out", tmp_path / "whole")
    tocsin("mine", *SAMPLE_INPUT, *options, "--out", tmp_path / "cut", "--stop-after-steps", 20,
           ranks=3, status=75)
    tocsin("resume", tmp_path / "cut", ranks=2)
    assert result_bytes(tmp_path / "cut") == result_bytes(tmp_path / "whole")
    assert tables(tmp_path / "cut") == tables(tmp_path / "whole")


@pytest.mark.parametrize("search", ["slim", "krimp"])
def test_more_ranks_than_rows_or_stations(tmp_path, search):
    log = write_log(tmp_path / "log.csv", {"x": ["ab", "ab"]})
    for ranks in 1, 7:
        tocsin("mine", log, "--search", search, "--out", tmp_path / str(ranks), ranks=ranks)
    assert result_bytes(tmp_path / "7") == result_bytes(tmp_path / "1")
    assert station_patterns(tmp_path / "7") == {"x": {frozenset("ab")}}


@pytest.mark.parametrize("search", ["slim", "krimp"])
def test_a_station_larger_than_a_share_is_mined_by_all_ranks_alike(tmp_path, search):
    chance = random.Random(1)
    faults = [chance.sample(range(40), 3) for _ in range(12)]

    def history(length):
        return [{*chance.choice(faults), *chance.sample(range(40), 2)} for _ in range(length)]

    log = write_log(tmp_path / "log.csv", {"loud": history(1500), "b": history(20), "c": history(20)})
    options = ["mine", log, "--search", search, "--sharing", "isolated", "--out"]
    tocsin(*options, tmp_path / "one")
    tocsin(*options, tmp_path / "three", ranks=3)
    assert result_bytes(tmp_path / "three") == result_bytes(tmp_path / "one")
    record = json.loads((tmp_path / "three" / "run.json").read_text())
    phases = {phase["name"]: phase for phase in record["phases"]}
    assert phases["stations"]["collectives"] > 150


def test_station_patterns_are_in_the_stations_codes(sample_run):
    codes = tables(sample_run)
    patterns = station_patterns(sample_run)
    assert set(codes) == {None, *patterns} and any(patterns.values())
    for station, own in patterns.items():
        assert own <= {frozenset(entry["items"]) for entry in codes[station]}
        assert sum(2 ** -entry["bits"] for entry in codes[station]) <= 1


def test_what_happened_once_is_no_pattern(tmp_path):
    tocsin("mine", write_log(tmp_path / "log.csv", {"x": ["abcdef", "g", "g"]}), "--out", tmp_path / "run")
    assert summary(tmp_path / "run")["patterns"] == 0
    assert station_patterns(tmp_path / "run") == {"x": set()}


@pytest.mark.parametrize("options", [[], ["--bandwidth", 0.5]])
def test_a_planted_pattern_shows_only_at_and_near_its_station(tmp_path, options):
    chance = random.Random(2)
    stations = [f"s{number}" for number in range(30)]
    histories = {name: [chance.choice(["ab", "cd", "ef", "g"]) for _ in range(20)] for name in stations}
    histories["s15"][::2] = ["xyz"] * 10
    tocsin("mine", write_log(tmp_path / "log.csv", histories), "--out", tmp_path / "run", *options,
           "--topology", write_chain(tmp_path / "links.csv", stations))
    shown = {name for name, found in station_patterns(tmp_path / "run").items() if frozenset("xyz") in found}
    assert {"s15"} <= shown <= set(stations[13:18])


def test_a_rare_pattern_of_one_station_survives_heavy_borrowing(regions, tmp_path):
    station = json_lines((regions / "truth.jsonl").read_text())[300]["station"]
    own = write_log(tmp_path / "own.csv", {station: ["xyz"] * 3})
    tocsin("mine", regions / "alarms.csv", own, "--topology", regions / "topology.csv", "--link-mass", 4,
           "--bandwidth", 1, "--alike-mass", 64, "--out", tmp_path / "run")
    assert frozenset("xyz") in station_patterns(tmp_path / "run")[station]


def test_a_station_without_history_gets_its_neighbours_patterns(tmp_path):
    log = write_log(tmp_path / "log.csv", {"a": ["pq"] * 12, "b": ["pq"] * 12, "c": ["g"], "d": ["rs"] * 12})
    tocsin("mine", log, "--topology", write_chain(tmp_path / "links.csv", ["a", "new", "b", "c", "d"]),
           "--out", tmp_path / "run")
    assert frozenset("pq") in station_patterns(tmp_path / "run")["new"]
    explanation = tocsin("tables", tmp_path / "run", "--station", "new", "--explain").stdout
    assert "0 transactions of its own" in explanation and "  a\n" in explanation and "p + q" in explanation


def test_faint_loans_still_give_a_new_station_patterns_but_not_from_one_sighting(tmp_path):
    log = write_log(tmp_path / "log.csv", {"a": ["pq"] * 12 + ["xyz"], "b": ["g"] * 9})
    tocsin("mine", log, "--topology", write_chain(tmp_path / "links.csv", ["new", "a", "b"]),
           "--bandwidth", 0.125, "--station-cap", 3, "--out", tmp_path / "run")
    assert station_patterns(tmp_path / "run")["new"] == {frozenset("pq")}


def test_explained_shares_hold_under_heavy_borrowing(tmp_path):
    log = write_log(tmp_path / "log.csv", {name: ["xy"] * 8 for name in "abc"})
    tocsin("mine", log, "--alike-mass", 200, "--out", tmp_path / "run")
    explanation = tocsin("tables", tmp_path / "run", "--station", "a", "--explain").stdout
    assert "100.0%   100.0%  x + y" in explanation


def test_score_uses_exactly_the_printed_codes(sample_run):
    codes = tables(sample_run)
    output = tocsin("score", sample_run, SAMPLE / "alarms.csv").stdout
    scored = json_lines(output)
    assert len(scored) == summary(sample_run)["transactions"]
    for line in scored:
        assert line["bits"] == pytest.approx(bits_under(codes[line["station"]], line["items"]))
    assert tocsin("score", sample_run, SAMPLE / "alarms.csv", ranks=3).stdout == output


@pytest.mark.parametrize("sharing", ["kernel", "global", "isolated"])
def test_score_prices_the_unknown_and_ranks_the_changed_first(tmp_path, sharing):
    usual = {name: ["ab"] * 30 + ["c", "d"] for name in "uvw"}
    tocsin("mine", write_log(tmp_path / "old.csv", usual), "--sharing", sharing, "--out", tmp_path / "run")
    later = write_log(tmp_path / "new.csv", {"u": ["ab"] * 9, "v": ["cdz"] * 9, "stranger": ["ab"]})
    ranking = json_lines(tocsin("score", tmp_path / "run", later, "--by-station").stdout)
    assert ranking[0]["station"] == "v"
    assert all(0 < line["mean_bits"] < math.inf for line in ranking)
    assert [line["station"] for line in ranking if not line["known"]] == ["stranger"]


def test_sharing_recovers_regional_faults(regions, tmp_path):
    options = ["--topology", regions / "topology.csv", "--truth", regions / "truth.jsonl"]
    models = evaluate(regions, tmp_path / "run", *options)
    assert models["kernel"]["f1"] >= max(0.9, models["global"]["f1"] + 0.2, models["isolated"]["f1"] + 0.2)
    assert models["kernel"]["bits_per_transaction"] < models["global"]["bits_per_transaction"]
    tocsin("evaluate", regions / "alarms.csv", "--windowing", "fixed", *options, "--out", tmp_path / "cut",
           "--stop-after-steps", 2500, status=75)
    tocsin("resume", tmp_path / "cut", ranks=3)
    assert result_bytes(tmp_path / "cut") == result_bytes(tmp_path / "run")


@pytest.mark.parametrize("stray_time", [1, 4_000_000_000])
def test_one_stray_date_does_not_spoil_the_validation(regions, tmp_path, stray_time):
    station = json_lines((regions / "truth.jsonl").read_text())[0]["station"]
    (tmp_path / "stray.csv").write_text(f"time,station,alarm\n{stray_time},{station},Door\n")
    tocsin("mine", regions / "alarms.csv", tmp_path / "stray.csv", "--topology", regions / "topology.csv",
           "--out", tmp_path / "run")
    found = station_patterns(tmp_path / "run")
    hits = [frozenset(pattern) in found[line["station"]]
            for line in json_lines((regions / "truth.jsonl").read_text()) for pattern in line["patterns"]]
    assert sum(hits) > 0.9 * len(hits)


def test_evaluate_resumes_without_its_truth_file(regions, tmp_path):
    truth = shutil.copy(regions / "truth.jsonl", tmp_path)
    tocsin("evaluate", regions / "alarms.csv", "--truth", truth, "--out", tmp_path / "run",
           "--time-limit", "1ms", status=75)
    os.remove(truth)
    tocsin("resume", tmp_path / "run")
    assert summary(tmp_path / "run")["models"][0]["recall"] > 0.9


def test_shuffled_links_do_no_harm(regions, tmp_path):
    with open(regions / "topology.csv") as file:
        header, *links = csv.reader(file)
    names = sorted({name for link in links for name in link[:2]})
    swapped = dict(zip(names, random.Random(1).sample(names, len(names))))
    rows = (f"{swapped[a]},{swapped[b]}\n" for a, b, *_ in links)
    (tmp_path / "links.csv").write_text("a,b\n" + "".join(rows))
    shuffled = evaluate(regions, tmp_path / "shuffled", "--topology", tmp_path / "links.csv")
    without = evaluate(regions, tmp_path / "without")
    assert shuffled["kernel"]["bits_per_transaction"] <= 1.01 * without["kernel"]["bits_per_transaction"]


def test_h5py_reads_the_model_as_documented(sample_run):
    def lists(group):
        offsets, values = group["offsets"][:], group["values"][:]
        return [values[begin:end] for begin, end in zip(offsets, offsets[1:])]

    with h5py.File(sample_run / "model.h5") as model:
        assert model.attrs["format_version"] == 1
        items = [bytes(name).decode() for name in lists(model["item_names"])]
        stations = [bytes(name).decode() for name in lists(model["station_names"])]
        patterns = [[items[item] for item in pattern] for pattern in lists(model["network/patterns"])]
        counts = model["network/counts"][len(items):] / 65536
        own = iter(lists(model["codes/own_patterns"]))
        found = {}
        for station, own_count, entries in zip(model["codes/station"], model["codes/own_pattern_count"],
                                               lists(model["codes/patterns/entry"])):
            known = patterns + [[items[item] for item in next(own)] for _ in range(own_count)]
            found[stations[station]] = {frozenset(known[entry - len(items)]) for entry in entries}
    lines = json_lines((sample_run / "patterns.jsonl").read_text())
    assert [(line["items"], line["usage"]) for line in lines] == list(zip(patterns, counts))
    assert found == station_patterns(sample_run)


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("content, options, cause", [
    (None, [], "log.csv"),
    ("", [], "log.csv"),
    ("time,station,alarm\n", [], "log.csv"),
    ("time,station,alarm\n1,x,a\n2,x,a\nsoon,x,b\n", [], "log.csv:4"),
    ("time,station,alarm\n1,x,a\n", ["--window", "soon"], "--window"),
    ("time,station,alarm\n1,x,a\n", ["--min-support", 2], "--search krimp"),
    ("time,station,alarm\n1,x,a\n", ["--no-such-option"], "--no-such-option")])
def test_bad_input_gets_one_message_and_leaves_nothing(tmp_path, content, options, cause, ranks):
    if content is not None:
        (tmp_path / "log.csv").write_text(content)
    assert cause in refusal("mine", tmp_path / "log.csv", *options, "--out", tmp_path / "run", ranks=ranks)
    assert not (tmp_path / "run").exists()


def test_another_run_is_refused_and_survives_a_failed_overwrite(sample_run, tmp_path):
    before = result_bytes(sample_run)
    assert "--overwrite" in refusal("mine", *SAMPLE_INPUT, "--out", sample_run)
    refusal("mine", sample_run / "missing.csv", "--out", sample_run, "--overwrite")
    storm = write_log(tmp_path / "storm.csv", {"x": [range(250)] * 2})
    assert "--min-support" in refusal("mine", storm, "--search", "krimp", "--out", sample_run, "--overwrite")
    assert result_bytes(sample_run) == before
    assert "no station 'nowhere'" in refusal("tables", sample_run, "--station", "nowhere")
