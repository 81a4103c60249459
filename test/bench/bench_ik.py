"""Serving 500,000 words to IK against nginx, and how soon a change shows from each source."""

import http.client
import random
import re
import socket
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from bench_cluster import started
from figures import Figure
from lab import Lab
from measure import Command, medians, output

MARIADB = Path(__file__).parents[1] / "servers" / "mariadb.sh"
WORDS = 500_000
LIST = "/dict/main/es1"
SECONDS = 3
EDITS = 3
NGINX = """daemon off; user {user}; worker_processes auto; pid nginx.pid;
events {{ worker_connections 1024; }}
http {{
    access_log off; sendfile on; tcp_nopush on; keepalive_requests 1000000000;
    open_file_cache max=10; default_type text/plain; charset utf-8;
    client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
    uwsgi_temp_path tmp; scgi_temp_path tmp;
    server {{ listen 127.0.0.1:{port} reuseport; root .; }}
}}"""


@dataclass(frozen=True)
class Server:
    port: int

    def ask(self, method: str, path: str = LIST) -> tuple[str, bytes]:
        """The ETag and the body, once there is a list."""
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline:
            with suppress(ConnectionError):
                connection = http.client.HTTPConnection("127.0.0.1", self.port)
                connection.request(method, path)
                with connection.getresponse() as reply:
                    if reply.status == 200:
                        return reply.headers["ETag"], reply.read()
            time.sleep(0.05)
        raise OSError(f"nothing serves {path}")

    def rate(self, *options: str | Path) -> float:
        """Replies a second. One that wrk cannot see the end of would leave the count at 0."""
        report = "\n".join(output(["wrk", "--threads=1", f"--duration={SECONDS}s", "--timeout=30s",
                                   *options, f"http://127.0.0.1:{self.port}{LIST}"]))
        rate = float(re.findall(r"Requests/sec:\s*(\S+)", report)[0])
        if not rate or "Non-2xx" in report or "Socket errors" in report:
            raise OSError(f"wrk was not answered well: {report}")
        return rate


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def running(command: Command, port: int) -> Iterator[Server]:
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            yield Server(port)
        finally:
            process.terminate()


@contextmanager
def serving(home: Path, *settings: str) -> Iterator[Server]:
    port = free_port()
    with running(["env", f"GAOKU_HOME={home}", *settings, "ik-dict-server", f"--listen={port}"],
                 port) as server:
        yield server


@contextmanager
def nginx(lab: Lab, body: bytes) -> Iterator[Server]:
    port, file = free_port(), lab.scratch / LIST[1:]
    file.parent.mkdir(parents=True)
    file.write_bytes(body)
    config = lab.write("nginx.conf", [NGINX.format(port=port, user=output(["id", "-un"])[0])])
    with running(["/usr/sbin/nginx", "-e", "stderr", "-p", lab.scratch, "-c", config],
                 port) as server:
        if server.ask("GET")[1] != body:
            raise OSError("nginx serves another list")
        yield server


def head_options(lab: Lab, server: Server) -> Command:
    """wrk does not know that the reply to a HEAD has no body, so a 304 that states the list's
    length would leave it waiting. Such a reply fails `rate`."""
    script = lab.write("head.lua", ['wrk.method = "HEAD"'])
    return ["--connections=64", f"--script={script}",
            f"--header=If-None-Match: {server.ask('HEAD')[0]}"]


def against_nginx(lab: Lab, ours: Server) -> Iterator[Figure]:
    with nginx(lab, ours.ask("GET")[1]) as theirs:
        for name, options in [("Conditional HEAD", lambda server: head_options(lab, server)),
                              (f"GET of {WORDS:,} words", lambda _: ["--connections=8"])]:
            mine, peer = medians(lambda: ours.rate(*options(ours)),
                                 lambda: theirs.rate(*options(theirs)))
            yield Figure(f"{name}, against nginx", mine / peer, "×", least=0.7,
                         detail=f"{mine:,.0f} and {peer:,.0f} a second")


def delay(source: str, server: Server, add: Callable[[str], object]) -> Figure:
    """From when the command that adds a word has returned; the server may be reading by then."""
    delays, commands = [], []
    count = server.ask("GET")[1].count(b"\n")  # the library takes a few pairs for one word
    for edit in range(EDITS):
        before = server.ask("HEAD")[0]
        time.sleep(edit / EDITS)  # so that the edits fall all over the pause between two looks
        began = time.monotonic()
        add(f"新增词语{edit}")
        start = time.monotonic()
        commands.append(start - began)
        while server.ask("HEAD")[0] == before and time.monotonic() - start < 60:
            time.sleep(0.02)
        delays.append(time.monotonic() - start)
    if count < 0.99 * WORDS or server.ask("GET")[1].count(b"\n") != count + EDITS:
        raise OSError(f"the list from {source} lacks words")
    return Figure(f"Until a change to {WORDS:,} words shows, from {source}", max(delays), " s",
                  most=2, detail=f"the longest of {EDITS}, after a command that takes"
                  f" {statistics.median(commands):.2f} s")


def from_file(lab: Lab, words: list[str]) -> Iterator[Figure]:
    file = lab.write("ik-main.txt", words)

    def add(word: str) -> None:
        with file.open("a", encoding="utf-8") as end:
            print(word, file=end)

    with serving(lab.scratch / "ik-file", f"GAOKU_DICTIONARY_MAIN_FILE={file}") as server:
        yield delay("a file", server, add)
        yield from against_nginx(lab, server)


def from_library(lab: Lab, words: list[str], name: str, *settings: str) -> Figure:
    home = lab.scratch / f"ik-{name}"
    wordlib = ["env", f"GAOKU_HOME={home}", *settings, "wordlib"]
    output([*wordlib, "import", "-"], "\n".join(words))
    with serving(home, *settings) as server:
        return delay(f"the library in {name}", server, lambda word: output([*wordlib, "add", word]))


def from_mysql(lab: Lab, words: list[str]) -> Figure:
    folder = lab.scratch / "ik-mariadb"

    def add(*added: str) -> None:
        rows = ",".join(f"('{word}')" for word in added)
        output([MARIADB, "sql", folder], f"INSERT INTO shop.main VALUES {rows}")

    try:
        url = output([MARIADB, "start", folder])[0]
        output([MARIADB, "sql", folder],
               "CREATE DATABASE shop CHARACTER SET utf8mb4; CREATE TABLE shop.main (word TEXT)")
        add(*words)
        with serving(lab.scratch / "ik-mysql", f"GAOKU_DICTIONARY_URL={url}/shop",
                     "GAOKU_DICTIONARY_MAIN_QUERY=SELECT word FROM main") as server:
            return delay("MySQL", server, add)
    finally:
        subprocess.run([MARIADB, "stop", folder], check=True)


def made_up_words() -> list[str]:
    """Of two to four characters from the commonest of GB 2312, in no order."""
    chance = random.Random(0)
    characters = [bytes([row, cell]).decode("gb2312")
                  for row in range(0xB0, 0xD7) for cell in range(0xA1, 0xFF)]
    words: dict[str, None] = {}
    while len(words) < WORDS:
        words["".join(chance.choices(characters, k=chance.randint(2, 4)))] = None
    return list(words)


def run(lab: Lab) -> Iterator[Figure]:
    words = made_up_words()
    yield from from_file(lab, words)
    yield from_mysql(lab, words)
    yield from_library(lab, words, "SQLite")
    with started(lab.scratch / "ik-opensearch") as node:
        yield from_library(lab, words, "OpenSearch", f"GAOKU_STORE={node.url}")
