/*
 * Finds a page's story. Its core is the block that holds the most prose most directly, soon after
 * the headline. The story grows from there until it meets links, controls or other furniture, so
 * a page that has none of those is kept whole.
 */
#include "page.h"

/* How much of a block's score counts for the block around it. */
#define NESTED_SHARE 0.55
#define PHRASE_WEIGHT 0.25
#define FURNITURE_WEIGHT 0.2

enum {
	/* This much text between the headline and a block halves the block's score. */
	HALVING_DISTANCE_BYTES = 600,
	NOISE_BYTES_PER_LINE = 15,
	MIN_PROSE_PER_NOISE = 4,
	MIN_LIST_ITEMS = 3,
	MAX_LIST_ITEM_LINES = 10,
	MIN_STORY_BYTES = 60,
	/* So much prose with no link or date is no menu or sidebar, whatever its block is named. */
	MIN_MISNAMED_PROSE_BYTES = 300,
	MAX_BARE_PAGE_LINES = 2,
	/* The size of an advertisement that may part a story's opening from its core. */
	MAX_INSERT_LINES = 3,
};

/* The sums of the lines before some line. */
typedef struct {
	int64_t prose,
		noise;	    /* the bytes of prose outside furniture, and of all that is no story */
	int links, bylines; /* numbers of lines; controls count as links */
} Sums;

typedef struct {
	Page *page;
	Sums *before; /* one more than there are lines */
	int core;     /* the index of the core's block, or -1 until it is found */
	int limit;    /* the line at which the comments begin, or the number of lines */
	bool is_list; /* true if the story itself is a list of items */
} Finder;

static bool holds(const PageBlock *block, int line)
{
	return block->first <= line && line < block->end;
}

static bool contains(const PageBlock *outer, const PageBlock *inner)
{
	return outer->first <= inner->first && inner->end <= outer->end;
}

static bool is_furniture(const Finder *finder, int line)
{
	return page_block_of(finder->page, line)->furniture;
}

static bool is_text(const Finder *finder, int line)
{
	return page_line(finder->page, line)->kind <= LINE_PHRASE && !is_furniture(finder, line);
}

static void add_up(Finder *finder)
{
	for (int i = 0; i < page_line_count(finder->page); i++) {
		const PageLine *line = page_line(finder->page, i);
		Sums sums = finder->before[i];

		if (!is_text(finder, i))
			sums.noise += line->size + NOISE_BYTES_PER_LINE;
		else if (line->kind == LINE_PROSE && i != finder->page->headline)
			sums.prose += line->size;
		sums.links += line->kind >= LINE_LINK;
		sums.bylines += line->kind == LINE_BYLINE;
		finder->before[i + 1] = sums;
	}
}

static Sums sums_of(const Finder *finder, int first, int end)
{
	Sums a = finder->before[first], b = finder->before[end];

	return (Sums){ b.prose - a.prose, b.noise - a.noise, b.links - a.links,
		       b.bylines - a.bylines };
}

/*
 * Marks the items of lists of comments or teasers, which are short blocks side by side, each with
 * prose and with a link or a date. It also corrects the names that the text belies.
 */
static void examine_blocks(const Finder *finder)
{
	const Page *page = finder->page;
	g_autofree int *items = g_new0(int, page->blocks->len);

	for (int i = 1; i < (int)page->blocks->len; i++) {
		PageBlock *block = page_block(page, i);
		Sums sums = sums_of(finder, block->first, block->end);

		block->is_list_item = (sums.links || sums.bylines) && sums.prose &&
				      block->end - block->first <= MAX_LIST_ITEM_LINES;
		items[block->parent] += block->is_list_item;

		int start = page->headline + 1;
		int64_t earlier = sums_of(finder, start, MAX(start, block->first)).prose;

		if (sums.prose >= MAX(MIN_MISNAMED_PROSE_BYTES, earlier) && !sums.links &&
		    !sums.bylines)
			block->names.furniture = block->names.remarks;
	}
	for (int i = 1; i < (int)page->blocks->len; i++)
		page_block(page, i)->is_list_item &=
			items[page_block(page, i)->parent] >= MIN_LIST_ITEMS;
}

/*
 * A block around the headline or the core is no furniture, whatever its name. Inside the core, a
 * list without links is a timeline or a table.
 */
static bool is_furniture_block(const Finder *finder, const PageBlock *block)
{
	const PageBlock *core = finder->core < 0 ? NULL : page_block(finder->page, finder->core);

	if (holds(block, finder->page->headline) || (core && contains(block, core)))
		return false;
	if (block->names.furniture || !block->is_list_item)
		return block->names.furniture;
	return !core || !contains(core, block) ||
	       (!finder->is_list && sums_of(finder, block->first, block->end).links);
}

static void mark_furniture(Finder *finder)
{
	for (int i = 1; i < (int)finder->page->blocks->len; i++) {
		PageBlock *block = page_block(finder->page, i);

		block->furniture = is_furniture_block(finder, block)
					   ? i
					   : page_block(finder->page, block->parent)->furniture;
	}
	add_up(finder);
}

/* Finds a heading, below the headline and some prose, that opens text rather than links. */
static int find_limit(const Finder *finder)
{
	const Page *page = finder->page;

	for (int i = page->headline + 1; i > 0 && i + 1 < page_line_count(page); i++)
		if (page_line(page, i)->kind == LINE_END && !is_furniture(finder, i) &&
		    page_line(page, i + 1)->kind != LINE_LINK &&
		    sums_of(finder, page->headline, i).prose >= MIN_STORY_BYTES)
			return i;
	return page_line_count(page);
}

static double line_score(const Page *page, int index)
{
	const PageLine *line = page_line(page, index);

	if (index == page->headline)
		return 0;
	if (line->kind == LINE_PROSE)
		return line->size - line->link_size;
	return line->kind == LINE_PHRASE ? line->size * PHRASE_WEIGHT
	       : line->kind == LINE_LINK ? -line->size * PHRASE_WEIGHT
					 : 0;
}

/* Weighs a block by its name and by its place relative to the headline. */
static double block_weight(const Finder *finder, const PageBlock *block)
{
	int headline = finder->page->headline;
	double weight = block->names.story ? 1.25 : 1;

	if (headline >= block->end)
		return block->furniture ? 0 : weight / 10;

	int start = MAX(block->first, headline + 1);
	Sums between = sums_of(finder, headline + 1, start);
	const PageBlock *furniture = page_block(finder->page, block->furniture);
	Sums inside = sums_of(finder, furniture->first, furniture->end);

	if (headline >= 0 && furniture->names.remarks && (inside.links || inside.bylines))
		return 0;
	/* Other furniture can be the story only if no other story precedes it. */
	if (block->furniture)
		weight *= between.prose < MIN_STORY_BYTES ? FURNITURE_WEIGHT : 0;
	if (headline < 0)
		return weight;
	return weight /
	       (1 + ((double)between.prose + (double)between.noise / 4) / HALVING_DISTANCE_BYTES);
}

static int find_core(const Finder *finder)
{
	const Page *page = finder->page;
	g_autofree double *scores = g_new0(double, page->blocks->len);
	double best = 0;
	int core = 0;

	for (int i = 0; i < finder->limit; i++)
		scores[page_line(page, i)->block] += line_score(page, i);
	for (int i = (int)page->blocks->len - 1; i >= 0; i--) {
		const PageBlock *block = page_block(page, i),
				*parent = page_block(page, block->parent);
		int lines = block->end - block->first;
		bool is_wrapped = lines == parent->end - parent->first;
		double score = scores[i] * block_weight(finder, block);

		if (score > best && !block->is_paragraph) {
			best = score;
			core = i;
		}
		if (block->furniture == i)
			continue;

		bool is_one_line = lines == 1 && page_line(page, block->first)->block == i;
		bool counts_whole = is_one_line || is_wrapped || block->is_paragraph;

		scores[block->parent] += scores[i] * (counts_whole ? 1 : NESTED_SHARE);
	}
	return core;
}

/* Returns the widest block around the core, below the headline, that adds little but prose. */
static const PageBlock *widen(const Finder *finder)
{
	const Page *page = finder->page;
	const PageBlock *chosen = page_block(page, finder->core);

	for (const PageBlock *block = chosen; block != page_block(page, 0);) {
		block = page_block(page, block->parent);
		if (holds(block, page->headline))
			break;

		Sums outer = sums_of(finder, block->first, block->end);
		Sums inner = sums_of(finder, chosen->first, chosen->end);

		if (outer.prose - inner.prose > MIN_PROSE_PER_NOISE * (outer.noise - inner.noise))
			chosen = block;
	}
	return chosen;
}

static bool is_amid_text(const Finder *finder, int line)
{
	return line > 0 && line + 1 < page_line_count(finder->page) && is_text(finder, line - 1) &&
	       is_text(finder, line + 1);
}

static bool is_lone_link(const Finder *finder, int line)
{
	return page_line(finder->page, line)->kind == LINE_LINK &&
	       page_block_of(finder->page, line)->is_paragraph && is_amid_text(finder, line);
}

/*
 * Returns the story's last line in one direction, where `step` is 1 or -1. Of the text that runs on
 * from `edge`, the story takes prose, paragraphs, and whatever completes a block around it.
 */
static int extend(const Finder *finder, int edge, int step)
{
	const Page *page = finder->page;
	const PageBlock *around = page_block(page, finder->core);
	bool has_links = sums_of(finder, 0, page_line_count(page)).links;

	for (int i = edge + step; i >= 0 && i < page_line_count(page); i += step) {
		if (i == page->headline)
			return i - step;
		for (; !holds(around, i); around = page_block(page, around->parent))
			/* On a site's page, the block of both headline and core bounds the story.
			 */
			if (has_links && holds(around, page->headline))
				return edge;

		bool is_below_headline = page->headline >= 0 && !holds(around, page->headline);
		bool is_insert = step < 0 && !is_text(finder, i) && edge - i <= MAX_INSERT_LINES;

		if (is_below_headline && (is_insert || is_lone_link(finder, i)))
			continue;
		if (!is_text(finder, i) ||
		    (step > 0 && page_line(page, i - 1)->kind == LINE_CREDIT))
			break;
		if (page_line(page, i)->kind == LINE_PROSE ||
		    page_block_of(page, i)->is_paragraph || !holds(around, i + step))
			edge = i;
	}
	return edge;
}

/* Moves the story's start past the headline, the byline and any controls. */
static void trim_start(const Finder *finder)
{
	Page *page = finder->page;
	int64_t prose = sums_of(finder, page->first, page->end).prose;
	bool holds_headline = page->first <= page->headline && page->headline < page->end;

	if (holds_headline && sums_of(finder, page->first, page->headline).prose * 2 <= prose)
		page->first = page->headline + 1;

	/* Below a byline of its own, a story may open with a date, as that of a meeting. */
	bool is_past_byline = 0 <= page->headline && page->headline < page->first &&
			      sums_of(finder, page->headline + 1, page->first).bylines;
	int first = page->first;

	while (first < page->end && !is_text(finder, first) &&
	       !(is_past_byline && page_line(page, first)->kind == LINE_BYLINE))
		first++;
	if (first < page->end)
		page->first = first;
}

/* Moves the story's end back to a closing heading, or to where links start to outweigh text. */
static void trim_end(const Finder *finder)
{
	Page *page = finder->page;
	const PageBlock *core = page_block(page, finder->core);
	int64_t prose = sums_of(finder, page->first, page->end).prose, balance = 0, best = 0;
	int end = page->end;

	for (int i = page->first; i < page->end; i++) {
		const PageLine *line = page_line(page, i);
		int64_t read = sums_of(finder, page->first, i).prose;
		bool may_end =
			read * 2 > prose || (read && (i == finder->limit || !holds(core, i)));

		if (is_furniture(finder, i))
			continue;
		if (line->kind == LINE_END && may_end) {
			end = MIN(end, i);
			break;
		}
		if (line->kind < LINE_LINK)
			balance += line->size;
		else if (may_end && !finder->is_list)
			balance -= line->size + NOISE_BYTES_PER_LINE;
		if (balance > best) {
			best = balance;
			end = i + 1;
		}
	}
	page->end = end;
}

static bool is_kept(const Finder *finder, int index)
{
	const Page *page = finder->page;
	const PageLine *line = page_line(page, index);

	if (is_furniture(finder, index) || index == page->headline)
		return false;
	if (line->kind < LINE_LINK)
		return true;

	/* In the midst of text, a link is a subheading, and a cell is data. */
	return is_amid_text(finder, index) &&
	       (line->kind != LINE_CONTROL || line->continues_row || line[1].continues_row);
}

static void append_line(GString *story, const PageLine *line)
{
	if (story->len)
		g_string_append_c(story, line->continues_row ? ' ' : '\n');
	g_string_append(story, line->text);
}

/* Appends a story that is all links, as after an unclosed <a>, or on a page that is one link. */
static void append_linked_story(const Finder *finder, GString *story)
{
	const Page *page = finder->page;

	for (int i = page->headline + 1; i < page_line_count(page); i++) {
		const PageLine *line = page_line(page, i);

		if (line->kind == LINE_LINK && !is_furniture(finder, i) &&
		    (strstr(line->text, "。") || page_line_count(page) <= MAX_BARE_PAGE_LINES))
			append_line(story, line);
	}
}

char *page_find_story(Page *page)
{
	g_autofree Sums *before = g_new0(Sums, page_line_count(page) + 1);
	Finder finder = { page, before, .core = -1 };
	GString *story = g_string_new(NULL);

	add_up(&finder);
	examine_blocks(&finder);
	mark_furniture(&finder);
	finder.limit = find_limit(&finder);
	finder.core = find_core(&finder);

	const PageBlock *item = page_block(page, page_block(page, finder.core)->furniture);

	finder.is_list = item->is_list_item;
	if (finder.is_list)
		finder.core = item->parent;
	mark_furniture(&finder);

	const PageBlock *block = widen(&finder);

	page->first = extend(&finder, block->first, -1);
	page->end = extend(&finder, block->end - 1, 1) + 1;
	trim_start(&finder);
	trim_end(&finder);
	for (int i = page->first; i < page->end; i++)
		if (is_kept(&finder, i))
			append_line(story, page_line(page, i));
	if (!story->len)
		append_linked_story(&finder, story);
	return g_string_free(story, false);
}
