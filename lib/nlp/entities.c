/* Finds an article's entities, and converts them to and from its `entities` field. */
#include "gaoku/nlp/entities.h"
#include "gaoku/core/text.h"
#include "gaoku/nlp/entity_json.h"
#include "gaoku/nlp/words.h"

#include <inttypes.h>

const char *const text_field_names[] = { "title", "content", NULL };
const char *const words_field_names[] = { "titleNLP", "contentNLP", NULL };

bool article_check_text(const Record *article, GError **error)
{
	return record_check_text(article, "title", error) &&
	       record_check_text(article, "content", error);
}

char *entities_stamp(const Record *article)
{
	uint64_t hash = 0;

	for (TextField field = 0; field < TEXT_FIELDS; field++) {
		const char *text = record_text_or_empty(article, text_field_names[field]);

		hash = text_hash(text, strlen(text), hash);
	}
	return g_strdup_printf(TAGGER_MODEL ":%016" PRIx64, hash);
}

bool entities_fit_text(const Record *article)
{
	const char *stamp = record_text(article, "entityStamp");

	if (!stamp || json_type(record_get(article, "entities")) != JSON_ARRAY)
		return false;

	g_autofree char *present = entities_stamp(article);

	return g_str_has_suffix(stamp, strchr(present, ':'));
}

bool entities_are_current(const Record *article)
{
	return g_str_has_prefix(record_text_or_empty(article, "entityStamp"), TAGGER_MODEL ":") &&
	       entities_fit_text(article);
}

void entities_remove(Record *article)
{
	record_remove(article, "entities");
	record_remove(article, "entityStamp");
}

static Entities entities_new(void)
{
	return (Entities){ { g_array_new(false, false, sizeof(Entity)),
			     g_array_new(false, false, sizeof(Entity)) } };
}

void entities_clear(Entities *entities)
{
	for (TextField field = 0; field < TEXT_FIELDS; field++)
		g_clear_pointer(&entities->in[field], g_array_unref);
}

Entities entities_read(const Record *article)
{
	Entities entities = entities_new();
	JsonIter list = json_iter(entities_fit_text(article) ? record_get(article, "entities")
							     : (Json){ 0 });

	for (EntityJson entity; entity_json_next(&list, &entity);) {
		if (entity.kind < 0 || entity.field < 0 || entity.end <= entity.start ||
		    entity.end > INT32_MAX)
			continue;

		GArray *found = entities.in[entity.field];

		if (entity.start >=
		    (found->len ? g_array_index(found, Entity, found->len - 1).end : 0))
			g_array_append_vals(found,
					    &(Entity){ entity.start, entity.end, entity.kind }, 1);
	}
	return entities;
}

void entities_find(const Tagger *tagger, const Record *const *articles, size_t count,
		   Entities *found)
{
	g_autofree TaggerText *texts = g_new(TaggerText, count * TEXT_FIELDS);
	TaggerText *next = texts;

	for (size_t i = 0; i < count; i++) {
		found[i] = entities_new();
		for (TextField field = 0; field < TEXT_FIELDS; field++) {
			const char *text =
				record_text_or_empty(articles[i], text_field_names[field]);

			*next++ = (TaggerText){ text, strlen(text), found[i].in[field] };
		}
	}
	tagger_run_articles(tagger, texts, count, TEXT_FIELDS);
}

void entities_write(Record *article, const Entities *entities)
{
	GString *json = g_string_new("[");
	g_autoptr(GString) quoted = g_string_new(NULL);

	for (TextField field = 0; field < TEXT_FIELDS; field++) {
		Word name = { .text = record_text_or_empty(article, text_field_names[field]) };

		for (size_t i = 0; i < entities->in[field]->len; i++) {
			Entity entity = g_array_index(entities->in[field], Entity, i);

			if (!word_move(&name, entity.start, entity.end))
				continue;
			json_quote(g_string_truncate(quoted, 0), name.text, name.size);
			entity_json_append(json, quoted->str + 1, quoted->len - 2, entity, field);
		}
	}
	record_take_bytes(article, "entities", g_string_append_c(json, ']'));
	record_take_text(article, "entityStamp", entities_stamp(article));
}
