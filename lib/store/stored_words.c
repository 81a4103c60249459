/* This file decides when a stored article must be segmented again; see stored_words.h. */
#include "gaoku/store/stored_words.h"
#include "gaoku/nlp/article_names.h"
#include "gaoku/store/articles.h"

void stored_words_note_library(Record *checkpoint, const Analyzer *analyzer)
{
	record_take_text(checkpoint, "library", lexicon_label(analyzer->lexicon));
}

bool stored_words_are_current(Store *store, const Analyzer *analyzer, bool *are_current,
			      GError **error)
{
	g_autofree char *library = lexicon_label(analyzer->lexicon);
	g_autoptr(Record) checkpoint = NULL;

	if (library && !store_get_one(store, CHECKPOINTS, REINDEX_CHECKPOINT, &checkpoint, error))
		return false;
	*are_current = !library || record_is(checkpoint, "library", library);
	return true;
}

void article_copy_words(Record *article, const Record *from)
{
	for (TextField field = 0; field < TEXT_FIELDS; field++)
		record_copy_field(article, from, words_field_names[field]);
	record_copy_field(article, from, CORRECTED_NAMES);
}

bool article_has_words(const Record *article)
{
	for (TextField field = 0; field < TEXT_FIELDS; field++)
		if (json_is_set(record_get(article, text_field_names[field])) !=
		    json_is_set(record_get(article, words_field_names[field])))
			return false;
	return true;
}

static bool has_same_text_and_entities(const Record *a, const Record *b)
{
	return record_field_equal(a, b, "entityStamp") && article_has_same_text(a, b) &&
	       record_field_equal(a, b, "entities");
}

void article_update_words(Record *next, const Record *stored, const Record *given,
			  const Analyzer *analyzer)
{
	bool is_as_given = has_same_text_and_entities(next, given);

	if (is_as_given && article_has_words(given)) {
		article_copy_words(next, given);
		return;
	}
	if (!is_as_given && !entities_fit_text(next))
		entities_remove(next);
	if (article_has_words(stored) && has_same_text_and_entities(next, stored))
		article_copy_words(next, stored);
	else
		analyzer_write_words(analyzer, next);
}
