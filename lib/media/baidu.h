/* What the replies of Baidu's VCA and VCR hold for the articles. */
#pragma once

#include "provider.h"

void baidu_read_analysis(const Record *reply, Record *found);
void baidu_read_review(const Record *reply, Record *found);
