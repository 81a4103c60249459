/*
 * Tells an article from a wrapper, which is a JSON object that only holds articles.
 *
 * An object with content of its own, or with a title, an id and a time, is an article whatever
 * lists it has. One with only a title or a description is a wrapper if it has articles under a
 * usual name for them, such as "items". Any other object is a wrapper if it has articles under any
 * name but that of an article's attachments.
 *
 * The text of a value may be cut short or malformed, and may run on past the value's end.
 */
#include "feed.h"
#include "gaoku/core/config.h"
#include "gaoku/core/text.h"

enum { MAX_WRAPPER_LEVELS = 12, MAX_SAMPLED_ELEMENTS = 8, MAX_CACHED_NAMES = 1024 };

/* Iterates over as much of an object or a list as is well formed. */
typedef struct {
	Json container, key, value;
} Members;

static bool next_member(Members *it)
{
	const char *end = it->container.bytes + it->container.size, *p = it->container.bytes + 1;
	Json skipped;

	if (it->value.size) {
		p = it->value.bytes;
		if (!json_scan_with_nan(&p, end, limits.depth, &skipped))
			return false;
		p = json_skip_space(p, end);
		if (p == end || *p++ != ',')
			return false;
	}
	if (json_type(it->container) == JSON_OBJECT) {
		if (!json_scan(&p, end, 0, &it->key, NULL) || json_type(it->key) != JSON_STRING)
			return false;
		p = json_skip_space(p, end);
		if (p == end || *p++ != ':')
			return false;
	}
	p = json_skip_space(p, end);
	it->value = (Json){ p, end - p };
	return p < end && *p != ']';
}

static char *valid_text(Json value)
{
	g_autofree char *text = json_text(value);

	return g_utf8_make_valid(text ?: "", -1);
}

const char *json_export_field(JsonExport *export, const char *name)
{
	const char *field = g_hash_table_lookup(export->fields, name);

	if (field)
		return field;
	field = "";
	column_matcher_choose(export->matcher, (char *const[]){ (char *)name, NULL });
	for (const Column *column = export->exports->rows->columns; column->field; column++)
		if (strcmp(field, "content") != 0 &&
		    column_matcher_column(export->matcher, column->field))
			field = column->field;
	if (column_matcher_uses_fallback(export->matcher))
		field = "summary";
	if (g_hash_table_size(export->fields) == MAX_CACHED_NAMES)
		g_hash_table_remove_all(export->fields);
	g_hash_table_insert(export->fields, g_strdup(name), (char *)field);
	return field;
}

typedef enum { NAME_OTHER, NAME_OF_ARTICLES, NAME_OF_ATTACHMENTS } NameKind;

static NameKind name_kind(Json key)
{
	static const char *const attachments[] = {
		"image",   "img",  "pic",    "photo", "thumb",	   "cover",
		"comment", "repl", "relat",  "entit", "tag",	   "categor",
		"author",  "user", "attach", "link",  "_link",	   "banner",
		"menu",	   "nav",  "error",  "meta",  "_embedded", "aggregation",
		"keyword", "图片", "评论",   "相关",  "附件",	   NULL
	};
	static const char *const endings[] = { "items", "articles", "list",    "data",	  "entries",
					       "posts", "news",	    "results", "result",  "records",
					       "rows",	"docs",	    "hits",    "stories", "列表",
					       "数据",	"新闻",	    "文章",    "稿件",	  NULL };
	g_autofree char *text = valid_text(key);
	g_autofree char *name = column_plain_name(text);

	for (const char *const *prefix = attachments; *prefix; prefix++)
		if (g_str_has_prefix(name, *prefix))
			return NAME_OF_ATTACHMENTS;
	for (const char *const *ending = endings; *ending; ending++)
		if (g_str_has_suffix(name, *ending))
			return NAME_OF_ARTICLES;
	return NAME_OTHER;
}

/* The fields of an article that an object has of its own. */
typedef struct {
	bool title, content, summary, time, id;
} OwnFields;

static OwnFields own_fields(JsonExport *export, Json object, size_t level);

/* Returns true for text in any exported form, but not for articles under a name such as "body". */
static bool is_text(JsonExport *export, Json value, size_t level)
{
	Members it = { .container = value };
	JsonType type = json_type(value);

	if (type != JSON_OBJECT && type != JSON_ARRAY)
		return type == JSON_STRING && value.size > 1 && value.bytes[1] != '"';
	if (!next_member(&it) || level > MAX_WRAPPER_LEVELS)
		return false;
	if (type == JSON_OBJECT)
		return json_is_text(it.key, "rendered") || json_is_text(it.key, "raw") ||
		       json_is_text(it.key, "protected");
	return json_type(it.value) != JSON_OBJECT || !own_fields(export, it.value, level + 1).title;
}

static bool is_enveloped_article(JsonExport *export, const char *name, Json value, size_t level)
{
	if (json_type(value) != JSON_OBJECT || !json_envelope_key(name) ||
	    level > MAX_WRAPPER_LEVELS)
		return false;
	return g_str_equal(name, "_source") || own_fields(export, value, level + 1).title;
}

static OwnFields own_fields(JsonExport *export, Json object, size_t level)
{
	OwnFields own = { 0 };

	for (Members it = { .container = object };
	     !(own.title && own.content) && next_member(&it);) {
		g_autofree char *name = valid_text(it.key);
		const char *field = json_export_field(export, name);

		if (is_enveloped_article(export, name, it.value, level))
			own.title = own.content = true;
		else if (strcmp(field, "title") == 0)
			own.title |= is_text(export, it.value, level);
		else if (strcmp(field, "content") == 0)
			own.content |= is_text(export, it.value, level);
		else if (strcmp(field, "summary") == 0)
			own.summary |= is_text(export, it.value, level);
		own.time |= strcmp(field, "publishTime") == 0;
		own.id |= strcmp(field, "id") == 0;
	}
	return own;
}

/* Returns a member's text as a new string, or NULL if it is missing or not a string. */
static char *member_text(Json object, const char *name)
{
	for (Members it = { .container = object }; next_member(&it);) {
		const char *cursor = it.value.bytes;
		Json text;

		if (json_is_text(it.key, name) && json_type(it.value) == JSON_STRING &&
		    json_scan(&cursor, cursor + it.value.size, 0, &text, NULL))
			return valid_text(text);
	}
	return NULL;
}

static bool is_json_feed(Json object)
{
	g_autofree char *version = member_text(object, "version");

	return version && strstr(version, "jsonfeed.org");
}

static bool is_wrapper(JsonExport *export, Json object, size_t level);

/*
 * Returns true if a value is or holds articles. A title or a text is proof enough in a list with a
 * usual name. Elsewhere it takes more, since sections and pictures have titles too.
 */
static bool holds_articles(JsonExport *export, Json value, bool has_usual_name, size_t level)
{
	Members it = { .container = value };
	size_t count = 0;

	if (level > MAX_WRAPPER_LEVELS)
		return false;
	if (json_type(value) == JSON_OBJECT) {
		OwnFields own = own_fields(export, value, level);
		bool has_text = own.content || own.summary;

		if (has_usual_name ? own.title || own.content : own.title && (has_text || own.time))
			return true;
		return is_wrapper(export, value, level + 1);
	}
	if (json_type(value) != JSON_ARRAY)
		return false;
	for (; count < MAX_SAMPLED_ELEMENTS && next_member(&it); count++)
		if (json_type(it.value) == JSON_OBJECT &&
		    holds_articles(export, it.value, has_usual_name, level + 1))
			return true;
	/* The last page of an answer is often an empty list. */
	return has_usual_name && count == 0;
}

static bool is_empty_list(Json value)
{
	return json_type(value) == JSON_ARRAY && !next_member(&(Members){ .container = value });
}

static bool is_wrapper(JsonExport *export, Json object, size_t level)
{
	OwnFields own = own_fields(export, object, level);
	bool is_described = own.title || own.summary;

	if (own.content)
		return false;
	if (level == 0 && is_json_feed(object))
		return true;
	if (own.title && own.id && own.time)
		return false;
	for (Members it = { .container = object }; next_member(&it);) {
		JsonType type = json_type(it.value);

		if (type != JSON_ARRAY && type != JSON_OBJECT)
			continue;

		NameKind kind = name_kind(it.key);
		bool is_usual = kind == NAME_OF_ARTICLES;
		/* An object that may be an article itself yields only to a list of clear articles.
		 */
		bool is_candidate =
			is_described ? is_usual && type == JSON_ARRAY : kind != NAME_OF_ATTACHMENTS;

		if (is_candidate && !(own.id && is_empty_list(it.value)) &&
		    holds_articles(export, it.value, is_usual && !is_described, level + 1))
			return true;
	}
	return false;
}

bool json_export_is_wrapper(Json object, void *export)
{
	if (json_type(object) != JSON_OBJECT)
		return false;

	bool is_nested = memchr(object.bytes + 1, '{', object.size - 1) ||
			 memchr(object.bytes, '[', object.size);

	return is_nested && is_wrapper(export, object, 0);
}

bool json_export_holds_articles(Json key, Json value, void *data)
{
	JsonExport *export = data;
	NameKind kind = name_kind(key);

	if (export->in_feed)
		return json_is_text(key, "items") && json_type(value) == JSON_ARRAY;
	return kind != NAME_OF_ATTACHMENTS &&
	       holds_articles(export, value, kind == NAME_OF_ARTICLES, 1);
}

void json_export_enter(Json wrapper, void *data)
{
	JsonExport *export = data;

	feed_clear(&export->feed);
	export->in_feed = wrapper.size && is_json_feed(wrapper);
	if (!export->in_feed)
		return;
	export->feed.title = member_text(wrapper, "title");
	export->feed.link =
		member_text(wrapper, "home_page_url") ?: member_text(wrapper, "feed_url");
}
