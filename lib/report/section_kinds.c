/* Finds the kind of report section that a record belongs to, and sums up a section's records. */
#include "section.h"

#include <math.h>

extern const SectionKind graph_kind, neighbours_kind, trends_kind, rising_words_kind,
	new_words_kind, frequent_words_kind, stats_by_period_kind, stats_by_type_kind,
	counts_by_period_kind, counts_by_value_kind, dashboard_kind, new_negatives_kind,
	known_negatives_kind, story_timeline_kind, stories_kind, jobs_kind, timeline_kind,
	articles_kind;

/* The kinds of section, in order. A record belongs to the first kind that matches it. */
static const SectionKind *const kinds[] = {
	&graph_kind,
	&neighbours_kind,
	&trends_kind,
	&rising_words_kind,
	&new_words_kind,
	&frequent_words_kind,
	&stats_by_period_kind,
	&stats_by_type_kind,
	&counts_by_period_kind,
	&counts_by_value_kind,
	&dashboard_kind,
	&new_negatives_kind,
	&known_negatives_kind,
	&story_timeline_kind,
	&stories_kind,
	&jobs_kind,
	&timeline_kind,
	&articles_kind,
};

const SectionKind *section_kind_of(const Record *record)
{
	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
		if (kinds[i]->matches(record))
			return kinds[i];
	return &table_kind;
}

double amount_of(const Record *record, const char *name)
{
	double amount =
		has_number(record, name) ? g_ascii_strtod(record_text(record, name), NULL) : 0;

	return isfinite(amount) && amount > 0 ? amount : 0;
}

const char *tenant_of(const Record *record)
{
	return record_text(record, "tenant");
}

void section_set_name(Section *section, const char *name)
{
	if (name && section->count == 1) {
		g_free(section->about);
		section->about = g_strdup(name);
	}
}

double section_max(const Section *section, const char *name)
{
	double max = 0;

	for (size_t i = 0; i < section->records->len; i++)
		max = fmax(max, amount_of(section->records->pdata[i], name));
	return max;
}

double section_sum(const Section *section, const char *name)
{
	double sum = 0;

	for (size_t i = 0; i < section->records->len; i++)
		sum += amount_of(section->records->pdata[i], name);
	return sum;
}
