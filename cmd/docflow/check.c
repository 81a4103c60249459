/* docflow check: find a flow's mistakes without running it. */
#include "verbs.h"

static bool check(Cli *cli, GError **error)
{
	g_autoptr(Flow) flow = named_flow(cli, error);

	return flow;
}

const Command check_verb = {
	.name = "check",
	.args = "FILE",
	.doc = "Find the mistakes in a flow file, without running it.",
	.run = check,
};
