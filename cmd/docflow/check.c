/* docflow check: find a flow's mistakes without running it. */
#include "gaoku/flow_chain.h"
#include "gaoku/flow_ports.h"
#include "gaoku/flow_table.h"
#include "verbs.h"

#include <unistd.h>

static bool check_input(const Port *port, Store *store, GError **error)
{
	g_autoptr(Inlet) inlet = inlet_open(port, store, error);

	if (inlet && port->kind == PORT_FILE && access(port->place, R_OK) != 0)
		return fail_errno(error, EX_NOINPUT, "[input] could not read \"%s\"", port->place);
	return inlet;
}

/* To claim a file leaves no trace. A collection or a table is claimed only by a run. */
static bool check_output(const Flow *flow, Store *store, GError **error)
{
	const Port *port = &flow->output;
	size_t count;

	if (port_is_serial(port))
		return outlet_claim(flow, "", store, error);
	if (port->kind == PORT_MYSQL) {
		g_autoptr(FlowTable) table = flow_table_open(port, error);

		return table || fail_prefix(error, "[output] ");
	}
	if (!store_check_name(port->place, error))
		return fail_as(error, EX_CONFIG) || fail_prefix(error, "[output] ");
	if (!store_count(store, port->place, NULL, &count, error))
		return false;
	return (!count && !store_is_own(port->place)) ||
	       fail(error, EX_CANTCREAT, "[output] the collection \"%s\" is not new", port->place);
}

static bool check(Cli *cli, GError **error)
{
	g_autoptr(Flow) flow = named_flow(cli, error);
	g_autoptr(Store) store = flow ? store_open(error) : NULL;

	if (!store || !flow_pin(flow, store, error) || !flow_check_commands(flow, error))
		return false;
	if (!check_input(&flow->input, store, error) || !check_output(flow, store, error))
		return fail_prefix(error, "%s: ", flow->file);
	return cli_printf(cli, error, "%s: ok, %u operator%s\n", flow->file, flow->operators->len,
			  plural(flow->operators->len));
}

const Command check_verb = {
	.name = "check",
	.args = "FILE",
	.doc = "Find the mistakes in a flow file, without running it.",
	.run = check,
};
