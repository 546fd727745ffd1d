"""The figures by which simulated counters are compared with measured ones, and the target for each."""

from typing import Callable, NamedTuple

Metrics = dict[str, float]
# From the simulated and the measured counters; None where the figure does not apply to the launch.
Error = Callable[[Metrics, Metrics], float | None]

L1 = "l1tex__t_{}_pipe_lsu_mem_{}.sum"
GLOBAL_COUNTS = [
    L1.format(what, f"global_op_{op}") for what in ("requests", "sectors") for op in ("ld", "st", "atom", "red")
]
GLOBAL_COUNTS += [
    f"l1tex__m_{way}_sectors_mem_global_op_tma_{op}.sum"
    for way, op in (("xbar2l1tex_read", "ld"), ("l1tex2xbar_write", "st"), ("l1tex2xbar_write", "red"))
]
LOCAL_SECTORS = [L1.format("sectors", f"local_op_{op}") for op in ("ld", "st")]
L1_HIT_RATE = "l1tex__t_sector_hit_rate.pct"
L2_READS = "lts__t_sectors_srcunit_tex_op_read.sum"
L2_WRITES = "lts__t_sectors_srcunit_tex_op_write.sum"
L2_READ_HITS = "lts__t_sectors_srcunit_tex_op_read_lookup_hit.sum"
L2_HIT_RATE = "lts__t_sector_hit_rate.pct"
DRAM_READS = "dram__sectors_read.sum"
DRAM_WRITES = "dram__sectors_write.sum"
DURATION = "gpu__time_duration.sum"


def largest_gap(*names: str, slack: float = 0, floor: float = 1) -> Error:
    """Percent error, less `slack`: the traffic that the hardware counts but the kernel did not cause."""

    def error(simulated: Metrics, measured: Metrics) -> float | None:
        known = [n for n in names if n in measured]
        if all(max(measured[n], simulated[n]) <= slack for n in known):
            return None
        return max(100 * max(0, abs(simulated[n] - measured[n]) - slack) / max(measured[n], floor) for n in known)

    return error


def points(name: str) -> Error:
    """Error of a hit rate, for kernels that reach L2 at all."""

    def error(simulated: Metrics, measured: Metrics) -> float | None:
        if measured[L2_READS] + measured[L2_WRITES] < 1000:
            return None
        return abs(simulated[name] - min(measured[name], 100))

    return error


def shared_wavefronts(async_copies: bool) -> Error:
    gap = largest_gap("memory_l1_wavefronts_shared")

    def error(simulated: Metrics, measured: Metrics) -> float | None:
        applies = bool(measured.get("smsp__inst_executed_op_ldgsts.sum")) == async_copies
        return gap(simulated, measured) if applies else None

    return error


def l2_read_hit_points(simulated: Metrics, measured: Metrics) -> float | None:
    if measured[L2_READS] < 1000:
        return None
    ours = simulated[L2_READ_HITS] / max(simulated[L2_READS], 1)
    return 100 * abs(ours - min(measured[L2_READ_HITS] / measured[L2_READS], 1))


class Figure(NamedTuple):
    label: str
    error: Error
    target: float  # of the mean error


FIGURES = [
    Figure("Global requests and sectors, %", largest_gap(*GLOBAL_COUNTS), 0.1),
    Figure("Shared wavefronts, %", shared_wavefronts(async_copies=False), 2),
    Figure("Wavefronts with cp.async, %", shared_wavefronts(async_copies=True), 15),
    Figure("Local sectors, %", largest_gap(*LOCAL_SECTORS), 15),
    Figure("Texture sectors, %", largest_gap("l1tex__t_sectors_pipe_tex_mem_texture.sum"), 10),
    Figure("L1 hit rate, points", points(L1_HIT_RATE), 1.5),
    Figure("L2 read sectors, %", largest_gap(L2_READS, floor=10_000), 3),
    Figure("L2 write sectors, %", largest_gap(L2_WRITES, floor=10_000), 3),
    Figure("L2 read hit rate, points", l2_read_hit_points, 3),
    Figure("L2 hit rate, points", points(L2_HIT_RATE), 2.5),
    Figure("DRAM read sectors, %", largest_gap(DRAM_READS, slack=500, floor=10_000), 2),
    Figure("DRAM write sectors, %", largest_gap(DRAM_WRITES, slack=76_000, floor=100_000), 5),
    Figure("Duration, %", largest_gap(DURATION), 20),
]
