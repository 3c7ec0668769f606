#include "print/print.h"
#include "api/job.h"

static void run(struct job *job)
{
    const char *syntax = job_text(job, "syntax");
    bool with_weights = job_flag(job, "weights");
    FILE *out = job->request->out;

    if (!out)
        arena_refuse(job->arena, REFUSAL_BAD_REQUEST, "print needs a stream to write to");
    if (syntax && word_index(WORDS("text", "pbtxt"), syntax) < 0)
        arena_refuse(job->arena, REFUSAL_BAD_REQUEST, "unknown syntax '%s'; expected text or pbtxt",
                     syntax);

    const struct inference *inference = job_infer(job, job->model);
    if (syntax && same_text(syntax, "pbtxt")) {
        print_pbtxt(out, job->model, with_weights);
    } else {
        print_text(out, job->model,
                   (struct print_options){
                       .purpose = with_weights ? PRINT_TO_CONVERT : PRINT_TO_READ,
                       .keeps_controls = with_weights && !job_flag(job, "terminal"),

                       .inference = inference,
                   });
        if (with_weights)
            json_add_text(job->result, "omitted", print_omissions(job->model, ENCODING_TEXT));
    }
    job_add_faults(job, inference);
}

static bool always(const cJSON *params)
{
    (void)params;
    return true;
}

const struct method method_print = {
    .name = "print",
    .run = run,
    .params = WORDS("syntax", "weights", "terminal"),
    .has_output = always,
};
