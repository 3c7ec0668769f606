/* The state of one pass over a model, shared by the engine and the control-flow operators. */
#pragma once

#include "shapes/infer.h"

/* How much of a pass over a graph counts. A loop body takes several. */
enum pass {
    PASS_TRIAL, /* A guess on the way to a fixed point: nothing is reported. */
    PASS_FIRST, /* One real run among many: its faults and conditions count, its facts do not. */
    PASS_FINAL,
};

/* Code that may not run: a branch, or the body of a loop. */
struct region {
    struct dim runs;         /* A truth value, given that the code around it runs. */
    struct finding *failure; /* The first fault of sizes in it: it cannot run to its end. */
    /* Set by walk_region. */
    struct dim guard; /* `runs`, and the same of every region around it. */
};

/* One call of a local function. */
struct frame {
    const struct call_site *site;
    const struct function *function;
    const struct frame *outer;
};

/* What a dim_param of the inputs stands for. */
struct named_size {
    struct dim size; /* Unknown if the axes of that name differ. */
    bool is_set;
};

/* What the passes over one graph have shown. */
struct graph_state {
    struct fact *kept; /* By position in graph->values: what was true on every final pass. */
    size_t size;       /* Its nodes with calls expanded, plus 1; 0 until counted. */
    bool is_active;
};

/* What came of trying a node ahead of its turn. */
struct attempt {
    const struct node *node;
    const struct finding *failure; /* NULL if it may run. */
    struct dim needs;              /* All that it asks of the sizes, as a truth value. */
};

struct walk {
    struct arena *arena;
    struct dim_pool *pool;
    struct model *model;
    struct inference *result;
    const struct inference_options *options;
    struct fact *facts; /* By value id: those of the latest pass. */

    /* Where the walk is. */
    enum pass pass;
    struct region *region;     /* NULL in code that always runs. */
    const struct frame *frame; /* NULL outside functions. */
    int depth, call_depth, loop_depth;
    int n_summaries;  /* Open passes that sum up iterations whose conditions are all recorded. */
    bool has_failure; /* Some node cannot run. */
    size_t n_conditions_at_failure; /* Those recorded before the first such. */
    bool assumes;                   /* Later nodes may rely on the conditions of earlier ones. */
    struct attempt *attempt; /* Of the node that is being tried ahead of its turn; else NULL. */
    uint64_t unvouched; /* Symbol bits of the sizes that reach a failure or an unknown demand. */
    size_t n_visits, n_explored, n_data_symbols;

    /* The inputs. */
    bool unshares;       /* Asked for: each free axis gets a symbol of its own. */
    bool has_shared;     /* Some axis took its size from another of the same name. */
    bool has_fixed_axes; /* The request narrowed a free axis. */
    struct names size_names;
    struct named_size *named_sizes; /* By id in `size_names`. */
    size_t n_named_sizes;

    struct graph_state *graphs;              /* By graph id. */
    const struct shape_function **functions; /* By signature id; NULL until looked up. */
    bool *is_omitted;                        /* By value id; NULL in a model without functions. */
    struct dispute **disputes;               /* By value id; NULL until there is one. */
    struct finding **mismatches; /* Likewise: the first type mismatch that a value is in. */
    struct names seen;           /* Keys of the findings and conditions so far. */
    struct forks *forks;         /* NULL until there is one. */
    struct findings unreported;
    struct fact spare; /* Stands in for an omitted output. */
};

/* walk.c */

/* Each refuses the job if that is past its limit. */
void walk_limit_visits(struct walk *walk, size_t count);
void walk_limit_depth(struct walk *walk, int depth, int call_depth);
/* Infers a graph whose inputs were bound with walk_bind. */
void walk_graph(struct walk *walk, const struct graph *graph);
/* The same for a subgraph of the node, which runs under that region's condition. */
void walk_region(struct infer *in, const struct graph *graph, struct region *region,
                 enum pass pass);
/* Infers a later node of the same graph from the facts as they are now, and reports nothing. */
struct attempt walk_try(struct infer *in, uint32_t position);
/* Gives a subgraph's or function's input its fact. */
void walk_bind(struct walk *walk, const struct graph *graph, uint32_t slot,
               const struct fact *fact);
/* The fact of a graph's output after a pass. */
const struct fact *walk_result(const struct walk *walk, const struct graph *graph, uint32_t slot);
/* The graph in an attribute; NULL if there is none that can be inferred. */
const struct graph *walk_subgraph(const struct infer *in, const char *name);
/* Replaces the facts of the latest pass over each subgraph by what was true on every pass. */
void walk_finish(struct walk *walk);

/* Unrolling loops only sharpens the result, and has a budget of visits. */
static inline bool walk_can_explore(const struct walk *walk)
{
    return walk->n_explored < 20000;
}

/* infer.c */

/* A size for a trial pass. It is never shown, and leaves no gap in the numbering of the others. */
struct dim walk_trial_symbol(struct infer *in, struct dim lowest, struct dim highest);

/* report.c */

/* Whether the code at hand is sure to run. */
static inline bool walk_is_certain(const struct walk *walk)
{
    return !walk->region;
}

static inline bool walk_may_run(const struct walk *walk)
{
    return !walk->region || !dim_is(walk->region->guard, 0);
}

/* A finding that is not reported until it is given to walk_report. */
PRINTF_LIKE(4)
struct finding *walk_draft(struct walk *walk, enum fault fault, struct place place,
                           const char *format, ...);
/* Reports it, unless this is a trial pass or it was reported before. */
void walk_report(struct walk *walk, struct finding *finding);
/* Makes a fault the node's own. In code that may not run, one of sizes is the region's failure. */
void walk_raise(struct infer *in, struct finding *finding);
/* Notes that the node's demands on sizes are not all known. */
void walk_mark_incomplete(const struct infer *in);
/* The node, or what follows it, may hold the sizes that it reads as no condition tells. */
void walk_mark_unvouched(struct walk *walk, const struct node *node);

/* types.c */

/* Checks the inputs against the signature, and gives each output the type that it implies. */
void types_apply_signature(struct infer *in);
/* Checks a type that the shape function chose. */
void types_check_output(struct infer *in, uint32_t slot, const struct fact *fact);

/* type_faults.c */

void types_fail_not_allowed(struct infer *in, uint32_t slot,
                            const struct op_constraint *constraint);
/* The two inputs bind one type variable, and differ. */
void types_fail_mismatch(struct infer *in, uint32_t first, uint32_t second);

/* calls.c */

/* Refuses at once a model whose calls expand to too many nodes. */
void calls_check_size(struct walk *walk);
void call_infer(struct infer *in);
/* What a reference to a function's parameter stands for in this call; NULL for nothing. */
const struct attr *call_resolve(const struct frame *frame, const struct attr *attr);
/* Whether a node in a function still fits its signature in this call. Reports why not. */
bool call_check_node(struct infer *in);

/* requests.c */

/* By input position, the shape asked for or NULL. Reports those that fit no input. */
const struct input_request **requests_match(struct walk *walk);
/* `what` is such as "input", and `known` holds the names that would have been right. */
void requests_report_unknown(struct walk *walk, const char *what, const char *name,
                             const struct names *known);

/* inputs.c */

/* Gives the main graph's inputs their facts, at the sizes asked for. */
void inputs_bind(struct walk *walk);
/* The size of the input axes with that dim_param; unknown if there is no single one. */
struct dim inputs_named_size(const struct walk *walk, const struct name *param);

/* declared.c */

/* Checks the value's declarations against its fact. `has_failed` is its producer's. */
void declared_check(struct walk *walk, const struct value *value, bool has_failed);
/* A weight that fits neither its value_info nor its reader has one fault, which is `failure`. */
void declared_yield_to(struct walk *walk, struct finding *failure, const struct value *value);
/* Lets the declarations of an unknown operator's output stand in for inference. */
void declared_adopt(struct infer *in, const struct value *value);
/*
 * Whether a fault in an input's type was already reported as a wrong declaration upstream, which
 * then turns out to be no mere stale entry. `wanted` has a bit for each dtype that would do.
 */
bool declared_explains_type(struct infer *in, uint32_t slot, uint32_t wanted);

/* interface.c */

/* Warns of main-graph outputs whose declared sizes mislead. */
void interface_check_outputs(struct walk *walk);
