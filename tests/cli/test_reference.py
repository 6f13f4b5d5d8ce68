"""Results on the public reference data, recomputed by the independent checker."""
import pytest

from support import SHARED, needs_shared, summary, tocsin, verify

pytestmark = needs_shared
DATA = SHARED / "data"

# Standard bits, and the bits of the authors' Slim.
SLIM = {"iris": (3231, 1489), "wine": (15007, 10676), "led7": (107333, 29408), "tictactoe": (46262, 22253),
        "anneal": (63980, 20655), "nursery": (569388, 251466), "chess": (688180, 102730),
        "mushroom": (1113312, 208081), "ionosphere": (84170, 41765), "adult": (3571679, 813778),
        "pendigits": (1141983, 452528), "retail": (10772842, 10013586)}
# Candidates, least support, and the bits of the authors' Krimp.
KRIMP = {"iris": ("all", 1, 1475), "wine": ("all", 1, 10919), "led7": ("all", 1, 30625),
         "tictactoe": ("all", 1, 28863), "anneal": ("all", 1, 22154), "nursery": ("all", 1, 258898),
         "chess": ("closed", 1500, 335057), "mushroom": ("closed", 1, 274220), "adult": ("all", 20, 879421),
         "pendigits": ("all", 50, 521303)}


def mine_and_verify(name, run, *options):
    data = DATA / "itemsets" / f"{name}.dat"
    tocsin("mine", data, "--out", run, *options)
    verify("table", data, run)
    return summary(run)


@pytest.mark.parametrize("name", SLIM)
def test_slim_needs_no_more_bits_than_its_authors(tmp_path, name):
    figures = mine_and_verify(name, tmp_path)
    assert figures["standard_bits"] == pytest.approx(SLIM[name][0], abs=0.51)
    assert figures["compressed_bits"] <= SLIM[name][1]


@pytest.mark.parametrize("name", ["twelve-sets", "six-arrivals"])
def test_the_worked_examples_compress(tmp_path, name):
    figures = mine_and_verify(name, tmp_path)
    assert figures["compressed_bits"] < figures["standard_bits"]


@pytest.mark.parametrize("name", KRIMP)
def test_krimp_needs_the_bits_of_its_authors(tmp_path, name):
    candidates, support, bits = KRIMP[name]
    figures = mine_and_verify(name, tmp_path, "--search", "krimp", "--candidates", candidates,
                              "--min-support", support)
    assert figures["compressed_bits"] == pytest.approx(bits, rel=0.005)


@pytest.mark.parametrize("sharing, overall, station_mean", [
    ("kernel", (0, 1.30), (0, 3.15)), ("global", (4.1, 4.4), (5.7, 6.0)),
    ("isolated", (1.4, 1.55), (5.0, 5.3))])
def test_held_out_bits_on_the_microwave_log(tmp_path, sharing, overall, station_mean):
    folder = DATA / "alarms" / "microwave"
    verify("split", folder / "alarms.csv", tmp_path / "early.csv")
    tocsin("mine", tmp_path / "early.csv", "--topology", folder / "topology.csv", "--windowing", "fixed",
           "--sharing", sharing, "--out", tmp_path / "run", ranks=2)
    (tmp_path / "tables.jsonl").write_text(tocsin("tables", tmp_path / "run").stdout)
    figures = verify("heldout", folder / "alarms.csv", tmp_path / "tables.jsonl")
    assert overall[0] < figures["bits_per_transaction"] <= overall[1]
    assert station_mean[0] < figures["station_mean_bits"] <= station_mean[1]
