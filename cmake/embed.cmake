# Script mode: writes OUTPUT, a C file that holds FILES as the EmbeddedFiles named SYMBOL.
set(arrays "")
set(rows "")
set(count 0)
foreach(file IN LISTS FILES)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  file(RELATIVE_PATH path ${ROOT} ${file})
  string(APPEND arrays "static const unsigned char file_${count}[] = {${bytes}0};\n")
  string(APPEND rows "{\"${path}\", (const char *)file_${count}, sizeof file_${count} - 1},\n")
  math(EXPR count "${count} + 1")
endforeach()
file(WRITE ${OUTPUT}
     "#include \"sim/base/embedded.h\"\n${arrays}"
     "static const EmbeddedFile files[] = {${rows}{NULL, NULL, 0}};\n"
     "const EmbeddedFiles ${SYMBOL} = {files, ${count}};\n")
