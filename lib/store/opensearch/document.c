/* This file converts a record to an OpenSearch document, and back. */
#include "opensearch.h"

#include <time.h>

/* The cluster cuts a token at 255 UTF-16 units, which would put a boundary inside a longer word. */
enum { MAX_WORD_BYTES = 250 };

static GString *append_key(GString *out, const char *name, const char *suffix)
{
	g_string_append(g_string_append(out, ",\""), name);
	return g_string_append(g_string_append(out, suffix), "\":");
}

static void append_text(GString *out, const char *name, const char *suffix, const char *text)
{
	if (*text)
		json_append_string(append_key(out, name, suffix), text);
}

/* Appends a time twice: as a date for other programs, and as the number that gaoku sorts by. */
static void append_time(GString *out, const char *name, Time time)
{
	int milliseconds = (time % TIME_SECOND + TIME_SECOND) % TIME_SECOND;
	time_t seconds = time / TIME_SECOND - (time % TIME_SECOND < 0);
	struct tm utc;

	json_append_int(append_key(out, "sortTime", ""), time == TIME_NONE ? UNDATED : time);
	if (time != TIME_NONE && gmtime_r(&seconds, &utc) && utc.tm_year + 1900 <= 9999)
		g_string_append_printf(append_key(out, name, ""),
				       "\"%04d-%02d-%02dT%02d:%02d:%02d.%03dZ\"",
				       utc.tm_year + 1900, utc.tm_mon + 1, utc.tm_mday, utc.tm_hour,
				       utc.tm_min, utc.tm_sec, milliseconds);
}

static void append_record(GString *out, const Record *record, bool quoted)
{
	g_autoptr(GString) json = quoted ? g_string_new(NULL) : NULL;

	record_append(json ?: out, record);
	if (json)
		json_quote(out, json->str, json->len);
}

/* The distinct terms of a record that are not keys. */
typedef struct {
	const Schema *schema;
	/* The items of each field's JSON list. The last list is that of UNINDEXED. */
	GString *lists[MAX_TERM_FIELDS + 1];
	GHashTable *seen;
} TermLists;

static void list_add(TermLists *terms, int field, const char *value, size_t size)
{
	char *key = g_malloc(size + 2);

	key[0] = field + 1;
	*(char *)mempcpy(key + 1, value, size) = '\0';
	if (!g_hash_table_add(terms->seen, key))
		return;
	if (terms->lists[field])
		g_string_append_c(terms->lists[field], ',');
	else
		terms->lists[field] = g_string_new(NULL);
	json_quote(terms->lists[field], value, size);
}

static void note_unindexed(TermLists *terms, const char *path)
{
	list_add(terms, MAX_TERM_FIELDS, path, strlen(path));
}

static void add_term(int field, const char *value, size_t size, void *data)
{
	TermLists *terms = data;

	if (field < MAX_KEYS)
		return;
	if (value)
		list_add(terms, field, value, size);
	else
		note_unindexed(terms, schema_term_path(terms->schema, field));
}

/* Appends the lists of terms, and frees them. */
static void append_lists(GString *out, TermLists *terms)
{
	for (int field = MAX_KEYS; field <= MAX_TERM_FIELDS; field++) {
		g_autoptr(GString) list = g_steal_pointer(&terms->lists[field]);

		if (!list)
			continue;
		append_key(out,
			   field < MAX_TERM_FIELDS ? schema_term_path(terms->schema, field)
						   : UNINDEXED,
			   "");
		g_string_append_c(g_string_append(g_string_append_c(out, '['), list->str), ']');
	}
}

/*
 * Returns, as a new string, a field's converted text with a separator between its words. Returns
 * NULL if the record has no words that spell the text, or if the cluster could not index them.
 */
static char *separate_words(MatchText *text, const Record *record, const char *field)
{
	int stored = text_choice(text_field_names, field);
	const char *notation = stored < 0 ? NULL : record_text(record, words_field_names[stored]);
	g_auto(Words) words = { 0 };

	if (!notation || !words_parse(&words, notation, text->source))
		return NULL;
	match_text_mark_words(text, &words);
	if (!boundary_is_at(text->boundaries, 0) || !boundary_is_at(text->boundaries, text->count))
		return NULL;

	g_autofree char *separated = g_malloc(text->count * (1 + sizeof(gunichar)) + 1);
	char *word = separated, *end = separated;

	for (size_t i = 0; i < text->count; i++) {
		if (i && boundary_is_at(text->boundaries, i)) {
			*end++ = WORD_SEPARATOR;
			word = end;
		}
		end += g_unichar_to_utf8(text->chars[i], end);
		if (end - word > MAX_WORD_BYTES)
			return NULL;
	}
	*end = '\0';
	return g_steal_pointer(&separated);
}

static void append_texts_and_terms(GString *out, const Schema *schema, const Record *record)
{
	g_autoptr(GHashTable) seen = string_map_new(NULL);
	g_autoptr(GString) key = g_string_new(NULL);
	g_auto(MatchText) text = { 0 };
	TermLists terms = { schema, .seen = seen };

	for (const char *const *field = schema->texts; *field; field++) {
		match_text_read(&text, record, *field, false, NULL);
		if (!text.count)
			continue;
		match_text_append(g_string_truncate(key, 0), &text);
		append_text(out, *field, TEXT_SUFFIX, key->str);

		g_autofree char *words = separate_words(&text, record, *field);

		if (words)
			append_text(out, *field, WORDS_SUFFIX, words);
		else
			note_unindexed(&terms, *field);
	}
	schema_each_term(schema, record, add_term, &terms);
	append_lists(out, &terms);
}

static void append_folded_texts(GString *out, const Schema *schema, const Record *record)
{
	for (const char *const *field = schema->texts; *field; field++) {
		g_autofree char *folded = text_fold(record_text_or_empty(record, *field));

		append_text(out, *field, TEXT_SUFFIX, folded);
	}
}

static void append_media(GString *out, const Index *index, const Record *record)
{
	g_autofree char *folded = article_media_text(record);
	g_autofree char *key = folded && !index_is_outdated(index) ? match_key(folded) : NULL;

	if (folded)
		append_text(out, MEDIA_TEXT, TEXT_SUFFIX, key ?: folded);
}

/* The members that are read most often come first in a document, where they are found soonest. */
void document_append(GString *out, const Index *index, const Record *record,
		     const int64_t writes[MAX_WRITE_IDS], bool quoted)
{
	const Schema *schema = index->schema;

	g_string_append(out, "{\"writes\":[");
	for (size_t i = 0; i < MAX_WRITE_IDS && writes[i]; i++)
		json_append_int(g_string_append(out, i ? "," : ""), writes[i]);
	append_record(g_string_append(out, "],\"record\":"), record, quoted);
	append_text(out, "id", "", record_text_or_empty(record, "id"));
	append_time(out, schema->time, record_time(record, schema->time));
	for (size_t i = 0; i < MAX_KEYS && schema->keys[i].path; i++) {
		g_autofree char *value = schema_key_value(&schema->keys[i], record);

		append_text(out, schema->keys[i].path, "", value);
	}
	if (index_is_outdated(index))
		append_folded_texts(out, schema, record);
	else if (schema->texts[0])
		append_texts_and_terms(out, schema, record);
	if (index_has_media(index))
		append_media(out, index, record);
	g_string_append_c(out, '}');
}

Record *document_record(Json hit, GError **error)
{
	Json json = json_member(json_descend(hit, "_source"), "record");
	g_autofree char *unquoted = json_type(json) == JSON_STRING ? json_text(json) : NULL;
	Record *record =
		record_from_json(unquoted ? (Json){ unquoted, strlen(unquoted) } : json, error);

	if (record)
		return record;

	g_autofree char *id = json_text(json_member(hit, "_id"));
	g_autofree char *index = json_text(json_member(hit, "_index"));

	fail_prefix_as(error, EX_IOERR,
		       "could not read the record \"%s\" of the index \"%s\": ", id ?: "",
		       index ?: "");
	return NULL;
}

Revision document_revision(Json hit)
{
	Json index = json_member(hit, "_index");
	JsonIter writes = json_iter(json_member(json_descend(hit, "_source"), "writes"));
	Revision revision = {
		json_int(json_member(hit, "_seq_no"), -1),
		json_int(json_member(hit, "_primary_term"), -1),
		.index = index.size > 2 ? text_hash(index.bytes + 1, index.size - 2, 0) : 0,
	};

	for (size_t i = 0; i < MAX_WRITE_IDS && json_next(&writes); i++)
		revision.writes[i] = json_int(writes.value, 0);
	return revision;
}
