/*
 * The checkpoint holds the lists that the index is cut by. While a run writes, it also holds the
 * changed words as a third list, of those in doubt. No later run has that list, so they count as
 * changed until one ends, even if their change is undone after half the documents were written.
 */
#include "gaoku/reindex_foreign.h"
#include "gaoku/spotter.h"
#include "gaoku/word_changes.h"

struct ForeignJob {
	Store *store;
	Foreign *foreign;
	Rewrite *rewrite;
	GStrv paths;
	Record *note; /* tells whose checkpoint it is */
	char *name;   /* the checkpoint's id */
	Spotter *spotter;
};

static char *join_distinct(char *const *fields)
{
	g_autoptr(GList) sorted = NULL;
	GString *joined = g_string_new(NULL);

	for (; *fields; fields++)
		if (!g_list_find_custom(sorted, *fields, (GCompareFunc)strcmp))
			sorted = g_list_insert_sorted(sorted, *fields, (GCompareFunc)strcmp);
	for (const GList *field = sorted; field; field = field->next)
		g_string_append(g_string_append(joined, field->prev ? "," : ""), field->data);
	return g_string_free(joined, false);
}

static char *checkpoint_name(const Record *note)
{
	g_autoptr(GString) json = g_string_new(NULL);

	record_append(json, note);

	g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, json->str, -1);

	return g_strdup_printf("foreign:%.16s", digest);
}

ForeignJob *foreign_job_new(Store *store, Foreign *foreign, Rewrite *rewrite, char *const *fields,
			    GError **error)
{
	g_autofree char *cluster = foreign_identity(foreign, error);
	GStrv paths = cluster ? foreign_inspect(foreign, rewrite->index, fields, error) : NULL;

	if (!paths)
		return NULL;

	ForeignJob *job = g_new(ForeignJob, 1);

	*job = (ForeignJob){ store, foreign, rewrite, paths, .note = record_new() };
	record_set_text(job->note, "cluster", cluster);
	record_set_text(job->note, "index", rewrite->index);
	record_take_text(job->note, "fields", join_distinct(fields));
	job->name = checkpoint_name(job->note);
	return job;
}

void foreign_job_free(ForeignJob *job)
{
	g_clear_pointer(&job->spotter, spotter_free);
	g_strfreev(job->paths);
	record_unref(job->note);
	g_free(job->name);
	g_free(job);
}

static WordChanges *open_changes(const ForeignJob *job, const char *white, const char *stop,
				 const char *doubtful, GError **error)
{
	return word_changes_open_lists(job->store, job->name,
				       (const char *[]){ white, stop, doubtful, NULL }, error);
}

static bool note_doubts(const ForeignJob *job, const char *white, const char *stop, GStrv words,
			GError **error)
{
	g_autofree char *doubtful = g_strjoinv("\n", words);
	g_autoptr(WordChanges) changes = open_changes(job, white, stop, doubtful, error);

	return changes && word_changes_commit(changes, job->note, error);
}

/* With no spotter the last run's words are lost, and any document may hold one. */
static bool is_wanted(Json source, void *data)
{
	const ForeignJob *job = data;

	for (char **path = job->paths; job->spotter && *path; path++)
		if (spotter_finds(job->spotter, source, *path))
			return true;
	return !job->spotter;
}

bool foreign_job_run(ForeignJob *job, const char *white, const char *stop, size_t *changed,
		     GError **error)
{
	Rewrite *rewrite = job->rewrite;
	g_autoptr(WordChanges) changes = open_changes(job, white, stop, NULL, error);
	g_auto(GStrv) words = NULL;

	if (!changes || !word_changes_list(changes, &words, error))
		return false;
	*changed = words ? g_strv_length(words) : 0;
	if (words && !*words)
		return true;
	if (words && !(job->spotter = spotter_new(words, error)))
		return false;
	if (words && !rewrite->dry_run) {
		g_clear_pointer(&changes, word_changes_free);
		if (!note_doubts(job, white, stop, words, error) ||
		    !(changes = open_changes(job, white, stop, NULL, error)))
			return false;
	}
	return foreign_rewrite(job->foreign, rewrite, is_wanted, job, error) &&
	       (rewrite->dry_run || rewrite->refused ||
		word_changes_commit(changes, job->note, error));
}
