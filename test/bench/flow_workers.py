"""docflow's workers: two against one, their memory, and what a batch costs each server."""

import json
import os
import select
import socket
import socketserver
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench_cluster import SERVER, Node, started
from figures import Figure
from lab import Lab
from measure import MB, Command, output, timed

WORKER = ["docflow", "worker", "--until-idle"]
BATCH = 1000


@contextmanager
def redis_server(folder: Path) -> Iterator[str]:
    script = SERVER.with_name("redis.sh")
    try:
        yield output([script, "start", folder])[0]
    finally:
        subprocess.run([script, "stop", folder], check=True)


def publish(settings: Command, name: str, code: str) -> str:
    output([*settings, "docflow", "function", "publish", name], code)
    return f"function = {name}"


def queued(settings: Command, flow: Path, workers: int) -> Command:
    """From the submission until the output is in place."""
    script = 'docflow submit "$1" && seq "$2" | xargs -P "$2" -I{} "${@:3}"'
    return [*settings, "bash", "-c", script, "-", flow, str(workers), *WORKER]


class Relay(socketserver.BaseRequestHandler):
    server: "Meter"

    def handle(self) -> None:
        with socket.create_connection(("127.0.0.1", self.server.port)) as far:
            for end in far, self.request:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            last = far
            while True:
                source = select.select([self.request, far], [], [])[0][0]
                if not (data := source.recv(MB)):
                    return
                self.server.calls += source is not far and last is far
                self.server.bytes += len(data)
                (self.request if source is far else far).sendall(data)
                last = source


class Meter(socketserver.ThreadingTCPServer):
    """Stands before a server on loopback, and counts round trips and bytes."""

    daemon_threads = True
    calls = bytes = 0

    def __init__(self, url: str) -> None:
        super().__init__(("127.0.0.1", 0), Relay)
        start, _, port = url.rpartition(":")
        self.port, self.url = int(port), f"{start}:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, daemon=True).start()


def node_seconds(node: Node) -> float:
    """From the kernel: the node's own statistics may be a second old."""
    info, = json.loads(node.ask("GET", "/_nodes/process"))["nodes"].values()
    fields = Path(f"/proc/{info['process']['id']}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def redis_seconds(folder: Path) -> float:
    threads = Path(f"/proc/{(folder / '1.pid').read_text().split()[0]}/task").iterdir()
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9


def kept_bytes(node: Node) -> int:
    node.ask("POST", "/gaoku_flow*parts*/_forcemerge?max_num_segments=1")
    node.ask("POST", "/gaoku_flow*parts*/_refresh")
    node.ask("POST", "/gaoku_flow*parts*/_flush")
    stats = json.loads(node.ask("GET", "/gaoku_flow*parts*/_stats/segments"
                                       "?include_segment_file_sizes=true"))
    return sum(file["size_in_bytes"]
               for file in stats["_all"]["primaries"]["segments"]["file_sizes"].values())


def costs_of(lab: Lab, node: Node, redis: str, name: str, rest: list[str]) -> Iterator[Figure]:
    """The first round warms the server up. It also gives the size, since the second's would
    count the records that were deleted between them."""
    store, queue = Meter(node.url), Meter(redis)
    direct = node.command(f"GAOKU_REDIS={redis}")
    metered = ["env", f"GAOKU_STORE={store.url}", f"GAOKU_REDIS={queue.url}"]
    for attempt in "warm", "real":
        output([*direct, "docflow", "forget", "--older-than=0s"])
        flow = lab.write("costs.flow", ["[flow]", f"batch = {BATCH}", "[input]",
                                        "collection = articles",
                                        *(line.replace("NEW", attempt) for line in rest)])
        cut = timed([*direct, "docflow", "submit", flow])
        store.calls = store.bytes = queue.calls = queue.bytes = 0
        before = node_seconds(node), redis_seconds(lab.scratch / "redis")
        worker = timed([*metered, *WORKER])
        if attempt == "warm":
            kept = kept_bytes(node)
    batches = len(lab.articles) / BATCH
    for what, total, unit in [
        ("time to cut it", 1000 * cut.wall, " ms"),
        ("worker's CPU", 1000 * worker.cpu, " ms"),
        ("store's CPU", 1000 * (node_seconds(node) - before[0]), " ms"),
        ("Redis's CPU", 1000 * (redis_seconds(lab.scratch / "redis") - before[1]), " ms"),
        ("store calls", store.calls, ""), ("store traffic", store.bytes / MB, " MB"),
        ("Redis calls", queue.calls, ""), ("Redis traffic", queue.bytes / 1000, " kB"),
        ("kept in the store", kept / MB, " MB"),
    ]:
        yield Figure(f"a queued batch of {BATCH}, {name}: {what}", total / batches, unit)


def cutting(lab: Lab, node: Node, redis: str) -> Iterator[Figure]:
    """A batch of ids should cost no more in a large collection than in a small one."""
    settings = node.command(f"GAOKU_REDIS={redis}")
    for count in 50_000, 500_000:
        name = f"ids{count}"
        file = lab.write("ids.ndjson", (f'{{"id":"{number}"}}' for number in range(count)))
        timed([*settings, "store", "put", "-c", name, file])
        flow = lab.write("ids.flow", ["[flow]", f"batch = {BATCH}", "[input]",
                                      f"collection = {name}", "[op it]", "function = count"])
        for _ in "warm", "real":
            before = node_seconds(node)
            timed([*settings, "docflow", "submit", flow])
        yield Figure(f"cutting {count:,} documents: store's CPU for a batch of {BATCH}",
                     1000 * (node_seconds(node) - before) * BATCH / count, " ms")


def costs(lab: Lab, redis: str) -> Iterator[Figure]:
    with started(lab.scratch / "flow-cluster") as node:
        timed(node.command("bash", "-c", 'set -o pipefail; ingest "$1" | store put', "-",
                           lab.records))
        tidy = publish(node.command(), "tidy", "{id, title, content}")
        yield from costs_of(lab, node, redis, "counted",
                            ["[op it]", "function = count", "[output]", "file = count.out"])
        yield from costs_of(lab, node, redis, "rewritten",
                            ["[op it]", tidy, "[output]", "collection = NEW"])
        yield from cutting(lab, node, redis)
