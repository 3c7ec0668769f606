target_link_libraries(test_lsp PRIVATE client)
add_dependencies(test_lsp onnxlintd onnxlint-client)

find_program(NEOVIM nvim)
if(NOT NEOVIM)
  message(STATUS "Neovim is not installed, so the language server will not be tested with it")
endif()
target_compile_definitions(test_lsp PRIVATE HAS_NEOVIM=$<BOOL:${NEOVIM}>)
