// collate.h: a dictionary order for text that needs no locale data.
#pragma once

#include "base/guard.h"
#include "base/text.h"

// -1, 0 or 1. Letters count first, then accents, then case, small before capital. For ASCII this is the
// order of Unicode's root locale; other letters sort by the code point of their small form. Canonically
// equivalent texts are equal. The result means nothing if the guard asks to stop.
int unicode_collate(Guard *guard, Text a, Text b);
