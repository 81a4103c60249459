/* This file creates the OpenSearch back end and its table of functions. */
#include "gaoku/core/config.h"
#include "opensearch.h"
#include "rebuild.h"

/* Does nothing: each scan sees its own snapshot, and a cluster offers none that spans scans. */
static bool cluster_freeze(G_GNUC_UNUSED Backend *backend, G_GNUC_UNUSED bool on,
			   G_GNUC_UNUSED GError **error)
{
	return true;
}

static void cluster_free(Backend *backend)
{
	Cluster *cluster = (Cluster *)backend;

	cluster_unconfigure(cluster);
	g_hash_table_unref(cluster->live);
	g_hash_table_unref(cluster->to_refresh);
	g_mutex_clear(&cluster->lock);
	g_free(cluster);
}

Backend *cluster_backend_new(GError **error)
{
	Cluster *cluster = g_new0(Cluster, 1);

	cluster->backend = (Backend){
		.get = cluster_get,
		.write = cluster_write,
		.publish = cluster_publish,
		.scan = cluster_scan,
		.count = cluster_count,
		.change_mark = cluster_change_mark,
		.collections = cluster_collections,
		.freeze = cluster_freeze,
		.check = cluster_check,
		.salvage = cluster_salvage,
		.free = cluster_free,
		.writers = 3,
		.versions = &cluster_versions,
	};
	cluster->live = string_map_new(g_free);
	cluster->to_refresh = string_map_new(NULL);
	g_mutex_init(&cluster->lock);
	if (cluster_configure(cluster, config_text("store"), "store", error))
		return &cluster->backend;
	cluster_free(&cluster->backend);
	return NULL;
}
