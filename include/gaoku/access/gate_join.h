/* Writes a command line that a shell, or the SSH gate, splits into the same words again. */
#pragma once

/* Joins words into a command line for a shell, quoting those that need it. */
char *gate_join(const char *const *words);
