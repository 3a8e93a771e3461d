# What `cmake --install` and the .deb hold. The program needs none of the other files to run.
include(GNUInstallDirs)
install(TARGETS rigsim)
install(FILES ${PROJECT_BINARY_DIR}/generated/rigsim.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/generated/rigsim.bash RENAME rigsim
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES LICENSE RENAME copyright TYPE DOC)
include(${CMAKE_CURRENT_LIST_DIR}/licences.cmake)
install(FILES README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC)
file(GLOB_RECURSE examples CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} scenarios/*.yaml scenarios/*.json)
list(FILTER examples EXCLUDE REGEX "^scenarios/(import|export)/") # tables that the program holds
foreach(example IN LISTS examples)
  get_filename_component(folder ${example} DIRECTORY)
  install(FILES ${example} DESTINATION ${CMAKE_INSTALL_DOCDIR}/${folder})
endforeach()

# What pyproject.toml adds to the Python package.
install(TARGETS rigsim DESTINATION rigsim/bin COMPONENT wheel EXCLUDE_FROM_ALL)
install(FILES analysis/python/rigsim_command.py DESTINATION . COMPONENT wheel EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "The rigsim maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "simulator of distributed training on GPU clusters")
set(CPACK_PACKAGE_DESCRIPTION
    "Predicts whether a training job fits on a cluster, how long it takes and\nwhat it costs.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON) # the libraries' package names differ between releases
include(CPack)
