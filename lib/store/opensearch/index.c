/* This file finds the index that holds a collection, and checks that gaoku created it. */
#include "gaoku/core/compare.h"
#include "opensearch.h"

#include <stdatomic.h>
#include <stdlib.h>

/* These collections have fixed aliases, which cannot clash with other aliases or version names. */
static const char *const special_names[][2] = {
	{ ARTICLES, "material_storage" },  { EVENTS, "event_storage" },
	{ WORDS, "word_lib_storage" },	   { FEEDBACK, "bad_case_storage" },
	{ "accounts", "account_storage" },
};

/* Every write has the parameter require_alias, which older servers refuse. */
static const Requirement store_requirement = { "the store", { 7, 10 }, { 1, 0 } };

Index index_named(const Cluster *cluster, const char *collection, unsigned version)
{
	const Schema *schema = schema_of(collection);
	Index index = { .version = version, .format = index_format(schema), .schema = schema };

	g_strlcpy(index.collection, collection, sizeof(index.collection));
	g_snprintf(index.alias, sizeof(index.alias), "%s%s_collection", cluster->prefix,
		   collection);
	for (size_t i = 0; i < G_N_ELEMENTS(special_names); i++)
		if (strcmp(collection, special_names[i][0]) == 0)
			g_snprintf(index.alias, sizeof(index.alias), "%s%s", cluster->prefix,
				   special_names[i][1]);
	if (version)
		g_snprintf(index.name, sizeof(index.name), "%s_v%u", index.alias, version);
	return index;
}

bool index_has_terms(const Index *index, const char *path)
{
	int field = schema_term_field(index->schema, path);

	return field >= 0 && (field < MAX_KEYS || !index_is_outdated(index));
}

void index_advise_upgrade(const Index *index)
{
	static _Atomic bool is_said;

	if (index_is_outdated(index) && !atomic_exchange(&is_said, true))
		g_message("the index \"%s\" is from an earlier release, and is slow to search\n"
			  "hint: run store upgrade once every host has this release",
			  index->name);
}

/*
 * Returns the metadata by which gaoku labels its own indexes in their mappings. Returns a missing
 * value if there is none, or if it names another store's index prefix.
 */
static Json mark_of(const Cluster *cluster, Json description)
{
	Json mark =
		json_member(json_member(json_member(description, "mappings"), "_meta"), "gaoku");

	return json_is_text(json_member(mark, "prefix"), cluster->prefix) ? mark : (Json){ 0 };
}

static int64_t format_of(const Cluster *cluster, Json description)
{
	return json_int(json_member(mark_of(cluster, description), "format"), INT64_MAX);
}

/* Parses one index in the reply to GET /NAMES. Returns false if it is not the collection's. */
static bool read_index(const Cluster *cluster, const char *collection, JsonIter member,
		       Index *index)
{
	g_autofree char *name = json_text(member.key);
	g_autofree char *write_alias = g_strdup_printf(WRITE_ALIAS, name);
	Json aliases = json_member(member.value, "aliases");
	const char *suffix = g_strrstr(name, "_v");

	*index = index_named(cluster, collection, suffix ? strtoul(suffix + 2, NULL, 10) : 0);
	index->live = json_member(aliases, index->alias).size;
	index->writable = json_member(aliases, write_alias).size;
	index->format = format_of(cluster, member.value);
	return strcmp(name, index->name) == 0 &&
	       json_is_text(json_member(mark_of(cluster, member.value), "collection"), collection);
}

static bool check_format(const Index *index, GError **error)
{
	if (index->format <= STORE_FORMAT)
		return true;
	error_set(error, EX_CONFIG,
		  "the index \"%s\" has format %" G_GINT64_FORMAT ", and this gaoku knows up to %d",
		  index->name, index->format, STORE_FORMAT);
	return fail_hint(error, "use a newer gaoku");
}

/*
 * Fails if a collection without an alias still has index versions. If it were treated as new, the
 * next rebuild would drop those versions.
 */
static bool check_absent(Cluster *cluster, const char *collection, GError **error)
{
	g_autoptr(GArray) versions = index_versions(cluster, collection, error);

	if (!versions || !versions->len)
		return versions;
	for (size_t i = 0; i < versions->len; i++)
		/*
		 * A live version here means that another program has just created the collection.
		 */
		if (g_array_index(versions, Index, i).live)
			return true;

	const Index *last = &g_array_index(versions, Index, versions->len - 1);

	error_set(error, EX_CONFIG, "the alias \"%s\" is gone, but \"%s\" is there", last->alias,
		  last->name);
	return fail_hint(error, "give the alias to the version that was live; or, to start "
				"afresh, delete every version");
}

static bool look_up(Cluster *cluster, const char *collection, Index *index, GError **error)
{
	g_auto(Reply) reply = { 0 };
	g_autoptr(GError) cause = NULL;

	*index = index_named(cluster, collection, 0);
	bool ok = cluster_request(cluster, &reply, &cause, "GET", NULL, "/%s", index->alias);

	if (failure_is(reply.json, NO_SUCH_INDEX))
		return check_absent(cluster, collection, error);
	if (!ok)
		return fail_with(error, &cause);

	JsonIter it = json_iter(reply.json);

	if (!json_next(&it) || !read_index(cluster, collection, it, index) || !index->live) {
		error_set(error, EX_CONFIG,
			  "will not use \"%s\": gaoku did not create it for this collection",
			  index->alias);
		return fail_hint(error, "choose another store-prefix");
	}
	if (!check_format(index, error))
		return false;
	if (json_next(&it))
		return fail(error, EX_CONFIG, "the alias \"%s\" is on several indexes",
			    index->alias);
	return true;
}

/*
 * The lock is held during the request, so an older answer cannot replace a newer one in the cache.
 */
bool index_find(Cluster *cluster, const char *collection, Index *index, GError **error)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cluster->lock);
	const Index *known = g_hash_table_lookup(cluster->live, collection);

	if (known)
		*index = *known;
	else if (!look_up(cluster, collection, index, error))
		return false;
	else if (*index->name)
		g_hash_table_insert(cluster->live, g_strdup(collection),
				    g_memdup2(index, sizeof(*index)));
	return true;
}

void index_forget(Cluster *cluster, const char *collection)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cluster->lock);

	g_hash_table_remove(cluster->live, collection);
}

/* Adds the write alias, which an index version lacks only if somebody made it live by hand. */
static bool allow_writes(Cluster *cluster, const Index *index, GError **error)
{
	index_forget(cluster, index->collection);
	return cluster_request(cluster, NULL, error, "PUT", NULL, "/%s/_alias/" WRITE_ALIAS,
			       index->name, index->name);
}

bool index_require(Cluster *cluster, const char *collection, Index *index, GError **error)
{
	Index first = index_named(cluster, collection, 1);
	bool taken;

	if (!index_find(cluster, collection, index, error))
		return false;
	if (*index->name)
		return index->writable || allow_writes(cluster, index, error);
	first.live = true;
	if (!cluster_require(cluster, &store_requirement, error) ||
	    !index_create(cluster, &first, &taken, error) ||
	    !index_find(cluster, collection, index, error))
		return false;
	if (*index->name)
		return true;
	error_set(error, EX_CONFIG, "will not use \"%s\": it does not have the alias \"%s\"",
		  first.name, first.alias);
	return fail_hint(error, "choose another store-prefix");
}

static bool describe_all(Cluster *cluster, const char *prefix, Reply *reply, GError **error)
{
	return cluster_request(
		cluster, reply, error, "GET", NULL,
		"/%s*?expand_wildcards=open,closed&filter_path=*.aliases,*.mappings._meta", prefix);
}

static int by_version(const void *a, const void *b)
{
	return COMPARE(((const Index *)a)->version, ((const Index *)b)->version);
}

GArray *index_versions(Cluster *cluster, const char *collection, GError **error)
{
	g_autoptr(GArray) versions = g_array_new(false, false, sizeof(Index));
	g_auto(Reply) reply = { 0 };
	Index index = index_named(cluster, collection, 0);

	if (!describe_all(cluster, index.alias, &reply, error))
		return NULL;
	for (JsonIter it = json_iter(reply.json); json_next(&it);) {
		if (!read_index(cluster, collection, it, &index))
			continue;
		if (!check_format(&index, error))
			return NULL;
		g_array_append_val(versions, index);
	}
	g_array_sort(versions, by_version);
	return g_steal_pointer(&versions);
}

/*
 * Lists the collections. The articles are looked up by name too, so that a wrong prefix gives an
 * error instead of an empty dump.
 */
GPtrArray *cluster_collections(Backend *backend, GError **error)
{
	Cluster *cluster = (Cluster *)backend;
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	g_auto(Reply) reply = { 0 };
	Index index;

	if (!index_find(cluster, ARTICLES, &index, error) ||
	    !describe_all(cluster, cluster->prefix, &reply, error))
		return NULL;
	for (JsonIter it = json_iter(reply.json); json_next(&it);) {
		g_autofree char *name =
			json_text(json_member(mark_of(cluster, it.value), "collection"));

		if (name && store_check_name(name, NULL) && read_index(cluster, name, it, &index) &&
		    index.live)
			g_ptr_array_add(names, g_steal_pointer(&name));
	}
	g_ptr_array_sort(names, compare_texts);
	return g_steal_pointer(&names);
}

bool index_refresh(Cluster *cluster, const char *name, GError **error)
{
	return cluster_request(cluster, NULL, error, "POST", NULL, "/%s/_refresh", name);
}
