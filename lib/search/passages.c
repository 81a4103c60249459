/* Lists the sentences of a hit that have a match, for `search --passages`. */
#include "gaoku/core/text.h"
#include "gaoku/nlp/sentences.h"
#include "gaoku/search/search.h"

/* Converts pointers into a text to offsets in characters. The pointers must not decrease. */
typedef struct {
	const char *counted;
	int64_t offset;
} Counter;

static void set_offset(Record *record, const char *name, Counter *counter, const char *place)
{
	counter->offset += text_length(counter->counted, place - counter->counted);
	counter->counted = place;
	record_set_int(record, name, counter->offset);
}

/* Returns the passage from `start` to `end` without the white space around it. */
static Record *passage_new(const char *field, Counter *counter, const char *start, const char *end,
			   const Match *matches, size_t count)
{
	Record *passage = record_new();
	g_autoptr(GPtrArray) spans = record_array_new();
	size_t size = end - start;

	text_trim(&start, &size);
	end = MAX(start + size, matches[count - 1].end);
	start = MIN(start, matches[0].start);
	record_set_text(passage, "field", field);
	set_offset(passage, "start", counter, start);
	for (size_t i = 0; i < count; i++) {
		g_ptr_array_add(spans, record_new());
		set_offset(spans->pdata[i], "start", counter, matches[i].start);
		set_offset(spans->pdata[i], "end", counter, matches[i].end);
	}
	set_offset(passage, "end", counter, end);
	record_take_text(passage, "text", g_strndup(start, end - start));
	record_set_records(passage, "matches", spans);
	return passage;
}

/* A match that runs on into the next sentence makes one passage of the two. */
static void add_passages(GPtrArray *passages, const Search *search, const Record *record,
			 const char *field)
{
	g_autoptr(GArray) found = search_matches(search, record, field);
	const Match *matches = (const Match *)found->data;
	const char *end = record_text_or_empty(record, field);
	Counter counter = { .counted = end };

	for (size_t next = 0; next < found->len;) {
		const char *start = end;
		size_t first = next;

		end = sentence_end(start);
		for (; next < found->len && matches[next].start < end; next++)
			while (end < matches[next].end)
				end = sentence_end(end);
		if (next > first)
			g_ptr_array_add(passages, passage_new(field, &counter, start, end,
							      matches + first, next - first));
	}
}

void search_add_passages(const Search *search, Record *record)
{
	g_autoptr(GPtrArray) passages = record_array_new();

	for (const char *const *field = search->schema->texts; *field; field++)
		add_passages(passages, search, record, *field);
	record_set_records(record, PASSAGES_FIELD, passages);
}
