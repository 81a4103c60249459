/*
 * Versions of an index, and the switch from one to the next.
 *
 * A build puts an alias of its own, its hold, on the live version, and a later build takes that
 * away. Blocks are set and lifted through the hold, and each switch or deletion is one atomic
 * request that fails without it. So a build that was overtaken can do no harm, wherever it stalled.
 */
#include "rebuild.h"

#define HOLD_PREFIX "%s.hold-"

enum { MOST_CLAIMS = 5 };

static GArray *list(Backend *backend, const char *collection, GError **error)
{
	g_autoptr(GArray) indexes = index_versions((Cluster *)backend, collection, error);
	bool has_live = false;

	if (!indexes)
		return NULL;

	GArray *versions =
		g_array_set_size(g_array_new(false, true, sizeof(Version)), indexes->len);

	for (size_t i = indexes->len; i-- > 0;) {
		const Index *index = &g_array_index(indexes, Index, i);
		Version *version = &g_array_index(versions, Version, i);

		version->number = index->version;
		version->state = index->live ? VERSION_LIVE
				 : has_live  ? VERSION_OLD
					     : VERSION_UNFINISHED;
		g_strlcpy(version->name, index->name, sizeof(version->name));
		has_live |= index->live;
	}
	return versions;
}

static bool drop(Backend *backend, G_GNUC_UNUSED const char *collection, const Version *version,
		 bool *in_use, GError **error)
{
	Cluster *cluster = (Cluster *)backend;
	g_autoptr(GError) cause = NULL;
	g_auto(Reply) reply = { 0 };
	bool ok = cluster_ask(cluster, &reply, &cause, "GET", NULL, "/%s/_stats/search",
			      version->name);
	Json total = json_member(json_member(reply.json, "_all"), "total");

	*in_use = json_int(json_member(json_member(total, "search"), "scroll_current"), 0);
	return (ok && (*in_use || cluster_ask(cluster, &reply, &cause, "DELETE", NULL, "/%s",
					      version->name))) ||
	       failure_is(reply.json, NO_SUCH_INDEX) || fail_with(error, &cause);
}

static bool lift_block(const ClusterBuild *b, GError **error)
{
	g_autofree char *path = g_strdup_printf("/%s/_settings", b->hold);

	return build_call(b, &(Call){ "PUT", path, .body = "{\"index.blocks.write\":null}" }, NULL,
			  error);
}

/* Steps over any index that has a version's name and is not gaoku's. */
static bool create_next(ClusterBuild *b, GError **error)
{
	Cluster *cluster = (Cluster *)b->build.backend;
	g_autoptr(GArray) all = index_versions(cluster, b->build.collection, error);
	unsigned number = all && all->len ? g_array_index(all, Index, all->len - 1).version : 0;

	for (bool taken = all; taken;) {
		b->to = index_named(cluster, b->build.collection, ++number);
		if (!index_create(cluster, b->build.collection, &b->to, &taken, error))
			return false;
	}
	return all;
}

/* Adds the actions that take away the other holds. */
static bool remove_holds(const ClusterBuild *b, GString *actions, GError **error)
{
	g_autofree char *prefix = g_strdup_printf(HOLD_PREFIX, b->from.name);
	g_auto(Reply) reply = { 0 };

	if (!cluster_ask((Cluster *)b->build.backend, &reply, error, "GET", NULL, "/%s/_alias",
			 b->from.name))
		return false;

	Json aliases = json_member(json_member(reply.json, b->from.name), "aliases");

	for (JsonIter it = json_iter(aliases); json_next(&it);) {
		g_autofree char *alias = json_text(it.key);

		if (g_str_has_prefix(alias, prefix) && strcmp(alias, b->hold) != 0)
			actions_remove_alias(actions, &b->from, alias);
	}
	return true;
}

/* Adds those that delete the other unfinished versions, unless one is later than this. */
static bool remove_rivals(const ClusterBuild *b, GString *actions, GError **error)
{
	g_autoptr(GArray) all =
		index_versions((Cluster *)b->build.backend, b->build.collection, error);

	for (size_t i = 0; all && i < all->len; i++) {
		const Index *other = &g_array_index(all, Index, i);

		if (other->version > b->to.version)
			return build_lost(&b->build, error);
		if (other->version > b->from.version && other->version < b->to.version)
			actions_remove_index(actions, other);
	}
	return all;
}

/*
 * Each build shows its version and then its hold, and looks for the others' in the reverse order.
 * So of two, either the earlier one gives up or the later one takes its hold away.
 */
static bool claim(ClusterBuild *b, const char *token, bool *again, GError **error)
{
	Cluster *cluster = (Cluster *)b->build.backend;
	g_autofree char *inlet = g_strdup_printf(WRITE_ALIAS, b->inlet.name);

	index_forget(cluster, b->build.collection);
	if (!index_require(cluster, b->build.collection, &b->from, error))
		return false;
	g_snprintf(b->hold, sizeof(b->hold), HOLD_PREFIX "%s", b->from.name, token);

	g_autoptr(GString) actions = g_string_new(NULL);

	actions_add_alias(actions, &b->from, b->hold);
	actions_add_alias(actions, &b->to, inlet);
	if (!build_act(b, g_steal_pointer(&actions), NULL, error))
		return false;
	actions = g_string_new(NULL);
	actions_require_alias(actions, &b->from, b->hold);
	actions_require_alias(actions, &b->from, b->from.alias);
	return remove_holds(b, actions, error) && remove_rivals(b, actions, error) &&
	       build_act(b, g_steal_pointer(&actions), again, error);
}

/* The block is lifted only once the version is gone, for a switch may yet be on its way. */
static void end(Build *build)
{
	g_autofree ClusterBuild *b = (ClusterBuild *)build;

	if (b->live || !*b->hold)
		return;

	GString *actions = g_string_new(NULL);

	actions_require_alias(actions, &b->from, b->hold);
	actions_remove_index(actions, &b->to);
	if (!build_act(b, actions, NULL, NULL) || (b->blocked && !lift_block(b, NULL)))
		return;
	actions = g_string_new(NULL);
	actions_remove_alias(actions, &b->from, b->hold);
	build_act(b, actions, NULL, NULL);
}

static bool prepare(ClusterBuild *b, GError **error)
{
	g_autofree char *token = g_strdup_printf("%08x%08x", g_random_int(), g_random_int());

	if (!create_next(b, error))
		return false;
	b->inlet = b->to;
	g_snprintf(b->inlet.name, sizeof(b->inlet.name), "%s.%s", b->to.name, token);
	for (int tries = 1;; tries++) {
		g_autoptr(GError) cause = NULL;
		bool again = false;

		if (claim(b, token, &again, &cause))
			return lift_block(b, error);
		if (!again || tries == MOST_CLAIMS)
			return fail_with(error, &cause);
	}
}

static Build *begin(Backend *backend, const char *collection, GError **error)
{
	ClusterBuild *b = g_new0(ClusterBuild, 1);

	b->build = (Build){ backend, collection };
	if (prepare(b, error))
		return &b->build;
	end(&b->build);
	return NULL;
}

/* Unlike the setting, this call waits for the writes that are under way. */
static bool block(Build *build, GError **error)
{
	ClusterBuild *b = (ClusterBuild *)build;
	g_autofree char *path = g_strdup_printf("/%s/_block/write", b->hold);

	b->blocked = true;
	return build_call(b, &(Call){ "PUT", .path = path }, NULL, error);
}

/* The old version keeps its block and loses its own alias, so a late write looks up the new one. */
static GString *switch_actions(const ClusterBuild *b)
{
	g_autofree char *outlet = g_strdup_printf(WRITE_ALIAS, b->from.name);
	g_autofree char *inlet = g_strdup_printf(WRITE_ALIAS, b->inlet.name);
	GString *actions = g_string_new(NULL);

	actions_remove_alias(actions, &b->from, b->hold);
	actions_remove_alias(actions, &b->from, b->from.alias);
	actions_remove_alias(actions, &b->from, outlet);
	actions_remove_alias(actions, &b->to, inlet);
	actions_add_alias(actions, &b->to, b->to.alias);
	return actions;
}

static bool go_live(Build *build, char **position, GError **error)
{
	ClusterBuild *b = (ClusterBuild *)build;
	Cluster *cluster = (Cluster *)build->backend;
	g_autoptr(GError) cause = NULL;
	int64_t surplus;
	Index live;

	if (!cluster_surplus(b, &surplus, error))
		return false;
	if (surplus)
		return fail(error, EX_TEMPFAIL, "did not switch: \"%s\" differs from \"%s\"",
			    b->to.name, b->from.name);
	if (!(*position = index_position(cluster, b->to.name, &cause)))
		return build_failed(b, &cause, error);
	b->live = build_act(b, switch_actions(b), NULL, &cause);
	index_forget(cluster, build->collection);
	/* It may have been done, and only its answer lost. */
	b->live = b->live || (index_find(cluster, build->collection, &live, NULL) &&
			      live.version == b->to.version);
	return b->live || fail_with(error, &cause);
}

const Versions cluster_versions = {
	.copies_records = true,
	.position = cluster_position,
	.written_since = cluster_written_since,
	.list = list,
	.drop = drop,
	.begin = begin,
	.fill = cluster_fill,
	.sweep = cluster_sweep,
	.block = block,
	.go_live = go_live,
	.end = end,
};
