/* Parses the command line with argp, and provides the standard parsers for option arguments. */
#include "cli_private.h"
#include "decoder.h"
#include "gaoku/core/terminal.h"
#include "gaoku/core/text.h"
#include "gaoku/core/times.h"

#include <argp.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_LONG_KEY = 0x100 };

const char *argp_program_version = "gaoku " GAOKU_VERSION;

bool flag_switch(G_GNUC_UNUSED const char *arg, void *target, G_GNUC_UNUSED GError **error)
{
	*(bool *)target = true;
	return true;
}

bool flag_path(const char *arg, void *target, GError **error)
{
	*(const char **)target = arg;
	return *arg || fail(error, EX_USAGE, "it is empty; give a value or leave the option out");
}

static bool check_argument(const char *arg, GError **error)
{
	return text_check(arg, strlen(arg), NULL) || fail(error, EX_USAGE, "not valid UTF-8");
}

bool flag_text(const char *arg, void *target, GError **error)
{
	return check_argument(arg, error) && flag_path(arg, target, error);
}

bool flag_paths(const char *arg, void *target, GError **error)
{
	char ***list = target;
	size_t count = *list ? g_strv_length(*list) : 0;

	*list = g_renew(char *, *list, count + 2);
	(*list)[count + 1] = NULL;
	return flag_path(arg, &(*list)[count], error);
}

bool flag_texts(const char *arg, void *target, GError **error)
{
	return check_argument(arg, error) && flag_paths(arg, target, error);
}

bool flag_count(const char *arg, void *target, GError **error)
{
	guint64 number;

	if (!g_ascii_string_to_unsigned(arg, 10, 0, G_MAXSSIZE, &number, NULL))
		return fail(error, EX_USAGE, "\"%s\" is not a whole number, 0 or more", arg);
	*(size_t *)target = number;
	return true;
}

bool flag_choice(const char *arg, void *target, GError **error)
{
	Choice *choice = target;

	return text_choose(choice->names, arg, &choice->value, error);
}

bool flag_span(const char *arg, void *target, GError **error)
{
	return time_parse_span(arg, target, error);
}

bool flag_since(const char *arg, void *target, GError **error)
{
	return check_argument(arg, error) && window_set_since(target, arg, error);
}

bool flag_until(const char *arg, void *target, GError **error)
{
	return check_argument(arg, error) && window_set_until(target, arg, error);
}

bool flag_encoding(const char *arg, void *target, GError **error)
{
	g_autoptr(Decoder) decoder = decoder_new(arg, error);

	return decoder && flag_text(arg, target, error);
}

typedef struct {
	Cli *cli;
	const Command *command;
	/*
	 * The command's options, as our Flags and as argp's options. The arrays are parallel, so
	 * that an argp key leads to its Flag.
	 */
	GArray *flags, *options;
	bool only_lists; /* If true, the options are listed in cli->options, but take no effect. */
} FlagTable;

static void add_flags(FlagTable *parser, const Flag *flags, const char *heading)
{
	if (heading) {
		g_array_append_vals(parser->flags, &(Flag){ 0 }, 1);
		g_array_append_vals(parser->options, &(struct argp_option){ .doc = heading }, 1);
	}
	for (const Flag *flag = flags; flag && flag->name; flag++) {
		struct argp_option option = {
			.name = flag->name,
			.key = flag->key ?: FIRST_LONG_KEY + (int)parser->flags->len,
			.arg = flag->arg,
			.doc = flag->doc,
		};

		if (!flag->parse)
			option = (struct argp_option){ flag->name, .flags = OPTION_ALIAS };
		g_array_append_vals(parser->flags, flag, 1);
		g_array_append_val(parser->options, option);
	}
}

static void take_arguments(FlagTable *parser, struct argp_state *state)
{
	char **args = parser->cli->args = state->argv + state->next;

	if (!parser->command->args)
		argp_error(state, "unexpected argument \"%s\"", args[0]);
	for (; *args && parser->command->uses & CLI_TEXTS; args++)
		if (!check_argument(*args, NULL))
			argp_error(state, "an argument is not valid UTF-8");
}

static error_t parse_key(int key, char *arg, struct argp_state *state)
{
	FlagTable *parser = state->input;
	const char *args = parser->command->args;

	if (key == ARGP_KEY_ARGS) {
		take_arguments(parser, state);
		return 0;
	}
	if (key == ARGP_KEY_NO_ARGS && args && args[0] != '[')
		argp_error(state, "expected %s", args);
	for (size_t i = 0; key && i < parser->flags->len; i++) {
		const Flag *flag = &g_array_index(parser->flags, Flag, i);
		g_autoptr(GError) error = NULL;

		if (g_array_index(parser->options, struct argp_option, i).key != key)
			continue;
		g_ptr_array_add(parser->cli->options,
				g_strconcat("--", flag->name, arg ? "=" : NULL, arg, NULL));
		if (!parser->only_lists && !flag->parse(arg, flag->target, &error))
			argp_error(state, "--%s: %s", flag->name, error->message);
		return 0;
	}
	return ARGP_ERR_UNKNOWN;
}

/* Checks at exit that --help or --version was written, since argp ignores write errors. */
static void check_stdio(void)
{
	if (fflush(stdout) != 0 || ferror(stdout)) {
		perror("could not write to standard output");
		_Exit(EX_IOERR);
	}
}

/* Makes -h print the help. argp's own short form is -?, which users do not expect. */
static error_t parse_short_help(int key, G_GNUC_UNUSED char *arg, struct argp_state *state)
{
	if (key == 'h')
		argp_state_help(state, stdout, ARGP_HELP_STD_HELP);
	return ARGP_ERR_UNKNOWN;
}

/* Returns whether a long option, given by its name or the start of that, takes an argument. */
static bool takes_argument(const struct argp_option *options, const char *name)
{
	const char *argument = NULL;
	bool takes = false;

	for (; options && (options->name || options->doc); options++) {
		argument = options->flags & OPTION_ALIAS ? argument : options->arg;
		if (options->name && strcmp(options->name, name) == 0)
			return argument;
		takes |= argument && options->name && g_str_has_prefix(options->name, name);
	}
	return takes;
}

static const struct argp_option *find_short_option(const struct argp_option *options, char letter)
{
	for (; options && (options->name || options->doc); options++)
		if (options->key == letter)
			return options;
	return NULL;
}

/* Returns the first argument that has an unknown short option, or NULL. */
static const char *find_unknown_short_option(const struct argp_option *options, char **argv)
{
	for (bool is_value = false; *argv && (is_value || strcmp(*argv, "--") != 0); argv++) {
		if (is_value || **argv != '-') {
			is_value = false;
			continue;
		}
		if ((*argv)[1] == '-') {
			is_value = takes_argument(options, *argv + 2);
			continue;
		}
		for (const char *letter = *argv + 1; *letter; letter++) {
			const struct argp_option *option = find_short_option(options, *letter);

			/* The help and the version end the program, whatever follows them. */
			if (!option)
				return strchr("h?V", *letter) ? NULL : *argv;
			if (option->arg) {
				is_value = !letter[1];
				break;
			}
		}
	}
	return NULL;
}

/* Refuses an unknown short option before getopt does, which would print only its first byte. */
static void check_short_options(const struct argp *argp, const char *name, const char *hint,
				char **argv)
{
	const char *unknown = find_unknown_short_option(argp->options, argv);

	if (!unknown)
		return;

	g_autoptr(GString) shown = g_string_new(NULL);

	terminal_append(shown, unknown, strlen(unknown), false);
	fprintf(stderr, "%s: invalid option '%s'\n", name, shown->str);
	if (hint)
		fprintf(stderr, "hint: %s\n", hint);
	argp_help(argp, stderr, ARGP_HELP_SEE, (char *)name);
	exit(EX_USAGE);
}

static void run_argp(struct argp argp, const char *name, const char *hyphen_hint, int argc,
		     char **argv, void *input)
{
	static const struct argp_option short_help[] = { { .key = 'h', .flags = OPTION_HIDDEN },
							 { 0 } };
	static const struct argp helper = { .options = short_help, .parser = parse_short_help };
	static const struct argp_child children[] = { { .argp = &helper }, { 0 } };
	char *program = argv[0];

	argp.children = children;
	atexit(check_stdio);
	check_short_options(&argp, name, hyphen_hint, argv + 1);
	argv[0] = (char *)name;
	argp_parse(&argp, argc, argv, 0, NULL, input);
	argv[0] = program;
}

/* Returns a new list of the standard output formats followed by the command's own. */
static GStrv list_formats(const Command *command)
{
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();

	g_strv_builder_addv(names, (const char **)format_names);
	if (command->own_formats)
		g_strv_builder_addv(names, (const char **)command->own_formats->names);
	return g_strv_builder_end(names);
}

static void parse_once(FlagTable *parser, const char *name, int argc, char **argv)
{
	const Command *command = parser->command;
	Cli *cli = parser->cli;
	/* Pass NULL for no options, because glibc leaks when it prints help for an empty list. */
	const struct argp argp = { .options = parser->options->len ? (void *)parser->options->data
								   : NULL,
				   .parser = parse_key,
				   .args_doc = command->args,
				   .doc = command->doc };

	g_clear_pointer(&cli->options, g_ptr_array_unref);
	cli->options = g_ptr_array_new_null_terminated(1, g_free, true);
	cli->args = argv + argc;
	run_argp(argp, name, command->hyphen_hint, argc, argv, parser);
}

/* Parses the command line that Command.expand makes of the given one. */
static bool parse_expanded(FlagTable *parser, const char *name, int argc, char **argv,
			   GError **error)
{
	g_autoptr(GStrvBuilder) expanded = g_strv_builder_new();
	Cli *cli = parser->cli;

	parser->only_lists = true;
	parse_once(parser, name, argc, argv);
	g_strv_builder_add(expanded, argv[0]);
	if (!parser->command->expand(cli, expanded, error))
		return false;
	cli->expanded_argv = g_strv_builder_end(expanded);
	parser->only_lists = false;
	parse_once(parser, name, g_strv_length(cli->expanded_argv), cli->expanded_argv);
	return true;
}

bool cli_parse(Cli *cli, const Command *command, const char *name, int argc, char **argv,
	       GError **error)
{
	g_auto(GStrv) formats = list_formats(command);
	g_autofree char *format_help = g_strjoinv(", ", formats);
	Choice format = { (const char *const *)formats, FORMAT_AUTO };
	Choice language = { language_names, LANGUAGE_EN };
	const Flag reading[] = {
		{ "encoding", 0, "NAME", flag_encoding, &cli->encoding,
		  "Read text in this encoding, such as gb18030 (default: UTF-8)" },
		{ "rejects", 0, "FILE", flag_path, &cli->rejects_path,
		  "Add bad records to FILE with their cause, and do not fail over them" },
		{ 0 },
	};
	const Flag writing[] = {
		{ "format", 0, "FORMAT", flag_choice, &format, format_help },
		{ "fields", 0, "A,B.C", flag_text, &cli->style.fields, "Print only these fields" },
		{ "all-fields", 0, NULL, flag_switch, &cli->style.all_fields,
		  "Show every field in a table or a workbook" },
		{ "lang", 0, "LANG", flag_choice, &language,
		  "zh for Chinese headers, or en for the names of the fields (the default)" },
		{ "bom", 0, NULL, flag_switch, &cli->style.bom,
		  "Begin with a byte order mark, for Excel" },
		{ 0 },
	};
	g_autoptr(GArray) flags = g_array_new(false, false, sizeof(Flag));
	g_autoptr(GArray) options = g_array_new(true, false, sizeof(struct argp_option));
	FlagTable parser = { cli, command, flags, .options = options };

	add_flags(&parser, command->flags, NULL);
	add_flags(&parser, command->shared_flags, NULL);
	if (command->uses & CLI_READS)
		add_flags(&parser, reading, "Input:");
	if (command->uses & CLI_WRITES)
		add_flags(&parser, writing, "Output:");
	if (!command->expand)
		parse_once(&parser, name, argc, argv);
	else if (!parse_expanded(&parser, name, argc, argv, error))
		return false;
	cli->style.format = format.value > FORMAT_XLSX ? FORMAT_NDJSON : format.value;
	cli->style.language = language.value;
	if (command->own_formats)
		command->own_formats->value = MAX(format.value - FORMAT_XLSX, 0) - 1;
	return output_check_style(&cli->style, error);
}

static error_t refuse_verb(int key, char *arg, struct argp_state *state)
{
	if (key == ARGP_KEY_ARG && strcmp(arg, "help") == 0)
		argp_state_help(state, stdout, ARGP_HELP_STD_HELP);
	if (key == ARGP_KEY_ARG)
		argp_error(state, "unknown verb \"%s\"; the verbs are %s", arg,
			   (char *)state->input);
	if (key == ARGP_KEY_NO_ARGS)
		argp_error(state, "expected a verb: %s", (char *)state->input);
	return ARGP_ERR_UNKNOWN;
}

/*
 * Handles a command line without a subcommand by printing the help, the version or a usage error.
 */
static void parse_without_verb(const char *program, const char *doc, const Command *const *verbs,
			       int argc, char **argv)
{
	g_autoptr(GArray) options = g_array_new(true, false, sizeof(struct argp_option));
	g_autoptr(GString) names = g_string_new(NULL);
	g_autofree char *help =
		g_strdup_printf("%s\v\"%s VERB --help\" lists a verb's options.", doc, program);

	for (const Command *const *verb = verbs; *verb; verb++) {
		struct argp_option line = { .name = (*verb)->name,
					    .flags = OPTION_DOC | OPTION_NO_USAGE,
					    .doc = (*verb)->doc,
					    .group = 1 };

		g_array_append_val(options, line);
		g_string_append_printf(names, "%s%s", verb == verbs ? "" : ", ", (*verb)->name);
	}

	const struct argp argp = { .options = (struct argp_option *)options->data,
				   .parser = refuse_verb,
				   .args_doc = "VERB [ARGUMENT...]",
				   .doc = help };

	run_argp(argp, program, NULL, argc, argv, names->str);
}

const Command *cli_parse_verb(const char *program, const char *doc, const Command *const *verbs,
			      int *argc, char **argv)
{
	/*
	 * Search the arguments for the subcommand, which options may precede. Any other word ends
	 * the search, unless it follows an option and so may be its value.
	 */
	for (int i = 1; i < *argc; i++) {
		for (const Command *const *verb = verbs; *verb; verb++) {
			if (strcmp(argv[i], (*verb)->name) == 0) {
				memmove(argv + i, argv + i + 1, ((*argc)-- - i) * sizeof(*argv));
				return *verb;
			}
		}
		if (argv[i][0] != '-' && (i == 1 || argv[i - 1][0] != '-')) {
			*argc = i + 1;
			break;
		}
	}

	parse_without_verb(program, doc, verbs, *argc, argv);
	exit(EX_USAGE);
}
