/* The inverted index of a SQLite store, in which a sample flips a few bits. */
#include "../unit/index_damage.h"
#include "fuzz.h"
#include "gaoku/core/config.h"

enum { MAX_FLIPS = 8 };

static void fuzz(Sample sample)
{
	static DamagedStore subject;

	if (!subject.db) {
		g_assert_true(config_load(NULL));
		subject = damaged_store_new("./damaged.db");
	}
	g_rand_set_seed(subject.model.random, text_hash(sample.bytes, sample.size, 0));
	damage_is_noticed(&subject, (const Flip *)sample.bytes,
			  MIN(sample.size / sizeof(Flip), MAX_FLIPS));
}
