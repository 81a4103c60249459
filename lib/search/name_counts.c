/*
 * Counts articles by the main names that they mention.
 *
 * The index counts by spelling. An article may use two spellings of one name, so their counts
 * cannot be summed. The names that have several spellings are therefore counted a second time, with
 * the back end merging the spellings in each article.
 */
#include "name_counts.h"
#include "count_key.h"
#include "gaoku/nlp/aliases.h"
#include "gaoku/store/name_terms.h"

/* The terms that count as one name. */
typedef struct {
	const char *name; /* The main name, or else the spelling of the largest group. */
	size_t name_count;
	const char *alias; /* The first spelling that was met, if the name has aliases. */
	bool needs_merging;
} MainName;

/* A group of the first count, and the name under which it counts. */
typedef struct {
	const CountGroup *group;
	const char *term;
	MainName *main;
} Member;

typedef struct {
	const Lexicon *lexicon;
	TypeSet types;
	size_t dimension;
	GStringChunk *texts;
	GHashTable *mains; /* Each MainName under its folded form. */
	GArray *members;
	GString *scratch;
} NameGrouper;

/* Adds a group's count to the counts, with another value in the dimension of names. */
static void add_renamed(Counts *counts, const NameGrouper *grouper, const CountGroup *group,
			const char *name)
{
	CountKey split = counts->dimensions > 1 ? count_key_split(group->key) : (CountKey){ 0 };
	GString *key = g_string_truncate(grouper->scratch, 0);

	for (size_t i = 0; i < counts->dimensions; i++) {
		if (i)
			g_string_append_c(key, ',');
		if (i != grouper->dimension)
			g_string_append_len(key, split.values[i].bytes, split.values[i].size);
		else if (name)
			json_append_string(key, name);
		else
			g_string_append(key, "null");
	}
	counts_add_group(counts, key->str, group->count);
}

static const char *term_of(const NameGrouper *grouper, const CountGroup *group)
{
	GString *term = g_string_truncate(grouper->scratch, 0);

	json_append_text(term, count_key_split(group->key).values[grouper->dimension]);
	return g_string_chunk_insert_len(grouper->texts, term->str, term->len);
}

static MainName *main_name_for(const NameGrouper *grouper, ResolvedName resolved, size_t count)
{
	GString *key = g_string_truncate(grouper->scratch, 0);

	text_append_folded(key, resolved.name, resolved.size);

	MainName *main = g_hash_table_lookup(grouper->mains, key->str);
	bool is_folded = strcmp(key->str, resolved.name) == 0;

	if (!main) {
		main = g_new0(MainName, 1);
		g_hash_table_insert(grouper->mains,
				    is_folded ? (char *)resolved.name
					      : g_string_chunk_insert(grouper->texts, key->str),
				    main);
	}
	if (!main->name || count > main->name_count ||
	    (count == main->name_count && strcmp(resolved.name, main->name) < 0)) {
		main->name = resolved.name;
		main->name_count = count;
	}
	return main;
}

/* Finds the main name of a group, or counts it at once if it is of the articles without names. */
static void place_group(Counts *counts, const NameGrouper *grouper, const CountGroup *group)
{
	const char *term = term_of(grouper, group), *spelling = term + (*term != '\0');
	TypeSet tagged = *term & NAME_TYPES;
	size_t size = strlen(spelling);

	if (!size) {
		if (!(tagged & (grouper->types ?: NAME_TYPES)))
			add_renamed(counts, grouper, group, NULL);
		return;
	}

	/* An entity that another program supplied may have a type that is unknown here. */
	ResolvedName resolved =
		name_resolve(grouper->lexicon, spelling, size, tagged ?: TYPE_BIT(TYPE_PHRASE));

	if (!(resolved.types & (grouper->types ?: resolved.types)) || resolved.is_stop_word ||
	    !name_is_counted(grouper->lexicon, (TextSpan){ spelling, spelling + size }))
		return;

	Member member = { group, term, main_name_for(grouper, resolved, group->count) };

	if (resolved.name != spelling) {
		member.main->alias = member.main->alias ?: spelling;
		member.main->needs_merging |= strcmp(member.main->alias, spelling) != 0;
	}
	g_array_append_val(grouper->members, member);
}

/* A group, and a hash that it shares with all other groups of the same main name. */
typedef struct {
	const CountGroup *group;
	uint16_t bucket;
} Candidate;

/* Returns the bucket of a group whose key is a quoted digit and spelling. */
static uint16_t bucket_of(const NameGrouper *grouper, const CountGroup *group)
{
	const char *term = strchr(group->key, '\\') ? term_of(grouper, group) : NULL;
	TextSpan name = term ? (TextSpan){ term + 1, strchr(term, '\0') }
			     : (TextSpan){ group->key + 2, strchr(group->key, '\0') - 1 };
	const char *main_name =
		alias_main_name(grouper->lexicon, name.start, name.end - name.start);

	if (main_name)
		name = (TextSpan){ main_name, strchr(main_name, '\0') };
	return name_hash(name) >> 48;
}

static size_t count_names_from(GHashTable *mains, size_t min_count)
{
	size_t found = 0;

	EACH_ENTRY(key, main, mains)
		found += ((MainName *)main)->name_count >= min_count;
	return found;
}

/*
 * Places only the groups that may be among the `limit` commonest names, which saves most of the
 * work. The total of a bucket is an upper bound for its names, and one group is a lower bound for
 * its name. The threshold is lowered until enough names are known to reach it.
 */
static void place_commonest(Counts *counts, const NameGrouper *grouper, const CountGroup *newest,
			    size_t limit)
{
	g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(Candidate));
	g_autofree uint32_t *totals = g_new0(uint32_t, UINT16_MAX + 1);

	for (const CountGroup *group = newest; group; group = group->older) {
		bool has_spelling = *group->key == '"' && strlen(group->key) > strlen("\"0\"");

		if (!has_spelling) {
			place_group(counts, grouper, group);
			continue;
		}

		Candidate candidate = { group, bucket_of(grouper, group) };

		totals[candidate.bucket] = MIN(totals[candidate.bucket] + group->count, UINT32_MAX);
		g_array_append_val(candidates, candidate);
	}
	for (size_t threshold = counts->total; threshold; threshold /= 2) {
		EACH(Candidate, candidate, candidates)
			if (candidate->group && totals[candidate->bucket] >= threshold)
				place_group(counts, grouper, g_steal_pointer(&candidate->group));
		if (count_names_from(grouper->mains, threshold) >= limit)
			return;
	}
}

static bool count_merged(Counts *counts, const NameGrouper *grouper, GHashTable *merges,
			 const NameCounting *counting, GError **error)
{
	g_auto(Counts) merged = { .dimensions = counts->dimensions };

	memcpy(merged.by, counts->by, sizeof(merged.by));
	merged.by[grouper->dimension].merges = merges;
	if (!counting->count(&merged, counting->data, error))
		return false;
	if (merged.groups)
		EACH_ENTRY(key, group, merged.groups)
			if (json_is_set(count_key_split(key).values[grouper->dimension]))
				counts_add_group(counts, key, ((CountGroup *)group)->count);
	return true;
}

bool name_counts_read(Counts *counts, const NameCounting *counting, GError **error)
{
	if (!counting->count(counts, counting->data, error))
		return false;
	if (!counts->groups)
		return true;

	g_autoptr(GHashTable) by_term = g_steal_pointer(&counts->groups);
	g_autoptr(GStringChunk) texts = g_string_chunk_new(1 << 16);
	g_autoptr(GHashTable) mains = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	g_autoptr(GHashTable) merges = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GArray) members = g_array_new(false, false, sizeof(Member));
	g_autoptr(GString) scratch = g_string_new(NULL);
	NameGrouper grouper = {
		counting->lexicon, counting->types, counting->dimension, texts, mains,
		members,	   scratch
	};

	if (counts->dimensions == 1 && counting->limit < g_hash_table_size(by_term))
		place_commonest(counts, &grouper, counts->newest, counting->limit);
	else
		EACH_ENTRY(key, group, by_term)
			place_group(counts, &grouper, group);
	EACH(Member, member, members) {
		if (member->main->needs_merging && !counts->by[counting->dimension].lexicon)
			g_hash_table_insert(merges, (char *)member->term,
					    (char *)member->main->name);
		else
			add_renamed(counts, &grouper, member->group, member->main->name);
	}
	return !g_hash_table_size(merges) ||
	       count_merged(counts, &grouper, merges, counting, error);
}
