/* Makes an operator ready to run. */
#include "step.h"
#include "gaoku/config.h"

/* gaoku's own programs come first on the PATH, wherever they are. */
static GStrv new_environment(void)
{
	g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
	g_autofree char *folder = g_path_get_dirname(program ?: ".");
	g_autofree char *path = g_strjoin(":", folder, g_getenv("PATH") ?: "/usr/bin:/bin", NULL);
	GStrv environment = g_environ_setenv(g_get_environ(), "PATH", path, true);

	/* Commands run in the flow's folder, where a relative home would be another. */
	return g_environ_setenv(environment, "GAOKU_HOME", config_home(), true);
}

Step *step_new(const Flow *flow, const Operator *op, Store *store, GError **error)
{
	Step *step = g_new0(Step, 1);

	(void)store, (void)error;
	step->flow = flow;
	step->op = op;
	step->environment = new_environment();
	step->argv = g_strdupv((char *[]){ "/bin/bash", "-o", "pipefail", "-c", op->command, NULL });
	return step;
}

void step_free(Step *step)
{
	g_strfreev(step->argv);
	g_strfreev(step->environment);
	g_free(step->script);
	g_free(step);
}

bool step_aggregates(const Step *step)
{
	return step->call;
}

bool flow_pin(Flow *flow, G_GNUC_UNUSED Store *store, GError **error)
{
	for (size_t i = 0; i < flow->operators->len; i++)
		if (((Operator *)flow->operators->pdata[i])->function)
			return fail(error, EX_CONFIG, "there are no functions yet");
	return true;
}
