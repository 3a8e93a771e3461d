/* What rigsim calibrate found: for the screen, for programs, and as the overlay's text. */
#ifndef CLI_SCREENS_CALIBRATION_H
#define CLI_SCREENS_CALIBRATION_H

#include "analysis/calibration/calibration.h"

/* `path` is where the overlay was written; with NULL, the screen shows it. */
void print_calibration(Arena *arena, const Calibration *calibration, const char *path);
json_t *calibration_json(Arena *arena, const Calibration *calibration);
const char *calibration_yaml(Arena *arena, const Calibration *calibration);

#endif
