/* This file lists the values under which a record is indexed for filters and counts. */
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

static int position_in(const char *const *names, int count, Json value)
{
	while (count-- > 0 && !json_is_text(value, names[count]))
		;
	return count;
}

static GArray *entities_of_type(const Record *record, int type)
{
	GArray *texts = g_array_new(false, false, sizeof(Json));

	for (JsonIter it = json_iter(record_get(record, "entities")); json_next(&it);) {
		Json text = json_member(it.value, "text");

		if (json_is_set(text) &&
		    json_is_text(json_member(it.value, "type"), word_type_names[type]))
			g_array_append_val(texts, text);
	}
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

static void emit_entity(TermList *list, Json entity, bool is_current)
{
	Json text = { 0 }, type = { 0 }, field = { 0 };

	for (JsonIter it = json_iter(entity); it.object && json_next(&it);) {
		if (!text.size && json_is_text(it.key, "text"))
			text = it.value;
		else if (!type.size && json_is_text(it.key, "type"))
			type = it.value;
		else if (json_is_text(it.key, "field"))
			field = it.value;
		if (text.size && type.size && field.size)
			break;
	}
	if (json_is_set(type))
		emit_json(list, TERM_TYPE, type);
	if (!json_is_set(text))
		return;

	int kind = position_in(word_type_names, ENTITY_ORG + 1, type);
	int place = position_in(text_field_names, TEXT_FIELDS, field);

	emit_json(list, TERM_TEXT, text);
	if (kind < 0)
		return;
	emit_json(list, TERM_TYPED + kind, text);
	if (is_current && place >= 0 && json_type(text) == JSON_STRING)
		emit_name(list, kind, place, list->text->str);
}

/* Lists the terms of all the fields that come from the entities, in one pass over them. */
static void emit_entities(TermList *list, const Record *article)
{
	Json entities = record_get(article, "entities");
	bool is_current = entities_fit_text(article);
	bool is_regular = (!entities.size || json_type(entities) == JSON_ARRAY) &&
			  !record_get(article, "entities.text").size &&
			  !record_get(article, "entities.type").size;

	for (JsonIter it = json_iter(entities); json_next(&it);) {
		is_regular &= json_type(it.value) != JSON_ARRAY;
		emit_entity(list, it.value, is_current);
	}
	for (int field = TERM_TYPED; !is_regular && field < TERM_NAME; field++)
		emit(list, field, NULL, 0);
	if (!is_current)
		emit(list, TERM_NAME, UNTAGGED, strlen(UNTAGGED));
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

		if (path && !is_listed) {
			g_autoptr(GArray) values = schema_values(schema, record, path);

			EACH(Json, value, values)
				emit_json(&list, field, *value);
		}
		if (path && !(list.filled >> field & 1))
			emit(&list, field, "", 0);
	}
	match_text_clear(&list.converted);
}
