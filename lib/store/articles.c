/* This file holds the rules for validating and merging an article, whichever program writes it. */
#include "gaoku/store/articles.h"
#include "gaoku/core/text.h"
#include "gaoku/nlp/annotator.h"
#include "gaoku/nlp/article_names.h"
#include "gaoku/store/corrections.h"
#include "gaoku/store/stored_words.h"
#include "gaoku/store/tombstones.h"

const char *const status_names[] = { "ENABLE", "DISABLE", "DELETE", NULL };

const char *const filing_fields[] = { "relationEvent", "archiveStatus", "archiveReason",
				      "refusedEvents", NULL };

bool record_is_enabled(const Record *record)
{
	return !json_is_set(record_get(record, "status")) || record_is(record, "status", "ENABLE");
}

bool article_has_text(const Record *article)
{
	return record_get(article, "title").bytes || record_get(article, "content").bytes;
}

bool article_require_text(const Record *article, GError **error)
{
	if (article_has_text(article) || record_get(article, "_version").bytes)
		return true;
	error_set(error, EX_DATAERR, "the record has neither \"title\" nor \"content\"");
	return fail_hint(error, "ingest makes articles of records with other fields");
}

bool article_field_is_derived(const char *name)
{
	static const char *const fields[] = {
		"titleNLP",	 "contentNLP", "entities",	 "entityStamp",
		CORRECTED_NAMES, "pedia",      "archiveReason",	 "mediaText",
		"vcaFace",	 "vcrFace",    "vcaRaw",	 "vcrRaw",
		SOURCE_STAMP,	 LOAD_ORIGIN,  CORRECTED_FIELDS, NULL,
	};

	return g_strv_contains(fields, name);
}

bool article_has_field(const char *name)
{
	static const char *const fields[] = {
		"title",	"content",	"publishTime", "subTitle",
		"repairTitle",	"materialType", "source",      "materialAdditionalType",
		"systemSource", "url",		"videoUrl",    "audioUrl",
		"status",	"statusHeld",	NULL,
	};

	return g_strv_contains(fields, name) || g_strv_contains(filing_fields, name) ||
	       article_field_is_derived(name);
}

static bool normalise_choice(Record *article, const char *field, const char *const *names,
			     GError **error)
{
	g_autofree char *given = json_text(record_get(article, field));
	int index;

	if (!given)
		return true;
	if (!text_choose(names, given, &index, error))
		return fail_prefix(error, "could not read field \"%s\": ", field);
	record_set_text(article, field, names[index]);
	return true;
}

bool article_normalise(Record *article, GError **error)
{
	static const char *const filers[] = { "NONE", "AI", "PERSON", NULL };
	g_autofree char *event = article_event_id(article);

	if (json_is_set(record_get(article, "relationEvent")) && !event)
		return fail(error, EX_DATAERR, "the field \"relationEvent\" has no eventId");
	if (!article_check_text(article, error))
		return false;
	if (!record_check_text(article, "subTitle", error) ||
	    !record_check_text(article, "materialType", error))
		return false;
	return record_normalise_time(article, "publishTime", error) &&
	       normalise_choice(article, "status", status_names, error) &&
	       normalise_choice(article, "archiveStatus", filers, error);
}

void article_prepare(Record *article)
{
	bool clears_entities = json_type(record_get(article, "entities")) == JSON_NULL;

	article_copy_words(article, NULL);
	if (!entities_fit_text(article))
		entities_remove(article);
	if (clears_entities)
		record_set(article, "entities", JSON("null"));
}

/*
 * Returns true if an incoming record was earlier read from the store. Only such a record may
 * overwrite what an editor has done.
 */
static bool was_read_from_store(const Record *given)
{
	return json_is_set(record_get(given, "_version"));
}

static bool is_filing_overruled(const Record *next, const Record *stored, const Record *given)
{
	g_autofree char *proposed = article_event_id(next);
	bool refused = proposed && article_refuses(next, proposed);

	if (was_read_from_store(given))
		return refused && !record_is(given, "archiveStatus", "PERSON");
	return refused || record_is(stored, "archiveStatus", "PERSON");
}

/* Makes archiveStatus and archiveReason agree with the article's filing. */
static void update_archive_status(Record *next, const Record *stored, const Record *given)
{
	g_autofree char *event = article_event_id(next);
	g_autofree char *old_event = article_event_id(stored);
	bool moved = g_strcmp0(event, old_event) != 0;
	bool says_none = record_is(given, "archiveStatus", "NONE");

	if (!event || (!moved && says_none && was_read_from_store(given))) {
		record_set_text(next, "archiveStatus", "NONE");
		record_remove(next, "relationEvent");
		record_remove(next, "archiveReason");
		return;
	}
	if (moved || (!says_none && record_text(given, "archiveStatus")))
		record_set_text(next, "archiveStatus",
				record_is(given, "archiveStatus", "AI") ? "AI" : "PERSON");
	else
		record_copy_field(next, stored, "archiveStatus");
	if (moved && !record_get(given, "archiveReason").size)
		record_remove(next, "archiveReason");
}

static void merge_filing(Record *next, const Record *stored, const Record *given)
{
	if (!was_read_from_store(given) && json_is_set(record_get(stored, "refusedEvents")))
		record_copy_field(next, stored, "refusedEvents");
	if (!is_filing_overruled(next, stored, given)) {
		update_archive_status(next, stored, given);
		return;
	}
	record_copy_field(next, stored, "relationEvent");
	record_copy_field(next, stored, "archiveStatus");
	record_copy_field(next, stored, "archiveReason");
	if (!stored)
		record_set_text(next, "archiveStatus", "NONE");
}

void record_keep_status(Record *next, const Record *stored)
{
	if (record_is(stored, "statusHeld", "true")) {
		record_copy_field(next, stored, "status");
		record_copy_field(next, stored, "statusHeld");
	}
}

/* Sets the default status and kind on a new article, or where --replace has removed them. */
static void set_defaults(Record *next, const Record *stored, const Record *given)
{
	const char *kind = "materialAdditionalType";

	if (!record_text(next, "status"))
		record_set_text(next, "status", "ENABLE");
	if (!record_get(next, kind).size && !record_get(given, kind).size &&
	    (!stored || record_get(stored, kind).size))
		record_set_text(next, kind, "NORMAL");
}

static bool folds_to(Json spelling, const char *folded)
{
	g_autofree char *text = json_text(spelling), *key = text_fold(text ?: "");

	return strcmp(key, folded) == 0;
}

static bool term_is_at(Json note, Json position, const char *content)
{
	JsonIter it = json_iter(position);
	int64_t start = json_next(&it) ? json_int(it.value, -1) : -1;
	int64_t end = json_next(&it) ? json_int(it.value, -1) : -1;
	Word word = { .text = content };

	if (start < 0 || end <= start || end > INT32_MAX || !word_move(&word, start, end))
		return false;

	g_autoptr(GString) found = g_string_new(NULL);

	text_append_folded(found, word.text, word.size);
	for (it = json_iter(json_member(note, "spellings")); json_next(&it);)
		if (folds_to(it.value, found->str))
			return true;
	return folds_to(json_member(note, "term"), found->str);
}

/* Returns true if every position of every encyclopedia note points at a spelling of its term. */
static bool pedia_fits(const Record *article)
{
	const char *content = record_text_or_empty(article, "content");

	for (JsonIter note = json_iter(record_get(article, "pedia")); json_next(&note);) {
		for (JsonIter it = json_iter(json_member(note.value, "positions")); json_next(&it);)
			if (!term_is_at(note.value, it.value, content))
				return false;
	}
	return true;
}

static void merge_pedia(Record *next, const Record *stored, const Record *given)
{
	bool same_text = record_field_equal(next, stored, "content");

	if ((same_text && record_field_equal(next, stored, "pedia")) ||
	    (record_get(given, "pedia").size && pedia_fits(next)))
		return;
	record_copy_field(next, same_text && record_get(next, "pedia").size ? stored : NULL,
			  "pedia");
}

static bool has_lost_url(const Record *next, const Record *stored, const char *field)
{
	return *record_text_or_empty(stored, field) && !record_field_equal(next, stored, field);
}

/* Removes mediascan's results when the video or audio URL that they came from has changed. */
static void drop_stale_media(Record *next, const Record *stored)
{
	static const char *const fields[] = { "mediaText", "vcaFace", "vcrFace", "vcaRaw",
					      "vcrRaw" };

	if (!has_lost_url(next, stored, "videoUrl") && !has_lost_url(next, stored, "audioUrl"))
		return;
	for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
		if (record_field_equal(next, stored, fields[i]))
			record_remove(next, fields[i]);
}

/*
 * Returns true if `given` is an older version of the source row than the stored article. A record
 * with a `_version` is left to the loader, which reports it as a conflict.
 */
static bool is_older_row(const Record *given, const Record *stored)
{
	return !was_read_from_store(given) &&
	       article_source_stamps_agree(given, stored, "source") &&
	       json_int(article_source_stamp(given, "version"), INT64_MAX) <
		       json_int(article_source_stamp(stored, "version"), 0);
}

static void revert(Record *next, const Record *stored)
{
	while (record_field_count(next))
		record_remove(next, record_name_at(next, 0));
	record_copy_fields(next, stored);
}

static void merge_source_stamp(Record *next, const Record *stored, const Record *given)
{
	if (!stored || !article_source_stamp(given, "source").size)
		return;
	if (article_is_same_row(given, stored))
		record_copy_field(next, stored, SOURCE_STAMP);
	if (article_is_withdrawn(given) && !was_read_from_store(given)) {
		/*
		 * A record that only takes an article down has no text, so the stored article's
		 * entities are kept in place of any that it carries.
		 */
		record_copy_field(next, stored, "entities");
		record_copy_field(next, stored, "entityStamp");
	} else if (article_is_withdrawn(stored) && !article_is_withdrawn(given) &&
		   !record_get(given, "status").size) {
		record_remove(next, "status");
	}
}

bool article_has_same_text(const Record *a, const Record *b)
{
	return record_field_equal(a, b, "title") && record_field_equal(a, b, "content");
}

/* Keeps the stored entities if the given ones are for another text, such as an uncorrected one. */
static void merge_entities(Record *next, const Record *stored, const Record *given)
{
	if (!record_get(given, "entityStamp").size || article_has_same_text(next, given) ||
	    !article_has_same_text(next, stored) || entities_fit_text(next))
		return;
	record_copy_field(next, stored, "entities");
	record_copy_field(next, stored, "entityStamp");
}

void article_apply_rules(Record *next, const Record *stored, const Record *given,
			 const Analyzer *analyzer, bool reuses_words)
{
	if (is_older_row(given, stored)) {
		revert(next, stored);
		return;
	}
	merge_source_stamp(next, stored, given);
	record_keep_status(next, stored);
	set_defaults(next, stored, given);
	corrections_merge(next, stored, given);
	merge_filing(next, stored, given);
	merge_pedia(next, stored, given);
	drop_stale_media(next, stored);
	merge_entities(next, stored, given);
	article_update_words(next, reuses_words ? stored : NULL, given, analyzer);
}

bool article_renew_entities(Record *next, const Record *stored, const Analyzer *analyzer,
			    GError **error)
{
	bool has_lost_entities =
		record_get(stored, "entityStamp").size && !record_get(next, "entityStamp").size;

	return !has_lost_entities || article_has_same_text(next, stored) ||
	       annotate_article(analyzer, next, error);
}

bool article_apply_edit(Record *next, const Record *stored, const Analyzer *analyzer,
			GError **error)
{
	corrections_note(next, stored);
	drop_stale_media(next, stored);
	if (article_has_same_text(next, stored))
		return true;
	if (!record_field_equal(next, stored, "content"))
		record_remove(next, "pedia");
	analyzer_write_words(analyzer, next);
	return article_renew_entities(next, stored, analyzer, error);
}

bool article_words_fit(const Record *article)
{
	g_auto(Words) words = { 0 };

	for (TextField field = 0; field < TEXT_FIELDS; field++)
		if (!words_parse(&words, record_text_or_empty(article, words_field_names[field]),
				 record_text_or_empty(article, text_field_names[field])))
			return false;
	return true;
}

const char *article_problem(const Record *article)
{
	if (!article_words_fit(article))
		return "its words do not spell its text";
	if (record_get(article, "entityStamp").size && !entities_fit_text(article))
		return "its entities are from another text";
	return pedia_fits(article) ? NULL : "an encyclopedia note does not point at its term";
}

void article_set_status(Record *article, Status status)
{
	record_set_text(article, "status", status_names[status]);
	record_set(article, "statusHeld", status == STATUS_ENABLE ? (Json){ 0 } : JSON("true"));
}

void article_decide_status(Record *article, Status status)
{
	if (record_is_tombstone(article)) {
		/* Without statusHeld, a record may be written under the tombstone's id again. */
		if (status == STATUS_ENABLE)
			record_remove(article, "statusHeld");
		return;
	}

	g_autoptr(Record) before = record_copy(article);

	article_set_status(article, status);
	corrections_note(article, before);
}
