"""Where shards are counted: in processes on this machine, or on a Dask cluster."""

import os
import queue
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol, TypeVar

from tokenizers_registry.errors import UserError, as_user_error
from tokenizers_registry.system import Worker

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
# Each worker has a core to itself, so the libraries' own threads would only compete.
_ONE_THREAD = {"TOKENIZERS_PARALLELISM": "false", "RAYON_NUM_THREADS": "1"}
# By default glibc hands a shard's arrays back to the system, and faults in the next shard's in small pages.
_MALLOC_SETTINGS = ("hugetlb=1", f"mmap_threshold={2**25}", f"trim_threshold={2**26}")
_REUSED_MEMORY = {"GLIBC_TUNABLES": ":".join(f"glibc.malloc.{setting}" for setting in _MALLOC_SETTINGS)}
_KILLED = "A worker was killed, most likely for lack of memory. Run it again to resume, with fewer --workers."


class Pending(Protocol[T_co]):
    def result(self, timeout: float | None = None) -> T_co: ...


def result_of(pending: Pending[T], tick: Callable[[], None]) -> T:
    """Wait for it, and call `tick` several times a second. That may raise to stop the wait."""
    while True:
        tick()
        try:
            return pending.result(timeout=0.2)
        except TimeoutError:
            continue


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def shards_ahead(pool: "LocalPool | ClusterPool") -> int:
    """How many shards may wait for their turn: enough to keep every worker busy, and so few that memory stays flat."""
    return 3 * pool.size + 2


class LocalPool:
    def __init__(self, size: int, background: bool = False) -> None:
        if size < 1:
            raise UserError(f"--workers must be 1 or more, not {size}.")
        self.size = size
        environment = _ONE_THREAD | _REUSED_MEMORY
        self._workers = [Worker(_KILLED, background=background, environment=environment) for _ in range(size)]
        # Last in, first out: little work stays on few processes, and the others are never started.
        self._idle: queue.LifoQueue[Worker] = queue.LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(size)

    def submit(self, function: Callable[..., T], *arguments: Any) -> Pending[T]:
        return self._threads.submit(self._call, function, arguments)

    def _call(self, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        worker = self._idle.get()
        try:
            return worker.call(function, *arguments)
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.retire()


class ClusterPool:
    """If a worker dies, Dask runs its shards again on another."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise UserError('--scheduler needs Dask. Install the extra: pip install ".[cluster]".') from error
        with as_user_error(f"No Dask scheduler answers at {address} ({{reason}}). Start one with `dask scheduler`."):
            self._client = Client(address, timeout=10, set_as_default=False)
        try:
            with as_user_error(f"The scheduler at {address} has no workers. Start some with `dask worker {address}`."):
                self._client.wait_for_workers(1, timeout=30)
        except BaseException:
            self.close()
            raise
        self.size = sum(self._client.nthreads().values())

    def submit(self, function: Callable[..., T], *arguments: Any) -> Pending[T]:
        from functools import partial

        # Bound beforehand, so that Dask does not search the arguments for tasks of its own.
        future: Pending[T] = self._client.submit(partial(function, *arguments), pure=False)
        return future

    def close(self) -> None:
        self._client.close()
