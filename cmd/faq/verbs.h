/* The verbs of faq. */
#pragma once

#include "gaoku/cli.h"

