set(generated ${PROJECT_BINARY_DIR}/generated)

file(GLOB families CONFIGURE_DEPENDS shapes/ops/*.c)
list_file_stems(shape_families.inc ${families})
file(GLOB methods CONFIGURE_DEPENDS api/methods/*.c)
list_file_stems(methods.inc ${methods})
file(GLOB passes CONFIGURE_DEPENDS fix/passes/*.c)
list_file_stems(passes.inc ${passes})
# rules/GROUP/NAME.c defines rule_NAME. What several rules share is in common/.
file(GLOB rule_files CONFIGURE_DEPENDS ../rules/*/*.c)
list(FILTER rule_files EXCLUDE REGEX "/rules/common/")
list_file_stems(rules.inc ${rule_files})
list(TRANSFORM rule_files REPLACE ".*/([^/]+)/[^/]+$" "\"\\1\"," OUTPUT_VARIABLE groups)
list(JOIN groups "\n" groups)
file(CONFIGURE OUTPUT ${generated}/rule_groups.inc CONTENT "${groups}\n")

find_program(PROTOC protoc REQUIRED)
add_custom_command(OUTPUT ${generated}/onnx.pb-c.c ${generated}/onnx.pb-c.h DEPENDS format/onnx.proto
                   COMMAND ${PROTOC} --c_out=${generated} onnx.proto
                   WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/format)
file(GLOB target_data CONFIGURE_DEPENDS targets/data/*.txt)
add_custom_command(OUTPUT ${generated}/target_texts.inc DEPENDS targets/embed.cmake ${target_data}
                   COMMAND ${CMAKE_COMMAND} -DOUTPUT=${generated}/target_texts.inc -P targets/embed.cmake
                   WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
add_custom_target(schema DEPENDS ${generated}/onnx.pb-c.h ${generated}/target_texts.inc)

# Their loops are written for the vectoriser, which -O2 hardly uses.
set_source_files_properties(weights/extremes.c weights/channels.c PROPERTIES COMPILE_OPTIONS -O3)

add_library(engine_usage INTERFACE)
target_include_directories(engine_usage INTERFACE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}
                                                  ${PROJECT_SOURCE_DIR}/include)
target_include_directories(engine_usage SYSTEM INTERFACE ${generated})
target_link_libraries(engine_usage INTERFACE PkgConfig::CJSON ${PROTOBUF_C_LIBRARY}
                                             ${UTF8PROC_LIBRARY} Threads::Threads m)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS layers.txt)
file(STRINGS layers.txt layers REGEX "^[a-z]")
foreach(layer IN LISTS layers)
  separate_arguments(layer)
  list(POP_FRONT layer name)
  list(TRANSFORM layer REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/\\1/*.c")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer})
  if(sources)
    add_library(layer_${name} OBJECT ${sources})
    target_link_libraries(layer_${name} PRIVATE engine_usage)
    add_dependencies(layer_${name} schema)
    list(APPEND engine_objects $<TARGET_OBJECTS:layer_${name}>)
  endif()
endforeach()
target_sources(layer_format PRIVATE ${generated}/onnx.pb-c.c)

add_library(engine STATIC ${engine_objects})
target_link_libraries(engine PUBLIC engine_usage)
include(api/library.cmake)

# What the client and the daemon share. It is no part of the library.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS service/*.c)
add_library(service STATIC ${sources})
target_link_libraries(service PUBLIC engine ${UV_LIBRARY})
