#include "scenarios/reader/sections/section.h"

const Section *const scenario_sections[] = {
    &software_section,    &inference_section, &rl_section,         &training_section,
    &input_section,       &parallel_section,  &simulation_section, &faults_section,
    &reliability_section, &economics_section, &measured_section,
};
const int scenario_section_count = COUNT_OF(scenario_sections);
