# Writes the units from ${SOURCE} to ${UNITS}, for the daemon at ${ONNXLINTD}.
cmake_policy(PUSH)
cmake_policy(SET CMP0053 NEW)
file(READ ${SOURCE}/hardening.conf HARDENING)
foreach(unit user/onnxlintd system/onnxlintd@)
  configure_file(${SOURCE}/${unit}.socket ${UNITS}/${unit}.socket COPYONLY)
  configure_file(${SOURCE}/${unit}.service.in ${UNITS}/${unit}.service @ONLY)
endforeach()
cmake_policy(POP)
