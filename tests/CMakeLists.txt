pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC support)
target_link_libraries(test_support PUBLIC daemon PkgConfig::CHECK)
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               PROGRAM_DIR="${PROJECT_BINARY_DIR}")

# Each directory that holds test_*.c files is one program, made of all its C files.
file(GLOB test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
list(TRANSFORM test_files REPLACE "/.*" "")
list(REMOVE_DUPLICATES test_files)
foreach(group IN LISTS test_files)
  file(GLOB sources CONFIGURE_DEPENDS ${group}/*.c)
  add_executable(test_${group} ${sources})
  target_link_libraries(test_${group} PRIVATE test_support)
  set_target_properties(test_${group} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(test_${group} programs)
  add_test(NAME ${group} COMMAND test_${group})
endforeach()

# Benchmarks and fuzz targets.
file(GLOB extras CONFIGURE_DEPENDS */*.cmake)
foreach(extra IN LISTS extras)
  include(${extra})
endforeach()
