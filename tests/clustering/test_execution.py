import multiprocessing
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import pytest

from tumorules.clustering.execution import kernel, run_chunks
from tumorules.clustering.fcm import fcm, ssfcm
from tumorules.clustering.som import som

POINTS = np.random.default_rng(0).random((3, 270_001), np.float32).T


@pytest.fixture
def use_threads(monkeypatch):
    return lambda count: monkeypatch.setenv("NUMBA_NUM_THREADS", str(count))


def everything():
    training = np.where(np.arange(len(POINTS)) % 50 == 0, 1, -1)
    return pickle.dumps(
        [
            fcm(POINTS, 5, max_iterations=4, memberships=True),
            ssfcm(POINTS, 5, training=training, fuzzifier=1.6, max_iterations=4),
            som(POINTS, (2, 3), algorithm="batch", steps=3),
        ]
    )


def test_results_are_the_same_to_the_bit_at_any_thread_count(use_threads):
    results = set()
    for count in (1, 2, 3, 16):
        use_threads(count)
        results.add(everything())
    assert len(results) == 1


def test_callers_on_several_threads_do_not_disturb_each_other(use_threads):
    use_threads(2)
    with ThreadPoolExecutor(3) as callers:
        assert set(callers.map(lambda _: everything(), range(3))) == {everything()}


@pytest.mark.parametrize(
    ("chunks", "spans"), [(7, [(0, 7)]), (9, [(0, 4), (4, 9)]), (30, [(0, 10), (10, 20), (20, 30)])]
)
def test_only_large_work_leaves_the_calling_thread(use_threads, chunks, spans):
    use_threads(3)
    ran = {}
    run_chunks(lambda first, stop: ran.update({(first, stop): threading.get_ident()}), chunks)
    assert sorted(ran) == spans
    assert [span for span in ran if ran[span] == threading.get_ident()] == spans[:1]


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_gets_threads_of_its_own(use_threads):
    use_threads(2)
    expected = everything()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(everything).get(timeout=120) == expected


def test_a_kernel_runs_where_it_cannot_be_cached():
    scope = {}
    exec("def double(x): return 2 * x", scope)  # Numba has nowhere to cache a function without a file.
    with pytest.raises(RuntimeError, match="cannot cache"):
        numba.njit(cache=True)(scope["double"])
    assert kernel(scope["double"])(4) == 8
