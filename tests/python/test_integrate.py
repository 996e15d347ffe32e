"""`treadle integrate` for one integral: its words, options, reports and errors."""

import math
import os
import re
import shlex
import signal
import subprocess
from pathlib import Path

import pytest
from harness import PATIENCE_SECONDS, ROOT, TREADLE, Program, environment, parse_json

integrate = Program(TREADLE, "integrate")

# No method finishes this soon: it oscillates quickly in twelve dimensions.
NAMES = [f"x{axis}" for axis in range(12)]
ENDLESS = [f"cos(1000*{'*'.join(NAMES[:2])}+100*({'+'.join(NAMES)}))", *(f"{name}=0:1" for name in NAMES)]


@pytest.mark.parametrize(
    ("words", "exact"),
    [
        ("exp(-x^2) x=-inf:inf", math.sqrt(math.pi)),
        ("sin(x) x=pi/2:0", -1),
        ("1/x x=2:2", 0),
        ("-x^2 x=0:3", -9),
        ("x=0:3 --rtol 1e-10 -x^2", -9),
        ("-1 x=-2:0", -2),
        ("-n*x n=4 x=0:1", -2),
        ("-- -n n=0:2", -2),
        ("a*x**b x=0:a a=2 b=6/2", 8),
        ("e*pi pi=0:1 e=4", 2),
        ("exp(-x) x=0:top top=inf", 1),
        ("'r = 2*x; r^2' 'x = 0 : 3'", 36),
        ("x==5 x=0:3", 0),
        ("x*y x=0:1 y=0:x --rtol 1e-10", 1 / 8),
        ("1 x=0:1 y=0:1-x z=0:1-x-y --rtol 1e-10", 1 / 6),
    ],
)
def test_words(words, exact, device):
    report = parse_json(integrate("--json", "--device", device, *shlex.split(words)).stdout)
    assert report["status"] == "converged"
    assert report["value"] == pytest.approx(exact, rel=1e-10, abs=0)


def test_the_json_report():
    report = integrate.json("exp(x)", "x=0:1")
    assert abs(report.pop("value") - math.expm1(1)) <= 2e-10
    assert 0 <= report.pop("error") <= 2e-10
    assert report.pop("evaluations") > 0
    assert report.pop("seconds") >= 0
    assert report == {
        "status": "converged",
        "reason": None,
        "method": "gauss-kronrod",
        "statistical": False,
        "bounded": True,
        "device": "cpu",
    }


def test_the_text_report_starts_with_the_exact_value():
    report, result = integrate.json("exp(x)", "x=0:1"), integrate("exp(x)", "x=0:1")
    value, *rest = result.stdout.splitlines()
    assert float(value) == report["value"]
    assert [line.split()[0] for line in rest] == ["error", "status", "method", "evaluations", "device", "time"]
    assert "statistical" not in result.stdout
    assert result.stderr == ""
    assert integrate("exp(x)", "x=0:1", "-q").stdout == f"{value}\n"


def test_random_points_are_seeded_and_declared():
    words = ("exp(x*y)", "x=0:1", "y=0:1", "--rule", "qmc", "--rtol", 1e-4)
    first, again, other = (integrate.json(*words, "--seed", seed) for seed in (1, 1, 2**64 - 1))
    assert (first["method"], first["statistical"]) == ("qmc", True)
    assert first["value"] == again["value"] != other["value"]
    assert other["value"] == pytest.approx(1.3179021514544038, rel=1e-4)
    assert re.search(r"^error .*\(statistical\)$", integrate(*words).stdout, re.MULTILINE)


def test_the_adaptive_rule_can_be_named():
    assert integrate.json("x*y", "x=0:1", "y=0:1", "--rule", "adaptive")["method"] == "cubature"


@pytest.mark.parametrize(("rule", "value"), [("trapezoid", 22), ("midpoint", 21), ("simpson", 64 / 3)])
def test_a_fixed_rule_gives_its_own_value(rule, value):
    report = integrate.json("x^2", "x=0:4", "--rule", rule, "-n", 4)
    assert (report["status"], report["method"]) == ("estimated", rule)
    assert report["value"] == pytest.approx(value, rel=1e-15)


@pytest.mark.parametrize("rule", ["romberg", "gauss"])
def test_a_fixed_rule_has_a_default_count(rule):
    report = integrate.json("exp(x)", "x=0:1", "--rule", rule)
    assert (report["status"], report["method"]) == ("estimated", rule)
    assert report["value"] == pytest.approx(math.expm1(1), rel=1e-14)


@pytest.mark.parametrize(("count", "intervals"), [("1000", 1000), ("1e3", 1000), ("2^10", 1024)])
def test_a_count_may_be_a_formula(count, intervals):
    value = integrate.json("x^2", "x=0:1", "--rule", "trapezoid", "-n", count)["value"]
    assert value == pytest.approx(1 / 3 + 1 / (6 * intervals**2), rel=1e-14, abs=0)


@pytest.mark.parametrize("option", ["--rtol", "--atol"])
def test_a_looser_tolerance_takes_less_work(option):
    words = ("1/(0.01+x^2+y^2+z^2)", "x=0:1", "y=0:1", "z=0:1", "--rtol", 1e-9)
    tight, loose = integrate.json(*words), integrate.json(*words, option, 1e-3)
    assert loose["evaluations"] < tight["evaluations"]
    assert loose["value"] == pytest.approx(tight["value"], rel=1e-3)


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ([*ENDLESS, "--max-evaluations", "1e5", "--max-seconds", 0], "evaluation-limit", ""),
        ([*ENDLESS, "--max-seconds", 0.01], "time-limit", ""),
        (["1/x", "x=0:1"], "divergent", "x = "),
        (["sqrt(x)", "x=-1:1"], "not-finite", "x = -"),
        (["1/x", "x=0:1", "--rule", "trapezoid", "-n", 10], "not-finite", "x = 0"),
    ],
)
def test_a_result_out_of_tolerance_exits_with_3_and_says_why(words, status, cause):
    result = integrate(*words, "--device", "cpu", "--json", status=3)
    report = parse_json(result.stdout)
    assert report["status"] == status
    assert cause in report["reason"]
    assert result.stderr == f"treadle: {status}: {report['reason']}\n"
    assert integrate(*words, "--device", "cpu", "-q", status=3).stderr.startswith(f"treadle: {status}: ")


@pytest.mark.parametrize(
    ("words", "message", "shown", "caret"),
    [
        (["sin(x)+*2", "x=0:1"], "column 8: expected", "sin(x)+*2", 7),
        (["sin(x", "x=0:1"], "column 6: expected", "sin(x", 5),
        (["", "x=0:1"], "column 1: expected", "", 0),
        (["x+\n\tb", "x=0:1"], "column 5: unknown name 'b'", "x+  b", 4),
        (["2*π\x1b", "x=0:1"], "column 3: unexpected byte", "2*???", 2),
        (["x", "x=1+:2"], "lower limit of x: column 3", "1+", 2),
        (["x", "x=0:2*b"], "upper limit of x: column 3", "2*b", 2),
        (["x", "x=0:1", "xx=0:$"], "upper limit of xx: column 1", "$", 0),
        (["a*x", "x=0:1", "a=2**"], "a: column 4", "2**", 3),
        (["a*x", "x=0:1", "--sweep", "a=0:pie:3"], "--sweep: column 1", "pie", 0),
        (["x+" * 500 + "?" + "+x" * 500, "x=0:1"], "column 1001", "...+" + "x+" * 17 + "?" + "+x" * 17 + "...", 38),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_syntax_error_points_at_its_column(words, message, shown, caret):
    result = integrate(*words, status=1)
    first, *rest = result.stderr.splitlines()
    assert result.stdout == ""
    assert first.startswith(f"treadle: {message}")
    assert rest == [f"  {shown}", f"  {' ' * caret}^"]


@pytest.mark.parametrize(
    ("formula", "cause"),
    [("(" * 300 + "x" + ")" * 300, "nested over 200"), ("x+" * 40_000 + "x", "over 65536 characters")],
    ids=["deep", "long"],
)
def test_a_formula_past_the_limits_is_refused_briefly(formula, cause):
    message = integrate(formula, "x=0:1", status=1).stderr
    assert cause in message
    assert len(message) < 300


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "needs a FORMULA"),
        ("x=0:1", "needs a FORMULA"),
        ("x", "needs a range"),
        ("x x=0..1", "needs a range"),
        ("x + 1 x=0:1", "two formulas, 'x' and '+'"),
        ("x x=0:y y=0:1", "upper limit of x: it uses y"),
        ("x x=0:0/0", "upper limit of x is not a number"),
        ("x x=0:1 x=0:2", "'x'"),
        ("x x=0:1 x=2", "'x'"),
        ("1 2x=0:1", "'2x'"),
        ("x x=0:1 a=0/0", "a: '0/0' is not a number"),
        ("x x=0:1 --tolerance 1", "unknown option '--tolerance'"),
        ("x x=0:1 --rtol", "--rtol needs a value"),
        ("x x=0:1 --rtol -1", "--rtol"),
        ("x x=0:1 --atol nan", "--atol"),
        ("x x=0:1 --max-seconds soon", "--max-seconds"),
        ("x x=0:1 --max-evaluations -1", "--max-evaluations"),
        ("x x=0:1 --seed -1", "--seed"),
        ("x x=0:1 --seed 18446744073709551616", "--seed"),
        ("x x=0:1 --rule boole", "'boole'"),
        ("x x=0:1 --rule gauss -n 0", "-n needs a whole number"),
        ("x x=0:1 --rule gauss -n 2.5", "-n needs a whole number"),
        ("x x=0:1 --rule gauss -n 2^63", "-n needs a whole number"),
        ("x x=0:1 --rule gauss -n 9223372036854775808", "-n needs a whole number"),
        ("x x=0:1 --rule gauss -n 2^53", "from 1 to 2^52, not 9007199254740992"),
        ("x x=0:1 --rule romberg -n 3", "even number"),
        ("x x=0:1 -n 10", "-n needs a fixed rule"),
        ("x x=0:1 --rule adaptive --seed 1", "--seed does not go with --rule adaptive"),
        ("x x=0:1 --step 1", "--step needs --samples"),
        ("x x=0:1 --cumulative", "--cumulative needs --samples"),
        ("x x=0:1 --columns 1", "--columns needs"),
        ("x x=0:1 -o out", "-o needs"),
        ("--samples - -o out", "-o needs"),
        ("--samples - x=0:1", "--samples takes no formula"),
        ("--samples - --rule gauss", "--samples takes --rule trapezoid or simpson"),
        ("--samples - -n 2", "-n does not go with --samples"),
        ("--samples - --sweep a=1:2:3", "--sweep does not go with --samples"),
        ("--samples - --sweep-file a", "--sweep-file does not go with --samples"),
        ("--samples - --step 0", "--step"),
    ],
)
def test_wrong_words(words, cause):
    assert cause in integrate.refuses(*words.split())


@pytest.mark.parametrize("option", ["--rtol", "--atol", "--max-evaluations", "--max-seconds", "--seed"])
def test_what_has_no_tolerance_refuses_the_options_of_one(option):
    fixed = ("x", "x=0:1", "--rule", "simpson", "-n", 2)
    assert f"{option} does not go with --rule simpson" in integrate.refuses(*fixed, option, 1)
    assert f"{option} does not go with --samples" in integrate.refuses("--samples", "-", option, 1)


def test_an_easy_integral_never_loads_the_driver():
    result = integrate("exp(-x^2)", "x=-inf:inf", env={"LD_DEBUG": "files"})
    assert "libc.so" in result.stderr
    assert not re.search("libcuda|libnvrtc", result.stderr)


def test_a_demand_for_a_card_fails_without_one():
    assert re.search("GPU|CUDA", integrate.refuses("x", "x=0:1", "--device", "gpu", env={"CUDA_VISIBLE_DEVICES": ""}))


def test_a_report_that_cannot_be_written_outranks_the_verdict():
    with Path("/dev/full").open("w") as full:
        assert "standard output" in integrate("1/x", "x=0:1", stdout=full, status=1).stderr


@pytest.mark.parametrize("options", ["", "--sweep a=1:2:2 -o out"])
def test_a_long_job_shows_progress_and_dies_of_an_interrupt(options):
    reader, writer = os.openpty()
    with subprocess.Popen(
        [TREADLE, "integrate", *ENDLESS, "--max-seconds", "60", "--device", "cpu", *options.split()],
        stderr=writer,
        env=environment(TERM="xterm"),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(writer)
        bar = os.read(reader, 4096)
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE_SECONDS) == -signal.SIGINT
    os.close(reader)
    assert b"\r\033[Kintegrate" in bar
    assert list(Path().iterdir()) == []


def test_the_examples_of_the_manual_give_their_values():
    """Those of a fenced block that start with "$ ". A first line of output that is a number is checked."""
    manual = (ROOT / "docs/integration.md").read_text()
    examples = re.findall(r"^\$ (.*)\n((?:[^$`].*\n)*)", manual, re.MULTILINE)
    assert len(examples) > 10
    path = f"{TREADLE.parent}:{os.environ['PATH']}"
    for command, shown in examples:
        result = Program("sh", "-c")(command, env={"PATH": path}, status={1, 3} if "treadle: " in shown else 0)
        if re.match(r"-?\d\S*\n", shown):
            assert float(result.stdout.split()[0]) == pytest.approx(float(shown.split()[0]), rel=2e-6), command
