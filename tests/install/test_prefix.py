"""What `cmake --install` and the .deb hold, and the three ways to build a C program with Treadle."""

import os
import re
from pathlib import Path

import pytest
from harness import BUILD, ROOT, Program
from installing import USER, VERSION, check_command_trains, copy_sources, needed_libraries, setting, tool

PROGRAM = ROOT / "examples/train_and_score.c"
SONAME = f"libtreadle.so.{VERSION.split('.')[0]}"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """It is moved after installing, since no file may name it."""
    folder = tmp_path_factory.mktemp("installed")
    tool("cmake")("--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def libraries(prefix):
    return prefix / setting("CMAKE_INSTALL_LIBDIR")


def check_programs(folder):
    for name in ("with_shared", "with_static"):
        assert "the new message is spam" in Program(folder / name)().stdout
        assert (SONAME in needed_libraries(folder / name)) == (name == "with_shared")


def build_with_cmake(*settings):
    tool("cmake")("-S", USER, "-B", "user", f"-DPROGRAM={PROGRAM}", *settings)
    tool("cmake")("--build", "user")
    return Path("user").resolve()


def test_find_package(prefix):
    check_programs(build_with_cmake(f"-DCMAKE_PREFIX_PATH={prefix}", f"-DVERSION={VERSION}"))


def test_add_subdirectory_builds_the_libraries_alone_and_optimises_them(tmp_path):
    sources = copy_sources(tmp_path / "sources")
    settings = os.environ["CMAKE_ARGS"], "-DTREADLE_CUDA=OFF", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
    folder = build_with_cmake(f"-DSOURCES={sources}", *settings)
    check_programs(folder)
    assert not (sources / "build/treadle").exists()
    assert not (sources / "build/tests").exists()
    commands = (folder / "compile_commands.json").read_text()
    assert re.search(r"-O3 .*src/base/context\.c", commands)
    assert not re.search(r"-(O3|Wshadow) .*train_and_score\.c", commands)


def test_pkg_config(libraries, tmp_path):
    def ask(*options):
        return tool("pkg-config")(*options, "treadle", env={"PKG_CONFIG_PATH": libraries / "pkgconfig"}).stdout.split()

    assert ask("--modversion") == [VERSION]
    tool("cc")(PROGRAM, "-o", "with_shared", *ask("--cflags", "--libs"), f"-Wl,-rpath,{libraries}")
    static = [word.replace("-ltreadle", "-l:libtreadle.a") for word in ask("--static", "--cflags", "--libs")]
    tool("cc")(PROGRAM, "-o", "with_static", *static)
    check_programs(tmp_path)


def test_the_shared_library_has_versioned_names(libraries):
    assert (libraries / "libtreadle.so").readlink() == Path(SONAME)
    assert (libraries / SONAME).readlink() == Path(f"libtreadle.so.{VERSION}")


def test_the_static_library_exports_what_the_shared_one_does(libraries):
    def exported(*words):
        return set(re.findall(r"^\w+ \w (\S+)$", tool("nm")("--defined-only", *words).stdout, re.MULTILINE))

    api = exported("--dynamic", libraries / "libtreadle.so")
    assert "treadle_train" in api
    assert exported("--extern-only", libraries / "libtreadle.a") == api


def test_the_static_library_has_no_weak_reference_that_the_objects_lack(libraries):
    """The linker drops a library that only such references need, and a call then jumps to address 0."""

    def referred(kind, archive):
        return set(re.findall(rf" {kind} (\S+)$", tool("nm")("--undefined-only", archive).stdout, re.MULTILINE))

    needed = referred("U", BUILD / "libtreadle.a")
    assert "malloc" in needed
    assert not needed & referred("w", libraries / "libtreadle.a")


def test_the_manual_has_every_option_of_every_command(prefix):
    treadle = Program(prefix / "bin/treadle")
    manual = (prefix / "share/man/man1/treadle.1").read_text().replace("\\-", "-")
    sections = dict(re.findall(r"^\.SH (\S+)\n(.*?)(?=^\.SH )", manual, re.MULTILINE | re.DOTALL))
    commands = re.findall(r"^  ([a-z]+) ", treadle("--help").stdout.partition("Examples")[0], re.MULTILINE)
    assert {"train", "heat"} <= set(commands)
    for command in commands:
        options = re.findall(r"--[a-z-]+", treadle(command, "--help").stdout)
        assert options == re.findall(r"--[a-z-]+", sections[command.upper()])


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        (["tr"], ["train"]),
        (["heat", "--conduct"], ["--conductivity"]),
        (["train", "--device", "g"], ["gpu"]),
        (["train", "--device", "=", "c"], ["cpu"]),
        (["train", "ro"], []),
    ],
)
def test_completion(prefix, words, offered):
    press_tab = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                   _treadle "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    script = prefix / "share/bash-completion/completions/treadle"
    assert tool("bash")("-c", press_tab, script, prefix / "bin/treadle", *words).stdout.split() == offered


def test_the_deb(tmp_path):
    dpkg_deb = tool("dpkg-deb")

    quickly = "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=none"
    tool("cpack")("--config", BUILD / "CPackConfig.cmake", "-B", tmp_path, *quickly)
    [package] = tmp_path.glob(f"treadle_{VERSION}_*.deb")
    depends = dpkg_deb("--field", package, "Depends").stdout
    assert "libgomp1" in depends
    assert not re.search("cuda|nvidia", depends)
    dpkg_deb("--extract", package, "root")
    check_command_trains(tmp_path / "root/usr/bin/treadle")
    held = {path.name for path in Path("root/usr").rglob("*")}
    assert {SONAME, "libtreadle.a", "treadle.h", "treadle.pc", "treadle-config.cmake", "treadle.1.gz"} <= held
