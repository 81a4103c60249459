"""Usage: find_text.py FOLDER TEXT... < DUMP

Prints each file under the folder, and each record of the dump, that has one of the texts. It looks
through the encodings that gaoku uses: JSON escapes, GB18030, base64, zlib and compressed records.
A single character beyond U+FFFF is also found as a term in the index of articles' contents.
"""

import base64
import json
import pathlib
import re
import shutil
import subprocess
import sys
import zlib

FIND_RECORDS = pathlib.Path(shutil.which("store")).resolve().parents[1] / "unit/find_records"
CONTENT_FIELD = 2


def contents(path):
    data = path.read_bytes()
    return data + subprocess.check_output([FIND_RECORDS, path]) if ".db" in path.name else data


def decodings(data):
    yield data
    for encoded in re.findall(rb'"(?:data|base64)":"([A-Za-z0-9+/=]+)"', data):
        try:
            decoded = base64.b64decode(encoded)
            yield decoded
            yield zlib.decompress(decoded)
        except (ValueError, zlib.error):
            continue


def spellings(text):
    yield from (text.encode(), text.encode("gb18030"), json.dumps(text)[1:-1].encode())
    if len(text) == 1 and ord(text) > 0xffff:
        # The term is stored whole, or as three bytes after the one that it shares with the last.
        for start in (0, 4, CONTENT_FIELD), (1, 3):
            yield bytes(start) + ord(text).to_bytes(3, "big")


def main():
    wanted = [spelling for text in sys.argv[2:] for spelling in spellings(text)]
    places = [(line[:200].decode(errors="replace").strip(), line) for line in sys.stdin.buffer]
    places += [(path, contents(path)) for path in pathlib.Path(sys.argv[1]).rglob("*")
               if path.is_file()]
    for name, data in places:
        if any(spelling in decoded for decoded in decodings(data) for spelling in wanted):
            print(name)


main()
