/* What the replies of Baidu's VCA and VCR hold for the articles. */
#pragma once

#include "provider.h"

/* A setting that lists some of the service's terms, as a new list. */
GStrv baidu_names(const char *key, const char *usual);

void baidu_read_analysis(const Record *reply, Record *found);
void baidu_read_review(const Record *reply, Record *found);
