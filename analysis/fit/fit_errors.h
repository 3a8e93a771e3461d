#include "analysis/fit/left_out.h"
