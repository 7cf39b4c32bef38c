"""The inner loops of the self-organizing map."""

import numpy as np

from tumorules.clustering.execution import BLOCK, BLOCKS_PER_CHUNK, kernel
from tumorules.clustering.inputs import Labels, Singles

f32 = np.float32
_ZERO, _ONE, _HUGE = f32(0), f32(1), f32(3e38)


@kernel
def train_online(samples: Singles, rates: Singles, radii: Singles, places: Singles, nodes: Singles) -> None:
    """Pull `nodes` (d, c), which lie at `places` (2, c) on the lattice, toward each of `samples` (d, steps) in turn."""
    features, count = nodes.shape
    distances, pulls = np.empty(count, f32), np.empty(count, f32)
    for step in range(len(rates)):
        for node in range(count):
            distances[node] = _ZERO
        for feature in range(features):
            value = samples[feature, step]
            for node in range(count):
                difference = value - nodes[feature, node]
                distances[node] += difference * difference
        # Positive floats sort as their bits do, so one integer minimum, which vectorizes, finds the winner.
        best = np.int64(0x7FFFFFFF << 32)
        for node in range(count):
            key = np.int64(f32(distances[node]).view(np.int32)) << 32 | node
            best = key if key < best else best
        row, column = places[0, best & 0xFFFFFFFF], places[1, best & 0xFFFFFFFF]

        rate, falloff = rates[step], f32(1 / 128) / (radii[step] * radii[step])
        for node in range(count):
            # (1 - x/64)**64 is within 0.005 of exp(-x) and, unlike it, vectorizes.
            down, across = places[0, node] - row, places[1, node] - column
            pull = _ONE - falloff * (down * down + across * across)
            pull = pull if pull > f32(0.75) else _ZERO
            for _ in range(6):
                pull *= pull
            pulls[node] = rate * pull
        for feature in range(features):
            value = samples[feature, step]
            for node in range(count):
                nodes[feature, node] += pulls[node] * (value - nodes[feature, node])


@kernel
def two_nearest(
    first_chunk: int, stop_chunk: int, rows: Singles, centers: Singles, winners: Labels, seconds: Labels, gaps: Singles
) -> None:
    """For each point of `rows` (d, n), find the nearest two `centers` (c, d) and the distance to the nearest."""
    features, count = rows.shape
    scratch = np.empty((5, BLOCK), f32)
    distance, least, next_least, winner, second = scratch[0], scratch[1], scratch[2], scratch[3], scratch[4]
    for block in range(first_chunk * BLOCKS_PER_CHUNK, min(stop_chunk * BLOCKS_PER_CHUNK, -(-count // BLOCK))):
        start, size = np.uint64(block * BLOCK), np.uint64(min(BLOCK, count - block * BLOCK))
        for k in range(BLOCK):
            distance[k], least[k], next_least[k], winner[k], second[k] = _ZERO, _HUGE, _HUGE, _ZERO, _ZERO
        for node in range(len(centers)):
            for feature in range(features):
                coordinate = centers[node, feature]
                for point in range(size):
                    difference = rows[feature, start + point] - coordinate
                    distance[point] += difference * difference
            for k in range(BLOCK):
                new, best, runner_up, owner, other = distance[k], least[k], next_least[k], winner[k], second[k]
                other, runner_up = (f32(node) if new < runner_up else other), (new if new < runner_up else runner_up)
                second[k], next_least[k] = (owner if new < best else other), (best if new < best else runner_up)
                winner[k], least[k] = (f32(node) if new < best else owner), (new if new < best else best)
                distance[k] = _ZERO
        for point in range(size):
            winners[start + point], seconds[start + point] = np.int32(winner[point]), np.int32(second[point])
            gaps[start + point] = np.sqrt(least[point])
