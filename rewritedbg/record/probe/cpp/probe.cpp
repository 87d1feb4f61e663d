// The probe: it runs inside an MLIR tool and writes what happens there as trace events.
// docs/recording.md says how its parts fit together.
//
// It is one translation unit, since MLIR's headers take most of the time to compile. It reads
// some of MLIR's private members, so it is compiled with -fno-access-control. It must not ask
// for traits or interfaces: they are found by the names of C++ types, which compilers spell
// differently.

#include "driver_hooks.h"
#include "pass_hooks.h"
