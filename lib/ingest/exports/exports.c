/* Gives the table reader the formats that only articles come in. */
#include "feed.h"
#include "gaoku/core/config.h"
#include "gaoku/core/markup_start.h"

static bool is_json_list(const char *text, size_t size, JsonExport *export)
{
	const char *end = text + size, *first = json_skip_space(text, end);

	if (first == end || *first != '[')
		return json_export_is_wrapper((Json){ first, end - first }, export);
	first = json_skip_space(first + 1, end);
	return first < end && (*first == '{' || *first == ']');
}

static bool check_is_feed(InputSource *source, JsonExport *export, GError **error)
{
	MarkupStart start;
	const char *text;
	size_t size;

	if (!markup_start_peek(source, &start, error))
		return false;
	if (start.kind == MARKUP_FEED)
		return true;
	if (start.kind == MARKUP_XML)
		return markup_start_refuse(source, &start, error);
	if (!source_use_declared_encoding(source, export->exports->encoding, error) ||
	    !source_peek(source, limits.record, &text, &size, error))
		return false;
	if (is_json_list(text, size, export))
		return true;
	return fail(error, EX_DATAERR, "could not read \"%s\": it is %s",
		    source_origin(source).file,
		    start.kind == MARKUP_HTML ? "an HTML page, not a feed"
					      : "neither a feed nor a JSON list of articles");
}

bool read_exports(InputSource *source, Sink *sink, void *settings, GError **error)
{
	Exports *exports = settings;
	g_autoptr(ColumnMatcher) matcher = column_matcher_new(exports->rows, error);
	g_autoptr(GHashTable) fields = string_map_new(NULL);
	JsonExport export = { exports, matcher, .fields = fields };
	const ExportFormats formats = { .read_feed = read_xml_feed,
					.feed_settings = exports,
					.is_wrapper = json_export_is_wrapper,
					.holds_records = json_export_holds_articles,
					.enter = json_export_enter,
					.adapt = json_export_adapt,
					.data = &export };
	bool ok = matcher && (!exports->needs_feed || check_is_feed(source, &export, error)) &&
		  rows_read_with_exports(source, sink, exports->rows, &formats, error);

	feed_clear(&export.feed);
	return ok;
}

void exports_report(const Exports *exports, Cli *cli)
{
	if (exports->left_out)
		cli_say(cli,
			"left out %zu item%s: only published articles are read, not drafts or "
			"attachments",
			exports->left_out, plural(exports->left_out));
}
