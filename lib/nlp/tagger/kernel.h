/*
 * The network's arithmetic, once for each family of processors.
 *
 * All kernels give the same bits. Each function works on `rows` sentences, one character of each,
 * and no row affects another.
 */
#pragma once

#include "model.h"

/* A GRU's work on one sentence. */
typedef struct {
	_Alignas(64) float sums[SUMS];
	float values[UNITS];
} Cell;

typedef struct {
	const char *name;
	bool (*is_supported)(void);

	/* Sets a cell's sums to the biases plus what a letter adds. */
	void (*embed)(Cell *cell, const float *biases, const int8_t *sums, float scale);
	/* Sets `out`, row by row, to `base` plus states times panels. Strides count floats. */
	void (*multiply)(const Panel *panels, size_t count, const State *states, size_t rows,
			 const float *base, size_t base_stride, float *out, size_t stride);
	/* Gives what the reset gates let through of the cells' values. */
	void (*reset)(const Cell *cells, size_t rows, State *out);
	/* Moves the values toward the candidates as far as the update gates say, and gives them. */
	void (*update)(Cell *cells, size_t rows, State *out);
	/* Adds to each label's score that of the best way to it from the character before. */
	void (*advance)(const Network *network, const Scores *before, size_t rows, Scores *scores);
} Kernel;

extern const Kernel kernel_portable, kernel_avx2, kernel_avx512;

/* The kernel of that name, or for NULL the fastest that this processor runs. */
const Kernel *kernel_choose(const char *name, GError **error);
