/*
 * These functions convert UTF-8 to and from a form in which Han characters and their punctuation
 * take two bytes instead of three. Compressing that form gives records that are a sixth smaller.
 * The conversion is lossless for any bytes.
 */
#pragma once

#include <glib.h>

void two_byte_append(GString *out, const char *utf8, size_t size);
/* Appends the UTF-8 of bytes in the two-byte form, which must be followed by one more byte. */
void two_byte_append_utf8(GString *out, const char *bytes, size_t size);
