"""crawl-load against each database's own importer, and with ten times the rows.

The files have every column of their tables, so that the importers can take them as they are.
"""

import csv
import hashlib
import json
import os
import random
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from figures import Figure
from lab import Lab
from measure import Command, medians, output, time_ratio, timed, timed_with_memory

MARIADB = Path(__file__).resolve().parents[1] / "servers" / "mariadb.sh"
DAY = "2024-03-01"
TENANTS = [f"t{number}" for number in range(20)]
PROJECTS = [100, 200]
ENGINES = ["baidu", "baidu", "sogou", "sogou", "360"]
KEYWORDS = 157  # in each project, which makes a million rows

PAGE = "result_id url_key url title summary source"
DETAIL = "detail_id result_id keyword_id channel_id rank_no weight"
COLUMNS = {
    "to_b_crawl_channel_his": "channel_id channel_name engine",
    "to_b_crawl_keywrod_his": "keyword_id keyword",
    "to_b_total_search_his": "keyword_id channel_id total_search",
    "tm_b_search_result_detail": PAGE,
    "tm_b_sentiment_detail": DETAIL,
    "tm_b_pro_detail_relation": "detail_id brand_id crawled_state sentiment_state"
                                " advertorial_state soft_id origin_id origin_state",
    "tm_b_sentiment_duplicate": "detail_id url_key url title",
    "tm_b_search_result_detail_noise": PAGE,
    "tm_b_sentiment_detail_noise": DETAIL,
    "tm_b_pro_detail_relation_noise": "detail_id brand_id",
    "tm_b_softPaper": "url_key url engine inclusions",
    "tm_b_sentiment_detail_origin": "url_key url http_status",
}
Row = tuple[str, list]


class Project:
    """An invented crawl. A fifth of its pages come twice, and one detail in fifty has no mate."""

    def __init__(self, number: int, titles: list[str]) -> None:
        self.number, self.titles, self.random = number, titles, random.Random(number)
        self.pages = self.details = 0
        self.real_pages: list[int] = []  # those that are not noise

    def link(self, page: int) -> list:
        url = f"https://site{page % 97}.example.com/{self.number}/news/2024/{page}.html"
        return [int(hashlib.md5(url.encode()).hexdigest()[:15], 16), url]

    def rank(self, keyword: int, channel: int, rank: int) -> Iterator[Row]:
        chance = self.random.random
        noise = "_noise" if chance() < 0.1 else ""
        self.details += 1
        if noise or len(self.real_pages) < 10 or chance() < 0.8:
            page = self.pages = self.pages + 1
            title, summary = self.random.choices(self.titles, k=2)
            yield f"tm_b_search_result_detail{noise}", [page, *self.link(page), title, summary, "网"]
            if not noise:
                self.real_pages.append(page)
        else:
            page = self.random.choice(self.real_pages)
        if chance() < 0.99:
            yield f"tm_b_sentiment_detail{noise}", [self.details, page, keyword, channel, rank,
                                                    11 - rank]
        brands = self.random.sample(range(3), self.random.choices([0, 1, 2], [1, 79, 20])[0])
        for brand in sorted(self.number + brand for brand in brands):
            state = self.random.randrange(4)
            rest = [] if noise else [state, state, 0, "", "", ""]
            yield f"tm_b_pro_detail_relation{noise}", [self.details, brand, *rest]
            is_first = not noise and page == self.pages and brand == self.number + brands[0]
            if state == 2 and is_first and chance() < 0.05:
                yield "history", [brand, keyword, channel, self.link(page)[1]]
                yield "tm_b_sentiment_detail_origin", [*self.link(page), 404]
        if chance() < 0.05:
            yield "tm_b_sentiment_duplicate", [self.details, *self.link(page + 1), "更多"]

    def rows(self, keywords: int) -> Iterator[Row]:
        for channel, engine in enumerate(ENGINES):
            yield "to_b_crawl_channel_his", [channel, engine, engine]
        for keyword in range(keywords):
            yield "to_b_crawl_keywrod_his", [keyword, f"词{keyword}"]
            for channel in range(len(ENGINES)):
                yield "to_b_total_search_his", [keyword, channel, self.random.randrange(10**8)]
                for rank in range(1, 11):
                    yield from self.rank(keyword, channel, rank)
        for page in range(1, self.pages, 100):
            yield "advertorials", self.link(page)[1:]
            yield "tm_b_softPaper", [*self.link(page), "baidu", 2]


@dataclass
class Crawl:
    """A day's folder in which all tenants have the same files, and what their manager imports."""

    root: Path
    rows: int
    lists: dict[str, list[dict]]

    def files(self, tenant: str) -> Iterator[tuple[str, Path]]:
        for project in PROJECTS:
            for table in COLUMNS:
                yield table, self.root / DAY / tenant / f"{project}_{table}.txt"


def write_project(project: Project, keywords: int, crawl: Crawl) -> None:
    number = project.number
    listed = {"history": ["brandId", "keywordId", "channelId", "url"], "advertorials": ["url"]}
    with ExitStack() as files:
        writers = {}
        for table, columns in COLUMNS.items():
            path = crawl.root / DAY / TENANTS[0] / f"{number}_{table}.txt"
            writers[table] = csv.writer(files.enter_context(path.open("w")), lineterminator="\n")
            writers[table].writerow(["crawl_date", "project_id", *columns.split()])
        for table, row in project.rows(keywords):
            if table in listed:
                crawl.lists[table].append({"projectId": number, **dict(zip(listed[table], row))})
            else:
                writers[table].writerow([DAY, number, *row])
                crawl.rows += len(TENANTS)
    crawl.lists["projects"].append({
        "projectId": number, "name": "项目", "state": "active", "brand": "甲",
        "competitors": f"{number + 1}:乙;{number + 2}:丙", "keywords": "0:词0"})


def write_crawl(root: Path, keywords: int, titles: list[str]) -> Crawl:
    crawl = Crawl(root, 0, {"projects": [], "advertorials": [], "history": []})
    (root / DAY / TENANTS[0]).mkdir(parents=True)
    for number in PROJECTS:
        write_project(Project(number, titles), keywords, crawl)
    for tenant in TENANTS[1:]:
        shutil.copytree(root / DAY / TENANTS[0], root / DAY / tenant, copy_function=os.link)
    return crawl


class SQLite:
    name, importer = "SQLite", "`.import`"

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.settings = ["env", f"GAOKU_REPUTATION_FOLDER={folder}"]

    def empty(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def client(self) -> Command:
        return ["sh", "-c", 'sqlite3 -bail "$0/$1.db" <"$1.sql"', self.folder]

    def import_line(self, table: str, file: Path) -> str:
        return f".import --csv --skip 1 '{file}' {table}"


class MariaDB:
    name, importer = "MariaDB", "`LOAD DATA`"

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        url = output([MARIADB, "start", folder, "--innodb-buffer-pool-size=512M",
                      "--innodb-log-file-size=256M"])[0]
        self.settings = ["env", f"GAOKU_REPUTATION_URL={url}"]

    def empty(self) -> None:
        output([MARIADB, "sql", self.folder],
               "".join(f"DROP DATABASE IF EXISTS gaoku_{tenant};" for tenant in TENANTS))

    def client(self) -> Command:
        return ["sh", "-c", '"$0" sql "$1" --local-infile "gaoku_$2" <"$2.sql"', MARIADB,
                self.folder]

    def import_line(self, table: str, file: Path) -> str:
        empty = ("soft_id", "origin_id", "origin_state")
        columns = ", ".join("@empty" if name in empty else name for name in COLUMNS[table].split())
        return (f"LOAD DATA LOCAL INFILE '{file}' INTO TABLE {table} CHARACTER SET utf8mb4"
                f" FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '\"' IGNORE 1 LINES"
                f" (crawl_date, project_id, {columns});")


def start_afresh(database: SQLite | MariaDB, crawl: Crawl) -> None:
    database.empty()
    for verb, rows in crawl.lists.items():
        lines = "\n".join(map(json.dumps, rows))
        for tenant in TENANTS:
            output([*database.settings, "reputation", verb, "import", "--tenant", tenant], lines)
    os.sync()


def bare_import(database: SQLite | MariaDB, crawl: Crawl) -> float:
    """As many tenants at once as crawl-load takes, and each in one transaction."""
    start_afresh(database, crawl)
    for tenant in TENANTS:
        lines = [database.import_line(table, file) for table, file in crawl.files(tenant)]
        (crawl.root / f"{tenant}.sql").write_text("\n".join(["BEGIN;", *lines, "COMMIT;\n"]))
    (crawl.root / "tenants").write_text("\n".join(TENANTS))
    return timed(["env", "-C", crawl.root, "xargs", "--arg-file=tenants", "--max-args=1",
                  f"--max-procs={len(os.sched_getaffinity(0))}", *database.client()]).wall


def load(database: SQLite | MariaDB, crawl: Crawl, peaks: dict[int, float]) -> float:
    start_afresh(database, crawl)
    usage, peaks[crawl.rows] = timed_with_memory(
        [*database.settings, "crawl-load", crawl.root, "--date", DAY])
    return usage.wall


def compare(database: SQLite | MariaDB, crawl: Crawl, tenfold: Crawl) -> Iterator[Figure]:
    peaks: dict[int, float] = {}
    ours, bare = medians(lambda: load(database, crawl, peaks), lambda: bare_import(database, crawl))
    yield time_ratio(f"`crawl-load` of {crawl.rows:,} rows on {database.name} against "
                     f"{database.importer}", ours, bare, most=3)
    yield time_ratio(f"ten times the rows on {database.name}, time",
                     load(database, tenfold, peaks), ours, most=12)
    small, large = peaks[crawl.rows], peaks[tenfold.rows]
    yield Figure(f"ten times the rows on {database.name}, memory", large / small, "×", most=1.5,
                 detail=f"{large:.0f} and {small:.0f} MB")
    database.empty()


def run(lab: Lab) -> Iterator[Figure]:
    titles = [article["title"] for article in lab.articles[:5000] if article.get("title")]
    crawl = write_crawl(lab.scratch / "crawl", KEYWORDS, titles)
    tenfold = write_crawl(lab.scratch / "tenfold-crawl", 10 * KEYWORDS, titles)
    yield from compare(SQLite(lab.scratch / "tenants"), crawl, tenfold)
    try:
        yield from compare(MariaDB(lab.scratch / "mariadb"), crawl, tenfold)
    finally:
        subprocess.run([MARIADB, "stop", lab.scratch / "mariadb"], check=True)
