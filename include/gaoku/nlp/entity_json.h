/* Reads and writes the objects in an article's list of entities. */
#pragma once

#include "gaoku/nlp/entities.h"

typedef struct {
	Json text, type;    /* The members as they are given. They may be missing. */
	int kind, field;    /* The EntityType and the TextField, or -1 if they are unknown. */
	int64_t start, end; /* The offsets in the field, or -1 if they are missing. */
	/* True if the object has just the bytes that entity_json_append() writes, and no escapes.
	 */
	bool is_usual;
} EntityJson;

/* Reads the next element of a list of entities, and returns false at the list's end. */
bool entity_json_next(JsonIter *list, EntityJson *entity);
/* Appends an entity to an unclosed list. `text` is the content of a JSON string, without quotes. */
void entity_json_append(GString *list, const char *text, size_t size, Entity entity,
			TextField field);
