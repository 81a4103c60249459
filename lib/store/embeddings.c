/*
 * The cache of vectors. An entry is {id, model, vector, owner}: the id is a hash of the model and
 * the text, and the vector is float32 in Base64, so a cached result equals a fresh one to the bit.
 */
#include "gaoku/embeddings.h"
#include "gaoku/config.h"
#include "gaoku/http.h"
#include "gaoku/text.h"

enum { LONGEST_TEXT = 256, PAGE = 512 };

struct Embedder {
	Store *store;
	EmbeddingService *service;
	char *model;
	const char *owner;
	size_t sent, dimension;
};

bool embedder_is_configured(void)
{
	return config_text("embeddings-url");
}

Embedder *embedder_new(Store *store, GError **error)
{
	Embedder embedder = { store, .service = embedding_service_new(error) };

	if (!embedder.service)
		return NULL;
	embedder.model = g_strdup(config_text("embeddings-model"))
				 ?: http_origin(config_text("embeddings-url"), NULL);
	return g_memdup2(&embedder, sizeof(embedder));
}

void embedder_free(Embedder *embedder)
{
	embedding_service_free(embedder->service);
	g_free(embedder->model);
	g_free(embedder);
}

void embedder_hurry(Embedder *embedder, Time patience)
{
	embedding_service_hurry(embedder->service, patience);
}

void embedder_set_owner(Embedder *embedder, const char *owner)
{
	embedder->owner = owner;
}

const char *embedder_model(const Embedder *embedder)
{
	return embedder->model;
}

size_t embedder_sent(const Embedder *embedder)
{
	return embedder->sent;
}

static char *text_to_send(const char *text)
{
	char *trimmed = text_trimmed(text);

	if (g_utf8_strlen(trimmed, -1) > LONGEST_TEXT)
		*g_utf8_offset_to_pointer(trimmed, LONGEST_TEXT) = '\0';
	return trimmed;
}

static char *id_of(const char *model, const char *sent)
{
	g_autofree char *key = g_strconcat(model, "\n", sent, NULL);

	return g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
}

char *embedding_id(const char *model, const char *text)
{
	g_autofree char *sent = text_to_send(text);

	return id_of(model, sent);
}

typedef struct {
	const char *owner;
	GHashTable *ids;
} Owned;

static bool take_owned(Record *entry, void *data, G_GNUC_UNUSED GError **error)
{
	const Owned *owned = data;

	if (record_is(entry, "owner", owned->owner))
		g_hash_table_add(owned->ids, g_strdup(record_text(entry, "id")));
	return true;
}

GHashTable *embeddings_owned_by(Store *store, const char *owner, GError **error)
{
	g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	const Selection all = { EMBEDDINGS, .order = ORDER_ID, .only_field = "owner" };

	return store_each(store, &all, take_owned, &(Owned){ owner, ids }, error)
		       ? g_steal_pointer(&ids)
		       : NULL;
}

/* Texts as they are sent, each once, with their ids in the cache and their places in the result. */
typedef struct {
	GPtrArray *texts, *ids;
	GArray *places;
} Wanted;

static Wanted wanted_new(void)
{
	return (Wanted){ g_ptr_array_new_with_free_func(g_free),
			 g_ptr_array_new_with_free_func(g_free),
			 g_array_new(false, false, sizeof(size_t)) };
}

static void wanted_clear(Wanted *wanted)
{
	g_ptr_array_unref(wanted->texts);
	g_ptr_array_unref(wanted->ids);
	g_array_unref(wanted->places);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Wanted, wanted_clear)

static void wanted_add(Wanted *wanted, const Embedder *embedder, const char *text, size_t place)
{
	g_ptr_array_add(wanted->texts, g_strdup(text));
	g_ptr_array_add(wanted->ids, id_of(embedder->model, text));
	g_array_append_val(wanted->places, place);
}

static bool place_vector(Embedder *embedder, Vectors *vectors, size_t place, const void *vector,
			 size_t dimension, GError **error)
{
	if (embedder->dimension && dimension != embedder->dimension) {
		error_set(error, EX_CONFIG,
			  "model \"%s\" has given vectors of %zu and of %zu numbers",
			  embedder->model, embedder->dimension, dimension);
		return fail_hint(error,
				 "when the service gets another model, change embeddings-model");
	}
	embedder->dimension = vectors->dimension = dimension;
	vectors->values = vectors->values ?: g_new0(float, vectors->count *dimension);
	memcpy(vectors->values + place * dimension, vector, dimension * sizeof(float));
	return true;
}

static bool take_cached(Embedder *embedder, const Wanted *wanted, Wanted *missing, Vectors *vectors,
			GError **error)
{
	g_autoptr(GPtrArray) entries =
		embedder->store
			? store_get(embedder->store, EMBEDDINGS, (const char **)wanted->ids->pdata,
				    wanted->ids->len, error)
			: NULL;

	if (embedder->store && !entries)
		return false;
	for (size_t i = 0; i < wanted->ids->len; i++) {
		size_t place = g_array_index(wanted->places, size_t, i), size = 0;
		g_autofree guchar *vector = g_base64_decode(
			record_text_or_empty(entries ? entries->pdata[i] : NULL, "vector"), &size);

		if (!size || size % sizeof(float))
			wanted_add(missing, embedder, wanted->texts->pdata[i], place);
		else if (!place_vector(embedder, vectors, place, vector, size / sizeof(float),
				       error))
			return false;
	}
	return true;
}

typedef struct {
	const Embedder *embedder;
	const Wanted *wanted;
	const Vectors *vectors;
} Fresh;

static bool write_entry(Record **entry, size_t index, void *data, G_GNUC_UNUSED GError **error)
{
	const Fresh *fresh = data;
	const float *vector =
		vectors_at(fresh->vectors, g_array_index(fresh->wanted->places, size_t, index));

	*entry = *entry ?: record_new();
	record_set_text(*entry, "model", fresh->embedder->model);
	record_set_text(*entry, "owner", fresh->embedder->owner);
	record_take_text(
		*entry, "vector",
		g_base64_encode((const guchar *)vector, fresh->vectors->dimension * sizeof(float)));
	return true;
}

/* *done counts those that came, also if it then fails. */
static bool ask_service(Embedder *embedder, const Wanted *missing, Vectors *vectors, size_t *done,
			GError **error)
{
	while (*done < missing->texts->len) {
		g_auto(Vectors) batch = { 0 };

		if (!embedding_service_ask(embedder->service,
					   (const char **)missing->texts->pdata + *done,
					   missing->texts->len - *done, &batch, error))
			return false;
		embedder->sent += batch.count;
		for (size_t i = 0; i < batch.count; i++, ++*done)
			if (!place_vector(embedder, vectors,
					  g_array_index(missing->places, size_t, *done),
					  vectors_at(&batch, i), batch.dimension, error))
				return false;
	}
	return true;
}

static bool fill(Embedder *embedder, const Wanted *wanted, Vectors *vectors, GError **error)
{
	g_auto(Wanted) missing = wanted_new();
	Fresh fresh = { embedder, &missing, vectors };
	Edits edits = { EMBEDDINGS, .edit = write_entry, .data = &fresh };
	bool ok = take_cached(embedder, wanted, &missing, vectors, error) &&
		  ask_service(embedder, &missing, vectors, &edits.count, error);

	edits.ids = (const char **)missing.ids->pdata;
	return (!embedder->store || !edits.count ||
		store_edit(embedder->store, &edits, ok ? error : NULL)) &&
	       ok;
}

static bool embed_page(Embedder *embedder, const char *const *texts, size_t from, size_t to,
		       Vectors *vectors, GError **error)
{
	g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_auto(Wanted) wanted = wanted_new();
	size_t first[PAGE];

	for (size_t i = from; i < to; i++) {
		g_autofree char *text = text_to_send(texts[i]);
		void *place;
		bool repeated = g_hash_table_lookup_extended(places, text, NULL, &place);

		first[i - from] = repeated ? GPOINTER_TO_SIZE(place) : i;
		if (*text && !repeated) {
			wanted_add(&wanted, embedder, text, i);
			g_hash_table_insert(places, g_steal_pointer(&text), GSIZE_TO_POINTER(i));
		}
	}
	if (!fill(embedder, &wanted, vectors, error))
		return false;
	for (size_t i = from; vectors->values && i < to; i++)
		if (first[i - from] != i)
			place_vector(embedder, vectors, i, vectors_at(vectors, first[i - from]),
				     vectors->dimension, NULL);
	return true;
}

bool embedder_embed(Embedder *embedder, const char *const *texts, size_t count, Vectors *vectors,
		    GError **error)
{
	vectors_clear(vectors);
	*vectors =
		(Vectors){ count, embedder->dimension, g_new0(float, count * embedder->dimension) };
	for (size_t from = 0; from < count; from += PAGE)
		if (!embed_page(embedder, texts, from, MIN(from + PAGE, count), vectors, error))
			return false;
	return true;
}
