cmake_minimum_required(VERSION 3.21)
project(rigsim VERSION 1.0.0 LANGUAGES C)

option(RIGSIM_WERROR "Treat compiler warnings as errors" OFF)
option(RIGSIM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(RIGSIM_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
option(RIGSIM_FUZZ "Build the libFuzzer targets, with the sanitizers; needs clang" OFF)
option(RIGSIM_TESTS "Build the tests when cmocka is installed" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2") # assertions are cheap, so they ship
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Without contraction, the same input gives the same bits on every processor.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    -ffp-contract=off)
add_compile_definitions(_XOPEN_SOURCE=700 RIGSIM_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
if(RIGSIM_WERROR)
  add_compile_options(-Werror)
endif()
if(RIGSIM_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(RIGSIM_SANITIZE OR RIGSIM_FUZZ)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined,float-cast-overflow)
  add_compile_definitions(RIGSIM_CHECKED) # switches on validators that are too slow to ship
endif()
if(RIGSIM_SANITIZE_THREADS)
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
endif()

include(cmake/libraries.cmake)
include(cmake/folders.cmake)

# Each folder may use only those before it.
rigsim_folder(sim USES GSL::gsl PkgConfig::YAML PkgConfig::JANSSON PkgConfig::UTF8PROC Threads::Threads m)
add_executable(embed cmake/embed.c)
target_link_libraries(embed PRIVATE sim)
rigsim_folder(topologies USES sim DATA catalog/*.yaml
              PARSED catalog/efficiency.yaml catalog/links.yaml catalog/operation.yaml)
rigsim_folder(models USES topologies DATA *.yaml zoo/*.json PARSED stacks/*.yaml spec/input/*.yaml)
rigsim_folder(scenarios USES models DATA published/*.yaml import/*.yaml export/*.yaml)
rigsim_folder(analysis USES scenarios
              DATA errors*.yaml errors/*.yaml output/page/*.html output/page/*.css output/page/*.js
              PARSED errors.yaml errors/memory.yaml errors/transformer.yaml)

foreach(part analysis/fit analysis/calibration analysis/output/files cli)
  add_subdirectory(${part})
endforeach()

include(cmake/install.cmake)

if(RIGSIM_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
if(RIGSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
