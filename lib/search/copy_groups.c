/*
 * Groups copies by locality-sensitive hashing. The hits are taken from the earliest on, and each
 * either joins an earlier original of which it is a copy, or becomes an original. Originals are
 * kept in one hash table for each band of their fingerprints. A hit is compared with a fixed number
 * of those that share a band with it, so the cost grows linearly whatever the texts are.
 */
#include "copy_groups.h"
#include "copy_text.h"
#include "gaoku/core/compare.h"
#include "gaoku/core/files.h"
#include "gaoku/search/search.h"

enum {
	/* The bands are the whole text's hash, the opening's hash, and each pair of MinHashes. */
	BANDS = 2 + MIN_HASHES / 2,
	/* A hit's fingerprint is compared with this many of the latest originals in each bucket. */
	MAX_ORIGINALS_PER_BUCKET = 24,
	/* Its text is then compared with this many of the most alike. */
	MAX_CANDIDATES = 3,
	MIN_EQUAL_HASHES = MIN_HASHES / 4,
};

typedef struct Hit {
	Fingerprint print;
	Time time;
	const char *id;
	/* The temporary file has the title, a NUL and the body at this offset, then the record. */
	off_t offset;
	uint32_t text_size, record_size;
	float score;
	bool is_emitted;
	/* An original's `original` is itself. Its `next_copy` starts the list of its copies. */
	struct Hit *original, *next_copy;
} Hit;

struct CopyGroups {
	const Selection *selection;
	GArray *hits;
	GStringChunk *ids;
	FILE *spool;
	off_t spooled;
};

CopyGroups *copy_groups_new(const Selection *selection, GError **error)
{
	FILE *spool = spool_new(error);

	if (!spool)
		return NULL;

	CopyGroups *groups = g_new(CopyGroups, 1);

	*groups = (CopyGroups){ selection, g_array_new(false, false, sizeof(Hit)),
				g_string_chunk_new(1 << 16), .spool = spool };
	return groups;
}

void copy_groups_free(CopyGroups *groups)
{
	g_array_unref(groups->hits);
	g_string_chunk_free(groups->ids);
	fclose(groups->spool);
	g_free(groups);
}

/* Returns a new record with the fields of a hit that the selection wants. */
static Record *wanted_part(Record *hit, const char *only_field)
{
	if (!only_field)
		return record_ref(hit);

	Record *part = record_new();

	record_copy_field(part, hit, "id");
	record_copy_field(part, hit, only_field);
	return part;
}

bool copy_groups_add(Record *record, void *data, GError **error)
{
	CopyGroups *groups = data;
	g_autofree char *body = copy_body_of(record);
	g_autofree char *title = match_key(record_text_or_empty(record, "title"));
	g_autoptr(Record) part = wanted_part(record, groups->selection->only_field);
	g_autoptr(GString) json = record_json(part);
	const char *id = g_string_chunk_insert(groups->ids, record_text_or_empty(record, "id"));
	Time time = record_time(record, store_time_field(groups->selection->collection));
	Hit hit = {
		.print = copy_fingerprint((CopyText){ body, title, time }, id),
		.time = time,
		.id = id,
		.offset = groups->spooled,
		.text_size = strlen(title) + 1 + strlen(body),
		.record_size = json->len,
		.score = g_ascii_strtod(record_text_or_empty(record, SCORE_FIELD), NULL),
	};

	g_array_append_val(groups->hits, hit);
	groups->spooled += hit.text_size + json->len;
	return spool_write(groups->spool, title, strlen(title) + 1, error) &&
	       spool_write(groups->spool, body, strlen(body), error) &&
	       spool_write(groups->spool, json->str, json->len, error);
}

/* Returns some bytes of the temporary file as a new string. */
static char *read_spooled(const CopyGroups *groups, off_t offset, size_t size, GError **error)
{
	g_autofree char *bytes = g_malloc(size + 1);

	if (pread(fileno(groups->spool), bytes, size, offset) != (ssize_t)size) {
		fail_errno(error, EX_IOERR, "could not read a temporary file");
		return NULL;
	}
	bytes[size] = '\0';
	return g_steal_pointer(&bytes);
}

/* Chained hash tables of the originals. A link is a position in `hits` plus 1, or 0 for none. */
typedef struct {
	Hit **hits; /* All the hits, from the earliest on. */
	size_t count;
	uint32_t (*buckets)[BANDS], (*links)[BANDS];
} Originals;

static int band_count(const Hit *hit)
{
	return hit->print.is_short ? 1 : BANDS;
}

static uint32_t band_key(const Hit *hit, int band)
{
	const uint16_t *hashes = hit->print.min_hashes;

	if (band < 2)
		return band ? hit->print.opening : hit->print.whole;
	return (uint32_t)hashes[2 * band - 4] << 16 | hashes[2 * band - 3];
}

static uint32_t *bucket_of(const Originals *originals, const Hit *hit, int band)
{
	return &originals->buckets[band_key(hit, band) % originals->count][band];
}

/* Returns how likely two hits are to be copies. A result under MIN_EQUAL_HASHES rules that out. */
static int likeness(const Fingerprint *a, const Fingerprint *b)
{
	int equal = a->opening == b->opening ? MIN_HASHES : 0;

	if (a->whole == b->whole)
		return INT_MAX;
	if (a->is_short || b->is_short)
		return 0;
	for (int i = 0; i < MIN_HASHES; i++)
		equal += a->min_hashes[i] == b->min_hashes[i];
	return equal;
}

typedef struct {
	Hit *hit;
	int likeness;
} Candidate;

/* Inserts a candidate among the MAX_CANDIDATES best, which are in order. */
static void offer(Candidate *best, Candidate offered)
{
	for (int i = 0; i < MAX_CANDIDATES && best[i].hit != offered.hit; i++) {
		if (offered.likeness <= best[i].likeness)
			continue;
		memmove(best + i + 1, best + i, (MAX_CANDIDATES - i - 1) * sizeof(Candidate));
		best[i] = offered;
		return;
	}
}

static void find_candidates(const Originals *originals, const Hit *hit, Candidate *best)
{
	for (int band = 0; band < band_count(hit); band++) {
		uint32_t link = *bucket_of(originals, hit, band);

		for (int seen = 0; link && seen < MAX_ORIGINALS_PER_BUCKET; seen++) {
			Hit *other = originals->hits[link - 1];

			offer(best, (Candidate){ other, likeness(&hit->print, &other->print) });
			link = originals->links[link - 1][band];
		}
	}
}

static CopyText text_of(const Hit *hit, const char *spooled)
{
	return (CopyText){ spooled + strlen(spooled) + 1, spooled, hit->time };
}

/* Sets a hit's original to the one of which it is a copy, or else to the hit itself. */
static bool find_original(const CopyGroups *groups, const Originals *originals,
			  const Tagger *tagger, Hit *hit, GError **error)
{
	Candidate best[MAX_CANDIDATES] = { 0 };

	find_candidates(originals, hit, best);
	hit->original = best->likeness == INT_MAX ? best->hit : hit;
	for (int i = 0; hit->original == hit && i < MAX_CANDIDATES; i++) {
		Hit *other = best[i].hit;

		if (best[i].likeness < MIN_EQUAL_HASHES)
			break;

		g_autofree char *ours = read_spooled(groups, hit->offset, hit->text_size, error);
		g_autofree char *theirs =
			ours ? read_spooled(groups, other->offset, other->text_size, error) : NULL;

		if (!theirs)
			return false;
		if (copy_texts_match(tagger, text_of(other, theirs), text_of(hit, ours)))
			hit->original = other;
	}
	return true;
}

static void add_original(Originals *originals, size_t position)
{
	const Hit *hit = originals->hits[position];

	for (int band = 0; band < band_count(hit); band++) {
		uint32_t *bucket = bucket_of(originals, hit, band);

		originals->links[position][band] = *bucket;
		*bucket = position + 1;
	}
}

/* Undated hits come last, since a copy that is known to be early is the better original. */
static int earlier_first(const void *a, const void *b)
{
	const Hit *left = *(Hit *const *)a, *right = *(Hit *const *)b;

	return COMPARE(left->time == TIME_NONE, right->time == TIME_NONE)
		       ?: COMPARE(left->time, right->time) ?: strcmp(left->id, right->id);
}

/* Puts each copy on its original's list, which ends up in the order of time. */
static void list_copies(const Originals *originals)
{
	for (size_t i = originals->count; i-- > 0;) {
		Hit *hit = originals->hits[i];

		if (hit->original == hit)
			continue;
		hit->next_copy = hit->original->next_copy;
		hit->original->next_copy = hit;
	}
}

bool copy_groups_form(CopyGroups *groups, const Tagger *tagger, size_t *count, GError **error)
{
	size_t hits = groups->hits->len;
	g_autoptr(GPtrArray) by_time = g_ptr_array_sized_new(hits);
	g_autofree void *buckets = g_malloc0_n(hits, sizeof(uint32_t[BANDS]));
	g_autofree void *links = g_malloc0_n(hits, sizeof(uint32_t[BANDS]));

	*count = 0;
	if (!spool_rewind(groups->spool, error))
		return false;
	EACH(Hit, hit, groups->hits)
		g_ptr_array_add(by_time, hit);
	g_ptr_array_sort(by_time, earlier_first);

	Originals originals = { (Hit **)by_time->pdata, hits, buckets, links };

	for (size_t i = 0; i < hits; i++) {
		Hit *hit = originals.hits[i];

		if (!find_original(groups, &originals, tagger, hit, error))
			return false;
		if (hit->original != hit)
			continue;
		add_original(&originals, i);
		++*count;
	}
	list_copies(&originals);
	return true;
}

/* Returns an original's record with the ids of its copies. */
static Record *read_original(const CopyGroups *groups, const Hit *hit, GError **error)
{
	g_autofree char *json =
		read_spooled(groups, hit->offset + hit->text_size, hit->record_size, error);
	Record *record = json ? record_from_json((Json){ json, hit->record_size }, error) : NULL;
	g_autoptr(GPtrArray) ids = g_ptr_array_new();

	for (const Hit *copy = hit->next_copy; copy; copy = copy->next_copy)
		g_ptr_array_add(ids, (char *)copy->id);
	if (record)
		record_set_texts(record, COPIES_FIELD, (const char *const *)ids->pdata, ids->len);
	return record;
}

bool copy_groups_each(CopyGroups *groups, RecordFn callback, void *data, GError **error)
{
	bool is_ranked = groups->selection->order == ORDER_RELEVANCE;
	size_t left = groups->selection->limit ?: SIZE_MAX;

	EACH(Hit, hit, groups->hits) {
		if (hit->original->is_emitted || (!is_ranked && hit->original != hit))
			continue;
		hit->original->is_emitted = true;

		g_autoptr(Record) record = read_original(groups, hit->original, error);

		if (!record)
			return false;
		if (is_ranked && groups->selection->with_scores)
			record_set_score(record, hit->score);
		if (!callback(record, data, error))
			return false;
		if (!--left)
			break;
	}
	return true;
}
