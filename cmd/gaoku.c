/* gaoku: lists the programs by purpose, opens their manuals, and runs them. */
#include "gaoku/core/config.h"

#include <glob.h>
#include <stdio.h>
#include <unistd.h>

/* A row without a name is the heading of the programs that follow it. */
static const struct {
	const char *name, *purpose;
} programs[] = {
	{ NULL, "Load and keep articles" },
	{ "ingest", "Turn files and MySQL rows into articles" },
	{ "segment", "Add their words, and the names of people, places and organisations" },
	{ "store", "Keep, take down, undo, dump and restore them" },
	{ "mediascan", "Find the text in their videos" },
	{ NULL, "Find and organise them" },
	{ "search", "Find and count articles" },
	{ "events", "Suggest and edit events" },
	{ "archive", "File articles under events" },
	{ "stories", "Follow stories over days and months" },
	{ "cart", "Keep your own selection of articles" },
	{ NULL, "Analyse them" },
	{ "briefing", "Tell a period's news by its stories and events" },
	{ "hotwords", "List frequent, distinctive, rising and new words" },
	{ "pedia", "Add encyclopedia notes" },
	{ "graphgen", "Write the knowledge graph" },
	{ "graphwalk", "Publish, query and draw that graph" },
	{ "report", "Make a web page of the other programs' output" },
	{ NULL, "Teach gaoku words" },
	{ "wordlib", "Keep the white, black and stop lists" },
	{ "reindex", "Apply those lists to stored articles, and rebuild indexes" },
	{ "ik-dict-server", "Serve those lists to the IK analyzer" },
	{ NULL, "Run the other systems" },
	{ "docflow", "Run a chain of operators over many documents" },
	{ "faq", "Build and serve indexes of questions and answers" },
	{ "crawl-load", "Load tenants' daily crawls" },
	{ "reputation", "Show how the tenants' brands are doing" },
	{ NULL, "Operate the archive" },
	{ "accounts", "Keep accounts, and let them in over SSH" },
	{ "jobctl", "Run a job under a lock, and report its failures" },
	{ "gaoku-config", "Check the settings" },
	{ "gaoku-legacy", "Read an older archive, to migrate it" },
};

static bool print_programs(GError **error)
{
	puts("Usage: gaoku PROGRAM [ARGUMENT...]\n"
	     "  or:  gaoku help [PROGRAM]\n"
	     "A Chinese news archive. Each program also runs under its own name.");
	for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
		if (programs[i].name)
			printf("  %-16s%s\n", programs[i].name, programs[i].purpose);
		else
			printf("\n%s:\n", programs[i].purpose);
	}
	puts("\n\"gaoku help\" opens the tour, and \"gaoku help search\" a program's manual.");
	return fflush(stdout) == 0 || fail_errno(error, EX_IOERR, "could not write the output");
}

/* Replaces this process with man(1). "pipelines" also finds the page gaoku-pipelines. */
static bool open_manual(const char *topic, GError **error)
{
	g_autofree char *folder = config_share_file("../man");
	g_autofree char *pattern = g_strdup_printf("man?/{,gaoku-,gaoku.}%s{.[157],}{,.gz}", topic);
	bool is_plain_name = !topic[strspn(topic, G_CSET_a_2_z G_CSET_DIGITS "-.")];
	glob_t pages;

	if (chdir(folder) != 0)
		return fail_errno(error, EX_OSFILE, "could not open the manuals in \"%s\"", folder);
	if (!is_plain_name || glob(pattern, GLOB_BRACE, NULL, &pages) != 0) {
		error_set(error, EX_USAGE, "there is no manual for \"%s\"", topic);
		return fail_hint(error, "run gaoku alone for the list of programs");
	}
	execlp("man", "man", "--local-file", pages.gl_pathv[0], NULL);
	error_set_errno(error, EX_UNAVAILABLE, "could not run man");
	globfree(&pages);
	return fail_hint(error, "install man-db, or give the program --help");
}

/* Replaces this process with the program that lies beside it. "config" also finds gaoku-config. */
static bool run_program(char **words, GError **error)
{
	g_autofree char *prefixed = g_strconcat("gaoku-", words[0], NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
		const char *name = programs[i].name;

		if (g_strcmp0(name, words[0]) != 0 && g_strcmp0(name, prefixed) != 0)
			continue;

		g_autofree char *path = config_program_file(name);

		words[0] = (char *)name;
		execv(path, words);
		return fail_errno(error, EX_OSFILE, "could not run \"%s\"", path);
	}
	error_set(error, EX_USAGE, "\"%s\" is not one of gaoku's programs", words[0]);
	return fail_hint(error, "run gaoku alone for the list of programs");
}

static bool run(char **words, GError **error)
{
	if (!words[0] || g_strv_contains((const char *[]){ "--help", "-h", "-?", NULL }, words[0]))
		return print_programs(error);
	if (g_strv_contains((const char *[]){ "--version", "-V", NULL }, words[0]))
		return puts("gaoku " GAOKU_VERSION) != EOF;
	if (strcmp(words[0], "help") == 0)
		return open_manual(words[1] ?: "gaoku.7", error);
	return run_program(words, error);
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
	g_autoptr(GError) error = NULL;

	if (run(argv + 1, &error))
		return 0;
	fprintf(stderr, "gaoku: %s\n", error ? error->message : "could not write the output");
	return error ? error_status(error) : EX_IOERR;
}
