"""A proxy on loopback that stands for the line to Binder: 100 ms there and back, and 5 Mbit/s."""

import asyncio
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

DELAY = 0.05  # seconds, each way
RATE = 5e6 / 8  # bytes a second each way, shared by all connections


class Line:
    """Carries whatever reaches `port` to the port `target`, and back. Slowly, while `slow`."""

    port: int

    def __init__(self, target: int) -> None:
        self.target, self.slow = target, False
        self._free = {"up": 0.0, "down": 0.0}  # when all that is waiting will have been sent

    async def connect(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, asyncio.CancelledError):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.target)
            up, down = (
                self._carry(reader, far_writer, "up"),
                self._carry(far_reader, writer, "down"),
            )
            await asyncio.gather(up, down)

    async def _carry(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, way: str):
        queue: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

        async def deliver() -> None:
            while (sent := await queue.get())[1]:
                await asyncio.sleep(sent[0] - time.monotonic())
                writer.write(sent[1])

        delivery = asyncio.create_task(deliver())
        with suppress(OSError):
            while chunk := await reader.read(4096 if self.slow else 2**20):
                queue.put_nowait((self._arrival(way, len(chunk)), chunk))
        queue.put_nowait((0, b""))
        await delivery
        writer.close()

    def _arrival(self, way: str, size: int) -> float:
        if not self.slow:
            return 0
        self._free[way] = max(self._free[way], time.monotonic()) + size / RATE
        return self._free[way] + DELAY


@contextmanager
def running_line(target: int) -> Iterator[Line]:
    line, ready, done = Line(target), threading.Event(), threading.Event()

    async def serve() -> None:
        server = await asyncio.start_server(line.connect, "127.0.0.1", 0)
        line.port = server.sockets[0].getsockname()[1]
        ready.set()
        await asyncio.to_thread(done.wait)
        server.close()

    thread = threading.Thread(target=lambda: asyncio.run(serve()))
    thread.start()
    ready.wait()
    try:
        yield line
    finally:
        done.set()
        thread.join()
