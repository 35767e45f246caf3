/* Keeps all code in one section, so that the distances between functions, by which a snapshot names them, are the
   same in every program that links the library. */
SECTIONS
{
  .text 0 : { *(.text.unlikely .text.unlikely.*) *(.text .text.*) }
}
