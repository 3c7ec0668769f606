/* Reads the "contract" of a configuration. */
#pragma once

#include "config/reader.h"

struct contract config_read_contract(const struct entry *object);
