"""docflow against GNU parallel, on two cores against one, and at ten times the documents."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from figures import Figure
from flow_workers import WORKER, costs, publish, queued, redis_server
from lab import Lab, as_line
from measure import Command, medians, output, time_ratio, timed, timed_with_memory

BUSY = "segment --jobs=1"  # the entity tagger keeps one core busy
BUSY_MEGABYTES = 12
BATCH = 200


def write_flow(lab: Lab, name: str, source: str, operator: str, batch: int = BATCH) -> Path:
    return lab.write(f"{name}.flow", ["[flow]", f"batch = {batch}", "[input]", source, "[op it]",
                                      operator, "[output]", f"file = {name}.out"])


def walls(*commands: Command) -> list[float]:
    return medians(*(lambda command=command: timed(command).wall for command in commands))


def against_parallel(lab: Lab, settings: Command) -> Iterator[Figure]:
    """parallel gets blocks of a batch's mean size, which it cuts faster than counted lines."""
    articles = lab.sample(BUSY_MEGABYTES)
    file = lab.write("busy.ndjson", map(as_line, articles))
    flow = write_flow(lab, "busy", f"file = {file}", f"command = {BUSY}")
    line: Command = ["docflow", "run", f"--batch={BATCH}", "--input", file, "--op", BUSY]
    block = file.stat().st_size * BATCH // len(articles)
    peer = ["bash", "-c", f"parallel --will-cite --pipe --keep-order --jobs 2 --block {block} "
                          f"{BUSY} <{shlex.quote(str(file))}"]
    if output(line) != output(peer):
        raise RuntimeError("docflow and parallel printed different records")
    one, two, stored, theirs = walls([*line, "--jobs=1"], [*line, "--jobs=2"],
                                     ["docflow", "run", "--jobs=2", flow], peer)
    yield time_ratio("`run --op`: two jobs against one", one, two, least=1.7)
    yield time_ratio("`run --op`: time against `parallel --pipe`", two, theirs, most=1)
    yield time_ratio("`run FILE`: time against `parallel --pipe`", stored, theirs, most=1)

    function = publish(settings, "busy", f"#!/bin/sh\nexec {BUSY}\n")
    flow = write_flow(lab, "shared", f"file = {file}", function)
    one, two, theirs = walls(queued(settings, flow, 1), queued(settings, flow, 2), peer)
    if output(["cat", flow.with_suffix(".out")]) != output(peer):
        raise RuntimeError("the workers and parallel wrote different records")
    yield time_ratio("`submit`: two workers against one", one, two, least=1.7)
    yield time_ratio("`submit`: time against `parallel --pipe`", two, theirs, most=1)


def growth(name: str, small: Command, large: Command) -> Figure:
    least, most = (timed_with_memory(command)[1] for command in (small, large))
    return Figure(f"`{name}`: memory at ten times the documents", most / least, "×", most=1.2,
                  detail=f"{most:.3g} and {least:.3g} MB")


def memory(lab: Lab) -> Iterator[Figure]:
    files = lab.records, lab.tenfold_records
    yield growth("run --op", *(["docflow", "run", "--jobs=1", "--op=cat", "--input", file]
                               for file in files))
    yield growth("run FILE", *(["docflow", "run", "--jobs=1",
                                write_flow(lab, file.stem, f"file = {file}", "command = cat")]
                               for file in files))


def worker_memory(lab: Lab, settings: Command) -> Figure:
    function = publish(settings, "copy", "#!/bin/sh\nexec cat\n")
    script = 'docflow submit "$1" && exec /usr/bin/time --format=%M "${@:2}" 2>&1'
    flows = (write_flow(lab, file.stem, f"file = {file}", function)
             for file in (lab.records, lab.tenfold_records))
    least, most = (int(output([*settings, "bash", "-c", script, "-", flow, *WORKER])[-1]) / 1000
                   for flow in flows)
    return Figure("`worker`: memory at ten times the documents", most / least, "×", most=1.2,
                  detail=f"{most:.3g} and {least:.3g} MB")


def overhead(lab: Lab) -> Iterator[Figure]:
    """With one tiny document a batch, all the time is that of the batch itself."""
    count = 500
    file = lab.write("tiny.ndjson", (as_line({"id": str(number)}) for number in range(count)))
    flow = write_flow(lab, "tiny", f"file = {file}", "command = cat", batch=1)
    yield Figure("`run FILE`: a batch's fixed cost on SQLite, with one command",
                 1000 * timed(["docflow", "run", "--jobs=1", flow]).wall / count, " ms")


def run(lab: Lab) -> Iterator[Figure]:
    with redis_server(lab.scratch / "redis") as redis:
        settings = ["env", f"GAOKU_REDIS={redis}"]
        yield from against_parallel(lab, settings)
        yield worker_memory(lab, settings)
        yield from costs(lab, redis)
    yield from memory(lab)
    yield from overhead(lab)
