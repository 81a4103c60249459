/* Articles as text for a person at a terminal. */
#pragma once

#include "gaoku/search.h"

/* The title, the other fields but for the bulky derived ones, and the content. */
void display_record(GString *out, const Record *record);

/* Two lines: the date, title and id; then the part of the content that best shows the match. */
void display_hit(GString *out, const Record *article, const Search *search);
