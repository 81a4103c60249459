/* The `report` program turns the output of the other programs into an HTML page or a document. */
#include "gaoku/report/report.h"
#include "gaoku/core/cli.h"
#include "gaoku/core/text.h"

#include <stdlib.h>
#include <unistd.h>

/* The formats of a report, and then one for its records as they are. */
static const char *const report_formats[] = { "html", "docx", "xlsx", NULL };
enum { REPORT_WORKBOOK = REPORT_DOCX + 1 };

static ReportStyle style;

static struct {
	Choice format, language;
	char **headings;
	const char *out;
} options = { .format = { report_formats, -1 }, .language = { language_names, LANGUAGE_ZH } };

static const Flag flags[] = {
	{ "format", 0, "FORMAT", flag_choice, &options.format, "html, docx, xlsx" },
	{ "lang", 0, "LANG", flag_choice, &options.language, "zh (the default) or en" },
	{ "title", 0, "TEXT", flag_text, &style.title, "The title of the page" },
	{ "subtitle", 0, "TEXT", flag_text, &style.subtitle, "A few words beside it" },
	{ "heading", 0, "TEXT", flag_texts, &options.headings,
	  "The heading of the first file, then of the next; - is the usual one" },
	{ "story-pages", 0, "DIR", flag_text, &style.story_pages,
	  "Link each story to its timeline page in DIR, relative to the page" },
	{ "limit", 'n', "N", flag_count, &style.limit,
	  "Show up to N items in a section (default: what suits their kind)" },
	{ "out", 'o', "FILE", flag_path, &options.out,
	  "Replace FILE in one step, and print nothing" },
	{ .name = "output" },
	{ 0 },
};

static void begin_part(Report *report, const char *heading)
{
	report_begin_part(report, g_strcmp0(heading, "-") ? heading : NULL);
}

static bool read_parts(Cli *cli, Report *report, GError **error)
{
	char **paths = cli_args(cli), **heading = options.headings ?: (char *[]){ NULL };

	if (g_strv_length(heading) > MAX(g_strv_length(paths), 1))
		return fail(error, EX_USAGE,
			    "there are more headings than files: give at most one --heading for "
			    "each file");
	if (!*paths) {
		begin_part(report, *heading);
		return cli_each(cli, report_add, report, error);
	}
	for (; *paths; paths++, heading += !!*heading) {
		begin_part(report, *heading);
		if (!cli_read_path(cli, *paths, read_ndjson, NULL, report_add, report, error))
			return false;
	}
	return true;
}

/* Opens the replacement of the --out file. A symbolic link is followed, and a device is refused. */
static AtomicFile *open_out(GError **error)
{
	g_autofree char *path = realpath(options.out, NULL) ?: g_strdup(options.out);

	if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
		return fail_null(error, EX_CANTCREAT,
				 "could not replace \"%s\": it is not a plain file", options.out);
	return atomic_file_new(path, error);
}

static bool publish(const GString *page, GError **error)
{
	g_autoptr(AtomicFile) file = open_out(error);

	return file && atomic_file_write(file, page->str, page->len, error) &&
	       atomic_file_commit(file, error);
}

static bool add_row(Record *record, void *workbook, GError **error)
{
	return output_record(workbook, record, error);
}

static bool write_workbook(Cli *cli, GError **error)
{
	g_autoptr(AtomicFile) file = options.out ? open_out(error) : NULL;
	OutputStyle table = { FORMAT_XLSX, .language = style.language, .file = file };

	if ((options.out && !file) || !output_check_style(&table, error))
		return false;

	g_autoptr(Output) workbook = output_new(&table);

	if (!cli_each(cli, add_row, workbook, error) || !output_finish(workbook, error))
		return false;
	return !file || (cli_require_whole_input(cli, "no workbook was written", error) &&
			 atomic_file_commit(file, error));
}

static int chosen_format(void)
{
	const char *extension = options.out ? strrchr(options.out, '.') : NULL;

	if (options.format.value >= 0)
		return options.format.value;
	return extension ? MAX(text_choice(report_formats, extension + 1), REPORT_HTML)
			 : REPORT_HTML;
}

static bool run(Cli *cli, GError **error)
{
	style.language = options.language.value;
	if (chosen_format() == REPORT_WORKBOOK)
		return write_workbook(cli, error);
	style.format = chosen_format();
	if (style.format == REPORT_DOCX && !options.out && isatty(STDOUT_FILENO)) {
		error_set(error, EX_USAGE, "a terminal cannot show a Word document");
		return fail_hint(error, "save it with --out FILE.docx");
	}

	g_autoptr(Report) report = report_new(&style);
	g_autoptr(GString) page =
		read_parts(cli, report, error) ? report_write(report, error) : NULL;

	if (!page)
		return false;
	if (options.out)
		return cli_require_whole_input(cli, "no page was written", error) &&
		       publish(page, error);
	if (!cli_print(cli, page->str, page->len, error))
		return false;
	if (cli_is_for_person(cli))
		cli_say(cli, "that is a page for a browser\nhint: save it with --out FILE.html");
	return true;
}

int main(int argc, char **argv)
{
	static const Command command = {
		.name = "report",
		.args = "[FILE...]",
		.doc = "Show the records as a page of HTML or a Word document, with a section for "
		       "each kind in each file.",
		.flags = flags,
		.uses = CLI_READS,
		.run = run,
	};

	return cli_main(&command, argc, argv);
}
