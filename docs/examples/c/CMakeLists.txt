# A project of its own, which uses an installed onnxlint.
cmake_minimum_required(VERSION 3.18)
project(onnxlint_example LANGUAGES C)

find_package(onnxlint REQUIRED)

add_executable(check check.c)
target_link_libraries(check PRIVATE onnxlint::shared)

add_executable(check-static check.c)
target_link_libraries(check-static PRIVATE onnxlint::static)
