"""Work through many rows in cache-sized blocks, on all cores, with a progress bar."""

import math
import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Protocol, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from kernelviz.inputs import Array, require_room

T = TypeVar("T")

BLOCK_ENTRIES = 2**17  # a megabyte of float64
THREADED_FROM = 600  # the size of matrix whose decomposition gains from threads
#: Work shorter than this shows no bar.
QUIET_SECONDS = math.inf if os.environ.get("KERNELVIZ_NO_PROGRESS") else 2.0


@cache
def blas() -> ThreadpoolController:
    """The BLAS libraries of NumPy and SciPy. Finding them is slow, so it is done once."""
    import scipy.linalg  # noqa: F401  (loads SciPy's own BLAS, so that it is found too)

    return ThreadpoolController().select(user_api="blas")


def threads_for(size: int) -> AbstractContextManager:
    """One BLAS thread for a modest matrix. Woken threads spin, and slow whatever runs next."""
    return blas().limit(limits=1) if 24 < size < THREADED_FROM else nullcontext()


def _threads() -> int:
    """As many as BLAS may use. Apple's Accelerate cannot be asked, and uses every core."""
    counts = [library.num_threads for library in blas().lib_controllers]
    return min(counts, default=os.cpu_count() or 1)


class Progress(Protocol):
    """Yields the steps of some work, and shows how far it has got."""

    def __call__(self, steps: Sequence[T], /) -> Iterable[T]: ...


def progress(items: Iterable[T], total: int, label: str) -> Iterator[T]:
    """Yield `items`, and show a bar once they have taken more than a moment."""
    start, items = time.monotonic(), iter(items)
    for done, item in enumerate(items, start=1):
        yield item
        if time.monotonic() - start > QUIET_SECONDS and done < total:
            from tqdm.auto import tqdm

            yield from tqdm(items, label, total, leave=False, initial=done, mininterval=0.5)


def block_size(columns: int) -> int:
    """How many rows of that width make a block: at least 256, unless that passes 32 MB."""
    return max(min(256, 32 * BLOCK_ENTRIES // columns), BLOCK_ENTRIES // columns, 1)


def slices(start: int, stop: int, size: int) -> list[slice]:
    return [slice(first, min(first + size, stop)) for first in range(start, stop, size)]


def map_blocks(
    work: Callable[[slice], T], n: int, size: int, label: str, ahead: int = 4
) -> Iterator[T]:
    """`work` on each block of `size` rows, in order, on as many threads as BLAS may use.

    Each thread may be `ahead` blocks ahead of the reader, so that results cannot pile up.
    """
    blocks = slices(0, n, size)
    threads = 1 if len(blocks) < 3 else _threads()
    if threads == 1:
        yield from progress(map(work, blocks), len(blocks), label)
        return
    with blas().limit(limits=1):
        pool = ThreadPoolExecutor(threads)
        try:
            yield from progress(_ahead(pool, work, blocks, ahead * threads), len(blocks), label)
        finally:
            pool.shutdown(cancel_futures=True)


def _ahead(
    pool: Executor, work: Callable[[slice], T], blocks: list[slice], most: int
) -> Iterator[T]:
    """`pool.map`, but only `most` blocks ahead of the reader."""
    pending = deque(pool.submit(work, rows) for rows in blocks[:most])
    for rows in blocks[most:]:
        pending.append(pool.submit(work, rows))
        yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def fill_rows(fill: Callable[[slice, Array], object], n: int, columns: int, width: int) -> Array:
    """An n × columns matrix, written by `fill(rows, out)`, whose work is `width` wide."""
    require_room("The feature matrix", n, columns)
    out = np.empty((n, columns))
    size = block_size(width)

    def fill_stretch(stretch: slice) -> None:
        for rows in slices(stretch.start, stretch.stop, size):
            fill(rows, out[rows])

    if n <= 8 * size:  # too little to share between threads
        with threads_for(width):
            fill_stretch(slice(0, n))
    else:
        threads = _threads()
        stretches = threads * math.ceil(n / (4 * size * threads))  # the same number for each
        list(map_blocks(fill_stretch, n, math.ceil(n / stretches), "Features", ahead=stretches))
    return out
