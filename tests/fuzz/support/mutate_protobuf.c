/* Changes one field, at any depth, and mends the lengths of the messages around it. */
#include "format/encode.h"
#include "format/visit.h"
#include "mutate.h"

#include <onnx.pb-c.h>

struct site {
    const struct site *parent;
    const ProtobufCMessageDescriptor *message;
    const ProtobufCFieldDescriptor *schema;
    struct wire_field field;
};

struct survey {
    struct dice *dice;
    const char *bytes;
    struct site **sites;
    size_t n_sites;
    const struct site *open; /* The message that is being read. */
};

static bool enter_field(const struct visit *visit, void *data)
{
    struct survey *survey = data;
    struct site *site = NEW(survey->dice->arena, struct site);

    *site = (struct site){survey->open, visit->message, visit->schema, visit->field};
    *PUSH(survey->dice->arena, survey->sites, survey->n_sites) = site;
    if (visit->schema && visit->schema->type == PROTOBUF_C_TYPE_MESSAGE)
        survey->open = site;
    return true;
}

static void leave_field(const struct visit *visit, void *data)
{
    struct survey *survey = data;

    (void)visit;
    survey->open = survey->open->parent;
}

/* As far as any damage. */
static void find_sites(struct survey *survey, size_t length)
{
    struct arena *arena = survey->dice->arena;
    struct source source = {.fd = -1, .bytes = (const uint8_t *)survey->bytes, .size = length};
    jmp_buf escape, *outer = arena->escape;

    arena->escape = &escape;
    if (!setjmp(escape))
        visit_model(window_open(arena, &source),
                    (struct visitor){enter_field, leave_field, survey});
    arena->escape = outer;
}

static void copy_span(const struct survey *survey, struct buffer *out, struct span span)
{
    buffer_append(out, survey->bytes + span.offset, span.length);
}

/* Names then collide and refer to each other, and subgraphs land within subgraphs. */
static void borrow_body(const struct survey *survey, struct buffer *out,
                        const ProtobufCFieldDescriptor *schema)
{
    size_t first = dice_roll(survey->dice, survey->n_sites);

    for (size_t i = 0; i < survey->n_sites; i++) {
        const struct site *site = survey->sites[(first + i) % survey->n_sites];

        if (site->schema && site->schema->type == schema->type &&
            site->schema->descriptor == schema->descriptor) {
            copy_span(survey, out, site->field.body);
            return;
        }
    }
}

static void invent_field(const struct survey *survey, struct buffer *out,
                         const ProtobufCFieldDescriptor *schema)
{
    static const uint64_t reals[] = {0, 0x3f800000, 0xbf000000, 0x7f7fffff, 0x7f800000, UINT64_MAX};
    enum wire_type type = wire_type_of(schema->type);

    if (type == WIRE_BYTES) {
        size_t start = encode_open(out, schema->id);

        if (dice_roll(survey->dice, 8))
            borrow_body(survey, out, schema);
        encode_close(out, start);
    } else if (type == WIRE_VARINT) {
        encode_int(out, schema->id, dice_integer(survey->dice));
    } else {
        encode_varint(out, WIRE_TAG(schema->id, type));
        buffer_append(out, &PICK(survey->dice, reals), type == WIRE_FIXED32 ? 4 : 8);
    }
}

/* One element of raw_data, or one number of a packed list. */
static void change_payload(const struct survey *survey, struct buffer *out, const struct site *site)
{
    const char *body = survey->bytes + site->field.body.offset;
    size_t length = site->field.body.length, from = dice_roll(survey->dice, length), to;
    size_t start = encode_open(out, site->schema->id);
    int64_t value = dice_integer(survey->dice);

    if (wire_type_of(site->schema->type) == WIRE_VARINT) {
        while (from && body[from - 1] & 0x80)
            from--;
        for (to = from + 1; to < length && body[to - 1] & 0x80;)
            to++;
        buffer_append(out, body, from);
        encode_varint(out, (uint64_t)value);
    } else {
        from -= from % sizeof value;
        to = MIN(from + sizeof value, length);
        buffer_append(out, body, from);
        buffer_append(out, &value, to - from);
    }
    buffer_append(out, body + to, length - to);
    encode_close(out, start);
}

static void change_field(const struct survey *survey, struct buffer *out, const struct site *site)
{
    enum { DROP, REPEAT, ADD_SIBLING, N_CHOICES = 8 }; /* The rest change the value. */
    size_t choice = site->schema ? dice_roll(survey->dice, N_CHOICES) : DROP;
    const ProtobufCMessageDescriptor *message = site->message;

    if (choice == DROP)
        return;
    if (choice == REPEAT) {
        for (size_t n = dice_roll(survey->dice, 8) ? 2 : 70; n > 0; n--)
            copy_span(survey, out, field_span(&site->field));
    } else if (choice == ADD_SIBLING) {
        copy_span(survey, out, field_span(&site->field));
        invent_field(survey, out, &message->fields[dice_roll(survey->dice, message->n_fields)]);
    } else if (message == &onnx__tensor_proto__descriptor && site->field.body.length &&
               field_type(&site->field) == WIRE_BYTES && dice_roll(survey->dice, 2)) {
        change_payload(survey, out, site);
    } else {
        invent_field(survey, out, site->schema);
    }
}

struct buffer mutate_protobuf(struct dice *dice, const char *model, size_t length)
{
    struct survey survey = {.dice = dice, .bytes = model};
    struct buffer field = {.arena = dice->arena};

    find_sites(&survey, length);
    if (!survey.n_sites) {
        buffer_append(&field, model, length);
        return field;
    }

    const struct site *site = survey.sites[dice_roll(dice, survey.n_sites)];
    change_field(&survey, &field, site);
    for (; site; site = site->parent) {
        struct span all =
            site->parent ? site->parent->field.body : (struct span){0, (uint32_t)length};
        struct span old = field_span(&site->field);
        struct buffer outer = {.arena = dice->arena};
        uint32_t end = old.offset + old.length;

        if (site->parent)
            encode_header(&outer, site->parent->schema->id, all.length - old.length + field.length);
        copy_span(&survey, &outer, (struct span){all.offset, old.offset - all.offset});
        buffer_append(&outer, buffer_text(&field), field.length);
        copy_span(&survey, &outer, (struct span){end, all.offset + all.length - end});
        field = outer;
    }
    return field;
}
