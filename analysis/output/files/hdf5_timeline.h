/* One run's steps, timeline, ranks, memory and links, in a group of an HDF5 file. */
#ifndef ANALYSIS_OUTPUT_FILES_HDF5_TIMELINE_H
#define ANALYSIS_OUTPUT_FILES_HDF5_TIMELINE_H

#include "analysis/output/files/hdf5_table.h"
#include "analysis/output/timeline/timeline.h"

/* The writer keeps any failure. */
TimelineSink hdf5_timeline_sink(Hdf5 *writer, hid_t group);

#endif
