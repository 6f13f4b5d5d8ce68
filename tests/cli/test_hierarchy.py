"""tocsin hierarchy."""
import html
import json
import random
import re
import shutil
import subprocess

import pytest

from support import SAMPLE, SHARED, json_lines, needs_shared, refusal, result_bytes, summary, tocsin, verify

ITEMSETS = SHARED / "data" / "itemsets"


def write_sets(path, sets):
    path.write_text("".join(" ".join(map(str, items)) + "\n" for items in sets))
    return path


def random_sets(count):
    dice = random.Random(1)
    groups = [dice.sample(range(60), dice.randint(2, 5)) for _ in range(20)]
    return [{*dice.choice(groups), *dice.choice(groups), *dice.sample(range(60), 2)} for _ in range(count)]


def results(run):
    return result_bytes(run) | {"graph": (run / "hierarchy.dot").read_bytes()}


def test_a_small_example(tmp_path):
    sets = write_sets(tmp_path / "in.dat", ["abc", "abcd", "e", "abcd", "ae"])
    printed = tocsin("hierarchy", sets, "--out", tmp_path / "run").stdout
    read = {name: json_lines((tmp_path / "run" / f"{name}.jsonl").read_text())
            for name in ("merges", "tokens", "sets")}
    assert read["merges"] == [{"token": 0, "pair": ["a", "b"], "count": 3},
                              {"token": 1, "pair": ["c", 0], "count": 3},
                              {"token": 2, "pair": ["d", 1], "count": 2}]
    assert read["tokens"] == [{"token": 1, "members": ["a", "b", "c"]}, {"token": 2, "members": ["d", 1]}]
    assert read["sets"] == [[1], [2], ["e"], [2], ["a", "e"]]
    assert "14 symbols became 11" in printed
    assert "  #2: 4 items in 2 sets  d\n  └─ #1: 3 items in 3 sets  a + b + c\n" in printed


@needs_shared
@pytest.mark.parametrize("name", ["anneal", "chess", "iris", "led7", "six-arrivals", "twelve-sets", "wine"])
def test_agrees_with_the_checker(tmp_path, name):
    tocsin("hierarchy", ITEMSETS / f"{name}.dat", "--out", tmp_path / "run")
    figures = verify("hierarchy", ITEMSETS / f"{name}.dat", tmp_path / "run")
    assert figures.items() <= summary(tmp_path / "run").items()
    if name == "twelve-sets":
        assert (figures["input_symbols"], figures["symbols"]) == (134, 101)


@pytest.mark.parametrize("kind", ["sets", "log"])
def test_same_bytes_at_any_rank_count_and_after_resumes(tmp_path, kind):
    source = SAMPLE / "alarms.csv" if kind == "log" else write_sets(tmp_path / "in.dat", random_sets(2000))
    tocsin("hierarchy", source, "--out", tmp_path / "1")
    expected = results(tmp_path / "1")
    for ranks in 2, 3, 7:
        tocsin("hierarchy", source, "--out", tmp_path / str(ranks), ranks=ranks)
        assert results(tmp_path / str(ranks)) == expected

    run, third = tmp_path / "stopped", summary(tmp_path / "1")["merges"] // 3
    tocsin("hierarchy", source, "--out", run, "--stop-after-steps", third, status=75)
    tocsin("resume", run, "--stop-after-steps", third, ranks=3, status=75)
    tocsin("resume", run, "--stop-after-steps", third - 1, status=75)
    assert not (run / "merges.jsonl").exists()
    tocsin("resume", run, "--stop-after-steps", 4, ranks=2)
    assert results(run) == expected


def test_limits_cut_the_list_of_merges_short(tmp_path):
    source = write_sets(tmp_path / "in.dat", random_sets(500))

    def merges(*options):
        tocsin("hierarchy", source, "--out", tmp_path / "run", "--overwrite", *options)
        return json_lines((tmp_path / "run" / "merges.jsonl").read_text())

    whole = merges()
    assert merges("--max-merges", len(whole) - 7) == whole[:-7]
    assert merges("--max-merges", 0) == []
    assert merges("--min-count", 5) == [merge for merge in whole if merge["count"] >= 5] != whole
    assert "--min-count" in refusal("hierarchy", source, "--out", tmp_path / "other", "--min-count", 1)


@pytest.mark.parametrize("copies", [1, 2])
def test_huge_sets_need_no_memory_for_all_their_pairs(tmp_path, copies):
    # Each item is also in sets of its own, so its support does not give it away as rare.
    ordinary = random_sets(500) + [[item, -1 - item % 7] for item in range(5000)] * 3
    source = write_sets(tmp_path / "in.dat", ordinary + [range(5000)] * copies)
    tocsin("hierarchy", source, "--out", tmp_path / "run")
    pairs = 5000 * 4999 // 2
    assert json.loads((tmp_path / "run" / "run.json").read_text())["busiest_peak_bytes"] < 8 * pairs
    last = json_lines((tmp_path / "run" / "sets.jsonl").read_text())[-1]
    assert len(last) == 1 if copies == 2 else len(last) > 4900


@pytest.fixture
def odd_names(tmp_path):
    names = ['say "hi"', "back\\n\\N\\", "<b>&lt;", "red\x1b[31m", "ü" * 9000]
    rows = ['{},s,"{}"\n'.format(time, name.replace('"', '""')) for time in (1000, 9000) for name in names]
    (tmp_path / "in.csv").write_text("time,station,alarm\n" + "".join(rows))
    return names, tocsin("hierarchy", tmp_path / "in.csv", "--out", tmp_path / "run").stdout


def test_names_stay_text(tmp_path, odd_names):
    names, printed = odd_names
    assert "\x1b" not in printed and "red\\x1b[31m" in printed
    (token,) = json_lines((tmp_path / "run" / "tokens.jsonl").read_text())
    assert sorted(token["members"]) == sorted(names)
    graph = (tmp_path / "run" / "hierarchy.dot").read_text()
    assert all(line in graph for line in (r'say \"hi\"\l', r"back\\n\\N\\\l", r"<b>&amp;lt;\l"))


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_shows_the_names(tmp_path, odd_names):
    picture = subprocess.check_output(["dot", "-Tsvg", tmp_path / "run" / "hierarchy.dot"], text=True)
    shown = {html.unescape(text) for text in re.findall(r"<text[^>]*>(.*)</text>", picture)}
    assert shown >= {*odd_names[0][:3], "red\\x1b[31m", "ü" * 100 + "…"}
