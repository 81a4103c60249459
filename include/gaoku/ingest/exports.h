/*
 * Reads articles as publishers and content systems export them: XML feeds, JSON Feed, and JSON with
 * wrappers around its articles or its values. ingest(1) describes each format.
 */
#pragma once

#include "gaoku/core/cli.h"
#include "gaoku/core/rows.h"

/* The settings of read_exports(). */
typedef struct {
	const RowSchema *rows;
	/*
	 * The text to put before each id that is unique only within its feed. If it is NULL, a feed
	 * file gets a hash of its own name and address, and other JSON keeps its ids.
	 */
	const char *id_scope;
	const char *url;      /* The address for resolving relative links, or NULL. */
	const char *encoding; /* The encoding of input that declares none, or NULL for UTF-8. */
	/* If true, only a feed or a JSON list is read, so that an error page is no article. */
	bool needs_feed;
	/* Counts the items that are not published articles, such as drafts and attachments. */
	size_t left_out;
} Exports;

/* A Reader for the exported forms, and for all that read_rows() reads. */
bool read_exports(InputSource *source, Sink *sink, void *exports, GError **error);
/* Says how many items were left out, if any were. */
void exports_report(const Exports *exports, Cli *cli);
