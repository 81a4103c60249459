/* accounts gate: the forced command of an SSH key. */
#include "gaoku/gate.h"
#include "gaoku/audit.h"
#include "gaoku/config.h"
#include "gaoku/gate_keys.h"
#include "verbs.h"

#include <sys/wait.h>

#define PLAIN_PATH "/usr/local/bin:/usr/bin:/bin"

int gated_status;

/* Only what sshd and the key's line set: a client may have sent any other variable. */
static void clean_environment(const char *name)
{
	g_auto(GStrv) variables = g_listenv();
	g_autofree char *home = g_strdup(config_home());
	const char *const kept[] = { "HOME", "SSH_CONNECTION", NULL };

	for (char **variable = variables; *variable; variable++)
		if (!g_strv_contains(kept, *variable))
			g_unsetenv(*variable);
	g_setenv("PATH", PLAIN_PATH, true);
	g_setenv("GAOKU_HOME", home, true);
	g_setenv("GAOKU_ACCOUNT", name, true);
}

static bool log_request(Store *store, const GateRequest *request, AuditOutcome outcome,
			const char *message, GError **error)
{
	const char *connection = g_getenv("SSH_CONNECTION");
	g_autofree char *peer = connection ? g_strndup(connection, strcspn(connection, " ")) : NULL;
	g_autofree char *detail = message ? g_strndup(message, strcspn(message, "\n")) : NULL;

	return audit_write(
		store,
		&(AuditEntry){ "gate", account_acting(), peer, request->action, outcome, detail },
		error);
}

/* A log that cannot be written is told of, and hides neither a refusal nor a failure. */
static void log_mishap(Cli *cli, Store *store, const GateRequest *request, AuditOutcome outcome,
		       const char *message)
{
	g_autoptr(GError) error = NULL;

	if (!log_request(store, request, outcome, message, &error))
		cli_say(cli, "%s", error->message);
}

/* The program is the one beside this, and has our standard streams. */
static bool run_program(char **words, GError **error)
{
	g_autofree char *self = g_file_read_link("/proc/self/exe", error);

	if (!self)
		return fail_as(error, EX_OSERR);

	g_autofree char *folder = g_path_get_dirname(self);
	g_auto(GStrv) argv = g_strdupv(words);
	int status;

	g_free(argv[0]);
	argv[0] = g_build_filename(folder, words[0], NULL);
	if (!g_spawn_sync("/", argv, NULL, G_SPAWN_CHILD_INHERITS_STDIN, NULL, NULL, NULL, NULL,
			  &status, error))
		return fail_as(error, EX_UNAVAILABLE);
	gated_status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	return true;
}

static bool run_change(Cli *cli, Store *store, const GateRequest *request, GError **error)
{
	if (!log_request(store, request, AUDIT_ALLOWED, NULL, error))
		return fail_prefix(error, "nothing was run: ");

	bool ran = run_program(request->argv, error);
	g_autofree char *ending = g_strdup_printf("exit status %d", gated_status);

	if (!ran || gated_status)
		log_mishap(cli, store, request, AUDIT_FAILED, ran ? ending : (*error)->message);
	return ran;
}

static bool gate(Cli *cli, GError **error)
{
	const char *name = *cli_args(cli);
	g_autofree char *line = g_strdup(g_getenv("SSH_ORIGINAL_COMMAND") ?: "");
	g_autofree char *key = g_strdup(g_getenv(GATE_KEY_VARIABLE));

	if (cli_args(cli)[1])
		return fail(error, EX_USAGE, "give the name of one account");
	clean_environment(name);

	g_autoptr(Store) store = store_open(error);
	g_autoptr(Account) account = store ? gate_admit(store, name, key, error) : NULL;
	g_auto(GateRequest) request = { 0 };

	if (!account)
		request.action = gate_name_program(line);
	if (!account || !gate_check(account, line, &request, error)) {
		if (store && error_is(*error, EX_NOPERM))
			log_mishap(cli, store, &request, AUDIT_REFUSED, (*error)->message);
		return false;
	}
	if (request.help)
		return cli_print(cli, request.help, strlen(request.help), error);
	return request.changes ? run_change(cli, store, &request, error)
			       : run_program(request.argv, error);
}

const Command gate_verb = {
	.name = "gate",
	.args = "NAME",
	.doc = "Run SSH_ORIGINAL_COMMAND, if this account's role allows it. It is for sshd to "
	       "call.",
	.uses = CLI_TEXTS,
	.run = gate,
};
