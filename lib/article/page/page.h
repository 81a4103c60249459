/*
 * Describes a saved page as lines of visible text in a tree of blocks, from which the other files
 * of this folder pick the headline, the story and the byline. Every step takes linear time.
 *
 * Text is measured in UTF-8 bytes, in which Chinese and English say about equally much.
 */
#pragma once

#include "gaoku/core/times.h"

/* The sections of share/pages/patterns.txt, in their order there. */
typedef enum {
	PATTERN_REMARKS,
	PATTERN_FURNITURE,
	PATTERN_STORY,
	PATTERN_HEADLINE,
	PATTERN_DETAILS,
	PATTERN_CONTROL,
	PATTERN_END,
	PATTERN_IMPRINT,
	PATTERN_CREDIT,
	PATTERN_BYLINE,
	PATTERN_SITE,
	PATTERN_DATE,
	PATTERN_PUBLISHED,
	PATTERN_NOT_PUBLISHED,
	PATTERN_CLOCK,
	PATTERN_EMBEDDED_TIME,
	PATTERN_SOURCE,
	PATTERN_AUTHOR,
	PATTERN_PLACEHOLDER,
	PATTERN_ATTACHMENT,
	PATTERN_COUNT,
} Pattern;

const GRegex *page_pattern(Pattern pattern);
bool page_matches(Pattern pattern, const char *text);

typedef enum {
	LINE_PROSE,   /* sentences */
	LINE_PHRASE,  /* text with no sentence, such as a subheading, a caption or a cell */
	LINE_CREDIT,  /* the editor's name, which closes a story */
	LINE_BYLINE,  /* a date, source or author */
	LINE_LINK,    /* mostly links */
	LINE_CONTROL, /* a button or notice of the site */
	LINE_END,     /* the heading of comments or of other stories */
} LineKind;

/* A paragraph, or the part of one between two line breaks, or a table cell. */
typedef struct {
	const char *text;
	/* The start of the text with a space at each tag, which parts the items of a byline. */
	const char *items;
	const char *datetime; /* the value of a <time> element in the line, or NULL */
	int size, link_size;
	int block; /* the index of the innermost block around the line */
	LineKind kind;
	bool continues_row; /* true for a cell that follows another in its table row */
} PageLine;

/* What an element's tag, class or id suggests that it is. Furniture is all that is not the story.
 */
typedef struct {
	bool remarks; /* furniture that has prose of its own, such as comments */
	bool furniture, story, headline, details;
} BlockNames;

/* An element that a browser sets apart from the text around it. */
typedef struct {
	int parent;	/* Blocks are in document order, and the first is the whole page. */
	int first, end; /* the block's lines */
	bool is_paragraph, is_h1, is_list_item;
	BlockNames names;
	/* The innermost block around this one, or itself, that is furniture; 0 if there is none. */
	int furniture;
} PageBlock;

typedef struct {
	GArray *lines, *blocks;
	GStringChunk *strings;
	/*
	 * The first value of each <meta> name, in lower case. "<title>" holds that element,
	 * "<url>" the canonical URL, and names such as "ld:headline" hold the article's JSON-LD.
	 */
	GHashTable *metadata;
	int headline;	/* the index of the headline's line, or -1 */
	int first, end; /* the lines that the story spans */
} Page;

/* Parses valid UTF-8. Fails with EX_DATAERR if the elements are nested too deeply. */
Page *page_parse(const char *html, bool shows_hidden, GError **error);
void page_free(Page *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Page, page_free)

static inline PageLine *page_line(const Page *page, int index)
{
	return &g_array_index(page->lines, PageLine, index);
}

static inline PageBlock *page_block(const Page *page, int index)
{
	return &g_array_index(page->blocks, PageBlock, index);
}

static inline int page_line_count(const Page *page)
{
	return (int)page->lines->len;
}

static inline PageBlock *page_block_of(const Page *page, int line)
{
	return page_block(page, page_line(page, line)->block);
}

/* Keeps a value of metadata, unless it is blank or the name has one. */
void page_add_metadata(Page *page, const char *name, const char *value);
/* Returns the value of the first of the names that the page has, or NULL. */
const char *page_metadata(const Page *page, const char *const *names);
#define PAGE_METADATA(page, ...) page_metadata(page, (const char *const[]){ __VA_ARGS__, NULL })

/*
 * Returns a new copy of the HTML without comments, scripts and styles, and without the end tags of
 * <body> and <html>, which browsers ignore. The article's JSON-LD goes into the metadata.
 */
char *page_prune(Page *page, const char *html);

/* These run in this order. The first sets `headline`, and the second `first` and `end`. */
char *page_find_title(Page *page);
char *page_find_story(Page *page);
/* Sets those of `publishTime`, `source` and `author` that the page states. */
void page_find_byline(const Page *page, const char *html, Record *article);
