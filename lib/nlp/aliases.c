/* Follows the links between the spellings of a name; see aliases.h. */
#include "gaoku/nlp/aliases.h"
#include "gaoku/nlp/match_text.h"
#include "lexicon_private.h"

char *alias_key(const char *spelling)
{
	GString *key = g_string_new(NULL);

	while (*spelling) {
		gunichar c = text_next(&spelling);

		if (!char_is_typography(c))
			g_string_append_unichar(key, fold_char(c));
	}
	return g_string_free(key, false);
}

bool alias_is_same(const char *a, const char *b)
{
	g_autofree char *first = alias_key(a), *second = alias_key(b);

	return strcmp(first, second) == 0;
}

static uint32_t find_node(const Layer *layer, const char *spelling, size_t size)
{
	uint32_t node = 0;

	for (const char *end = spelling + size; spelling < end;) {
		gunichar c = text_next(&spelling);

		if (!char_is_typography(c) && !(node = trie_step(&layer->words, node, c)))
			break;
	}
	return node;
}

static const LexiconEntry *find_entry(const Layer *layer, const char *spelling, size_t size)
{
	return layer_entry(layer, layer->words.nodes[find_node(layer, spelling, size)].value);
}

typedef struct {
	const char *spelling; /* The spelling as a list has it, or NULL if none does. */
	const char *link;
	bool is_parted;
} Alias;

/* Looks a spelling up in the layers from `first` to before `end`. A later layer wins. */
static Alias find_alias(const Lexicon *lexicon, size_t first, size_t end, const char *spelling,
			size_t size)
{
	Alias alias = { 0 };

	for (const Layer *layer = lexicon->layers + first; layer < lexicon->layers + end; layer++) {
		const LexiconEntry *entry = find_entry(layer, spelling, size);

		alias.spelling = layer_string(layer, entry->alias) ?: alias.spelling;
		if (!entry->link)
			continue;
		alias.link = layer_string(layer, entry->link);
		alias.is_parted = entry->link == entry->alias;
	}
	return alias;
}

const char *alias_main_name(const Lexicon *lexicon, const char *spelling, size_t size)
{
	Alias alias = find_alias(lexicon, SHIPPED, lexicon->count, spelling, size);
	const char *least = NULL;

	for (int links = 0; alias.link && !alias.is_parted; links++) {
		/* Entries that were stored by hand may form a circle. Its least spelling wins. */
		if (links >= MAX_ALIAS_LINKS && (!least || strcmp(alias.link, least) < 0))
			least = alias.link;
		if (links == 2 * MAX_ALIAS_LINKS)
			return least;
		alias = find_alias(lexicon, SHIPPED, lexicon->count, alias.link,
				   strlen(alias.link));
	}
	return alias.spelling;
}

const char *alias_user_link(const Lexicon *lexicon, const char *spelling, size_t size)
{
	return find_alias(lexicon, SHIPPED + 1, lexicon->count, spelling, size).link;
}

const char *alias_shipped_link(const Lexicon *lexicon, const char *spelling, size_t size)
{
	return find_alias(lexicon, SHIPPED, SHIPPED + 1, spelling, size).link;
}

bool alias_is_parted(const Lexicon *lexicon, const char *spelling, size_t size)
{
	return find_alias(lexicon, SHIPPED + 1, lexicon->count, spelling, size).is_parted;
}

void alias_each(const Lexicon *lexicon,
		void (*callback)(const char *spelling, const char *main_name, void *data),
		void *data)
{
	for (size_t number = 0; number < lexicon->count; number++) {
		const Layer *layer = &lexicon->layers[number];

		for (size_t i = 0; i < layer->alias_count; i++) {
			const char *spelling =
				layer_string(layer, layer_entry(layer, layer->aliases[i])->alias);
			size_t size = spelling ? strlen(spelling) : 0;
			bool is_replaced =
				find_alias(lexicon, number + 1, lexicon->count, spelling, size)
					.link;

			if (spelling && !is_replaced)
				callback(spelling,
					 alias_main_name(lexicon, spelling, size) ?: spelling,
					 data);
		}
	}
}

static void add_if_in_group(const char *spelling, const char *main_name, void *data)
{
	GPtrArray *group = data;

	if (strcmp(main_name, group->pdata[0]) == 0 && strcmp(spelling, main_name) != 0)
		g_ptr_array_add(group, (char *)spelling);
}

GPtrArray *alias_group(const Lexicon *lexicon, const char *spelling)
{
	const char *main_name = alias_main_name(lexicon, spelling, strlen(spelling));
	GPtrArray *group = g_ptr_array_new();

	g_ptr_array_add(group, (char *)(main_name ?: spelling));
	if (main_name)
		alias_each(lexicon, add_if_in_group, group);
	return group;
}

static bool begins_entry(const Lexicon *lexicon, const char *text, size_t size)
{
	for (size_t i = 0; i < lexicon->count; i++)
		if (find_node(&lexicon->layers[i], text, size))
			return true;
	return false;
}

/* Returns how many leading words form the longest known spelling, and sets its main name. */
static size_t match_alias(const Lexicon *lexicon, const Word *words, size_t count,
			  const char **main_name)
{
	enum { MAX_ALIAS_WORDS = 8 };
	size_t used = 0;

	if (char_is_typography(g_utf8_get_char(words->text)))
		return 0;
	while (used < MIN(count, MAX_ALIAS_WORDS) &&
	       begins_entry(lexicon, words->text,
			    words[used].text + words[used].size - words->text))
		used++;
	for (; used > 0; used--) {
		const char *end = words[used - 1].text + words[used - 1].size;

		if (!char_is_typography(g_utf8_get_char(g_utf8_prev_char(end))) &&
		    (*main_name = alias_main_name(lexicon, words->text, end - words->text)))
			return used;
	}
	return 0;
}

char *aliases_replace(const Lexicon *lexicon, const char *text, const Words *words)
{
	GString *out = NULL;

	for (size_t i = 0, used; i < words->count; i += MAX(used, 1)) {
		const char *main_name, *start = words->at[i].text;

		if (!(used = match_alias(lexicon, words->at + i, words->count - i, &main_name)))
			continue;

		const char *end = words->at[i + used - 1].text + words->at[i + used - 1].size;

		if (strlen(main_name) == (size_t)(end - start) &&
		    g_str_has_prefix(start, main_name))
			continue;
		out = g_string_append_len(out ?: g_string_new(NULL), text, start - text);
		g_string_append(out, main_name);
		text = end;
	}
	return out ? g_string_free(g_string_append(out, text), false) : NULL;
}

ResolvedName name_resolve(const Lexicon *lexicon, const char *spelling, size_t size, TypeSet types)
{
	const char *main_name = alias_main_name(lexicon, spelling, size);
	WordFlags own = lexicon_find(lexicon, spelling, size);
	WordFlags main = main_name ? lexicon_find(lexicon, main_name, strlen(main_name)) : own;
	TypeSet name_types = main.types & NAME_TYPES ?: own.types & NAME_TYPES;
	ResolvedName resolved = { spelling, size, .listed = own.types | main.types };

	if (name_types && types & NAME_TYPES)
		types = (types & ~NAME_TYPES) | name_types;
	else if (types & own.barred & NAME_TYPES)
		types |= own.usual_types;
	resolved.types = own.black || main.black ? 0 : types & ~(own.barred | main.barred);
	resolved.is_stop_word = own.stop || main.stop;
	if (main_name || (own.spelling && resolved.types & own.types)) {
		resolved.name = main_name ?: own.spelling;
		resolved.size = strlen(resolved.name);
	}
	return resolved;
}
