"""Workers that outlive one build. Starting them anew would take longer than rebuilding a level."""

from collections.abc import Iterator
from contextlib import contextmanager

from pipeline.engine.pool import Pool
from pipeline.engine.worker import WorkerSetup


class KeptPool:
    def __init__(self, *modules: str) -> None:
        """Each worker imports those modules as it starts."""
        self._modules = modules
        self._kept: tuple[WorkerSetup, Pool] | None = None

    @contextmanager
    def lend(self, setup: WorkerSetup, size: int, use_cache: bool) -> Iterator[Pool]:
        """For one build. Other folders get new workers."""
        if self._kept is None or self._kept[0] != setup:
            self.close()
            self._kept = setup, Pool(setup, size, use_cache)
        pool = self._kept[1]
        pool.warm_up(*self._modules, count=size)
        try:
            yield pool
        except BaseException:
            self.close()  # It may still hold steps of this build.
            raise
        pool.close_paks()

    def close(self) -> None:
        if self._kept:
            self._kept[1].close()
        self._kept = None
