/* Looks up settings in the environment and gaoku.conf, and locates the home and share folders. */
#include "gaoku/core/config.h"
#include "config_file.h"
#include "gaoku/core/text.h"
#include "gaoku/core/times.h"

Limits limits = { .record = 16 << 20, .depth = 64, .fields = 10000, .list = 512 << 20 };

static GHashTable *settings; /* the sections of gaoku.conf, from config_file_read() */

const char *config_home(void)
{
	static char *home;
	const char *given = g_getenv("GAOKU_HOME");

	if (!home)
		home = given && *given ? g_canonicalize_filename(given, NULL)
				       : g_build_filename(g_get_user_data_dir(), "gaoku", NULL);
	return home;
}

const char *config_user(void)
{
	return config_text("user") ?: g_get_user_name();
}

char *config_home_file(const char *name)
{
	return g_build_filename(config_home(), name, NULL);
}

char *config_program_file(const char *name)
{
	g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
	g_autofree char *relative = g_build_filename("..", name, NULL);

	return g_canonicalize_filename(relative, program);
}

char *config_share_file(const char *name)
{
	g_autofree char *relative = g_build_filename("../share/gaoku", name, NULL);

	return config_program_file(relative);
}

static const char *from_environment(const char *section, const char *name)
{
	g_autofree char *joined = strcmp(section, MAIN_SECTION)
					  ? g_strjoin("_", MAIN_SECTION, section, name, NULL)
					  : g_strjoin("_", MAIN_SECTION, name, NULL);
	g_autofree char *variable = g_strdelimit(g_ascii_strup(joined, -1), "-. ", '_');
	const char *value = g_getenv(variable);

	return value && *value ? value : NULL;
}

const char *config_text_in(const char *section, const char *name)
{
	GHashTable *values = settings ? g_hash_table_lookup(settings, section) : NULL;

	return from_environment(section, name) ?: values ? g_hash_table_lookup(values, name) : NULL;
}

const char *config_text(const char *name)
{
	return config_text_in(MAIN_SECTION, name);
}

char *config_path_in(const char *section, const char *name)
{
	const char *path = config_text_in(section, name);

	if (!path || from_environment(section, name))
		return g_strdup(path);
	if (g_str_has_prefix(path, "~/"))
		return g_build_filename(g_get_home_dir(), path + 2, NULL);
	return g_canonicalize_filename(path, config_home());
}

char *config_path(const char *name)
{
	return config_path_in(MAIN_SECTION, name);
}

/* Returns a sorted list of the table's keys that start with `prefix`, with the prefix removed. */
static GStrv keys_after_prefix(GHashTable *table, const char *prefix)
{
	g_autoptr(GList) keys =
		table ? g_list_sort(g_hash_table_get_keys(table), (GCompareFunc)strcmp) : NULL;
	g_autoptr(GStrvBuilder) found = g_strv_builder_new();

	for (GList *key = keys; key; key = key->next)
		if (g_str_has_prefix(key->data, prefix))
			g_strv_builder_add(found, (char *)key->data + strlen(prefix));
	return g_strv_builder_end(found);
}

GStrv config_sections(const char *kind)
{
	g_autofree char *prefix = g_strconcat(kind, " ", NULL);

	return keys_after_prefix(settings, prefix);
}

GStrv config_keys(const char *section, const char *prefix)
{
	return keys_after_prefix(g_hash_table_lookup(settings, section), prefix);
}

bool config_number(const char *section, const char *name, size_t min, size_t max, size_t *number,
		   GError **error)
{
	const char *text = config_text_in(section, name);
	uint64_t value = *number;

	if (text && !g_ascii_string_to_unsigned(text, 10, min, max, &value, NULL))
		return fail(error, EX_CONFIG, "%s must be a number from %zu to %zu, not \"%s\"",
			    name, min, max, text);
	*number = value;
	return true;
}

bool config_span(const char *section, const char *name, int64_t *span, GError **error)
{
	const char *text = config_text_in(section, name);

	return !text || time_parse_span(text, span, error) ||
	       fail_prefix_as(error, EX_CONFIG, "%s: ", name);
}

bool config_switch(const char *name, bool *is_on, GError **error)
{
	static const char *const answers[] = { "no", "yes", "false", "true", NULL };
	const char *text = config_text(name);
	int answer;

	if (!text)
		return true;
	if (!text_choose(answers, text, &answer, error))
		return fail_prefix_as(error, EX_CONFIG, "%s: ", name);
	*is_on = answer % 2;
	return true;
}

/* Reads a limit setting, which is a whole number with an optional suffix K, M or G. */
static bool load_limit(const char *name, size_t max, size_t *limit, GError **error)
{
	static const char *const units[] = { "", "K", "M", "G", NULL };
	const char *text = config_text(name);
	char *rest;

	if (!text)
		return true;

	uint64_t number = g_ascii_strtoull(text, &rest, 10);
	int unit = text_choice(units, rest);

	if (unit < 0 || number == 0 || number > max >> 10 * unit)
		return fail(error, EX_CONFIG, "%s must be a number from 1 to %zu, not \"%s\"", name,
			    max, text);
	*limit = number << 10 * unit;
	return true;
}

static bool load_limits(GError **error)
{
	return load_limit("max-record", 1 << 29, &limits.record, error) &&
	       load_limit("max-depth", 4096, &limits.depth, error) &&
	       load_limit("max-list", SIZE_MAX / 2, &limits.list, error);
}

bool config_load(GError **error)
{
	g_autofree char *path = config_home_file("gaoku.conf");

	settings = config_file_read(path, error);
	if (!settings || !load_limits(error))
		return fail_as(error, EX_CONFIG);
	return time_configure(config_text("tz"), config_text("now"), error) ||
	       fail_as(error, EX_CONFIG);
}
