/*
 * The provider that needs no account. It runs ffprobe, ffmpeg and Tesseract on a file of this host.
 *
 * A video is decoded once. Lines of text are found in its frames here, and followed while they
 * stay, so Tesseract sees each line once and never sees a frame without one.
 */
#pragma once

#include "../provider.h"

typedef struct {
	GStrv hosts, folders; /* all that may be read */
	size_t largest;	      /* file, in bytes */
	const char *language; /* Tesseract's */
} Local;

/* Options that keep ffmpeg and ffprobe from playlists, and from all else that names other files. */
#define ONE_FILE_ONLY                                       \
	"-protocol_whitelist", "file", "-format_whitelist", \
		"mov,matroska,mpegts,mpeg,flv,avi,asf,rm,mxf,ogg,mp3,aac,ac3,flac,wav,aiff,amr"

/* A time in ffprobe's reply; 0 if it has none. */
static inline double probed_seconds(Json object, const char *name)
{
	g_autofree char *text = json_text(json_member(object, name));

	return g_ascii_strtod(text ?: "", NULL);
}

/* A new path in the job's folder: absolute, so that ffmpeg cannot take it for a protocol. */
static inline char *job_path(const MediaJob *job, const char *name)
{
	g_autofree char *path = g_build_filename(job->folder, name, NULL);

	return g_canonicalize_filename(path, NULL);
}

/* An entry of mediaText. */
typedef struct {
	char *text;
	double start, end;
	const char *from;
} Caption;

/* fetch.c */

/* Sets job->file to an absolute path. */
bool local_fetch(void *self, MediaJob *job, GError **error);

/* damage.c */

/*
 * Fails with EX_DATAERR if the file ends well before ffprobe's `format` says, or the seconds that
 * were `decoded` of the stream `video` do before its packets. That is -1 for a recording.
 */
bool damage_check(const MediaJob *job, Json format, int64_t video, double decoded, GError **error);

/* captions.c */

/* A new array of Caption, which frees their texts. */
GArray *captions_new(void);
/* Appends a word or a line, after a space unless there is a Chinese character on either side. */
void caption_append(GString *text, const char *more);
/* Adds the cues of a subtitle track. */
bool captions_read_track(const MediaJob *job, int64_t stream, GArray *captions, GError **error);
/* A new list in the order of time, in which a text that goes on or flickers is one entry. */
GString *captions_json(GArray *captions);
void append_seconds(GString *out, double seconds);

/* strokes.c */

enum { FRAME_WIDTH = 960, TALLEST_FRAME = 2140, FRAME_RATE = 3 };
/* Text must be there in so many frames in a row, which tells it from most that moves. */
enum { STEADY = 3 };
/* How far a stroke stands out, in shades from 0 to 255. */
enum { LEAST_RELIEF = 60 };

typedef uint8_t Row[FRAME_WIDTH];
typedef Row Frame[TALLEST_FRAME];

typedef struct {
	int left, top, right, bottom; /* the last two are outside */
} Box;

/* What STEADY frames have in common that may be light text, or else dark text. */
typedef struct {
	int height;
	Frame light;  /* of each point, in the frame where it is least like the text */
	Frame relief; /* how far that stands out from what is around it */
	Frame ink;    /* 1 in a stroke, else 0 */
	Frame scratch;
} Strokes;

void strokes_find(Strokes *strokes, const Frame *frames, int height, bool dark);
/* A new array of Box, around the strokes that lie as those of a line of text do. */
GArray *strokes_lines(const Strokes *strokes);

/* picture.c */

/* A new PGM picture of a line, black on white. */
GString *strokes_picture(const Strokes *strokes, Box line);

/* screen.c */

/* A line's stay on the screen. Its picture is the file LINE_FILE, with its place in the array. */
typedef struct {
	Box box;
	double start, end;
} Sighting;

#define LINE_FILE "%s/line-%u.pgm"

typedef struct {
	GArray *sightings;
	GArray *key_frames; /* the times, as doubles, at which scenes begin */
	double length;	    /* of what could be decoded */
} Screen;

/* Fills in a Screen that was { 0 }. */
bool screen_watch(const MediaJob *job, int64_t stream, Screen *screen, GError **error);
void screen_clear(Screen *screen);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Screen, screen_clear)

/* ocr.c */

/* Fails with EX_CONFIG unless Tesseract has each language, as in "chi_sim+chi_tra". */
bool ocr_check(const char *language, GError **error);
/* Adds a caption for each sighting that reads as Chinese. */
bool ocr_read(const MediaJob *job, const char *language, const GArray *sightings, GArray *captions,
	      GError **error);

/* review.c */

bool local_review(void *self, MediaJob *job, GError **error);
