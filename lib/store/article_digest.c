/*
 * This file makes and compares digests; see article_digest.h. A digest is a list of little-endian
 * 64-bit entries. Each has 16 bits of the hash of a field's name, and 48 of the hash of its JSON.
 */
#include "gaoku/store/article_digest.h"
#include "gaoku/core/text.h"
#include "gaoku/nlp/article_names.h"
#include "gaoku/store/articles.h"
#include "gaoku/store/corrections.h"
#include "gaoku/store/id_collisions.h"
#include "gaoku/store/stored_words.h"

#define NAME_MASK UINT64_C(0xffff)
#define WHOLE_MASK UINT64_MAX

enum { MAX_DIGEST_FIELDS = 100 };

/* Returns true for a field whose value in an incoming record has no effect on the stored one. */
static bool is_ignored(const char *name)
{
	static const char *const names[] = {
		"id",	      "titleNLP",   "contentNLP",    CORRECTED_NAMES,
		"createTime", "updateTime", LOAD_OVERWRITES, NULL
	};

	for (const char *const *ignored = names; *ignored; ignored++)
		if (**ignored == *name && strcmp(*ignored, name) == 0)
			return true;
	return false;
}

static uint64_t hash_json(Json value, uint64_t seed)
{
	return text_hash(value.bytes, value.size, seed);
}

static uint64_t entry_of(const char *name, Json value)
{
	uint64_t name_hash = text_hash(name, strlen(name), 0), hash;

	/* A source row with the same values leaves the stored stamp alone, whatever its version. */
	if (strcmp(name, SOURCE_STAMP) == 0 && json_member(value, "source").size)
		hash = hash_json(json_member(value, "digest"),
				 hash_json(json_member(value, "source"), name_hash));
	else
		hash = hash_json(value, name_hash);
	return (hash & ~NAME_MASK) | (name_hash & NAME_MASK);
}

void article_digest_append(GString *out, const Record *article)
{
	bool has_defaults = record_text(article, "status") && record_text(article, "archiveStatus");

	if (!has_defaults || !article_has_words(article) ||
	    record_get(article, CORRECTED_FIELDS).bytes ||
	    record_field_count(article) > MAX_DIGEST_FIELDS)
		return;
	for (size_t i = 0; i < record_field_count(article); i++) {
		const char *name = record_name_at(article, i);

		if (is_ignored(name))
			continue;

		uint64_t entry = GUINT64_TO_LE(entry_of(name, record_value_at(article, i)));

		g_string_append_len(out, (const char *)&entry, sizeof(entry));
	}
}

/* Returns true if a digest has an entry that equals `wanted` in the bits of `mask`. */
static bool has_entry(Json digest, uint64_t wanted, uint64_t mask)
{
	uint64_t entry;

	for (size_t at = 0; at + sizeof(entry) <= digest.size; at += sizeof(entry)) {
		memcpy(&entry, digest.bytes + at, sizeof(entry));
		if (!((GUINT64_FROM_LE(entry) ^ wanted) & mask))
			return true;
	}
	return false;
}

static bool covers_field(Json digest, const char *name, Json value)
{
	uint64_t entry = entry_of(name, value);

	/* A null in one of gaoku's own fields asks to remove that field. */
	if (!json_is_set(value) && article_has_field(name))
		return !has_entry(digest, entry, NAME_MASK);
	if (has_entry(digest, entry, WHOLE_MASK))
		return true;
	/* An article is not written only to add its origin. */
	return strcmp(name, LOAD_ORIGIN) == 0 && json_type(value) == JSON_STRING &&
	       !has_entry(digest, entry, NAME_MASK);
}

bool article_digest_covers(GBytes *digest, const Record *given)
{
	Json entries = { 0 };

	if (digest)
		entries.bytes = g_bytes_get_data(digest, &entries.size);
	for (size_t i = 0; entries.size && i < record_field_count(given); i++) {
		const char *name = record_name_at(given, i);

		if (!is_ignored(name) && !covers_field(entries, name, record_value_at(given, i)))
			return false;
	}
	return entries.size;
}
