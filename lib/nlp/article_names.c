/* Merges an article's entities with the user's white words, and stores the result if it differs. */
#include "gaoku/nlp/aliases.h"
#include "gaoku/nlp/entity_json.h"
#include "gaoku/nlp/match_text.h"
#include "short_forms.h"

void article_names_clear(ArticleNames *names)
{
	g_clear_pointer(&names->list, g_array_unref);
	g_clear_pointer(&names->texts, g_ptr_array_unref);
}

static ArticleNames names_new(void)
{
	return (ArticleNames){ g_array_sized_new(false, false, sizeof(WrittenName), 64),
			       .texts = g_ptr_array_new_with_free_func(g_free) };
}

/* Gives a new string to the names to free, and returns its span. */
static TextSpan keep_text(ArticleNames *names, char *text)
{
	g_ptr_array_add(names->texts, text);
	return (TextSpan){ text, text + strlen(text) };
}

bool name_is_counted(const Lexicon *lexicon, TextSpan name)
{
	return g_utf8_next_char(name.start) < name.end ||
	       lexicon_find(lexicon, name.start, name.end - name.start).white_types & NAME_TYPES;
}

static bool is_dot(gunichar c)
{
	return c == U'·' || c == U'•' || c == U'‧' || c == U'∙' || c == U'⋅' || c == U'・' ||
	       c == U'･' || c == 0x387 || fold_char(c) == '.';
}

static bool is_joiner(gunichar c)
{
	return !char_is_han(c) && (is_dot(c) || char_is_hyphen(c) || char_is_space(c));
}

/* Returns what stands for a run of spaces, dots and hyphens between two Han characters. */
static const char *usual_joiner(TextSpan run, EntityType type)
{
	for (const char *p = run.start; p < run.end;) {
		gunichar c = text_next(&p);

		if (!char_is_space(c))
			return is_dot(c) || type == ENTITY_PERSON ? "·" : "-";
	}
	return "";
}

char *name_tidy(TextSpan name, EntityType type)
{
	GString *tidy = NULL;
	const char *copied = name.start;
	gunichar before = 0;

	for (const char *p = name.start; p < name.end;) {
		TextSpan run = { p, p };
		gunichar c = text_next(&p);

		while (is_joiner(c) && p < name.end) {
			run.end = p;
			c = text_next(&p);
		}
		if (run.start < run.end && char_is_han(before) && char_is_han(c)) {
			tidy = g_string_append_len(tidy ?: g_string_new(NULL), copied,
						   run.start - copied);
			g_string_append(tidy, usual_joiner(run, type));
			copied = run.end;
		}
		before = c;
	}
	return tidy ? g_string_free(g_string_append_len(tidy, copied, name.end - copied), false)
		    : NULL;
}

static void add_name(ArticleNames *names, TextField field, EntityType type, const Word *word)
{
	TextSpan span = { word->text, word->text + word->size };
	char *tidy = name_tidy(span, type);
	WrittenName name = { field, type, span, tidy ? keep_text(names, tidy) : span };

	g_array_append_val(names->list, name);
}

/* The white words of one field, which are taken in order. */
typedef struct {
	ArticleNames *names;
	const Lexicon *lexicon;
	TextField field;
	const Word *next, *end;
} WhiteWords;

static TypeSet name_types_of(const WhiteWords *white, const Word *word)
{
	return lexicon_find(white->lexicon, word->text, word->size).white_types & NAME_TYPES;
}

/* Adds the white names that begin before an offset. name_resolve() gives them all their types. */
static void add_white_names(WhiteWords *white, uint32_t offset)
{
	for (; white->next < white->end && white->next->start < offset; white->next++) {
		TypeSet types = name_types_of(white, white->next);

		if (!types)
			continue;
		add_name(white->names, white->field, g_bit_nth_lsf(types, -1), white->next);
		white->names->is_corrected = true;
	}
}

/*
 * Returns true if a white word shows an entity to be wrongly cut. Only an organisation's name may
 * contain other words, and then not the name of another organisation.
 */
static bool overrules(const WhiteWords *white, const Word *word, Entity entity)
{
	bool is_within = word->start >= entity.start && word->end <= entity.end;

	if (word->end <= entity.start || (word->start == entity.start && word->end == entity.end))
		return false;
	return !is_within || entity.type != ENTITY_ORG ||
	       name_types_of(white, word) & TYPE_BIT(TYPE_ORG);
}

/* Finds the white words that the user listed. A learned word changes no name. */
static void find_listed(const Lexicon *lexicon, const char *text, Words *words)
{
	size_t kept = 0;

	lexicon_find_white(lexicon, text, strlen(text), words);
	for (size_t i = 0; i < words->count; i++)
		if (words->at[i].listed)
			words->at[kept++] = words->at[i];
	words->count = kept;
}

static void add_field(ArticleNames *names, const Lexicon *lexicon, TextField field,
		      const char *text, const GArray *entities)
{
	g_auto(Words) words = { 0 };
	Word name = { .text = text };

	if (lexicon)
		find_listed(lexicon, text, &words);

	WhiteWords white = { names, lexicon, field, words.at,
			     words.count ? words.at + words.count : NULL };

	EACH(Entity, entity, entities) {
		if (!word_move(&name, entity->start, entity->end))
			continue;
		add_white_names(&white, entity->start);

		const Word *word = white.next > words.at ? white.next - 1 : white.next;
		bool is_overruled = false;

		for (; word < white.end && word->start < entity->end; word++)
			is_overruled |= overrules(&white, word, *entity);
		names->is_corrected |= is_overruled;
		if (is_overruled)
			continue;
		add_name(names, field, entity->type, &name);
		if (white.next < white.end && white.next->start == entity->start &&
		    white.next->end == entity->end)
			white.next++;
	}
	add_white_names(&white, UINT32_MAX);
}

ArticleNames article_names_find(const Lexicon *lexicon, const Record *article)
{
	g_auto(Entities) entities = entities_read(article);
	ArticleNames names = names_new();

	for (TextField field = 0; field < TEXT_FIELDS; field++)
		add_field(&names, lexicon, field,
			  record_text_or_empty(article, text_field_names[field]),
			  entities.in[field]);
	short_forms_link(&names, lexicon, article);
	return names;
}

void article_names_resolve(ArticleNames *names, const Lexicon *lexicon)
{
	g_autoptr(GArray) written = names->list;

	names->list = g_array_sized_new(false, false, sizeof(WrittenName), written->len);
	EACH(WrittenName, name, written) {
		TextSpan meaning = name->meaning;
		ResolvedName main = name_resolve(lexicon, meaning.start,
						 meaning.end - meaning.start, TYPE_BIT(name->type));

		if (main.is_stop_word || !name_is_counted(lexicon, meaning))
			continue;
		name->meaning = (TextSpan){ main.name, main.name + main.size };
		for (name->type = 0; name->type <= ENTITY_ORG; name->type++)
			if (main.types & TYPE_BIT(name->type))
				g_array_append_vals(names->list, name, 1);
	}
}

static char *name_json(const WrittenName *name)
{
	GString *json = g_string_new("{\"text\":");

	json_quote(json, name->span.start, name->span.end - name->span.start);
	g_string_append_printf(json, ",\"type\":\"%s\",\"field\":\"%s\"",
			       word_type_names[name->type], text_field_names[name->field]);
	if (name->meaning.start != name->span.start)
		json_quote(g_string_append(json, ",\"name\":"), name->meaning.start,
			   name->meaning.end - name->meaning.start);
	return g_string_free(g_string_append_c(json, '}'), false);
}

void article_names_write(const Lexicon *lexicon, Record *article)
{
	record_remove(article, CORRECTED_NAMES);
	if (!lexicon_has_user_lists(lexicon))
		return;

	g_auto(ArticleNames) names = article_names_find(lexicon, article);

	if (!names.is_corrected)
		return;

	g_autoptr(GHashTable) seen = string_map_new(NULL);
	GString *list = g_string_new("[");

	EACH(WrittenName, name, names.list) {
		char *json = name_json(name);

		if (g_hash_table_add(seen, json))
			g_string_append(json_next_item(list), json);
	}
	record_take_bytes(article, CORRECTED_NAMES, g_string_append_c(list, ']'));
}

ArticleNames article_names_read(const Record *article)
{
	Json stored = record_get(article, CORRECTED_NAMES);

	if (json_type(stored) != JSON_ARRAY)
		return article_names_find(NULL, article);

	ArticleNames names = names_new();
	JsonIter list = json_iter(stored);

	for (EntityJson entity; entity_json_next(&list, &entity);) {
		if (entity.kind < 0 || entity.field < 0 || !json_is_set(entity.text))
			continue;

		TextSpan span = keep_text(&names, json_text(entity.text) ?: g_strdup(""));
		char *meaning = json_text(json_member(list.value, "name"));
		WrittenName name = { entity.field, entity.kind, span,
				     meaning ? keep_text(&names, meaning) : span };

		g_array_append_val(names.list, name);
	}
	names.is_corrected = true;
	return names;
}
