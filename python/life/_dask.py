"""What a call may take in a Dask worker. This module is imported only if Dask is."""

import distributed


def memory_for_one_task() -> int | None:
    """Returns 75% of what the worker has left under its limit, shared among its threads, or None without a limit."""
    try:
        worker = distributed.get_worker()
    except ValueError:
        return None
    limit = worker.memory_manager.memory_limit
    if not limit:
        return None
    left = max(0, limit - worker.monitor.get_process_memory())
    return int(left * 0.75 / worker.state.nthreads)
