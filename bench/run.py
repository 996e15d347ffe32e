#!/usr/bin/env python3
"""Times Treadle against its baselines, checks that they agree, and prints one table.

Data are generated on first use and kept. Times are of whole processes, from start to exit, on files in the page
cache: the median of three to seven runs, or of fewer for a program that takes many seconds. The objective and the
duality gap of each model are recomputed from its file with SciPy, in double precision.

A missed bar is only reported. A disagreement, a crash or a timeout marks its row as failed, and the exit status is 1.
"""

import argparse
import inspect
import json
import os
import sys
import tempfile
import textwrap
from dataclasses import asdict
from pathlib import Path

from suite import table, treadle
from suite.cases import Case, FailureError, Result, progress, run_case
from suite.sections import (
    auto,
    bundle,
    classic_rod,
    command,
    compressed,
    cpu,
    dense,
    easy,
    estimators,
    hashed,
    hinge,
    integrals,
    matrix,
    matrix_market,
    memory,
    products,
    products_cpu,
    quench,
    ranks,
    search,
    solve,
    solvers,
    solvers_cpu,
    steady,
    stepping,
    stepping_cpu,
    streaming,
    svmlight,
    sweep,
    tables,
    trapezoid,
    trapezoid_cpu,
    vectors,
)
from suite.settings import Settings

SECTIONS = {
    "command": command,
    "products": products,
    "dense": dense,
    "products-cpu": products_cpu,
    "matrix": matrix,
    "vectors": vectors,
    "matrix-market": matrix_market,
    "csv": tables,
    "compressed": compressed,
    "svmlight": svmlight,
    "solve": solve,
    "cpu": cpu,
    "auto": auto,
    "memory": memory,
    "streaming": streaming,
    "ranks": ranks,
    "hashed": hashed,
    "bundle": bundle,
    "hinge": hinge,
    "solvers": solvers,
    "solvers-cpu": solvers_cpu,
    "search": search,
    "estimators": estimators,
    "trapezoid": trapezoid,
    "trapezoid-cpu": trapezoid_cpu,
    "integrals": integrals,
    "steady": steady,
    "sweep": sweep,
    "easy": easy,
    "stepping": stepping,
    "stepping-cpu": stepping_cpu,
    "quench": quench,
    "classic-rod": classic_rod,
}
BUILD = Path(__file__).resolve().parents[1] / "build"
QUICK_SCALE = 0.01

EXAMPLES = """examples:
  bench/run.py --quick                                    a rehearsal on small sets
  bench/run.py --multicore ~/liblinear/train              the whole table
  bench/run.py products solve --json figures.json         two sections, with every figure saved
  bench/run.py solvers --only wordnet --multicore PATH    the rows of one section that name wordnet"""


def absolute(text: str) -> Path:
    return Path(text).resolve()


def parse_arguments() -> argparse.Namespace:
    methods = "\n\n".join(
        f"{name}\n{textwrap.indent(inspect.getdoc(section) or '', '  ')}" for name, section in SECTIONS.items()
    )
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=f"{methods}\n\n{EXAMPLES}", formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)} (default: all)")
    add("--only", action="append", metavar="TEXT", help="run only rows with this in their titles; may be repeated")
    add("--list", action="store_true", help="print the rows' titles, and run nothing")
    add("--build", type=absolute, default=BUILD, metavar="DIR", help="the folder of Treadle's programs")
    add("--data", type=absolute, metavar="DIR", help="where data are kept, about 8 GB (default: BUILD/bench-data)")
    add("--real", type=absolute, metavar="DIR", help="a folder that already holds gcide.train, gcide.test and so on")
    add("--share", type=absolute, default="/usr/share", metavar="DIR", help="where the real sets' packages lie")
    add("--multicore", type=absolute, metavar="PATH", help="a built `train` of multi-core LIBLINEAR")
    add("--floor", metavar="COMMAND", help="a bare program that takes a file to the card, for the command section")
    add("--search-seconds", type=float, metavar="S", help="its time for the search section, measured earlier")
    add("--py-pde", type=Path, metavar="PYTHON", help="a Python that has py-pde (default: this one)")
    add("--threads", type=int, default=len(os.sched_getaffinity(0)), metavar="N", help="default: every core allowed")
    add("--scale", type=float, default=1.0, metavar="S", help="keep this share of the rows; the bars assume 1")
    add("--quick", action="store_const", const=QUICK_SCALE, dest="scale", help=f"--scale {QUICK_SCALE}")
    add("--timeout", type=int, default=900, metavar="SECONDS", help="for each run of a program (default: 900)")
    add("--json", type=absolute, metavar="FILE", help="save every figure, renewed after each row")
    arguments = parser.parse_intermixed_args()
    if unknown := [name for name in arguments.sections if name not in SECTIONS]:
        parser.error(f"there is no section called {unknown[0]}")
    if not 0 < arguments.scale <= 1 or arguments.threads < 1 or arguments.timeout < 1:
        parser.error("--scale lies above 0 and up to 1; --threads and --timeout are at least 1")
    if arguments.search_seconds is not None and not arguments.search_seconds > 0:
        parser.error("--search-seconds lies above 0")
    return arguments


def choose_cases(settings: Settings, names: list[str], texts: list[str]) -> list[Case]:
    cases = [case for name in names for case in SECTIONS[name].cases(settings)]
    if unmatched := [text for text in texts if not any(text in case.title for case in cases)]:
        raise FailureError(f"no row has '{unmatched[0]}' in its title: see --list")
    return [case for case in cases if not texts or any(text in case.title for text in texts)]


def run_cases(settings: Settings, cases: list[Case], json_path: Path | None) -> list[Result]:
    machine = {"devices": treadle.devices(settings), "settings": asdict(settings)}
    results = []
    for case in cases:
        progress(f"{case.title} ...")
        results.append(run_case(case))
        progress(f"  {table.summary(results[-1])}")
        if json_path:
            figures = machine | {"rows": [asdict(result) for result in results]}
            json_path.write_text(json.dumps(figures, indent=1, default=str) + "\n")
    return results


def heading(settings: Settings) -> str:
    names = ", ".join(device["name"] for device in treadle.devices(settings))
    caution = f"; {settings.scale:g} of the rows, so the bars do not apply" if settings.scale < 1 else ""
    return f"{names}; {settings.threads} threads{caution}"


def main() -> int:
    arguments = parse_arguments()
    data = arguments.data or arguments.build / "bench-data"
    data.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=data) as scratch:
        settings = Settings(
            build=arguments.build,
            data=data,
            scratch=Path(scratch),
            real=arguments.real,
            share=arguments.share,
            multicore=arguments.multicore,
            threads=arguments.threads,
            scale=arguments.scale,
            timeout=arguments.timeout,
            py_pde=arguments.py_pde,
            search_seconds=arguments.search_seconds,
            floor=arguments.floor,
        )
        cases = choose_cases(settings, arguments.sections or list(SECTIONS), arguments.only or [])
        if arguments.list:
            print(*(case.title for case in cases), sep="\n")
            return 0
        results = run_cases(settings, cases, arguments.json)
        print(heading(settings), table.render(results), sep="\n\n")
    return int(any(result.verdict == "failed" for result in results))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (FailureError, OSError) as error:
        sys.exit(f"bench/run.py: {error}")
