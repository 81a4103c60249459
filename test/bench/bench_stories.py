"""stories on the broadcast news: the known stories, and the cost of an update.

An article concerns the war in Iran if it is from the war's first day or later, and its title or
lead names Iran, the Strait of Hormuz or the two sides.
"""

import json
import re
from collections.abc import Iterator
from datetime import date, timedelta

from figures import Figure
from lab import Archive, Lab, as_line
from measure import output, timed, timed_with_memory

WAR = ("2026-02-28", "2026-05-22")
OF_THE_WAR = re.compile("伊朗|霍尔木兹|美伊|伊美|美以伊")
LEAD_CHARACTERS = 200
MISSIONS = ["十五", "十六", "十七", "十八", "十九", "二十", "二十一", "二十二"]
BUSY_DAY_ARTICLES = 2000


def loaded(lab: Lab, name: str, articles: list[dict]) -> Archive:
    archive = Archive(lab.scratch / f"{name}.home", 0)
    timed(archive.command("store", "put", str(lab.write(f"{name}.ndjson", map(as_line, articles)))))
    return archive


def members(archive: Archive) -> dict[str, set[str]]:
    ids = [json.loads(line)["id"] for line in output(archive.command("stories", "list"))]
    return {id: {json.loads(line)["id"] for line in
                 output(archive.command("search", "--story", id, "--fields=id"))} for id in ids}


def known_stories(articles: list[dict], stories: dict[str, set[str]]) -> Iterator[Figure]:
    def best(pattern: str, since: str = "", until: str = "9") -> tuple[str, float]:
        """The story with most of the titles that match, and its percentage of them."""
        wanted = {article["id"] for article in articles
                  if since <= article["publishTime"] < until
                  and re.search(pattern, article["title"])}
        id = max(stories, key=lambda id: len(stories[id] & wanted))
        return id, 100 * len(stories[id] & wanted) / len(wanted)

    war, recall = best("伊朗", *WAR)
    right = sum(article["id"] in stories[war] and article["publishTime"] >= WAR[0]
                and bool(OF_THE_WAR.search(article["title"] + article["content"][:LEAD_CHARACTERS]))
                for article in articles)
    yield Figure("Titles with 伊朗 in one story", recall, "%", least=80)
    yield Figure("That story's articles about the war", 100 * right / len(stories[war]), "%",
                 least=90, detail=f"{right} of {len(stories[war])}")
    yield Figure("China-US trade talks of 2025 in one story",
                 best("中美.*(经贸|关税)", "2025-05", "2026")[1], "%", least=80)
    yield Figure("Typhoon 桦加沙 in one story", best("桦加沙")[1], "%", least=80)
    missions = {id for id, share in (best(f"神舟{number}号") for number in MISSIONS) if share >= 80}
    yield Figure("Shenzhou missions with a story of their own", len(missions), least=len(MISSIONS))


def at_volume(lab: Lab, articles: list[dict]) -> Iterator[Figure]:
    """A busy desk: the news in its order, on as few days as it fills."""
    moved = [{**article, "publishTime": str(date(2026, 3, 1) + timedelta(n // BUSY_DAY_ARTICLES))}
             for n, article in enumerate(articles)]
    last_day = (len(moved) // BUSY_DAY_ARTICLES - 1) * BUSY_DAY_ARTICLES
    archive = loaded(lab, "busy", moved[:last_day])
    update = archive.command("stories", "update")
    timed(update)
    loaded(lab, "busy", moved[last_day:last_day + BUSY_DAY_ARTICLES])
    usage, peak = timed_with_memory(update)
    yield Figure("`stories update`, one more day of 2,000 articles", usage.cpu, " s", most=5,
                 detail=f"CPU time; {peak:.0f} MB")
    yield Figure("`stories update`, nothing new", timed(update).cpu, " s", most=0.1)


def run(lab: Lab) -> Iterator[Figure]:
    pipeline = 'set -o pipefail; ingest --split-digests "$1" | segment'
    records = map(json.loads, output(["bash", "-c", pipeline, "tag", lab.records]))
    articles = sorted((record for record in records if "title" in record and "content" in record),
                      key=lambda article: article["publishTime"])
    archive = loaded(lab, "stories", articles)
    usage, peak = timed_with_memory(archive.command("stories", "update"))
    yield Figure("`stories update`, the whole news", usage.cpu, " s",
                 detail=f"CPU time; {len(articles)} articles, {peak:.0f} MB")
    yield from known_stories(articles, members(archive))
    yield from at_volume(lab, articles)
