"""A pool has no more workers than a container's CPU quota allows."""

import pytest

from tokenizers_registry.system import cpu_quotas
from tokenloupe.measuring import pool_for
from tokenloupe.parallel import pools


def first_version(folder, quota):
    return {f"{folder}/cpu.cfs_quota_us": quota, f"{folder}/cpu.cfs_period_us": 100_000}


@pytest.mark.parametrize(
    ("listing", "files", "workers"),
    [
        ("0::/", {"cpu.max": "200000 100000"}, 2),
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("0::/", {"cpu.max": "10000 100000"}, 1),
        ("0::/", {"cpu.max": "9900000 100000"}, 64),
        ("0::/pod/app", {"pod/app/cpu.max": "800000 100000", "pod/cpu.max": "125000 50000"}, 3),
        ("3:cpu,cpuacct:/docker/a\n2:cpuset:/\n0::/", first_version("cpu,cpuacct", 400_000), 4),
        ("3:cpuacct,cpu:/a/b", first_version("cpu/a/b", -1) | first_version("cpu/a", 500_000), 5),
        ("1:cpu:/", first_version("cpu", -1), 64),
        (None, {}, 64),
    ],
)
def test_a_containers_quota_limits_the_workers(tmp_path, monkeypatch, listing, files, workers):
    files = {f"sys/fs/cgroup/{name}": value for name, value in files.items()}
    for name, content in (files | ({"proc/self/cgroup": listing} if listing else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(pools, "cpu_quotas", lambda _: cpu_quotas(tmp_path))
    assert pool_for(2**30, None, False).size == workers
