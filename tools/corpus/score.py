#!/usr/bin/env python3
"""Simulates the measured launches in traces/corpus and compares them with the hardware's counters.

Prints the mean error of each figure for each corpus, with its worst cases. Needs nvcc.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import scatter
from figures import FIGURES, Figure, Metrics
from measure import Case, random_words, read_corpus

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs/accuracy.md"
PLOT = ROOT / "docs/images/accuracy.svg"
TABLE = re.compile(r"^\| Mean error .*?\n\n", re.MULTILINE | re.DOTALL)

# The columns of the published table. A corpus's folder is named after its GPU. The launches of unseen are held out.
PUBLISHED = ["h100/probes", "h100/mechanisms", "h100/apps", "h100/own", "h100/spills", "h100/bulk"]
PUBLISHED += ["h100/shared_sectors", "h100/hints", "h100/suites", "h100/unseen", "h200/unseen"]
HALVES = {"": slice(None), "even": slice(0, None, 2), "odd": slice(1, None, 2)}
PLOTTED = {"h100/apps": 0, "h100/own": 0, "h100/suites": 0, "h100/unseen": 1, "h200/unseen": 1}
SERIES = ["fitted on", "held out"]


class Launch(NamedTuple):
    name: str
    simulated: Metrics
    measured: Metrics


def simulate(case: Case, path: Path, args: argparse.Namespace) -> Launch:
    command = [args.warpsim, "run", path.parent / case["source"], "--kernel", case["kernel"], "-j1"]
    command += ["--grid", ",".join(map(str, case["grid"])), "--block", ",".join(map(str, case["block"]))]
    command += ["--shared-bytes", str(case["shared_bytes"]), "--gpu", args.gpu or path.parent.name]
    command += [f"--set={setting}" for setting in args.set] + ["--no-advice", "--format=json"]
    command += [] if args.estimate else ["--exact"]
    with tempfile.TemporaryDirectory() as scratch:
        for position, spec in enumerate(case["args"]):
            if spec.startswith("random:"):
                data = Path(scratch, f"argument{position}.bin")
                data.write_bytes(random_words(spec, position))
                spec = f"file:{data}"
            command.append(f"--arg={spec}")
        done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{path}: {case['name']} did not run: {done.stderr.strip()}")
    measured = {name: statistics.median(runs) for name, runs in case["counters"].items()}
    return Launch(case["name"], json.loads(done.stdout)["kernels"][0]["metrics"], measured)


def errors_of(figure: Figure, launches: list[Launch]) -> list[tuple[float, str]]:
    """Worst first."""
    errors = ((figure.error(launch.simulated, launch.measured), launch.name) for launch in launches)
    return sorted(((error, name) for error, name in errors if error is not None), reverse=True)


def print_figures(name: str, launches: list[Launch], worst: int) -> None:
    print(f"{name}: {len(launches)} launches")
    for figure in FIGURES:
        if errors := errors_of(figure, launches):
            mean = statistics.mean(error for error, _ in errors)
            cases = ", ".join(f"{case} {error:.1f}" for error, case in errors[:worst] if error >= 0.05)
            verdict = "met   " if mean <= figure.target else "missed"
            print(f"  {figure.label:31} n={len(errors):<4}{mean:6.2f}  {verdict} {figure.target:<4} {cases}")


def table_of(results: dict[str, list[Launch]]) -> str:
    rows = [["Mean error", "Target", *(f"`{name}`" for name in results)], ["---"] + ["--:"] * (len(results) + 1)]
    rows.append(["Launches", "", *(str(len(launches)) for launches in results.values())])
    for figure in FIGURES:
        rows.append([figure.label, str(figure.target)])
        for launches in results.values():
            errors = [error for error, _ in errors_of(figure, launches)]
            mean = statistics.mean(errors) if errors else None
            rows[-1].append("" if mean is None else f"{mean:.2f}" if mean <= figure.target else f"**{mean:.2f}**")
    return "".join(f"| {' | '.join(row)} |\n" for row in rows) + "\n"


def cells_of(table: str) -> dict[tuple[str, str], float]:
    heading, _, _, *rows = ([cell.strip(" *`") for cell in row.split("|")[1:-1]] for row in table.strip().splitlines())
    return {(row[0], name): float(cell) for row in rows for name, cell in zip(heading[2:], row[2:]) if cell}


def worsened(published: str, current: str) -> list[str]:
    """Allows for the small moves that another version of nvcc causes."""
    now = cells_of(current)
    return [
        f"{name}: {label} was {before} and is {now.get((label, name), 'missing')}"
        for (label, name), before in cells_of(published).items()
        if now.get((label, name), float("inf")) > 1.02 * before + 0.02
    ]


def publish(results: dict[str, list[Launch]]) -> None:
    PAGE.write_text(TABLE.sub(lambda _: table_of(results), PAGE.read_text(), count=1))
    points = [
        scatter.Point(f"{name} {launch.name}", series, launch.simulated, launch.measured)
        for name, series in PLOTTED.items()
        for launch in results[name]
    ]
    PLOT.write_text(scatter.draw(points, SERIES))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", help="like h100/apps or h200/own:odd, or a .jsonl file")
    parser.add_argument("--warpsim", default=ROOT / "build/warpsim")
    parser.add_argument("--gpu", help="by default the name of the corpus's folder")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="passed on to warpsim")
    parser.add_argument("--only", default="", metavar="REGEX", help="launches whose name matches")
    parser.add_argument("--estimate", action="store_true", help="estimate long launches, as h100/production needs")
    parser.add_argument("--worst", type=int, default=3, metavar="N", help="cases to name for each figure")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help="fail if a figure is worse than in docs/accuracy.md")
    mode.add_argument("--publish", action="store_true", help="rewrite that page's table and plots")
    args = parser.parse_args()
    if (args.check or args.publish) and (args.corpora or args.only or args.set or args.gpu or args.estimate):
        parser.error("--check and --publish take the published corpora as they are")
    return args


def main() -> int:
    args = parse_arguments()
    results = {}
    for name in args.corpora or PUBLISHED:
        stem, _, half = name.partition(":")
        path = Path(stem) if stem.endswith(".jsonl") else ROOT / f"traces/corpus/{stem}.jsonl"
        if not path.is_file() or half not in HALVES:
            sys.exit(f"there is no corpus {name}")
        cases = [case for case in read_corpus(path)[HALVES[half]] if re.search(args.only, case["name"])]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            results[name] = list(pool.map(lambda case: simulate(case, path, args), cases))
        print_figures(name, results[name], args.worst)
    if not any(results.values()):
        sys.exit("nothing was compared")
    if args.publish:
        publish(results)
    if args.check:
        published = TABLE.search(PAGE.read_text())
        problems = worsened(published[0], table_of(results)) if published else [f"{PAGE} has no table"]
        print("\n".join(problems) or "no figure is worse than published")
        return bool(problems)
    return 0


if __name__ == "__main__":
    sys.exit(main())
