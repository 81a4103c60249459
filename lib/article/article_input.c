/* Reads articles and glossaries for the analysis programs, and filters articles by status. */
#include "gaoku/article/article_input.h"
#include "gaoku/article/documents.h"
#include "gaoku/core/files.h"
#include "gaoku/core/markup_start.h"
#include "gaoku/core/text.h"
#include "gaoku/nlp/annotator.h"
#include "gaoku/store/articles.h"

bool flag_statuses(const char *arg, void *target, GError **error)
{
	g_auto(GStrv) names = g_strsplit(arg, ",", -1);
	StatusSet *statuses = target;

	for (char **name = names; *name; name++) {
		int status;

		if (g_ascii_strcasecmp(*name, "all") == 0)
			*statuses = ~0u;
		else if (text_choose(status_names, *name, &status, error))
			*statuses |= 1u << status;
		else
			return false;
	}
	return true;
}

typedef struct {
	Cli *cli;
	const ArticleInput *input;
	Annotator *annotator;
	size_t left_out;
} ArticleReader;

static bool filter_article(Record *article, void *data, GError **error)
{
	ArticleReader *reader = data;
	int status = text_choice(status_names, record_text_or_empty(article, "status"));

	if (!article_require_text(article, error))
		return false;
	if (reader->input->needs_id && !record_require_text(article, "id", error))
		return fail_hint(error, "ingest gives every article an id");
	if ((reader->input->statuses ?: 1u << STATUS_ENABLE) & 1u << MAX(status, STATUS_ENABLE))
		return annotator_add(article, reader->annotator, error);
	reader->left_out++;
	return true;
}

/*
 * A Reader that treats an Office file as a Word document, input starting with "<" as HTML, and
 * other input as plain text. The file name cannot decide: a page may have any extension, and stdin
 * has no name.
 */
static bool read_by_content(InputSource *source, Sink *sink, void *settings, GError **error)
{
	const char *text;
	size_t size;
	bool is_binary;

	if (!source_is_binary(source, &is_binary, error))
		return false;
	if (is_binary)
		return read_word(source, sink, settings, error);
	if (!markup_check_not_feed(source, error) || !source_peek(source, 1, &text, &size, error))
		return false;
	return (size && *text == '<' ? read_page : read_text)(source, sink, settings, error);
}

static bool read_document(ArticleReader *reader, const char *path, GError **error)
{
	static const Reader readers[] = { [DOCUMENT_NONE] = read_by_content,
					  [DOCUMENT_TEXT] = read_by_content,
					  [DOCUMENT_PAGE] = read_page,
					  [DOCUMENT_WORD] = read_word };
	DocumentKind kind = file_has_extension(path, ".doc") ? DOCUMENT_WORD : document_kind(path);

	return cli_read_path(reader->cli, path, readers[kind], NULL, filter_article, reader, error);
}

static bool read_main(ArticleReader *reader, GError **error)
{
	char **paths = cli_args(reader->cli);

	if (!reader->input->documents)
		return cli_each(reader->cli, filter_article, reader, error);
	if (!*paths)
		return read_document(reader, "-", error);
	for (; *paths; paths++)
		if (!read_document(reader, *paths, error))
			return false;
	return true;
}

bool article_input_read(Cli *cli, const ArticleInput *input, const char *path, RecordFn callback,
			void *data, GError **error)
{
	g_autoptr(Annotator) annotator =
		annotator_new(input->analyzer, input->entities ? ANNOTATE_ENTITIES : 0, input->jobs,
			      callback, data);
	ArticleReader reader = { cli, input, annotator, 0 };
	bool ok = path ? cli_read_side_file(cli, path, read_ndjson, NULL, filter_article, &reader,
					    error)
		       : read_main(&reader, error);

	if (!ok || !annotator_flush(annotator, error))
		return false;
	if (reader.left_out && !input->statuses)
		cli_remark(cli,
			   "left out %zu disabled or deleted article%s; --status all takes them in",
			   reader.left_out, plural(reader.left_out));
	return true;
}

/*
 * Refuses an empty glossary, such as a failed export, which would erase the encyclopedia notes of
 * every article.
 */
static bool check_glossary(Cli *cli, const char *path, size_t seen, GlossaryCounts counts,
			   GError **error)
{
	if (!counts.chinese && counts.rows < seen) {
		error_set(error, EX_DATAERR, "no Chinese term of \"%s\" could be read", path);
		return fail_hint(error, "if it is not UTF-8, name its encoding with --encoding");
	}
	if (counts.unexplained == counts.rows)
		return fail(error, EX_DATAERR,
			    "the glossary \"%s\" has no term with an explanation, text or abstract",
			    path);
	if (counts.unexplained)
		cli_remark(cli, "warning: %s: passed over %zu term%s with no explanation", path,
			   counts.unexplained, plural(counts.unexplained));
	return true;
}

bool article_input_read_glossaries(Cli *cli, char **paths, Glossary *glossary, GError **error)
{
	for (char **path = paths; path && *path; path++) {
		size_t seen;

		if (strcmp(*path, "-") == 0 && !*cli_args(cli))
			return fail(error, EX_USAGE,
				    "the glossary and the articles cannot both be on stdin");
		if (!cli_read_side_file(cli, *path, read_glossary, &seen, glossary_add, glossary,
					error) ||
		    !check_glossary(cli, *path, seen, glossary_take_counts(glossary), error))
			return false;
	}
	return true;
}
