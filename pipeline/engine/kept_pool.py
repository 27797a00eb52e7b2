"""A `KeptPool` keeps workers between builds, since starting them again takes longer than rebuilding a level."""

from collections.abc import Iterator
from contextlib import contextmanager

from pipeline.engine.pool import Pool
from pipeline.engine.worker import WorkerSetup


class KeptPool:
    def __init__(self, *modules: str) -> None:
        """Each worker imports `modules` as it starts."""
        self._modules = modules
        self._kept: tuple[WorkerSetup, Pool] | None = None

    @contextmanager
    def lend(self, setup: WorkerSetup, size: int, use_cache: bool) -> Iterator[Pool]:
        """Lends the pool for one build. If `setup` has changed, as with other folders, new workers are started."""
        if self._kept is None or self._kept[0] != setup:
            self.close()
            self._kept = setup, Pool(setup, size, use_cache)
        pool = self._kept[1]
        pool.warm_up(*self._modules, count=size)
        try:
            yield pool
        except BaseException:
            self.close()  # The pool may still hold steps of this build.
            raise
        pool.close_paks()

    def close(self) -> None:
        if self._kept:
            self._kept[1].close()
        self._kept = None
