"""The launches on which estimates are compared with exact runs, as arguments of `warpsim run`."""

import json
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
CORPUS = HERE.parents[1] / "traces/corpus"


class Case(NamedTuple):
    name: str
    arguments: list[str]


class Group(NamedTuple):
    cases: list[Case]
    gpu: list[str]
    threshold: float


def part_of_h100(parts: int) -> list[str]:
    """With fewer SMs and as much less L2 and bandwidth, a launch that is quick to simulate has many waves."""
    sms = 128 // parts
    keys = {"sm.count": sms, "sm.per_gpc": max(sms // 4, 1), "sm.block_launch_cycles": 1.4 * parts}
    keys |= {"l2.size": (48 << 20) // parts, "l2.slices": max(80 // parts, 2), "dram.bandwidth_gbs": 3352 // parts}
    keys |= {"l2.background_sectors": 0, "l2.background_dirty_sectors": 0}
    return ["--gpu=h100", *(f"--set={key}={value}" for key, value in keys.items())]


def pattern(name: str, **defines: int) -> Case:
    words = [f"{key}={value}" for key, value in defines.items()]
    return Case(" ".join([name, *words]), [str(HERE / f"{name}.warp"), *(f"-D{word}" for word in words)])


def cuda(file: Path, kernel: str, grid: str, block: str, buffers: int, *numbers: int) -> Case:
    arguments = [str(file), f"--kernel={kernel}", f"--grid={grid}", f"--block={block}"]
    arguments += ["--arg=zeros"] * buffers + [f"--arg={number}" for number in numbers]
    return Case(f"{file.name} {kernel} {numbers[0]}", arguments)


def buffer_spec(spec: str) -> str:
    """The corpus writes random words as random:COUNT:BOUND."""
    kind, *numbers = spec.split(":")
    return f"random:u32:{numbers[0]}:0..{int(numbers[1]) - 1}" if kind == "random" else spec


def measured(name: str) -> list[Case]:
    cases = []
    for line in (CORPUS / f"h100/{name}.jsonl").read_text().splitlines():
        case = json.loads(line)
        arguments = [str(CORPUS / "h100" / case["source"]), f"--kernel={case['kernel']}"]
        arguments += [f"--{key}={','.join(map(str, case[key]))}" for key in ("grid", "block")]
        arguments.append(f"--shared-bytes={case['shared_bytes']}")
        arguments += [f"--arg={buffer_spec(spec)}" for spec in case["args"]]
        cases.append(Case(case["name"], arguments))
    return cases


def enlarged(name: str, grid: str, *arguments: int | str) -> Case:
    """A launch of `apps` with another grid and arguments."""
    original = next(case for case in measured("apps") if case.name == name)
    kept = [word for word in original.arguments if not word.startswith(("--grid=", "--arg="))]
    return Case(f"{name} {grid}", [*kept, f"--grid={grid}", *(f"--arg={argument}" for argument in arguments)])


APPS, PHYSICS, PRODUCTION = CORPUS / "kernels/apps.cu", CORPUS / "kernels/physics.cu", HERE / "production.cu"
LEARNING, MATRICES = CORPUS / "kernels/learning.cu", CORPUS / "kernels/matrices.cu"
OTHERS, STRIDED, IDIOMS = CORPUS / "kernels/unseen.cu", HERE / "strided.cu", HERE / "idioms.cu"
EVERYDAY, BATCHES, MASKED = HERE / "everyday.cu", HERE / "batches.cu", HERE / "masked.cu"

TWO, THREE = ["zeros"] * 2, ["zeros"] * 3

# Long enough to be estimated on the whole GPU. The other two applications overflow their 32-bit indices first.
LARGE_APPS = [
    enlarged("saxpy", "7812500", *TWO, "2.0", 2000000000),
    enlarged("gray_aligned", "1440,5400", *TWO, 46080),
    enlarged("gray_vector", "960,8640", *TWO, 122880),
    enlarged("transpose_naive", "768,3072", *TWO, 24576),
    enlarged("transpose_tiled", "1280,1280", *TWO, 40960),
    enlarged("transpose_padded", "1440,1440", *TWO, 46080),
    enlarged("matmul_naive", "72,288", *THREE, 2304),
    enlarged("matmul_swapped", "80,80", *THREE, 1280),
    enlarged("matmul_tiled", "96,96", *THREE, 3072),
    enlarged("gemv_thread_per_row", "192", *THREE, 24576),
    enlarged("gemv_warp_per_row", "5760", *THREE, 46080),
    enlarged("stencil_2d_block32x8", "1024,4096", *TWO, 32768),
    enlarged("stencil_2d_block8x32", "3072,768", *TWO, 24576),
    enlarged("stencil_2d_block256x1", "120,30720", *TWO, 30720),
    enlarged("stencil_3d", "28,224,448", *TWO, 896),
    enlarged("convolve", "768,768", *TWO, 12288),
    enlarged("reduce_interleaved", "8000000", *TWO),
    enlarged("reduce_sequential", "8000000", *TWO),
    enlarged("histogram_global", "2097152", buffer_spec("random:536870912:256"), "zeros"),
    enlarged("spmv_ell", "65536", buffer_spec("random:268435456:16777216"), *THREE, 16777216, 16),
    enlarged("move_structs", "1048576", "zeros", "0.5"),
    enlarged("move_arrays", "2621440", *TWO, "0.5", 671088640),
    enlarged("softmax_rows_512", "500000", *TWO, 512),
    enlarged("softmax_rows_4096", "62500", *TWO, 4096),
    enlarged("nbody", "1024", *TWO, 131072),
    enlarged("spilling", "8192", *TWO, 4),
    enlarged("triton_add", "1953125", *THREE, 2000000000, *TWO),
    enlarged("triton_softmax", "2000000", *TWO, 1000, *TWO),
    enlarged("triton_matmul", "64,64", *THREE, 8192, *TWO),
]

UNEVEN = [
    pattern("region", N=9001, REGION=1, TRANSPOSE=1),
    pattern("region", N=16001, REGION=1),
    pattern("region", N=14000, REGION=2),
    pattern("region", N=12000, REGION=3, TRANSPOSE=1),
    pattern("region", N=20000, REGION=4),
    pattern("matmul", N=1024, LOWER_K=1),
    pattern("matmul", N=1024, UPPER_K=1),
    pattern("matmul", N=1024, LOWER_X=1),
    pattern("matmul", N=1200, LOWER_X=1, LOWER_K=1),
    pattern("matmul", N=777),
    pattern("matmul", N=1280, LOWER_K=1),
    pattern("matmul", N=1280, UPPER_K=1),
    pattern("matmul", N=1536, LOWER_X=1),
    pattern("matmul", N=1111),
    pattern("stencil_3d", N=401),
    cuda(PRODUCTION, "lower_matmul", "32,128", "32,8", 3, 1024),
]

HALVES = ("LOWER_X", "LOWER_K", "UPPER_K")

# Their shared data is just outgrowing L2, so the traffic depends on how soon the blocks drift apart.
TRIANGLES = [
    *(pattern("matmul", N=size, LOWER_X=1) for size in range(1376, 1761, 64)),
    *(pattern("matmul", N=size, **{half: 1}) for size in (1344, 1440, 1568) for half in ("LOWER_K", "UPPER_K")),
    *(pattern("matmul", N=size, ROWS=rows, UPPER_K=1) for size, rows in ((1536, 360), (1792, 400), (2048, 480))),
    *(pattern("matmul", N=size, **{half: 1}) for size in (1664, 1856, 2048) for half in HALVES),
]

HELD_OUT_TRIANGLES = [
    *(pattern("matmul", N=size, **{half: 1}) for size in (1400, 1500, 1620, 1730, 1900) for half in HALVES),
    *(cuda(PRODUCTION, "lower_matmul", f"{size // 32},{size // 8}", "32,8", 3, size) for size in (1472, 1600, 1728)),
]

SCALED = [
    pattern("matmul", N=768),
    pattern("matmul", N=1280),
    pattern("stencil_3d", N=384, BX=8, BY=8, BZ=8),
    pattern("grid_stride", N=1 << 28, BLOCKS=128, TABLE=1 << 17),
    pattern("grid_stride", N=1 << 24, BLOCKS=128, TABLE=1 << 17, PASSES=12),
    pattern("grid_stride", N=1 << 17, BLOCKS=128, TABLE=1 << 17, PASSES=1500),
    pattern("gather", N=1 << 24, TABLE=1 << 19),
    cuda(APPS, "matmul_naive", "32,128", "32,8", 3, 1024),
    cuda(APPS, "matmul_swapped", "32,32", "16,16", 3, 512),
    cuda(APPS, "matmul_tiled", "32,32", "32,32", 3, 1024),
    cuda(APPS, "gemv_warp_per_row", "2048", "256", 3, 16384),
    cuda(APPS, "gemv_thread_per_row", "48", "128", 3, 6144),
    cuda(APPS, "softmax_rows", "2048", "256", 2, 16384),
    cuda(APPS, "transpose_padded", "512,512", "32,8", 2, 16384),
    cuda(APPS, "convolve", "192,192", "16,16", 2, 3072),
    cuda(APPS, "nbody", "256", "128", 2, 32768),
    cuda(PHYSICS, "wave_marching", "16,64", "32,8", 2, 512, 512),
]

# Several waves of long loops, in which the blocks read the same data or the same again.
LOOPS = [
    cuda(APPS, "nbody", "384", "128", 2, 49152),
    cuda(APPS, "nbody", "512", "128", 2, 65536),
    cuda(PHYSICS, "bodies_tiled", "384", "128", 4, 49152),
    cuda(PHYSICS, "tridiagonal", "256", "128", 3, 1024),
    cuda(PHYSICS, "wave_marching", "12,48", "32,8", 2, 384, 1024),
    cuda(LEARNING, "attention", "32,8", "128", 4, 4096),
    cuda(LEARNING, "conv_channels", "4,16,64", "32,8", 3, 128, 128),
    cuda(LEARNING, "layer_norm", "2048", "256", 4, 131072),
    cuda(LEARNING, "layer_norm", "32768", "256", 4, 8192),
    cuda(LEARNING, "bias_gelu", "64", "256", 3, 3072, 1 << 30),
    cuda(APPS, "matmul_tiled", "48,48", "32,32", 3, 1536),
    cuda(APPS, "matmul_swapped", "48,48", "16,16", 3, 768),
    cuda(MATRICES, "sgemm_pad1", "96,96", "16,16", 3, 1536),
    cuda(MATRICES, "dgemm_pipelined", "80,80", "16,16", 3, 1280),
    cuda(MATRICES, "sgemm_registers", "40,40", "256", 3, 2560),
    cuda(MATRICES, "sgemm_vector", "28,28", "256", 3, 3584),
    cuda(MATRICES, "wmma_global", "32,128", "128", 3, 2048),
    cuda(MATRICES, "wmma_shared", "64,64", "512", 3, 4096),
    cuda(OTHERS, "product_transposed", "64,64", "16,16", 3, 1024),
    cuda(OTHERS, "product_tile16", "80,80", "16,16", 3, 1280),
    cuda(OTHERS, "scan_rows", "256", "128", 1, 2048),
]

# Of that kind, for the whole GPU.
LARGE_LOOPS = [
    enlarged("triton_matmul", "96,96", *THREE, 12288, *TWO),
    cuda(APPS, "matmul_naive", "76,304", "32,8", 3, 2432),
    cuda(APPS, "matmul_tiled", "80,80", "32,32", 3, 2560),
    cuda(APPS, "nbody", "1536", "128", 2, 196608),
    cuda(PHYSICS, "bodies_tiled", "1280", "128", 4, 163840),
    cuda(PHYSICS, "wave_marching", "32,128", "32,8", 2, 1024, 1024),
    cuda(LEARNING, "attention", "64,32", "128", 4, 8192),
    cuda(LEARNING, "conv_channels", "8,32,128", "32,8", 3, 128, 256),
    cuda(LEARNING, "layer_norm", "131072", "256", 4, 8192),
    cuda(MATRICES, "sgemm_registers", "80,80", "256", 3, 5120),
    cuda(MATRICES, "sgemm_vector", "56,56", "256", 3, 7168),
    cuda(MATRICES, "wmma_global", "64,256", "128", 3, 4096),
    cuda(MATRICES, "wmma_global", "88,352", "128", 3, 5632),
    cuda(MATRICES, "wmma_tf32", "48,192", "128", 3, 3072),
    cuda(MATRICES, "wmma_shared", "128,128", "512", 3, 8192),
    cuda(OTHERS, "product_transposed", "112,112", "16,16", 3, 1792),
    cuda(OTHERS, "product_tile16", "160,160", "16,16", 3, 2560),
    cuda(OTHERS, "pair_distances", "256,256", "16,16", 2, 4096, 128),
    cuda(OTHERS, "batch_norm", "65536", "512", 2, 25088),
]

# Nothing in the method or its error range was chosen from these. One that leads to a change moves to another group.
HELD_OUT = [
    cuda(OTHERS, "sum_columns", "256", "256", 2, 16384),
    cuda(OTHERS, "batch_norm", "256", "512", 2, 1 << 21),
    cuda(OTHERS, "batch_norm", "16384", "512", 2, 25088),
    cuda(OTHERS, "cross_entropy", "4096", "128", 3, 32000),
    cuda(OTHERS, "unpack_weights", "2048", "256", 4, 2048),
    cuda(OTHERS, "pair_distances", "128,128", "16,16", 2, 2048, 128),
    cuda(OTHERS, "outer_product", "512,2048", "32,8", 3, 16384),
    cuda(OTHERS, "life_step", "256,1024", "32,8", 2, 8192),
    cuda(OTHERS, "blur_columns", "256,1024", "32,8", 2, 8192),
    cuda(OTHERS, "update_fields", "384,1536", "32,8", 3, 12288),
    cuda(OTHERS, "shortest_paths", "512,2048", "32,8", 1, 16384, 77),
    cuda(OTHERS, "halve_image", "256,1024", "32,8", 2, 8192),
    cuda(OTHERS, "image_to_columns", "256,1024", "32,8", 2, 8192),
]

LARGE_HELD_OUT = [
    cuda(MATRICES, "sgemm_pad2", "192,192", "16,16", 3, 3072),
    cuda(MATRICES, "wmma_transposed", "64,256", "128", 3, 4096),
    cuda(MATRICES, "wmma_tall_half", "32,512", "128", 3, 4096),
    cuda(MATRICES, "wmma_tall_half", "40,640", "128", 3, 5120),
    cuda(MATRICES, "wmma_int8", "80,320", "128", 3, 5120),
    cuda(MATRICES, "mma_swizzled", "192,192", "256", 3, 6144),
    cuda(PHYSICS, "fir_filter", "262144", "256", 3, 64),
    cuda(PHYSICS, "lattice_arrays", "480,1920", "32,8", 2, 15360),
    cuda(LEARNING, "max_pool", "16,64,2000", "32,8", 2, 1024),
    cuda(OTHERS, "heat_tiled", "2048,2048", "16,16", 2, 32768),
]

# Long loops in grids of up to four waves, whose blocks are still in step.
FEW_WAVES = [
    cuda(APPS, "nbody", "400", "128", 2, 400000),
    cuda(APPS, "nbody", "700", "256", 2, 179200),
    cuda(APPS, "nbody", "1200", "128", 2, 153600),
    cuda(APPS, "nbody", "2112", "128", 2, 120000),
    cuda(APPS, "nbody", "5000", "128", 2, 65536),
    cuda(PHYSICS, "bodies_tiled", "900", "128", 4, 230400),
    cuda(PHYSICS, "bodies_tiled", "2000", "128", 4, 128000),
    cuda(PHYSICS, "wave_marching", "16,64", "32,8", 2, 512, 4096),
    cuda(PHYSICS, "tridiagonal", "1000", "128", 3, 1024),
    cuda(LEARNING, "attention", "128,4", "128", 4, 16384),
    cuda(LEARNING, "conv_channels", "4,16,48", "32,8", 3, 2048, 128),
    cuda(APPS, "matmul_swapped", "56,56", "16,16", 3, 2048),
    cuda(APPS, "matmul_tiled", "32,16", "32,32", 3, 16384),
    cuda(OTHERS, "sum_columns", "300", "256", 2, 27000),
    cuda(OTHERS, "product_transposed", "48,48", "16,16", 3, 8192),
    cuda(OTHERS, "pair_distances", "40,40", "16,16", 2, 640, 16384),
    pattern("matmul", N=16384, ROWS=16),
    pattern("matmul", N=8192, ROWS=96),
    pattern("grid_stride", N=1 << 31, BLOCKS=900, TABLE=1 << 15),
    pattern("grid_stride", N=1 << 31, BLOCKS=2500, TABLE=1 << 21),
]

FULL = [
    pattern("matmul", N=1536),
    pattern("matmul", N=2048),
    pattern("matmul", N=2048, LOWER_K=1),
    cuda(APPS, "matmul_tiled", "64,64", "32,32", 3, 2048),
    cuda(APPS, "matmul_swapped", "64,64", "16,16", 3, 1024),
    pattern("stencil_3d", N=768),
    pattern("region", N=16384, TRANSPOSE=1),
]

# Minutes each, exactly. With fewer rows, a product keeps its long loop and its footprint in the caches.
HUGE = [
    pattern("matmul", N=16384, ROWS=256),
    pattern("matmul", N=4096),
    pattern("matmul", N=8192, ROWS=512),
    pattern("matmul", N=3072),
    pattern("matmul", N=4096, LOWER_K=1),
    cuda(APPS, "matmul_tiled", "128,128", "32,32", 3, 4096),
    pattern("stencil_3d", N=1024),
    pattern("region", N=65536, TRANSPOSE=1),
]

# Long loops over shared data, in launches too long to get a second sample.
ONE_SAMPLE = [
    *(pattern("matmul", N=size) for size in (3584, 4608)),
    pattern("matmul", N=4352, LOWER_X=1),
    pattern("matmul", N=4352, LOWER_K=1),
    pattern("matmul", N=4352, UPPER_K=1),
    cuda(APPS, "nbody", "2304", "128", 2, 294912),
    cuda(PHYSICS, "bodies_tiled", "2560", "128", 4, 327680),
    cuda(APPS, "matmul_tiled", "152,152", "32,32", 3, 4864),
    cuda(APPS, "matmul_swapped", "128,128", "16,16", 3, 2048),
    cuda(OTHERS, "product_tile16", "288,288", "16,16", 3, 4608),
    cuda(OTHERS, "product_transposed", "224,224", "16,16", 3, 3584),
    cuda(LEARNING, "conv_channels", "8,32,256", "32,8", 3, 256, 256),
    cuda(MATRICES, "wmma_global", "104,416", "128", 3, 6656),
]

# Grid-stride loops and nests, mostly at over 20 times the threshold.
ROUNDS = [
    *(cuda(STRIDED, "flat_matmul", "64", "256", 3, size) for size in (1280, 2048)),
    *(cuda(STRIDED, "nested_matmul", "8,8", "32,8", 3, size) for size in (1280, 2048)),
    *(cuda(STRIDED, "row_per_block", str(size), "256", 3, size) for size in (1280, 2048)),
    *(cuda(STRIDED, "persistent_tiles", "16", "32,32", 3, size) for size in (1280, 2048, 3072)),
    cuda(STRIDED, "column_per_thread", "16", "128", 3, 2048),
    cuda(STRIDED, "row_per_thread", "4", "256", 3, 1024),
    cuda(STRIDED, "triangle", "64", "256", 3, 2048),
    *(cuda(STRIDED, "flat_stencil", "64", "256", 2, size) for size in (800, 1024)),
    cuda(STRIDED, "nested_stencil", "2,8,4", "32,8", 2, 768),
    cuda(STRIDED, "nested_stencil", "4,16,1", "32,8", 2, 1024),
    *(cuda(STRIDED, "flat_transpose", "64", "256", 2, size) for size in (6000, 8192, 12000, 17408)),
    cuda(STRIDED, "nested_transpose", "8,8", "32,8", 2, 16384),
    cuda(STRIDED, "normalize_rows", "64", "256", 2, 32768, 32768),
    cuda(STRIDED, "normalize_rows", "64", "256", 2, 8192, 200000),
    cuda(STRIDED, "bodies", "64", "256", 2, 262144),
    cuda(STRIDED, "nearest_centre", "256", "256", 3, 65536, 256, 256),
    cuda(STRIDED, "nearest_centre", "128", "256", 3, 32768, 2048, 48),
    cuda(STRIDED, "batched_gemv", "64", "256", 3, 512, 16384),
    cuda(STRIDED, "batched_gemv", "512", "256", 3, 4096, 256),
]

LARGE_ROUNDS = [
    cuda(STRIDED, "flat_matmul", "1056", "256", 3, 4096),
    cuda(STRIDED, "nested_matmul", "32,32", "32,8", 3, 4096),
    cuda(STRIDED, "row_per_block", "4096", "256", 3, 4096),
    cuda(STRIDED, "persistent_tiles", "264", "32,32", 3, 6144),
    cuda(STRIDED, "nested_stencil", "4,16,16", "32,8", 2, 2048),
    cuda(STRIDED, "nested_transpose", "32,32", "32,8", 2, 65536),
    cuda(STRIDED, "triangle", "1056", "256", 3, 4224),
]

HELD_OUT_ROUNDS = [
    *(cuda(STRIDED, "saxpy_rows", "4,16", "32,8", 2, 16384, rows) for rows in (32768, 131072)),
    *(cuda(STRIDED, "blur_images", "32,2", "32,8", 2, 1024, images) for images in (384, 2048)),
    *(cuda(STRIDED, "fir_signals", "64", "256", 3, count, 1 << 23) for count in (96, 512)),
    *(cuda(STRIDED, "dot_pairs", "64", "256", 3, 1024, size) for size in (1024, 2560)),
    *(cuda(STRIDED, "sum_slabs", "64", "256", 2, slabs, 1 << 23) for slabs in (200, 1000)),
    *(cuda(STRIDED, "move_particles", "64", "256", 2, count, 2000) for count in (1 << 16, 1 << 19)),
]

BORDERS = [
    *(pattern("borders", BY=by, N=size) for by, size in ((0, 224), (1, 96), (2, 500), (3, 1000), (4, 100))),
    *(cuda(IDIOMS, "flat_heat", str((size**3 + 255) // 256), "256", 2, size) for size in (1000, 1001, 1024)),
    cuda(IDIOMS, "im2col", "1605632", "256", 2, 224, 224),
    cuda(IDIOMS, "pad", "6771200", "256", 2, 224),
    cuda(IDIOMS, "pool", "1605632", "256", 2, 112),
    cuda(IDIOMS, "resize", "2812500", "256", 2, 224, 600),
    cuda(IDIOMS, "rotate", "768,3072", "32,8", 2, 24576),
]

IDIOM_CASES = [
    *(cuda(IDIOMS, kernel, "48,192", "32,8", 3, 1536) for kernel in ("early_break", "rotated_k")),
    *(cuda(IDIOMS, kernel, "96,96", "16,16", 3, 1536) for kernel in ("double_buffer", "three_stages")),
    cuda(IDIOMS, "ping_pong", "64", "256", 2, 8192, 4000),
    cuda(IDIOMS, "ping_pong", "64", "256", 2, 1024, 20000),
    cuda(IDIOMS, "hashed", "256", "256", 2, (1 << 20) - 1, 4000),
    cuda(IDIOMS, "ray_march", "32,128", "32,8", 2, 512, 2000),
    cuda(IDIOMS, "split_k", "40,160,4", "32,8", 3, 1280),
    cuda(IDIOMS, "swizzled", "6400", "16,16", 3, 1280),
    cuda(IDIOMS, "conv_direct", "4,16,64", "32,8", 3, 128, 128, 3),
    cuda(IDIOMS, "correlate", "4096", "256", 3, 2048),
    cuda(IDIOMS, "causal", "4,16", "256", 3, 1024, 32),
    cuda(IDIOMS, "march_z", "24,96", "32,8", 2, 768),
    cuda(IDIOMS, "int4_gemv", "32,64", "256", 3, 8192),
]

EVERYDAY_CASES = [
    *(
        cuda(EVERYDAY, "batched_product", f"{size // 32},{size // 8},{batch}", "32,8", 3, size)
        for size, batch in ((256, 400), (384, 100), (448, 20), (512, 47), (640, 24), (768, 12))
    ),
    cuda(EVERYDAY, "tall_product", "12288,4", "32,8", 3, 512, 128),
    cuda(EVERYDAY, "tensor_contraction", "12,48,128", "32,8", 3, 384),
    cuda(EVERYDAY, "batched_tiles", "12,12,320", "32,32", 3, 384),
    cuda(EVERYDAY, "batched_tiles", "22,22,48", "32,32", 3, 704),
    cuda(EVERYDAY, "flat_batches", "65536", "256", 3, 512),
    cuda(EVERYDAY, "experts", "12,6144", "32,8", 3, 384, 1024),
    cuda(EVERYDAY, "weight_gradient", "6,24,128", "32,8", 3, 192, 1024),
    cuda(EVERYDAY, "scores", "24,96,32", "32,8", 3, 768, 64),
    cuda(EVERYDAY, "padded_keys", "16,64,24", "32,8", 3, 512, 4096),
    cuda(EVERYDAY, "conv_batch", "1,4,8192", "32,8", 3, 32, 64),
    cuda(EVERYDAY, "conv_last", "37632", "128", 3, 28, 128),
    cuda(EVERYDAY, "beamform", "8,128,64", "256", 3, 2048, 256),
    cuda(EVERYDAY, "blur_tall", "64,1024", "32,8", 2, 2048, 600),
    cuda(EVERYDAY, "dedisperse", "64,256", "256", 2, 16384, 2048),
    cuda(EVERYDAY, "covariance", "32,128", "32,8", 2, 10000, 1024),
    cuda(EVERYDAY, "decode_attention", "32,64", "256", 4, 16384),
    cuda(EVERYDAY, "causal_tiles", "64,80", "64", 4, 4096),
    cuda(EVERYDAY, "local_attention", "1024,48", "256", 3, 8192, 1024),
    cuda(EVERYDAY, "selective_scan", "8,32", "256", 3, 16384, 2048),
    cuda(EVERYDAY, "rope", "131072", "256", 3, 32, 2048),
    cuda(EVERYDAY, "adam", "128", "256", 4, 1 << 29),
    cuda(EVERYDAY, "to_channels_last", "401408", "256", 2, 256, 3136),
    cuda(EVERYDAY, "depthwise", "8,32,512", "32,8", 3, 256),
    cuda(EVERYDAY, "butterfly", "262144", "256", 3, 1024, 1 << 26),
    cuda(EVERYDAY, "bit_reverse", "262144", "256", 2, 26),
    cuda(EVERYDAY, "dft", "8,192", "256", 3, 2048),
    cuda(EVERYDAY, "match_template", "32,128", "32,8", 3, 1024, 80),
    cuda(EVERYDAY, "stereo_costs", "48,192", "32,8", 3, 1536, 256),
    cuda(EVERYDAY, "backproject", "32,128", "32,8", 2, 1024, 2048),
    cuda(EVERYDAY, "potential_map", "24,96", "32,8", 2, 768, 20000),
    cuda(EVERYDAY, "diagonals", "65536", "256", 3, 1 << 24, 256),
    cuda(EVERYDAY, "red_black", "8,64,510", "32,8", 2, 512, 0),
    cuda(EVERYDAY, "eliminate", "512,2048", "32,8", 1, 16384, 2000),
    cuda(EVERYDAY, "chunk_per_thread", "512", "256", 2, 5000),
    cuda(EVERYDAY, "option_tree", "4096", "128", 1, 2048),
    cuda(BATCHES, "chamfer", "8,600", "256", 3, 2048),
    cuda(BATCHES, "chamfer", "32,160", "256", 3, 8192),
]

# Just over 20 times the threshold, where the windows are briefest.
LARGE_BATCHES = [
    cuda(EVERYDAY, "batched_product", "16,64,280", "32,8", 3, 512),
    cuda(EVERYDAY, "batched_product", "32,128,36", "32,8", 3, 1024),
    cuda(EVERYDAY, "batched_tiles", "32,32,100", "32,32", 3, 1024),
    cuda(EVERYDAY, "flat_batches", "327680", "256", 3, 512),
    cuda(EVERYDAY, "scores", "32,128,64", "32,8", 3, 1024, 64),
    cuda(EVERYDAY, "conv_batch", "2,8,6400", "32,8", 3, 64, 128),
    cuda(EVERYDAY, "beamform", "32,256,56", "256", 3, 8192, 256),
    cuda(EVERYDAY, "local_attention", "4096,72", "256", 3, 32768, 1024),
]

HELD_OUT_BATCHES = [
    *(cuda(BATCHES, "weigh_values", f"2,{size // 8},160", "32,8", 3, size) for size in (512, 1024)),
    *(cuda(BATCHES, "gram", "8,32,96", "32,8", 2, 256, length) for length in (256, 1024)),
    cuda(BATCHES, "mix_channels", "12,64,100", "256", 3, 64, 3072),
    cuda(BATCHES, "mix_channels", "12,192,48", "256", 3, 192, 3072),
    *(cuda(BATCHES, "grouped_filter", f"{size // 256},2048", "256", 3, size) for size in (4096, 16384)),
    *(cuda(BATCHES, "banded_product", "16,4096", "32,8", 3, band, 512) for band in (96, 320)),
    cuda(BATCHES, "min_plus", "6,24,200", "32,8", 2, 192),
    cuda(BATCHES, "min_plus", "18,72,28", "32,8", 2, 576),
    cuda(BATCHES, "lagged_sums", "4,256,96", "256", 2, 1 << 17),
    cuda(BATCHES, "column_prefix", "8,32,300", "32,8", 2, 256),
    cuda(BATCHES, "column_prefix", "20,80,80", "32,8", 2, 640),
    cuda(BATCHES, "low_rank", "64,16,768", "32,8", 3, 2048, 128),
]

MASKED_CASES = [
    *(
        cuda(MASKED, kernel, f"{size // 32},{size // 8}", "32,8", 3, size)
        for kernel in ("lower_rows", "upper_columns")
        for size in (1408, 2304)
    ),
    cuda(MASKED, "window_mask", "1,512,64", "32,8", 3, 4096, 256),
    cuda(MASKED, "window_mask", "1,256,96", "32,8", 3, 2048, 384),
    *(cuda(MASKED, "polynomials", str(size // 128), "256", 3, size) for size in (49152, 98304)),
    cuda(MASKED, "clamped_filter", "8,1024", "256", 3, 2048, 400),
    cuda(MASKED, "clamped_filter", "16,1024", "256", 3, 4096, 1000),
    cuda(MASKED, "padded_sums", "4,2048", "256", 2, 2048, 1024),
    cuda(MASKED, "padded_sums", "2,16384", "256", 2, 4096, 512),
]

GROUPS = {
    "apps": Group(measured("apps"), part_of_h100(64), 5 / 64),
    "large-apps": Group(LARGE_APPS, ["--gpu=h100"], 5),
    "own": Group(measured("own"), part_of_h100(64), 5 / 64),
    "scaled": Group(SCALED, part_of_h100(8), 5 / 8),
    "loops": Group(LOOPS, part_of_h100(16), 5 / 16),
    "large-loops": Group(LARGE_LOOPS, ["--gpu=h100"], 5),
    "uneven": Group(UNEVEN, part_of_h100(8), 5 / 8),
    "triangles": Group(TRIANGLES, part_of_h100(8), 5 / 8),
    "full": Group(FULL, ["--gpu=h100"], 5),
    "huge": Group(HUGE, ["--gpu=h100"], 5),
    "one-sample": Group(ONE_SAMPLE, ["--gpu=h100"], 5),
    "held-out": Group(HELD_OUT, part_of_h100(16), 5 / 16),
    "large-held-out": Group(LARGE_HELD_OUT, ["--gpu=h100"], 5),
    "held-out-triangles": Group(HELD_OUT_TRIANGLES, part_of_h100(8), 5 / 8),
    "few-waves": Group(FEW_WAVES, ["--gpu=h100"], 5),
    "rounds": Group(ROUNDS, part_of_h100(16), 5 / 16),
    "large-rounds": Group(LARGE_ROUNDS, ["--gpu=h100"], 5),
    "held-out-rounds": Group(HELD_OUT_ROUNDS, part_of_h100(16), 5 / 16),
    "borders": Group(BORDERS, ["--gpu=h100"], 5),
    "idioms": Group(IDIOM_CASES, part_of_h100(16), 5 / 16),
    "everyday": Group(EVERYDAY_CASES, part_of_h100(8), 5 / 8),
    "masked": Group(MASKED_CASES, part_of_h100(8), 5 / 8),
    "large-batches": Group(LARGE_BATCHES, ["--gpu=h100"], 5),
    "held-out-batches": Group(HELD_OUT_BATCHES, part_of_h100(8), 5 / 8),
}
