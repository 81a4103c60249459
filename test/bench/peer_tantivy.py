"""tantivy at the jobs that the store does, as a peer for the benchmarks.

usage: peer_tantivy.py build FOLDER FILE
       peer_tantivy.py query FOLDER

`build` indexes segmented records, and prints the CPU-seconds that it took. `query` reads one JSON
request a line, and prints a line of JSON with its `seconds` and its `answer`. A request has:

    words    phrases, of which the title or the content must have one
    equals   a field and the value that it must have
    window   the first second, and the second after the last
    by       a field whose values are counted
    limit    the number of rows of `by`, or else of the best hits; without it, hits are counted
"""

import json
import sys
import time
import unicodedata
from datetime import datetime
from typing import Any

from tantivy import (Document, FieldType, Index, Occur, Query, Schema, SchemaBuilder, Searcher,
                     TextAnalyzerBuilder, Tokenizer)

WEIGHTS = {"title": 4.0, "content": 1.0}
COUNTED_FIELDS = ["month", "entity", "source", "event", "type"]
HEAP_BYTES = 256_000_000
ROUNDS = 3


def characters(text: str) -> list[str]:
    """One token for each character, with case and width folded. A space is a token too."""
    return list("␣".join(unicodedata.normalize("NFKC", text).lower().split()))


def make_schema() -> Schema:
    builder = SchemaBuilder()
    for name in WEIGHTS:
        builder.add_text_field(name, tokenizer_name="spaced")
    for name in ["id", "url", *COUNTED_FIELDS]:
        builder.add_text_field(name, fast=name in COUNTED_FIELDS, tokenizer_name="raw",
                               index_option="basic")
    builder.add_integer_field("time", fast=True)
    builder.add_bytes_field("record", stored=True)
    return builder.build()


def prepare(article: dict) -> dict[str, list]:
    """The values to index. The stored record lacks the word strings, which can be made again."""
    record = {name: value for name, value in article.items() if not name.endswith("NLP")}
    single = {"id": article["id"], "url": article.get("url"), "source": article.get("source"),
              "month": article["publishTime"][:len("2024-03")],
              "event": article.get("relationEvent", {}).get("eventId"),
              "type": article.get("materialType"),
              "time": int(datetime.fromisoformat(article["publishTime"]).timestamp()),
              "record": json.dumps(record, ensure_ascii=False, separators=(",", ":")).encode(),
              **{name: " ".join(characters(article.get(name, ""))) for name in WEIGHTS}}
    return {"entity": list({entity["text"] for entity in article.get("entities", [])}),
            **{name: [value] for name, value in single.items() if value}}


def build(folder: str, path: str) -> None:
    """Python's parsing and preparing of the records is left out of the time."""
    start, in_python = time.process_time(), 0.0
    schema = make_schema()
    index = Index(schema, folder)
    index.register_tokenizer("spaced", TextAnalyzerBuilder(Tokenizer.whitespace()).build())
    writer = index.writer(HEAP_BYTES, num_threads=1)
    with open(path, "rb") as lines:
        for line in lines:
            before = time.thread_time()
            values = prepare(json.loads(line))
            in_python += time.thread_time() - before
            document = Document()
            document.add_bytes("record", values.pop("record")[0])
            document.extend(values, schema)
            writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()
    print(f"{time.process_time() - start - in_python:.6f}")


def phrase(schema: Schema, field: str, word: str) -> Query:
    tokens = characters(word)
    if len(tokens) == 1:
        return Query.term_query(schema, field, tokens[0], index_option="freq")
    return Query.phrase_query(schema, field, list(tokens))


def make_query(schema: Schema, request: dict) -> Query:
    parts = []
    if "words" in request:
        parts.append(Query.boolean_query(
            [(Occur.Should, Query.boost_query(phrase(schema, field, word), weight))
             for word in request["words"] for field, weight in WEIGHTS.items()]))
    if "equals" in request:
        field, value = request["equals"]
        parts.append(Query.term_query(schema, field, value, index_option="basic"))
    if "window" in request:
        since, until = request["window"]
        parts.append(Query.range_query(schema, "time", FieldType.Integer, since, until - 1))
    if len(parts) > 1:
        return Query.boolean_query([(Occur.Must, part) for part in parts])
    return parts[0] if parts else Query.all_query()


def answer(schema: Schema, searcher: Searcher, request: dict) -> Any:
    query = make_query(schema, request)
    if "by" in request:
        terms = {"field": request["by"], "size": request["limit"]}
        buckets = searcher.aggregate(query, {"by": {"terms": terms}})["by"]["buckets"]
        return {bucket["key"]: bucket["doc_count"] for bucket in buckets}
    if "limit" in request:
        hits = searcher.search(query, request["limit"], count=False).hits
        return len([searcher.doc(address)["record"] for _, address in hits])
    # Ordering by a field spares tantivy the scoring of every hit.
    return searcher.search(query, 1, count=True, order_by_field="time").count


def serve(folder: str) -> None:
    """The index is open already, and the fastest of a few rounds counts."""
    index = Index.open(folder)
    searcher = index.searcher()
    for request in map(json.loads, sys.stdin):
        times = []
        for _ in range(ROUNDS):
            start = time.process_time()
            result = answer(index.schema, searcher, request)
            times.append(time.process_time() - start)
        print(json.dumps({"seconds": min(times), "answer": result}))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["build", folder, path]:
            build(folder, path)
        case ["query", folder]:
            serve(folder)
        case _:
            sys.exit(__doc__.split("\n\n")[1])
