/*
 * Turns one exported JSON object into a flat record: an item of a JSON Feed, an Elasticsearch hit,
 * a WordPress post or a MongoDB document. Only values that supply an article's fields are changed.
 */
#include "feed.h"
#include "gaoku/core/text.h"
#include "gaoku/core/times.h"
#include "gaoku/ingest/deletion_flag.h"
#include "gaoku/ingest/feed_items.h"

static Json first_member(Json object, const char *const *names)
{
	Json value = { 0 };

	for (; *names && !json_is_set(value); names++)
		value = json_member(object, *names);
	return value;
}

#define MEMBER(object, ...) first_member(object, (const char *const[]){ __VA_ARGS__, NULL })

static bool is_container(Json value)
{
	return json_type(value) == JSON_ARRAY || json_type(value) == JSON_OBJECT;
}

/* Returns the value inside a wrapper of WordPress or of MongoDB's Extended JSON, or the value. */
static Json unwrapped(Json value)
{
	Json inner = MEMBER(value, "rendered", "$oid", "$uuid", "$date", "$numberLong",
			    "$numberInt", "$numberDouble", "$numberDecimal");

	if (!inner.size)
		inner = json_member(json_member(value, "$timestamp"), "t");
	return inner.size ? unwrapped(inner) : value;
}

static bool is_media_block(Json block)
{
	static const char *const types[] = { "image", "img",   "pic", "picture",
					     "video", "audio", NULL };
	g_autofree char *type = json_text(json_member(block, "type"));

	return type && text_choice(types, type) >= 0;
}

/*
 * Appends the text of a paragraph, which is a string, a list, or an editor's block such as
 * {"type": "p", "text": "…"}. Blocks are parted by `separator`, and runs of text within one are
 * not.
 */
static void append_block(GString *out, Json block, const char *separator, bool has_runs)
{
	if (!is_container(block)) {
		json_append_text(out, block);
	} else if (json_type(block) == JSON_ARRAY) {
		for (JsonIter it = json_iter(block); json_next(&it);) {
			bool is_run = has_runs && json_member(it.value, "text").size;
			size_t before = out->len;

			append_block(out, it.value, separator, false);
			if (!is_run && out->len > before &&
			    !g_str_has_suffix(out->str + before, separator))
				g_string_append(out, separator);
		}
	} else if (!is_media_block(block)) {
		Json heading = MEMBER(block, "title", "heading");

		if (json_type(heading) == JSON_STRING) {
			json_append_text(out, heading);
			g_string_append(out, separator);
		}
		append_block(out,
			     MEMBER(block, "text", "content", "value", "html", "paragraphs",
				    "children", "items", "data"),
			     separator, true);
	}
}

/* Joins paragraphs. A list without any text is left for cleaning to reject, unless it is empty. */
static void join_paragraphs(Record *record, const char *column, Json list)
{
	g_autoptr(GString) text = g_string_new(NULL);

	append_block(text, list, "\n", false);
	/* A line break does not end a paragraph in HTML. */
	if (strstr(text->str, "</") || strstr(text->str, "<br") || strstr(text->str, "<p>"))
		append_block(g_string_truncate(text, 0), list, "<br>", false);
	if (text->len || !memchr(list.bytes, '{', list.size))
		record_set_text(record, column, text->str);
}

/* Returns the only element of a list, as crawlers write every field, or else the value. */
static Json only_element(Json value)
{
	JsonIter it = json_iter(value);

	if (it.object || !json_next(&it))
		return value;

	Json first = it.value;

	return json_next(&it) ? value : first;
}

static void flatten(Record *record, const char *column, const char *field)
{
	Json value = record_get(record, column);

	if (strcmp(field, "content") == 0 && json_type(value) == JSON_ARRAY) {
		join_paragraphs(record, column, value);
		return;
	}

	Json inner = unwrapped(only_element(value));

	if (strcmp(field, "source") == 0 && json_member(inner, "name").size)
		inner = json_member(inner, "name");
	if (is_container(inner))
		return;

	g_autofree char *text = json_text(inner);
	Time milliseconds;

	/* The number in $date counts milliseconds, however small it is. */
	if (text && json_member(value, "$date").size &&
	    g_ascii_string_to_signed(text, 10, INT64_C(-62135596800000), INT64_C(253402214400000),
				     &milliseconds, NULL))
		record_set_time(record, column, milliseconds);
	else
		record_set_text(record, column, text);
}

static bool has_column(JsonExport *export, const Record *record, const char *field)
{
	column_matcher_choose_in(export->matcher, record);
	return column_matcher_column(export->matcher, field);
}

static void flatten_fields(JsonExport *export, Record *record)
{
	for (size_t i = record_field_count(record); i-- > 0;) {
		if (!is_container(record_value_at(record, i)))
			continue;

		g_autofree char *column = g_strdup(record_name_at(record, i));
		const char *supplied = json_export_field(export, column);
		const char *field = strcmp(supplied, "summary") == 0 ? "content" : supplied;
		bool is_chosen = *field && has_column(export, record, field) &&
				 strcmp(column_matcher_column(export->matcher, field), column) == 0;

		if (is_chosen || deletion_flag_is_named(column))
			flatten(record, column, field);
	}
}

/* Takes the database's own key as the id of a document that has no other. */
static void use_key_as_id(JsonExport *export, Record *record)
{
	if (has_column(export, record, "id") || column_matcher_is_unmapped(export->matcher, "id"))
		return;
	record_rename(record, "_id", "id");
}

const char *json_envelope_key(const char *member)
{
	/* These are the forms of Elasticsearch, JSON:API and Django's dumpdata. */
	static const char *const envelopes[][2] = { { "_source", "_id" },
						    { "attributes", "id" },
						    { "fields", "pk" } };

	for (size_t i = 0; i < G_N_ELEMENTS(envelopes); i++)
		if (g_str_equal(member, envelopes[i][0]))
			return envelopes[i][1];
	return NULL;
}

/* Replaces an envelope with the document that it holds, which gets its key if it has no id. */
static void take_document(JsonExport *export, Record *envelope, Record *document, const char *key)
{
	bool is_key_mapped = *json_export_field(export, "_id");

	record_set(document, "_id", record_get(envelope, key));
	if (!is_key_mapped) {
		use_key_as_id(export, document);
		record_remove(document, "_id");
	}
	while (record_field_count(envelope))
		record_remove(envelope, record_name_at(envelope, record_field_count(envelope) - 1));
	record_copy_fields(envelope, document);
}

static void open_envelope(JsonExport *export, Record *record)
{
	for (size_t i = 0; i < record_field_count(record); i++) {
		const char *member = record_name_at(record, i);
		const char *key = json_type(record_value_at(record, i)) == JSON_OBJECT
					  ? json_envelope_key(member)
					  : NULL;

		if (!key || has_column(export, record, "title") ||
		    has_column(export, record, "content"))
			continue;

		g_autoptr(Record) document = record_member(record, member);

		if (document)
			take_document(export, record, document, key);
		return;
	}
}

/* Adapts a post of the WordPress REST API. Returns false if the public cannot read it. */
static bool adapt_post(Record *post)
{
	g_autofree char *status = g_strdup(record_text(post, "status") ?: "publish");
	const char *utc = record_text(post, "date_gmt");
	bool is_protected =
		json_equal(json_member(record_get(post, "content"), "protected"), JSON("true"));

	/* The member "date" is in the site's time zone, which the post does not name. */
	if (utc && !g_str_has_suffix(utc, "Z"))
		record_take_text(post, "date", g_strconcat(utc, "Z", NULL));
	record_remove(post, "status");
	return post_apply_status(post, is_protected ? "private" : status);
}

static bool is_wordpress_post(const Record *record)
{
	return json_member(record_get(record, "title"), "rendered").size &&
	       post_status_is_known(record_text(record, "status") ?: "publish");
}

static void adapt_feed_item(JsonExport *export, Record *item)
{
	g_autofree char *text = feed_escape_text(record_text(item, "content_text"));
	g_autofree char *summary = feed_escape_text(record_text(item, "summary"));
	const char *html = record_text_or_empty(item, "content_html");
	g_autofree char *content = g_strdup(*html ? html : text ?: record_text(item, "content"));
	Json name = json_member(record_get(item, "author"), "name");
	JsonIter author = json_iter(record_get(item, "authors"));

	record_remove(item, "content_text");
	record_remove(item, "content_html");
	record_remove(item, "summary");
	feed_set_text(item, content, summary);
	if (record_text(item, "title"))
		record_take_text(item, "title", feed_escape_text(record_text(item, "title")));
	if (record_text(item, "date_published"))
		record_rename(item, "date_published", "publishTime");
	else if (record_text(item, "date_modified"))
		record_rename(item, "date_modified", "publishTime");
	if (json_next(&author))
		name = json_member(author.value, "name");
	if (name.size)
		record_take_text(item, "author", json_text(name));

	g_autoptr(Record) copy = record_copy(item);

	for (JsonIter it = json_iter(record_get(copy, "attachments")); json_next(&it);) {
		g_autofree char *type = json_text(json_member(it.value, "mime_type"));
		g_autofree char *url = json_text(json_member(it.value, "url"));

		feed_add_enclosure(item, type, url);
	}
	if (record_text(item, "id"))
		record_rename(item, "id", "guid");
	feed_complete_article(&export->feed, export->exports, item);
}

static void scope_id(JsonExport *export, Record *record)
{
	if (!has_column(export, record, "id"))
		return;

	const char *column = column_matcher_column(export->matcher, "id");
	const char *id = record_text_or_empty(record, column);

	if (*id)
		record_take_text(record, column,
				 feed_scoped_id(&export->feed, export->exports, id));
}

void json_export_adapt(Record *record, void *data)
{
	JsonExport *export = data;

	if (export->in_feed) {
		adapt_feed_item(export, record);
		return;
	}

	open_envelope(export, record);
	if (is_wordpress_post(record) && !adapt_post(record))
		export->exports->left_out++;

	Json key = record_get(record, "_id");

	if (is_container(key) && !is_container(unwrapped(key)) &&
	    !*json_export_field(export, "_id"))
		use_key_as_id(export, record);
	flatten_fields(export, record);
	if (export->exports->id_scope)
		scope_id(export, record);
}
