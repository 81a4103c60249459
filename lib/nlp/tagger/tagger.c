/*
 * Runs the entity tagger over texts. Each text is split into windows, which wait in a queue of
 * fixed size. When the queue is full, the network labels all its windows and their entities are
 * emitted in order. Time is therefore linear in the text, and working memory stays at a few
 * megabytes, and a byte for each entity, however long a text or sentence is. Last, the mentions in
 * each article are compared with one another.
 */
#include "article_evidence.h"
#include "gaoku/core/config.h"

enum { QUEUE_CHARS = 1 << 16 };

struct Tagger {
	GBytes *image;
	Model model;
	const Kernel *kernel;
	const Dictionary *dictionary;
};

typedef struct {
	TextWindow window;
	LabelledText text;
	GArray *entities;
} QueuedWindow;

typedef struct {
	GArray *windows;
	GByteArray *supports; /* the Support of every entity emitted, in order */
	size_t used;
	gunichar chars[QUEUE_CHARS];
	uint8_t labels[QUEUE_CHARS];
} Queue;

Tagger *tagger_open(const Dictionary *dictionary, GError **error)
{
	g_autoptr(Tagger) tagger = g_new0(Tagger, 1);

	tagger->dictionary = dictionary;
	tagger->kernel = kernel_choose(config_text("kernel"), error);
	if (!tagger->kernel)
		return NULL;
	tagger->image = model_open(&tagger->model, error);
	return tagger->image ? g_steal_pointer(&tagger) : NULL;
}

void tagger_free(Tagger *tagger)
{
	g_bytes_unref(tagger->image);
	g_free(tagger);
}

/*
 * Appends a name, whose offsets count from its window's start, to the text's entities. Where two
 * overlapping windows disagree, the earlier window wins.
 */
static void emit_entity(Queue *queue, const QueuedWindow *queued, Entity name, uint8_t support)
{
	const GArray *found = queued->entities;

	if (name.start < queued->window.own_start || name.start >= queued->window.own_end)
		return;
	name.start += queued->window.start;
	name.end += queued->window.start;
	if (queued->window.own_start && found->len &&
	    g_array_index(found, Entity, found->len - 1).end > name.start)
		return;
	g_array_append_val(queued->entities, name);
	g_byte_array_append(queue->supports, &support, 1);
}

static void emit_entities(const Tagger *tagger, Queue *queue, const QueuedWindow *queued)
{
	const Sentence sentence = { &tagger->model, tagger->dictionary, queued->text };
	Names names;

	names_read(&sentence, &names);
	for (size_t i = 0; i < names.count; i++)
		emit_entity(queue, queued, names.items[i], name_support(&sentence, &names, i));
}

static void drain(const Tagger *tagger, Queue *queue)
{
	const QueuedWindow *windows = (const QueuedWindow *)queue->windows->data;
	size_t count = queue->windows->len;
	g_autofree LabelledText *sentences = g_new(LabelledText, count);

	for (size_t i = 0; i < count; i++)
		sentences[i] = windows[i].text;
	network_label(&tagger->model, tagger->kernel, sentences, count);
	for (size_t i = 0; i < count; i++)
		emit_entities(tagger, queue, windows + i);
	g_array_set_size(queue->windows, 0);
	queue->used = 0;
}

static void enqueue(const Tagger *tagger, Queue *queue, const TaggerText *text)
{
	Splitter splitter = { .cursor = text->text, .end = text->text + text->size };
	QueuedWindow queued = { .entities = text->entities };

	while (splitter_next(&splitter, &queued.window, queue->chars + queue->used)) {
		queued.text = (LabelledText){ queue->chars + queue->used,
					      queue->labels + queue->used, queued.window.length };
		g_array_append_val(queue->windows, queued);
		queue->used += queued.window.length;
		if (queue->used + MAX_WINDOW_CHARS > QUEUE_CHARS)
			drain(tagger, queue);
	}
}

void tagger_run_articles(const Tagger *tagger, const TaggerText *texts, size_t count, size_t fields)
{
	g_autoptr(GArray) windows = g_array_new(false, false, sizeof(QueuedWindow));
	g_autofree Queue *queue = g_new(Queue, 1);
	g_autoptr(GByteArray) supports = g_byte_array_new();

	queue->windows = windows;
	queue->supports = supports;
	queue->used = 0;
	for (size_t i = 0; i < count * fields; i++)
		enqueue(tagger, queue, texts + i);
	drain(tagger, queue);
	for (size_t i = 0, used = 0; i < count; i++)
		used += article_evidence_apply(texts + i * fields, fields, supports, used);
}

void tagger_run(const Tagger *tagger, const TaggerText *texts, size_t count)
{
	tagger_run_articles(tagger, texts, count, 1);
}
