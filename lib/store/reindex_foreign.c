/*
 * The checkpoint holds the lists that were last seen, and the debts that their changes left. Those
 * are noted before any document is written, and cleared by the first run that ends.
 */
#include "gaoku/reindex_foreign.h"
#include "debts.h"

struct ForeignJob {
	Store *store;
	Foreign *foreign;
	Rewrite *rewrite;
	GStrv paths;
	Record *note; /* tells whose checkpoint it is */
	char *name;   /* the checkpoint's id */
	Debts *debts;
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
	g_clear_pointer(&job->debts, debts_free);
	g_strfreev(job->paths);
	record_unref(job->note);
	g_free(job->name);
	g_free(job);
}

static WordChanges *open_changes(const ForeignJob *job, const ForeignWords *words, GError **error)
{
	return word_changes_open_lists(job->store, job->name,
				       (const char *[]){ words->white, words->stop, NULL }, error);
}

static bool note_debts(const ForeignJob *job, const ForeignWords *words, GError **error)
{
	g_autofree char *mark = foreign_mark(job->foreign, job->rewrite->index, error);
	const char *lists[MOST_LISTS + 1] = { words->white, words->stop };
	g_autoptr(Record) note = record_copy(job->note);

	if (!mark)
		return false;
	debts_describe(job->debts, mark, lists, note);

	g_autoptr(WordChanges) changes =
		word_changes_open_lists(job->store, job->name, lists, error);

	return changes && word_changes_commit(changes, note, error);
}

static bool is_wanted(const Sighting *document, void *data)
{
	const ForeignJob *job = data;

	return debts_cover(job->debts, document, job->paths);
}

bool foreign_job_run(ForeignJob *job, const ForeignWords *words, size_t *changed, GError **error)
{
	Rewrite *rewrite = job->rewrite;
	g_autoptr(WordChanges) changes = open_changes(job, words, error);

	if (!changes || !(job->debts = debts_read(changes, words->named, error)))
		return false;
	*changed = job->debts->words;
	if (!job->debts->count)
		return true;
	if (job->debts->grown && !rewrite->dry_run) {
		g_clear_pointer(&changes, word_changes_free);
		if (!note_debts(job, words, error) || !(changes = open_changes(job, words, error)))
			return false;
	}
	rewrite->tell_shards = job->debts->list[0].mark;
	return foreign_rewrite(job->foreign, rewrite, is_wanted, job, error) &&
	       (rewrite->dry_run || rewrite->refused ||
		word_changes_commit(changes, job->note, error));
}

bool foreign_job_assume(ForeignJob *job, const ForeignWords *words, GError **error)
{
	g_autoptr(WordChanges) changes = open_changes(job, words, error);

	return changes && (job->rewrite->dry_run || word_changes_commit(changes, job->note, error));
}
