/* Warns of the fields in --by and --where that no record has. */
#include "output.h"

/* Expects a field, unless it is one that the store computes or gives a default to. */
static void expect(const Context *context, FieldCheck *check, const char *path)
{
	const Schema *schema = context->search->schema;
	int key = schema_key(schema, path);

	if (key < 0 || !schema->keys[key].fallback)
		field_check_expect(check, path);
}

/* Expects the fields of --where and --by, except those that the hits so far are known to have. */
static void expect_fields(const Context *context, FieldCheck *check)
{
	const HitCounts *groups = &context->options->groups;

	for (char **text = context->request->conditions; text && *text; text++) {
		g_auto(Condition) condition = { 0 };

		if (!condition_parse(&condition, *text, NULL))
			continue;

		bool needs_field = condition.is_negated == !*condition.value;

		if (!context->hits || !needs_field)
			expect(context, check, condition.field);
	}
	for (size_t i = 0; i < groups->counts.dimensions; i++)
		if (groups->counts.by[i].field && hit_counts_is_blank(groups, i))
			expect(context, check, groups->names[i]);
}

void watch_fields(Context *context, FieldCheck *check)
{
	expect_fields(context, check);
	search_watch_fields(context->search, check);
}

bool warn_of_fields(Context *context, FieldCheck *check, GError **error)
{
	const HitCounts *groups = &context->options->groups;
	const char *collection = context->request->collection;

	if (!context->request->is_of_given_records) {
		expect_fields(context, check);
		if (!store_check_fields(context->store, collection, check, error))
			return false;
	}
	field_check_warn(check, "no record", cli_say_line, context->cli);
	if (!context->hits || (check->absent && check->absent->len))
		return true;
	for (size_t i = 0; i < groups->counts.dimensions; i++)
		if (hit_counts_is_blank(groups, i))
			cli_remark(context->cli, "warning: no hit has the field \"%s\"",
				   groups->counts.by[i].field ? groups->names[i]
							      : store_time_field(collection));
	return true;
}
