"""Limits follow the memory that the process may use."""

import os
import subprocess
import sys

import numpy as np
import pytest

import kernelviz as kv
from kernelviz import memory

GB = 10**9


@pytest.fixture
def system(tmp_path, monkeypatch):
    """Write the files of a make-believe /proc and /sys."""
    monkeypatch.setattr(memory, "ROOT", tmp_path)
    monkeypatch.delenv("MEM_LIMIT", raising=False)

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    return write


def test_the_limit_of_a_group_above_ours_counts(system):
    system(
        {
            "proc/self/cgroup": "0::/pod/kernel",
            "sys/fs/cgroup/pod/kernel/memory.max": "max",
            "sys/fs/cgroup/pod/kernel/memory.stat": "anon 5",
            "sys/fs/cgroup/pod/memory.max": GB,
            "sys/fs/cgroup/pod/memory.stat": f"anon {GB // 2}\nfile {GB // 2}",
        }
    )
    assert memory.room() == (pytest.approx(0.4 * GB), GB)


def test_a_container_that_mounts_only_its_own_group_of_the_first_version(system):
    system(
        {
            "proc/self/cgroup": "5:cpu,cpuacct:/docker/a\n4:memory:/docker/a",
            "sys/fs/cgroup/memory/memory.limit_in_bytes": GB,
            "sys/fs/cgroup/memory/memory.stat": f"total_cache 7\ntotal_rss {GB // 2}",
        }
    )
    assert memory.room() == (pytest.approx(0.4 * GB), GB)


@pytest.mark.parametrize("value", ["", "0", "lots"])
def test_a_MEM_LIMIT_that_is_no_size_is_no_limit(system, monkeypatch, value):
    without = memory.room()[1]
    monkeypatch.setenv("MEM_LIMIT", value)
    assert memory.room()[1] == without


def test_K_is_refused_under_a_hubs_limit(monkeypatch):
    monkeypatch.setenv("MEM_LIMIT", str(2 * GB))
    with pytest.raises(kv.InputError, match=r"2\.31 GB of memory; the limit here is 2\.0 GB"):
        kv.Sample(np.arange(17_000), kv.Gaussian()).K  # noqa: B018


CAPPED = """
import resource, numpy as np, kernelviz as kv
sample = kv.Sample(np.linspace(0, 1, 10**6), kv.Gaussian())
resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9))
for ask in (
    lambda: sample.nystrom(300, method="rpcholesky"),
    lambda: sample.nystrom(100, method="leverage"),
    lambda: sample.nystrom(10_000),
    lambda: sample.nystrom(300, 2).K_b,
    lambda: sample.fourier(200).Z,
    lambda: sample.eigenvectors(60),
    lambda: kv.Sample(sample.X[:17_000], sample.kernel).K_r(2),
):
    try:
        ask()
    except kv.InputError as error:
        print(error)
print(sample.gap(1) > 0)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_under_a_real_cap_large_calls_are_refused_and_the_rest_work():
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each reserves address space
    run = subprocess.run([sys.executable, "-c", CAPPED], capture_output=True, env=one_thread)
    assert run.stdout.count(b"the limit here is 2.0 GB") == 7, run.stderr
    assert run.stdout.split()[-1] == b"True"
