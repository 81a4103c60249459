#include "gaoku/pool.h"

#include <sched.h>

enum { MOST_JOBS = 256 };

typedef struct {
	void *batch;
	bool done;
} Slot;

struct Pool {
	PoolTask task;
	size_t jobs;
	GThreadPool *threads; /* started when a second batch comes */
	GQueue slots;
	GMutex lock;
	GCond progress;
};

/* GLib counts the machine's cores, not those that this process may use. */
static size_t usable_cores(void)
{
	cpu_set_t cores;

	return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

Pool *pool_new(size_t jobs, PoolTask task)
{
	Pool *pool = g_new0(Pool, 1);

	pool->task = task;
	pool->jobs = MIN(jobs ?: usable_cores(), MOST_JOBS);
	return pool;
}

void pool_free(Pool *pool)
{
	if (pool->threads)
		g_thread_pool_free(pool->threads, true, true);
	for (Slot *slot; (slot = g_queue_pop_head(&pool->slots)); g_free(slot))
		pool->task.free(slot->batch);
	g_free(pool);
}

static void work(void *item, void *data)
{
	Pool *pool = data;
	Slot *slot = item;

	pool->task.work(slot->batch, pool->task.data);
	g_mutex_lock(&pool->lock);
	slot->done = true;
	g_cond_signal(&pool->progress);
	g_mutex_unlock(&pool->lock);
}

static bool finish_oldest(Pool *pool, GError **error)
{
	g_autofree Slot *slot = g_queue_pop_head(&pool->slots);

	if (!pool->threads)
		work(slot, pool);
	g_mutex_lock(&pool->lock);
	while (!slot->done)
		g_cond_wait(&pool->progress, &pool->lock);
	g_mutex_unlock(&pool->lock);

	bool ok = pool->task.finish(slot->batch, pool->task.data, error);

	pool->task.free(slot->batch);
	return ok;
}

bool pool_add(Pool *pool, void *batch, GError **error)
{
	Slot *slot = g_new0(Slot, 1);

	slot->batch = batch;
	g_queue_push_tail(&pool->slots, slot);
	if (pool->jobs == 1)
		return finish_oldest(pool, error);
	if (pool->slots.length == 1 && !pool->threads)
		return true;
	if (!pool->threads) {
		pool->threads = g_thread_pool_new(work, pool, pool->jobs, true, error);
		if (!pool->threads || (error && *error))
			return fail_as(error, EX_OSERR);
		g_thread_pool_push(pool->threads, g_queue_peek_head(&pool->slots), NULL);
	}
	g_thread_pool_push(pool->threads, slot, NULL);
	return pool->slots.length <= 2 * pool->jobs || finish_oldest(pool, error);
}

bool pool_drain(Pool *pool, GError **error)
{
	while (pool->slots.length)
		if (!finish_oldest(pool, error))
			return false;
	return true;
}
