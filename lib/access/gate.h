/*
 * The SSH gate is a filter that decides which commands a remote user's role may run, and builds the
 * command line for each.
 *
 * Nothing here touches the store, a file or the environment. The client's words never reach a
 * program as they came. Each word is looked up in a table of allowed commands, and a new command
 * line is built in which every option is spelled out, joined to its value, and separated from the
 * operands by "--".
 */
#pragma once

#include "gaoku/access/accounts.h"
#include "gaoku/access/gate_join.h"

typedef struct {
	/*
	 * The command line to run, whose program is named without a path. It is NULL if help text
	 * is to be printed instead.
	 */
	GStrv argv;
	char *help;   /* help text to print instead of running a command */
	bool changes; /* true if the command makes a change, which the caller must log */
	/*
	 * The command as the audit log shows it. For a refused command this has only the names that
	 * were read, because a value or an operand may be a password.
	 */
	char *action;
} GateRequest;

void gate_request_clear(GateRequest *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GateRequest, gate_request_clear)

/*
 * Checks a command line, which may be any bytes, against the account's role and grants. A refusal
 * is EX_NOPERM and still sets request->action. Neither the action nor the first line of the error
 * message holds a secret. The caller must check that the account is enabled.
 */
bool gate_check(const Account *account, const char *line, GateRequest *request, GError **error);

/* Returns the program's name from a command line, to log a command that was never checked. */
char *gate_program_name(const char *line);
