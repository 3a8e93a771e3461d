/* Checks a built workforce for the mistakes of a builder that would otherwise show as a deadlock, or as a
 * wrong number. */
#ifndef MODELS_WORKFORCE_VALIDATE_H
#define MODELS_WORKFORCE_VALIDATE_H

#include "models/workforce/workforce.h"

/* The members of each group issue the same transfers in the same order, nobody else issues them, and every
 * step frees what it allocates. A failure is ERROR_SYSTEM. Loops are not unrolled. */
bool workforce_validate(Arena *arena, const Workforce *workforce, Error *error);

#endif
