"""tocsin encode."""
import gzip
import random
import subprocess
import sys

import pytest

from support import ROOT, SAMPLE, json_lines, refusal, tocsin
from test_hierarchy import random_sets, write_sets


@pytest.fixture(scope="module", params=["hierarchy", "mine"])
def run(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    tocsin(request.param, write_sets(folder / "in.dat", random_sets(400)), "--out", folder / "run")
    return folder / "run"


@pytest.fixture
def small_run(tmp_path):
    """Token 0 is a + b, and is inlined; 1 is a + b + c; 2 is d and 1."""
    sets = write_sets(tmp_path / "small.dat", ["abc", "abcd", "e", "abcd", "ae"])
    tocsin("hierarchy", sets, "--out", tmp_path / "small")
    return tmp_path / "small"


def test_new_sets_in_tokens(tmp_path, small_run):
    new = write_sets(tmp_path / "new.dat", ["dcba", "abx", "x", "cbae7"])
    assert json_lines(tocsin("encode", small_run, new).stdout) == [[2], ["a", "b", "x"], ["x"], ["e", 1, "7"]]
    matrix = tocsin("encode", small_run, new, "--format", "svmlight", "--names", tmp_path / "names").stdout
    assert matrix == "0 7:1\n0 1:1 2:1 8:1\n0 8:1\n0 5:1 6:1 9:1\n"
    assert json_lines((tmp_path / "names").read_text())[4:] == [
        {"column": 5, "items": ["e"]}, {"column": 6, "token": 1, "items": ["a", "b", "c"]},
        {"column": 7, "token": 2, "items": ["a", "b", "c", "d"]},
        {"column": 8, "items": ["x"]}, {"column": 9, "items": ["7"]}]


def test_the_training_sets_come_out_as_the_run_left_them(run):
    encoded = tocsin("encode", run, run.parent / "in.dat").stdout
    if (run / "sets.jsonl").exists():
        assert encoded == (run / "sets.jsonl").read_text()
    else:
        symbols = [symbol for line in json_lines(encoded) for symbol in line]
        usages = [pattern["usage"] for pattern in json_lines((run / "patterns.jsonl").read_text())]
        assert usages and usages == [symbols.count(number) for number in range(len(usages))]


@pytest.mark.parametrize("form", ["jsonl", "svmlight"])
def test_decoding_gives_the_sets_back(tmp_path, run, form):
    dice = random.Random(2)
    sets = [sorted({*dice.sample(sorted(items), len(items) - 1), dice.randrange(90)})
            for items in random_sets(300)]
    new = write_sets(tmp_path / "new.dat", sets)
    names = ["--names", tmp_path / "names"] if form == "svmlight" else []
    encoded = tocsin("encode", run, new, "--format", form, *names).stdout
    assert len(encoded.split()) < 0.9 * len(new.read_text().split())
    assert tocsin("encode", run, new, "--format", form, *names, "--overwrite", ranks=3).stdout == encoded
    decoded = tocsin("encode", run, "-", "--decode", "--format", "dat", *names, input=encoded).stdout
    assert decoded == new.read_text()

    saved_on_windows = ("\n" + encoded).replace("\n", "\r\n").encode("utf-16")
    (tmp_path / "encoded.gz").write_bytes(gzip.compress(saved_on_windows))
    decoded = tocsin("encode", run, tmp_path / "encoded.gz", "--decode", *names).stdout
    assert json_lines(decoded) == [list(map(str, items)) for items in sets]


def test_a_log_is_windowed_as_the_run_was(tmp_path):
    tocsin("hierarchy", SAMPLE / "alarms.csv", "--out", tmp_path / "run", "--window", "1h")
    encoded = tocsin("encode", tmp_path / "run", SAMPLE / "alarms.csv", "--rows", tmp_path / "rows",
                     ranks=3).stdout
    assert encoded == (tmp_path / "run" / "sets.jsonl").read_text()
    rows = json_lines((tmp_path / "rows").read_text())
    assert len(rows) == len(json_lines(encoded))
    assert {"station": "BS-096", "start": "2025-01-06 00:00:00"} in rows
    assert "cannot hold the name" in refusal("encode", tmp_path / "run", "-", "--decode", "--format", "dat",
                                             input=encoded)


@pytest.mark.parametrize("line, message", [
    ("[0]", "has no token 0"), ("[3]", "has no token 3"), ("[-1]", "numbers of tokens"),
    ("[1.5]", "numbers of tokens"), ('["a", 1', "one whole JSON array"), ("0 1:1", "--names"),
    pytest.param("[" * 200_000 + "]" * 200_000, "numbers of tokens", id="deep")])
def test_a_bad_line_is_named(small_run, line, message):
    error = refusal("encode", small_run, "-", "--decode", input=f"[1]\n\n{line}\n")
    assert "line 3" in error and message in error


def test_bad_matrices_and_options_are_refused(tmp_path, small_run):
    sets, names = tmp_path / "small.dat", tmp_path / "names"
    tocsin("encode", small_run, sets, "--format", "svmlight", "--names", names)
    decode = "encode", small_run, "-", "--decode", "--names"
    assert tocsin(*decode, names, input="# head\n+1 qid:3 5:0 6:1.0 # 7:1\n").stdout == '["a", "b", "c"]\n'
    assert "no column 8" in refusal(*decode, names, input="0 8:1\n")
    assert "COLUMN:VALUE" in refusal(*decode, names, input="0 3\n")
    assert "names file" in refusal(*decode, sets, input="0 1:1\n")
    assert "--names" in refusal("encode", small_run, sets, "--format", "svmlight")
    assert "--decode" in refusal("encode", small_run, sets, "--format", "dat")
    assert "--overwrite" in refusal("encode", small_run, sets, "--format", "svmlight", "--names", sets)
    assert sets.read_text().startswith("a b c\n")


def test_composite_features_let_naive_bayes_learn_exclusive_or(tmp_path):
    sets = [[f"a{a}", f"b{b}", "yes" if a != b else "no"] for a in (0, 1) for b in (0, 1)] * 50
    command = [sys.executable, "-B", ROOT / "bench" / "features.py", write_sets(tmp_path / "xor.dat", sets)]
    table = subprocess.check_output([*command, "--classes", "yes", "no"], text=True, timeout=240)
    accuracy = {cells[1]: float(cells[3]) for cells in map(str.split, table.splitlines()[2:5])}
    assert accuracy["items"] < 0.8 and accuracy["tokens"] == accuracy["patterns"] == 1
