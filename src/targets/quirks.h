/* Properties that take a model of one runtime's reasoning. A limit names one after `has`. */
#pragma once

#include "targets/opencv/import.h"
#include "targets/predicate.h"

/* -1 for an unknown name. */
int quirk_named(struct word name);
enum truth quirk_holds(struct judge *judge, size_t quirk, const struct value *value);
/* The fault of its producer that the quirk stands for; IMPORT_FINE for any other kind of quirk. */
enum import_fault quirk_import_fault(size_t quirk);
const struct import_faults *import_faults_of(struct judge *judge);

typedef enum truth quirk_test(struct judge *judge, const struct value *value);

/* In patterns.c. */
quirk_test has_fraction, has_free_size, has_loop_state, has_minus_one, has_outer_weight;
quirk_test has_own_file, has_pytorch_origin, has_readers, has_two_ranks, has_untouched_state;
quirk_test has_measured_length, has_place_in_outputs;
/* In relations.c. */
quirk_test has_axis_past_end, has_count_for_each_length, has_early_end, has_every_axis;
quirk_test has_mask_for_each_key, has_mask_for_each_query, has_no_empty_part, has_odd_size;
quirk_test has_ordered_bounds, has_outer_axes, has_padded_signal, has_pads_below_kernel;
quirk_test has_pads_below_size, has_scan_outputs, has_scan_state, has_long_first_axis;
quirk_test has_long_second_axis;
quirk_test has_short_part, has_skipped_axis, has_trailing_axes, has_whole_axis;
/* In resizes.c. */
quirk_test has_image_axes, has_opencv4_neighbour, has_opencv5_neighbour, has_rounded_size;
quirk_test has_shrinking;
/* In broadcasts.c. */
quirk_test has_broadcast_scale, has_lookalike_slopes, has_misfit_scale, has_odd_slopes;
quirk_test has_partial_batch, has_short_indices, has_short_last_axis;
/* In windows.c. */
quirk_test has_bare_dropped_window, has_dropped_window, has_gaps, has_lopsided_pads;
quirk_test has_even_span, has_overhang, has_overlap, has_uneven_pads;
/* In activations.c. */
quirk_test has_curved_conv, has_leaping_activation;
/* In opencv/attention.c. */
quirk_test has_measured_attention, has_shared_attention, has_unbiased_attention;
/* In opencv/fusions.c. */
quirk_test has_blocked_input, has_broadcast_affine, has_division_after, has_dropped_cast,
    has_gelu_after, has_lost_axis;
quirk_test has_lost_reshape, has_other_factor, has_place_in_result, has_quantised_gemm;
quirk_test has_uneven_residual;
/* In opencv/windows.c. */
quirk_test has_padded_window, has_shifted_window, has_uncentred_window;
