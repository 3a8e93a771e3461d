# rigsim_embed(TARGET SYMBOL FILE...) compiles data files into TARGET as the EmbeddedFiles SYMBOL.
function(rigsim_embed target symbol)
  set(output ${PROJECT_BINARY_DIR}/generated/${symbol}.c)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DSYMBOL=${symbol} -DOUTPUT=${output}
            "-DFILES=${ARGN}" -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${ARGN} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()

# rigsim_folder(NAME USES library... [DATA pattern...]) makes a library of every C file under NAME,
# except those in a subfolder with a CMakeLists.txt of its own.
function(rigsim_folder name)
  cmake_parse_arguments(FOLDER "" "" "USES;DATA" ${ARGN})
  set(root ${PROJECT_SOURCE_DIR}/${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}/*.c)
  file(GLOB_RECURSE separate CONFIGURE_DEPENDS RELATIVE ${root} ${root}/CMakeLists.txt)
  foreach(list_file IN LISTS separate)
    get_filename_component(subfolder ${list_file} DIRECTORY)
    file(GLOB_RECURSE own ${root}/${subfolder}/*.c)
    list(REMOVE_ITEM sources ${own} "")
  endforeach()
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${FOLDER_USES})
  if(FOLDER_DATA)
    list(TRANSFORM FOLDER_DATA PREPEND ${root}/)
    file(GLOB_RECURSE data CONFIGURE_DEPENDS ${FOLDER_DATA})
    rigsim_embed(${name} ${name}_files ${data})
  endif()
endfunction()
