/* The documents of a batch that is being written back, and the requests that do it. */
#pragma once

#include "foreign_private.h"

typedef struct {
	char *line;
	Json document; /* as this try read it */
} Item;

typedef struct {
	Cluster *cluster;
	Rewrite *rewrite;
	GArray *items;	/* of Item; one that is settled has no line */
	GError *delay;	/* why the latest was left for another try */
	int64_t resume; /* when the rate allows the next batch */
} Writer;

/* The JSON members that name the document. */
const char *item_address(const Item *item);
/* These return true. The first counts the item; the second notes why one needs another try. */
bool item_settle(Item *item, size_t *count);
bool writer_put_off(Writer *writer, const char *cause);

/* Each settles those that it can. A source with line breaks cannot go in a bulk request. */
bool writer_send_together(Writer *writer, Item **items, size_t count, GError **error);
bool writer_send_alone(Writer *writer, Item *item, Json source, GError **error);
