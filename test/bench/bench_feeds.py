"""ingest of an RSS feed against feedparser."""

from collections.abc import Iterator
from datetime import datetime
from email.utils import format_datetime
from pathlib import Path
from xml.sax.saxutils import escape

from figures import Figure
from lab import Lab
from measure import medians, peer_rate, rate, speed_ratio


def item(article: dict) -> str:
    lines = (article.get("content") or "").splitlines()
    time = article.get("publishTime")
    elements = {"guid": article["id"], "title": article.get("title"), "link": article.get("url"),
                "pubDate": time and format_datetime(datetime.fromisoformat(time)),
                "description": "".join(f"<p>{escape(line)}</p>" for line in lines)}
    xml = "".join(f"<{name}>{escape(text)}</{name}>" for name, text in elements.items() if text)
    return "".join(filter(str.isprintable, f"<item>{xml}</item>")) + "\n"


def write_feed(lab: Lab) -> Path:
    """The news as one feed, with its paragraphs in HTML."""
    path = lab.records.with_name("news.rss")
    with path.open("w", encoding="utf-8") as feed:
        feed.write('<rss version="2.0"><channel><title>News</title>\n')
        feed.writelines(map(item, lab.articles))
        feed.write("</channel></rss>\n")
    return path


def run(lab: Lab) -> Iterator[Figure]:
    file = write_feed(lab)
    ours, theirs = medians(lambda: rate("ingest", file=file),
                           lambda: peer_rate("peer_feedparser.py", file=file))
    yield speed_ratio("`ingest` of RSS against feedparser", ours, theirs, least=2)
