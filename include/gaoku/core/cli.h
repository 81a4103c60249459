/*
 * The command-line framework that every program shares: options, help, input, rejected records,
 * output and the exit status. A program is one Command, or a table with a Command for each
 * subcommand (verb). This is the only part of the library that prints.
 */
#pragma once

#include "gaoku/core/output.h"
#include "gaoku/core/reader.h"

typedef struct Cli Cli;

/* Stores an option's argument in `target`. Any failure is a usage error. */
typedef bool (*FlagParser)(const char *arg, void *target, GError **error);

/* A command-line option. A Flag with only a name is an alias of the flag before it. */
typedef struct {
	const char *name;
	char key;	 /* the one-letter form of the option, or 0 */
	const char *arg; /* the argument's name in --help; NULL if the option takes no argument */
	FlagParser parse;
	void *target;
	const char *doc;
} Flag;

typedef struct {
	/* The names that the option's argument may have, as a NULL-terminated list. */
	const char *const *names;
	/* The index in `names` of the value that the user chose for the option. */
	int value;
} Choice;

/*
 * The following functions parse the argument of a command-line option, and store the result in
 * `target`.
 */
bool flag_switch(const char *arg, void *target, GError **error); /* bool */
/* Stores an option's argument, which must be UTF-8, in a const char *. */
bool flag_text(const char *arg, void *target, GError **error);
/* Stores an option's path argument, which may be any bytes, in a const char *. */
bool flag_path(const char *arg, void *target, GError **error);
/*
 * Appends a repeatable option's UTF-8 argument to a char ** list, which stays NULL if the option is
 * not given.
 */
bool flag_texts(const char *arg, void *target, GError **error);
/* Appends a repeatable option's path argument, which may be any bytes, to a char ** list. */
bool flag_paths(const char *arg, void *target, GError **error);
/* Parses an option's argument as a count, into a size_t. */
bool flag_count(const char *arg, void *target, GError **error);
/* Parses an option's argument as one of a fixed list of names, into a Choice. */
bool flag_choice(const char *arg, void *target, GError **error);
/* Stores an option's argument, the name of a character encoding, in a const char *. */
bool flag_encoding(const char *arg, void *target, GError **error);
/* Parses an option's argument as a duration, into a Time. */
bool flag_span(const char *arg, void *target, GError **error);
/* Parses an option's argument as the start of a time range, into a Window. */
bool flag_since(const char *arg, void *target, GError **error);
/* Parses an option's argument as the end of a time range, into a Window. */
bool flag_until(const char *arg, void *target, GError **error);

enum {
	CLI_READS = 1 << 0,  /* the command accepts --encoding and --rejects */
	CLI_WRITES = 1 << 1, /* the command accepts --format, --fields and the like */
	CLI_TEXTS = 1 << 2,  /* the arguments are text, not paths, and must be UTF-8 */
};

typedef struct {
	const char *name;
	const char *args; /* the arguments in the usage line; NULL if the command takes none */
	const char *doc;
	const Flag *flags; /* The command's options, in an array that ends with { 0 }. */
	/* Further command-line options, which several subcommands have in common. */
	const Flag *shared_flags;
	unsigned uses;
	/*
	 * The fields that the command prints by default when its output is a table. See
	 * OutputStyle.
	 */
	const char *columns;
	bool (*run)(Cli *cli, GError **error);
	/*
	 * Extra --format values that the command prints itself. The value is -1 if none is chosen.
	 */
	Choice *own_formats;
	/*
	 * The hint to print if the user gives plain text where the command expects file names or
	 * records.
	 */
	const char *text_hint;
	/* The hint to print if an argument begins with a hyphen but is no option. */
	const char *hyphen_hint;
	/*
	 * An optional function that adds the arguments to parse in place of the given ones, which
	 * it finds in cli_options() and cli_args(). It runs before any option takes effect.
	 */
	bool (*expand)(Cli *cli, GStrvBuilder *arguments, GError **error);
} Command;

/* Parses the command line, runs the command, reports its error, and returns the exit status. */
int cli_main(const Command *command, int argc, char **argv);
/*
 * Runs a program that has subcommands, and returns the exit status. The table of subcommands ends
 * with NULL.
 */
int cli_main_verbs(const char *program, const char *doc, const Command *const *verbs, int argc,
		   char **argv);

/* Returns the arguments that are not options, as a NULL-terminated list. */
char **cli_args(const Cli *cli);
/* Returns the options in order, each spelled "--name" or "--name=value", in a list like that. */
char **cli_options(const Cli *cli);
/* Returns the value of --encoding, or NULL if the option was not given. */
const char *cli_encoding(const Cli *cli);
/*
 * Returns the value of --encoding for an auxiliary file such as a glossary. The option then no
 * longer applies to the main NDJSON input.
 */
const char *cli_side_file_encoding(Cli *cli);

/*
 * Reads the files named on the command line, or stdin if there are none. Bad records and unreadable
 * files are reported and set the exit status, but reading continues. Fails only if the callback
 * ends the run.
 */
bool cli_read(Cli *cli, Reader reader, void *settings, RecordFn callback, void *data,
	      GError **error);
/*
 * Reads the records of one input file, and reports bad records and an unreadable file as cli_read()
 * does.
 */
bool cli_read_path(Cli *cli, const char *path, Reader reader, void *settings, RecordFn callback,
		   void *data, GError **error);
/*
 * Reads an auxiliary file that the program needs, such as a glossary, and fails if it is
 * unreadable. --encoding then applies to that file and not to the main NDJSON input.
 */
bool cli_read_side_file(Cli *cli, const char *path, Reader reader, void *settings,
			RecordFn callback, void *data, GError **error);
/*
 * Reads NDJSON from the files on the command line or from stdin, and passes each record to the
 * callback.
 */
bool cli_each(Cli *cli, RecordFn callback, void *data, GError **error);
/* Reads NDJSON records, applies `change` to each, and prints the result. */
bool cli_filter(Cli *cli, RecordFn change, void *data, GError **error);
/* Reports a file of the main input that could not be read. */
void cli_note_unreadable_file(Cli *cli, const GError *cause);
/*
 * Fails if an input file was unreadable or every record was bad. The message starts with `undone`,
 * which says what the program therefore did not do.
 */
bool cli_require_whole_input(const Cli *cli, const char *undone, GError **error);
/*
 * Fails if the input was incomplete, as cli_require_whole_input() does, or if any error has set the
 * exit status, as a bad record does without --rejects.
 */
bool cli_require_clean_input(const Cli *cli, const char *undone, GError **error);
/* Counts records, good and bad, that the command read without cli_read(). */
void cli_count_input(Cli *cli, size_t records);
/*
 * Flushes the output, and then fails if the input was incomplete or any error has set the exit
 * status.
 */
bool cli_require_success(Cli *cli, const char *undone, GError **error);
/* A RejectFn that saves a bad record to the --rejects file, or else reports it as an error. */
bool cli_reject(const Reject *reject, void *cli, GError **error);
/*
 * Rejects a bad record for a cause that the user must act on. Unlike cli_reject(), it prints the
 * first few causes even if the records are saved to the --rejects file.
 */
bool cli_reject_and_report(const Reject *reject, void *cli, GError **error);

/* A RecordFn that prints a record in the chosen output format. */
bool cli_emit(Record *record, void *cli, GError **error);
/* Prints the first `limit` records of an array. */
bool cli_emit_all(Cli *cli, const GPtrArray *records, size_t limit, GError **error);
bool cli_print(Cli *cli, const char *text, size_t size, GError **error);
/* Prints untrusted text. On a terminal, control characters are replaced first. */
bool cli_print_plain(Cli *cli, const char *text, size_t size, GError **error);
/* Prints a bare number, or a record with a "count" field if --format or --fields was given. */
bool cli_print_count(Cli *cli, size_t count, GError **error);
bool cli_printf(Cli *cli, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Replaces the command's default table columns. Call it before anything is printed. */
void cli_set_columns(Cli *cli, const char *columns);
/* Returns true if stdout is a terminal and cli_has_style() is false. */
bool cli_is_for_person(const Cli *cli);
/* Returns true if a list is printed as a table with the command's default columns. */
bool cli_is_table(const Cli *cli);
/*
 * Returns true if stderr or stdout is a terminal, so that a person is likely to see advisory
 * messages.
 */
bool cli_stderr_is_terminal(const Cli *cli);
/* Returns true if whole records are written as NDJSON to a file or a pipe. */
bool cli_is_for_program(const Cli *cli);
/* Returns true if --format, --fields or --all-fields was given. */
bool cli_has_style(const Cli *cli);

/* Prints "program: message" on stderr. */
void cli_say(Cli *cli, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Prints one message as cli_say() does. It serves as a callback whose data is the Cli. */
void cli_say_line(const char *message, void *cli);
/*
 * Prints a message on stderr only if stderr or stdout is a terminal, because advice for newcomers
 * would clutter a log.
 */
void cli_remark(Cli *cli, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Prints an error and sets the exit status from it, without ending the run. */
void cli_report(Cli *cli, const GError *error);
void cli_complain(Cli *cli, int status, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Adds to the count of processed records, which a long run shows if stderr is a terminal. */
void cli_progress(Cli *cli, size_t records);

static inline const char *plural(size_t count)
{
	return count == 1 ? "" : "s";
}
