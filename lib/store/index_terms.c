/* This file lists the values under which a record is indexed for filters and counts. */
#include "gaoku/core/text.h"
#include "gaoku/nlp/entity_json.h"
#include "gaoku/store/name_terms.h"
#include "gaoku/store/schema.h"

/*
 * The indexed fields of an article besides its keys. Their order is part of the store's format. The
 * fields before TERM_SOURCE are computed together from the entities.
 */
static const char *const article_paths[] = {
	COUNTED_NAMES, "entities.text", "entities.type",	  ENTITY_NAMES, "source",
	"url",	       "systemSource",	"materialAdditionalType", "parentId",
};

enum { TERM_COUNTED = MAX_KEYS, TERM_TEXT, TERM_TYPE, TERM_NAME, TERM_SOURCE };

G_STATIC_ASSERT(MAX_KEYS + G_N_ELEMENTS(article_paths) == MAX_TERM_FIELDS);

const char *schema_term_path(const Schema *schema, int field)
{
	if (field < MAX_KEYS)
		return schema->keys[field].path;
	return schema->is_article ? article_paths[field - MAX_KEYS] : NULL;
}

int schema_term_field(const Schema *schema, const char *path)
{
	for (int field = 0; field < MAX_TERM_FIELDS; field++)
		if (g_strcmp0(schema_term_path(schema, field), path) == 0)
			return field;
	return -1;
}

GArray *schema_values(const Schema *schema, const Record *record, const char *path)
{
	GArray *values = record_values(record, path);
	int key = schema_key(schema, path);

	if (key >= 0 && values->len)
		return g_array_set_size(values, 1);
	if (key >= 0 && schema->keys[key].fallback) {
		const char *fallback = schema->keys[key].fallback;

		g_array_append_vals(values, &(Json){ fallback, strlen(fallback) }, 1);
	}
	return values;
}

typedef struct {
	TermFn callback;
	void *data;
	GString *text;
	uint32_t filled; /* A bit for each field that has had a term. */
	unsigned kinds;	 /* A bit for each EntityType that has had one. */
} TermList;

static void emit(TermList *list, int field, const char *value, size_t size)
{
	list->filled |= 1u << field;
	list->callback(field, size > MAX_TERM_BYTES ? NULL : value, size, list->data);
}

/* Passes on a value that is set. A value of a field that is not a key must be a string. */
static void emit_json(TermList *list, int field, Json value)
{
	if (field >= MAX_KEYS && json_type(value) != JSON_STRING) {
		emit(list, field, NULL, 0);
		return;
	}
	json_append_text(g_string_truncate(list->text, 0), value);
	emit(list, field, list->text->str, list->text->len);
}

static void emit_name(const char *term, size_t size, void *list)
{
	emit(list, TERM_NAME, term, size);
}

static void emit_counted(const char *term, size_t size, void *list)
{
	emit(list, TERM_COUNTED, term, size);
}

/* An article names most entities several times. A few recent ones are kept to skip the repeats. */
enum { RECENT_ENTITIES = 61 };

static bool is_repeat(EntityJson *recent, const EntityJson *entity)
{
	if (!entity->is_usual)
		return false;

	EntityJson *slot =
		&recent[text_hash(entity->text.bytes, entity->text.size, 0) % RECENT_ENTITIES];
	bool is_same = slot->kind == entity->kind && json_equal(slot->text, entity->text);

	*slot = *entity;
	return is_same;
}

static void emit_entity(TermList *list, const EntityJson *entity)
{
	if (json_is_set(entity->type) && (entity->kind < 0 || !(list->kinds >> entity->kind & 1)))
		emit_json(list, TERM_TYPE, entity->type);
	if (entity->kind >= 0)
		list->kinds |= 1u << entity->kind;
	if (json_is_set(entity->text))
		emit_json(list, TERM_TEXT, entity->text);
}

/* Lists the terms of all the fields that come from the entities. */
static void emit_entities(TermList *list, const Record *article)
{
	Json entities = record_get(article, "entities");
	g_auto(ArticleNames) names = article_names_read(article);
	bool is_regular = (!entities.size || json_type(entities) == JSON_ARRAY) &&
			  !record_get(article, "entities.text").size &&
			  !record_get(article, "entities.type").size;
	EntityJson recent[RECENT_ENTITIES] = { 0 };
	JsonIter it = json_iter(entities);

	for (EntityJson entity; entity_json_next(&it, &entity);) {
		is_regular &= json_type(it.value) != JSON_ARRAY;
		if (!is_repeat(recent, &entity))
			emit_entity(list, &entity);
	}
	for (int field = TERM_TEXT; !is_regular && field < TERM_NAME; field++)
		emit(list, field, NULL, 0);
	name_terms_for_search(&names, emit_name, list);
	name_terms_for_counts(&names, article, emit_counted, list);
	if (!entities_fit_text(article))
		emit(list, TERM_NAME, UNTAGGED, strlen(UNTAGGED));
}

static void emit_values(TermList *list, const Schema *schema, const Record *record, int field)
{
	const char *path = schema_term_path(schema, field);
	Json direct = record_get(record, path);

	/* Most fields are one string or are missing, and so need no list of values. */
	if (json_type(direct) == JSON_STRING) {
		emit_json(list, field, direct);
	} else if (direct.size || field < MAX_KEYS) {
		g_autoptr(GArray) values = schema_values(schema, record, path);

		EACH(Json, value, values)
			emit_json(list, field, *value);
	}
}

void schema_each_term(const Schema *schema, const Record *record, TermFn callback, void *data)
{
	g_autoptr(GString) text = g_string_new(NULL);
	TermList list = { callback, data, .text = text };

	if (schema->is_article)
		emit_entities(&list, record);
	for (int field = 0; field < MAX_TERM_FIELDS; field++) {
		const char *path = schema_term_path(schema, field);
		bool is_listed = field >= TERM_COUNTED && field < TERM_SOURCE;

		if (path && !is_listed)
			emit_values(&list, schema, record, field);
		if (path && !(list.filled >> field & 1))
			emit(&list, field, "", 0);
	}
}
