/* This file lists the values under which a record is indexed for filters and counts. */
#include "gaoku/core/text.h"
#include "gaoku/nlp/entity_json.h"
#include "gaoku/nlp/match_text.h"
#include "gaoku/store/schema.h"

const char *const entity_paths[] = { "_entities.PERSON", "_entities.POSITION", "_entities.ORG",
				     NULL };

/*
 * The indexed fields of an article besides its keys. Their order is part of the store's format. The
 * fields before TERM_SOURCE are computed together from the entities.
 */
static const char *const article_paths[] = {
	"_entities.PERSON", "_entities.POSITION",
	"_entities.ORG",    "entities.text",
	"entities.type",    ENTITY_NAMES,
	"source",	    "url",
	"systemSource",	    "materialAdditionalType",
	"parentId",
};

enum { TERM_TYPED = MAX_KEYS, TERM_TEXT = TERM_TYPED + 3, TERM_TYPE, TERM_NAME, TERM_SOURCE };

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

static GArray *entities_of_type(const Record *record, int type)
{
	GArray *texts = g_array_new(false, false, sizeof(Json));
	JsonIter list = json_iter(record_get(record, "entities"));

	for (EntityJson entity; entity_json_next(&list, &entity);)
		if (entity.kind == type && json_is_set(entity.text))
			g_array_append_val(texts, entity.text);
	return texts;
}

GArray *schema_values(const Schema *schema, const Record *record, const char *path)
{
	for (int type = 0; entity_paths[type]; type++)
		if (strcmp(path, entity_paths[type]) == 0)
			return entities_of_type(record, type);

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

char *entity_name_term(EntityType type, TextField field, const char *name)
{
	g_autofree char *key = match_key(name);

	return g_strdup_printf("%d%d%s", type, field, key);
}

typedef struct {
	TermFn callback;
	void *data;
	GString *text, *name;
	MatchText converted;
	uint32_t filled; /* A bit for each field that has had a term. */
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

static void emit_name(TermList *list, int type, int field, const char *name)
{
	g_string_truncate(list->name, 0);
	g_string_append_c(g_string_append_c(list->name, '0' + type), '0' + field);
	match_text_set(&list->converted, name, false);
	match_text_append(list->name, &list->converted);
	emit(list, TERM_NAME, list->name->str, list->name->len);
}

/* An article names most entities several times. A few recent ones are kept to skip the repeats. */
enum { RECENT_ENTITIES = 61 };

static bool is_repeat(EntityJson *recent, const EntityJson *entity)
{
	if (!entity->is_usual)
		return false;

	EntityJson *slot =
		&recent[text_hash(entity->text.bytes, entity->text.size, 0) % RECENT_ENTITIES];
	bool is_same = slot->kind == entity->kind && slot->field == entity->field &&
		       json_equal(slot->text, entity->text);

	*slot = *entity;
	return is_same;
}

static void emit_entity(TermList *list, const EntityJson *entity, bool is_current)
{
	bool has_type = entity->kind >= 0 && list->filled >> (TERM_TYPED + entity->kind) & 1;

	if (json_is_set(entity->type) && !has_type)
		emit_json(list, TERM_TYPE, entity->type);
	if (!json_is_set(entity->text))
		return;
	emit_json(list, TERM_TEXT, entity->text);
	if (entity->kind < 0)
		return;

	bool is_string = json_type(entity->text) == JSON_STRING;

	emit(list, TERM_TYPED + entity->kind, is_string ? list->text->str : NULL, list->text->len);
	if (is_current && entity->field >= 0 && is_string)
		emit_name(list, entity->kind, entity->field, list->text->str);
}

/* Lists the terms of all the fields that come from the entities, in one pass over them. */
static void emit_entities(TermList *list, const Record *article)
{
	Json entities = record_get(article, "entities");
	bool is_current = entities_fit_text(article);
	bool is_regular = (!entities.size || json_type(entities) == JSON_ARRAY) &&
			  !record_get(article, "entities.text").size &&
			  !record_get(article, "entities.type").size;
	EntityJson recent[RECENT_ENTITIES] = { 0 };
	JsonIter it = json_iter(entities);

	for (EntityJson entity; entity_json_next(&it, &entity);) {
		is_regular &= json_type(it.value) != JSON_ARRAY;
		if (!is_repeat(recent, &entity))
			emit_entity(list, &entity, is_current);
	}
	for (int field = TERM_TYPED; !is_regular && field < TERM_NAME; field++)
		emit(list, field, NULL, 0);
	if (!is_current)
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
	g_autoptr(GString) name = g_string_new(NULL);
	TermList list = { callback, data, text, .name = name };

	if (schema->is_article)
		emit_entities(&list, record);
	for (int field = 0; field < MAX_TERM_FIELDS; field++) {
		const char *path = schema_term_path(schema, field);
		bool is_listed = field >= TERM_TYPED && field < TERM_SOURCE;

		if (path && !is_listed)
			emit_values(&list, schema, record, field);
		if (path && !(list.filled >> field & 1))
			emit(&list, field, "", 0);
	}
	match_text_clear(&list.converted);
}
