/* Runs a command and manages its messages, progress display, output and exit status. */
#include "cli_private.h"
#include "gaoku/core/config.h"
#include "gaoku/core/ordered_pool.h"
#include "gaoku/core/permissions.h"
#include "gaoku/core/terminal.h"

#include <signal.h>
#include <stdio.h>
#include <termios.h>
#include <unistd.h>

enum { PROGRESS_DELAY_US = G_USEC_PER_SEC, PROGRESS_INTERVAL_US = G_USEC_PER_SEC / 4 };
enum { MAX_REJECTS_ON_TERMINAL = 10 };

char **cli_args(const Cli *cli)
{
	return cli->args;
}

char **cli_options(const Cli *cli)
{
	return (char **)cli->options->pdata;
}

const char *cli_encoding(const Cli *cli)
{
	return cli->encoding;
}

const char *cli_side_file_encoding(Cli *cli)
{
	cli->has_side_file = true;
	return cli->encoding;
}

static void clear_progress(Cli *cli)
{
	if (cli->shows_progress)
		fputs("\r\033[K", stderr);
	cli->shows_progress = false;
}

/*
 * Detects a pager or an editor by the terminal's raw mode, so that progress does not overwrite it.
 */
static bool is_terminal_in_raw_mode(void)
{
	struct termios modes;

	return tcgetattr(STDERR_FILENO, &modes) == 0 && !(modes.c_lflag & ICANON);
}

void cli_progress(Cli *cli, size_t records)
{
	cli->progress += records;
	if (!cli->wants_progress || g_get_monotonic_time() < cli->progress_due)
		return;
	cli->progress_due = g_get_monotonic_time() + PROGRESS_INTERVAL_US;
	cli->shows_progress = !is_terminal_in_raw_mode();
	if (cli->shows_progress)
		fprintf(stderr, "\r\033[K%s: %zu record%s\r", cli->program, cli->progress,
			plural(cli->progress));
}

G_GNUC_PRINTF(2, 0) static void print_message(Cli *cli, const char *format, va_list args)
{
	g_autoptr(GString) line = g_string_new(NULL);
	g_autofree char *message = g_strdup_vprintf(format, args);

	/* Omit a hint that repeats the previous hint, which would otherwise bury the errors. */
	char *hint = strstr(message, "\nhint: ");

	if (hint && g_strcmp0(hint, cli->last_hint) == 0) {
		*hint = '\0';
	} else if (hint) {
		g_free(cli->last_hint);
		cli->last_hint = g_strdup(hint);
	}
	terminal_append(line, message, strlen(message), true);
	clear_progress(cli);
	fprintf(stderr, "%s: %s\n", cli->program, line->str);
}

void cli_say(Cli *cli, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print_message(cli, format, args);
	va_end(args);
}

void cli_remark(Cli *cli, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	if (cli_stderr_is_terminal(cli))
		print_message(cli, format, args);
	va_end(args);
}

void cli_set_status(Cli *cli, int status)
{
	/* EX_DATAERR is the mildest error, so any other status replaces it. */
	if (cli->status == EX_OK || cli->status == EX_DATAERR)
		cli->status = status;
}

void cli_report(Cli *cli, const GError *error)
{
	cli_say(cli, "%s", error->message);
	cli_set_status(cli, error_status(error));
}

void cli_complain(Cli *cli, int status, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_autoptr(GError) error = g_error_new_valist(GAOKU_ERROR, status, format, args);
	va_end(args);
	cli_report(cli, error);
}

static Output *output(Cli *cli)
{
	if (!cli->output) {
		cli->output = output_new(&cli->style);
		if (isatty(STDOUT_FILENO)) {
			clear_progress(cli);
			cli->wants_progress = false;
		}
	}
	return cli->output;
}

bool cli_emit(Record *record, void *cli, GError **error)
{
	return output_record(output(cli), record, error);
}

bool cli_emit_all(Cli *cli, const GPtrArray *records, size_t limit, GError **error)
{
	for (size_t i = 0; i < MIN(records->len, limit); i++)
		if (!cli_emit(records->pdata[i], cli, error))
			return false;
	return true;
}

bool cli_print(Cli *cli, const char *text, size_t size, GError **error)
{
	return output_text(output(cli), text, size, error);
}

bool cli_print_plain(Cli *cli, const char *text, size_t size, GError **error)
{
	if (!isatty(STDOUT_FILENO))
		return cli_print(cli, text, size, error);

	g_autoptr(GString) sanitised = g_string_new(NULL);

	terminal_append(sanitised, text, size, true);
	return cli_print(cli, sanitised->str, sanitised->len, error);
}

bool cli_print_count(Cli *cli, size_t count, GError **error)
{
	if (!cli_has_style(cli))
		return cli_printf(cli, error, "%zu\n", count);

	g_autoptr(Record) record = record_new();

	record_set_int(record, "count", count);
	return cli_emit(record, cli, error);
}

bool cli_printf(Cli *cli, GError **error, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_autofree char *text = g_strdup_vprintf(format, args);
	va_end(args);
	return cli_print(cli, text, strlen(text), error);
}

void cli_set_columns(Cli *cli, const char *columns)
{
	cli->style.columns = columns;
}

bool cli_has_style(const Cli *cli)
{
	return cli->style.format != FORMAT_AUTO || cli->style.fields || cli->style.all_fields;
}

bool cli_stderr_is_terminal(G_GNUC_UNUSED const Cli *cli)
{
	return isatty(STDERR_FILENO) || isatty(STDOUT_FILENO);
}

bool cli_is_for_person(const Cli *cli)
{
	return !cli_has_style(cli) && isatty(STDOUT_FILENO);
}

bool cli_is_for_program(const Cli *cli)
{
	bool is_ndjson = cli->style.format == FORMAT_AUTO || cli->style.format == FORMAT_NDJSON;

	return is_ndjson && !cli->style.fields && !isatty(STDOUT_FILENO);
}

bool cli_is_table(const Cli *cli)
{
	bool has_usual_columns = !cli->style.fields && !cli->style.all_fields;

	return cli_is_for_person(cli) || (cli->style.format == FORMAT_TABLE && has_usual_columns);
}

static bool end_output(Cli *cli, GError **error)
{
	bool was_ended = cli->output_ended;

	cli->output_ended = true;
	return was_ended || output_finish(output(cli), error);
}

bool cli_require_success(Cli *cli, const char *undone, GError **error)
{
	return end_output(cli, error) && cli_require_clean_input(cli, undone, error);
}

/* Prints a note that library code gave to g_message(), such as the progress of a long upgrade. */
static void say_note(G_GNUC_UNUSED const char *domain, G_GNUC_UNUSED GLogLevelFlags level,
		     const char *message, void *cli)
{
	cli_say(cli, "%s", message);
}

static int run(const Command *command, const char *program, const char *name, int argc, char **argv)
{
	Cli cli = {
		.program = program,
		.style = { .format = FORMAT_AUTO, .columns = command->columns },
		.rejects_fd = -1,
		.rejects_to_show = command->uses & CLI_READS && isatty(STDERR_FILENO)
					   ? MAX_REJECTS_ON_TERMINAL
					   : SIZE_MAX,
		.text_hint = command->text_hint,
		.wants_progress = isatty(STDERR_FILENO),
		.progress_due = g_get_monotonic_time() + PROGRESS_DELAY_US,
	};
	g_autoptr(GError) error = NULL;

	/*
	 * Restore the default action of SIGPIPE, which a parent may have ignored. Make exceeding
	 * the file size limit cause a write error instead of a signal.
	 */
	signal(SIGPIPE, SIG_DFL);
	signal(SIGXFSZ, SIG_IGN);
	threads_fit_address_space();
	permissions_init();
	g_log_set_handler(NULL, G_LOG_LEVEL_MESSAGE, say_note, &cli);
	if (config_load(&error) && cli_parse(&cli, command, name, argc, argv, &error))
		command->run(&cli, &error);
	if (cli.output || !error)
		end_output(&cli, error ? NULL : &error);
	if (cli.output && !error)
		output_warn_of_absent_fields(cli.output, cli_say_line, &cli);
	cli_finish_input(&cli);
	if (error)
		cli_report(&cli, error);
	clear_progress(&cli);
	g_clear_pointer(&cli.output, output_free);
	g_free(cli.last_hint);
	g_clear_pointer(&cli.options, g_ptr_array_unref);
	g_strfreev(cli.expanded_argv);
	return cli.status;
}

int cli_main(const Command *command, int argc, char **argv)
{
	return run(command, command->name, command->name, argc, argv);
}

int cli_main_verbs(const char *program, const char *doc, const Command *const *verbs, int argc,
		   char **argv)
{
	const Command *verb = cli_parse_verb(program, doc, verbs, &argc, argv);
	g_autofree char *name = g_strconcat(program, " ", verb->name, NULL);

	return run(verb, program, name, argc, argv);
}

void cli_say_line(const char *message, void *cli)
{
	cli_say(cli, "%s", message);
}
