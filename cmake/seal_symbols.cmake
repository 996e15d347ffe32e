# A script, run at build time with NM and OBJCOPY. Makes every symbol that OBJECT defines local, but for the API.

# objcopy leaves C++'s "unique" symbols global unless they are first made weak. They are listed one by one: a pattern
# would weaken references too, and the linker would then drop libmvec and libstdc++ as not needed.
execute_process(COMMAND ${NM} --portability ${OBJECT} OUTPUT_VARIABLE symbols RESULT_VARIABLE failed)
string(REGEX MATCHALL "[^ \n]+ u " unique "${symbols}")
list(TRANSFORM unique REPLACE "(.*) u " "--weaken-symbol=\\1")
if(NOT failed)
  execute_process(COMMAND ${OBJCOPY} ${unique} ${OBJECT} RESULT_VARIABLE failed)
endif()
if(NOT failed)
  execute_process(COMMAND ${OBJCOPY} --wildcard --keep-global-symbol=treadle_* ${OBJECT} RESULT_VARIABLE failed)
endif()
if(failed)
  message(FATAL_ERROR "cannot hide the internal names of ${OBJECT}: ${failed}")
endif()
