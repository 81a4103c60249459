/*
 * Writes the result of matching an article to events: the chosen event and the reason for it, or
 * the events that nearly matched.
 */
#include "gaoku/events/events.h"
#include "scoring.h"

enum { MAX_NEAR_MISSES = 3 };

static void set_fraction(Record *record, const char *name, double value)
{
	char digits[G_ASCII_DTOSTR_BUF_SIZE];

	g_ascii_formatd(digits, sizeof(digits), "%.3g", value);
	record_set(record, name, (Json){ digits, strlen(digits) });
}

static void add_score(Record *record, const CandidateScore *scored)
{
	record_set_text(record, "rule", scored->similarity.rule);
	record_set_text(record, "field", scored->field);
	set_fraction(record, "score", scored->similarity.score);
	if (scored->cosine)
		set_fraction(record, "similarity", scored->cosine);
	record_set_text(record, "conflict", scored->similarity.conflict);
	if (scored->matched && *scored->matched->id)
		record_set_text(record, "articleId", scored->matched->id);
}

static const char *verdict_on(const CandidateScore *scored, const CandidateScore *choice)
{
	if (scored == choice)
		return "filed";
	if (scored->refused)
		return "unlinked";
	if (is_eligible(scored))
		return choice ? "outscored" : "tie";
	return scored->similarity.conflict ? "conflict" : "low";
}

static void describe(Record *record, const CandidateScore *scored, const CandidateScore *choice)
{
	record_set_text(record, "eventId", scored->candidate->id);
	if (!scored->candidate->is_withdrawn)
		record_copy_field(record, scored->candidate->event, "eventName");
	add_score(record, scored);
	record_set_text(record, "verdict", verdict_on(scored, choice));
}

static GString *description(const CandidateScore *scored, const CandidateScore *choice)
{
	g_autoptr(Record) record = record_new();

	describe(record, scored, choice);
	return record_json(record);
}

/*
 * Returns which of an article's title fields was used to assign it to its event, as recorded in its
 * archiveReason field.
 */
static const char *title_field(const Record *reason)
{
	return record_is(reason, "field", "repairTitle") ? "repairTitle" : "title";
}

static bool is_retitled(const Record *article)
{
	g_autoptr(Record) reason = record_member(article, "archiveReason");
	const char *title = record_text(reason, "title");

	return title && record_get(article, title_field(reason)).size &&
	       !record_is(article, title_field(reason), title);
}

/*
 * An automatic event takes no article from another event, since an editor may have renamed, merged
 * or retimed that one with the article in it.
 */
static bool must_stay(const Record *article, const Candidate *chosen)
{
	g_autofree char *present = article_event_id(article);

	return present && strcmp(present, chosen->id) != 0 &&
	       record_is_true(chosen->event, AUTOMATIC) && !is_retitled(article);
}

/*
 * Unlinks an article from its event if its title has changed since it was linked. The fields are
 * set to null, so that `store put` clears the stored values too.
 */
static void unfile_if_retitled(Record *article)
{
	if (!is_retitled(article))
		return;
	record_set_text(article, "archiveStatus", "NONE");
	record_set(article, "relationEvent", JSON("null"));
	record_set(article, "archiveReason", JSON("null"));
}

void scoring_apply(const Scoring *scoring, const CandidateScore *choice)
{
	Record *article = scoring->article;
	const CandidateScore *second = score_at(scoring, 1);

	if (!choice || must_stay(article, choice->candidate)) {
		unfile_if_retitled(article);
		return;
	}

	g_autoptr(Record) reason = record_new();

	add_score(reason, choice);
	record_set_text(reason, "title", record_text(article, title_field(reason)));
	if (strcmp(choice->similarity.rule, "model") == 0)
		record_set_text(reason, "model", embedder_model(scoring->index->settings.embedder));
	record_take_bytes(reason, "runnerUp",
			  second ? description(second, choice) : g_string_new("null"));
	article_file(article, choice->candidate->event, "AI");
	record_take_bytes(article, "archiveReason", record_json(reason));
}

void scoring_explain(const Scoring *scoring, const CandidateScore *choice)
{
	g_autoptr(Record) reason = record_member(scoring->article, "archiveReason") ?: record_new();
	GString *list = g_string_new("[");

	for (size_t i = 0; i < scoring->scores->len; i++) {
		g_autoptr(GString) item = description(score_at(scoring, i), choice);

		g_string_append(json_next_item(list), item->str);
	}
	record_take_bytes(reason, "candidates", g_string_append_c(list, ']'));
	record_take_bytes(scoring->article, "archiveReason", record_json(reason));
}

bool scoring_review(const Scoring *scoring, RecordFn take, void *data, GError **error)
{
	for (size_t i = 0, shown = 0; i < scoring->scores->len; i++) {
		const CandidateScore *scored = score_at(scoring, i);

		if (scored->refused || scored->candidate->is_withdrawn ||
		    scored->similarity.score < MIN_NEAR_MISS_SCORE)
			continue;
		if (shown++ >= MAX_NEAR_MISSES && !is_eligible(scored))
			continue;

		g_autoptr(Record) row = record_new();

		record_copy_field(row, scoring->article, "id");
		record_copy_field(row, scoring->article, "title");
		record_copy_field(row, scoring->article, "publishTime");
		describe(row, scored, NULL);
		if (!take(row, data, error))
			return false;
	}
	return true;
}
