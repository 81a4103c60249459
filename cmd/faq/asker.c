#include "asker.h"
#include "gaoku/faq_releases.h"
#include "gaoku/text.h"

enum { BATCH = 256 };

static const char *app;
static FaqAsking wanted = { .top = FAQ_USUAL_TOP };

const char *const question_aliases[] = { "query", "q", "问题", "用户问题", "问句", "提问", NULL };

static bool flag_top(const char *arg, void *target, GError **error)
{
	size_t *top = target;

	return flag_count(arg, top, error) &&
	       ((*top && *top <= FAQ_MOST_TOP) ||
		fail(error, EX_USAGE, "it must be from 1 to %d", FAQ_MOST_TOP));
}

static bool flag_kinds(const char *arg, void *target, GError **error)
{
	g_auto(GStrv) names = g_strsplit(arg, ",", -1);

	for (char **name = names; *name; name++) {
		int kind;

		if (!text_choose(faq_kind_names, g_strstrip(*name), &kind, error))
			return false;
		*(unsigned *)target |= 1u << kind;
	}
	return true;
}

const Flag asker_flags[] = {
	{ "app", 'a', "APP", flag_text, &app, "The product to ask" },
	{ "top", 'n', "N", flag_top, &wanted.top, "Take at most N matches (default: 5)" },
	{ "only", 0, "INDEX,...", flag_kinds, &wanted.only,
	  "Ask only these indexes: exact, keyword or semantic" },
	{ 0 },
};

struct Asker {
	Store *store;
	FaqIndex *index;
	FaqAsking asking;
	GPtrArray *waiting;
	RecordFn answered;
	void *data;
};

static bool open_embedder(Asker *asker, bool cache, GError **error)
{
	if (!faq_index_model(asker->index) || !embedder_is_configured() ||
	    (wanted.only && !(wanted.only & 1u << FAQ_SEMANTIC)))
		return true;
	asker->asking.embedder = embedder_new(cache ? asker->store : NULL, error);
	return asker->asking.embedder;
}

Asker *asker_new(bool cache, RecordFn answered, void *data, GError **error)
{
	g_autoptr(Asker) asker = g_new(Asker, 1);

	*asker = (Asker){ NULL, NULL, wanted, record_array_new(), answered, data };
	asker->store = faq_check_app(app, error) ? store_open(error) : NULL;
	asker->index = asker->store ? faq_open_live(asker->store, app, error) : NULL;
	/* Asking nothing shows a wrong setting before any input is read. */
	if (!asker->index || !open_embedder(asker, cache, error) || !asker_flush(asker, error))
		return NULL;
	return g_steal_pointer(&asker);
}

void asker_free(Asker *asker)
{
	g_ptr_array_unref(asker->waiting);
	g_clear_pointer(&asker->asking.embedder, embedder_free);
	g_clear_pointer(&asker->index, faq_index_unref);
	g_clear_pointer(&asker->store, store_free);
	g_free(asker);
}

bool asker_add(Record *record, void *data, GError **error)
{
	Asker *asker = data;

	if (!faq_check_question(record, error))
		return false;
	g_ptr_array_add(asker->waiting, record_ref(record));
	return (asker->asking.embedder && asker->waiting->len < BATCH) || asker_flush(asker, error);
}

bool asker_flush(Asker *asker, GError **error)
{
	g_autoptr(GPtrArray) batch = asker->waiting;

	asker->waiting = record_array_new();
	if (!faq_index_ask(asker->index, &asker->asking, (Record **)batch->pdata, batch->len,
			   error))
		return false;
	for (size_t i = 0; i < batch->len; i++)
		if (!asker->answered(batch->pdata[i], asker->data, error))
			return false;
	return true;
}
