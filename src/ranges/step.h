/* Working out one value's range from its operands'. For the files of this directory. */
#pragma once

#include "ranges/operation.h"
#include "ranges/ranges.h"

struct ranges {
    struct arena *arena;
    const struct inference *inference;
    struct weights *weights;
    const struct stated *stated;
    struct calls *calls;
    bool is_thorough;
    const struct observed_tensor **observed; /* By value id; NULL without observations. */
    struct input_facts *inputs;              /* By position, made on demand. */
    double *distances;                       /* By value id; NaN until screen.c measures it. */
    size_t sampled;                          /* Elements so far. */
    int64_t *greatest_sizes;
    size_t n_greatest_sizes;
    struct memo {
        const struct range **main; /* By value id. */
        struct names keys;         /* For the other frames. */
        const struct range **framed;
        size_t n_framed;
    } memos[VIEWS];
    struct site *pending;
    size_t n_pending;
};

struct step {
    struct ranges *ranges;
    enum range_view view;
    const struct frame *frame;
    const struct value *value;
    const struct node *node; /* Its producer. */
    const struct fact *fact;
    /* An operand is not known yet. The step is taken again when it is, so its result is dropped. */
    bool is_waiting;
    struct range out; /* Starts as unknown. */
};

extern const struct range range_unknown;

const struct range *step_need(struct step *step, const struct frame *frame,
                              const struct value *value);
/* Unknown for an input that is absent. */
const struct range *step_input(struct step *step, uint32_t slot);
/* An optional input, which stands for `fallback` when absent. `room` is for that. */
const struct range *step_optional(struct step *step, uint32_t slot, double fallback,
                                  struct range *room);
const struct fact *step_fact(const struct step *step, uint32_t slot);
int64_t step_int(const struct step *step, const char *attribute, int64_t fallback);
double step_float(const struct step *step, const char *attribute, double fallback);
const char *step_text(const struct step *step, const char *attribute, const char *fallback);
/* A size, for that kind of extent. Particular runs take the greatest sizes that were stated. */
struct extent step_size(struct step *step, struct dim size, enum extent_kind kind);
/* The same for a number of terms, which is at least 1. */
struct extent step_terms(struct step *step, struct dim count, enum extent_kind kind);
/* The product of a fact's sizes from one axis up to another. */
struct dim step_count(const struct step *step, const struct fact *fact, int from, int to);
/* The type that the value is stored in, in this view. */
enum dtype step_dtype(const struct step *step);

/* Knows just that enclosure. */
void range_set(struct range *range, struct extent enclosure);
/* Takes in the elements of another range, as alternatives of which nothing is sure to be there. */
void range_widen(struct range *range, const struct range *other);
/* Keeps a witness for some element, or for each, if it goes farther than those that it has. */
void range_offer(struct range *range, struct extent witness);
void range_offer_each(struct range *range, struct extent witness);

static inline const struct range *range_identity(const struct range *range)
{
    return range->same ? range->same : range;
}

/* Each of these fills step->out. Those that return false do not know the operator. */
void step_stored(struct step *step, const struct tensor *tensor);
void step_model_input(struct step *step);
bool step_elementwise(struct step *step);
bool step_move(struct step *step);
bool step_fold(struct step *step);
bool step_normalise(struct step *step);
bool step_layer(struct step *step);
bool step_control(struct step *step);
/* For an input of a subgraph or of a function. */
void step_port(struct step *step);
/* Adds what inference knows of the elements. False if that is nothing. */
bool step_contents(struct step *step);
void step_observed(struct step *step);
/* The row that an integer input looks up in the sampled run, or -1. */
int64_t ranges_sampled_row(struct ranges *ranges, const struct value *input);

/* Sets step->out.relation, and narrows the result by those of the operands. */
void relate_elementwise(struct step *step, const struct operation *operation,
                        const struct range *const *operands);
/* The relation of a tensor that is never negative; to itself, if it has no other. */
struct relation relation_of(const struct range *range);

/* Room for a sample; NULL once the job has had its share. */
float *sample_new(struct step *step, size_t count);
/* Its own, or for a stored tensor the elements from `first` on. */
struct sample sample_of(struct step *step, const struct range *range, int64_t first, int64_t count);
/* How many leading elements lie in the axes of fixed size at the end, up to a limit. */
size_t sample_room(const struct fact *fact);
/* The index of the operand's element that is broadcast to `index` of the result; -1 if unknown. */
int64_t sample_index(const struct fact *operand, const struct fact *result, int64_t index);
