/* This file lists the indexed fields of each collection, and validates collection names and ids. */
#include "gaoku/store/schema.h"

/* The order in which a schema lists its fields is part of the store's data format. */
static const Schema articles = {
	"publishTime",
	{ "title", "subTitle", "content" },
	{ { "status", "\"ENABLE\"" },
	  { "relationEvent.eventId", NULL },
	  { "archiveStatus", "\"NONE\"" },
	  { "materialType", NULL } },
	.is_article = true,
};

static const struct {
	const char *collection;
	Schema schema;
} others[] = {
	{ EVENTS, { "eventTime", { "eventName" }, .keys = { { "status", "\"ENABLE\"" } } } },
	{ STORIES, { .time = "lastTime" } },
	{ STORY_DAYS, { .time = "updateTime" } },
	{ STORY_DECISIONS, { "createTime", .keys = { { "status", "\"ENABLE\"" } } } },
	{ WORDS, { "createTime", .keys = { { "list", NULL }, { "type", NULL } } } },
	{ FEEDBACK, { .time = "createTime" } },
	{ ANALYSES, { .time = "updateTime" } },
	{ JOBS, { .time = "startTime" } },
	{ RUNS, { .time = "startTime" } },
	{ LEFTOVERS, { .time = "updateTime" } },
	{ CHECKPOINTS, { .time = "updateTime" } },
	{ SYSTEM_CONFIG, { .time = "updateTime" } },
	{ RELEASE_PARTS, { .time = "createTime" } },
	{ WIKI_CACHE, { .time = "updateTime" } },
	{ EMBEDDINGS, { .time = "createTime" } },
	{ FLOW_RUNS, { .time = "startTime" } },
	{ FLOW_FUNCTIONS, { .time = "createTime" } },
	{ FLOW_PARTS, { "createTime", .keys = { { "run", NULL } } } },
	{ TASKS, { "createTime", .keys = { { "queue", NULL }, { "state", NULL } } } },
	{ FAQ_APPS, { .time = "createTime" } },
	{ ACCOUNTS, { .time = "createTime" } },
	{ PASSWORDS, { "createTime", .keys = { { "owner", NULL } } } },
	{ AUDIT, { "time", .keys = { { "account", NULL }, { "outcome", NULL } } } },
	{ JOURNAL_CHANGES, { "time", .keys = { { "command", NULL }, { "user", NULL } } } },
	{ JOURNAL_ENTRIES,
	  { "time",
	    .keys = { { "collection", NULL }, { "recordId", NULL }, { "change", NULL } } } },
	{ SAVED_SEARCHES, { "updateTime", .keys = { { "owner", NULL } } } },
	{ CARTS, { "publishTime", .keys = { { "owner", NULL } } } },
};

const Schema *schema_of(const char *collection)
{
	for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
		if (strcmp(collection, others[i].collection) == 0)
			return &others[i].schema;
	return &articles;
}

bool store_is_own(const char *collection)
{
	return strcmp(collection, ARTICLES) == 0 || schema_of(collection) != &articles;
}

bool store_keeps_history(const char *collection)
{
	return schema_of(collection) == &articles || strcmp(collection, EVENTS) == 0 ||
	       strcmp(collection, STORY_DECISIONS) == 0;
}

const char *store_time_field(const char *collection)
{
	return schema_of(collection)->time;
}

int schema_key(const Schema *schema, const char *path)
{
	for (int i = 0; i < MAX_KEYS && schema->keys[i].path; i++)
		if (strcmp(schema->keys[i].path, path) == 0)
			return i;
	return -1;
}

char *schema_key_value(const KeyField *key, const Record *record)
{
	g_autoptr(GArray) values = record_values(record, key->path);
	Json fallback = { key->fallback, key->fallback ? strlen(key->fallback) : 0 };

	return json_text(values->len ? g_array_index(values, Json, 0) : fallback) ?: g_strdup("");
}

bool store_check_name(const char *collection, GError **error)
{
	size_t size = strspn(collection, "abcdefghijklmnopqrstuvwxyz0123456789-_");

	if (g_ascii_islower(collection[0]) && !collection[size] && size <= 100)
		return true;
	error_set(error, EX_USAGE, "\"%s\" cannot be the name of a collection", collection);
	return fail_hint(error,
			 "begin with a lower-case letter, and go on with those, digits, - and _");
}

const char *store_require_id(const Record *record, GError **error)
{
	const char *id = record_require_text(record, "id", error);

	if (!id && !json_is_set(record_get(record, "id")))
		error_hint(error, "ingest gives an id to articles that have none");
	if (id && strlen(id) > MAX_ID_BYTES)
		return fail_null(error, EX_DATAERR, "the id is longer than %d bytes: it has %zu",
				 MAX_ID_BYTES, strlen(id));
	return id;
}
