add_dependencies(test_daemon onnxlintd onnxlint-client)

find_program(SYSTEMD_ANALYZE systemd-analyze)
if(NOT SYSTEMD_ANALYZE)
  message(STATUS "systemd is not installed, so its units and activation will not be tested")
endif()
target_compile_definitions(test_daemon PRIVATE HAS_SYSTEMD=$<BOOL:${SYSTEMD_ANALYZE}>)
