import socket

import pytest

from lexprism.errors import LexprismError
from lexprism.jobs.ray_session import open_ray_session


def test_refused_address_fails_immediately():
    with socket.socket() as reserved:  # bound, but not listening
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        with (
            pytest.raises(LexprismError, match=f"Cannot join .* {address}"),
            open_ray_session(address),
        ):
            pass


@pytest.mark.parametrize("address", [None, "auto"])
def test_working_directory_is_not_uploaded_under_uv_run(address, monkeypatch):
    import ray
    from ray._private import ray_constants, worker
    from ray._private.runtime_env import uv_runtime_env_hook

    def compute_runtime_env(*arguments, **options):
        runtime_envs.append(worker._maybe_modify_runtime_env(None, False) or {})

    runtime_envs = []
    monkeypatch.setattr(ray_constants, "RAY_ENABLE_UV_RUN_RUNTIME_ENV", True)
    monkeypatch.setattr(uv_runtime_env_hook, "_get_uv_run_cmdline", lambda: ["uv", "run", "x"])
    monkeypatch.setattr(ray, "init", compute_runtime_env)
    ray.init()
    with open_ray_session(address):
        pass
    assert ["working_dir" in runtime_env for runtime_env in runtime_envs] == [True, False]
