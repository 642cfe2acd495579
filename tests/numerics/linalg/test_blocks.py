"""Work in blocks."""

import os
import threading

from threadpoolctl import ThreadpoolController

from kernelviz.numerics.linalg import blocks


def test_the_cores_are_used_where_no_blas_can_be_seen(monkeypatch):
    monkeypatch.setattr(blocks, "blas", lambda: ThreadpoolController().select(user_api="none"))
    monkeypatch.setattr(os, "cpu_count", lambda: 3)
    together = threading.Barrier(3, timeout=30)

    def work(rows):
        together.wait()
        return rows.start

    assert list(blocks.map_blocks(work, 30, 1, "")) == list(range(30))
