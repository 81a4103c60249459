/* Notices a column of long text in a file whose articles have no content, and warns of it. */
#pragma once

#include "gaoku/core/cli.h"

/* What has been seen of one file. It starts zeroed. */
typedef struct {
	bool has_content;
	char *column;	   /* The unknown column that holds the longest text so far, or NULL. */
	size_t characters; /* The length of that text. */
} UnreadText;

void unread_text_note(UnreadText *seen, const Record *article);
/* Warns if the file needs it, and makes the state ready for the next file. */
void unread_text_finish(UnreadText *seen, Cli *cli, const char *file);
