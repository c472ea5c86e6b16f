"""Read the limits that Linux's control groups put on this process, as a container's `--memory` and `--cpus` do."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def memory_limits(root: Path) -> Iterator[int]:
    """Yield every memory limit that applies to this process, in bytes."""
    for folder in _groups(root, "memory"):
        for name in ("memory.max", "memory.high", "memory.limit_in_bytes"):
            with suppress(OSError, ValueError):  # Where there is no limit, the file is missing or says "max".
                yield int((folder / name).read_text())


def cpu_quotas(root: Path) -> Iterator[float]:
    """Yield every CPU quota that applies to this process, in cores."""
    for folder in _groups(root, "cpu"):
        for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with suppress(OSError, ValueError):  # Where there is no quota, the file is missing, or says "max" or -1.
                quota, period = (int(word) for name in names for word in (folder / name).read_text().split())
                if quota > 0:
                    yield quota / period


def _groups(root: Path, controller: str) -> Iterator[Path]:
    """Yield the folders of this process's control group and of the groups above it, in version 1 or 2 of the layout.

    A container may be told its group's path on the host, yet see that group as the top. So every level is tried.
    """
    listing = root / "proc/self/cgroup"
    for line in listing.read_text().splitlines() if listing.exists() else []:
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            # Version 1 mounts controllers together, as in cpu,cpuacct, and usually links each one's own name there.
            for mount in {controllers, controller} if controllers else {""}:
                group = Path(path.lstrip("/"))
                yield from (root / "sys/fs/cgroup" / mount / level for level in (group, *group.parents))
