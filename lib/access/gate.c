/*
 * Checks an SSH client's command against the table of allowed commands, and builds the command line
 * to run.
 */
#include "gate_private.h"

enum { MAX_LOGGED_NAME_BYTES = 64 };

typedef struct {
	const Account *account;
	const GateRule *rule;
	/*
	 * The command-line options that were accepted, in the form in which they will be passed to
	 * the program.
	 */
	GPtrArray *options;
	GPtrArray *operands;
	/*
	 * The names of the program, subcommand and options that have been parsed so far, for the
	 * audit log.
	 */
	GString *logged_names;
	bool changes;
} CommandCheck;

void gate_request_clear(GateRequest *request)
{
	g_strfreev(request->argv);
	g_free(request->help);
	g_free(request->action);
}

/*
 * Appends the name at the start of `word` to the text that is logged, and returns the appended
 * part. The rest of the word is left out because it may be secret, as in -pWORD or
 * mysql://me:WORD@db.
 */
static const char *note_name(CommandCheck *check, const char *word)
{
	size_t size = strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_./");
	size_t max_size = word[0] == '-' && word[1] != '-' ? 2 : MAX_LOGGED_NAME_BYTES;

	if (check->logged_names->len)
		g_string_append_c(check->logged_names, ' ');

	size_t start = check->logged_names->len;

	g_string_append_len(check->logged_names, word, MIN(size, max_size));
	if (word[MIN(size, max_size)] && !(g_str_has_prefix(word, "--") && word[size] == '='))
		g_string_append(check->logged_names, "…");
	return check->logged_names->str + start;
}

char *gate_program_name(const char *line)
{
	CommandCheck check = { .logged_names = g_string_new(NULL) };

	note_name(&check, line + strspn(line, " \t"));
	return g_string_free(check.logged_names, false);
}

static const char *role_of(const CommandCheck *check)
{
	return role_names[check->account->role];
}

/*
 * Finds the access rule for the program and subcommand that an SSH client asked for, and advances
 * *words past them.
 */
static bool find_rule(CommandCheck *check, char ***words, GError **error)
{
	const char *program = *(*words)++, *verb = **words;
	g_autofree char *verbs = gate_choices(check->account->role, program);
	g_autofree char *command = g_strjoin(" ", program, *verbs ? verb : NULL, NULL);

	note_name(check, program);
	if (*verbs && verb)
		note_name(check, *(*words)++);
	check->rule = strchr(program, ' ') ? NULL : gate_rule(check->account->role, command);
	if (check->rule)
		return true;

	g_autofree char *programs = gate_choices(check->account->role, NULL);

	error_set(error, EX_NOPERM, "the role %s may not run \"%s\"", role_of(check),
		  check->logged_names->str);
	return *verbs ? fail_hint(error, "after \"%s\" comes one of: %s", program, verbs)
		      : fail_hint(error, "it may run: %s, help", programs);
}

static bool looks_like_option(const char *word)
{
	return word[0] == '-' && (word[1] == '-' || word[1] == '?' || g_ascii_isalpha(word[1]));
}

static bool refuse_option(const CommandCheck *check, const char *name, GError **error)
{
	g_auto(GStrv) options = gate_options(check->rule);
	g_autofree char *list = g_strjoinv(" ", options);

	error_set(error, EX_NOPERM, "the role %s may not use \"%s\" with \"%s\"", role_of(check),
		  name, check->rule->command);
	return *list ? fail_hint(error, "write each option apart and in full, from these: %s", list)
		     : fail_hint(error, "it takes no options here");
}

/*
 * Checks that the command's access rule allows one option, and advances *words past the option and
 * its value.
 */
static bool parse_option(CommandCheck *check, char ***words, GError **error)
{
	const char *word = *(*words)++, *name = note_name(check, word), *sign = strchr(word, '=');
	g_autofree char *option = gate_find_option(check->rule, word);
	const char *value = sign ? sign + 1 : NULL;

	if (!option)
		return refuse_option(check, name, error);

	bool takes_value = g_str_has_suffix(option, "=");

	if (value && !takes_value)
		return fail(error, EX_NOPERM, "\"%s\" takes no value", name);
	if (takes_value && !value && **words && !looks_like_option(**words))
		value = *(*words)++;
	if (takes_value && !value)
		return fail(error, EX_NOPERM, "\"%s\" needs a value", name);

	g_autofree char *only_stdin = g_strconcat(option, "-", NULL);

	if (takes_value && strstr(check->rule->options, only_stdin) && strcmp(value, "-") != 0) {
		error_set(error, EX_NOPERM, "\"%s\" may not name a file", name);
		return fail_hint(error, "give %s - and send the input to ssh, as with <FILE", name);
	}

	g_autofree char *marked = g_strconcat("!", option, NULL);

	check->changes |= strstr(check->rule->options, marked) != NULL;
	g_ptr_array_add(check->options, g_strconcat(option, value, NULL));
	return true;
}

static size_t max_operands(const char *names)
{
	g_auto(GStrv) list = g_strsplit(names, " ", -1);

	return g_str_has_suffix(names, "...") ? SIZE_MAX : g_strv_length(list);
}

static bool parse_operand(CommandCheck *check, const char *word, GError **error)
{
	const GateRule *rule = check->rule;

	if (looks_like_option(word))
		return fail(error, EX_NOPERM, "an operand may not look like an option");
	if (!rule->operands) {
		error_set(error, EX_NOPERM, "the role %s may give \"%s\" no file or other operand",
			  role_of(check), rule->command);
		return strstr(rule->options, "--encoding") &&
		       fail_hint(error, "send the input to ssh instead, as with <FILE");
	}
	check->changes |= rule->effect == CHANGES_IF_OPERANDS;
	/*
	 * A command that changes data is logged with its operands, so refuse a URL, which may
	 * contain a password.
	 */
	if (check->changes && strstr(word, "://"))
		return fail(error, EX_NOPERM, "an operand of \"%s\" may not be a URL",
			    rule->command);
	if ((g_ascii_islower(*rule->operands) && !g_str_equal(word, rule->operands)) ||
	    check->operands->len == max_operands(rule->operands)) {
		error_set(error, EX_NOPERM, "only \"%s %s\" is allowed", rule->command,
			  rule->operands);
		return g_ascii_isupper(*rule->operands) &&
		       fail_hint(error, "ssh drops the quotes that your own shell saw, so quote "
					"twice, as in \"'two words'\"");
	}
	g_ptr_array_add(check->operands, g_strdup(word));
	return true;
}

static bool parse_arguments(CommandCheck *check, char **words, GError **error)
{
	bool options_ended = false;

	check->changes = check->rule->effect == CHANGES;
	while (*words) {
		if (options_ended || !looks_like_option(*words)) {
			if (!parse_operand(check, *words++, error))
				return false;
		} else if (g_str_equal(*words, "--")) {
			options_ended = true;
			words++;
		} else if (!parse_option(check, &words, error)) {
			return false;
		}
	}
	return gate_apply_grants(check->account, check->rule, check->options, error);
}

static GStrv build_argv(const CommandCheck *check)
{
	g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
	g_auto(GStrv) names = g_strsplit(check->rule->command, " ", 2);

	g_strv_builder_addv(argv, (const char **)names);
	for (size_t i = 0; i < check->options->len; i++)
		g_strv_builder_add(argv, check->options->pdata[i]);
	if (check->operands->len)
		g_strv_builder_add(argv, "--");
	for (size_t i = 0; i < check->operands->len; i++)
		g_strv_builder_add(argv, check->operands->pdata[i]);
	return g_strv_builder_end(argv);
}

/*
 * Returns help text if the command is empty, "help", "help PROGRAM", or a program that needs a
 * subcommand and was given none. Returns NULL for any other command.
 */
static char *help_for(const Account *account, char **words)
{
	if (!words[0] ||
	    (!words[1] && (g_str_equal(*words, "help") || g_str_equal(*words, "--help"))))
		return gate_help(account, NULL);

	bool asked = g_str_equal(words[0], "help");
	g_autofree char *verbs = gate_choices(account->role, words[asked]);

	bool wants_help = asked ? *verbs || gate_rule(account->role, words[1])
				: *verbs && (!words[1] || g_str_equal(words[1], "--help"));

	return wants_help ? gate_help(account, words[asked]) : NULL;
}

static bool check_words(CommandCheck *check, char **words, GateRequest *request, GError **error)
{
	request->help = help_for(check->account, words);
	if (request->help)
		return true;
	if (g_str_equal(words[0], "help"))
		return fail(error, EX_NOPERM, "the role %s may run no such program",
			    role_of(check));
	if (!find_rule(check, &words, error))
		return false;
	if (g_strv_contains((const char *const *)words, "--help"))
		g_ptr_array_add(check->options, g_strdup("--help"));
	else if (!parse_arguments(check, words, error))
		return false;
	request->argv = build_argv(check);
	request->changes = check->changes;
	return true;
}

bool gate_check(const Account *account, const char *line, GateRequest *request, GError **error)
{
	g_autoptr(GPtrArray) options = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) operands = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GString) logged_names = g_string_new(NULL);
	CommandCheck check = { account, NULL, options, operands, logged_names, false };
	g_auto(GStrv) words = gate_split(line, error);

	*request = (GateRequest){ 0 };

	bool ok = words && check_words(&check, words, request, error);

	request->action = request->argv	      ? gate_join((const char *const *)request->argv)
			  : logged_names->len ? g_strdup(logged_names->str)
					      : gate_program_name(line);
	return ok;
}
