/*
 * Prepares an operator to run. A function receives its arguments as jq variables or environment
 * variables, so an argument never becomes part of any code.
 */
#include "step.h"
#include "gaoku/core/config.h"
#include "gaoku/core/text.h"
#include "gaoku/docflow/functions.h"

/* Returns the environment for operators, with the folder of gaoku's programs first on the PATH. */
static GStrv new_environment(void)
{
	g_autofree char *folder = config_program_file(".");
	g_autofree char *path = g_strjoin(":", folder, g_getenv("PATH") ?: "/usr/bin:/bin", NULL);
	GStrv environment = g_environ_setenv(g_get_environ(), "PATH", path, true);

	/* Commands run in the flow's folder, where a relative GAOKU_HOME would point elsewhere. */
	return g_environ_setenv(environment, "GAOKU_HOME", config_home(), true);
}

static Step *bare_step(const Flow *flow, const Operator *op)
{
	Step *step = g_new0(Step, 1);

	step->flow = flow;
	step->op = op;
	step->environment = new_environment();
	return step;
}

static bool check_names(const Record *declared, const Record *given, GError **error)
{
	g_autofree const char **names = g_new0(const char *, record_field_count(declared) + 1);
	int index;

	for (size_t i = 0; i < record_field_count(declared); i++)
		names[i] = record_name_at(declared, i);
	for (size_t i = 0; i < record_field_count(given); i++) {
		const char *name = record_name_at(given, i);

		if (!names[0])
			return fail(error, EX_CONFIG, "it takes no arguments, but has \"%s\"",
				    name);
		if (!text_choose(names, name, &index, error))
			return fail_prefix(error, "unknown argument: ");
	}
	return true;
}

Record *function_arguments(const Record *function, const Record *given, GError **error)
{
	g_autoptr(Record) declared = record_member(function, "arguments");
	g_autoptr(Record) arguments = record_new();

	if (!check_names(declared, given, error))
		return NULL;
	for (size_t i = 0; i < record_field_count(declared); i++) {
		const char *name = record_name_at(declared, i);
		const char *value = record_text(given, name) ?: record_text(declared, name);

		if (!json_is_set(record_value_at(declared, i)) && !(value && *value))
			return fail_null(error, EX_CONFIG, "the argument \"%s\" is missing", name);
		record_set_text(arguments, name, value);
	}
	return g_steal_pointer(&arguments);
}

static bool prepare_jq(Step *step, const Record *arguments, GError **error)
{
	g_autofree char *jq = g_find_program_in_path("jq");
	g_autoptr(GStrvBuilder) argv = g_strv_builder_new();

	if (!jq)
		return fail(error, EX_UNAVAILABLE,
			    "could not find jq\nhint: install the package jq");
	g_strv_builder_add_many(argv, jq, "-c", "-f", SCRIPT_PATH, NULL);
	for (size_t i = 0; i < record_field_count(arguments); i++) {
		const char *name = record_name_at(arguments, i);
		g_autofree char *variable = g_strdelimit(g_strdup(name), "-", '_');

		g_strv_builder_add_many(argv, "--arg", variable, record_text(arguments, name),
					NULL);
	}
	step->argv = g_strv_builder_end(argv);
	step->is_jq = true;
	return true;
}

/*
 * Builds a script's command line as the kernel would from its #! line (a path and at most one
 * argument), and puts the function's arguments into DOCFLOW_* variables.
 */
static void prepare_script(Step *step, const Record *arguments)
{
	g_autofree char *line = g_strndup(step->script + 2, strcspn(step->script + 2, "\n"));
	g_auto(GStrv) words = g_regex_split_simple("^\\s*(\\S*)\\s*(.*?)\\s*$", line, 0, 0);
	g_autoptr(GStrvBuilder) argv = g_strv_builder_new();

	for (char **word = words; *word; word++)
		if (**word)
			g_strv_builder_add(argv, *word);
	g_strv_builder_add(argv, SCRIPT_PATH);
	step->argv = g_strv_builder_end(argv);
	for (size_t i = 0; i < record_field_count(arguments); i++) {
		const char *name = record_name_at(arguments, i);
		g_autofree char *upper = g_strdelimit(g_ascii_strup(name, -1), "-", '_');
		g_autofree char *variable = g_strconcat("DOCFLOW_", upper, NULL);

		step->environment = g_environ_setenv(step->environment, variable,
						     record_text(arguments, name), true);
	}
}

Step *step_of_function(const Flow *flow, const Operator *op, const Record *function, GError **error)
{
	g_autoptr(Step) step = bare_step(flow, op);
	g_autoptr(Record) arguments = function_arguments(function, op->arguments, error);
	const Builtin *builtin = builtin_find(record_text_or_empty(function, "name"));

	if (!arguments)
		return NULL;
	if (builtin) {
		step->call = call_new(builtin, arguments, op->table, error);
		return step->call ? g_steal_pointer(&step) : NULL;
	}
	step->script = g_strdup(record_text_or_empty(function, "code"));
	if (g_str_has_prefix(step->script, "#!"))
		prepare_script(step, arguments);
	else if (!prepare_jq(step, arguments, error))
		return NULL;
	return g_steal_pointer(&step);
}

/*
 * Prepares a shell command. A crash early in a pipeline must not look like an empty result, so
 * pipefail is set, and a trap reports a crash that grep's status 1 would otherwise hide.
 */
static Step *step_of_command(const Flow *flow, const Operator *op)
{
	static const char report_crash[] =
		"trap 'for s in ${PIPESTATUS[@]}; do ((s < 2)) || exit $s; done' EXIT; ";
	Step *step = bare_step(flow, op);

	step->uses_grep = g_regex_match_simple(
		"(^|\\|)\\s*(\\w+=\\S*\\s+)*(\\S*/)?([ef]?grep|rg)\\s", op->command, 0, 0);

	g_autofree char *line = g_strconcat(step->uses_grep ? report_crash : "", op->command, NULL);

	step->argv = g_strdupv((char *[]){ "/bin/bash", "-o", "pipefail", "-c", "--", line, NULL });
	return step;
}

Step *step_new(const Flow *flow, const Operator *op, Store *store, GError **error)
{
	if (op->command)
		return step_of_command(flow, op);

	g_autoptr(Record) function = function_find(store, op->function, op->version, error);
	if (!function)
		return NULL;
	g_autofree char *hash = function_hash(function);

	if (g_strcmp0(hash, op->hash) == 0)
		return step_of_function(flow, op, function, error);
	return fail_null(error, EX_CONFIG,
			 "function \"%s@%zu\" does not have the hash that the run pinned",
			 op->function, op->version);
}

void step_free(Step *step)
{
	g_clear_pointer(&step->call, call_free);
	g_strfreev(step->argv);
	g_strfreev(step->environment);
	g_free(step->script);
	g_free(step->warning);
	g_free(step->accepted_line);
	g_free(step);
}

bool step_aggregates(const Step *step)
{
	return step->call && call_aggregates(step->call);
}
