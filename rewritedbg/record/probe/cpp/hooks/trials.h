// Keeps code that is only being tried from changing the context. See printing/trial.h.
#pragma once

#include "hook.h"

namespace rewritedbg {

PRECEDE(loadDialect) { return Trial::leave(), goOn; }

} // namespace rewritedbg
