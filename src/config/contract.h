/* Reads the "contract" of a configuration. */
#pragma once

#include "base/entry.h"
#include "lint/contract.h"

struct contract config_read_contract(const struct entry *object);
