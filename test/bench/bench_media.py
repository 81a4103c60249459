"""Real headlines burned into a video, read by mediascan's provider local, and searched for."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

from figures import Figure
from lab import Archive, Lab
from measure import output, timed

HEADLINES = 20
SECONDS = 2  # of each
SCENERY = "testsrc2=s=854x480:r=6,eq=brightness=-0.2:saturation=0.5"
LOOKS = {"on a band": "box=1:boxcolor=navy:boxborderw=12", "outlined": "borderw=2"}


def choose_headlines(lab: Lab) -> list[str]:
    """Those that fit on one line, whatever characters they have."""
    titles = {article["title"].strip() for article in lab.articles}
    return random.Random(0).sample(sorted(t for t in titles if 8 <= len(t) <= 26), HEADLINES)


def film(lab: Lab, headlines: list[str], look: str, video: Path) -> None:
    filters = [SCENERY]
    for number, headline in enumerate(headlines):
        file = lab.write(f"headline-{number}.txt", [headline])
        filters.append(f"drawtext=textfile={file.name}:expansion=none:font=Noto Sans CJK SC"
                       f":fontsize=30:fontcolor=white:{look}:x=(w-tw)/2:y=h*0.8"
                       f":enable='eq(floor(t/{SECONDS}),{number})'")
    timed(["env", "-C", lab.scratch, "ffmpeg", "-v", "error", "-f", "lavfi", "-i",
           ",".join(filters), "-t", str(SECONDS * HEADLINES), "-preset", "ultrafast", video])


def scan(lab: Lab, video: Path) -> Archive:
    article = lab.write("video.ndjson", [json.dumps({"id": "v", "videoUrl": str(video)})])
    archive = Archive(video.with_suffix(".home"), 0)
    timed(archive.command("store", "put", article))
    timed(archive.command("mediascan", "submit", article))
    run = archive.command(f"GAOKU_MEDIA_FOLDERS={lab.scratch}", "mediascan", "run")
    return Archive(archive.home, timed(run).cpu)


def is_found(archive: Archive, headline: str) -> bool:
    return bool(output(archive.command("search", "--in=media", "--", headline)))


def run(lab: Lab) -> Iterator[Figure]:
    headlines = choose_headlines(lab)
    for number, (name, look) in enumerate(LOOKS.items()):
        video = lab.scratch / f"headlines-{number}.mp4"
        film(lab, headlines, look, video)
        archive = scan(lab, video)
        found = sum(is_found(archive, headline) for headline in headlines)
        yield Figure(f"Headlines found whole, {name}", found,
                     detail=f"of {HEADLINES}; {SECONDS * HEADLINES} s of 480p took "
                     f"{archive.load_seconds:.1f} s of CPU")
