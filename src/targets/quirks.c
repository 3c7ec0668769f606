#include "targets/quirks.h"

static const struct {
    char name[23];
    bool needs_producer;
    quirk_test *test;
} quirks[] = {
    {"axis-past-end", true, has_axis_past_end},
    {"bare-dropped-window", true, has_bare_dropped_window},
    {"blocked-input", true, has_blocked_input},
    {"broadcast-affine", true, has_broadcast_affine},
    {"broadcast-scale", true, has_broadcast_scale},
    {"count-for-each-length", true, has_count_for_each_length},
    {"curved-conv", true, has_curved_conv},
    {"division-after", true, has_division_after},
    {"dropped-cast", true, has_dropped_cast},
    {"dropped-window", true, has_dropped_window},
    {"early-end", true, has_early_end},
    {"even-span", true, has_even_span},
    {"every-axis", true, has_every_axis},
    {"fraction", false, has_fraction},
    {"free-size", false, has_free_size},
    {"gaps", true, has_gaps},
    {"gelu-after", true, has_gelu_after},
    {"image-axes", true, has_image_axes},
    {"leaping-activation", true, has_leaping_activation},
    {"long-first-axis", false, has_long_first_axis},
    {"long-second-axis", false, has_long_second_axis},
    {"lookalike-slopes", true, has_lookalike_slopes},
    {"loop-state", false, has_loop_state},
    {"lopsided-pads", true, has_lopsided_pads},
    {"lost-axis", true, has_lost_axis},
    {"lost-reshape", true, has_lost_reshape},
    {"mask-for-each-key", true, has_mask_for_each_key},
    {"mask-for-each-query", true, has_mask_for_each_query},
    {"measured-attention", true, has_measured_attention},
    {"measured-length", true, has_measured_length},
    {"minus-one", false, has_minus_one},
    {"misfit-scale", true, has_misfit_scale},
    {"no-empty-part", true, has_no_empty_part},
    {"odd-size", true, has_odd_size},
    {"odd-slopes", true, has_odd_slopes},
    {"opencv4-neighbour", true, has_opencv4_neighbour},
    {"opencv5-neighbour", true, has_opencv5_neighbour},
    {"ordered-bounds", true, has_ordered_bounds},
    {"other-factor", true, has_other_factor},
    {"outer-axes", true, has_outer_axes},
    {"outer-weight", true, has_outer_weight},
    {"overhang", true, has_overhang},
    {"overlap", true, has_overlap},
    {"own-file", true, has_own_file},
    {"padded-signal", true, has_padded_signal},
    {"padded-window", true, has_padded_window},
    {"pads-below-kernel", true, has_pads_below_kernel},
    {"pads-below-size", true, has_pads_below_size},
    {"partial-batch", true, has_partial_batch},
    {"place-in-outputs", false, has_place_in_outputs},
    {"place-in-result", false, has_place_in_result},
    {"pytorch-origin", false, has_pytorch_origin},
    {"quantised-gemm", true, has_quantised_gemm},
    {"readers", false, has_readers},
    {"rounded-size", true, has_rounded_size},
    {"scan-outputs", true, has_scan_outputs},
    {"scan-state", true, has_scan_state},
    {"shared-attention", true, has_shared_attention},
    {"shifted-window", true, has_shifted_window},
    {"short-indices", true, has_short_indices},
    {"short-last-axis", true, has_short_last_axis},
    {"short-part", true, has_short_part},
    {"shrinking", true, has_shrinking},
    {"skipped-axis", true, has_skipped_axis},
    {"trailing-axes", true, has_trailing_axes},
    {"two-ranks", true, has_two_ranks},
    {"unbiased-attention", true, has_unbiased_attention},
    {"uncentred-window", true, has_uncentred_window},
    {"uneven-pads", true, has_uneven_pads},
    {"uneven-residual", true, has_uneven_residual},
    {"untouched-state", true, has_untouched_state},
    {"whole-axis", true, has_whole_axis},
};

/* These are numbered on from the others. */
static const char fault_names[][16] = {
    [IMPORT_UNSET_SIZE] = "unset-size",   [IMPORT_MISFIT] = "misfit",
    [IMPORT_NO_INPUT] = "no-input",       [IMPORT_NOT_FOLDED] = "not-folded",
    [IMPORT_NO_RANK] = "no-rank",         [IMPORT_SECOND_LAYER] = "second-layer",
    [IMPORT_MIXED_TYPES] = "mixed-types", [IMPORT_BARE_SCALAR] = "bare-scalar",
    [IMPORT_COLUMN] = "column",           [IMPORT_FIXED_BATCH] = "fixed-batch",
};

int quirk_named(struct word name)
{
    for (size_t i = 0; i < ARRAY_LEN(quirks); i++)
        if (*name.start == *quirks[i].name && word_is(name, quirks[i].name))
            return (int)i;
    for (size_t i = IMPORT_UNSET_SIZE; i < ARRAY_LEN(fault_names); i++)
        if (word_is(name, fault_names[i]))
            return (int)(ARRAY_LEN(quirks) + i);
    return -1;
}

const struct import_faults *import_faults_of(struct judge *judge)
{
    if (!judge->import_faults)
        judge->import_faults = opencv_import_faults(judge->inference);
    return judge->import_faults;
}

enum import_fault quirk_import_fault(size_t quirk)
{
    return quirk < ARRAY_LEN(quirks) ? IMPORT_FINE : (enum import_fault)(quirk - ARRAY_LEN(quirks));
}

enum truth quirk_holds(struct judge *judge, size_t quirk, const struct value *value)
{
    bool is_fault = quirk >= ARRAY_LEN(quirks);

    if (!value)
        return TRUTH_UNDECIDED;
    if (!value->producer && (is_fault || quirks[quirk].needs_producer))
        return TRUTH_NO;
    return is_fault ? truth_of(import_faults_of(judge)->by_node[value->producer->id] ==
                               quirk - ARRAY_LEN(quirks))
                    : quirks[quirk].test(judge, value);
}
