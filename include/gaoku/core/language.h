/* Lists the languages in which reports, drawings and the headers of tables can be written. */
#pragma once

typedef enum { LANGUAGE_ZH, LANGUAGE_EN, LANGUAGE_COUNT } Language;
extern const char *const language_names[];
