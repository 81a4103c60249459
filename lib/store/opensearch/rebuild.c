/*
 * This file builds a new version of an OpenSearch index and switches to it.
 *
 * A build puts an alias of its own, called its hold, on the live version, and a later build removes
 * that alias. Write blocks are set and lifted through the hold, and each switch or deletion is one
 * atomic request that fails without it. So a build that was overtaken can do no harm, wherever it
 * stalled. A blocked writer takes over from a dead build in the same way; see rebuild_heartbeat.c.
 */
#include "rebuild.h"

enum {
	MAX_CLAIM_TRIES = 5,
	/* An upgrade needs this many times the old index's size, for more fields and for merges. */
	UPGRADE_ROOM_FACTOR = 2,
};

/*
 * The oldest servers that can rebuild an index. Older ones refuse the alias option must_exist,
 * which makes a cancelled rebuild's requests fail.
 */
static const Requirement requirement = { "rebuilding an index", { 7, 11 }, { 2, 12 } };

static GArray *list(Backend *backend, const char *collection, GError **error)
{
	g_autoptr(GArray) indexes = index_versions((Cluster *)backend, collection, error);
	bool has_live = false;

	if (!indexes)
		return NULL;

	GArray *versions =
		g_array_set_size(g_array_new(false, true, sizeof(IndexVersion)), indexes->len);

	for (size_t i = indexes->len; i-- > 0;) {
		const Index *index = &g_array_index(indexes, Index, i);
		IndexVersion *version = &g_array_index(versions, IndexVersion, i);

		version->number = index->version;
		VersionState inactive = has_live ? VERSION_OLD : VERSION_UNFINISHED;

		version->state = index->live ? VERSION_LIVE : inactive;
		version->is_outdated = index_is_outdated(index);
		g_strlcpy(version->name, index->name, sizeof(version->name));
		has_live |= index->live;
	}
	return versions;
}

static bool drop(Backend *backend, G_GNUC_UNUSED const char *collection,
		 const IndexVersion *version, bool *in_use, GError **error)
{
	Cluster *cluster = (Cluster *)backend;
	g_autoptr(GError) cause = NULL;
	g_auto(Reply) reply = { 0 };
	bool ok = cluster_request(cluster, &reply, &cause, "GET", NULL, "/%s/_stats/search",
				  version->name);
	Json total = json_member(json_member(reply.json, "_all"), "total");

	*in_use = json_int(json_member(json_member(total, "search"), "scroll_current"), 0);
	if (ok && !*in_use)
		ok = cluster_request(cluster, &reply, &cause, "DELETE", NULL, "/%s", version->name);
	return ok || failure_is(reply.json, NO_SUCH_INDEX) || fail_with(error, &cause);
}

/*
 * Creates the next version of an index, skipping any name already taken by an index that gaoku did
 * not create.
 */
static bool create_next(ClusterBuild *build, GError **error)
{
	g_autoptr(GArray) all = index_versions(build->cluster, build->base.collection, error);

	if (!all)
		return false;
	unsigned number = all->len ? g_array_index(all, Index, all->len - 1).version : 0;

	for (bool taken = true; taken;) {
		build->to = index_named(build->cluster, build->base.collection, ++number);
		if (!index_create(build->cluster, &build->to, &taken, error))
			return false;
	}
	build->created = true;
	return true;
}

/*
 * Appends the alias actions that cancel other index rebuilds, by removing the aliases that serve as
 * their locks.
 */
static bool remove_holds(const ClusterBuild *build, GString *actions, GError **error)
{
	g_auto(GStrv) holds = index_holds(build->cluster, &build->from, error);

	if (!holds)
		return false;
	for (char **hold = holds; *hold; hold++)
		if (!g_str_has_prefix(*hold, build->hold))
			actions_remove_alias(actions, &build->from, *hold);
	return true;
}

/* Appends the actions that delete other builds' unfinished versions. Fails if one is newer. */
static bool remove_other_versions(const ClusterBuild *build, GString *actions, GError **error)
{
	g_autoptr(GArray) all = index_versions(build->cluster, build->base.collection, error);

	for (size_t i = 0; all && i < all->len; i++) {
		const Index *other = &g_array_index(all, Index, i);

		if (other->version > build->to.version)
			return build_lost(&build->base, error);
		if (other->version > build->from.version && other->version < build->to.version)
			actions_remove_index(actions, other);
	}
	return all;
}

/*
 * Puts this rebuild's lock alias (its hold) on the live index. This precedes creating the new index
 * version, because only a rebuild with that alias can delete its version again. The request also
 * detects a cluster that hides its version and is too old.
 */
static bool hold_live_version(ClusterBuild *build, const char *token, bool *should_retry,
			      GError **error)
{
	g_autoptr(GError) cause = NULL;

	index_forget(build->cluster, build->base.collection);
	if (!index_require(build->cluster, build->base.collection, &build->from, error))
		return false;
	g_snprintf(build->hold, sizeof(build->hold), HOLD_PREFIX "%s", build->from.name, token);

	GString *actions = g_string_new(NULL);

	actions_require_alias(actions, &build->from, build->from.alias);
	actions_add_alias(actions, &build->from, build->hold);
	if (build_act(build, actions, should_retry, &cause))
		return true;
	if (!strstr(cause->message, "must_exist"))
		return fail_with(error, &cause);
	error_set(error, EX_CONFIG, "the cluster's version is too old: %s", cause->message);
	return requirement_hint(&requirement, error);
}

/*
 * Makes this the only running rebuild of the index. Each rebuild creates its new index version and
 * then sets its lock alias again, and looks for those of other rebuilds in the reverse order. So of
 * two rebuilds, either the earlier gives up or the later removes the earlier's lock alias. If a
 * write block is inherited, a heartbeat alias is kept until the block is lifted.
 */
static bool claim(ClusterBuild *build, const char *token, bool *should_retry, GError **error)
{
	if (!hold_live_version(build, token, should_retry, error) ||
	    (!build->created && !create_next(build, error)))
		return false;
	build->write_target = build->to;
	g_snprintf(build->write_target.name, sizeof(build->write_target.name), "%s.%s",
		   build->to.name, token);

	g_autofree char *write_target = g_strdup_printf(WRITE_ALIAS, build->write_target.name);
	g_autoptr(GString) actions = g_string_new(NULL);

	actions_add_alias(actions, &build->from, build->hold);
	actions_add_alias(actions, &build->to, write_target);
	if (!build_act(build, g_steal_pointer(&actions), NULL, error))
		return false;
	actions = g_string_new(NULL);
	actions_require_alias(actions, &build->from, build->hold);
	actions_require_alias(actions, &build->from, build->from.alias);
	actions_add_beat(actions, build, 0);
	return remove_holds(build, actions, error) &&
	       remove_other_versions(build, actions, error) &&
	       build_act(build, g_steal_pointer(&actions), should_retry, error);
}

/*
 * Returns true if the build's new index exists. A create request that failed may still have worked.
 */
static bool has_version(const ClusterBuild *build)
{
	if (build->created || !build->to.version)
		return build->created;

	g_autoptr(GArray) all = index_versions(build->cluster, build->base.collection, NULL);

	for (size_t i = 0; all && i < all->len; i++)
		if (g_array_index(all, Index, i).version == build->to.version)
			return !g_array_index(all, Index, i).live;
	return false;
}

static bool drop_own_version(const ClusterBuild *build)
{
	GString *actions = g_string_new(NULL);

	actions_require_alias(actions, &build->from, build->hold);
	actions_remove_index(actions, &build->to);
	return build_act(build, actions, NULL, NULL);
}

/*
 * Ends an index rebuild. The write block is lifted only once the unused new index is deleted, since
 * a request to switch to it may still be in flight. If a step fails, the rebuild's heartbeat alias
 * stays, so a blocked writer will see it stop and finish the cleanup.
 */
static void end(IndexBuild *base)
{
	g_autofree ClusterBuild *build = (ClusterBuild *)base;

	g_clear_pointer(&build->heartbeat, periodic_free);
	if (build->live || !*build->hold)
		return;
	if (has_version(build) && !drop_own_version(build))
		return;
	if (build->blocked && !build_lift_block(build, NULL))
		return;
	build_release(build, NULL);
}

/*
 * Fails if the cluster's disks lack room to upgrade an outdated index, since a full disk blocks
 * every write. Passes if the account may not ask.
 */
static bool check_room(Cluster *cluster, const char *collection, GError **error)
{
	g_auto(Reply) disks = { 0 };
	g_auto(Reply) sizes = { 0 };
	Index live;

	if (!index_find(cluster, collection, &live, error))
		return false;
	if (!index_is_outdated(&live) ||
	    !cluster_request(cluster, &disks, NULL, "GET", NULL,
			     "/_cluster/stats?filter_path=nodes.fs") ||
	    !cluster_request(cluster, &sizes, NULL, "GET", NULL, "/%s/_stats/store", live.name))
		return true;

	Json disk = json_member(json_member(disks.json, "nodes"), "fs");
	Json store = json_member(json_member(json_member(sizes.json, "_all"), "total"), "store");
	int64_t available = json_int(json_member(disk, "available_in_bytes"), INT64_MAX);
	int64_t needed = UPGRADE_ROOM_FACTOR * json_int(json_member(store, "size_in_bytes"), 0);
	g_autofree char *needed_text = g_format_size(needed),
			*available_text = g_format_size(available);

	if (needed <= available)
		return true;
	error_set(error, EX_IOERR,
		  "upgrading \"%s\" needs %s, and the cluster's disks have %s free", live.name,
		  needed_text, available_text);
	return fail_hint(error, "make room, as with reindex --prune; the index works meanwhile");
}

static bool prepare(ClusterBuild *build, GError **error)
{
	g_autofree char *token = build_token_new();

	if (!cluster_require(build->cluster, &requirement, error) ||
	    !check_room(build->cluster, build->base.collection, error))
		return false;
	for (int tries = 1;; tries++) {
		g_autoptr(GError) cause = NULL;
		bool should_retry = false;

		if (claim(build, token, &should_retry, &cause)) {
			build->blocked = !build_lift_block(build, error);
			return !build->blocked;
		}
		if (!should_retry || tries == MAX_CLAIM_TRIES)
			return fail_with(error, &cause);
	}
}

static IndexBuild *begin(Backend *backend, const char *collection, GError **error)
{
	ClusterBuild *build = g_new(ClusterBuild, 1);

	*build = (ClusterBuild){ { backend, collection }, .cluster = (Cluster *)backend };
	if (prepare(build, error))
		return &build->base;
	end(&build->base);
	return NULL;
}

/* Blocks writes with the _block API, which unlike the setting waits for writes in progress. */
static bool block(IndexBuild *base, GError **error)
{
	ClusterBuild *build = (ClusterBuild *)base;
	g_autofree char *path = g_strdup_printf("/%s/_block/write", build->hold);

	if (!heartbeat_start(build, error))
		return false;
	build->blocked = true;
	return build_call(build, &(Call){ "PUT", .path = path }, NULL, error);
}

/*
 * Returns the alias actions that make the new index version live. The old version keeps its write
 * block and loses its write alias, so a late writer looks up the new version.
 */
static GString *switch_actions(const ClusterBuild *build)
{
	g_autofree char *old_write_alias = g_strdup_printf(WRITE_ALIAS, build->from.name);
	g_autofree char *write_target = g_strdup_printf(WRITE_ALIAS, build->write_target.name);
	GString *actions = g_string_new(NULL);

	actions_remove_alias(actions, &build->from, build->hold);
	actions_remove_beats(actions, build);
	actions_remove_alias(actions, &build->from, build->from.alias);
	actions_remove_alias(actions, &build->from, old_write_alias);
	actions_remove_alias(actions, &build->to, write_target);
	actions_add_alias(actions, &build->to, build->to.alias);
	return actions;
}

static bool go_live(IndexBuild *base, char **position, GError **error)
{
	ClusterBuild *build = (ClusterBuild *)base;
	g_autoptr(GError) cause = NULL;
	int64_t surplus;
	Index live;

	if (!cluster_surplus(build, &surplus, error))
		return false;
	if (surplus)
		return fail(error, EX_TEMPFAIL, "did not switch: \"%s\" differs from \"%s\"",
			    build->to.name, build->from.name);
	if (!(*position = index_position(build->cluster, build->to.name, &cause)))
		return build_failed(build, &cause, error);
	build->live = build_act(build, switch_actions(build), NULL, &cause);
	index_forget(build->cluster, base->collection);
	/*
	 * The switch to the new index may have happened even though its reply was lost, so check
	 * which index is live.
	 */
	build->live = build->live || (index_find(build->cluster, base->collection, &live, NULL) &&
				      live.version == build->to.version);
	return build->live || fail_with(error, &cause);
}

const VersionOps cluster_versions = {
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
