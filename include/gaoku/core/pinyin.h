/* Spells Chinese text in pinyin, and sorts it in that order, regardless of the host's locale. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Compares like strcmp(), by pinyin and then by bytes, so that only identical texts are equal. */
int pinyin_compare(const char *a, const char *b);
/*
 * Returns a new sort key for a term whose first character has an unusual reading, such as 厦门.
 * Returns NULL if the term already sorts correctly.
 */
char *pinyin_respell(const char *term);

enum { MAX_SYLLABLE_LETTERS = 6 };

/*
 * These tables give each code point's usual reading, as an index into pinyin_syllables, whose first
 * entry is "". The build generates them with tools/mkfold.c.
 */
extern const uint16_t pinyin_pages[0x1100];
extern const uint16_t pinyin_readings[][256];
extern const char pinyin_syllables[][MAX_SYLLABLE_LETTERS + 1];

/*
 * Returns a text of Han characters or typed pinyin as new lower-case letters, without tones or
 * spaces, and with u for both ü and v. Returns NULL for any other text.
 */
char *pinyin_spell(const char *text);
/* Returns whether letters from pinyin_spell() are a reading of a text of Han characters. */
bool pinyin_spells(const char *letters, const char *text);
