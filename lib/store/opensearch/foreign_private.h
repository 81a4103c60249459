#pragma once

#include "gaoku/foreign.h"
#include "opensearch.h"

#include <stdio.h>

struct Foreign {
	Cluster cluster;
	char *role;
};

/* Makes an error that is already set name this cluster's settings. Returns false. */
bool foreign_reword(const Foreign *foreign, GError **error);

/* Notes a hit, which has its sequence number, in a spool; and writes back all that one names. */
bool foreign_spool(FILE *spool, Json hit, GError **error);
bool foreign_write(Cluster *cluster, Rewrite *rewrite, FILE *spool, GError **error);
