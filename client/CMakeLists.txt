# commands/NAME.c defines command_NAME.
file(GLOB commands CONFIGURE_DEPENDS commands/*.c)
list_file_stems(commands.inc ${commands})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/client/(main\\.c|.*/node_modules/.*)$")
add_library(client STATIC ${sources})
target_link_libraries(client PUBLIC service)

add_executable(onnxlint-client main.c)
target_link_libraries(onnxlint-client PRIVATE client)
install(TARGETS onnxlint-client)
