#include "gaoku/config.h"
#include "gaoku/source.h"
#include "gaoku/text.h"
#include "gaoku/times.h"

#define SECTION "gaoku"

Limits limits = { .record = 16 << 20, .depth = 64, .fields = 10000 };

/* What [gaoku] may hold. A mistyped key would otherwise be ignored without a word. */
static const char *const known[] = {
	"store", "tz", "now", "glossary", "max-record", "max-depth", NULL,
};

static GHashTable *settings;

const char *config_home(void)
{
	static char *home;
	const char *given = g_getenv("GAOKU_HOME");

	if (!home)
		home = given && *given ? g_canonicalize_filename(given, NULL)
				       : g_build_filename(g_get_user_data_dir(), "gaoku", NULL);
	return home;
}

char *config_home_file(const char *name)
{
	return g_build_filename(config_home(), name, NULL);
}

char *config_share_file(const char *name)
{
	g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
	g_autofree char *relative = g_build_filename("../../share/gaoku", name, NULL);

	return g_canonicalize_filename(relative, program);
}

static const char *from_environment(const char *name)
{
	g_autofree char *upper = g_strdelimit(g_ascii_strup(name, -1), "-", '_');
	g_autofree char *variable = g_strconcat("GAOKU_", upper, NULL);
	const char *value = g_getenv(variable);

	return value && *value ? value : NULL;
}

const char *config_text(const char *name)
{
	return from_environment(name) ?: settings ? g_hash_table_lookup(settings, name) : NULL;
}

char *config_path(const char *name)
{
	const char *path = config_text(name);

	if (!path || from_environment(name))
		return g_strdup(path);
	if (g_str_has_prefix(path, "~/"))
		return g_build_filename(g_get_home_dir(), path + 2, NULL);
	return g_canonicalize_filename(path, config_home());
}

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
	g_autoptr(GString) ini = g_string_new("[" SECTION "]\n");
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

static bool load_file(GError **error)
{
	g_autofree char *path = config_home_file("gaoku.conf");

	if (!g_file_test(path, G_FILE_TEST_EXISTS))
		return true;

	g_autoptr(GKeyFile) file = g_key_file_new();

	if (!read_ini(path, file, error))
		return false;

	g_auto(GStrv) sections = g_key_file_get_groups(file, NULL);
	g_auto(GStrv) keys = g_key_file_get_keys(file, SECTION, NULL, NULL);

	if (sections[1])
		return fail(error, EX_CONFIG, "%s: unknown section [%s]", path, sections[1]);
	settings = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	for (char **key = keys; *key; key++) {
		g_autofree char *padded = g_key_file_get_value(file, SECTION, *key, NULL);
		g_autofree char *value = unquoted(text_trimmed(padded));
		int index;

		if (!text_choose(known, g_strdelimit(*key, "_", '-'), &index, error))
			return fail_prefix(error, "%s: unknown setting: ", path);
		if (*value)
			g_hash_table_insert(settings, (char *)known[index],
					    g_steal_pointer(&value));
	}
	return true;
}

/* A whole number, perhaps followed by K, M or G. */
static bool load_limit(const char *name, size_t most, size_t *limit, GError **error)
{
	static const char *const units[] = { "", "K", "M", "G", NULL };
	const char *text = config_text(name);
	char *rest;

	if (!text)
		return true;

	uint64_t number = g_ascii_strtoull(text, &rest, 10);
	int unit = text_choice(units, rest);

	if (unit < 0 || number == 0 || number > most >> 10 * unit)
		return fail(error, EX_CONFIG, "%s must be a number from 1 to %zu, not \"%s\"", name,
			    most, text);
	*limit = number << 10 * unit;
	return true;
}

bool config_load(GError **error)
{
	config_home();
	return (load_file(error) && load_limit("max-record", 1 << 29, &limits.record, error) &&
		load_limit("max-depth", 4096, &limits.depth, error) &&
		time_configure(config_text("tz"), config_text("now"), error)) ||
	       fail_as(error, EX_CONFIG);
}
