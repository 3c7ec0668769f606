# libonnxlint, shared and static, from ${engine_objects}.

add_library(onnxlint_shared SHARED ${engine_objects})
target_link_libraries(onnxlint_shared PRIVATE PkgConfig::CJSON PkgConfig::PROTOBUF_C PkgConfig::UTF8PROC
                                              Threads::Threads m)
target_link_options(onnxlint_shared PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(onnxlint_shared PROPERTIES OUTPUT_NAME onnxlint LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(SKBUILD)
  return()
endif()
set_target_properties(onnxlint_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

# One object whose inner names are local, so that none clashes with a name of the user's.
add_custom_command(OUTPUT whole.o DEPENDS engine
                   COMMAND ${CMAKE_LINKER} -r --whole-archive $<TARGET_FILE:engine> -o whole.o
                   COMMAND ${CMAKE_OBJCOPY} --localize-hidden whole.o)
add_library(onnxlint_static STATIC whole.o)
set_target_properties(onnxlint_static PROPERTIES OUTPUT_NAME onnxlint LINKER_LANGUAGE C
                                                 ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(onnxlint_static INTERFACE cjson protobuf-c utf8proc pthread m)

foreach(kind shared static)
  set_target_properties(onnxlint_${kind} PROPERTIES EXPORT_NAME ${kind})
  install(TARGETS onnxlint_${kind} EXPORT onnxlint INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endforeach()
install(FILES ${PROJECT_SOURCE_DIR}/include/onnxlint.h TYPE INCLUDE)

include(CMakePackageConfigHelpers)
set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/onnxlint)
write_basic_package_version_file(onnxlint-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT onnxlint NAMESPACE onnxlint:: FILE onnxlint-config.cmake DESTINATION ${package_directory})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/onnxlint-config-version.cmake DESTINATION ${package_directory})

# Relative, so that it holds under any --prefix.
file(RELATIVE_PATH libraries_to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/onnxlint.pc.in onnxlint.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/onnxlint.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
