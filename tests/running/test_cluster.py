"""A real scheduler and real workers, all on loopback."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack

import distributed
import psutil
import pytest

import tripot
from batches import saved_games, tables, wait_for
from support import ROOT, SAMPLES, TRIPOT
from tripot.running import cluster
from tripot_strategies.river_rats.learned.shipped import USUAL

LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]


DASK = [sys.executable, "-m", "dask"]
POSING = """
import platform
import distributed.versions
from dask.__main__ import main

about = distributed.versions.get_system_info() | {"python": "3.99.0.final.0"}
distributed.versions.get_system_info = lambda: about

def python_version_tuple():
    return "3", "99", "0"

platform.python_version_tuple = python_version_tuple
main()
"""
OTHER_DASK = [sys.executable, "-c", POSING]
"""Dask on a Python that gives another version. TRIPOT_OTHER_PYTHON may name a real one."""
if other := os.environ.get("TRIPOT_OTHER_PYTHON"):
    OTHER_DASK = [other, "-m", "dask"]


class Dask:
    def __init__(self, stack, folder, dask=DASK):
        self.stack, self.folder, file = stack, folder, folder / "scheduler.json"
        self.scheduler = self.start(
            [
                *dask,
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

    def worker(self, dask=DASK, **environment):
        command = [*dask, "worker", self.address, "--nthreads=1", "--no-nanny"]
        return self.start([*command, *LOOPBACK], env=os.environ | environment)

    def simulate(self):
        command = [*TRIPOT, "simulate", "ruskof", "--seed=1", "--scheduler", self.address]
        return self.start(command, stderr=subprocess.PIPE)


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
    weights = shutil.copy(USUAL, tmp_path / "mine.npz")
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


def refusal(run):
    """The one line of error that ends a run."""
    errors = run.communicate(timeout=120)[1].splitlines()
    assert (run.returncode, len(errors)) == (1, 1), errors
    return errors[0]


def test_a_scheduler_on_another_python_is_refused(tmp_path):
    with ExitStack() as stack:
        assert "the scheduler has Python 3." in refusal(
            Dask(stack, tmp_path, OTHER_DASK).simulate()
        )


def test_a_worker_on_another_python_is_refused_before_any_work(dask):
    dask.worker(), dask.worker(OTHER_DASK)
    with distributed.Client(dask.address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=120)
    assert re.search(r"the worker at tcp://\S+ has Python 3\.", refusal(dask.simulate()))


def test_a_worker_on_another_python_that_joins_later_is_refused_and_lives(dask):
    run = dask.simulate()
    assert "waiting for one to join" in run.stderr.readline()
    worker = dask.worker(OTHER_DASK)
    assert "a worker has Python 3." in refusal(run)
    assert worker.poll() is None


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
    assert (run.returncode, "Traceback" in errors) == (1, False), errors
    assert "no longer answers" in errors


def test_a_scheduler_that_dies_while_handing_over_a_result_logs_no_traceback(
    dask, monkeypatch, caplog
):
    async def cut_off(*_):
        dask.scheduler.kill()
        raise distributed.comm.CommClosedError

    dask.worker()
    monkeypatch.setattr(distributed.Client, "_gather", cut_off)
    with pytest.raises(tripot.RunError, match="no longer answers"):
        tripot.simulate("ruskof", scheduler=dask.address)
    assert "Traceback" not in caplog.text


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


def check_local_script(folder, preamble=""):
    """A script with no `__main__` guard gives the right rows, once and in silence."""
    call = "tripot.simulate('ruskof', games=100, seed=1, scheduler='local', workers=1)"
    (script := folder / "study.py").write_text(f"import tripot\n{preamble}\nprint({call}.rows)")
    rows = tripot.simulate("ruskof", games=100, seed=1).rows
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == (f"{rows}\n", "")


def test_a_local_cluster_works_in_a_script_with_no_main_guard(tmp_path):
    check_local_script(tmp_path)


def test_a_local_worker_is_not_killed_for_passing_its_share_of_memory(tmp_path):
    small_machine = "import distributed.system; distributed.system.MEMORY_LIMIT = 100 << 20"
    check_local_script(tmp_path, small_machine)
