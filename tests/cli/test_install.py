"""What `cmake --install` and the .deb files give works outside the checkout."""
import os
import subprocess
from pathlib import Path

import pytest

from support import PROGRAM, ROOT, SAMPLE, json_lines, result_bytes, tocsin

BUILD = PROGRAM.parent


def output_of(*command, **options):
    process = subprocess.run(list(map(str, command)), stdin=subprocess.DEVNULL, capture_output=True,
                             text=True, timeout=600, **options)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


def mine_arguments(data):
    return ["mine", data / "alarms.csv", "--topology", data / "topology.csv"]


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    run = tmp_path_factory.mktemp("reference")
    tocsin(*mine_arguments(SAMPLE), "--out", run)
    return run


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Moved after the installation, so that no path of it can be relied on."""
    folder = tmp_path_factory.mktemp("installed")
    output_of("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    output_of("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    return {path.name.split("_")[0]: path for path in folder.glob("*.deb")}


def test_the_installed_program_mines_its_sample(prefix, reference, tmp_path):
    arguments = mine_arguments(prefix / "share/tocsin/data")
    output_of(prefix / "bin/tocsin", *arguments, "--out", "run", cwd=tmp_path)
    assert result_bytes(tmp_path / "run") == result_bytes(reference)
    assert (prefix / "share/bash-completion/completions/tocsin").is_file()


def test_the_example_finds_the_library_and_the_planted_patterns(prefix, tmp_path):
    assert not any(str(ROOT) in path.read_text() for path in prefix.rglob("*.cmake"))
    output_of("cmake", "-S", ROOT / "examples/library", "-B", tmp_path, "-GNinja",
              f"-DCMAKE_PREFIX_PATH={prefix}")
    output_of("cmake", "--build", tmp_path)
    printed = output_of("mpirun", "-n", 3, tmp_path / "print_patterns", SAMPLE / "alarms.csv")
    found = [set(line.split(" + ")) for line in printed.splitlines()]
    planted = json_lines((SAMPLE / "truth.jsonl").read_text())[0]["patterns"]
    assert [pattern for pattern in planted if set(pattern) not in found] == []


def test_the_packages_declare_what_they_need(packages):
    def dependencies(name):
        field = output_of("dpkg-deb", "--field", packages[name], "Depends")
        return {entry.split()[0] for entry in field.split(",")}

    assert set(packages) == {"tocsin", "libtocsin-dev"}
    assert {"libc6", "openmpi-bin", "tzdata"} <= dependencies("tocsin")
    assert any(name.startswith("libopenmpi") for name in dependencies("tocsin"))
    assert not any(name.endswith("-dev") for name in dependencies("tocsin"))
    assert {"libopenmpi-dev", "libhdf5-dev", "libfmt-dev"} <= dependencies("libtocsin-dev")


@pytest.mark.skipif(os.geteuid() != 0, reason="installing a package needs root")
@pytest.mark.skipif(os.path.exists("/usr/bin/tocsin"), reason="an installed tocsin is left alone")
def test_installed_from_the_package_it_mines_on_two_ranks(packages, reference, tmp_path):
    try:
        output_of("dpkg", "--install", packages["tocsin"])
        output_of("mpirun", "-n", 2, "/usr/bin/tocsin", *mine_arguments(Path("/usr/share/tocsin/data")),
                  "--out", "run", cwd=tmp_path)
    finally:
        output_of("dpkg", "--purge", "tocsin")
    assert result_bytes(tmp_path / "run") == result_bytes(reference)
