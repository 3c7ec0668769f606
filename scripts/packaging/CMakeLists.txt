add_executable(onnxlint-reference main.c manual.c completions.c)
target_link_libraries(onnxlint-reference PRIVATE client daemon)
set_target_properties(onnxlint-reference PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Debian's zsh looks in vendor-completions under /usr, and every zsh in site-functions elsewhere.
install(CODE [[
  set(zsh_directory site-functions)
  if(CMAKE_INSTALL_PREFIX STREQUAL "/usr")
    set(zsh_directory vendor-completions)
  endif()]])

function(install_reference program kind directory name)
  set(file ${CMAKE_CURRENT_BINARY_DIR}/${program}.${kind})
  add_custom_command(OUTPUT ${file} COMMAND onnxlint-reference ${program} ${kind} > ${file}
                     DEPENDS onnxlint-reference)
  install(FILES ${file} DESTINATION ${directory} RENAME ${name})
  set(references ${references} ${file} PARENT_SCOPE)
endfunction()

foreach(program onnxlint-client onnxlintd)
  install_reference(${program} man ${CMAKE_INSTALL_MANDIR}/man1 ${program}.1)
  install_reference(${program} bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions ${program})
  install_reference(${program} zsh ${CMAKE_INSTALL_DATADIR}/zsh/\${zsh_directory} _${program})
  install_reference(${program} fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d ${program}.fish)
endforeach()
add_custom_target(programs ALL DEPENDS ${references} onnxlint-client onnxlintd onnxlint_shared onnxlint_static)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The onnxlint authors <onnxlint@onnxlint.invalid>" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION
    "Tells every fault in a model, the shape of every tensor, and which input\nsizes work.")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/debian/finish.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS graphviz)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/debian/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
