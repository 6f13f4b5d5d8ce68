"""Inputs that are known to trip pattern miners, and one log in several layouts."""
import pytest

from support import SHARED, json_lines, needs_shared, summary, tocsin


def mine(folder, text, *options, name="log.csv"):
    """The patterns of a text, as a dictionary from items to support."""
    (folder / name).write_text(text)
    tocsin("mine", folder / name, "--out", folder / "run", "--overwrite", *options)
    return {frozenset(pattern["items"]): pattern["support"]
            for pattern in json_lines((folder / "run" / "patterns.jsonl").read_text())}


def log_of(windows):
    """One window an hour, at three stations in turn."""
    return "time,station,alarm\n" + "".join(
        '{},S{},"{}"\n'.format(3600 * hour, hour % 3, alarm.replace('"', '""'))
        for hour, alarms in enumerate(windows) for alarm in alarms)


@needs_shared
def test_six_layouts_give_the_same_patterns(tmp_path):
    exports = [path for path in (SHARED / "data" / "exports").iterdir() if path.is_file()]
    assert len(exports) == 6
    results = set()
    for export in exports:
        for ranks in [1, 3]:
            tocsin("mine", export, "--out", tmp_path, "--overwrite", ranks=ranks)
            assert summary(tmp_path)["alarms"] == 255
            results.add((tmp_path / "patterns.jsonl").read_text())
    assert len(results) == 1 and "Température élevée" in str(json_lines(results.pop()))


def test_fifty_equal_rows(tmp_path):
    assert mine(tmp_path, "a b c\n" * 50, name="sets.dat") == {frozenset("abc"): 50}
    assert mine(tmp_path, log_of([["a"] * 50])) == {}
    assert summary(tmp_path / "run")["alarms"] == 50


def test_a_repeated_item_counts_once(tmp_path):
    assert mine(tmp_path, "a b a\nb b a\n" * 10, name="sets.dat") == {frozenset("ab"): 20}


@pytest.mark.parametrize("share, expected", [("7%", {frozenset("ab"): 7}), ("7.1%", {})])
def test_a_pair_in_seven_of_a_hundred_rows(tmp_path, share, expected):
    text = "a b\n" * 7 + "".join(f"x{row % 10}\n" for row in range(93))
    assert mine(tmp_path, text, "--search", "krimp", "--min-support", share, name="sets.dat") == expected


def test_a_triple_among_five_thousand_rare_types(tmp_path):
    windows = [[f"rare{2 * row}", f"rare{2 * row + 1}", *("abc" if row % 25 == 0 else "")]
               for row in range(2500)]
    assert mine(tmp_path, log_of(windows)) == {frozenset("abc"): 100}


def test_two_equal_storms_in_a_quiet_log(tmp_path):
    storm = [f"storm{number}" for number in range(300)]
    quiet = [[f"quiet{row % 5}"] for row in range(200)]
    assert mine(tmp_path, log_of([storm, *quiet, storm])) == {frozenset(storm): 2}


def test_names_stay_as_they_are(tmp_path):
    names = ["two  words", "a, b", 'say "no"', "#5", "Total", "=1+1"]
    assert mine(tmp_path, log_of([names] * 20)) == {frozenset(names): 20}
