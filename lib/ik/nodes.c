/*
 * The nodes that have asked, and what each was sent. They outlast a restart: else `wordlib wait`
 * would find none, and return before they had the words.
 */
#include "gaoku/source.h"
#include "gaoku/text.h"
#include "ik.h"

#define SAVED_NODES "nodes.ndjson"
#define SAVE_PAUSE TIME_SECOND
#define SAVE_UNCHANGED (30 * TIME_SECOND)

bool node_name_is_valid(const char *name)
{
	size_t size = strlen(name);

	if (!size || size > LONGEST_NAME || !g_utf8_validate(name, (gssize)size, NULL))
		return false;
	for (const char *p = name; *p;) {
		gunichar c = text_next(&p);

		if (c == '/' || g_unichar_iscntrl(c))
			return false;
	}
	return true;
}

bool node_is_live(const IkServer *server, const Node *node)
{
	return time_clock() - MAX(node->seen, node->restored) < server->options->live;
}

static bool holds_current(const IkServer *server, const Node *node, IkList list)
{
	return version_equal(&node->lists[list].fetched, &server->shelves[list].version);
}

bool node_is_current(const IkServer *server, const Node *node)
{
	for (IkList list = 0; list < IK_LISTS; list++)
		if (node->lists[list].wanted && !holds_current(server, node, list))
			return false;
	return true;
}

/* A flood of made-up names must not push out the nodes that keep coming back. */
static void forget_one(IkServer *server)
{
	const Node *node, *least = NULL;
	Time lowest = TIME_END;
	GHashTableIter it;

	g_hash_table_iter_init(&it, server->nodes);
	while (g_hash_table_iter_next(&it, NULL, (void **)&node)) {
		Time worth = node->seen + (node->requests > 1 ? server->options->live : 0);

		if (worth < lowest) {
			lowest = worth;
			least = node;
		}
	}
	if (least)
		g_hash_table_remove(server->nodes, least->name);
}

Node *nodes_visit(IkServer *server, const char *machine, const char *address)
{
	Node *node = g_hash_table_lookup(server->nodes, machine ?: address);

	if (!node) {
		if (g_hash_table_size(server->nodes) >= MOST_NODES)
			forget_one(server);
		node = g_new0(Node, 1);
		g_strlcpy(node->name, machine ?: address, sizeof(node->name));
		g_hash_table_insert(server->nodes, node->name, node);
		server->nodes_changed = true;
	}
	g_strlcpy(node->address, address, sizeof(node->address));
	node->named = machine;
	node->seen = time_clock();
	node->requests++;
	return node;
}

static GString *holding_json(const IkServer *server, const Node *node, IkList list)
{
	const Holding *holding = &node->lists[list];
	g_autoptr(Record) record = record_new();

	record_set_text(record, "version", *holding->fetched.text ? holding->fetched.text : NULL);
	if (holding->fetch_time)
		record_set_time(record, "fetchTime", holding->fetch_time);
	record_set_bool(record, "current", holds_current(server, node, list));
	return record_json(record);
}

static void append_node(GString *out, const IkServer *server, const Node *node)
{
	g_autoptr(Record) record = record_new();

	record_set_text(record, "node", node->name);
	record_set_text(record, "address", node->address);
	record_set_time(record, "seenTime", node->seen);
	record_set_bool(record, "live", node_is_live(server, node));
	record_set_bool(record, "current", node_is_current(server, node));
	for (IkList list = 0; list < IK_LISTS; list++)
		if (node->lists[list].wanted)
			record_take_bytes(record, ik_list_names[list],
					  holding_json(server, node, list));
	record_append(out, record);
	g_string_append_c(out, '\n');
}

GString *nodes_format(const IkServer *server)
{
	g_autoptr(GList) names =
		g_list_sort(g_hash_table_get_keys(server->nodes), (GCompareFunc)strcmp);
	GString *out = g_string_new(NULL);

	for (GList *name = names; name; name = name->next)
		append_node(out, server, g_hash_table_lookup(server->nodes, name->data));
	return out;
}

static void restore_node(IkServer *server, const Record *record)
{
	const char *name = record_text_or_empty(record, "node");
	const char *address = record_text_or_empty(record, "address");

	if (!node_name_is_valid(name))
		return;

	Node *node = nodes_visit(server, strcmp(name, address) ? name : NULL, address);

	node->restored = record_is_true(record, "live") ? node->seen : 0;
	node->seen = MAX(record_time(record, "seenTime"), 0);
	for (IkList list = 0; list < IK_LISTS; list++) {
		g_autoptr(Record) saved = record_member(record, ik_list_names[list]);
		Holding *holding = &node->lists[list];

		holding->wanted = saved;
		holding->fetch_time = MAX(record_time(saved, "fetchTime"), 0);
		g_strlcpy(holding->fetched.text, record_text_or_empty(saved, "version"),
			  sizeof(holding->fetched.text));
	}
}

void nodes_restore(IkServer *server)
{
	g_autofree char *path = g_build_filename(server->options->state, SAVED_NODES, NULL);
	g_autoptr(Source) source = source_open(path, NULL, NULL);
	char *line;
	size_t size;

	while (source && source_line(source, &line, &size, NULL) && line) {
		g_autoptr(Record) record = record_parse(line, size, NULL);

		restore_node(server, record);
	}
}

void nodes_save(IkServer *server, bool unchanged_too)
{
	g_autoptr(GString) text = NULL;
	g_autoptr(GError) error = NULL;

	g_mutex_lock(&server->lock);
	if (server->nodes_changed || (unchanged_too && g_hash_table_size(server->nodes)))
		text = nodes_format(server);
	server->nodes_changed = false;
	g_mutex_unlock(&server->lock);
	if (!text)
		return;
	ik_save(server, SAVED_NODES, text, &error);
	ik_note_problem(server, &server->nodes_unsaved, SAVED_NODES, error);
}

void *nodes_keep(void *server)
{
	for (Time age = SAVE_PAUSE; ik_rest(server, SAVE_PAUSE); age += SAVE_PAUSE)
		nodes_save(server, age % SAVE_UNCHANGED == 0);
	return NULL;
}
