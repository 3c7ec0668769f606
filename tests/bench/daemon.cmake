add_executable(bench_daemon bench/daemon.c bench/daemon_models.c bench/process.c)
target_link_libraries(bench_daemon PRIVATE test_support)
set_target_properties(bench_daemon PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(bench_daemon onnxlintd)
