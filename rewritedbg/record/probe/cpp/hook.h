// How the probe gets between MLIR and its callers.
//
// HOOK(Result, name, symbol, parameters...) begins a function that is called instead of the one
// with that mangled name; inside it, `original` is the real one. A method's first parameter is
// its object. Calls within one of MLIR's own source files do not pass through hooks.
#pragma once

#include <dlfcn.h>

#ifdef PROBE_LINKED_IN // The linker's --wrap does it.

#define HOOK(Result, name, symbol, ...)                                                            \
  namespace name {                                                                                 \
  Result original(__VA_ARGS__) asm("__real_" symbol);                                              \
  Result hook(__VA_ARGS__) asm("__wrap_" symbol) __attribute__((visibility("default")));           \
  }                                                                                                \
  Result name::hook(__VA_ARGS__)

#else // LD_PRELOAD does it.

#define HOOK(Result, name, symbol, ...)                                                            \
  namespace name {                                                                                 \
  Result hook(__VA_ARGS__) asm(symbol) __attribute__((visibility("default")));                     \
  const auto original = reinterpret_cast<decltype(&hook)>(dlsym(RTLD_NEXT, symbol));               \
  }                                                                                                \
  Result name::hook(__VA_ARGS__)

#endif

// The part of a mangled name that spells the options of one of LLVM's lists.
#define LIST_OF(item) "12ilist_detail12node_optionsI" item "Lb0ELb0EvLb0EvEELb0ELb0EEE"
