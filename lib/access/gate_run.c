/*
 * Runs one command of an SSH client: admits the account, checks the command, logs it and starts the
 * program.
 */
#include "gaoku/access/gate_run.h"
#include "current_account.h"
#include "gaoku/access/gate_keys.h"
#include "gaoku/core/config.h"
#include "gaoku/store/journal.h"
#include "gate.h"

#include <sys/wait.h>

#define DEFAULT_PATH "/usr/local/bin:/usr/bin:/bin"

/*
 * Clears the environment except for variables that sshd or authorized_keys set, since an SSH client
 * can send any other.
 */
static void clean_environment(const char *name)
{
	g_auto(GStrv) variables = g_listenv();
	g_autofree char *home = g_strdup(config_home());
	const char *const kept[] = { "HOME", "SSH_CONNECTION", NULL };

	for (char **variable = variables; *variable; variable++)
		if (!g_strv_contains(kept, *variable))
			g_unsetenv(*variable);
	g_setenv("PATH", DEFAULT_PATH, true);
	g_setenv("GAOKU_HOME", home, true);
	g_setenv("GAOKU_ACCOUNT", name, true);
}

/* Runs a program from the folder that holds this executable, and waits for it to exit. */
static bool run_program(char **words, int *status, GError **error)
{
	g_auto(GStrv) argv = g_strdupv(words);
	int result;

	g_free(argv[0]);
	argv[0] = config_program_file(words[0]);
	if (!g_spawn_sync("/", argv, NULL, G_SPAWN_CHILD_INHERITS_STDIN, NULL, NULL, NULL, NULL,
			  &result, error))
		return fail_as(error, EX_UNAVAILABLE);
	*status = WIFEXITED(result) ? WEXITSTATUS(result) : 128 + WTERMSIG(result);
	return true;
}

static bool run_change(Store *store, const GateRequest *request, int *status, GError **error)
{
	g_autoptr(GError) cause = NULL;
	g_autofree char *change = journal_new_change_id();
	AuditEntry entry = { BOUNDARY_GATE, .action = request->action, AUDIT_ALLOWED };

	entry.change = change;
	if (!current_account_audit(store, entry, error))
		return fail_prefix(error, "nothing was run: ");
	g_setenv(CHANGE_VARIABLE, change, true);
	if (!run_program(request->argv, status, &cause))
		return current_account_fail(store, BOUNDARY_GATE, request->action, &cause, error);

	g_autofree char *ending = g_strdup_printf("exit status %d", *status);

	entry = (AuditEntry){ BOUNDARY_GATE, .action = request->action, AUDIT_FAILED, ending };
	return !*status || current_account_audit(store, entry, error);
}

bool gate_run(const char *name, char **help, int *status, GError **error)
{
	g_autofree char *line = g_strdup(g_getenv("SSH_ORIGINAL_COMMAND") ?: "");
	g_autofree char *key = g_strdup(g_getenv(GATE_KEY_VARIABLE));

	clean_environment(name);

	g_autoptr(Store) store = store_open(error);

	if (!store)
		return false;

	g_autoptr(GError) cause = NULL;
	g_autoptr(Account) account = gate_admit(store, name, key, &cause);
	g_auto(GateRequest) request = { 0 };

	if (!account)
		request.action = gate_program_name(line);
	if (!account || !gate_check(account, line, &request, &cause)) {
		if (error_is(cause, EX_NOPERM))
			return current_account_fail(store, BOUNDARY_GATE, request.action, &cause,
						    error);
		return fail_with(error, &cause);
	}
	*help = g_steal_pointer(&request.help);
	if (*help)
		return true;
	return request.changes ? run_change(store, &request, status, error)
			       : run_program(request.argv, status, error);
}
