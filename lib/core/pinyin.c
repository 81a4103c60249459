#include "gaoku/pinyin.h"
#include "gaoku/error.h"

#include <unicode/ucol.h>

int pinyin_compare(const char *a, const char *b)
{
	static UCollator *collator;
	UErrorCode status = U_ZERO_ERROR;

	if (g_once_init_enter(&collator))
		g_once_init_leave(&collator, ucol_open("zh@collation=pinyin", &status));
	return ucol_strcollUTF8(collator, a, -1, b, -1, &status) ?: strcmp(a, b);
}
