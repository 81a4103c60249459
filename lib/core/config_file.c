#include "config_file.h"
#include "gaoku/source.h"
#include "gaoku/text.h"

/* GKeyFile would quote a bad line, which may hold a password, so lines are checked here. */
static bool add_line(GString *ini, const char *line, size_t size, GError **error)
{
	if (!text_check(line, size, NULL))
		return fail(error, EX_CONFIG, "not valid UTF-8");
	text_trim(&line, &size);
	if (!size || line[0] == '#' || line[0] == ';')
		return true;
	if (line[0] == '[' ? line[size - 1] != ']' : !memchr(line + 1, '=', size - 1))
		return fail(error, EX_CONFIG, "expected \"key = value\" or \"[section]\"");
	g_string_append_len(ini, line, size);
	g_string_append_c(ini, '\n');
	return true;
}

static bool read_ini(const char *path, GKeyFile *file, GError **error)
{
	g_autoptr(Source) source = source_open(path, NULL, error);
	g_autoptr(GString) ini = g_string_new("[" MAIN_SECTION "]\n");
	char *line;
	size_t size;

	while (source && source_line(source, &line, &size, error)) {
		if (!line)
			return g_key_file_load_from_data(file, ini->str, ini->len, 0, error) ||
			       fail_prefix(error, "%s: ", path);
		if (!add_line(ini, line, size, error))
			return fail_prefix(error, "%s:%zu: ", path, source_origin(source).line);
	}
	return false;
}

/* Takes the value, and drops the quotes that people put around one. */
static char *unquoted(char *value)
{
	size_t size = strlen(value);

	if (size >= 2 && strchr("\"'", value[0]) && value[size - 1] == value[0]) {
		memmove(value, value + 1, size - 2);
		value[size - 2] = '\0';
	}
	return value;
}

/* Sets *heading to a new string, with one space between the kind and the name. */
static const SectionKind *read_heading(const char *written, char **heading)
{
	g_autofree char *trimmed = text_trimmed(written);
	g_auto(GStrv) parts = g_strsplit_set(trimmed, " \t", 2);
	g_autofree char *name = parts[0] && parts[1] ? unquoted(text_trimmed(parts[1])) : NULL;

	for (const SectionKind *kind = section_kinds; parts[0] && kind->kind; kind++) {
		if (g_ascii_strcasecmp(parts[0], kind->kind) == 0 &&
		    kind->named == (name && *name)) {
			*heading = g_strjoin(" ", kind->kind, name, NULL);
			return kind;
		}
	}
	return NULL;
}

/* A new string: the key as the table spells it. */
static char *read_key(const SectionKind *kind, const char *written, GError **error)
{
	g_autofree char *key = text_trimmed(written);
	int index;

	for (const char *const *known = kind->keys; *known; known++)
		if (g_str_has_suffix(*known, ".") &&
		    g_ascii_strncasecmp(key, *known, strlen(*known)) == 0)
			return g_strconcat(*known, key + strlen(*known), NULL);
	return text_choose(kind->keys, g_strdelimit(key, "_", '-'), &index, error)
		       ? g_strdup(kind->keys[index])
		       : NULL;
}

static bool add_section(GHashTable *sections, GKeyFile *file, const char *group, GError **error)
{
	g_auto(GStrv) keys = g_key_file_get_keys(file, group, NULL, NULL);
	g_autofree char *heading = NULL;
	const SectionKind *kind = read_heading(group, &heading);

	if (!kind)
		return fail(error, EX_CONFIG, "unknown section [%s]", group);

	GHashTable *values = g_hash_table_lookup(sections, heading);

	if (!values) {
		values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
		g_hash_table_insert(sections, g_strdup(heading), values);
	}
	for (char **written = keys; *written; written++) {
		g_autofree char *padded = g_key_file_get_value(file, group, *written, NULL);
		g_autofree char *value = unquoted(text_trimmed(padded));
		char *key = read_key(kind, *written, error);

		if (!key)
			return fail_prefix(error, "unknown setting in [%s]: ", heading);
		g_hash_table_insert(values, key, *value ? g_steal_pointer(&value) : NULL);
	}
	return true;
}

GHashTable *config_file_read(const char *path, GError **error)
{
	g_autoptr(GHashTable) sections = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
							       (GDestroyNotify)g_hash_table_unref);

	if (!g_file_test(path, G_FILE_TEST_EXISTS))
		return g_steal_pointer(&sections);

	g_autoptr(GKeyFile) file = g_key_file_new();
	g_auto(GStrv) groups =
		read_ini(path, file, error) ? g_key_file_get_groups(file, NULL) : NULL;

	for (char **group = groups; group && *group; group++) {
		if (!add_section(sections, file, *group, error)) {
			g_prefix_error(error, "%s: ", path);
			return NULL;
		}
	}
	return groups ? g_steal_pointer(&sections) : NULL;
}
