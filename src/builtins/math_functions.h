// math_functions.h: what Math's methods compute, on plain doubles, so that compiled code can call them.
#pragma once

#include "vm/realm.h"

typedef double (*UnaryMathFunction)(double);

// For the name of a method of Math that maps one number to another; otherwise null.
UnaryMathFunction math_unary_function(Atom name);

double math_round(double x);
double math_max(double a, double b);
double math_min(double a, double b);
double math_atan2(double y, double x);
double math_random(Realm *realm);
