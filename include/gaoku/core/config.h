/*
 * Reads settings from the environment first, then from gaoku.conf in the home folder.
 *
 * The setting "max-record" is GAOKU_MAX_RECORD in the environment, and max-record in the file's
 * [gaoku] section. "password" in [source cms] is GAOKU_SOURCE_CMS_PASSWORD. Settings are loaded
 * once, before any thread starts, and never change afterwards.
 */
#pragma once

#include "gaoku/core/error.h"

#define MAIN_SECTION "gaoku"

typedef struct {
	size_t record; /* The size limit of one record, in bytes. */
	size_t depth;  /* The limit on the depth of JSON nesting. */
	size_t fields; /* The limit on the number of top-level fields in a record. */
	/* The size limit, in bytes, of a file that is kept in memory, such as a glossary. */
	size_t list;
} Limits;

extern Limits limits;

/* Reads gaoku.conf and checks the settings that every program uses. Fails with EX_CONFIG. */
bool config_load(GError **error);

/* Returns a setting's value, or NULL if it is unset or empty. The string is never freed. */
const char *config_text(const char *name);
/* Returns a path setting as a new string. A path in gaoku.conf is relative to the home folder. */
char *config_path(const char *name);

/*
 * These functions return a text or path setting from a named section of gaoku.conf, such as "source
 * cms".
 */
const char *config_text_in(const char *section, const char *name);
char *config_path_in(const char *section, const char *name);
/*
 * These functions read a setting as a number or a duration. An unset setting leaves the result
 * unchanged, and an invalid setting fails with EX_CONFIG.
 */
bool config_number(const char *section, const char *name, size_t min, size_t max, size_t *number,
		   GError **error);
bool config_span(const char *section, const char *name, int64_t *span, GError **error);
/* Reads a setting that is "yes" or "no" in the same way. */
bool config_switch(const char *name, bool *is_on, GError **error);

/* Returns a new sorted list of the NAMEs of the configuration file's [kind NAME] sections. */
GStrv config_sections(const char *kind);
/* Returns a new sorted list of the section's keys that start with `prefix`, without the prefix. */
GStrv config_keys(const char *section, const char *prefix);

/* Returns the setting "user", or else the login name. */
const char *config_user(void);

/* Returns the path of the home folder, which may not exist yet. */
const char *config_home(void);
/* Returns a new path to a file in the home folder. */
char *config_home_file(const char *name);
/* Returns a new path to a file in this program's folder, such as another of gaoku's programs. */
char *config_program_file(const char *name);
/* Returns a new path to a data file that ships with gaoku, located relative to the program. */
char *config_share_file(const char *name);
