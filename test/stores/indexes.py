"""Usage: indexes.py save >FILE
       indexes.py load <FILE

Copies a store's indexes out of GAOKU_STORE, or back in, without gaoku's help: settings, mappings,
aliases and documents. They are loaded under the GAOKU_STORE_PREFIX of the moment.
"""
import json
import os
import sys
from urllib.request import ProxyHandler, Request, build_opener

PREFIX, MARK = os.environ["GAOKU_STORE_PREFIX"], "@PREFIX@"
SET_BY_CLUSTER = {"creation_date", "provided_name", "uuid", "version"}


def call(method, path, *lines):
    # Compact and unescaped, as gaoku wrote them: its digests are of the bytes.
    body = "".join(json.dumps(line, ensure_ascii=False, separators=(",", ":")) + "\n"
                   for line in lines).encode() or None
    request = Request(os.environ["GAOKU_STORE"] + path, body, {"Content-Type": "application/json"},
                      method=method)
    with build_opener(ProxyHandler({})).open(request) as reply:
        return json.load(reply)


def save():
    indexes = call("GET", f"/{PREFIX}*")
    for name, index in indexes.items():
        index["settings"] = {key: value for key, value in index["settings"]["index"].items()
                             if key not in SET_BY_CLUSTER}
        hits = call("GET", f"/{name}/_search?size=10000")["hits"]["hits"]
        index["documents"] = {hit["_id"]: hit["_source"] for hit in hits}
    print(json.dumps(indexes, ensure_ascii=False).replace(PREFIX, MARK))


def load():
    lines = []
    for name, index in json.loads(sys.stdin.read().replace(MARK, PREFIX)).items():
        for key, document in index.pop("documents").items():
            lines += [{"index": {"_index": name, "_id": key}}, document]
        call("PUT", f"/{name}", index)
    assert not call("POST", "/_bulk?refresh", *lines)["errors"]


{"save": save, "load": load}[sys.argv[1]]()
