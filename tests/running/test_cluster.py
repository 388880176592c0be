"""A real scheduler and real workers, all on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest

import tripot
from batches import saved_games, tables, wait_for
from support import ROOT, SAMPLES, TRIPOT
from tripot.running import cluster
from tripot_strategies.river_rats.learned.weights import SHIPPED

LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]


class Dask:
    def __init__(self, stack, folder):
        self.stack, self.folder, file = stack, folder, folder / "scheduler.json"
        self.scheduler = self.start(
            [
                sys.executable,
                "-m",
                "dask",
                "scheduler",
                "--port=0",
                f"--scheduler-file={file}",
                *LOOPBACK,
            ]
        )
        wait_for(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def start(self, command, stderr=subprocess.DEVNULL, **options):
        started = self.stack.enter_context(
            subprocess.Popen(command, cwd=self.folder, stderr=stderr, text=True, **options)
        )
        self.stack.callback(started.kill)
        return started

    def worker(self, **environment):
        command = [
            sys.executable,
            "-m",
            "dask",
            "worker",
            self.address,
            "--nthreads=1",
            "--no-nanny",
        ]
        return self.start([*command, *LOOPBACK], env=os.environ | environment)


@pytest.fixture
def dask(tmp_path_factory):
    with ExitStack() as stack:
        yield Dask(stack, tmp_path_factory.mktemp("dask"))


def test_a_worker_that_dies_or_joins_changes_nothing(dask, unbroken, tmp_path):
    doomed, _ = dask.worker(), dask.worker()
    run = dask.start(
        [*TRIPOT, "run", unbroken / "study.toml", "--out", tmp_path, "--scheduler", dask.address]
    )
    wait_for(lambda: saved_games(tmp_path) > 0)
    doomed.kill()
    assert run.poll() is None
    dask.worker()
    assert run.wait(300) == 0
    assert tables(tmp_path) == tables(unbroken)


def test_a_users_file_and_weights_reach_the_workers(dask, tmp_path, monkeypatch):
    dask.worker()
    file = shutil.copy(ROOT / "sim" / "tripot" / "river_rats" / "starter.py", tmp_path / "mine.py")
    weights = shutil.copy(SHIPPED, tmp_path / "mine.npz")
    options = {
        "seats": f"{file}@compiled=no,learned@weights={weights}",
        "games": 3,
        "seed": 1,
        "order": "c-h",
        "mode": "intro",
    }
    expected, submit = tripot.simulate("river-rats", **options).rows, cluster.Cluster.submit

    def without_the_files(self, *chunk):
        for path in (file, weights):
            path.unlink(missing_ok=True)
        return submit(self, *chunk)

    monkeypatch.setattr(cluster.Cluster, "submit", without_the_files)
    assert tripot.simulate("river-rats", scheduler=dask.address, **options).rows == expected


def test_a_worker_with_another_version_gets_a_clear_error(dask, tmp_path):
    (tmp_path / "tripot").mkdir()
    (tmp_path / "tripot" / "__init__.py").touch()
    (tmp_path / "tripot" / "version.py").write_text("__version__ = '0.1'")
    dask.worker(PYTHONPATH=str(tmp_path))
    with pytest.raises(tripot.RunError, match=r"a worker has Tripot 0\.1"):
        tripot.simulate("ruskof", scheduler=dask.address)


def test_a_scheduler_that_dies_gets_a_clear_error(dask, tmp_path):
    dask.worker()
    command = [
        *TRIPOT,
        "simulate",
        "ruskof",
        "--games=1e10",
        "--out",
        tmp_path,
        "--scheduler",
        dask.address,
    ]
    run = dask.start(command, stderr=subprocess.PIPE)
    wait_for(lambda: saved_games(tmp_path) > 0)
    dask.scheduler.kill()
    errors = run.communicate(timeout=120)[1]
    assert (run.returncode, "Traceback" in errors) == (1, False)
    assert "no longer answers" in errors


def test_a_scheduler_that_does_not_answer_gets_a_clear_error(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 1)
    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        pytest.raises(tripot.RunError, match="no Dask scheduler answers"),
    ):
        tripot.simulate("ruskof", scheduler=f"127.0.0.1:{silent.getsockname()[1]}")


def test_a_local_cluster_listens_on_loopback_alone_and_keeps_few_chunks_in_flight(
    monkeypatch, tmp_path
):
    addresses, flying, submit = set(), [], cluster.Cluster.submit

    def watched(self, *chunk):
        for each in (psutil.Process(), *psutil.Process().children(recursive=True)):
            addresses.update(c.laddr.ip for c in each.net_connections() if c.status == "LISTEN")
        flying[:] = [earlier for earlier in flying if not earlier.done()] + [submit(self, *chunk)]
        assert len(flying) <= 2
        return flying[-1]

    monkeypatch.setattr(cluster.Cluster, "submit", watched)
    tripot.run(SAMPLES / "experiment.toml", out=tmp_path, scheduler="local", workers=1)
    assert addresses == {"127.0.0.1"}
    assert tables(tmp_path) == tables(SAMPLES / "folder")
