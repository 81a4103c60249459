/*
 * Settings: the environment first, then gaoku.conf in the home folder.
 *
 * The setting "max-record" is GAOKU_MAX_RECORD in the environment, and that key of the file's
 * [gaoku] section. They are loaded once, before any thread starts, and hold for the process.
 */
#pragma once

#include "gaoku/error.h"

typedef struct {
	size_t record; /* bytes */
	size_t depth;  /* levels of nesting */
	size_t fields; /* at a record's top level */
} Limits;

extern Limits limits;

/* Reads the file and checks the settings that every program uses. Fails with EX_CONFIG. */
bool config_load(GError **error);

/* NULL if it is unset or empty. The string lives as long as the process. */
const char *config_text(const char *name);
/* A setting that names a file; in gaoku.conf it is relative to the home folder. */
char *config_path(const char *name);

/* The folder may not exist yet. */
const char *config_home(void);
/* A new path inside the home folder. */
char *config_home_file(const char *name);
/* A new path to a file that ships with gaoku, found from the running program. */
char *config_share_file(const char *name);
