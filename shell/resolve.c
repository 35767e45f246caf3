// resolve.c: turns a module specifier into the real path of a file, as Node does for ES modules.
//
// A package without `exports` is entered through `module`, then `main`, then index.js.
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "shell/shell.h"

enum { MAX_TARGET_DEPTH = 32 };

typedef enum { FOUND, NO_MATCH, FAILED } Outcome; // FAILED has thrown

typedef struct {
    vt_isolate *iso;
    const char *specifier, *importer;
    char *real_path; // the result
} Request;

typedef struct {
    char folder[PATH_MAX];
    vt_value manifest; // undefined if it has none
} Package;

__attribute__((format(printf, 2, 3))) static Outcome fail(const Request *request, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *reason;
    if (vasprintf(&reason, format, arguments) < 0)
        reason = allocated(NULL);
    va_end(arguments);
    vt_throw_error(request->iso, VT_PLAIN_ERROR, "Cannot find module '%s' imported from '%s': %s",
                   request->specifier, request->importer, reason);
    free(reason);
    return FAILED;
}

// False, with errno set, if the path is too long.
static bool join(char path[PATH_MAX], const char *folder, const char *name)
{
    errno = ENAMETOOLONG;
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

static bool exists(const char *folder, const char *name, mode_t type)
{
    char path[PATH_MAX];
    struct stat status;
    return join(path, folder, name) && stat(path, &status) == 0 && (status.st_mode & S_IFMT) == type;
}

static Outcome find_file(const Request *request, const char *folder, const char *name)
{
    char path[PATH_MAX];
    name += strncmp(name, "./", 2) == 0 ? 2 : 0;
    if (join(path, folder, name) && realpath(path, request->real_path))
        return FOUND;
    return fail(request, "'%s': %s", path, strerror(errno));
}

// The root folder is the empty string, and has no parent.
static bool go_up(char *folder)
{
    char *slash = strrchr(folder, '/');
    if (slash)
        *slash = '\0';
    return slash;
}

static bool read_manifest(vt_isolate *iso, Package *package)
{
    char path[PATH_MAX];
    package->manifest = vt_undefined();
    if (!exists(package->folder, "package.json", S_IFREG) || !join(path, package->folder, "package.json"))
        return true;
    vt_value text = source_read_string(iso, path);
    package->manifest = text ? vt_json_parse(iso, text) : NULL;
    if (text && !package->manifest && !vt_isolate_termination(iso))
        vt_throw_error(iso, VT_SYNTAX_ERROR, "'%s' is not valid JSON", path);
    return package->manifest;
}

// Undefined if it is absent. Nothing that a script adds to Object.prototype counts.
static vt_value field(vt_isolate *iso, vt_value object, const char *name)
{
    vt_value key = vt_is_object(object) ? vt_string_new(iso, name) : NULL;
    vt_property property;
    return key && vt_object_get_own(iso, object, key, &property) == VT_YES ? property.value : vt_undefined();
}

// Null unless `value` is a string. The caller frees it.
static char *text_of(vt_isolate *iso, vt_value value)
{
    vt_utf8 text = value && vt_is_string(value) ? vt_to_utf8(iso, value) : (vt_utf8){0};
    char *copy = text.bytes ? allocated(strdup(text.bytes)) : NULL;
    vt_utf8_dispose(text);
    return copy;
}

static Outcome find_in_packages(const Request *request, const char *folder, const char *specifier);

// One look-up in a package's `exports` or `imports`.
typedef struct {
    const Request *request;
    const Package *package;
    const char *subpath;
    const char *star; // the part of `subpath` that a pattern's * stands for; null if no pattern matched
    size_t star_length;
} Mapping;

static Outcome follow_path_target(const Mapping *mapping, const char *target)
{
    char *path;
    size_t length;
    FILE *out = allocated(open_memstream(&path, &length));
    for (const char *c = target; *c; c++)
        fwrite(*c == '*' && mapping->star ? mapping->star : c, 1,
               *c == '*' && mapping->star ? mapping->star_length : 1, out);
    fclose(out);
    const char *folder = mapping->package->folder;
    Outcome outcome;
    if (strncmp(path, "./", 2) == 0 && !strstr(path, "/../"))
        outcome = find_file(mapping->request, folder, path);
    else if (mapping->subpath[0] == '#' && !strchr("./#", path[0]))
        outcome = find_in_packages(mapping->request, folder, path);
    else
        outcome = fail(mapping->request, "'%s/package.json' maps it to '%s', which is not inside the package",
                       folder, path);
    free(path);
    return outcome;
}

// A target is a path, null for one that is hidden, a list of fallbacks, or an object of conditions.
static Outcome follow_target(const Mapping *mapping, vt_value target, int depth)
{
    vt_isolate *iso = mapping->request->iso;
    if (!target)
        return FAILED;
    if (vt_is_null(target))
        return fail(mapping->request, "'%s/package.json' hides '%s'", mapping->package->folder,
                    mapping->subpath);
    char *path = text_of(iso, target);
    Outcome outcome = path ? follow_path_target(mapping, path) : NO_MATCH;
    free(path);
    vt_value keys = vt_is_object(target) && depth < MAX_TARGET_DEPTH ? vt_object_own_keys(iso, target) : NULL;
    for (uint32_t i = 0; keys && outcome == NO_MATCH && i < vt_array_length(keys); i++) {
        char *key = text_of(iso, vt_object_get_index(iso, keys, i));
        if (key &&
            (vt_kind_of(target) == VT_ARRAY || strcmp(key, "import") == 0 || strcmp(key, "default") == 0))
            outcome = follow_target(mapping, field(iso, target, key), depth + 1);
        free(key);
    }
    return outcome;
}

// The target of the most specific pattern in `map` that matches, or undefined.
static vt_value match_pattern(Mapping *mapping, vt_value map)
{
    vt_isolate *iso = mapping->request->iso;
    vt_value keys = vt_is_object(map) ? vt_object_own_keys(iso, map) : NULL, target = vt_undefined();
    size_t length = strlen(mapping->subpath), best_prefix = 0, best_suffix = 0;
    for (uint32_t i = 0; keys && i < vt_array_length(keys); i++) {
        char *key = text_of(iso, vt_object_get_index(iso, keys, i)), *star = key ? strchr(key, '*') : NULL;
        size_t prefix = star ? (size_t)(star - key) : 0, suffix = star ? strlen(star + 1) : 0;
        if (star && length > prefix + suffix && strncmp(key, mapping->subpath, prefix) == 0 &&
            strcmp(star + 1, mapping->subpath + length - suffix) == 0 &&
            (prefix > best_prefix || (prefix == best_prefix && suffix > best_suffix))) {
            best_prefix = prefix;
            best_suffix = suffix;
            target = field(iso, map, key);
            mapping->star = mapping->subpath + prefix;
            mapping->star_length = length - prefix - suffix;
        }
        free(key);
    }
    return target;
}

// `subpath` is ".", or starts with "./" or "#".
static Outcome follow_map(const Request *request, const Package *package, const char *map_name,
                          const char *subpath)
{
    Mapping mapping = {request, package, subpath, NULL, 0};
    vt_value map = field(request->iso, package->manifest, map_name),
             target = field(request->iso, map, subpath);
    // A map that is itself a target is short for {".": target}.
    if (vt_is_undefined(target))
        target = strcmp(subpath, ".") == 0 ? map : match_pattern(&mapping, map);
    Outcome outcome = follow_target(&mapping, target, 0);
    if (outcome != NO_MATCH)
        return outcome;
    return fail(request, "the \"%s\" of '%s/package.json' have no '%s' for import", map_name, package->folder,
                subpath);
}

static Outcome find_legacy_entry(const Request *request, const Package *package)
{
    static const char *const fields[] = {"module", "main"}, *const endings[] = {"", ".js", "/index.js"};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        char *entry = text_of(request->iso, field(request->iso, package->manifest, fields[i])),
             name[PATH_MAX];
        bool found = false;
        for (size_t j = 0; entry && !found && j < COUNT_OF(endings); j++)
            found = snprintf(name, sizeof(name), "%s%s", entry, endings[j]) < PATH_MAX &&
                    exists(package->folder, name, S_IFREG);
        free(entry);
        if (found)
            return find_file(request, package->folder, name);
    }
    return find_file(request, package->folder, "index.js");
}

static bool has_exports(vt_isolate *iso, const Package *package)
{
    vt_value exports = field(iso, package->manifest, "exports");
    return !vt_is_undefined(exports) && !vt_is_null(exports);
}

// `rest` is what follows the package's name in the specifier.
static Outcome enter_package(const Request *request, const Package *package, const char *rest)
{
    char subpath[PATH_MAX];
    snprintf(subpath, sizeof(subpath), ".%s", rest);
    if (has_exports(request->iso, package))
        return follow_map(request, package, "exports", subpath);
    return *rest ? find_file(request, package->folder, subpath) : find_legacy_entry(request, package);
}

static bool read_enclosing_package(vt_isolate *iso, const char *folder, Package *package)
{
    snprintf(package->folder, sizeof(package->folder), "%s", folder);
    while (!exists(package->folder, "package.json", S_IFREG) && go_up(package->folder))
        continue;
    return read_manifest(iso, package);
}

static Outcome find_in_packages(const Request *request, const char *folder, const char *specifier)
{
    const char *scope_end = specifier[0] == '@' ? strchr(specifier, '/') : NULL;
    const char *rest = strchrnul(scope_end ? scope_end + 1 : specifier, '/');
    char name[PATH_MAX], above[PATH_MAX];
    int prefix = (int)strlen("node_modules/");
    snprintf(name, sizeof(name), "node_modules/%.*s", (int)(rest - specifier), specifier);

    Package package;
    if (!read_enclosing_package(request->iso, folder, &package))
        return FAILED;
    vt_value own_name = vt_string_new(request->iso, name + prefix);
    if (own_name && has_exports(request->iso, &package) &&
        vt_strict_equals(request->iso, own_name, field(request->iso, package.manifest, "name")))
        return enter_package(request, &package, rest);

    snprintf(above, sizeof(above), "%s", folder);
    do {
        if (exists(above, name, S_IFDIR) && join(package.folder, above, name))
            return read_manifest(request->iso, &package) ? enter_package(request, &package, rest) : FAILED;
    } while (go_up(above));
    return fail(request, "there is no '%s' in '%s' or any folder above it%s", name, *folder ? folder : "/",
                exists(folder, specifier, S_IFREG) ? ". A relative path starts with './'" : "");
}

static Outcome find_by_url(const Request *request, const char *encoded)
{
    char path[PATH_MAX];
    size_t length = 0;
    for (const char *c = encoded; *c && *c != '?' && *c != '#' && length + 1 < sizeof(path); c++) {
        bool is_escape = *c == '%' && strspn(c + 1, "0123456789abcdefABCDEF") >= 2;
        path[length++] = is_escape ? (char)strtol((char[]){c[1], c[2], '\0'}, NULL, 16) : *c;
        c += is_escape ? 2 : 0;
    }
    path[length] = '\0';
    return find_file(request, "", path);
}

// The folder of a file, or the working directory for code that has none.
static bool find_folder(const char *importer, char folder[PATH_MAX])
{
    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s", importer);
    if (!realpath(!go_up(path) ? "." : *path ? path : "/", folder))
        return false;
    if (strcmp(folder, "/") == 0)
        folder[0] = '\0';
    return true;
}

static Outcome find(const Request *request)
{
    static const char file_scheme[] = "file:///";
    const char *specifier = request->specifier;
    if (specifier[0] == '/')
        return find_file(request, "", specifier + 1);
    if (strncmp(specifier, file_scheme, strlen(file_scheme)) == 0)
        return find_by_url(request, specifier + strlen(file_scheme));
    char folder[PATH_MAX];
    if (!find_folder(request->importer, folder))
        return fail(request, "the importer's folder: %s", strerror(errno));
    if (specifier[0] == '.')
        return find_file(request, folder, specifier);
    if (!specifier[0] || specifier[strcspn(specifier, ":/")] == ':')
        return fail(request, "only paths, file: URLs and the names of packages can be imported");
    if (specifier[0] != '#')
        return find_in_packages(request, folder, specifier);
    Package package;
    return read_enclosing_package(request->iso, folder, &package)
               ? follow_map(request, &package, "imports", specifier)
               : FAILED;
}

bool resolve_specifier(vt_isolate *iso, const char *specifier, const char *importer, char real_path[PATH_MAX])
{
    return find(&(Request){iso, specifier, importer, real_path}) == FOUND;
}
