/* Applies the present word library to a graph that was published under an earlier one. */
#pragma once

#include "graph_index.h"

/*
 * Returns the graph as new tables in which black words are left out, aliases are joined under their
 * main names and retyped names have their new types. Returns NULL if that would change nothing.
 * Whatever needs the articles' text, such as parting two names, is left to the next update.
 */
Tables *graph_correct(const GraphIndex *index, const Lexicon *lexicon);
