/*
 * This file creates an index. share/mappings/index.json has what all indexes have in common, and
 * fields.json has the mapping of each kind of field. Both files are compiled in.
 */
#include "gaoku/core/embedded_file.h"
#include "opensearch.h"

#include <cJSON.h>

EMBED(index_json, "share/mappings/index.json");
EMBED(fields_json, "share/mappings/fields.json");

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

static void add_field(cJSON *properties, const char *name, const char *kind)
{
	Json mapping = json_member((Json){ fields_json, strlen(fields_json) }, kind);

	cJSON_AddItemToObject(properties, name, cJSON_ParseWithLength(mapping.bytes, mapping.size));
}

static void add_fields(cJSON *properties, const Schema *schema)
{
	add_field(properties, schema->time, "time");
	for (int field = 0; field < MAX_TERM_FIELDS; field++)
		if (schema_term_path(schema, field))
			add_field(properties, schema_term_path(schema, field), "key");
	for (const char *const *text = schema->texts; *text; text++) {
		g_autofree char *name = g_strconcat(*text, TEXT_SUFFIX, NULL);
		g_autofree char *words = g_strconcat(*text, WORDS_SUFFIX, NULL);

		add_field(properties, name, "text");
		if (field_has_words(*text))
			add_field(properties, words, "words");
	}
	if (schema->texts[0])
		add_field(properties, UNINDEXED, "key");
	if (schema->is_article)
		add_field(properties, MEDIA_TEXT TEXT_SUFFIX, "text");
}

static void add_mark(cJSON *mappings, const Cluster *cluster, const Index *index)
{
	cJSON *mark = cJSON_AddObjectToObject(cJSON_AddObjectToObject(mappings, "_meta"), "gaoku");

	cJSON_AddNumberToObject(mark, "format", index->format);
	cJSON_AddStringToObject(mark, "prefix", cluster->prefix);
	cJSON_AddStringToObject(mark, "collection", index->collection);
}

static void add_shard_settings(cJSON *settings, const Cluster *cluster)
{
	cJSON_AddNumberToObject(settings, "number_of_shards", cluster->shards);
	if (cluster->replicas == SIZE_MAX)
		cJSON_AddStringToObject(settings, "auto_expand_replicas", "0-1");
	else
		cJSON_AddNumberToObject(settings, "number_of_replicas", cluster->replicas);
}

/* Adds the aliases. is_write_index makes the cluster refuse one alias on two live indexes. */
static void add_aliases(cJSON *aliases, const Index *index)
{
	g_autofree char *own = g_strdup_printf(WRITE_ALIAS, index->name);

	cJSON_AddObjectToObject(aliases, own);
	if (index->live)
		cJSON_AddTrueToObject(cJSON_AddObjectToObject(aliases, index->alias),
				      "is_write_index");
}

bool index_create(Cluster *cluster, const Index *index, bool *taken, GError **error)
{
	g_autoptr(cJSON) request = cJSON_Parse(index_json);
	cJSON *mappings = cJSON_GetObjectItem(request, "mappings");
	g_auto(Reply) reply = { 0 };
	g_autoptr(GError) cause = NULL;

	add_fields(cJSON_GetObjectItem(mappings, "properties"), index->schema);
	add_mark(mappings, cluster, index);
	add_shard_settings(cJSON_GetObjectItem(request, "settings"), cluster);
	add_aliases(cJSON_AddObjectToObject(request, "aliases"), index);

	char *body = cJSON_PrintUnformatted(request);
	bool made = cluster_request(cluster, &reply, &cause, "PUT", body, "/%s", index->name);

	cJSON_free(body);
	*taken = failure_is(reply.json, "resource_already_exists_exception");
	return made || *taken ||
	       fail_with_prefix(error, &cause, "could not create the index \"%s\": ", index->name);
}
