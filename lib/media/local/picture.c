/*
 * A line's picture for Tesseract, without the scenery. Light scenery between the outlines of
 * characters looks like strokes, but is joined to what is around the line, or is of its shade.
 */
#include "local.h"

enum { MARGIN = 8 };

typedef struct {
	const Strokes *strokes;
	Box box;
	int text, ground; /* their shades, over the whole line */
	Row *scenery;	  /* of the box's rows: the lightest shade that gets there from its edge */
} Cutout;

/* The shade that so many percent of a line's ink, or of the rest of it, are lighter than. */
static int shade_in(const Strokes *strokes, Box line, bool ink, int percent)
{
	int counts[256] = { 0 }, left = 0, shade = 255;

	for (int y = line.top; y < line.bottom; y++) {
		for (int x = line.left; x < line.right; x++) {
			counts[strokes->light[y][x]] += strokes->ink[y][x] == ink;
			left += strokes->ink[y][x] == ink;
		}
	}
	for (left = left * percent / 100; left > counts[shade]; shade--)
		left -= counts[shade];
	return shade;
}

/* One sweep, down and to the right or else back. Returns whether it changed anything. */
static bool spread_scenery(const Cutout *cutout, int step)
{
	Box box = cutout->box;
	int width = box.right - box.left, height = box.bottom - box.top;
	bool changed = false;

	for (int i = 0; i < height; i++) {
		int y = step > 0 ? i : height - 1 - i;

		for (int k = 0; k < width; k++) {
			int x = step > 0 ? box.left + k : box.right - 1 - k;
			Row *scenery = cutout->scenery;
			int arriving =
				i && k ? MAX(scenery[y - step][x], scenery[y][x - step]) : 255;
			int shade = MIN(arriving, cutout->strokes->light[box.top + y][x]);

			if (shade > scenery[y][x]) {
				scenery[y][x] = shade;
				changed = true;
			}
		}
	}
	return changed;
}

/* Edges keep their greys, without which small characters run together. */
static int ink_at(const Cutout *cutout, int x, int y)
{
	const Strokes *strokes = cutout->strokes;
	Box box = cutout->box;

	if (x < box.left || x >= box.right || y < box.top || y >= box.bottom)
		return 0;

	int light = strokes->light[y][x];
	int beside = MIN(strokes->light[box.top][x], strokes->light[box.bottom - 1][x]);
	int contrast = MAX(cutout->text - MAX(cutout->ground, beside), LEAST_RELIEF);
	int relief = MIN(strokes->relief[y][x] - 20, light - cutout->scenery[y - box.top][x]);

	return CLAMP(MIN(255 - (cutout->text - light) * 255 / contrast, relief * 4), 0, 255);
}

GString *strokes_picture(const Strokes *strokes, Box line)
{
	int spare = (line.bottom - line.top) / 6 + 1;
	Box box = { MAX(line.left - spare, 0), MAX(line.top - spare, 0),
		    MIN(line.right + spare, FRAME_WIDTH),
		    MIN(line.bottom + spare, strokes->height) };
	g_autofree Row *scenery = g_new0(Row, box.bottom - box.top);
	Cutout cutout = { strokes, box, shade_in(strokes, line, true, 25),
			  shade_in(strokes, line, false, 20), scenery };
	GString *picture = g_string_new(NULL);

	spread_scenery(&cutout, 1);
	for (int step = -1; spread_scenery(&cutout, step);)
		step = -step;
	g_string_printf(picture, "P5 %d %d 255\n", box.right - box.left + 2 * MARGIN,
			box.bottom - box.top + 2 * MARGIN);
	for (int y = box.top - MARGIN; y < box.bottom + MARGIN; y++)
		for (int x = box.left - MARGIN; x < box.right + MARGIN; x++)
			g_string_append_c(picture, 255 - ink_at(&cutout, x, y));
	return picture;
}
