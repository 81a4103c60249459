/* Every setting; gaoku.conf(5) describes them. */
#include "config_file.h"

static const char *const main_keys[] = {
	"tz", "now", "glossary", "max-record", "max-depth", "store", "redis", NULL,
};

const SectionKind section_kinds[] = {
	{ MAIN_SECTION, false, main_keys },
	{ 0 },
};
