/* Declares the state and functions that cli.c, cli_flags.c and cli_input.c share. */
#pragma once

#include "gaoku/core/cli.h"

struct Cli {
	const char *program;
	char **args;
	GPtrArray *options;  /* The NULL-terminated list that cli_options() returns. */
	GStrv expanded_argv; /* The command line that Command.expand made, or NULL. */
	int status;	     /* the exit status so far; see cli_set_status() */

	OutputStyle style;
	Output *output; /* The writer of the command's output, which is created on first use. */
	bool output_ended;

	const char *encoding;
	bool has_side_file, had_unreadable_file;
	const char *rejects_path;
	/* The descriptor of the --rejects file. It is -1 until the first record is rejected. */
	int rejects_fd;
	size_t seen, rejected, side_file_rejects;
	/*
	 * How many of the rejected records that were saved to a file also came through
	 * cli_reject_and_report(), which prints the first few.
	 */
	size_t rejects_reported;
	size_t rejects_to_show, rejects_unshown;
	char *last_hint;
	const char *text_hint;

	bool wants_progress, shows_progress;
	size_t progress;
	int64_t progress_due;
};

/*
 * Parses the command line. Exits after printing the help, the version or a usage error, and fails
 * if Command.expand does or the chosen output cannot be written.
 */
bool cli_parse(Cli *cli, const Command *command, const char *name, int argc, char **argv,
	       GError **error);
/*
 * Finds the subcommand and removes it from argv. If there is none, prints help or an error and
 * exits.
 */
const Command *cli_parse_verb(const char *program, const char *doc, const Command *const *verbs,
			      int *argc, char **argv);

/* Sets the exit status, unless an error worse than a bad record has already set it. */
void cli_set_status(Cli *cli, int status);
/* Prints a summary of the rejects and closes the rejects file. */
void cli_finish_input(Cli *cli);
