/* ingest reads files and folders, and prints clean article records. */
#include "gaoku/article/documents.h"
#include "gaoku/core/column_labels.h"
#include "gaoku/core/config.h"
#include "gaoku/core/markup_start.h"
#include "gaoku/core/rows.h"
#include "gaoku/ingest/clean.h"
#include "gaoku/ingest/deletion_flag.h"
#include "gaoku/ingest/exports.h"
#include "gaoku/ingest/ingest_common.h"
#include "gaoku/ingest/unread_text.h"
#include "gaoku/store/articles.h"

#include <unistd.h>

static char **arguments;

typedef struct {
	Cli *cli;
	IngestOutput *output;
	RowSchema rows;
	Exports exports;
	CleanOptions clean_options;
	DocumentWalk walk;
	size_t files_read;
	UnreadText unread_text;
	bool ignores_status_columns, ignores_content;
} Ingest;

/*
 * Marks an article as loaded from a file. Its sourceReading field, which names the database row it
 * came from, belongs to some other archive and is removed, unless the record is a rejected database
 * row that is being loaded again.
 */
static void mark_origin(Record *article)
{
	bool is_replayed_row = record_get(article, REJECT_NOTE).size &&
			       article_source_stamp(article, "source").size;

	record_remove(article, REJECT_NOTE);
	/*
	 * If ids get a prefix, a reloaded article no longer corresponds to its original database
	 * row.
	 */
	if (is_replayed_row && !*ingest_options.id_prefix)
		return;
	record_remove(article, SOURCE_STAMP);
	record_set_text(article, LOAD_ORIGIN, "file");
}

/*
 * Applies a column such as is_deleted to an article. A true flag overrides the article's status,
 * and a false flag enables an article that has no status.
 */
static bool apply_deletion_flag(Record *article, GError **error)
{
	for (size_t i = 0; i < record_field_count(article); i++) {
		const char *column = record_name_at(article, i);
		bool is_deleted;

		if (!deletion_flag_is_named(column))
			continue;

		g_autofree char *text = json_text(record_value_at(article, i));

		if (!deletion_flag_read(text ?: "", &is_deleted, error)) {
			g_prefix_error(error, "could not read field \"%s\": ", column);
			return fail_hint(error,
					 "if it does not mark deleted rows, add --map status=");
		}
		if (is_deleted || !record_text(article, "status"))
			record_set_text(article, "status", is_deleted ? "DELETE" : "ENABLE");
	}
	return true;
}

static bool ingest_article(Record *article, void *data, GError **error)
{
	Ingest *ingest = data;
	/* WordPress's table of posts also holds drafts, revisions and the trash. */
	const char *post_status = record_text(article, "post_status");

	if (!ingest->ignores_status_columns && post_status_is_known(post_status))
		ingest->exports.left_out += !post_apply_status(article, post_status);
	column_headers_restore(article);
	if (!article_clean(article, &ingest->clean_options, error))
		return false;
	if (!ingest->ignores_status_columns && !apply_deletion_flag(article, error))
		return false;
	mark_origin(article);
	if (!ingest->ignores_content)
		unread_text_note(&ingest->unread_text, article);
	return ingest_output_print(ingest->output, article, error);
}

/* HTML under such a name is a failed download, or a web table that poses as a workbook. */
static bool is_named_as_data(const char *file)
{
	return g_regex_match_simple("\\.([ct]sv|xlsx?|docx?|(nd)?jsonl?|xml|rss|atom)(\\.gz)?$",
				    file, G_REGEX_CASELESS, 0);
}

static bool read_office_file(OfficePackage *package, Sink *sink, Ingest *ingest, GError **error)
{
	bool is_document = office_kind(package) == OFFICE_DOCUMENT;

	ingest->clean_options.is_plain = is_document;
	return is_document ? read_word_package(package, sink, error)
			   : read_workbook(package, sink, &ingest->rows, error);
}

/*
 * Reads rows, an Office file, a feed or a page as articles. A previously rejected row that is being
 * loaded again keeps its note of rejection.
 */
static bool read_articles(InputSource *source, Sink *sink, void *data, GError **error)
{
	Ingest *ingest = data;
	g_autoptr(OfficePackage) package = NULL;
	MarkupStart start;

	if (!office_open_if_binary(source, &package, error))
		return false;
	if (package)
		return read_office_file(package, sink, ingest, error);
	if (!markup_start_peek(source, &start, error))
		return false;

	bool is_page = start.kind == MARKUP_HTML && !is_named_as_data(source_origin(source).file);

	ingest->clean_options.is_plain = is_page;
	if (is_page)
		return read_page(source, sink, NULL, error);
	sink->keeps_reject_note = true;
	return read_exports(source, sink, &ingest->exports, error);
}

static bool warn_if_like_table(InputSource *source, Cli *cli, GError **error)
{
	bool resembles_table;

	if (!rows_resemble_table(source, &resembles_table, error))
		return false;
	if (resembles_table)
		cli_say(cli,
			"warning: %s: it is read as one article, but its lines look like rows\n"
			"hint: to read a table with no header, add --columns, as in --columns "
			"title,label",
			source_origin(source).file);
	return true;
}

/*
 * A Reader for .txt files, which hold one article, a page, a feed, or a table that Excel saved with
 * tabs.
 */
static bool read_text_or_rows(InputSource *source, Sink *sink, void *data, GError **error)
{
	Ingest *ingest = data;
	bool is_binary, is_rows, is_feed;
	MarkupStart start;

	if (!source_is_binary(source, &is_binary, error) ||
	    !markup_start_peek(source, &start, error))
		return false;
	if (is_binary || (start.kind == MARKUP_HTML && g_ascii_strcasecmp(start.root, "html") == 0))
		return read_articles(source, sink, ingest, error);
	if (!rows_recognise(source, &ingest->rows, &is_rows, error) ||
	    !markup_peek_is_feed(source, &is_feed, error))
		return false;
	if (is_rows || is_feed)
		return read_articles(source, sink, ingest, error);
	return warn_if_like_table(source, ingest->cli, error) &&
	       read_text(source, sink, NULL, error);
}

/* A Reader for .html files, as which browsers and crawlers also save feeds. */
static bool read_page_or_feed(InputSource *source, Sink *sink, void *ingest, GError **error)
{
	bool is_feed;

	if (!markup_peek_is_feed(source, &is_feed, error))
		return false;
	return is_feed ? read_articles(source, sink, ingest, error)
		       : read_page(source, sink, NULL, error);
}

static bool ingest_file(const char *path, void *data, GError **error)
{
	static const Reader readers[] = { [DOCUMENT_NONE] = read_articles,
					  [DOCUMENT_TEXT] = read_text_or_rows,
					  [DOCUMENT_PAGE] = read_page_or_feed,
					  [DOCUMENT_WORD] = read_word };
	Ingest *ingest = data;
	DocumentKind kind = document_kind(path);

	ingest->files_read++;
	ingest->clean_options.is_plain = kind == DOCUMENT_PAGE || kind == DOCUMENT_WORD;

	bool ok = cli_read_path(ingest->cli, path, readers[kind], ingest, ingest_article, ingest,
				error);

	unread_text_finish(&ingest->unread_text, ingest->cli,
			   g_str_equal(path, "-") ? "stdin" : path);
	return ok;
}

static bool ingest_folder(const char *path, Ingest *ingest, GError **error)
{
	size_t read_before = ingest->files_read, skipped_before = ingest->walk.skipped;

	if (!documents_walk(path, &ingest->walk, error))
		return false;
	if (ingest->files_read == read_before && ingest->walk.skipped > skipped_before)
		cli_complain(ingest->cli, EX_NOINPUT,
			     "read nothing from the folder \"%s\": every file was skipped", path);
	return true;
}

static bool read_all(Ingest *ingest, GError **error)
{
	char **paths = cli_args(ingest->cli);

	if (!*paths)
		return ingest_file("-", ingest, error);
	for (; *paths; paths++) {
		bool is_folder =
			strcmp(*paths, "-") != 0 && g_file_test(*paths, G_FILE_TEST_IS_DIR);

		if (!(is_folder ? ingest_folder(*paths, ingest, error)
				: ingest_file(*paths, ingest, error)))
			return false;
	}
	return true;
}

static bool finish(const Ingest *ingest, GError **error)
{
	size_t skipped = ingest->walk.skipped;

	if (skipped)
		cli_say(ingest->cli,
			"warning: skipped %zu file%s: in a folder, only .txt, .html, .htm, .docx "
			"and "
			"feeds are read\nhint: if \"%s\" holds a table or records, name the file "
			"itself",
			skipped, plural(skipped), ingest->walk.first_skipped);
	exports_report(&ingest->exports, ingest->cli);
	return ingest_output_finish(ingest->output, error);
}

static bool exec_ingest_source(GError **error)
{
	g_autofree char *program = config_program_file("ingest-source");

	execv(program, arguments);
	return fail_errno(error, EX_UNAVAILABLE, "could not run \"%s\"", program);
}

static bool check_columns(ColumnMatcher *matcher, char *const *columns, GError **error)
{
	column_matcher_choose(matcher, columns);
	return column_matcher_check_map(matcher, error) && column_matcher_check_key(matcher, error);
}

static bool run(Cli *cli, GError **error)
{
	const IngestOptions *options = &ingest_options;

	if (options->columns && options->source)
		return fail(error, EX_USAGE, "--columns is for files, not for --source");
	if (options->source || options->commit || options->checkpoint || options->full ||
	    options->reconcile || options->confirms_deletions)
		return exec_ingest_source(error);

	g_auto(IngestOutput) output = { .cli = cli };
	Ingest ingest = {
		.cli = cli,
		.output = &output,
		.rows = { article_columns, options->map,
			  .hint = "name the column with --map title=COLUMN or --map "
				  "content=COLUMN; if the table has no header, name all with "
				  "--columns",
			  .names = options->columns },
		.exports = { .rows = &ingest.rows },
		.clean_options = { .zone = time_zone(), .date_order = options->date_order.value },
		.walk = { ingest_file, &ingest, cli },
	};
	g_autoptr(ColumnMatcher) matcher = column_matcher_new(&ingest.rows, error);

	if (!matcher)
		return fail_prefix(error, "--map: ");
	ingest.ignores_status_columns = column_matcher_is_unmapped(matcher, "status");
	ingest.ignores_content = column_matcher_is_unmapped(matcher, "content");
	if (options->columns && !check_columns(matcher, options->columns, error))
		return fail_prefix_as(error, EX_USAGE, "--columns: ");
	return read_all(&ingest, error) && finish(&ingest, error);
}

int main(int argc, char **argv)
{
	arguments = argv;
	return ingest_main(run, argc, argv);
}
