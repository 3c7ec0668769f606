/*
 * Values that a body hands from one iteration to the next.
 *
 * Trial passes widen what is known of them until it holds on every iteration. A size, a sequence
 * length or a counter that each iteration raises by the same step is then known exactly, as a
 * function of the iteration's number.
 */
#pragma once

#include "shapes/control/subgraph.h"

struct iteration {
    struct infer *in;
    const struct graph *body;
    struct dim runs; /* Whether there is a first iteration. */
    struct dim most; /* A limit on the number of iterations, or unknown. */
    uint32_t n_carried;
    /* Where the carried values start among the node's inputs, and the body's inputs and outputs. */
    uint32_t first_initial, first_input, first_output;
    /* Binds the body's other inputs. */
    void (*bind)(struct iteration *loop, struct dim number);
    const void *data;

    struct carried *carried; /* Set by iteration_start. */
};

/* `initial` has the first iteration's values; NULL takes the node's inputs. */
void iteration_start(struct iteration *loop, const struct fact *initial);
/* Finds what holds on every iteration. True if the latest pass stands for all of them. */
bool iteration_settle(struct iteration *loop);
/* Whether no carried value changes other than by a fixed step. */
bool iteration_is_linear(const struct iteration *loop);
/* Infers the body for one iteration, whose number may be a symbol. */
void iteration_run(struct iteration *loop, struct dim number, enum pass pass);
/* Infers the iteration that follows the latest one exactly, or the first if `number` is 0. */
void iteration_step(struct iteration *loop, int64_t number);
/* A carried value after that many iterations. The latest pass stands for the last of them. */
struct fact iteration_result(struct iteration *loop, uint32_t index, struct dim count);
/* A symbol for the number of any iteration, if there are at most `most`. */
struct dim iteration_any_number(struct iteration *loop, struct dim most);
/* The same up to `last`, for a trial pass. */
struct dim iteration_trial_number(struct iteration *loop, struct dim last);
