/* Formats, parses and filters the lines of the file "placements". */
#include "placement_file.h"
#include "gaoku/core/compare.h"
#include "gaoku/core/files.h"
#include "gaoku/core/input_source.h"
#include "gaoku/core/text.h"

#include <stdlib.h>

/* Returns a short hash of a name's id, which tells the names of one article apart. */
static uint32_t key_of(const char *id)
{
	return text_hash(id, strlen(id), 0);
}

void placement_append_article(GString *line, const char *id, Time time)
{
	g_string_append_c(g_string_append(line, id), '\t');
	if (time != TIME_NONE)
		json_append_int(line, time);
}

void placement_append_name(GString *line, const char *id, Placement placement)
{
	json_append_int(g_string_append_c(line, '\t'), key_of(id));
	json_append_int(g_string_append_c(line, ':'), placement.sentences);
	json_append_int(g_string_append_c(line, ':'), placement.enumerations);
	json_append_int(g_string_append_c(line, ':'), placement.prominence);
}

typedef struct {
	uint32_t key;
	Placement placement;
} Entry;

static int compare_keys(const void *left, const void *right)
{
	return COMPARE(((const Entry *)left)->key, ((const Entry *)right)->key);
}

static bool parse_number(char **field, uint32_t max, uint32_t *number)
{
	guint64 value = 0;
	bool ok =
		*field && g_ascii_string_to_unsigned(strsep(field, ":"), 10, 0, max, &value, NULL);

	*number = value;
	return ok;
}

static bool parse_entry(char *field, Entry *entry)
{
	Placement *placement = &entry->placement;

	return parse_number(&field, UINT32_MAX, &entry->key) &&
	       parse_number(&field, UINT32_MAX, &placement->sentences) &&
	       parse_number(&field, UINT32_MAX, &placement->enumerations) &&
	       parse_number(&field, MAX_PROMINENCE, &placement->prominence) && !field;
}

/* Parses a line. `lists` maps an article's VertexRow to a sorted array of Entry. */
static bool parse_line(char *line, Tables *tables, GHashTable *lists, GError **error)
{
	VertexRow *article = g_hash_table_lookup(tables->by_id, strsep(&line, "\t"));
	const char *time = strsep(&line, "\t");

	if (!article || !article->article)
		return true;
	if (!time || (*time && !g_ascii_string_to_signed(time, 10, TIME_NONE + 1, TIME_END - 1,
							 &article->time, NULL)))
		return fail(error, EX_DATAERR, "expected a time after the id");

	GArray *entries = g_array_new(false, false, sizeof(Entry));

	g_hash_table_insert(lists, article, entries);
	for (Entry entry; line; g_array_append_val(entries, entry))
		if (!parse_entry(strsep(&line, "\t"), &entry))
			return fail(error, EX_DATAERR, "expected a key and three numbers");
	g_array_sort(entries, compare_keys);
	return true;
}

static void place_edges(Tables *tables, GHashTable *lists)
{
	EACH(EdgeRow, edge, tables->edges) {
		const GArray *entries = g_hash_table_lookup(lists, edge->article);

		if (!entries || !entries->len)
			continue;

		const Entry *entry =
			bsearch(&(Entry){ .key = key_of(edge->entity->id) }, entries->data,
				entries->len, sizeof(Entry), compare_keys);

		if (entry)
			edge->placement = entry->placement;
	}
}

bool placement_file_read(const char *folder, Tables *tables, GError **error)
{
	g_autofree char *path = g_build_filename(folder, PLACEMENT_FILE, NULL);

	if (!g_file_test(path, G_FILE_TEST_EXISTS))
		return true;

	g_autoptr(InputSource) source = source_open(path, NULL, error);
	g_autoptr(GHashTable) lists =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
	char *line;
	size_t size;

	while (source && source_line(source, &line, &size, error)) {
		if (!line) {
			place_edges(tables, lists);
			return true;
		}
		if (parse_line(line, tables, lists, error))
			continue;
		g_prefix_error(error, "%s:%zu: ", path, source_origin(source).line);
		return fail_hint(error, "run graphgen again, or remove that file");
	}
	return false;
}

bool placement_file_erase(const char *folder, GHashTable *articles, GError **error)
{
	g_autofree char *path = g_build_filename(folder, PLACEMENT_FILE, NULL);
	g_autoptr(FILE) old = fopen(path, "re");

	if (!old)
		return errno == ENOENT ||
		       fail_errno(error, EX_IOERR, "could not read \"%s\"", path);

	g_autoptr(AtomicFile) output = atomic_file_new(path, error);
	g_autofree char *line = NULL;
	size_t capacity = 0;

	if (!output)
		return false;
	for (ssize_t size; (size = getline(&line, &capacity, old)) > 0;) {
		g_autofree char *id = g_strndup(line, strcspn(line, "\t"));

		if (!g_hash_table_contains(articles, id) &&
		    !atomic_file_write(output, line, size, error))
			return false;
	}
	if (ferror(old))
		return fail_errno(error, EX_IOERR, "could not read \"%s\"", path);
	return atomic_file_commit(output, error);
}
