file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB families CONFIGURE_DEPENDS shapes/ops/*.c)
list_file_stems(shape_families.inc ${families})

add_library(engine STATIC ${sources})
target_include_directories(engine PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(engine SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(engine PUBLIC PkgConfig::CJSON PkgConfig::PROTOBUF_C PkgConfig::UTF8PROC
                                    Threads::Threads m)

file(GLOB methods CONFIGURE_DEPENDS api/methods/*.c)
list_file_stems(methods.inc ${methods})
