/*
 * Declares the table of commands that remote users may run over SSH, and the functions that consult
 * it.
 */
#pragma once

#include "gate.h"

/*
 * Says whether a command sent over SSH changes data, and so goes to the audit log.
 * CHANGES_IF_OPERANDS is logged only if it has operands, and LOGS_ITSELF writes its own audit
 * entry.
 */
typedef enum { READS, CHANGES, CHANGES_IF_OPERANDS, LOGS_ITSELF } GateEffect;

typedef struct {
	/*
	 * The command that this rule allows: a program's name, optionally followed by a subcommand.
	 */
	const char *command;
	unsigned roles; /* A bit mask of the account roles that may run the command. */
	GateEffect effect;
	/*
	 * The operands allowed: NULL for none, "list" for that word only, "A B" for up to two
	 * texts, and "ID..." for any number.
	 */
	const char *operands;
	/*
	 * The options that the command may be given, such as "--count -n|--limit=N !--save=NAME".
	 * An option marked with "!" changes data, so a command that uses it goes to the audit log.
	 * One that is spelled like "--from=-" may name only standard input.
	 */
	const char *options;
} GateRule;

/*
 * The table of commands allowed over SSH, ending with { 0 }. The first rule that matches a command
 * and role applies.
 */
extern const GateRule gate_rules[];

/* Returns the rule that lets a role run a command, or NULL if the role may not run it. */
const GateRule *gate_rule(Role role, const char *command);
/*
 * Returns a new list of the command-line options that an access rule allows, spelled as in the rule
 * but without the "!" prefix.
 */
GStrv gate_options(const GateRule *rule);
/*
 * Looks up `word`, a long or one-letter option, among those that an access rule allows. Returns
 * "--name", or "--name=" if the option takes a value, as a new string; or NULL if the option is not
 * allowed.
 */
char *gate_find_option(const GateRule *rule, const char *word);
/*
 * Returns a comma-separated list, possibly empty, of the subcommands of `program` that the role may
 * use. If `program` is NULL, it lists the role's programs instead.
 */
char *gate_choices(Role role, const char *program);
/* Returns help text that lists the account's commands, or one program's with their options. */
char *gate_help(const Account *account, const char *program);

/*
 * Fails with EX_NOPERM if the options, each spelled "--name=value", ask for data that the account
 * may not read. Adds a missing --tenant or --app if the account has only one tenant or app.
 */
bool gate_apply_grants(const Account *account, const GateRule *rule, GPtrArray *options,
		       GError **error);

/* Splits a command line at blanks, with a shell's quotes and backslashes but no expansion. */
GStrv gate_split(const char *line, GError **error);
