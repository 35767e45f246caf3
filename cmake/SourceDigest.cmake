# A script: writes to OUTPUT a C file with a digest of the sources under FOLDER. A snapshot names the engine that
# made it by this.

file(GLOB_RECURSE sources ${FOLDER}/*.c ${FOLDER}/*.h ${FOLDER}/*.inc)
set(digests "")
foreach(source ${sources})
  file(MD5 ${source} digest)
  string(APPEND digests ${digest})
endforeach()
string(MD5 digest "${digests}")
file(WRITE ${OUTPUT} "const char source_digest[] = \"${digest}\";\n")
