#!/usr/bin/env python3
"""Runs launches both estimated and exactly, and prints how far apart they are. Needs nvcc.

Fails if an estimate misses a target, or if an exact result lies outside the estimate's error range.
"""

import argparse
import hashlib
import json
import re
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any, Callable, NamedTuple

from cases import CORPUS, GROUPS, HERE, Case, Group

Metrics = dict[str, float]
Kernel = dict[str, Any]
Error = Callable[[Metrics, Metrics], float]

COUNTS = re.compile(r"l1tex__(t_(requests|sectors)_pipe_\w+_op_[a-z]+|data_pipe_lsu_wavefronts_mem_shared)\.sum")
DRAM = ["dram__sectors_read.sum", "dram__sectors_write.sum"]


def percent(*names: str) -> Error:
    def error(estimated: Metrics, exact: Metrics) -> float:
        whole = sum(exact[name] for name in names)
        return 100 * (sum(estimated[name] for name in names) - whole) / max(whole, 1)

    return error


def points(name: str) -> Error:
    return lambda estimated, exact: estimated[name] - exact[name]


def worst_count(estimated: Metrics, exact: Metrics) -> float:
    return max((percent(name)(estimated, exact) for name in exact if COUNTS.fullmatch(name)), key=abs)


class Figure(NamedTuple):
    label: str
    error: Error
    target: float
    range_key: str


FIGURES = [
    Figure("Counts, %", worst_count, 0.1, "counts_percent"),
    Figure("L1 hits, points", points("l1tex__t_sector_hit_rate.pct"), 2, "hit_rates_points"),
    Figure("L2 hits, points", points("lts__t_sector_hit_rate.pct"), 2, "hit_rates_points"),
    Figure("L2 traffic, %", percent("lts__t_sectors.sum"), 5, "l2_traffic_percent"),
    Figure("DRAM traffic, %", percent(*DRAM), 5, "dram_traffic_percent"),
]
# Shown for each launch, but not judged: writes can be a tiny part of the traffic.
DETAILS = [("reads", percent(DRAM[0])), ("writes", percent(DRAM[1])), ("time", percent("gpu__time_duration.sum"))]


class Outcome(NamedTuple):
    errors: list[float]
    outside_range: bool

    def missed(self) -> bool:
        return any(abs(error) > figure.target for error, figure in zip(self.errors, FIGURES))


def run(warpsim: Path, arguments: list[str]) -> Kernel:
    done = subprocess.run([str(warpsim), "run", *arguments, "--no-advice", "--format=json"], stdout=subprocess.PIPE)
    if done.returncode:
        sys.exit(f"warpsim run {' '.join(arguments)} failed")
    kernel: Kernel = json.loads(done.stdout)["kernels"][0]
    return kernel


def digest_of_model() -> str:
    """Of what an exact result depends on besides its arguments, if the program was built from this tree."""
    root = HERE.parents[1]
    model = [path for folder in ("sim", "arch_configs") for path in (root / folder).rglob("*")]
    kernels = [path for folder in (HERE, CORPUS) for path in folder.rglob("*") if path.suffix in (".cu", ".warp")]
    digest = hashlib.sha256(b"with nvdisasm" if shutil.which("nvdisasm") else b"")
    for path in sorted(model + kernels):
        if path.is_file() and not path.is_relative_to(root / "sim/engine/sampling"):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def run_exactly(args: argparse.Namespace, arguments: list[str]) -> Kernel:
    if not args.cache:
        return run(args.warpsim, [*arguments, "--exact"])
    path = args.cache / f"{hashlib.sha256(repr(arguments).encode()).hexdigest()}.json"
    if not path.exists():
        args.cache.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(run(args.warpsim, [*arguments, "--exact"])))
    kernel: Kernel = json.loads(path.read_text())
    return kernel


def compare(case: Case, group: Group, args: argparse.Namespace) -> Outcome | None:
    """None if the launch was not estimated."""
    arguments = [*case.arguments, *group.gpu]
    estimate = run(args.warpsim, [*arguments, f"--estimate-above={group.threshold}", *args.options])
    if not estimate["estimated"]:
        return None
    metrics = estimate["metrics"], run_exactly(args, [*arguments, *args.options])["metrics"]
    errors = [figure.error(*metrics) for figure in FIGURES]
    ranges = [estimate["error_range"][figure.range_key] for figure in FIGURES]
    outcome = Outcome(errors, any(abs(error) > limit + 1e-6 for error, limit in zip(errors, ranges)))
    cells = [f"{errors[0]:+.3f} ±{ranges[0]:.3f}", *(f"{e:+6.1f} ±{r:<4.1f}" for e, r in zip(errors[1:], ranges[1:]))]
    cells += [f"{label} {error(*metrics):+.0f}%" for label, error in DETAILS]
    cells += ["MISSED"] * outcome.missed() + ["OUTSIDE"] * outcome.outside_range
    print(f"{case.name[:44]:44} {100 * estimate['simulated_share']:4.0f}% ", *cells, flush=True)
    return outcome


def summary_row(name: str, launches: int, outcomes: list[Outcome]) -> list[str]:
    row = [f"`{name}`", f"{len(outcomes)} of {launches}"]
    for figure, errors in zip(FIGURES, zip(*(outcome.errors for outcome in outcomes))):
        sizes, digits = [abs(error) for error in errors], 3 if figure.target < 1 else 1
        row.append(f"{statistics.mean(sizes):.{digits}f} / {max(sizes):.{digits}f}")
    return row + [str(sum(each.missed() for each in outcomes)), str(sum(each.outside_range for each in outcomes))]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(GROUPS)}; by default all")
    parser.add_argument("--warpsim", type=Path, default=HERE.parents[1] / "build/warpsim")
    parser.add_argument("--only", default="", metavar="REGEX", help="launches whose name matches")
    parser.add_argument("--cache", type=Path, metavar="DIR", help="keep exact results here, apart for each model")
    parser.add_argument("-j", dest="options", type=lambda threads: [f"-j{threads}"], default=[], metavar="N")
    args = parser.parse_args()
    if unknown := set(args.groups) - set(GROUPS):
        parser.error(f"no such group: {', '.join(sorted(unknown))}")
    if args.cache:
        args.cache /= digest_of_model()
    return args


def main() -> int:
    args = parse_arguments()
    labels = [figure.label for figure in FIGURES]
    print(f"Launch, share simulated, then error and range of: {'; '.join(labels)}")
    rows = [["Mean / worst error", "Estimated", *labels, "Miss a target", "Outside range"]]
    rows.append(["---"] + ["--:"] * (len(rows[0]) - 1))
    everything = []
    for name in args.groups or GROUPS:
        cases = [case for case in GROUPS[name].cases if re.search(args.only, case.name)]
        if outcomes := [outcome for case in cases if (outcome := compare(case, GROUPS[name], args))]:
            rows.append(summary_row(name, len(cases), outcomes))
            everything += outcomes
    if not everything:
        sys.exit("nothing was estimated")
    print("", *(f"| {' | '.join(row)} |" for row in rows), sep="\n")
    return any(outcome.missed() or outcome.outside_range for outcome in everything)


if __name__ == "__main__":
    sys.exit(main())
