# GROUP/NAME.c defines rule_NAME. What several rules share is in common/.
file(GLOB rule_files CONFIGURE_DEPENDS structure/*.c types/*.c shapes/*.c weights/*.c hygiene/*.c
     targets/*.c)
file(GLOB common CONFIGURE_DEPENDS common/*.c)
list_file_stems(rules.inc ${rule_files})

add_library(rules STATIC table.c ${rule_files} ${common})
target_include_directories(rules PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(rules PUBLIC engine)
