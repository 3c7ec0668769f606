add_executable(onnxlint-reference main.c manual.c completions.c)
target_link_libraries(onnxlint-reference PRIVATE client)
set_target_properties(onnxlint-reference PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

function(install_reference kind directory name)
  add_custom_command(OUTPUT ${kind} COMMAND onnxlint-reference ${kind} > ${kind}
                     DEPENDS onnxlint-reference)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${kind} DESTINATION ${directory} RENAME ${name})
endfunction()

install_reference(man ${CMAKE_INSTALL_MANDIR}/man1 onnxlint-client.1)
install_reference(bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions onnxlint-client)
install_reference(zsh ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions _onnxlint-client)
install_reference(fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d onnxlint-client.fish)
add_custom_target(programs ALL DEPENDS man bash zsh fish onnxlint-client onnxlintd onnxlint_shared onnxlint_static)

install(FILES onnxlintd.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
