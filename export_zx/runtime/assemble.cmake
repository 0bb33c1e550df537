find_program(Z80_AS z80-unknown-coff-as REQUIRED)
find_program(Z80_LD z80-unknown-coff-ld REQUIRED)
find_program(Z80_NM z80-unknown-coff-nm REQUIRED)
find_program(Z80_OBJCOPY z80-unknown-coff-objcopy REQUIRED)

set(opcodes ${PROJECT_SOURCE_DIR}/dbms/image/opcodes.def)
file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.asm)
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/memory.asm origin REGEX "^origin ")
string(REGEX MATCH "0x[0-9A-F]+" origin "${origin}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/memory.asm)

# The exporter and the emulator learn every address from the symbols, so none is written down twice.
add_custom_command(
  OUTPUT runtime.bin runtime.sym
  COMMAND ${CMAKE_CXX_COMPILER} -E -P -x c++ "-DOP(name,...)= jp op_##name" ${opcodes} -o opcodes.inc
  COMMAND ${Z80_AS} -march=z80+full --fatal-warnings -I ${CMAKE_CURRENT_LIST_DIR}
          ${CMAKE_CURRENT_LIST_DIR}/runtime.asm -o runtime.o
  COMMAND ${Z80_LD} --fatal-warnings -Ttext=${origin} runtime.o -o runtime.coff
  COMMAND ${Z80_OBJCOPY} -O binary -j .text runtime.coff runtime.bin
  COMMAND ${Z80_NM} -P runtime.coff > runtime.sym
  DEPENDS ${sources} ${opcodes}
  COMMENT "Assembling the Z80 runtime"
  VERBATIM)
