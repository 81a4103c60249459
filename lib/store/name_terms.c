/* This file turns an article's names into index terms; see name_terms.h. */
#include "gaoku/store/name_terms.h"
#include "gaoku/core/compare.h"
#include "gaoku/nlp/entity_json.h"
#include "gaoku/nlp/match_text.h"

static void append_search_term(GString *term, EntityType type, TextField field, MatchText *scratch,
			       const char *name)
{
	g_string_append_c(g_string_append_c(term, '0' + type), '0' + field);
	match_text_set(scratch, name, false);
	match_text_append(term, scratch);
}

char *name_search_term(EntityType type, TextField field, const char *name)
{
	g_auto(MatchText) scratch = { 0 };
	GString *term = g_string_new(NULL);

	append_search_term(term, type, field, &scratch, name);
	return g_string_free(term, false);
}

static bool spans_are_equal(TextSpan a, TextSpan b)
{
	return a.end - a.start == b.end - b.start && memcmp(a.start, b.start, a.end - a.start) == 0;
}

/* An article has most names several times. A few recent ones are kept to skip the repeats. */
enum { RECENT_NAMES = 61 };

static bool is_repeat(const WrittenName **recent, const WrittenName *name)
{
	TextSpan span = name->span;
	const WrittenName **slot =
		&recent[text_hash(span.start, span.end - span.start, 0) % RECENT_NAMES];
	const WrittenName *known = *slot;

	*slot = name;
	return known && known->type == name->type && known->field == name->field &&
	       spans_are_equal(known->span, span) && spans_are_equal(known->meaning, name->meaning);
}

void name_terms_for_search(const ArticleNames *names, NameTermFn callback, void *data)
{
	g_autoptr(GString) spelling = g_string_new(NULL), term = g_string_new(NULL);
	g_auto(MatchText) scratch = { 0 };
	const WrittenName *recent[RECENT_NAMES] = { 0 };

	EACH(WrittenName, name, names->list) {
		TextSpan spans[] = { name->span, name->meaning };
		int count = is_repeat(recent, name) ? 0 : 1 + (spans[0].start != spans[1].start);

		for (int i = 0; i < count; i++) {
			g_string_append_len(g_string_truncate(spelling, 0), spans[i].start,
					    spans[i].end - spans[i].start);
			append_search_term(g_string_truncate(term, 0), name->type, name->field,
					   &scratch, spelling->str);
			callback(term->str, term->len, data);
		}
	}
}

typedef struct {
	TextSpan spelling;
	uint64_t hash; /* The name_hash(), by which spellings are compared. */
	unsigned types;
} CountedName;

static int compare_counted(const void *a, const void *b)
{
	return COMPARE(((const CountedName *)a)->hash, ((const CountedName *)b)->hash);
}

uint64_t name_hash(TextSpan name)
{
	uint64_t hash = 0;

	for (const char *p = name.start; p < name.end;)
		hash = ((hash >> 29 | hash << 35) ^ fold_char(text_next(&p))) *
		       UINT64_C(0x9e3779b97f4a7c15);
	return hash;
}

static void add_counted(GArray *counted, TextSpan spelling, unsigned types)
{
	CountedName name = { spelling, name_hash(spelling), types };

	if (spelling.start < spelling.end)
		g_array_append_val(counted, name);
}

/* Adds entities that another program supplied, and that cannot be placed in the text. */
static void add_foreign_entities(GArray *counted, const Record *article, GPtrArray *texts)
{
	JsonIter list = json_iter(record_get(article, "entities"));

	for (EntityJson entity; entity_json_next(&list, &entity);) {
		char *text = json_text(entity.text);

		if (!text)
			continue;
		g_ptr_array_add(texts, text);
		add_counted(counted, (TextSpan){ text, strchr(text, '\0') },
			    entity.kind < 0 ? 0 : TYPE_BIT(entity.kind));
	}
}

void name_terms_for_counts(const ArticleNames *names, const Record *article, NameTermFn callback,
			   void *data)
{
	g_autoptr(GArray) counted =
		g_array_sized_new(false, false, sizeof(CountedName), names->list->len);
	g_autoptr(GString) term = g_string_new(NULL);
	unsigned all_types = 0, types = 0;

	EACH(WrittenName, name, names->list)
		add_counted(counted, name->meaning, TYPE_BIT(name->type));
	if (!names->list->len && !entities_fit_text(article))
		add_foreign_entities(counted, article, names->texts);
	g_array_sort(counted, compare_counted);
	EACH(CountedName, name, counted) {
		TextSpan spelling = name->spelling;

		types |= name->types;
		if (name + 1 < (CountedName *)counted->data + counted->len &&
		    name[1].hash == name->hash)
			continue;
		g_string_append_c(g_string_truncate(term, 0), '0' + types);
		g_string_append_len(term, spelling.start, spelling.end - spelling.start);
		callback(term->str, term->len, data);
		all_types |= g_utf8_next_char(spelling.start) < spelling.end ? types : 0;
		types = 0;
	}
	callback((char[]){ '0' + all_types, '\0' }, 1, data);
}
