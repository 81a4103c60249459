/*
 * Parses a flow file. All sections are collected before any is validated, because one key of a
 * section decides which other keys it may have.
 */
#include "gaoku/core/ini.h"
#include "gaoku/core/text.h"
#include "gaoku/docflow/flow.h"

enum { SECTION_FLOW, SECTION_INPUT, SECTION_OP, SECTION_OUTPUT };
static const char *const section_names[] = { "flow", "input", "op", "output", NULL };

/* The values of these keys are code, in which quotes, # and ; keep their own meaning. */
static const char *const code_keys[] = { "command", "sql", NULL };
static const char *const repeatable_keys[] = { "query",		"expression", "not", "entity",
					       "material-type", "where",      NULL };

static const char *const flow_keys[] = { "name", "batch",   "timeout",	"growth",
					 "rate", "workers", "priority", NULL };

/*
 * The keys that a flow file's [input] or [output] section allows, for each kind of input or output.
 * The first key names the file, collection or source.
 */
typedef const char *const *const PortKeys[PORT_MYSQL + 1];

static PortKeys input_keys = {
	[PORT_FILE] = (const char *const[]){ "file", "encoding", NULL },
	[PORT_COLLECTION] =
		(const char *const[]){
			"collection",	 "query",      "phrase",  "exact",   "fuzzy", "min-match",
			"any",		 "not",	       "in",	  "entity",  "since", "until",
			"material-type", "status",     "event",	  "unfiled", "where", "sort",
			"limit",	 "expression", "literal", NULL },
	[PORT_MYSQL] = (const char *const[]){ "source", "sql", "table", "id", NULL },
};
static PortKeys output_keys = {
	[PORT_FILE] = (const char *const[]){ "file", NULL },
	[PORT_COLLECTION] = (const char *const[]){ "collection", NULL },
	[PORT_MYSQL] = (const char *const[]){ "source", "table", NULL },
};

typedef struct {
	int type;
	char *name;
	size_t line;
	/* The value and the line number of each key in this section of the flow file. */
	Record *values, *lines;
} Section;

static void section_free(void *data)
{
	Section *section = data;

	g_free(section->name);
	record_unref(section->values);
	record_unref(section->lines);
	g_free(section);
}

static bool add_section(GPtrArray *sections, const IniEntry *entry, GError **error)
{
	int type;

	if (!text_choose(section_names, entry->kind, &type, error))
		return fail_prefix(error, "unknown section: ");
	if (type == SECTION_OP && !entry->name)
		return fail(error, EX_CONFIG, "an operator needs a name, as in [op clean]");
	if (type != SECTION_OP && entry->name)
		return fail(error, EX_CONFIG, "[%s] takes no name", section_names[type]);
	for (size_t i = 0; i < sections->len; i++) {
		const Section *earlier = sections->pdata[i];

		if (earlier->type == type && g_strcmp0(earlier->name, entry->name) == 0)
			return fail(error, EX_CONFIG, "this section came already in line %zu",
				    earlier->line);
	}

	Section section = { type, g_strdup(entry->name), entry->line, record_new(), record_new() };

	g_ptr_array_add(sections, g_memdup2(&section, sizeof(section)));
	return true;
}

/*
 * Returns a new copy of a code value without its enclosing quotes. If the same quote also occurs
 * inside, the quotes belong to the code and are kept.
 */
static char *unquote_code(const char *value)
{
	char *inner = ini_unquoted(value);

	if (!strchr(inner, value[0]))
		return inner;
	g_free(inner);
	return g_strdup(value);
}

static size_t line_of(const Section *section, const char *key)
{
	return json_int(record_get(section->lines, key), section->line);
}

static bool add_setting(Section *section, const IniEntry *entry, GError **error)
{
	g_autofree char *key = g_ascii_strdown(entry->key, -1);
	g_autofree char *value =
		(text_choice(code_keys, key) >= 0 ? unquote_code : ini_plain)(entry->value);
	const char *earlier = record_text(section->values, key);

	if (!*value && (section->type != SECTION_OP || !*entry->value))
		return fail(error, EX_CONFIG, "\"%s\" has no value", key);
	if (earlier && (section->type != SECTION_INPUT || text_choice(repeatable_keys, key) < 0))
		return fail(error, EX_CONFIG, "\"%s\" was set already in line %zu", key,
			    line_of(section, key));
	record_take_text(section->values, key,
			 earlier ? g_strjoin("\n", earlier, value, NULL) : g_strdup(value));
	record_set_int(section->lines, key, entry->line);
	return true;
}

static bool add_entry(const IniEntry *entry, void *data, GError **error)
{
	GPtrArray *sections = data;

	if (entry->kind)
		return add_section(sections, entry, error);
	if (!sections->len)
		return fail(error, EX_CONFIG, "a setting must follow a heading, such as [input]");
	return add_setting(sections->pdata[sections->len - 1], entry, error);
}

/* Prefixes an error with the line number of a key, or of its section's heading. Returns false. */
static bool fail_at(const Section *section, const char *key, GError **error)
{
	return fail_prefix(error, "%zu: ", line_of(section, key));
}

/* Fails with EX_CONFIG and a message that begins with the line number of a key. */
#define fail_setting(section, key, error, ...) \
	(fail(error, EX_CONFIG, __VA_ARGS__) || fail_at(section, key, error))

static bool check_keys(const Section *section, const char *const *known, GError **error)
{
	for (size_t i = 0; i < record_field_count(section->values); i++) {
		const char *key = record_name_at(section->values, i);
		int index;

		if (text_choose(known, key, &index, error))
			continue;
		g_prefix_error(error, "unknown setting in [%s]: ", section_names[section->type]);
		return fail_at(section, key, error);
	}
	return true;
}

/* Reads an integer setting within a range. Leaves *number unchanged if the key is not set. */
static bool read_number(const Section *section, const char *key, int min, int max, int64_t *number,
			GError **error)
{
	const char *text = record_text(section->values, key);
	g_autofree char *folded = text ? text_fold(text) : NULL;

	if (!text || g_ascii_string_to_signed(folded, 10, min, max, number, NULL))
		return true;
	return fail_setting(section, key, error, "%s must be a number from %d to %d, not \"%s\"",
			    key, min, max, text);
}

static bool read_timeout(const Section *section, Time *timeout, GError **error)
{
	const char *text = record_text(section->values, "timeout");

	if (!text || (time_parse_span(text, timeout, NULL) && *timeout > 0 && *timeout <= TIME_DAY))
		return true;
	return fail_setting(section, "timeout", error,
			    "timeout must be a span from 1s to 1d, not \"%s\"", text);
}

static bool read_flow(Flow *flow, const Section *section, GError **error)
{
	int64_t batch = flow->batch, growth = flow->growth, rate = 0, workers = 0, priority = 0;

	if (!check_keys(section, flow_keys, error))
		return false;
	if (!read_number(section, "batch", 1, 100000, &batch, error) ||
	    !read_number(section, "growth", 1, 100000, &growth, error) ||
	    !read_number(section, "rate", 0, 1000000000, &rate, error) ||
	    !read_number(section, "workers", 0, 100000, &workers, error) ||
	    !read_number(section, "priority", -100, 100, &priority, error))
		return false;
	if (!read_timeout(section, &flow->timeout, error))
		return false;
	if (record_text(section->values, "name")) {
		g_free(flow->name);
		flow->name = g_strdup(record_text(section->values, "name"));
	}
	flow->batch = batch;
	flow->growth = growth;
	flow->rate = rate;
	flow->workers = workers;
	flow->priority = priority;
	return true;
}

char *flow_path(const Flow *flow, const char *path)
{
	if (g_str_has_prefix(path, "~/"))
		return g_build_filename(g_get_home_dir(), path + 2, NULL);
	return g_canonicalize_filename(path, flow->folder);
}

/* Fails for an [input] or [output] that has settings but names no file, collection or source. */
static bool fail_without_place(const Section *section, PortKeys keys, GError **error)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	for (PortKind kind = PORT_FILE; kind <= PORT_MYSQL; kind++)
		g_strv_builder_addv(builder, (const char **)keys[kind]);

	g_auto(GStrv) all = g_strv_builder_end(builder);

	if (!check_keys(section, (const char *const *)all, error))
		return false;
	return fail_setting(section, "", error, "[%s] needs one of collection, source and file",
			    section_names[section->type]);
}

static bool read_port(const Flow *flow, Port *port, Section *section, PortKeys keys, GError **error)
{
	for (PortKind kind = PORT_FILE; kind <= PORT_MYSQL; kind++) {
		if (!record_text(section->values, keys[kind][0]))
			continue;
		if (port->kind != PORT_STREAM)
			return fail_setting(section, keys[kind][0], error,
					    "[%s] has both %s and %s, and takes only one",
					    section_names[section->type], keys[port->kind][0],
					    keys[kind][0]);
		port->kind = kind;
	}
	if (port->kind == PORT_STREAM)
		return !record_field_count(section->values) ||
		       fail_without_place(section, keys, error);
	if (!check_keys(section, keys[port->kind], error))
		return false;

	const char *place = record_text(section->values, keys[port->kind][0]);

	record_unref(port->settings);
	port->settings = record_copy(section->values);
	record_remove(port->settings, keys[port->kind][0]);
	if (port->kind == PORT_FILE && g_str_equal(place, "-"))
		port->kind = PORT_STREAM;
	else
		port->place = port->kind == PORT_FILE ? flow_path(flow, place) : g_strdup(place);
	return true;
}

bool flow_parse_function(const char *text, char **name, size_t *version, GError **error)
{
	const char *at = strchr(text, '@');
	guint64 number = 0;

	if (at && !g_ascii_string_to_unsigned(at + 1, 10, 1, G_MAXINT, &number, NULL))
		return fail(error, EX_USAGE, "\"%s\" is neither NAME nor NAME@VERSION", text);
	*name = g_ascii_strdown(text, at ? at - text : -1);
	*version = number;
	return true;
}

static bool read_operator(Flow *flow, const Section *section, GError **error)
{
	const char *command = record_text(section->values, "command");
	const char *function = record_text(section->values, "function");
	Operator *op = flow_add_operator(flow, section->name);

	op->line = section->line;
	if (command && function)
		return fail_setting(section, "function", error,
				    "[op %s] has both a command and a function", op->name);
	if (!function && record_field_count(section->values) == 1 &&
	    !check_keys(section, (const char *const[]){ "command", "function", NULL }, error))
		return false;
	if (!function && !(command && *command))
		return fail_setting(section, "", error, "[op %s] needs a command or a function",
				    op->name);
	if (command) {
		op->command = g_strdup(command);
		return check_keys(section, (const char *const[]){ "command", NULL }, error);
	}
	record_unref(op->arguments);
	op->arguments = record_copy(section->values);
	record_remove(op->arguments, "function");
	return flow_parse_function(function, &op->function, &op->version, error) ||
	       fail_at(section, "function", error);
}

static bool read_section(Flow *flow, Section *section, GError **error)
{
	switch (section->type) {
	case SECTION_FLOW:
		return read_flow(flow, section, error);
	case SECTION_INPUT:
		return read_port(flow, &flow->input, section, input_keys, error);
	case SECTION_OUTPUT:
		return read_port(flow, &flow->output, section, output_keys, error);
	default:
		return read_operator(flow, section, error);
	}
}

/* Returns a new flow that is named after its file, and resolves paths from that file's folder. */
static Flow *flow_of_file(const char *path)
{
	Flow *flow = flow_new();
	g_autofree char *absolute = g_canonicalize_filename(path, NULL);
	g_autofree char *base = g_path_get_basename(path);
	const char *dot = strrchr(base, '.');

	flow->file = g_strdup(path);
	flow->folder = g_file_test(path, G_FILE_TEST_IS_REGULAR) && !g_str_has_prefix(path, "/dev/")
			       ? g_path_get_dirname(absolute)
			       : g_get_current_dir();
	g_free(flow->name);
	flow->name = g_utf8_make_valid(base, dot && dot > base ? dot - base : -1);
	return flow;
}

Flow *flow_read(const char *path, GError **error)
{
	g_autoptr(GPtrArray) sections = g_ptr_array_new_with_free_func(section_free);
	g_autoptr(Flow) flow = flow_of_file(path);

	if (!ini_read(path, code_keys, add_entry, sections, error))
		return NULL;
	if (!sections->len) {
		error_set(error, EX_CONFIG, "%s: there is no flow in it", path);
		return fail_hint_null(error, "\"docflow new\" writes an example");
	}
	for (size_t i = 0; i < sections->len; i++) {
		if (!read_section(flow, sections->pdata[i], error)) {
			g_prefix_error(error, "%s:", path);
			return fail_as_null(error, EX_CONFIG);
		}
	}
	return g_steal_pointer(&flow);
}
