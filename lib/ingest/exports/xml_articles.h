/* Makes articles of the parsed items of XML feeds. */
#pragma once

#include "feed.h"

#include <libxml/tree.h>

/* Returns true if an element with this name, without its prefix, is one item of a feed. */
bool xml_is_item(const char *name);
/*
 * Returns a new record for an item, which feed_complete_article() has yet to complete, or NULL if
 * the item is not a published article.
 */
Record *xml_item_article(const xmlNode *item);
/* Notes the title, link or id of a feed, if this child of its channel is one of them. */
void xml_describe_feed(const xmlNode *element, Feed *feed);
