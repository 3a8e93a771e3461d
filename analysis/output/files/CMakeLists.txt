# HDF5 stays out of the other libraries. Linked as a shared library it takes 5 ms to load on every start, so
# the static one is used where the system has it.
if(NOT DEFINED HDF5_USE_STATIC_LIBRARIES)
  find_library(RIGSIM_HDF5_ARCHIVE NAMES libhdf5_serial.a libhdf5.a)
  if(RIGSIM_HDF5_ARCHIVE)
    set(HDF5_USE_STATIC_LIBRARIES ON)
  endif()
endif()
find_package(HDF5 1.10.3 COMPONENTS C HL)
rigsim_require(HDF5_FOUND HDF5 libhdf5-dev)
if(HDF5_USE_STATIC_LIBRARIES)
  # CMake learns what the archive needs from the h5cc script, which fails in a folder with a space in its name.
  foreach(name sz z crypto curl)
    find_library(RIGSIM_HDF5_NEEDS_${name} ${name})
    if(RIGSIM_HDF5_NEEDS_${name})
      list(APPEND HDF5_LIBRARIES ${RIGSIM_HDF5_NEEDS_${name}})
    endif()
  endforeach()
  list(APPEND HDF5_LIBRARIES ${CMAKE_DL_LIBS})
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(files STATIC ${sources})
target_include_directories(files SYSTEM PRIVATE ${HDF5_INCLUDE_DIRS})
target_link_libraries(files PUBLIC analysis PRIVATE ${HDF5_HL_LIBRARIES} ${HDF5_LIBRARIES})
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # HDF5 lists curl and OpenSSL for a cloud driver that is never called.
  target_link_options(files INTERFACE LINKER:--as-needed)
endif()
