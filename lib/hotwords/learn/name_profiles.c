/* Reads the names of the newest articles into profiles, and compares profiles. */
#include "name_profiles.h"
#include "gaoku/nlp/article_names.h"
#include "gaoku/store/articles.h"

#include <math.h>

enum { EXAMPLE_CONTEXT_CHARACTERS = 15, TITLE_CHARACTERS = 2 };

static void profile_free(void *data)
{
	NameProfile *name = data;

	g_free(name->text);
	g_free(name->key);
	g_array_unref(name->articles);
	g_clear_pointer(&name->titles, g_hash_table_unref);
	g_free(name->example_id);
	g_free(name->example);
	g_free(name);
}

void name_profiles_free(NameProfiles *profiles)
{
	g_hash_table_unref(profiles->by_key);
	g_ptr_array_unref(profiles->all);
	g_ptr_array_unref(profiles->articles);
	g_free(profiles);
}

typedef struct {
	NameProfiles *profiles;
	const Lexicon *lexicon;
} ProfileReader;

/* Returns the profile of a spelling's main name, or NULL if that name is not counted. */
static NameProfile *profile_for(const ProfileReader *reader, TextSpan spelling, EntityType type)
{
	g_autofree char *tidy = name_tidy(spelling, type);

	if (tidy)
		spelling = (TextSpan){ tidy, tidy + strlen(tidy) };

	ResolvedName resolved = name_resolve(reader->lexicon, spelling.start,
					     spelling.end - spelling.start, TYPE_BIT(type));

	if (!(resolved.types & NAME_TYPES) || resolved.is_stop_word ||
	    !name_is_counted(reader->lexicon, spelling))
		return NULL;

	g_autofree char *text = g_strndup(resolved.name, resolved.size);
	g_autofree char *key = text_fold(text);
	NameProfile *name = g_hash_table_lookup(reader->profiles->by_key, key);

	if (!name) {
		name = g_new0(NameProfile, 1);
		name->length = g_utf8_strlen(key, -1);
		name->text = g_steal_pointer(&text);
		name->key = g_steal_pointer(&key);
		name->articles = g_array_new(false, false, sizeof(unsigned));
		g_hash_table_insert(reader->profiles->by_key, name->key, name);
		g_ptr_array_add(reader->profiles->all, name);
	}

	WordType counted = g_bit_nth_lsf(resolved.types & NAME_TYPES, -1);

	if (++name->mentions[counted] > name->mentions[name->type])
		name->type = counted;
	return name;
}

static void add_count(GHashTable *counts, void *key)
{
	size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, key));

	g_hash_table_insert(counts, key, GSIZE_TO_POINTER(count + 1));
}

static void count_title(NameProfile *name, TextSpan span, TextSpan text)
{
	const char *start = text_span_widen(span, text, TITLE_CHARACTERS).start;

	for (const char *p = start; p < span.start;)
		if (!char_is_han(text_next(&p)))
			return;
	if (start == span.start)
		return;
	name->titles = name->titles ?: string_map_new(NULL);
	add_count(name->titles, g_strndup(start, span.start - start));
}

static void set_example(NameProfile *name, const Record *article, TextSpan span, TextSpan text)
{
	TextSpan passage = text_span_widen(span, text, EXAMPLE_CONTEXT_CHARACTERS);

	g_free(name->example_id);
	g_free(name->example);
	name->example_id = g_strdup(record_text(article, "id"));
	name->example = g_strndup(passage.start, passage.end - passage.start);
}

/* Notes that an article uses a name as the short form of another. Returns true for the first. */
static bool add_link(const ProfileReader *reader, NameProfile *name, const WrittenName *written)
{
	NameProfile *full_name = written->meaning.start == written->span.start
					 ? NULL
					 : profile_for(reader, written->meaning, written->type);

	if (!full_name || full_name == name)
		return false;
	name->is_ambiguous |= name->full_name && name->full_name != full_name;
	name->full_name = full_name;
	return name->links++ == 0;
}

static bool read_article(Record *article, void *data, G_GNUC_UNUSED GError **error)
{
	const ProfileReader *reader = data;
	g_auto(ArticleNames) names = article_names_find(reader->lexicon, article);
	unsigned number = reader->profiles->articles->len;
	GPtrArray *present = g_ptr_array_new();
	TextSpan texts[TEXT_FIELDS];

	g_ptr_array_add(reader->profiles->articles, present);
	for (TextField field = 0; field < TEXT_FIELDS; field++) {
		const char *text = record_text_or_empty(article, text_field_names[field]);

		texts[field] = (TextSpan){ text, text + strlen(text) };
	}
	EACH(WrittenName, written, names.list) {
		NameProfile *name = profile_for(reader, written->span, written->type);

		if (!name)
			continue;
		if (add_link(reader, name, written) || !name->example)
			set_example(name, article, written->span, texts[written->field]);
		if (written->type == ENTITY_PERSON)
			count_title(name, written->span, texts[written->field]);

		GArray *articles = name->articles;

		if (articles->len && g_array_index(articles, unsigned, articles->len - 1) == number)
			continue;
		g_array_append_val(articles, number);
		g_ptr_array_add(present, name);
	}
	return true;
}

static int by_key(const void *a, const void *b)
{
	return strcmp((*(NameProfile *const *)a)->key, (*(NameProfile *const *)b)->key);
}

NameProfiles *name_profiles_read(Store *store, const Lexicon *lexicon, const char *text,
				 size_t max_articles, GError **error)
{
	g_autoptr(NameProfiles) profiles = g_new(NameProfiles, 1);
	g_autoptr(Query) wanted = query_all_of();
	Selection newest = { ARTICLES, wanted, ORDER_NEWEST, .limit = max_articles };

	query_add(wanted, query_equals("status", status_names[STATUS_ENABLE]));
	if (text)
		query_add(wanted, query_text(NULL, text));
	profiles->by_key = g_hash_table_new(g_str_hash, g_str_equal);
	profiles->all = g_ptr_array_new_with_free_func(profile_free);
	profiles->articles = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
	if (!store_each(store, &newest, read_article, &(ProfileReader){ profiles, lexicon }, error))
		return NULL;
	g_ptr_array_sort(profiles->all, by_key);
	return g_steal_pointer(&profiles);
}

size_t name_shared_articles(const NameProfile *a, const NameProfile *b)
{
	const unsigned *others = (const unsigned *)b->articles->data;
	size_t shared = 0, next = 0;

	EACH(unsigned, number, a->articles) {
		while (next < b->articles->len && others[next] < *number)
			next++;
		shared += next < b->articles->len && others[next] == *number;
	}
	return shared;
}

/*
 * Returns the dot product of two tables of counts. With a number of `articles`, the keys are
 * NameProfile, and each count is weighted by the name's inverse document frequency.
 */
static double dot_product(GHashTable *a, GHashTable *b, size_t articles)
{
	double sum = 0;

	EACH_ENTRY(key, count, a) {
		const NameProfile *name = key;
		double weight = articles ? log(1 + (double)articles / name->articles->len) : 1;

		sum += weight * weight * (double)GPOINTER_TO_SIZE(count) *
		       (double)GPOINTER_TO_SIZE(g_hash_table_lookup(b, key));
	}
	return sum;
}

static double cosine(GHashTable *a, GHashTable *b, size_t articles)
{
	double product = a && b ? dot_product(a, b, articles) : 0;

	return product > 0
		       ? product / sqrt(dot_product(a, a, articles) * dot_product(b, b, articles))
		       : 0;
}

/* Counts the articles that each third name shares with `name`. */
static GHashTable *company_of(const NameProfiles *profiles, const NameProfile *name,
			      const NameProfile *other)
{
	GHashTable *counts = g_hash_table_new(NULL, NULL);

	EACH(unsigned, number, name->articles) {
		const GPtrArray *present = profiles->articles->pdata[*number];

		for (size_t i = 0; i < present->len; i++)
			if (present->pdata[i] != name && present->pdata[i] != other)
				add_count(counts, present->pdata[i]);
	}
	return counts;
}

double name_context_similarity(const NameProfiles *profiles, const NameProfile *a,
			       const NameProfile *b)
{
	g_autoptr(GHashTable) with_a = company_of(profiles, a, b);
	g_autoptr(GHashTable) with_b = company_of(profiles, b, a);

	return cosine(with_a, with_b, profiles->articles->len);
}

double name_title_similarity(const NameProfile *a, const NameProfile *b)
{
	return cosine(a->titles, b->titles, 0);
}
