/*
 * A Reader is a function that parses an input file into records. It passes good records and
 * rejected input to a Sink, which holds a callback for each.
 */
#pragma once

#include "gaoku/core/input_source.h"

/* Input that was rejected: the record if it could be parsed, and otherwise any raw bytes. */
typedef struct {
	Origin origin;
	const Record *record;
	const char *bytes;
	size_t size;
	const GError *cause;
} Reject;

/*
 * The field that is added to a rejected record when it is saved, to say where it was read and why
 * it was refused.
 */
#define REJECT_NOTE "_reject"

typedef bool (*RejectFn)(const Reject *reject, void *data, GError **error);

typedef struct {
	RecordFn take;
	void *data;
	/*
	 * The callback for bad input. If it is NULL, bad input stops the reader with an error that
	 * names the file and line.
	 */
	RejectFn reject;
	void *reject_data;
	size_t seen;  /* the number of records read so far, good and bad */
	bool stopped; /* the reader failed because of a callback, not because of its input */
	/*
	 * If true, a previously rejected record that is read again keeps the field that says why it
	 * was rejected.
	 */
	bool keeps_reject_note;
	bool accepts_nan; /* If true, NaN and Infinity in JSON are read as null. */
} Sink;

typedef bool (*Reader)(InputSource *source, Sink *sink, void *settings, GError **error);

/*
 * Passes a record to the sink's callback. An EX_DATAERR rejects the record and reading continues.
 */
bool sink_take(Sink *sink, Record *record, GError **error);
/*
 * Parses one JSON object and passes it to the sink's callback. If the object is a saved copy of
 * rejected input, the original input is extracted and processed again.
 */
bool sink_take_json(Sink *sink, Origin origin, const char *bytes, size_t size, GError **error);
/* Rejects input that could not be parsed into a record. */
bool sink_reject(Sink *sink, const Reject *reject, GError **error);

/* A Reader for one JSON object a line. It skips blank lines and has no settings. */
bool read_ndjson(InputSource *source, Sink *sink, void *settings, GError **error);

/*
 * The settings of read_lines(): a callback that receives each line as plain text. The sink's record
 * callback is not called.
 */
typedef struct {
	bool (*take)(const char *line, size_t size, Origin origin, void *data, GError **error);
	void *data;
} LineHandler;

bool read_lines(InputSource *source, Sink *sink, void *lines, GError **error);

/*
 * Appends rejected input as one NDJSON line, from which sink_take_json() can read it again later.
 */
void reject_append(GString *out, const Reject *reject, const char *program);
