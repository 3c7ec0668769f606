# Everything but main, so that the tests and the fuzzers can use the parts.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(daemon STATIC ${sources})
target_link_libraries(daemon PUBLIC service)

add_executable(onnxlintd main.c)
target_link_libraries(onnxlintd PRIVATE daemon)
install(TARGETS onnxlintd)
