"""replay.py WARPSIM RECORDING...

Exits with status 1 unless each launch's replayed global requests and sectors equal the hardware's, or are flagged.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

GLOBAL_COUNT = re.compile(r"l1tex__(t_(requests|sectors)_pipe_lsu|m_\w+_sectors)_mem_global_op_(tma_)?[a-z]+\.sum")


def replay_errors(warpsim: str, folder: Path) -> list[str]:
    launches = json.loads((folder / "recording.json").read_text())["launches"]
    report = subprocess.check_output([warpsim, "run", str(folder), "--exact", "--no-advice", "--format", "json"])
    errors, flagged = [], 0
    for launch, replayed in zip(launches, json.loads(report)["kernels"], strict=True):
        flagged += any(GLOBAL_COUNT.fullmatch(name) for name in launch["unseen"])
        errors += [
            f"{launch['name'][:50]}: {name} is {measured}, and {replayed['metrics'][name]} when replayed"
            for name, measured in launch["counters"].items()
            if GLOBAL_COUNT.fullmatch(name) and name.replace("t_sectors", "t_requests") not in launch["unseen"]
            and replayed["metrics"][name] != measured
        ]
    print(f"{folder.name}: {len(launches)} launches, {flagged} flagged, {len(errors)} replayed global counts differ")
    return errors


def main(warpsim: str, folders: list[str]) -> int:
    errors = [error for folder in folders for error in replay_errors(warpsim, Path(folder))]
    for error in errors:
        print(error)
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
