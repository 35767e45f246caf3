// icu.h: the system's ICU4C, opened on first use, as one table of its C functions.
//
// A build without ICU's headers defines VT_NO_ICU, and has only icu_is_available().
#pragma once

#include "base/compiler.h"

#ifdef VT_NO_ICU

static inline bool icu_is_available(void) { return false; }

#else

#include <unicode/ubrk.h>
#include <unicode/ucal.h>
#include <unicode/uchar.h>
#include <unicode/ucol.h>
#include <unicode/ucoleitr.h>
#include <unicode/ucurr.h>
#include <unicode/udat.h>
#include <unicode/udateintervalformat.h>
#include <unicode/udatpg.h>
#include <unicode/uiter.h>
#include <unicode/uldnames.h>
#include <unicode/ulistformatter.h>
#include <unicode/uloc.h>
#include <unicode/unumberformatter.h>
#include <unicode/unumberrangeformatter.h>
#include <unicode/unumsys.h>
#include <unicode/upluralrules.h>
#include <unicode/ureldatefmt.h>
#include <unicode/ures.h>
#include <unicode/uscript.h>
#include <unicode/uset.h>
#include <unicode/ustring.h>

// clang-format off
#define ICU_FUNCTIONS(X) \
    X(u_errorName) X(u_getIntPropertyValue) X(u_getPropertyValueEnum) X(u_strToLower) X(u_strToUpper) \
    X(ubrk_close) X(ubrk_current) X(ubrk_following) X(ubrk_getRuleStatus) X(ubrk_next) X(ubrk_open) \
    X(ubrk_preceding) X(ubrk_setText) \
    X(ucal_clear) X(ucal_close) X(ucal_get) X(ucal_getCanonicalTimeZoneID) X(ucal_getKeywordValuesForLocale) \
    X(ucal_getLimit) X(ucal_getMillis) X(ucal_getTimeZoneTransitionDate) X(ucal_open) \
    X(ucal_openTimeZoneIDEnumeration) X(ucal_set) X(ucal_setGregorianChange) X(ucal_setMillis) \
    X(ucfpos_close) X(ucfpos_getCategory) X(ucfpos_getField) X(ucfpos_getIndexes) X(ucfpos_open) \
    X(ucol_clone) X(ucol_close) X(ucol_closeElements) X(ucol_countAvailable) X(ucol_getAttribute) \
    X(ucol_getAvailable) X(ucol_getContractionsAndExpansions) X(ucol_getKeywordValues) \
    X(ucol_getKeywordValuesForLocale) X(ucol_next) X(ucol_open) X(ucol_openElements) X(ucol_setAttribute) \
    X(ucol_setText) X(ucol_strcoll) X(ucol_strcollIter) \
    X(ucurr_getDefaultFractionDigits) X(ucurr_getName) \
    X(udat_close) X(udat_formatCalendar) X(udat_formatForFields) X(udat_open) X(udat_toPattern) \
    X(udatpg_close) X(udatpg_getBestPatternWithOptions) X(udatpg_getDefaultHourCycle) \
    X(udatpg_getFieldDisplayName) X(udatpg_getSkeleton) X(udatpg_open) \
    X(udtitvfmt_close) X(udtitvfmt_closeResult) X(udtitvfmt_formatCalendarToResult) X(udtitvfmt_open) \
    X(udtitvfmt_openResult) X(udtitvfmt_resultAsValue) \
    X(uenum_close) X(uenum_next) \
    X(ufieldpositer_close) X(ufieldpositer_next) X(ufieldpositer_open) \
    X(ufmtval_getString) X(ufmtval_nextPosition) \
    X(uiter_setString) \
    X(uldn_close) X(uldn_keyValueDisplayName) X(uldn_localeDisplayName) X(uldn_openForContext) \
    X(uldn_regionDisplayName) X(uldn_scriptDisplayName) \
    X(ulistfmt_close) X(ulistfmt_closeResult) X(ulistfmt_formatStringsToResult) X(ulistfmt_openForType) \
    X(ulistfmt_openResult) X(ulistfmt_resultAsValue) \
    X(uloc_addLikelySubtags) X(uloc_forLanguageTag) X(uloc_getDefault) X(uloc_openAvailableByType) \
    X(uloc_toLanguageTag) X(uloc_toLegacyType) X(uloc_toUnicodeLocaleType) \
    X(unum_open) X(unum_setAttribute) \
    X(unumf_close) X(unumf_closeResult) X(unumf_formatDecimal) X(unumf_formatDouble) \
    X(unumf_openForSkeletonAndLocale) X(unumf_openResult) X(unumf_resultAsValue) \
    X(unumrf_close) X(unumrf_closeResult) X(unumrf_formatDecimalRange) X(unumrf_formatDoubleRange) \
    X(unumrf_openForSkeletonWithCollapseAndIdentityFallback) X(unumrf_openResult) X(unumrf_resultAsValue) \
    X(unumrf_resultGetIdentityResult) \
    X(unumsys_close) X(unumsys_getDescription) X(unumsys_getName) X(unumsys_isAlgorithmic) X(unumsys_open) \
    X(unumsys_openAvailableNames) X(unumsys_openByName) \
    X(uplrules_close) X(uplrules_getKeywords) X(uplrules_openForType) X(uplrules_selectForRange) \
    X(uplrules_selectFormatted) \
    X(ureldatefmt_close) X(ureldatefmt_closeResult) X(ureldatefmt_formatNumericToResult) \
    X(ureldatefmt_formatToResult) X(ureldatefmt_open) X(ureldatefmt_openResult) X(ureldatefmt_resultAsValue) \
    X(ures_close) X(ures_getByIndex) X(ures_getByKey) X(ures_getIntVector) X(ures_getKey) X(ures_getSize) \
    X(ures_getString) X(ures_open) X(ures_openDirect) \
    X(uscript_getSampleString) X(uscript_isRightToLeft) \
    X(uset_close) X(uset_getItem) X(uset_getItemCount) X(uset_openEmpty)
// clang-format on

// ICU's headers rename each function after their version, and so each member here.
#define AS_ICU_MEMBER(name) __typeof__(name) *(name);
typedef struct {
    ICU_FUNCTIONS(AS_ICU_MEMBER)
} Icu;

// Written once for the process. Call through it only after icu_is_available() has said yes.
extern Icu icu;

// The first call opens the library, which takes about a millisecond. Safe from any thread.
bool icu_is_available(void);

#endif
