"""A Dask cluster of separate processes, on this machine alone."""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest


@contextmanager
def cluster(**environment):
    """A client, and the processes of its two workers."""
    distributed = pytest.importorskip("distributed")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address, dask = f"tcp://127.0.0.1:{port}", [sys.executable, "-m", "dask"]
    local_only = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "worker", address, "--nthreads", "1", "--no-nanny", *local_only]
    with ExitStack() as stack:
        processes = []
        for command in ([*dask, "scheduler", "--port", str(port), *local_only], worker, worker):
            process = subprocess.Popen(command, stderr=subprocess.DEVNULL, env=os.environ | environment)
            processes.append(stack.enter_context(process))
            stack.callback(process.kill)
        client = stack.enter_context(distributed.Client(address, timeout=60))
        client.wait_for_workers(2, timeout=60)
        yield client, processes[1:]
