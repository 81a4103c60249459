/* Running a job's command under its guard, again if it fails. */
#pragma once

#include "relay.h"
#include "verbs.h"

typedef struct {
	const Plan *plan;
	Store *store;
	Fence *fence;
	char *fence_address;
	Relay *relay;
	Record *run;
	RunState wanted; /* by those who wrote to the store meanwhile */
} Holder;

/* Gives the run its final state, exitStatus, cause, attempts and stderr. */
void make_attempts(Holder *holder);
