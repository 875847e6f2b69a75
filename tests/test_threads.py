import threading

import pytest
from threadpoolctl import OpenBLASController, threadpool_info, threadpool_limits

from lexprism.threads import limit_blas_threads


def get_blas_thread_counts():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


@pytest.fixture(autouse=True)
def two_threads():
    with threadpool_limits(2, "blas"):
        if get_blas_thread_counts() != {2}:
            pytest.skip("this NumPy's threads can't be set")
        OpenBLASController.clear_controlling_thread()  # or no other thread could change them
        yield


def test_limit_applies_inside_block_and_is_restored():
    with limit_blas_threads():
        assert get_blas_thread_counts() == {1}
    assert get_blas_thread_counts() == {2}


def test_limit_is_restored_after_exception():
    with pytest.raises(ZeroDivisionError), limit_blas_threads():
        raise ZeroDivisionError
    assert get_blas_thread_counts() == {2}


def test_limit_is_restored_after_overlapping_blocks():
    entered, may_exit = threading.Event(), threading.Event()

    @limit_blas_threads()
    def hold_limit():
        entered.set()
        may_exit.wait()

    thread = threading.Thread(target=hold_limit)
    with limit_blas_threads():
        thread.start()
        entered.wait()
    may_exit.set()
    thread.join()
    assert get_blas_thread_counts() == {2}
