#include "lint/flow.h"

static void *infer_plainly(struct lint *lint)
{
    return inference_run(lint->model, NULL);
}

const struct inference *lint_plain_inference(struct lint *lint)
{
    const struct inference_options *asked = &lint->settings->sizes;

    return asked->n_inputs || asked->n_dims ? lint_shared(lint, infer_plainly) : lint->inference;
}

static void *analyse(struct lint *lint)
{
    return flow_run(lint_plain_inference(lint));
}

const struct flow *lint_flow(struct lint *lint)
{
    return lint_shared(lint, analyse);
}
