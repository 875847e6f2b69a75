"""One real local Ray serves these tests, since starting it takes seconds."""

import ipaddress
import os
import signal
import sys

import numpy as np
import polars as pl
import pytest

from lexprism.jobs import score_file
from lexprism.jobs.ray_session import open_ray_session
from lexprism.tables import read_table

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")


@pytest.fixture(scope="module")
def ray_processes():
    """Starts Ray, and lists this process and those that it started."""
    with open_ray_session(None):
        import psutil  # Ray brings its own copy

        yield lambda: [psutil.Process(), *psutil.Process().children(recursive=True)]


def test_a_killed_worker_changes_nothing(ray_processes, encoder_scorer, after_batches, tmp_path):
    (shards := tmp_path / "shards").mkdir()
    texts = [None if n % 50 == 3 else f"{'tea ' * (n % 9)}dog {n}" for n in range(1200)]
    frame = pl.DataFrame({"id": [f"{n:05}" for n in range(1200)], "text": texts})
    frame[:700].write_parquet(shards / "a.parquet")
    frame[700:].write_csv(shards / "b.csv")
    killed = []

    def kill_a_worker():
        workers = [p for p in ray_processes() if "(_Worker)" in "".join(p.cmdline()[:1])]
        killed.append(workers[0].pid)
        os.kill(workers[0].pid, signal.SIGKILL)
        assert len(list(tmp_path.glob("ray.parquet.resume/batches/*"))) < 60

    with after_batches(2, kill_a_worker):
        score_file(shards, tmp_path / "ray.parquet", encoder_scorer, engine="ray", batch_size=10)
    score_file(shards, tmp_path / "local.parquet", encoder_scorer)
    on_ray, local = read_table(tmp_path / "ray.parquet"), read_table(tmp_path / "local.parquet")
    assert killed
    assert on_ray[:, :3].equals(local[:, :3])
    np.testing.assert_allclose(on_ray[:, 3:], local[:, 3:], atol=1e-3)


def test_a_local_ray_keeps_to_loopback_and_runs_no_api_server(ray_processes):
    import psutil

    commands, hosts = [], []
    for process in ray_processes():
        try:
            commands += process.cmdline()
            listening = [c for c in process.net_connections() if c.status == psutil.CONN_LISTEN]
        except psutil.NoSuchProcess:
            continue
        hosts += [c.laddr.ip.removeprefix("::ffff:") for c in listening]
    assert hosts
    assert all(ipaddress.ip_address(host).is_loopback for host in hosts)
    assert not any(part.endswith("dashboard.py") for part in commands)
