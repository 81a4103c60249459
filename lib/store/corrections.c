/* This file distinguishes loads from editors' changes, and keeps corrections across loads. */
#include "gaoku/store/corrections.h"
#include "gaoku/core/text.h"
#include "gaoku/store/articles.h"

#include <inttypes.h>

/*
 * Returns true if a field can hold an editor's correction. The link to an event cannot, as it has
 * its own rules, and neither can the fields that gaoku maintains.
 */
static bool can_be_corrected(const char *field)
{
	static const char *const bookkeeping[] = { "id", "statusHeld", SUPERSEDED, NULL };

	return !store_field_is_stamp(field) && !article_field_is_derived(field) &&
	       !g_strv_contains(filing_fields, field) && !g_strv_contains(bookkeeping, field);
}

bool article_came_through_ingest(const Record *article)
{
	return record_get(article, LOAD_ORIGIN).bytes || record_get(article, SOURCE_STAMP).bytes;
}

/* Returns true if a record seems to be a copy of the stored article with its _version removed. */
static bool is_copy_of_stored(const Record *given, const Record *stored)
{
	return record_get(given, "archiveStatus").bytes && record_get(given, "updateTime").bytes &&
	       record_field_equal(given, stored, "createTime");
}

/*
 * Returns true if `given` has a title, a content and every field that `stored` got from its source.
 */
static bool is_whole_article(const Record *given, const Record *stored)
{
	static const char *const defaulted[] = { "status", "materialAdditionalType", NULL };

	if (!record_get(given, "title").bytes || !record_get(given, "content").bytes)
		return false;
	for (size_t i = 0; i < record_field_count(stored); i++) {
		const char *field = record_name_at(stored, i);
		bool is_from_source = can_be_corrected(field) &&
				      !g_strv_contains(defaulted, field) &&
				      !article_is_corrected(stored, field);

		if (is_from_source && !record_get(given, field).bytes)
			return false;
	}
	return true;
}

/* Returns true if a record from a file has only an id and a few fields, as a spreadsheet row does.
 */
static bool is_amendment(const Record *given, const Record *stored)
{
	if (record_get(given, "content").bytes || !record_text(stored, "content"))
		return false;
	return record_text(given, LOAD_ORIGIN) && !record_get(given, "status").bytes &&
	       !record_get(given, PARENT_ID).bytes;
}

WriteKind article_write_kind(const Record *given, const Record *stored)
{
	/* Only a record that was read from the store has a version. */
	if (json_is_set(record_get(given, "_version")))
		return WRITE_EDIT;

	bool is_copy = is_copy_of_stored(given, stored);

	/* Someone read the article as it is now, and dropped the version to force the write. */
	if (is_copy && record_field_equal(given, stored, "updateTime"))
		return WRITE_EDIT;
	if (article_came_through_ingest(given) || record_get(given, SUPERSEDED).bytes) {
		/* An older copy of the stored article has only inherited the marks of ingest. */
		if (is_copy)
			return WRITE_EDIT;
		/*
		 * A row without the content amends the article, unless it is the source's takedown
		 * or its update to a round-up's item, which have no content either.
		 */
		return is_amendment(given, stored) ? WRITE_AMENDMENT : WRITE_LOAD;
	}
	/* This article's source sends it through ingest, so the record is from somewhere else. */
	if (article_came_through_ingest(stored))
		return WRITE_EDIT;
	/* No field tells the origin. A source sends the whole article, and an editor only a part.
	 */
	return is_whole_article(given, stored) ? WRITE_LOAD : WRITE_EDIT;
}

/* Hashes a field's value. A missing field hashes as empty, and a time ignores its zone. */
static char *hash_field(const Record *article, const char *field)
{
	g_autofree char *text = strcmp(field, "publishTime") == 0
					? g_strdup_printf("%" PRId64, record_time(article, field))
					: json_text(record_get(article, field));

	return g_strdup_printf("%016" PRIx64, text_hash(text ?: "", text ? strlen(text) : 0, 0));
}

static bool has_hash(const Record *article, const char *field, Json hash)
{
	g_autofree char *actual = hash_field(article, field);

	return json_is_text(hash, actual);
}

static Json source_hash(const Record *article, const char *field)
{
	return json_member(record_get(article, CORRECTED_FIELDS), field);
}

bool article_is_corrected(const Record *article, const char *field)
{
	return source_hash(article, field).bytes;
}

bool article_was_loaded_with(const Record *stored, const char *field, const Record *loaded)
{
	if (article_is_corrected(stored, field))
		return has_hash(loaded, field, source_hash(stored, field));
	return record_field_equal(stored, loaded, field);
}

static Record *hashes_of(const Record *article)
{
	return record_member(article, CORRECTED_FIELDS) ?: record_new();
}

static void set_hashes(Record *article, const Record *hashes)
{
	if (record_field_count(hashes))
		record_take_bytes(article, CORRECTED_FIELDS, record_json(hashes));
	else
		record_remove(article, CORRECTED_FIELDS);
}

static void note_field(Record *hashes, const char *field, const Record *next, const Record *stored)
{
	if (record_field_equal(next, stored, field) || !can_be_corrected(field))
		return;
	if (!record_get(hashes, field).bytes)
		record_take_text(hashes, field, hash_field(stored, field));
	if (has_hash(next, field, record_get(hashes, field)))
		record_remove(hashes, field);
}

void corrections_note(Record *next, const Record *stored)
{
	g_autoptr(Record) hashes = hashes_of(stored);

	for (size_t i = 0; i < record_field_count(stored); i++)
		note_field(hashes, record_name_at(stored, i), next, stored);
	for (size_t i = 0; i < record_field_count(next); i++)
		if (!record_get(stored, record_name_at(next, i)).bytes)
			note_field(hashes, record_name_at(next, i), next, stored);
	/*
	 * An editor's takedown is not kept as a correction, since the statusHeld flag already
	 * protects it from reloads. Once that flag is cleared, the source decides the status.
	 */
	if (record_is_true(next, "statusHeld") || record_is_true(stored, "statusHeld"))
		record_remove(hashes, "status");
	set_hashes(next, hashes);
}

/*
 * Marks as corrected the text fields that differ from an unchanged source row, since only an editor
 * can have changed them. This finds corrections that are not listed in CORRECTED_FIELDS.
 */
static void note_unlisted(Record *hashes, const Record *next, const Record *stored)
{
	static const char *const fields[] = { "title", "subTitle", "repairTitle", "content",
					      "publishTime" };

	for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
		if (!record_field_equal(next, stored, fields[i]))
			record_take_text(hashes, fields[i], hash_field(next, fields[i]));
}

/* Returns true if a reloaded article tells what value the field now has at its source. */
static bool load_states_field(const char *field, const Record *next, const Record *stored,
			      const Record *given)
{
	bool updates_item =
		record_get(given, PARENT_ID).bytes || record_get(given, SUPERSEDED).bytes;

	if (!record_field_equal(next, stored, field))
		return true;
	/*
	 * An update to a round-up's item that has no content repeats the stored title only to get
	 * through filters. That title does not come from the source.
	 */
	if (updates_item && !record_get(given, "content").bytes && strcmp(field, "title") == 0)
		return false;
	/* A source row that was deleted and has returned is implicitly enabled. */
	if (article_is_withdrawn(stored) && strcmp(field, "status") == 0)
		return true;
	return record_get(given, field).bytes;
}

void corrections_keep(Record *next, const Record *stored, const Record *given)
{
	g_autoptr(Record) hashes = hashes_of(stored);

	if (article_is_same_row(given, stored) && !article_is_withdrawn(given))
		note_unlisted(hashes, next, stored);
	for (size_t i = record_field_count(hashes); i-- > 0;) {
		g_autofree char *field = g_strdup(record_name_at(hashes, i));

		if (!load_states_field(field, next, stored, given))
			continue;
		if (has_hash(next, field, record_value_at(hashes, i)))
			record_copy_field(next, stored, field);
		else
			record_remove(hashes, field);
	}
	set_hashes(next, hashes);
}

void corrections_merge(Record *next, const Record *stored, const Record *given)
{
	if (!stored)
		record_remove(next, CORRECTED_FIELDS);
	else if (article_write_kind(given, stored) == WRITE_LOAD)
		corrections_keep(next, stored, given);
	else
		corrections_note(next, stored);
}
