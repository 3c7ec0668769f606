# What the Python wheel holds besides python/onnxlint: the library, both programs, and the shared
# libraries that they need beyond the C library.

# The package and the programs end up in different directories, so each has its own copies.
function(install_with_libraries destination libraries rpath)
  set_target_properties(${ARGN} PROPERTIES INSTALL_RPATH ${rpath})
  string(MAKE_C_IDENTIFIER "${ARGN}" set)
  install(TARGETS ${ARGN} RUNTIME_DEPENDENCY_SET ${set} DESTINATION ${destination} COMPONENT wheel)
  install(RUNTIME_DEPENDENCY_SET ${set} DESTINATION ${libraries} COMPONENT wheel
          PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread)\\.so")
endfunction()

install_with_libraries(onnxlint/lib onnxlint/lib "$ORIGIN" onnxlint_shared)
install_with_libraries(${SKBUILD_SCRIPTS_DIR} ${SKBUILD_DATA_DIR}/lib/onnxlint "$ORIGIN/../lib/onnxlint"
                       onnxlint-client onnxlintd)

foreach(package IN LISTS linked_packages ITEMS libcjson-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${SKBUILD_METADATA_DIR}/licenses
          RENAME copyright.${package} COMPONENT wheel OPTIONAL)
endforeach()
