// How the probe gets between MLIR and its callers. A hook has the name that mlir/symbols.toml gives
// its function. It sees every call, but none that the compiler has inlined.
//
// REPLACE(Result, name, parameters...) begins a function that is called instead; inside it,
// `original` is the real one. PRECEDE(name, parameters...) begins one that is called first, and
// is safe on the smallest functions. It returns `goOn`, or else the real one is skipped.
#pragma once

#include "../sessions.h"

namespace rewritedbg {
constexpr bool goOn = false;
}

#define REPLACE(Result, name, ...)                                                                 \
  namespace hooks::name {                                                                          \
  Result hook(__VA_ARGS__);                                                                        \
  Function<decltype(hook)> original(#name, Symbol::Replaced, reinterpret_cast<void *>(hook));      \
  }                                                                                                \
  Result hooks::name::hook(__VA_ARGS__)

#define PRECEDE(name, ...)                                                                         \
  namespace hooks::name {                                                                          \
  bool hook(__VA_ARGS__);                                                                          \
  Symbol symbol(#name, Symbol::Preceded, reinterpret_cast<void *>(hook));                          \
  }                                                                                                \
  bool hooks::name::hook(__VA_ARGS__)
