/* The order of Chinese dictionaries, whatever the host's locale. */
#pragma once

/* As strcmp(): by pinyin, and then by bytes, so that only equal texts tie. */
int pinyin_compare(const char *a, const char *b);
