/*
 * Finds the whole terms that the segmenter splits, such as 新质生产力, and joins their parts. A
 * compound is a noun phrase that holds most of the occurrences of one of its parts. Compounds are
 * found a batch of articles at a time, and only those found are kept.
 */
#pragma once

#include "gaoku/nlp/analyzer.h"

typedef struct Compounds Compounds;

Compounds *compounds_new(const Analyzer *analyzer);
void compounds_free(Compounds *compounds);

/* Counts the phrases of a text towards the current batch. */
void compounds_observe(Compounds *compounds, const Words *words);
/* Keeps the compounds of the current batch, and begins another. */
void compounds_end_batch(Compounds *compounds);

/* Joins the adjacent words that spell a compound, preferring the leftmost and then the longest. */
void compounds_join(const Compounds *compounds, Words *words);
