// The translation to LLVM IR follows the last pass. Nothing of it is written, unless it dies.
#pragma once

#include "hook.h"

namespace rewritedbg {

// The first parameter is where the result goes.
REPLACE(void *, translate, void *result, Op *module, void *context, const char *name, size_t length,
        bool skipsVerifier) {
  Guard guard;
  Setting translating(Scope::translated, module);
  return original(result, module, context, name, length, skipsVerifier);
}

} // namespace rewritedbg
