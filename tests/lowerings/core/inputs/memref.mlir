func.func @allocations(%n: index) -> memref<4x?x2xf32> {
  %aligned = memref.alloc(%n) {alignment = 64} : memref<4x?x2xf32>
  %scalar = memref.alloc() : memref<complex<f32>>
  %empty = memref.alloc() : memref<3x0x2xi8>
  %odd = memref.alloc(%n, %n) : memref<?x3x?xvector<3xf32>>
  %wide = memref.alloc() : memref<5xvector<2x5xf64>>
  %indices = memref.alloc() : memref<1x1x6xindex>
  %unsigned = memref.alloc() : memref<2xui8>
  %bits = memref.alloc() : memref<16xi1>
  %long = memref.alloc() : memref<3xf80>
  %nested = memref.alloc() : memref<2xmemref<?xf32>>
  %unranked = memref.alloc() : memref<3xmemref<*xf32>>
  %far = memref.alloc(%n) {alignment = 8} : memref<?xi16, 3>
  memref.dealloc %odd : memref<?x3x?xvector<3xf32>>
  return %aligned : memref<4x?x2xf32>
}
// -----
func.func @stack(%n: index, %x: f32) -> (f32, i64) {
  %scalar = memref.alloca() : memref<f32, 5>
  %vectors = memref.alloca(%n) {alignment = 32} : memref<?x3xvector<2xf32>>
  memref.alloca_scope {
    %inner = memref.alloca() : memref<4xindex>
  }
  %r:2 = memref.alloca_scope -> (f32, i64) {
    %inner = memref.alloca(%n) : memref<?xf32>
    %v = memref.load %inner[%n] : memref<?xf32>
    %one = arith.constant 1 : i64
    memref.alloca_scope.return %v, %one : f32, i64
  }
  return %r#0, %r#1 : f32, i64
}
// -----
func.func @layouts_that_cannot_be_allocated(%n: index) {
  %strided = memref.alloc()[%n] : memref<4xf32, strided<[2], offset: ?>>
  %tiled = memref.alloca() : memref<4xf32, affine_map<(d0) -> (d0 floordiv 2)>>
  %named_space = memref.alloc() : memref<4xf32, "fast">
  %grown = memref.realloc %named_space(%n) : memref<4xf32, "fast"> to memref<?xf32, "fast">
  return
}
// -----
memref.global "private" constant @table : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]> {alignment = 8}
memref.global @shared : memref<2xi32, 3> = uninitialized
memref.global "nested" @count : memref<index> = dense<4>
memref.global "public" @half : memref<f16> = dense<0.5>
memref.global "private" @elsewhere : memref<2xf32>
memref.global @vectors : memref<2xvector<4xf32>>
memref.global @spread : memref<2xf32, strided<[4]>> = dense<1.0>
func.func @globals(%i: index) -> (i32, i32, index) {
  %c1 = arith.constant 1 : index
  %table = memref.get_global @table : memref<2x3xi32>
  %shared = memref.get_global @shared : memref<2xi32, 3>
  %count = memref.get_global @count : memref<index>
  %spread = memref.get_global @spread : memref<2xf32, strided<[4]>>
  %a = memref.load %table[%c1, %c1] : memref<2x3xi32>
  %b = memref.load %shared[%i] : memref<2xi32, 3>
  %c = memref.load %count[] : memref<index>
  return %a, %b, %c : i32, i32, index
}
// -----
!any = memref<4x?x2xf32, strided<[?, 2, 1], offset: ?>, 1>
!mapped = memref<?x?xi8, affine_map<(d0, d1)[s0] -> (d1 * s0 + d0 + 7)>>
func.func @accesses(%m: !any, %n: !mapped, %nested: memref<2xmemref<?xf32>>, %i: index) {
  %v = memref.load %m[%i, %i, %i] {alignment = 8, nontemporal = true} : !any
  memref.store %v, %m[%i, %i, %i] {alignment = 4, nontemporal = true} : !any
  %w = memref.load %n[%i, %i] {nontemporal = false} : !mapped
  memref.store %w, %n[%i, %i] {note} : !mapped
  %row = memref.load %nested[%i] : memref<2xmemref<?xf32>>
  memref.store %v, %row[%i] : memref<?xf32>
  memref.store %row, %nested[%i] : memref<2xmemref<?xf32>>
  memref.prefetch %m[%i, %i, %i], write, locality<2>, data : !any
  memref.prefetch %n[%i, %i], read, locality<0>, instr : !mapped
  return
}
// -----
func.func @atomics(%f: memref<4xf32>, %n: memref<?xi32, strided<[2]>>, %i: index, %x: f32, %y: i32) {
  memref.atomic_rmw addf %x, %f[%i] : (f32, memref<4xf32>) -> f32
  memref.atomic_rmw assign %x, %f[%i] : (f32, memref<4xf32>) -> f32
  memref.atomic_rmw maximumf %x, %f[%i] : (f32, memref<4xf32>) -> f32
  memref.atomic_rmw maxnumf %x, %f[%i] : (f32, memref<4xf32>) -> f32
  memref.atomic_rmw minimumf %x, %f[%i] : (f32, memref<4xf32>) -> f32
  memref.atomic_rmw minnumf %x, %f[%i] : (f32, memref<4xf32>) -> f32
  memref.atomic_rmw mulf %x, %f[%i] : (f32, memref<4xf32>) -> f32
  memref.atomic_rmw addi %y, %n[%i] : (i32, memref<?xi32, strided<[2]>>) -> i32
  memref.atomic_rmw andi %y, %n[%i] : (i32, memref<?xi32, strided<[2]>>) -> i32
  memref.atomic_rmw maxs %y, %n[%i] : (i32, memref<?xi32, strided<[2]>>) -> i32
  memref.atomic_rmw maxu %y, %n[%i] : (i32, memref<?xi32, strided<[2]>>) -> i32
  memref.atomic_rmw mins %y, %n[%i] : (i32, memref<?xi32, strided<[2]>>) -> i32
  memref.atomic_rmw minu %y, %n[%i] : (i32, memref<?xi32, strided<[2]>>) -> i32
  memref.atomic_rmw muli %y, %n[%i] : (i32, memref<?xi32, strided<[2]>>) -> i32
  memref.atomic_rmw ori %y, %n[%i] : (i32, memref<?xi32, strided<[2]>>) -> i32
  memref.atomic_rmw xori %y, %n[%i] : (i32, memref<?xi32, strided<[2]>>) -> i32
  return
}
// -----
func.func @compare_and_swap(%m: memref<4xi32>, %i: index, %k: i32) -> (i32, i32) {
  %same = memref.generic_atomic_rmw %m[%i] : memref<4xi32> {
  ^bb0(%old: i32):
    memref.atomic_yield %old : i32
  }
  %scaled = memref.generic_atomic_rmw %m[%i] : memref<4xi32> {
  ^bb0(%old: i32):
    %product = llvm.mul %old, %k : i32
    %new = llvm.add %product, %same : i32
    memref.atomic_yield %new : i32
  }
  return %same, %scaled : i32, i32
}
// -----
func.func @body_that_is_not_legal(%m: memref<4xi32>, %i: index, %k: i32) -> i32 {
  %r = memref.generic_atomic_rmw %m[%i] : memref<4xi32> {
  ^bb0(%old: i32):
    %new = arith.muli %old, %k : i32
    memref.atomic_yield %new : i32
  }
  return %r : i32
}
// -----
!any = memref<4x?xf32, strided<[?, 2], offset: ?>>
!shifted = memref<4xi32, strided<[1], offset: 3>, 2>
func.func @promises(%m: !any, %n: !shifted, %o: memref<f32>) -> (!any, !shifted) {
  %a = memref.assume_alignment %m, 16 : !any
  %again = memref.assume_alignment %a, 16 : !any
  %more = memref.assume_alignment %again, 64 : !any
  %b = memref.assume_alignment %n, 4 : !shifted
  %one = memref.distinct_objects %o : memref<f32>
  %all:3 = memref.distinct_objects %more, %b, %one : !any, !shifted, memref<f32>
  return %all#0, %all#1 : !any, !shifted
}
// -----
!any = memref<4x?xf32, strided<[?, 2], offset: ?>, 1>
func.func @questions(%m: !any, %u: memref<*xf32, 1>, %s: memref<f32>, %i: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %static = memref.dim %m, %c0 : !any
  %dynamic = memref.dim %m, %c1 : !any
  %beyond = memref.dim %m, %c5 : !any
  %any = memref.dim %m, %i : !any
  %unranked = memref.dim %u, %c1 : memref<*xf32, 1>
  %rank = memref.rank %m : !any
  %unknown_rank = memref.rank %u : memref<*xf32, 1>
  %p = memref.extract_aligned_pointer_as_index %m : !any -> index
  %q = memref.extract_aligned_pointer_as_index %u : memref<*xf32, 1> -> index
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m
      : !any -> memref<f32, 1>, index, index, index, index, index
  %whole, %zero = memref.extract_strided_metadata %s : memref<f32> -> memref<f32>, index
  "test.use"(%static, %dynamic, %beyond, %any, %unranked, %rank, %unknown_rank, %p, %q)
      : (index, index, index, index, index, index, index, index, index) -> ()
  "test.use"(%base, %offset, %sizes#0, %sizes#1, %strides#1, %zero)
      : (memref<f32, 1>, index, index, index, index, index) -> ()
  return
}
// -----
func.func @sizes_of_new_buffers(%bytes: memref<?xi8>, %m: memref<8x?x?xf32>, %a: index, %b: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %heap = memref.alloc(%a, %b) : memref<?x2x?xf32>
  %stack = memref.alloca(%a, %b) : memref<2x?x?xf32>
  %view = memref.view %bytes[%c0][%a, %b] : memref<?xi8> to memref<?x?xf32>
  %part = memref.subview %m[0, 0, 0] [1, %a, %b] [1, 1, 1]
      : memref<8x?x?xf32> to memref<?x?xf32, strided<[?, 1]>>
  %other = memref.reinterpret_cast %m to offset: [0], sizes: [%b], strides: [1]
      : memref<8x?x?xf32> to memref<?xf32>
  %vague = memref.cast %m : memref<8x?x?xf32> to memref<?x?x?xf32>
  %0 = memref.dim %heap, %c2 : memref<?x2x?xf32>
  %1 = memref.dim %stack, %c1 : memref<2x?x?xf32>
  %2 = memref.dim %view, %c1 : memref<?x?xf32>
  %3 = memref.dim %part, %c1 : memref<?x?xf32, strided<[?, 1]>>
  %4 = memref.dim %other, %c0 : memref<?xf32>
  %5 = memref.dim %vague, %c0 : memref<?x?x?xf32>
  %6 = memref.dim %vague, %a : memref<?x?x?xf32>
  "test.use"(%0, %1, %2, %3, %4, %5, %6) : (index, index, index, index, index, index, index) -> ()
  return
}
// -----
func.func @casts(%m: memref<4xf32>, %u: memref<*xf32>, %i: index, %x: f32) -> memref<4xf32> {
  %vague = memref.cast %m : memref<4xf32> to memref<?xf32>
  %back = memref.cast %vague : memref<?xf32> to memref<4xf32>
  %same = memref.cast %back : memref<4xf32> to memref<4xf32>
  %unranked = memref.cast %vague : memref<?xf32> to memref<*xf32>
  %ranked = memref.cast %u : memref<*xf32> to memref<?x2xf32>
  %v = memref.load %ranked[%i, %i] : memref<?x2xf32>
  memref.store %v, %vague[%i] : memref<?xf32>
  memref.prefetch %vague[%i], read, locality<3>, data : memref<?xf32>
  memref.atomic_rmw addf %x, %vague[%i] : (f32, memref<?xf32>) -> f32
  memref.dma_start %vague[%i], %vague[%i], %i, %vague[%i], %i, %i
      : memref<?xf32>, memref<?xf32>, memref<?xf32>
  memref.dma_wait %vague[%i], %i : memref<?xf32>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %vague
      : memref<?xf32> -> memref<f32>, index, index, index
  "test.use"(%size, %stride) : (index, index) -> ()
  memref.dealloc %unranked : memref<*xf32>
  memref.dealloc %u : memref<*xf32>
  return %same : memref<4xf32>
}
// -----
func.func @memory_spaces(%m: memref<?x2xf32>, %u: memref<*xf32, 2>, %s: memref<f32, 1>) {
  %far = memref.memory_space_cast %m : memref<?x2xf32> to memref<?x2xf32, 1>
  %farther = memref.memory_space_cast %far : memref<?x2xf32, 1> to memref<?x2xf32, 3>
  %back = memref.memory_space_cast %far : memref<?x2xf32, 1> to memref<?x2xf32>
  %unranked = memref.memory_space_cast %u : memref<*xf32, 2> to memref<*xf32>
  %scalar = memref.memory_space_cast %s : memref<f32, 1> to memref<f32>
  "test.use"(%farther, %back, %unranked, %scalar)
      : (memref<?x2xf32, 3>, memref<?x2xf32>, memref<*xf32>, memref<f32>) -> ()
  return
}
// -----
!gaps = memref<?xf32, strided<[2]>>
!shifted = memref<4xf32, strided<[1], offset: 3>>
!padded = memref<1x1x4xf32, strided<[99, 50, 1], offset: ?>>
!unit_last = memref<4x1xf32, strided<[1, 7]>>
func.func @copies(%gaps: !gaps, %shifted: !shifted, %plain: memref<?xf32>, %u: memref<*xf32>,
    %padded: !padded, %unit: !unit_last, %empty: memref<0xf32, strided<[1]>>, %s: memref<index>) {
  memref.copy %gaps, %u : !gaps to memref<*xf32>
  memref.copy %u, %plain : memref<*xf32> to memref<?xf32>
  memref.copy %shifted, %plain : !shifted to memref<?xf32>
  memref.copy %padded, %padded : !padded to !padded
  memref.copy %unit, %unit : !unit_last to !unit_last
  memref.copy %empty, %plain : memref<0xf32, strided<[1]>> to memref<?xf32>
  memref.copy %s, %s : memref<index> to memref<index>
  %vague = memref.cast %shifted : !shifted to memref<?xf32, strided<[?], offset: ?>>
  %exact = memref.cast %plain : memref<?xf32> to memref<4xf32>
  memref.copy %vague, %exact : memref<?xf32, strided<[?], offset: ?>> to memref<4xf32>
  memref.copy %vague, %vague
      : memref<?xf32, strided<[?], offset: ?>> to memref<?xf32, strided<[?], offset: ?>>
  return
}
// -----
!any = memref<?x4xf32, strided<[?, 1], offset: ?>>
func.func @reinterpretations(%m: memref<8xf32>, %u: memref<*xf32>, %i: index) {
  %a = memref.reinterpret_cast %m to offset: [%i], sizes: [%i, 4], strides: [%i, 1]
      : memref<8xf32> to !any
  %b = memref.reinterpret_cast %a to offset: [0], sizes: [], strides: [] : !any to memref<f32>
  %c = memref.reinterpret_cast %u to offset: [2], sizes: [3], strides: [5]
      : memref<*xf32> to memref<3xf32, strided<[5], offset: 2>>
  %same = memref.reinterpret_cast %m to offset: [0], sizes: [8], strides: [1]
      : memref<8xf32> to memref<8xf32>
  %front = memref.subview %m[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %d = memref.reinterpret_cast %front to offset: [0], sizes: [2], strides: [1]
      : memref<4xf32, strided<[1]>> to memref<2xf32>
  "test.use"(%b, %c, %same, %d)
      : (memref<f32>, memref<3xf32, strided<[5], offset: 2>>, memref<8xf32>, memref<2xf32>) -> ()
  return
}
// -----
func.func @reshapes(%m: memref<8xf32, 1>, %u: memref<*xf32, 1>, %three: memref<3xindex>,
    %narrow: memref<2xi32>, %any: memref<?xindex>, %none: memref<0xindex>) {
  %a = memref.reshape %m(%three) : (memref<8xf32, 1>, memref<3xindex>) -> memref<?x?x2xf32, 1>
  %b = memref.reshape %u(%narrow) : (memref<*xf32, 1>, memref<2xi32>) -> memref<2x?xf32, 1>
  %c = memref.reshape %m(%any) : (memref<8xf32, 1>, memref<?xindex>) -> memref<*xf32, 1>
  %d = memref.reshape %u(%any) : (memref<*xf32, 1>, memref<?xindex>) -> memref<*xf32, 1>
  %e = memref.reshape %u(%none) : (memref<*xf32, 1>, memref<0xindex>) -> memref<f32, 1>
  "test.use"(%a, %b, %c, %d)
      : (memref<?x?x2xf32, 1>, memref<2x?xf32, 1>, memref<*xf32, 1>, memref<*xf32, 1>) -> ()
  return
}
// -----
!turned = memref<3x?x2xf32, strided<[1, 3, ?]>>
!rolled = memref<?x2x3xf32, strided<[3, ?, 1]>>
func.func @transposes(%m: memref<2x?x3xf32>) -> (!rolled, memref<2x?x3xf32>) {
  %turned = memref.transpose %m (i, j, k) -> (k, j, i) : memref<2x?x3xf32> to !turned
  %rolled = memref.transpose %turned (i, j, k) -> (j, k, i) : !turned to !rolled
  %back = memref.transpose %turned (i, j, k) -> (k, j, i) : !turned to memref<2x?x3xf32>
  %spelled = memref.transpose %m (i, j, k) -> (i, j, k)
      : memref<2x?x3xf32> to memref<2x?x3xf32, strided<[?, 3, 1]>>
  return %rolled, %back : !rolled, memref<2x?x3xf32>
}
// -----
func.func @views(%b: memref<64xi8>, %far: memref<?xi8, 2>, %i: index) -> memref<64xi8> {
  %c0 = arith.constant 0 : index
  %scalar = memref.view %b[%i][] : memref<64xi8> to memref<f64>
  %mixed = memref.view %far[%i][%i, %c0] : memref<?xi8, 2> to memref<?x4x?x2xf32, 2>
  %empty = memref.view %b[%i][] : memref<64xi8> to memref<3x0x2xindex>
  %same = memref.view %b[%c0][] : memref<64xi8> to memref<64xi8>
  %moved = memref.view %same[%i][] : memref<64xi8> to memref<64xi8>
  return %moved : memref<64xi8>
}
// -----
!part = memref<?x4xf32, strided<[4, 1], offset: ?>>
func.func @views_that_need_expanding(%m: memref<8x4xf32>, %d: memref<?x?xf32>, %i: index) {
  %whole = memref.subview %m[0, 0] [8, 4] [1, 1] : memref<8x4xf32> to memref<8x4xf32>
  %part = memref.subview %whole[%i, 0] [%i, 4] [1, 1] : memref<8x4xf32> to !part
  %again = memref.subview %part[0, 0] [%i, 4] [1, 1] : !part to !part
  %flat = memref.collapse_shape %m [[0, 1]] : memref<8x4xf32> into memref<32xf32>
  %back = memref.expand_shape %flat [[0, 1]] output_shape [8, 4] : memref<32xf32> into memref<8x4xf32>
  %line = memref.collapse_shape %d [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  %grid = memref.expand_shape %line [[0, 1]] output_shape [%i, %i] : memref<?xf32> into memref<?x?xf32>
  %deep = memref.expand_shape %d [[0], [1, 2]] output_shape [%i, %i, 2]
      : memref<?x?xf32> into memref<?x?x2xf32>
  %undone = memref.collapse_shape %deep [[0], [1, 2]] : memref<?x?x2xf32> into memref<?x?xf32>
  "test.use"(%again, %back, %grid, %undone)
      : (!part, memref<8x4xf32>, memref<?x?xf32>, memref<?x?xf32>) -> ()
  return
}
// -----
module @inner {
  llvm.func @free(!llvm.ptr)
  func.func @runtime_functions_go_in_the_nearest_module() {
    %m = memref.alloc() : memref<2xf32>
    memref.dealloc %m : memref<2xf32>
    return
  }
}
// -----
func.func @backwards(%m: memref<4x4xf32, strided<[-4, -1], offset: 15>>, %z: memref<4xf32, affine_map<(d0) -> (3)>>, %i: index) {
  %v = memref.load %m[%i, %i] : memref<4x4xf32, strided<[-4, -1], offset: 15>>
  memref.store %v, %z[%i] : memref<4xf32, affine_map<(d0) -> (3)>>
  return
}
// -----
memref.global @z : memref<complex<f32>> = dense<(1.0, 2.0)>
memref.global @zz : memref<2xcomplex<f32>> = dense<(1.0, 2.0)>
func.func @complex_global() { return }
// -----
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i64>} {
func.func @narrow_layout(%i: index) {
  %a = memref.alloc() : memref<2xindex>
  %b = memref.alloc() : memref<2xmemref<2x2xf32>>
  %c = memref.alloc() : memref<vector<8xindex>>
  return
}}
// -----
module attributes {llvm.data_layout = "p:32:32-p1:16:16"} {
memref.global @g : memref<2xi32, 1>
func.func @narrow_pointers(%u: memref<*xf32>) {
  %g = memref.get_global @g : memref<2xi32, 1>
  %c = memref.memory_space_cast %u : memref<*xf32> to memref<*xf32, 1>
  %b = memref.alloc() : memref<2xmemref<2x2xf32>>
  return
}}
// -----
"gpu.module"() <{sym_name = "device"}> ({
func.func @device() {
  %m = memref.alloc() : memref<2xf32>
  return
}}) : () -> ()
// -----
func.func @reshape_blocks(%m: memref<8xf32>, %s: memref<?xindex>) -> memref<*xf32> {
  %c = memref.reshape %m(%s) : (memref<8xf32>, memref<?xindex>) -> memref<*xf32>
  cf.br ^next
^next:
  return %c : memref<*xf32>
}
// -----
func.func @in_loops(%m: memref<?xf32>, %n: index) -> memref<?xf32> {
  %r = scf.for %i = %n to %n step %n iter_args(%a = %m) -> memref<?xf32> {
    %b = memref.alloc(%i) : memref<?xf32>
    memref.copy %a, %b : memref<?xf32> to memref<?xf32>
    memref.dealloc %a : memref<?xf32>
    scf.yield %b : memref<?xf32>
  }
  return %r : memref<?xf32>
}
// -----
func.func @zero_copies(%a: memref<2x0xf32, strided<[5, 1]>>, %b: memref<0x2xf32, strided<[2, 1]>>,%c: memref<0x2xf32, strided<[3, 1]>>, %d: memref<2x2xf32, affine_map<(i,j)->(i*2+j)>>, %e: memref<f32, strided<[], offset: ?>>, %f: memref<1xf32, strided<[?]>>) {
  memref.copy %a, %a : memref<2x0xf32, strided<[5, 1]>> to memref<2x0xf32, strided<[5, 1]>>
  memref.copy %b, %b : memref<0x2xf32, strided<[2, 1]>> to memref<0x2xf32, strided<[2, 1]>>
  memref.copy %c, %c : memref<0x2xf32, strided<[3, 1]>> to memref<0x2xf32, strided<[3, 1]>>
  memref.copy %d, %d : memref<2x2xf32, affine_map<(i,j)->(i*2+j)>> to memref<2x2xf32, affine_map<(i,j)->(i*2+j)>>
  memref.copy %e, %e : memref<f32, strided<[], offset: ?>> to memref<f32, strided<[], offset: ?>>
  memref.copy %f, %f : memref<1xf32, strided<[?]>> to memref<1xf32, strided<[?]>>
  return
}
// -----
memref.global constant @splat : memref<4xi32> = dense<7>
func.func @constant_load(%i: index) -> i32 {
  %g = memref.get_global @splat : memref<4xi32>
  %v = memref.load %g[%i] : memref<4xi32>
  return %v : i32
}
// -----
func.func @cast_sources(%m: memref<4x2xf32>, %b: memref<8xi8>, %i: index, %u: memref<*xf32>) -> (memref<?x?xf32, strided<[1, ?]>>, memref<f32>, memref<*xf32>) {
  %c = memref.cast %m : memref<4x2xf32> to memref<?x?xf32>
  %t = memref.transpose %c (i, j) -> (j, i) : memref<?x?xf32> to memref<?x?xf32, strided<[1, ?]>>
  %d = memref.cast %b : memref<8xi8> to memref<?xi8>
  %v = memref.view %d[%i][] : memref<?xi8> to memref<f32>
  %a = memref.assume_alignment %c, 8 : memref<?x?xf32>
  %r = memref.cast %u : memref<*xf32> to memref<2xf32>
  %w = memref.cast %r : memref<2xf32> to memref<*xf32>
  %x = memref.cast %m : memref<4x2xf32> to memref<*xf32>
  %k = memref.rank %x : memref<*xf32>
  %c0 = arith.constant 0 : index
  %n = memref.dim %x, %c0 : memref<*xf32>
  %p = memref.extract_aligned_pointer_as_index %c : memref<?x?xf32> -> index
  memref.copy %x, %c : memref<*xf32> to memref<?x?xf32>
  return %t, %v, %w : memref<?x?xf32, strided<[1, ?]>>, memref<f32>, memref<*xf32>
}
// -----
memref.global @row : memref<4xf32, strided<[1]>> = uninitialized
func.func @unit_stride_is_the_identity(%b: memref<?xi8, strided<[1]>>, %n: index, %s: memref<1xindex>) {
  %heap = memref.alloc(%n) : memref<?xf32, strided<[1]>>
  %row = memref.get_global @row : memref<4xf32, strided<[1]>>
  %view = memref.view %b[%n][%n] : memref<?xi8, strided<[1]>> to memref<?xf32, strided<[1]>>
  %same = memref.reshape %row(%s) : (memref<4xf32, strided<[1]>>, memref<1xindex>) -> memref<?xf32, strided<[1]>>
  memref.copy %heap, %view : memref<?xf32, strided<[1]>> to memref<?xf32, strided<[1]>>
  %two = memref.alloc() : memref<2x2xf32, strided<[2, 1]>>
  return
}
