include(GNUInstallDirs)

# The units in the build tree run the daemon that is built there. The installed ones are made again
# at install time, when the prefix is final.
set(SOURCE ${CMAKE_CURRENT_SOURCE_DIR})
set(UNITS ${CMAKE_CURRENT_BINARY_DIR})
set(ONNXLINTD ${PROJECT_BINARY_DIR}/onnxlintd)
include(units.cmake)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS hardening.conf)

set(staged ${CMAKE_CURRENT_BINARY_DIR}/installed)
install(CODE "
  set(SOURCE \"${SOURCE}\")
  set(UNITS \"${staged}\")
  get_filename_component(ONNXLINTD \"${CMAKE_INSTALL_BINDIR}/onnxlintd\" ABSOLUTE
                         BASE_DIR \"\${CMAKE_INSTALL_PREFIX}\")
  include(\"${SOURCE}/units.cmake\")")
# systemd looks for user units in share/ under every prefix, ~/.local included.
install(DIRECTORY ${staged}/user DESTINATION ${CMAKE_INSTALL_DATADIR}/systemd)
install(DIRECTORY ${staged}/system DESTINATION lib/systemd)
