"""graphgen against jieba's posseg, graphwalk near against Kùzu, and graphwalk update."""

import json
import random
import shutil
import statistics
from collections.abc import Iterator
from pathlib import Path

import kuzu

from figures import Figure
from lab import Archive, Lab
from measure import (Command, medians, megabytes, output, peer_rate, speed_ratio, time_ratio, timed,
                     timed_with_memory)

RARE = 3  # articles in the news, and so ten times as many in the larger store
NAMES = 11
DAY_ARTICLES = 100
SCHEMA = [
    "CREATE NODE TABLE Vertex(id STRING PRIMARY KEY, name STRING, type STRING, terms STRING)",
    "CREATE REL TABLE Edge(FROM Vertex TO Vertex, kind STRING, weight DOUBLE)",
]
DEGREES = """MATCH (thing:Vertex)-[:Edge]->(article:Vertex {type: 'DOCUMENT'})
             WHERE thing.type IN ['PERSON', 'POSITION']
             RETURN thing.id, thing.type, thing.name, count(article) AS articles
             ORDER BY articles DESC, thing.id"""
NEAR = """MATCH (asked:Vertex {id: $id})-[:Edge]->(article:Vertex)-[:Edge]->(thing:Vertex)
          WHERE thing.id <> $id
          RETURN thing.id, collect(article.id)"""


def load_kuzu(folder: Path, home: Path, separator: str) -> kuzu.Connection:
    database = kuzu.Connection(kuzu.Database(home))
    for statement in SCHEMA:
        database.execute(statement)
    for table, file in (("Vertex", "vertex.csv"), ("Edge", "edge.csv")):
        database.execute(f"COPY {table} FROM '{folder / file}' (HEADER=true, DELIM='{separator}')")
    return database


def loaded_share(database: kuzu.Connection, folder: Path) -> float:
    rows = sum(file.read_bytes().count(b"\n") - 1 for file in folder.glob("*.csv"))
    loaded = sum(database.execute(f"MATCH {pattern} RETURN count(*)").get_next()[0]
                 for pattern in ("(:Vertex)", "()-[:Edge]->()"))
    return 100 * loaded / rows


def agrees(database: kuzu.Connection, archive: Archive, id: str, type: str, name: str) -> bool:
    """The same neighbours, and for each the same count and the same articles."""
    theirs = {thing: (len(articles), sorted(articles))
              for thing, articles in database.execute(NEAR, {"id": id}).get_all()}
    near = archive.command("graphwalk", "near", "--limit=0", "--articles=0", "--digests",
                           f"{type}:{name}")
    return theirs == {row["id"]: (row["count"], sorted(each["id"] for each in row["articles"]))
                      for row in map(json.loads, output(near))}


def graphgen(archive: Archive, *options: str) -> Command:
    return archive.command("bash", "-c", 'set -o pipefail; search | graphgen "$@"', "-", *options)


def near_seconds(name: str, *archives: Archive) -> list[float]:
    commands = [archive.command("graphwalk", "near", "--digests", name) for archive in archives]
    return medians(*(lambda command=command: timed(command).cpu for command in commands), rounds=7)


def first_near_seconds(name: str, archive: Archive) -> float:
    """A write outdates the cached list of the articles that are taken down."""
    timed(archive.command("bash", "-c", """jq -n '{id: "x", title: "\\(now)"}' -c | store put"""))
    seconds = timed(archive.command("graphwalk", "near", "--digests", name)).cpu
    timed(archive.command("store", "delete", "x"))
    return seconds


def publish_tenfold(lab: Lab, analysed: Path) -> Figure:
    """The copies have the ids of those in the ten-fold store, and need no tagging."""
    with analysed.open(encoding="utf-8") as file:
        copies = lab.write_tenfold("analysed-tenfold.ndjson", list(map(json.loads, file)))
    folder = lab.scratch / "tenfold.graph"
    timed(["graphgen", "--out", folder, copies])
    copies.unlink()
    usage, peak = timed_with_memory(lab.tenfold_archive.command("graphwalk", "publish", folder))
    return Figure("`graphwalk publish` of the ten-fold news", usage.cpu, " s",
                  detail=f"{peak:.0f} MB at most")


def update_tenfold(lab: Lab, analysed: Path) -> Iterator[Figure]:
    """The first update, one after a new day, an idle one, and a query after an alias."""
    with analysed.open(encoding="utf-8") as file:
        articles = list(map(json.loads, file))
    copies = lab.write_tenfold("analysed-tenfold.ndjson", articles)
    archive = Archive(lab.scratch / "update.home", 0)
    timed(archive.command("store", "put", copies))
    copies.unlink()
    update = archive.command("graphwalk", "update")
    full = timed(update).cpu
    day = [{**article, "id": f"new-{article['id']}"} for article in articles[-DAY_ARTICLES:]]
    timed(archive.command("store", "put", lab.write("day.ndjson", map(json.dumps, day))))
    yield time_ratio("`graphwalk update` after a new day, against the first, on the ten-fold news",
                     timed(update).cpu, full, most=0.1)
    yield Figure("`graphwalk update` with nothing new", timed(update).cpu, " s", most=0.2)
    timed(archive.command("graphwalk", "near", "上海"))
    timed(archive.command("wordlib", "alias", "上海", "浦东"))
    usage, peak = timed_with_memory(archive.command("graphwalk", "near", "浦东"))
    yield Figure("The first `near` after an alias, on the ten-fold news", usage.cpu, " s", most=1,
                 detail=f"{peak:.0f} MB at most")
    shutil.rmtree(lab.scratch / "update.home")


def run(lab: Lab) -> Iterator[Figure]:
    analysed = lab.scratch / "analysed.ndjson"
    archive = Archive(lab.scratch / "analysed.home", 0)
    timed(archive.command("bash", "-c", 'set -o pipefail; ingest "$1" | segment | tee "$2" |'
                          " store put", "-", lab.records, analysed))
    folder = lab.scratch / "bgraph"
    ours, jieba = medians(
        lambda: megabytes(lab.text) / timed(graphgen(archive, f"--out={folder}")).cpu,
        lambda: peer_rate("peer_jieba.py", "posseg", file=lab.sample_text(0.5)))
    yield speed_ratio("`search` and `graphgen` on stored analysis, against jieba's `posseg`",
                      ours, jieba, least=50)

    timed(graphgen(archive, "--dialect=neo4j", f"--out={lab.scratch / 'neo4j'}"))
    for dialect, separator in (("neo4j", ","), ("bgraph", "#")):
        database = load_kuzu(lab.scratch / dialect, lab.scratch / f"{dialect}.kuzu", separator)
        yield Figure(f"Rows of the {dialect} dialect that Kùzu loads",
                     loaded_share(database, lab.scratch / dialect), "%", least=100, most=100)

    timed(archive.command("graphwalk", "publish", folder))
    things = database.execute(DEGREES).get_all()
    chance = random.Random(0)
    asked = things[:10] + chance.sample(things, 90)
    agreed = sum(agrees(database, archive, *thing[:3]) for thing in asked)
    yield Figure("`graphwalk near` agrees with Cypher", 100 * agreed / len(asked), "%", least=100,
                 detail=f"{len(asked)} names, the ten commonest among them")

    yield from update_tenfold(lab, analysed)
    yield publish_tenfold(lab, analysed)
    rare = chance.sample([name for _, _, name, articles in things if articles <= RARE], NAMES)
    times = [near_seconds(name, lab.tenfold_archive, archive) for name in rare]
    yield time_ratio(f"`near` on {NAMES} rare names, ten-fold news against the news, median",
                     *map(statistics.median, zip(*times)), most=2)
    times = [[first_near_seconds(name, each) for each in (lab.tenfold_archive, archive)]
             for name in rare]
    yield time_ratio("The same, as the first question after a write",
                     *map(statistics.median, zip(*times)), most=2)
    yield Figure(f"`near {things[0][2]}` in the ten-fold news",
                 1000 * near_seconds(things[0][2], lab.tenfold_archive)[0], " ms")
