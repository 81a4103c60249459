/* Holds a report's own HTML as a tree, in which its lists of several columns are tables. */
#pragma once

#include "gaoku/core/error.h"
#include "gaoku/core/language.h"

typedef struct {
	const char *name; /* an interned string; "" for a run of text */
	char *text;
	GStrv attributes; /* names and values in turn, or NULL */
	GPtrArray *children;
} Element;

/* Parses HTML that is also well-formed XML, as the body of a report is. */
Element *element_tree_parse(const GString *html, Language language, GError **error);
void element_free(void *data);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Element, element_free)

/* Returns an attribute's value, or "" if the element has none. */
const char *element_attribute(const Element *element, const char *name);
/* Returns true if an element has a name such as "p", or a class that is given as in ".note". */
bool element_is(const Element *element, const char *selector);

static inline Element *element_child(const Element *element, size_t index)
{
	return element->children->pdata[index];
}
