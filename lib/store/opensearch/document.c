/* This file converts a record to an OpenSearch document, and back. */
#include "gaoku/core/text.h"
#include "opensearch.h"

#include <time.h>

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

/* The members that are read most often come first in a document, where they are found soonest. */
void document_append(GString *out, const Schema *schema, const Record *record,
		     const int64_t writes[MAX_WRITE_IDS], bool quoted)
{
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
	for (const char *const *field = schema->texts; *field; field++) {
		g_autofree char *folded = match_key(record_text_or_empty(record, *field));

		append_text(out, *field, TEXT_SUFFIX, folded);
	}

	g_autofree char *media = schema->is_article ? article_media_text(record) : NULL;

	g_autofree char *media_key = match_key(media ?: "");

	append_text(out, MEDIA_TEXT, TEXT_SUFFIX, media_key);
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
