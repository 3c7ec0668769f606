file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB families CONFIGURE_DEPENDS shapes/ops/*.c)
list_file_stems(shape_families.inc ${families})

find_program(PROTOC_C protoc-c REQUIRED)
set(schema ${PROJECT_BINARY_DIR}/generated/onnx.pb-c)
add_custom_command(OUTPUT ${schema}.c ${schema}.h DEPENDS format/onnx.proto
                   COMMAND ${PROTOC_C} --c_out=${PROJECT_BINARY_DIR}/generated onnx.proto
                   WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/format)

# Its loops are written for the vectoriser, which -O2 hardly uses.
set_source_files_properties(weights/extremes.c PROPERTIES COMPILE_OPTIONS -O3)

add_library(engine STATIC ${sources} ${schema}.c ${schema}.h)
target_include_directories(engine PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(engine SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(engine PUBLIC PkgConfig::CJSON ${PROTOBUF_C_LIBRARY} ${UTF8PROC_LIBRARY}
                                    Threads::Threads m)

file(GLOB methods CONFIGURE_DEPENDS api/methods/*.c)
list_file_stems(methods.inc ${methods})
