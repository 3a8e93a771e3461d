# rigsim_embed(TARGET SYMBOL FILE... [PARSED FILE...]) compiles data files into TARGET as the EmbeddedFiles SYMBOL.
function(rigsim_embed target symbol)
  cmake_parse_arguments(EMBED "" "" PARSED ${ARGN})
  set(output ${PROJECT_BINARY_DIR}/generated/${symbol}.c)
  set(plain ${EMBED_UNPARSED_ARGUMENTS})
  list(REMOVE_ITEM plain ${EMBED_PARSED} "")
  add_custom_command(
    OUTPUT ${output}
    COMMAND embed ${PROJECT_SOURCE_DIR} ${symbol} ${output} ${plain} --parsed ${EMBED_PARSED}
    DEPENDS embed ${plain} ${EMBED_PARSED}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()

# rigsim_folder(NAME USES library... [DATA pattern...] [PARSED pattern...]) makes a library of every C file
# under NAME, except those in a subfolder with a CMakeLists.txt of its own. PARSED is the data that most jobs read.
function(rigsim_folder name)
  cmake_parse_arguments(FOLDER "" "" "USES;DATA;PARSED" ${ARGN})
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
    list(TRANSFORM FOLDER_PARSED PREPEND ${root}/)
    file(GLOB parsed ${FOLDER_PARSED})
    rigsim_embed(${name} ${name}_files ${data} PARSED ${parsed})
  endif()
endfunction()
