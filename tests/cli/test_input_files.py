"""Files as users have them: compressed, encoded, piped, broken, or too large."""
import csv
import gzip
import json
import subprocess
import zipfile

import pytest

from support import SAMPLE, SHARED, needs_shared, refusal, tocsin

LOG = "time,station,alarm\n" + "".join(
    f'2026-04-11 10:{row % 60:02}:00,S{row % 7},"Température\n{row % 5}"\n' for row in range(90_000))


def understood(*arguments, **options):
    """What `inspect` prints of the alarms, without what it says of the layout."""
    text = tocsin("inspect", *arguments, **options).stdout
    return text[text.index("First "):]


def counts(*arguments, **options):
    return json.loads(understood(*arguments, **options).partition("Counts\n")[2])


def written(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def zstd(data):
    """A frame of stored blocks, as RFC 8878 lays it out."""
    blocks = [data[start:start + 2**16] for start in range(0, len(data), 2**16)]
    return b"\x28\xb5\x2f\xfd\x00\x38" + b"".join(
        (len(block) << 3 | (number == len(blocks))).to_bytes(3, "little") + block
        for number, block in enumerate(blocks, 1))


@pytest.mark.parametrize("ranks", [1, 3])
def test_every_wrapping_reads_alike(tmp_path, ranks):
    data = LOG.encode()
    expected = understood(written(tmp_path, "plain.csv", data))
    assert '"alarms": 90000' in expected and "Température 0" in expected
    for name, content, options in [
        ("joined.gz", gzip.compress(data[:999], 1) + gzip.compress(data[999:], 1), []),
        ("joined.zst", zstd(data[:999]) + zstd(data[999:]), []),
        ("unicode.txt.gz", gzip.compress(LOG.encode("utf-16"), 1), ["--encoding", "windows-1252"]),
        ("latin.csv", LOG.encode("cp1252"), ["--encoding", "windows-1252"]),
    ]:
        assert understood(written(tmp_path, name, content), *options, ranks=ranks) == expected, name


@pytest.mark.parametrize("ranks", [1, 3])
def test_standard_input(ranks):
    log = SAMPLE / "alarms.csv"
    assert understood("-", input=log.read_text(), ranks=ranks) == understood(log)


def test_sets_of_a_compressed_file_keep_their_order(tmp_path):
    text = "".join(f"item{row} {'x' * 400}\n" for row in range(10_000))
    packed = written(tmp_path, "sets.dat.gz", gzip.compress(text.encode(), 1))
    plain = written(tmp_path, "sets.dat", text)
    assert understood(packed, "--rows", 10_000, ranks=3) == understood(plain, "--rows", 10_000)


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("wrap", [bytes, gzip.compress])
def test_a_late_bad_row_has_its_line_and_can_be_skipped(tmp_path, ranks, wrap):
    log = written(tmp_path, "log.csv", wrap((LOG + "=soon,S1,A\n2026-04-11 11:00,S1\n").encode()))
    assert "log.csv:180002: '=soon'" in refusal("inspect", log, ranks=ranks)
    rows = counts(log, "--skip-bad-rows", tmp_path / "bad.csv", ranks=ranks)["rows"]
    assert (rows["used"], rows["skipped"]) == (90_000, 2)
    with open(tmp_path / "bad.csv", newline="") as file:
        assert [(row["line"], row["row"]) for row in csv.DictReader(file)] == [
            ("180002", "'=soon,S1,A"), ("180003", "2026-04-11 11:00,S1")]


def test_skipped_rows_never_replace_a_log(tmp_path):
    log = written(tmp_path, "log.csv", LOG[:999])
    assert "would overwrite" in refusal("inspect", "--skip-bad-rows", log, SAMPLE / "alarms.csv")
    assert log.read_text() == LOG[:999]


REFUSED = {
    "empty.csv": (b"", "is empty"),
    "cut.gz": (gzip.compress(LOG.encode(), 1)[:-20], "cut short"),
    "cut.zst": (zstd(LOG.encode())[:-20], "cut short"),
    "alarms.json": ('[\n  {"time": 1}]', "JSON"),
    "bare-utf16.csv": (LOG[:999].encode("utf-16le"), "--encoding"),
    "half-a-pair.csv": ("time,site,alarm\n1,S,\ud800x\n".encode("utf-16", "surrogatepass"), ":2: "),
    "long.csv": ("time,site,alarm\n1,S," + "x" * 2**21, ":2: the row is longer than the limit"),
    "storm.csv": ("time,site,alarm\n" + "".join(f"1,S,{n}\n" for n in range(10_001)), "limit is 10000"),
    "wide.dat": (" ".join(map(str, range(10_001))), ":1: the set has 10001 items"),
    "commas.dat": ("1,2,3\n2,3\n", "--input-format"),
    "clears.csv": ("time,site,alarm,severity\n1,S,A,Cleared\n2,S,B,Cleared\n", "2 rows are clears"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refusals_name_their_cause(tmp_path, name):
    content, cause = REFUSED[name]
    assert cause in refusal("inspect", written(tmp_path, name, content), ranks=3)


def test_what_is_no_text_file(tmp_path):
    with zipfile.ZipFile(tmp_path / "book.xlsx", "w") as book:
        book.writestr("xl/workbook.xml", "")
    assert "workbook" in refusal("inspect", tmp_path / "book.xlsx")
    assert "No such file" in refusal("inspect", tmp_path / "absent.csv", ranks=3)
    assert "Is a directory" in refusal("inspect", tmp_path)


def test_an_endless_line_is_refused():
    with open("/dev/zero") as zeros, \
            subprocess.Popen(["tr", "\\0", "x"], stdin=zeros, stdout=subprocess.PIPE) as line:
        message = refusal("inspect", "-", "--input-format", "sets", stdin=line.stdout)
    assert "longer than the limit" in message


def test_doubts_are_flagged(tmp_path):
    log = written(tmp_path, "log.csv", "time,site,alarm,severity\n" + "".join(
        f"{row},{'NULL' if row % 9 == 0 else 'S'},Temperature {row}.5 C,3\n" for row in range(100)))
    warnings = tocsin("inspect", log).stderr
    assert all(word in warnings for word in ["'NULL'", "--mask-numbers", "--severity-map"])
    assert counts(log, "--mask-numbers")["items"] == 1


@needs_shared
@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("name, cause", [
    ("ambiguous-dates", "--date-order"), ("bad-time-line-7", ".csv:7: 'yesterday'"),
    ("header-only", "no alarms"), ("no-station-column", "--station-column"),
    ("unclosed-quote-line-5", ".csv:5: a quote"), ("windows-1252", "--encoding")])
def test_refused_exports(name, cause, ranks):
    assert cause in refusal("inspect", SHARED / "data" / "exports" / "refused" / f"{name}.csv", ranks=ranks)
