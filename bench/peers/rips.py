"""Times other programs in process, from points: rips.py PEER POINTS.json MAX_DIM THRESHOLD THREADS ROUNDS

Prints the median seconds, and the number of bars in the highest dimension.
"""

import json
import statistics
import sys
import time

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.distance import pdist

peer, path, max_dim, threshold, threads, rounds = sys.argv[1:]
max_dim, threshold, threads = int(max_dim), float(threshold), int(threads)
with open(path, encoding="utf-8") as file:
    points = np.array(json.load(file))


def redzed(distances_of):
    import redzed_tda

    return lambda: redzed_tda.rips(distances_of(redzed_tda), maxdim=max_dim, threshold=threshold)[-1]


def giotto():
    from gph import ripser_parallel

    return lambda: ripser_parallel(points, maxdim=max_dim, thresh=threshold, n_threads=threads)["dgms"][-1]


def gudhi_of(kind):
    import gudhi

    def rips_tree():
        """GUDHI's own constructor tries every pair, so it gets its edges from a k-d tree."""
        pairs = cKDTree(points).query_pairs(threshold, output_type="ndarray")
        tree = gudhi.SimplexTree()
        tree.insert_batch(np.arange(len(points))[None], np.zeros(len(points)))
        tree.insert_batch(pairs.T, np.linalg.norm(points[pairs[:, 0]] - points[pairs[:, 1]], axis=1))
        tree.expansion(max_dim + 1)
        return tree

    def run():
        tree = rips_tree() if kind == "rips" else gudhi.AlphaComplex(points=points).create_simplex_tree(threshold**2 / 4)
        tree.compute_persistence(homology_coeff_field=2)
        return tree.persistence_intervals_in_dimension(max_dim)

    return run


run = {
    "redzed-tda": lambda: redzed(lambda module: module.pairwise_distances(points)),
    "redzed-tda with pdist": lambda: redzed(lambda _: pdist(points)),
    "giotto-ph": giotto,
    "GUDHI's Rips": lambda: gudhi_of("rips"),
    "GUDHI's Alpha": lambda: gudhi_of("alpha"),
}[peer]()
times = []
for _ in range(int(rounds)):
    started = time.perf_counter()
    bars = run()
    times.append(time.perf_counter() - started)
# Bettiscope takes shorter bars than these for rounded ties. GUDHI's Alpha values are squared.
shortest = 2e-9 if peer == "GUDHI's Alpha" else 1e-9
print(json.dumps({"seconds": statistics.median(times), "bars": int((bars[:, 1] > bars[:, 0] * (1 + shortest)).sum())}))
