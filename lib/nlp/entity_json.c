/*
 * Reads and writes entities as JSON. An article has dozens of them, nearly always in the form that
 * is written here, so that form is read without the general parser.
 */
#include "gaoku/nlp/entity_json.h"
#include "gaoku/nlp/lexicon.h"

static int index_among(Json value, const char *const *names, int count)
{
	while (count-- > 0 && !json_is_text(value, names[count]))
		;
	return count;
}

/* Steps over some bytes, and returns true, if they come next. */
static inline bool take(const char **cursor, const char *end, const char *bytes)
{
	size_t size = strlen(bytes);

	if ((size_t)(end - *cursor) < size || memcmp(*cursor, bytes, size) != 0)
		return false;
	*cursor += size;
	return true;
}

/* Reads a number of at most nine digits, and returns -1 if none comes next. */
static int64_t take_offset(const char **cursor, const char *end)
{
	const char *first = *cursor;
	int64_t number = 0;

	while (*cursor < end && *cursor - first < 9 && **cursor >= '0' && **cursor <= '9')
		number = number * 10 + *(*cursor)++ - '0';
	return *cursor > first ? number : -1;
}

static bool read_usual(JsonIter *list, EntityJson *entity)
{
	const char *p = list->cursor, *end = list->end;

	if (!take(&p, end, "{\"text\":\""))
		return false;
	entity->text.bytes = p - 1;
	while (p < end && *p != '"' && *p != '\\')
		p++;
	entity->text.size = p + 1 - entity->text.bytes;
	if (!take(&p, end, "\",\"type\":"))
		return false;
	entity->type.bytes = p;
	entity->kind = take(&p, end, "\"POSITION\"") ? ENTITY_POSITION
		       : take(&p, end, "\"PERSON\"") ? ENTITY_PERSON
		       : take(&p, end, "\"ORG\"")    ? ENTITY_ORG
						     : -1;
	entity->type.size = p - entity->type.bytes;
	entity->field = take(&p, end, ",\"field\":\"content\",\"start\":") ? FIELD_CONTENT
			: take(&p, end, ",\"field\":\"title\",\"start\":") ? FIELD_TITLE
									   : -1;
	entity->start = take_offset(&p, end);
	entity->end = take(&p, end, ",\"end\":") ? take_offset(&p, end) : -1;

	bool is_whole =
		entity->kind >= 0 && entity->field >= 0 && entity->start >= 0 && entity->end >= 0;

	if (!is_whole || !take(&p, end, "}") || (p < end && !take(&p, end, ",")))
		return false;
	list->value = (Json){ list->cursor, p - (p < end) - list->cursor };
	list->cursor = p;
	return true;
}

bool entity_json_next(JsonIter *list, EntityJson *entity)
{
	entity->is_usual = list->cursor && !list->object && read_usual(list, entity);
	if (entity->is_usual)
		return true;
	if (!json_next(list))
		return false;
	entity->text = json_member(list->value, "text");
	entity->type = json_member(list->value, "type");
	entity->kind = index_among(entity->type, word_type_names, ENTITY_ORG + 1);
	entity->field =
		index_among(json_member(list->value, "field"), text_field_names, TEXT_FIELDS);
	entity->start = json_int(json_member(list->value, "start"), -1);
	entity->end = json_int(json_member(list->value, "end"), -1);
	return true;
}

void entity_json_append(GString *list, const char *text, size_t size, Entity entity,
			TextField field)
{
	char middle[64];
	char *p = stpcpy(stpcpy(middle, "\",\"type\":\""), word_type_names[entity.type]);

	p = stpcpy(stpcpy(stpcpy(p, "\",\"field\":\""), text_field_names[field]), "\",\"start\":");
	g_string_append_len(json_next_item(list), "{\"text\":\"", strlen("{\"text\":\""));
	g_string_append_len(g_string_append_len(list, text, size), middle, p - middle);
	json_append_int(list, entity.start);
	json_append_int(g_string_append_len(list, ",\"end\":", strlen(",\"end\":")), entity.end);
	g_string_append_c(list, '}');
}
