# A script, run at build time. Writes OUTPUT, a C file that holds the kernels which NVRTC compiles and, found by
# following their includes, every file that they need from SOURCE (the src/ folder) or from the public headers.

cmake_minimum_required(VERSION 3.18)
set(kernels ${SOURCE}/backend/cuda/formula_kernels)
file(GLOB libc RELATIVE ${kernels}/libc ${kernels}/libc/*.h)
file(GLOB pending RELATIVE ${SOURCE} ${kernels}/*.cuh)
list(APPEND pending ${libc})

set(seen "")
set(count 0)
while(pending)
  list(POP_FRONT pending name)
  if(name IN_LIST seen)
    continue()
  endif()
  list(APPEND seen ${name})
  foreach(folder ${SOURCE} ${SOURCE}/../include ${kernels}/libc)
    if(EXISTS ${folder}/${name})
      file(READ ${folder}/${name} text)
      string(REGEX MATCHALL "#include \"[^\"]+" included "${text}")
      list(TRANSFORM included REPLACE "#include \"" "")
      list(APPEND pending ${included})

      file(READ ${folder}/${name} bytes HEX)
      string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
      string(APPEND arrays "static const unsigned char TEXT_${count}[] = {${bytes}0};\n")
      string(APPEND table "    {\"${name}\", (const char *)TEXT_${count}},\n")
      math(EXPR count "${count} + 1")
      break()
    endif()
  endforeach()
endwhile()

file(WRITE ${OUTPUT} "#include \"backend/cuda/embedded.h\"\n\n${arrays}\n"
  "const embedded_file EMBEDDED_FILES[] = {\n${table}};\nconst int EMBEDDED_FILE_COUNT = ${count};\n")
