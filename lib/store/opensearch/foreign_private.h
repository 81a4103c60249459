#pragma once

#include "gaoku/foreign.h"
#include "opensearch.h"

#include <stdio.h>

struct Foreign {
	Cluster cluster;
	GHashTable *uuids; /* of the indexes that were inspected, by name */
};

/* A new string: the name that a mark has for the shard of an explained hit; "" if it has none. */
char *foreign_shard_of(const Foreign *foreign, Json hit);

/* Notes a hit, which has its sequence number, in a spool; and writes back all that one names. */
bool foreign_spool(FILE *spool, Json hit, GError **error);
bool foreign_write(Cluster *cluster, Rewrite *rewrite, FILE *spool, GError **error);

/* The documents went through their pipeline already. */
#define NO_PIPELINE "pipeline=_none"

/* Appends the JSON members that name a hit, or an item of _mget, in a request. */
void foreign_append_address(GString *out, Json document);
/*
 * Gives the item the lines that write back an item of _mget. A source with line breaks cannot go
 * in a bulk request, and is sent at once.
 */
bool foreign_put(Bulk *bulk, BulkItem *item, Json document, bool keep_versions, GError **error);
