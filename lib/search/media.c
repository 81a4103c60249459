/* Searches the captions and faces that mediascan found, and reports their times in the video. */
#include "gaoku/core/compare.h"
#include "gaoku/search/search.h"
#include "gaoku/store/schema.h"

bool search_has_caption(const Record *article, const char *wanted, void *data)
{
	const Search *search = data;
	const Analyzer *analyzer = search->mode == MATCH_EXACT ? search->analyzer : NULL;
	g_autoptr(Query) query = query_text_as(NULL, wanted, search->literal, analyzer);
	g_autoptr(GArray) captions = article_captions(article);
	g_autoptr(Record) caption = record_new();

	for (size_t i = 0; i < captions->len; i++) {
		record_take_text(caption, "content",
				 caption_text(g_array_index(captions, Json, i)));
		if (query_matches(query, schema_of(ARTICLES), caption))
			return true;
	}
	return false;
}

static bool face_is(const Search *search, Json face, const char *wanted)
{
	g_autofree char *name = json_text(json_member(face, "name"));
	g_autofree char *key = match_key(name ?: "");
	g_autofree char *confidence = json_text(json_member(face, "confidence"));

	return strcmp(key, wanted) == 0 &&
	       g_ascii_strtod(confidence ?: "", NULL) >= search->confidence;
}

bool search_has_face(const Record *article, const char *wanted, void *search)
{
	g_autoptr(GArray) faces = article_faces(article);

	for (size_t i = 0; i < faces->len; i++)
		if (face_is(search, g_array_index(faces, Json, i), wanted))
			return true;
	return false;
}

static Record *add_hit(GPtrArray *hits, Json start, Json end)
{
	Record *hit = record_new();

	record_set(hit, "start", start);
	record_set(hit, "end", end);
	g_ptr_array_add(hits, hit);
	return hit;
}

static void add_caption_hits(GPtrArray *hits, const Search *search, const Record *article)
{
	g_autoptr(GArray) captions = article_captions(article);

	for (size_t i = 0; i < captions->len; i++) {
		Json caption = g_array_index(captions, Json, i);
		g_autofree char *text = caption_text(caption);
		g_autoptr(GArray) matches = search_matches_in(search, text);

		if (matches->len)
			record_set_text(add_hit(hits, json_member(caption, "start"),
						json_member(caption, "end")),
					"text", text);
	}
}

/* Adds a hit for each appearance of a face, or a single hit without times if none are known. */
static void add_appearances(GPtrArray *hits, Json face)
{
	JsonIter times = json_iter(json_member(face, "times"));
	bool timed = json_next(&times);

	do {
		JsonIter span = json_iter(timed ? times.value : (Json){ 0 });
		Json start = json_next(&span) ? span.value : (Json){ 0 };
		Record *hit = add_hit(hits, start, json_next(&span) ? span.value : (Json){ 0 });

		record_set(hit, "face", json_member(face, "name"));
		record_set(hit, "confidence", json_member(face, "confidence"));
	} while (timed && json_next(&times));
}

static void add_face_hits(GPtrArray *hits, const Search *search, const Record *article)
{
	g_autoptr(GArray) faces = article_faces(article);

	for (size_t i = 0; i < faces->len; i++)
		for (size_t name = 0; name < search->faces->len; name++)
			if (face_is(search, g_array_index(faces, Json, i),
				    search->faces->pdata[name]))
				add_appearances(hits, g_array_index(faces, Json, i));
}

static int by_start(const void *a, const void *b)
{
	double left = g_ascii_strtod(record_text_or_empty(*(Record *const *)a, "start"), NULL);
	double right = g_ascii_strtod(record_text_or_empty(*(Record *const *)b, "start"), NULL);

	return COMPARE(left, right);
}

bool search_is_in_media(const Search *search)
{
	return search->faces->len || (search->scope == IN_MEDIA && search->marks->len);
}

void search_add_media_hits(const Search *search, Record *article)
{
	g_autoptr(GPtrArray) hits = record_array_new();

	if (search->scope == IN_MEDIA)
		add_caption_hits(hits, search, article);
	add_face_hits(hits, search, article);
	g_ptr_array_sort(hits, by_start);
	record_set_records(article, MEDIA_HITS, hits);
}
