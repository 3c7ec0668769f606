#include "config/find.h"

#include "base/files.h"
#include "onnxlint.h"
#include "os/trust.h"

enum { CONFIG_MOST_BYTES = 1000000 };

static struct config read_file(struct dependencies *dependencies, const char *file,
                               const char *path)
{
    struct arena *arena = dependencies->arena;
    struct config config = {.root = entry_of_file(dependencies, file, CONFIG_MOST_BYTES)};

    if (config.root.item) {
        config.file = path_absolute(arena, file);
        config.subject = path_relative(arena, path_directory(arena, config.file), path);
    }
    return config;
}

static struct config search(struct dependencies *dependencies, const char *path)
{
    struct arena *arena = dependencies->arena;
    struct config config = {0};
    const char *foreign = NULL;

    for (const char *directory = path; !config.root.item && !same_text(directory, "/");) {
        directory = path_directory(arena, directory);

        const char *file = path_join(arena, directory, ONNXLINT_CONFIG_NAME);
        if (path_is_absent(file)) {
            dependencies_add(dependencies, file, DEPENDENCY_CONFIG, (struct stamp){0});
        } else if (file_is_planted(file, directory, path)) {
            foreign = foreign ? foreign : file;
            dependencies_add(dependencies, file, DEPENDENCY_CONFIG, stamp_of_path(file));
        } else {
            config = read_file(dependencies, file, path);
        }
    }
    config.foreign = foreign;
    return config;
}

struct config config_find(struct dependencies *dependencies, const cJSON *params, const char *path)
{
    struct arena *arena = dependencies->arena;
    struct entry choice = {arena, json_get(params, "config"), NULL, "config", 0};

    if (!choice.item || cJSON_IsTrue(choice.item) || cJSON_IsNull(choice.item))
        return search(dependencies, path_absolute(arena, path));
    if (cJSON_IsFalse(choice.item))
        return (struct config){0};
    if (cJSON_IsObject(choice.item))
        return (struct config){.root = choice, .subject = path + strspn(path, "/")};
    if (!cJSON_IsString(choice.item) || !*choice.item->valuestring)
        entry_refuse(&choice, "expected the path of a file, an object, or false for none");

    struct config config =
        read_file(dependencies, choice.item->valuestring, path_absolute(arena, path));
    if (!config.root.item)
        entry_refuse(&config.root, "there is no such configuration file");
    return config;
}
