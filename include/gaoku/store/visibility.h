/*
 * These functions hide taken-down articles from an account that may not see them.
 *
 * The SSH gate turns the restriction on for the program that it runs. The store then
 * reads, selects and counts as if it held only enabled articles, so no option of any program can
 * reveal the others.
 */
#pragma once

#include <stdbool.h>

/* Hides taken-down articles from the programs that this process starts. */
void visibility_restrict_children(void);

/* Returns true if this program must not print taken-down articles. */
bool visibility_is_restricted(void);

/*
 * Turns off the store's filter in a program that prints only enabled articles, but must read
 * taken-down articles to omit what was derived from them, such as an event's name.
 */
void visibility_exempt_store(void);

/* Returns true if the store hides this collection's records unless they are enabled. */
bool visibility_filters(const char *collection);
