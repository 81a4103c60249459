/* Implements `stories list`, `stories show` and `stories why`. */
#include "gaoku/search/search.h"
#include "verbs.h"

static StoryRequest request;
static Choice order = { story_order_names, STORY_ORDER_COVERAGE };

static bool list(Cli *cli, GError **error)
{
	if (!search_check_window(story_window, error))
		return false;

	g_autoptr(Store) store = store_open(error);
	g_autoptr(StoryReader) reader = store ? story_reader_new(store, error) : NULL;

	request.window = story_window;
	request.texts = cli_args(cli);
	request.order = order.value;

	g_autoptr(GPtrArray) stories = reader ? stories_list(reader, &request, error) : NULL;

	if (!stories)
		return false;
	if (!stories->len)
		cli_remark(cli, "found no story%s\nhint: stories update finds them in the articles",
			   window_is_all(story_window) ? "" : " in that time");
	if (story_window.since != TIME_NONE)
		cli_set_columns(cli,
				"id,state,periodCount,trend,articleCount,name,keyReport.title");
	return cli_emit_all(cli, stories, SIZE_MAX, error);
}

static void append_development(GString *out, Json json)
{
	g_autoptr(Record) development = record_from_json(json, NULL);
	g_autoptr(Record) report = record_member(development, "keyReport");
	g_autofree char *title = g_strdup(record_text_or_empty(report, "title"));

	g_string_append_printf(out, "  %s %4s  %s  (%s)\n", record_text(development, "date"),
			       record_text(development, "articleCount"),
			       g_strdelimit(title, "\n", ' '), record_text(report, "id"));
}

static bool print_for_person(Cli *cli, const Record *story, GError **error)
{
	g_autoptr(GString) out = g_string_new(NULL);
	size_t articles = json_int(record_get(story, "articleCount"), 0),
	       outlets = json_int(record_get(story, "outletCount"), 0),
	       days = json_int(record_get(story, "dayCount"), 0);
	const char *separator = "\n";

	g_string_append_printf(out, "%s  %s\n%zu article%s from %zu outlet%s on %zu day%s, %s",
			       record_text(story, "id"), record_text_or_empty(story, "name"),
			       articles, plural(articles), outlets, plural(outlets), days,
			       plural(days), record_text(story, "state"));
	for (JsonIter it = json_iter(record_get(story, "names")); json_next(&it); separator = "、")
		json_append_text(g_string_append(out, separator), it.value);
	g_string_append(out, "\n\n");
	for (JsonIter it = json_iter(record_get(story, "timeline")); json_next(&it);)
		append_development(out, it.value);
	return cli_print_plain(cli, out->str, out->len, error);
}

static bool show(Cli *cli, GError **error)
{
	if (!search_check_window(story_window, error))
		return false;

	g_autoptr(Store) store = store_open(error);
	g_autoptr(StoryReader) reader = store ? story_reader_new(store, error) : NULL;

	for (char **id = cli_args(cli); reader && *id; id++) {
		g_autoptr(GError) cause = NULL;
		g_autoptr(Record) story = story_show(reader, *id, story_window, &cause);

		if (error_is(cause, EX_NOINPUT))
			cli_report(cli, cause);
		else if (!story)
			return fail_with(error, &cause);
		else if (!(cli_is_for_person(cli) ? print_for_person(cli, story, error)
						  : cli_emit(story, cli, error)))
			return false;
	}
	return reader;
}

static bool why(Cli *cli, GError **error)
{
	char **args = cli_args(cli);
	g_autoptr(Store) store = store_open(error);
	g_autoptr(StoryReader) reader = store ? story_reader_new(store, error) : NULL;
	g_autoptr(GPtrArray) reasons =
		reader ? story_explain(reader, args[0], args + 1, error) : NULL;

	return reasons && cli_emit_all(cli, reasons, SIZE_MAX, error);
}

const Command list_verb = {
	.name = "list",
	.args = "[QUERY...]",
	.doc = "Print the stories whose name or main names hold every QUERY, the most covered "
	       "first.",
	.flags = (const Flag[]){ { "sort", 0, "ORDER", flag_choice, &order,
				   "coverage (the default), size or newest" },
				 { "limit", 'n', "N", flag_count, &request.limit,
				   "Print at most N" },
				 { 0 } },
	.shared_flags = window_flags,
	.uses = CLI_WRITES | CLI_TEXTS,
	.columns = STORY_COLUMNS,
	.run = list,
};

const Command show_verb = {
	.name = "show",
	.args = "ID...",
	.doc = "Print stories with their timelines, which have a key report for each day.",
	.shared_flags = window_flags,
	.uses = CLI_WRITES | CLI_TEXTS,
	.columns = STORY_COLUMNS,
	.run = show,
};

const Command why_verb = {
	.name = "why",
	.args = "ID [ARTICLE...]",
	.doc = "Print why each article of a story is in it, or only those named.",
	.uses = CLI_WRITES | CLI_TEXTS,
	.columns = "id,title,reason",
	.run = why,
};
