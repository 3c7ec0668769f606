/* Changes one of some lines of JSON, with parts of the others. */
#include "base/json.h"
#include "mutate.h"

struct member {
    cJSON *parent, *item;
};

struct members {
    struct member *items;
    size_t count;
};

static void collect(struct arena *arena, struct members *all, cJSON *parent)
{
    cJSON *item;

    cJSON_ArrayForEach (item, parent) {
        *PUSH(arena, all->items, all->count) = (struct member){parent, item};
        collect(arena, all, item);
    }
}

/* The messages as one array. Lines that are not JSON are dropped. */
static cJSON *parse_lines(struct arena *arena, const char *text, size_t length)
{
    cJSON *lines = json_owned(arena, cJSON_CreateArray());

    for (const char *end = text + length, *stop; text < end; text = stop + (stop < end)) {
        stop = memchr(text, '\n', (size_t)(end - text));
        stop = stop ? stop : end;
        json_add(lines, NULL, json_parse(text, (size_t)(stop - text), NULL));
    }
    return lines;
}

/* One that has the same key if there is one, such as another method. */
static const cJSON *pick_relative(struct dice *dice, const struct members *all, const cJSON *item)
{
    const cJSON *chosen = item;

    for (size_t i = 0, seen = 0; i < all->count; i++) {
        const cJSON *other = all->items[i].item;

        if (item->string && other->string && same_text(other->string, item->string) &&
            dice_roll(dice, ++seen) == 0)
            chosen = other;
    }
    return chosen;
}

static cJSON *changed_value(struct dice *dice, const struct members *all, const cJSON *item)
{
    static const char *const oddities[] = {"null", "true", "false", "[]",    "{}",
                                           "0.5",  "-1",   "\"\"",  "1e999", "\"\xff\\n%s\""};

    if (dice_roll(dice, 4) == 0)
        return cJSON_CreateRaw(PICK(dice, oddities));
    if (cJSON_IsNumber(item) || cJSON_IsRaw(item))
        return json_int(dice_integer(dice));
    if (cJSON_IsString(item) && strstr(item->valuestring, "=>")) {
        struct buffer model = mutate_text(dice, item->valuestring, strlen(item->valuestring));

        return cJSON_CreateString(buffer_text(&model));
    }
    return cJSON_Duplicate(pick_relative(dice, all, item), true);
}

static void add_beside(const struct member *member, const char *key, cJSON *item)
{
    if (cJSON_IsObject(member->parent))
        json_add_named(member->parent, key ? key : "", item);
    else
        json_add(member->parent, NULL, item);
}

static void change_member(struct dice *dice, const struct members *all)
{
    enum { DROP, BORROW, LIST, N_CHOICES = 8 }; /* The rest change the value. */
    const struct member *member = &all->items[dice_roll(dice, all->count)];
    const cJSON *donor = all->items[dice_roll(dice, all->count)].item;
    size_t choice = dice_roll(dice, N_CHOICES);

    if (choice == BORROW) {
        add_beside(member, donor->string, cJSON_Duplicate(donor, true));
        return;
    }
    if (choice == LIST) {
        cJSON *list = cJSON_CreateArray();

        for (size_t n = 1 + dice_roll(dice, 3); n > 0; n--)
            json_add(list, NULL, cJSON_Duplicate(member->item, true));
        add_beside(member, member->item->string, list);
    } else if (choice != DROP) {
        add_beside(member, member->item->string, changed_value(dice, all, member->item));
    }
    cJSON_Delete(cJSON_DetachItemViaPointer(member->parent, member->item));
}

struct buffer mutate_json(struct dice *dice, const char *text, size_t length)
{
    cJSON *lines = parse_lines(dice->arena, text, length), *line;
    struct buffer out = {.arena = dice->arena};
    struct members all = {0};

    collect(dice->arena, &all, lines);
    if (all.count)
        change_member(dice, &all);
    cJSON_ArrayForEach (line, lines)
        buffer_printf(&out, "%s\n", json_print(dice->arena, line));
    return out;
}
