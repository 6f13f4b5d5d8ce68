"""--version, --config and bash completion."""
import re
import subprocess

import pytest

from support import PROGRAM, ROOT, SAMPLE, refusal, tocsin


def test_the_version_is_the_projects_and_is_printed_once():
    version = re.search(r"project\(tocsin VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
    assert tocsin("--version").stdout == tocsin("--version", ranks=3).stdout == f"tocsin {version}\n"


SETTINGS = "stations = 100\nalarms = 4000\ndays = 7\n"


@pytest.mark.parametrize("text", [
    SETTINGS,
    SETTINGS.rstrip(),
    SETTINGS.replace("\n", "\r\n"),
    SETTINGS.replace(" ", ""),
    "\ufeff" + SETTINGS,
    "# The sample\n\nscenario = \"network\"\nquiet = true\n" + SETTINGS,
    SETTINGS.replace("\n", "  # a remark\n"),
    "[resume]\ntime-limit = 5m\n[simulate]\n" + SETTINGS,
])
def test_a_config_file_acts_as_its_options_would(tmp_path, text):
    (tmp_path / "config").write_bytes(text.encode())
    tocsin("simulate", "--config", "config", "--out", "out", cwd=tmp_path)
    assert (tmp_path / "out" / "alarms.csv").read_bytes() == (SAMPLE / "alarms.csv").read_bytes()


def test_the_command_line_wins_over_the_file(tmp_path):
    (tmp_path / "config").write_text('alarms = 5\nstations = 3\nout = "my folder"\n')
    printed = tocsin("--config", "config", "simulate", "--alarms", 9, cwd=tmp_path).stdout
    assert re.search("9 alarms .* 3 stations to my folder", printed)


@pytest.mark.parametrize("text, cause", [
    ("stationz = 4", "stationz"), ("stations = many", "many"),
    ("[simulat]\nstations = 4", "simulat.stations"), (None, "settings.toml"),
])
def test_a_mistake_in_a_config_file_is_named(tmp_path, text, cause):
    if text:
        (tmp_path / "settings.toml").write_text(text)
    assert cause in refusal("simulate", "--config", "settings.toml", "--out", "out", cwd=tmp_path)


def completions(*words):
    """What bash offers for the last word."""
    script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                _tocsin "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    return subprocess.run(["bash", "-c", script, ROOT / "cluster" / "completion.bash", PROGRAM, *words],
                          capture_output=True, text=True, check=True).stdout.split()


@pytest.mark.parametrize("words, offered", [
    (["sim"], ["simulate"]),
    (["--quiet", "res"], ["resume"]),
    (["--ver"], ["--version"]),
    (["simulate", "--s"], ["--scenario", "--seed", "--stations"]),
    (["simulate", "--overwrite", "--h"], ["--help"]),
    (["simulate", "--scenario", ""], ["network", "regions"]),
    (["simulate", "--scenario", "=", "r"], ["regions"]),
    (["resume", "simulate", "--c"], ["--checkpoint-every", "--config"]),
    (["simulate", "--out", ""], []),
    (["--config", "s"], []),
    (["resume", ""], []),
])
def test_completion(words, offered):
    assert completions(*words) == offered
