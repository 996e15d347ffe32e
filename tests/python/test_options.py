"""The command line: help, mistakes, the order of words, the environment and links."""

import re
from pathlib import Path

import pytest
from harness import ROOT, TREADLE, Program
from reference import Model
from samples import sample

COMMANDS = ["train", "predict", "info", "integrate", "heat", "matvec", "devices", "bench"]


@pytest.fixture(autouse=True)
def _data(_in_empty_folder):
    sample().write("data")


def test_version(treadle):
    version = re.search(r'TREADLE_VERSION "(.*)"', (ROOT / "include/treadle/status.h").read_text())[1]
    assert treadle("--version").stdout == f"treadle {version}\n"


def test_help_lists_the_commands(treadle):
    assert re.findall(r"^  ([a-z]+)  ", treadle("--help").stdout, re.MULTILINE) == COMMANDS


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples_and_the_manual_has_its_options(treadle, command):
    options, examples = treadle(command, "--help").stdout.split("Examples:")
    assert f"treadle {command}" in examples
    names = re.findall(r"^  (-\S+)", options, re.MULTILINE)
    assert {"--device", "--threads", "--json", "--help"} <= set(names)
    pages = ["commands.md", *{"integrate": ["integration.md"], "heat": ["heat.md"]}.get(command, [])]
    manual = "".join((ROOT / "docs" / page).read_text() for page in pages)
    assert [name for name in names if f"`{name}" not in manual] == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "name a command"),
        ("trian", "trian"),
        ("train", "DATA"),
        ("train data model more", "more"),
        ("predict data model", "OUTPUT"),
        ("predict -b 2 data model output", "-b"),
        ("devices all", "all"),
        ("train data -c", "-c needs a value"),
    ],
)
def test_wrong_words(treadle, arguments, cause):
    assert cause in treadle.refuses(*arguments.split())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-x", "-x"),
        ("-c10", "-c10"),
        ("--json=1", "--json"),
        ("-c 1x", "-c"),
        ("-c nan", "-c"),
        ("-c 1e999", "-c"),
        ("-c 0", "-c|cost"),
        ("-p -1 -s 11", "-p|tube"),
        ("-e 0", "-e"),
        ("-B one", "-B"),
        ("-w 2", "-w"),
        ("-w1 -2", "-w|weight"),
        ("-s 1.5", "-s"),
        ("-s 4294967296", "-s"),
        ("-s 8", "8"),
        ("--gap -1", "gap"),
        ("--gap=", "--gap"),
        ("--precision half", "--precision"),
        ("--device tpu", "--device.*tpu"),
        ("--threads -1", "--threads"),
        ("--threads many", "--threads"),
    ],
)
def test_bad_options_are_refused_before_the_data_are_opened(treadle, options, cause):
    assert re.search(cause, treadle.refuses("train", *options.split(), "absent"))


def test_options_may_follow_the_files(treadle):
    treadle("train", "-s", 0, "-c", 10, "--gap", 1e-9, "data", "before")
    treadle("train", "data", "-c", 10, "after", "--gap=1e-9", "-s", 0)
    assert Path("before").read_text() == Path("after").read_text()


def test_two_dashes_end_the_options(treadle):
    treadle("train", "-s", 2, "--", "data", "-c")
    assert Model.read("-c").solver == 2


def test_the_default_model_is_in_the_current_folder(treadle):
    Path("sets").mkdir()
    Path("data").rename("sets/news.train")
    treadle("train", "sets/news.train")
    assert sorted(map(str, Path().rglob("*"))) == ["news.train.model", "sets", "sets/news.train"]


@pytest.mark.parametrize(
    ("variable", "option"), [("TREADLE_DEVICE", "--device=cpu"), ("TREADLE_THREADS", "--threads=1")]
)
def test_an_option_overrides_its_variable(treadle, variable, option):
    assert variable in treadle.refuses("train", "data", env={variable: "wrong"})
    treadle("train", option, "data", env={variable: "wrong"})
    treadle("train", "data", env={variable: ""})


@pytest.mark.parametrize("prefix", ["", "liblinear-"])
def test_links_stand_in_for_liblinear(treadle, prefix):
    train, predict = (Path(prefix + name).absolute() for name in ("train", "predict"))
    train.symlink_to(TREADLE)
    predict.symlink_to(TREADLE)
    Program(train)("-s", 0, "-q", "data")
    score = Program(predict)("data", "data.model", "linked").stdout
    assert score == treadle("predict", "data", "data.model", "direct").stdout
    assert Path("linked").read_text() == Path("direct").read_text()
