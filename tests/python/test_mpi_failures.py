"""Whatever befalls one rank of treadle-mpi, there is one message, every rank ends, and no model is left."""

import os
import signal
import time
from contextlib import suppress
from pathlib import Path

import pytest
from harness import PATIENCE_SECONDS
from launching import TREADLE_MPI, launcher, on_ranks
from long_fits import ALWAYS, ENDLESS, assert_resumes, started, wait_for
from samples import sample


def refusal(program, *words):
    message = program.refuses("train", *words, "model")
    assert not Path("model").exists()
    return message


def children(process):
    tasks = Path(f"/proc/{process.pid}/task").iterdir()
    return sorted(int(word) for task in tasks for word in (task / "children").read_text().split())


def is_running(process_id):
    try:
        return Path(f"/proc/{process_id}/stat").read_text().rsplit(") ", 1)[1][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.mark.parametrize("faults", [{3: "1 2:x"}, {150: "1 2:x", 290: "1 3:1 2:1"}, {300: "1 2:"}, {280: "0.5 1:1"}])
def test_the_first_bad_line_is_named_by_its_place_in_the_whole_file(treadle, faults):
    lines = sample().text().splitlines()
    Path("data").write_text("".join(faults.get(number, line) + "\n" for number, line in enumerate(lines, 1)))
    message = refusal(on_ranks(3), "data")
    assert f"data: line {min(faults)}" in message
    assert message == refusal(treadle, "data")


@pytest.mark.parametrize(("last", "cause"), [("1 1:1\n1 2:x\n", "part-1: line 2"), (None, "part-1: cannot open")])
def test_a_bad_shard_is_named(last, cause):
    sample().write("part-0")
    if last:
        Path("part-1").write_text(last)
    assert cause in refusal(on_ranks(2), "part-{rank}")


def test_a_file_that_only_the_first_rank_sees_ends_both():
    sample().write("data")
    Path("weights").write_text("1\n" * 300)
    Path("elsewhere").mkdir()
    rank = (TREADLE_MPI, "train", "--weights", "weights", Path("data").resolve(), "model")
    assert "weights: cannot open" in launcher().refuses("-n", 1, *rank, ":", "-n", 1, "--wdir", "elsewhere", *rank)
    assert not Path("model").exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--loss roc-area data", "the roc-area loss is not a sum over rows"),
        ("--solver descent data", "coordinate descent takes one row at a time"),
        ("--checkpoint absent/saved data", "absent/saved: cannot write"),
        ("-", "ranks cannot share a pipe"),
        ("--weights pipe data", "pipe: ranks cannot share a pipe"),
    ],
)
def test_what_ranks_cannot_do_is_refused_once(words, cause):
    sample().write("data")
    os.mkfifo("pipe")
    assert cause in refusal(on_ranks(2), *words.split())


@pytest.mark.parametrize(("victim", "ranks_after"), [(0, 2), (2, 4)])
def test_a_killed_rank_ends_the_job_and_other_ranks_resume_it(victim, ranks_after):
    sample(rows=2000, columns=300, density=0.1).write("data")
    with started(*on_ranks(3).words, "train", "--device", "cpu", *ENDLESS, *ALWAYS, "data", "model") as process:
        wait_for(Path("saved").exists, process)
        ranks = children(process)
        os.kill(ranks[victim], signal.SIGKILL)
        process.communicate(timeout=PATIENCE_SECONDS)
    assert process.returncode != 0
    deadline = time.monotonic() + PATIENCE_SECONDS
    while any(map(is_running, ranks)):  # the launcher does not wait for those that it has killed
        assert time.monotonic() < deadline
        time.sleep(0.005)
    assert not Path("model").exists()
    assert_resumes(on_ranks(ranks_after))


def test_a_signal_ends_a_rank_that_waits_for_another():
    sample(rows=2000, columns=300, density=0.1).write("data")
    with started(*on_ranks(2).words, "train", "--device", "cpu", *ENDLESS, *ALWAYS, "data", "model") as process:
        wait_for(Path("saved").exists, process)
        waiting, stopped = children(process)
        os.kill(stopped, signal.SIGSTOP)
        try:
            time.sleep(0.05)
            os.kill(waiting, signal.SIGTERM)
            _, messages = process.communicate(timeout=PATIENCE_SECONDS)
        finally:
            with suppress(ProcessLookupError):
                os.kill(stopped, signal.SIGKILL)
    assert "saving" not in messages
