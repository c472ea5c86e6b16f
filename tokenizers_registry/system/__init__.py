"""Deal with the machine: its folders, memory, network and processes."""

from .callers import WorkerForEachCaller, check_time_left, close_idle_workers, on_behalf_of
from .cgroups import cpu_quotas
from .downloads import Chunks, download, download_path, find_downloaded, megabytes, sha256_of
from .entries import EntryStore
from .locations import atomic_write, home, size_of
from .memory import no_garbage_collection, release_freed_memory, resident_bytes, usable_memory
from .network import request
from .outputs import write_output
from .scratch import remove_own_scratch, scratch_folder, sweep_scratch
from .worker import Worker, WorkerStoppedError
