"""One fused pass of fuzzy c-means: distances, memberships and the sums that move the centers.

With q the squared distances of a point, r = min(q) / q and p = 1 / (m - 1):

    u = r**p / total, where total = sum(r**p)
    u**m = r**p * r * total**-m
    sum(u**m * q) = min(q) * total**(1 - m)

Every r lies in [0, 1], so nothing overflows; a point on a center needs no special case; and a fuzzifier other than 2
costs one power for each point and cluster. Loops run over a whole block, padded if need be, so that they vectorize.
"""

from typing import Any

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.extending import intrinsic, register_jitable

from tumorules.clustering.execution import BLOCK, BLOCKS_PER_CHUNK, kernel
from tumorules.clustering.inputs import Doubles, Labels, Singles

# Features are taken four at a time, padded with zeros, so that one compiled kernel serves any number of them.
GROUP = 4
# The columns of the sums: the objective, the mass sum(w * u**m), then sum(w * u**m * (x - v)) for each feature.
OBJECTIVE, MASS, PULL = 0, 1, 2

f32 = np.float32
_ZERO, _ONE, _TINY, _HUGE = f32(0), f32(1), f32(1e-36), f32(3e38)
_LINE = 64  # bytes
_LINES_PER_BLOCK = 4 * BLOCK // _LINE
_CACHED_VALUES = 1 << 18  # Fewer stay in the L2 cache, where prefetching only costs time.
_NEGLIGIBLE = f32(1e-18)
_SQRT_HALF_BITS = 0x3F3504F3
# Chebyshev fits of log2(1 + t) / t on [sqrt(1/2) - 1, sqrt(2) - 1], and of (2**t - 1) / t on [-1/2, 1/2].
_L0, _L1, _L2, _L3, _L4, _L5, _L6, _L7 = map(
    f32, (1.442695, -0.72135293, 0.48091671, -0.36022518, 0.28728888, -0.24927182, 0.23265258, -0.14275973)
)
_E0, _E1, _E2, _E3, _E4 = map(f32, (0.69314718, 0.24022349, 0.05550381, 0.0096663685, 0.0013381303))


@register_jitable(fastmath={"contract"}, forceinline=True)
def _power(base: np.float32, exponent: np.float32) -> np.float32:
    """base**exponent for results up to 1, in arithmetic that vectorizes, as calls to the C library do not."""
    bits = f32(base).view(np.int32)
    octave = np.int32(bits - _SQRT_HALF_BITS) >> 23
    t = np.int32(bits - (octave << 23)).view(np.float32) - _ONE
    series = _L0 + t * (_L1 + t * (_L2 + t * (_L3 + t * (_L4 + t * (_L5 + t * (_L6 + t * _L7))))))
    logarithm = exponent * (f32(np.int32(octave)) + t * series)
    whole = np.rint(logarithm)
    t = logarithm - whole
    fraction = _ONE + t * (_E0 + t * (_E1 + t * (_E2 + t * (_E3 + t * _E4))))
    power = np.int32(f32(fraction).view(np.int32) + (np.int32(whole) << 23)).view(np.float32)
    return power if (logarithm > f32(-110)) & (base > _ZERO) else _ZERO


def _emit_prefetch(_typing: Any, address: Any) -> Any:
    """Ask for the cache line at an address without waiting for it. An address past an array's end is harmless."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        pointer, integer = ir.IntType(8).as_pointer(), ir.IntType(32)
        signature = ir.FunctionType(ir.VoidType(), [pointer, integer, integer, integer])
        function = builder.module.declare_intrinsic("llvm.prefetch.p0i8", fnty=signature)
        read, near, data = integer(0), integer(2), integer(1)
        builder.call(function, [builder.inttoptr(arguments[0], pointer), read, near, data])

    return types.void(types.int64), generate


_prefetch: Any = intrinsic(_emit_prefetch)


@kernel
def sweep(
    first_chunk: int,
    stop_chunk: int,
    rows: Singles,
    weights: Singles,
    centers: Singles,
    fuzzifier: float,
    sums: Doubles,
    labels: Labels,
    memberships: Singles,
) -> None:
    """Add each chunk's share to `sums[chunk]`, and fill `labels` and `memberships` (c, n).

    `weights` and each of the three outputs may be empty, and is then passed over.
    `rows` is (d, n); `centers` is (c, d) padded with zeros to a multiple of GROUP columns.
    """
    features, count = rows.shape
    clusters, padded = centers.shape
    exponent, minus_m = f32(1 / (fuzzifier - 1)), f32(-fuzzifier)
    lines_per_cluster = -(-_LINES_PER_BLOCK // clusters) if rows.size > _CACHED_VALUES else 0
    # Numba aligns arrays to only half a cache line, where every 512-bit load would touch two lines.
    height = 4 + padded + 2 * clusters
    memory = np.empty(height * BLOCK + _LINE // 4, f32)
    skip = -np.int64(memory.ctypes.data) % _LINE // 4
    scratch = memory[skip : skip + height * BLOCK].reshape(height, BLOCK)
    nearest, total, factor, winner, x = scratch[0], scratch[1], scratch[2], scratch[3], scratch[4:]
    terms = x[padded:]  # q at first, then r**p * r
    shares = terms[clusters:]  # r**p
    for feature in range(padded):
        for k in range(BLOCK):
            x[feature, k] = _ZERO

    for block in range(first_chunk * BLOCKS_PER_CHUNK, min(stop_chunk * BLOCKS_PER_CHUNK, -(-count // BLOCK))):
        # Unsigned offsets spare the test for negative indices, which would stop vectorization.
        start, size = np.uint64(block * BLOCK), np.uint64(min(BLOCK, count - block * BLOCK))
        for feature in range(features):
            for point in range(size):
                x[feature, point] = rows[feature, start + point]
        for k in range(BLOCK):
            nearest[k], total[k] = _HUGE, _ZERO

        for i in range(clusters):
            # Fetch the next block a few lines at a time, while this one keeps the arithmetic busy.
            for line in range(i * lines_per_cluster, min((i + 1) * lines_per_cluster, _LINES_PER_BLOCK)):
                ahead = ((block + 1) * _LINES_PER_BLOCK + line) * _LINE
                for feature in range(features):
                    _prefetch(np.int64(rows.ctypes.data) + feature * rows.strides[0] + ahead)
                if len(weights):
                    _prefetch(np.int64(weights.ctypes.data) + ahead)
            for g in range(0, padded, GROUP):
                x0, x1, x2, x3, q = x[g], x[g + 1], x[g + 2], x[g + 3], terms[i]
                v0, v1, v2, v3 = centers[i, g], centers[i, g + 1], centers[i, g + 2], centers[i, g + 3]
                if padded == GROUP:
                    for k in range(BLOCK):
                        a, b, c, d = x0[k] - v0, x1[k] - v1, x2[k] - v2, x3[k] - v3
                        q[k] = distance = _TINY + a * a + b * b + c * c + d * d
                        nearest[k] = distance if distance < nearest[k] else nearest[k]
                else:
                    for k in range(BLOCK):
                        a, b, c, d = x0[k] - v0, x1[k] - v1, x2[k] - v2, x3[k] - v3
                        q[k] = (q[k] if g else _TINY) + a * a + b * b + c * c + d * d
            if padded > GROUP:
                for k in range(BLOCK):
                    nearest[k] = terms[i, k] if terms[i, k] < nearest[k] else nearest[k]

        if len(labels):
            for i in range(clusters):
                last = clusters - 1 - i  # Backward, so that the lowest index wins a tie.
                for k in range(BLOCK):
                    winner[k] = f32(last) if terms[last, k] == nearest[k] else winner[k]
            for point in range(size):
                labels[start + point] = np.int32(winner[point])
            if len(sums) == 0 and len(memberships) == 0:
                continue

        for i in range(clusters):
            q, share = terms[i], shares[i if len(memberships) else 0]
            if fuzzifier == 2:
                for k in range(BLOCK):
                    r = nearest[k] / q[k]
                    r = r if r > _NEGLIGIBLE else _ZERO
                    share[k], q[k] = r, r * r
                    total[k] += r
            else:
                for k in range(BLOCK):
                    r = nearest[k] / q[k]
                    raised = _power(r if r > _NEGLIGIBLE else _ZERO, exponent)
                    share[k], q[k] = raised, raised * r
                    total[k] += raised

        for i in range(len(memberships)):
            for point in range(size):
                memberships[i, start + point] = shares[i, point] / total[point]
        if len(sums) == 0:
            continue

        if fuzzifier == 2:
            for k in range(BLOCK):
                factor[k] = _ONE / (total[k] * total[k])
        else:
            for k in range(BLOCK):
                factor[k] = _power(total[k], minus_m)
        if len(weights):
            for point in range(size):
                factor[point] *= weights[start + point]
        for point in range(size, np.uint64(BLOCK)):
            factor[point] = _ZERO

        chunk = block // BLOCKS_PER_CHUNK
        objective = _ZERO
        for k in range(BLOCK):
            objective += factor[k] * total[k] * nearest[k]
        sums[chunk, 0, OBJECTIVE] += objective
        for i in range(clusters):
            for g in range(0, padded, GROUP):
                x0, x1, x2, x3, q = x[g], x[g + 1], x[g + 2], x[g + 3], terms[i]
                v0, v1, v2, v3 = centers[i, g], centers[i, g + 1], centers[i, g + 2], centers[i, g + 3]
                mass = a = b = c = d = _ZERO
                # Summing x - v rather than x keeps the rounding error small as the centers settle.
                for k in range(BLOCK):
                    weight = q[k] * factor[k]
                    mass += weight
                    a += weight * (x0[k] - v0)
                    b += weight * (x1[k] - v1)
                    c += weight * (x2[k] - v2)
                    d += weight * (x3[k] - v3)
                if g == 0:
                    sums[chunk, i, MASS] += mass
                sums[chunk, i, PULL + g] += a
                sums[chunk, i, PULL + g + 1] += b
                sums[chunk, i, PULL + g + 2] += c
                sums[chunk, i, PULL + g + 3] += d


@kernel
def move_centers(sums: Doubles, anchors: Doubles, centers: Singles) -> float:
    """Move `centers` in place and clear `sums`. Return the longest move over the clusters' RMS radius.

    `anchors` describes each cluster's training points in the columns of `sums`: their scatter, mass and mean.
    """
    clusters, padded = centers.shape
    longest = objective = all_mass = 0.0
    for i in range(clusters):
        for chunk in range(1, len(sums)):
            for column in range(PULL + padded):
                sums[0, i, column] += sums[chunk, i, column]
        mass = sums[0, i, MASS] + anchors[i, MASS]
        all_mass += mass
        objective += sums[0, i, OBJECTIVE] + anchors[i, OBJECTIVE]
        if mass > 0:
            moved = 0.0
            for feature in range(padded):
                old = np.float64(centers[i, feature])
                pull = sums[0, i, PULL + feature] + anchors[i, MASS] * (anchors[i, PULL + feature] - old)
                centers[i, feature] = old + pull / mass
                moved += (centers[i, feature] - old) * (centers[i, feature] - old)
            longest = moved if moved > longest else longest
        for chunk in range(len(sums)):
            for column in range(PULL + padded):
                sums[chunk, i, column] = 0.0
    return float(np.sqrt(longest * all_mass / (objective + 1e-100)))
