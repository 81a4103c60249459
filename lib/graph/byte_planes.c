/* Converts between an array of rows and its byte planes. A partial last row becomes zeros. */
#include "byte_planes.h"

void *byte_planes_split(ImageSection rows, RowLayout layout)
{
	size_t count = rows.size / layout.size, width = layout.size / sizeof(uint32_t);
	const uint32_t *words = rows.bytes;
	uint8_t *planes = g_malloc0(rows.size + 1);

	for (size_t column = 0; column < width; column++) {
		uint8_t *plane = planes + column * sizeof(uint32_t) * count;
		uint32_t base = 0;

		for (size_t row = 0; row < count; row++) {
			uint32_t word = words[row * width + column];

			for (size_t byte = 0; byte < sizeof(word); byte++)
				plane[byte * count + row] = (word - base) >> 8 * byte;
			base = column < layout.delta_words ? word : 0;
		}
	}
	return planes;
}

void *byte_planes_join(ImageSection planes, RowLayout layout)
{
	size_t count = planes.size / layout.size, width = layout.size / sizeof(uint32_t);
	uint32_t *words = g_new0(uint32_t, planes.size / sizeof(uint32_t) + 1);

	for (size_t column = 0; column < width; column++) {
		const uint8_t *plane =
			(const uint8_t *)planes.bytes + column * sizeof(uint32_t) * count;
		uint32_t base = 0;

		for (size_t row = 0; row < count; row++) {
			uint32_t word = base;

			for (size_t byte = 0; byte < sizeof(word); byte++)
				word += (uint32_t)plane[byte * count + row] << 8 * byte;
			words[row * width + column] = word;
			base = column < layout.delta_words ? word : 0;
		}
	}
	return words;
}
