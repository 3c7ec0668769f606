add_executable(bench_commands bench/commands.c bench/draft.c bench/inputs.c bench/measure.c
                              bench/process.c bench/tables.c)
target_link_libraries(bench_commands PRIVATE test_support)
set_target_properties(bench_commands PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(bench_commands onnxlint-client onnxlintd)

# No time is judged here: this keeps the benchmark in step with the commands.
add_test(NAME benchmark COMMAND bench_commands --rounds 1 --shrink 500 text findings files)
