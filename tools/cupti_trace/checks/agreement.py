"""agreement.py PREFIX...

Compares the counters of the recordings PREFIX.1, PREFIX.2... with those of Nsight Compute's PREFIX.1.csv...

A reading of an unbiased tool falls within the range of n others only (n - 1) / (n + 1) of the time, so the share that
does is printed beside the same share for Nsight Compute's own runs. A counter is biased if a permutation test tells
the two tools apart. It permutes whole runs, since the launches of one run are not independent, and uses the largest
statistic over all counters, so that the 5% level holds for all together. Exits with status 1 if a biased counter's
medians differ by more than Nsight Compute's range, on the median launch of those where it varies.
"""

import csv
import itertools
import json
import statistics
import sys
from pathlib import Path

Run = list[dict[str, float]]
# One counter's readings: for each launch, ours and then as many of Nsight Compute's.
Readings = list[list[float]]

LEVEL = 0.05


def read_recording(folder: Path) -> Run:
    launches = json.loads((folder / "recording.json").read_text())["launches"]
    # To the two decimals that Nsight Compute prints.
    return [{name: round(value, 2) for name, value in launch["counters"].items()} for launch in launches]


def read_profile(path: Path, names: list[str]) -> Run:
    rows = list(csv.DictReader(line for line in path.read_text().splitlines() if line.startswith('"')))
    return [{name: float(row[name].replace(",", "")) for name in names} for row in rows[1:]]


def shares_within_range(rows: Readings, runs: int) -> tuple[float, float]:
    """Ours, and Nsight Compute's own: each run against the range of the same n - 1 others."""
    inside = [
        [min(others) <= value <= max(others) for value in (row[run], row[runs + run])]
        for row in rows
        for run in range(runs)
        if (others := row[runs:runs + run] + row[runs + run + 1:])
    ]
    return statistics.mean(pair[0] for pair in inside), statistics.mean(pair[1] for pair in inside)


def run_scores(rows: Readings) -> list[float]:
    """Each run's rank among all, centred and summed over the launches."""
    return [
        sum((row[run] > other) - (row[run] < other) for row in rows for other in row) for run in range(len(rows[0]))
    ]


def biased_counters(counters: dict[str, Readings], runs: int) -> list[str]:
    scores = {name: run_scores(rows) for name, rows in counters.items()}

    def statistic(name: str, chosen: tuple[int, ...]) -> float:
        return abs(sum(scores[name][run] for run in chosen)) / (statistics.pstdev(scores[name]) or 1)

    splits = list(itertools.combinations(range(2 * runs), runs))
    largest = [max(statistic(name, split) for name in scores) for split in splits]
    return [
        name for name in scores
        if statistics.mean(value >= statistic(name, splits[0]) - 1e-9 for value in largest) <= LEVEL
    ]


def surplus_hits(runs: list[Run]) -> float:
    """L2's hits and misses less its total, on the median launch. They come from different passes."""
    hits, misses, total = (f"lts__t_sectors{part}.sum" for part in ("_lookup_hit", "_lookup_miss", ""))
    return statistics.median(launch[hits] + launch[misses] - launch[total] for run in runs for launch in run)


def compare(prefix: Path) -> bool:
    profiles = sorted(prefix.parent.glob(f"{prefix.name}.*.csv"))
    runs = len(profiles)
    if runs < 2:
        print(f"{prefix.name}: there are no runs to compare")
        return False
    ours = [read_recording(path.with_suffix("")) for path in profiles]
    names = [name for name in ours[0][0] if not name.startswith(("launch__", "device__"))]
    theirs = [read_profile(path, names) for path in profiles]
    launches = list(zip(*ours, *theirs, strict=True))
    counters = {name: [[run[name] for run in launch] for launch in launches] for name in names}
    counters = {name: kept for name, rows in counters.items() if (kept := [row for row in rows if any(row)])}

    share, control = shares_within_range([row for rows in counters.values() for row in rows], runs)
    constant = sum(all(len(set(row)) == 1 for row in rows) for rows in counters.values())
    print(f"{prefix.name}: {runs} runs each, {len(counters)} counters with traffic, {constant} identical in all; "
          f"{share:.0%} of our readings lie within Nsight Compute's range, and {control:.0%} of its own")
    print(f"  L2's hits and misses less its total: {surplus_hits(ours):+.0f} for us, "
          f"{surplus_hits(theirs):+.0f} for Nsight Compute")
    if runs < 4:
        print("  it takes 4 runs to show a bias")
        return False
    agrees = True
    for name in biased_counters(counters, runs):
        rows = [row for row in counters[name] if len(set(row)) > 1]
        shift = statistics.median(statistics.median(row[:runs]) - statistics.median(row[runs:]) for row in rows)
        spread = statistics.median(max(row[runs:]) - min(row[runs:]) for row in rows)
        size = statistics.median(statistics.median(row[runs:]) for row in rows)
        agrees &= abs(shift) <= spread
        print(f"  {name}: biased by {shift:+.4g} in {size:.6g}, "
              f"{'within' if abs(shift) <= spread else 'BEYOND'} its range of {spread:.4g}")
    return agrees


if __name__ == "__main__":
    sys.exit(0 if all([compare(Path(prefix)) for prefix in sys.argv[1:]]) else 1)
