/* What `fix --target` can do about one breach. Each says whether it did something. */
#pragma once

#include "fix/fixer.h"
#include "targets/evaluate.h"

typedef bool target_mend(struct fixer *fixer, const struct breach *breach);

/* Writes out an attribute or an operand that the node left to its default. */
target_mend state_default;
/* Removes an attribute that has its default value. */
target_mend omit_attribute;
/* Gives an empty tensor that nothing reads the elements of some. */
target_mend fill_empty;
/* Stores the result of a DequantizeLinear of stored operands. */
target_mend store_dequantised;
/* Gives the node a name that is safe as a file's. */
target_mend rename_node;
/* Changes the type of a stored tensor, an input or an output. */
target_mend retype_value;
/* Holds the bounds of Slices within int32. */
target_mend clamp_bounds;
/* Reduces all but the last two of a reduction's axes beforehand, one at a time. */
target_mend reduce_in_stages;
/* Removes the axes of a reduction that lists them all. */
target_mend unlist_axes;
/* Copies the stored operands of a node in a subgraph into that graph. */
target_mend store_operands_inside;
/* Gives a node its own copy of each constant that it shares. */
target_mend copy_constants;
/* Puts an Identity before an input, so that the node is no longer part of a pattern. */
target_mend separate_input;
/* Passes a result through Max(x, x), which OpenVINO keeps where it drops an Identity. */
target_mend fence_output;
/* Puts numbers in the place of auto_pad and output_shape. */
target_mend state_pads;
/* Gives a pool the padding that makes its ceil_mode needless. */
target_mend pad_for_ceiling;
/* Has a Loop's body return a copy of each input that it returned as it was. */
target_mend return_copies;
/* Returns the scores that a ZipMap was given. */
target_mend remove_zipmap;

/* Puts Casts around a node, so that it computes in one of the types with a bit in `offered`. */
bool compute_in_other_type(struct fixer *fixer, const struct node *node,
                           const struct value *operand, uint32_t offered);
