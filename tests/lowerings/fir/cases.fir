// Cases that flang's own output rarely has. Each must lower as it does in fir-opt.

// Records: by name after their definition, mutually recursive, packed, with boxes inside.
!a = !fir.type<a{n:i8,to:!fir.ptr<!fir.type<b{back:!fir.type<a>,x:f80}>>}>
func.func @records(%a: !fir.ref<!a>, %b: !fir.ref<!fir.type<b>>, %again: !fir.ref<!fir.type<a>>) {
  %0 = fir.load %a : !fir.ref<!fir.type<a>>
  fir.store %0 to %again : !fir.ref<!a>
  %1 = fir.coordinate_of %b, back, to : (!fir.ref<!fir.type<b>>) -> !fir.ref<!fir.ptr<!fir.type<b>>>
  %2 = fir.allocmem !fir.type<b>
  %3 = fir.allocmem !fir.type<tight<{c:i8,n:i64}>>
  %4 = fir.allocmem tuple<i8, !fir.box<!fir.heap<!fir.array<?xi8>>>, i128, !fir.vector<3:f32>>
  %5 = fir.allocmem !fir.array<3xf80>
  %6 = fir.allocmem tuple<i8, i64, i24, bf16>
  %7 = fir.allocmem !fir.box<none>
  return
}

// -----

func.func @field_numbers() {
  %0 = fir.field_index a, !fir.type<fixed(n:i32){a:i32}>
  %1 = fir.field_index a, !fir.type<unsized{a:!fir.array<?xi32>}>
  return
}

// -----

func.func @allocations(%n: index, %short: i32, %go: i1) {
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : i32
  cf.br ^later
^later:
  %0 = fir.alloca !fir.char<1,?>(%c3 : index) {pinned}
  %1 = fir.alloca !fir.char<4,?>(%c4 : i32)
  %2 = fir.alloca !fir.array<2x5x!fir.char<1,?>>(%short : i32)
  %3 = fir.alloca !fir.array<4x?x5xi32>, %c3
  %4 = fir.alloca !fir.array<?x?xi32>, %n, %c3
  %5 = fir.alloca !fir.array<0xi32> {bindc_name = "empty"}
  %6 = fir.allocmem !fir.array<2x?x7x!fir.char<2,?>>(%short : i32), %n
  return
}

// -----

func.func private @malloc(i64) -> !fir.heap<i8>
func.func @own_allocator() {
  %0 = fir.allocmem i32
  fir.freemem %0 : !fir.heap<i32>
  return
}
func.func private @free(!fir.heap<i8>)

// -----

!pair = !fir.type<pair{a:i32,b:!fir.box<!fir.ptr<f32>>}>
#group = #llvm.access_group<id = distinct[0]<>>
func.func private @hinted(!fir.ref<!pair>)
func.func @accesses(%p: !fir.ref<i32>, %r: !fir.ref<!pair>, %b: !fir.ref<!fir.box<f32>, volatile>,
                    %s: !fir.ref<!fir.array<3xi16>>) {
  %v = fir.volatile_cast %p : (!fir.ref<i32>) -> !fir.ref<i32, volatile>
  %0 = fir.load %v : !fir.ref<i32, volatile>
  fir.store %0 to %v {nontemporal} : !fir.ref<i32, volatile>
  %1 = fir.load %p {accessGroups = [#group], note} : !fir.ref<i32>
  fir.store %1 to %p {accessGroups = [#group]} : !fir.ref<i32>
  %2 = fir.load %b : !fir.ref<!fir.box<f32>, volatile>
  fir.store %2 to %b : !fir.ref<!fir.box<f32>, volatile>
  fir.copy %r to %r : !fir.ref<!pair>, !fir.ref<!pair>
  fir.copy %s to %s no_overlap : !fir.ref<!fir.array<3xi16>>, !fir.ref<!fir.array<3xi16>>
  fir.prefetch %p {write, data, localityHint = 2 : i32} : !fir.ref<i32>
  fir.call @hinted(%r) {accessGroups = [#group], inline_attr = #fir.inline_attrs<always_inline>}
    : (!fir.ref<!pair> {llvm.sret = !pair}) -> ()
  fir.call @hinted(%r) {fir.llvm_memory = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>}
    : (!fir.ref<!pair>) -> ()
  return
}

// -----

func.func @conversions(%u: ui16, %l: !fir.logical<8>, %n: i32, %f: () -> (), %i: !fir.int<2>,
                       %r: !fir.type<one{x:i32}>) {
  %two = arith.constant 2 : i32
  %0 = fir.convert %u : (ui16) -> i64
  %1 = fir.convert %u : (ui16) -> f32
  %2 = fir.convert %l : (!fir.logical<8>) -> !fir.logical<1>
  %3 = fir.convert %two : (i32) -> !fir.logical<2>
  %4 = fir.convert %l : (!fir.logical<8>) -> i1
  %5 = fir.convert %4 : (i1) -> !fir.logical<8>
  %6 = fir.convert %5 : (!fir.logical<8>) -> i1
  %7 = fir.convert %6 : (i1) -> !fir.logical<8>
  %8 = fir.convert %7 : (!fir.logical<8>) -> i32
  %9 = fir.convert %f : (() -> ()) -> i64
  %10 = fir.convert %i : (!fir.int<2>) -> index
  %11 = fir.convert %r : (!fir.type<one{x:i32}>) -> !fir.type<other{x:i32}>
  return
}

// -----

func.func @inquiries(%s: !fir.ref<!fir.char<1,?>>, %n: i32, %c: !fir.boxchar<1>, %p: !fir.ref<f32>,
                     %b: !fir.ref<!fir.class<!fir.array<?xnone>>>, %rc: !fir.ref<!fir.boxchar<1>>,
                     %any: !fir.ref<!fir.class<!fir.array<*:none>>>, %e: index) -> (i32, i64) {
  %0 = fir.emboxchar %s, %n : (!fir.ref<!fir.char<1,?>>, i32) -> !fir.boxchar<1>
  %1 = fir.boxchar_len %0 : (!fir.boxchar<1>) -> i32
  %2 = fir.box_addr %0 : (!fir.boxchar<1>) -> !fir.ref<!fir.char<1,?>>
  %3 = fir.boxchar_len %c : (!fir.boxchar<1>) -> i16
  %4 = fir.is_present %c : (!fir.boxchar<1>) -> i1
  %5 = fir.absent !fir.boxchar<1>
  %6 = fir.embox %p {allocator_idx = 2 : i32} : (!fir.ref<f32>) -> !fir.class<none>
  %7 = fir.box_addr %6 : (!fir.class<none>) -> !fir.ref<f32>
  %8 = fir.box_typecode %6 : (!fir.class<none>) -> i64
  %9 = fir.box_offset %b derived_type : (!fir.ref<!fir.class<!fir.array<?xnone>>>) -> !fir.llvm_ptr<!fir.tdesc<none>>
  %10 = fir.box_offset %rc base_addr : (!fir.ref<!fir.boxchar<1>>) -> !fir.llvm_ptr<!fir.ref<!fir.char<1,?>>>
  %11 = fir.load %any : !fir.ref<!fir.class<!fir.array<*:none>>>
  %12 = fir.box_tdesc %11 : (!fir.class<!fir.array<*:none>>) -> !fir.tdesc<none>
  %13 = fir.is_assumed_size_extent %e : (index) -> i1
  %14 = fir.embox %p : (!fir.ref<f32>) -> !fir.box<none>
  %u = fir.alloca ui16
  %15 = fir.embox %u : (!fir.ref<ui16>) -> !fir.box<ui16>
  return %1, %8 : i32, i64
}

// -----

!cell = !fir.type<cell{tag:!fir.char<2,6>,grid:!fir.array<2x3x!fir.type<part{re:f32,im:f32}>>}>
func.func @sections(%a: !fir.ref<!fir.array<4x?x!cell>>, %b: !fir.box<!fir.array<?x?x!cell>>,
                    %w: !fir.ref<!fir.array<3x!fir.char<4,?>>>, %i: i32, %j: i16, %k: i64,
                    %v: !fir.box<!fir.array<?x!fir.char<4,?>>>, %x: !fir.ref<!fir.array<8xf32>>,
                    %one: !fir.box<f32>, %t: !fir.ref<!fir.array<5x!fir.char<2,6>>>) {
  %no = fir.undefined index
  %tag = fir.field_index tag, !cell
  %grid = fir.field_index grid, !cell
  %im = fir.field_index im, !fir.type<part{re:f32,im:f32}>
  %0 = fircg.ext_embox %a(%i, %j) origin %j, %i[%i, %no, %no, %j, %i, %j] path %grid, %i, %k, %im
    : (!fir.ref<!fir.array<4x?x!cell>>, i32, i16, i16, i32, i32, index, index, i16, i32, i16, !fir.field, i32, i64, !fir.field) -> !fir.box<!fir.array<?xf32>>
  %1 = fircg.ext_embox %w(%k)[%i, %j, %k] substr %i, %j typeparams %i
    : (!fir.ref<!fir.array<3x!fir.char<4,?>>>, i64, i32, i16, i64, i32, i16, i32) -> !fir.box<!fir.array<?x!fir.char<4,?>>>
  %2 = fircg.ext_embox %t(%k)[%k, %k, %k] substr %k, %k
    : (!fir.ref<!fir.array<5x!fir.char<2,6>>>, i64, i64, i64, i64, i64, i64) -> !fir.box<!fir.array<?x!fir.char<2,?>>>
  %3 = fircg.ext_embox %x(%i) origin %j : (!fir.ref<!fir.array<8xf32>>, i32, i16) -> !fir.box<!fir.array<8xf32>>
  %4 = fircg.ext_embox %x(%k) origin %k {normalized.lb} : (!fir.ref<!fir.array<8xf32>>, i64, i64) -> !fir.box<!fir.array<8xf32>>
  %5 = fircg.ext_rebox %b origin %j, %i[%i, %no, %no, %j, %i, %j] path %tag substr %i, %j
    : (!fir.box<!fir.array<?x?x!cell>>, i16, i32, i32, index, index, i16, i32, i16, !fir.field, i32, i16) -> !fir.box<!fir.array<?x!fir.char<2,?>>>
  %6 = fircg.ext_rebox %v[%k, %k, %k] substr %i, %j
    : (!fir.box<!fir.array<?x!fir.char<4,?>>>, i64, i64, i64, i32, i16) -> !fir.box<!fir.array<?x!fir.char<4,?>>>
  %7 = fircg.ext_rebox %3(%i, %j) origin %j, %i : (!fir.box<!fir.array<8xf32>>, i32, i16, i16, i32) -> !fir.box<!fir.ptr<!fir.array<?x?xf32>>>
  %8 = fircg.ext_rebox %one(%k) : (!fir.box<f32>, i64) -> !fir.class<!fir.array<?xnone>>
  %9 = fircg.ext_array_coor %b origin %j, %i[%i, %no, %no, %j, %i, %j] path %grid, %i, %k, %im<%i, %j>
    : (!fir.box<!fir.array<?x?x!cell>>, i16, i32, i32, index, index, i16, i32, i16, !fir.field, i32, i64, !fir.field, i32, i16) -> !fir.ref<f32>
  %10 = fircg.ext_array_coor %w(%i)<%j> typeparams %i : (!fir.ref<!fir.array<3x!fir.char<4,?>>>, i32, i16, i32) -> !fir.ref<!fir.char<4,?>>
  %11 = fir.coordinate_of %a, %k, %i, grid, %j, %k, im : (!fir.ref<!fir.array<4x?x!cell>>, i64, i32, i16, i64) -> !fir.ref<f32>
  return
}

// -----

!point = !fir.type<point{x:i32,inner:!fir.type<inner{on:!fir.logical<4>,p:!fir.ptr<f32>}>,z:complex<f32>}>
fir.global @points : !fir.array<2x3x!point> {
  %0 = fir.undefined !point
  %1 = arith.constant 7 : i32
  %2 = fir.insert_value %0, %1, ["x", !point] : (!point, i32) -> !point
  %3 = arith.constant true
  %4 = fir.convert %3 : (i1) -> !fir.logical<4>
  %5 = fir.insert_value %2, %4, [1 : index, 0 : index] : (!point, !fir.logical<4>) -> !point
  %6 = fir.zero_bits complex<f32>
  %7 = fir.insert_value %5, %6, ["z", !point] : (!point, complex<f32>) -> !point
  %8 = fir.undefined !fir.array<2x3x!point>
  %9 = fir.insert_on_range %8, %7 from (0, 0) to (1, 2) : (!fir.array<2x3x!point>, !point) -> !fir.array<2x3x!point>
  fir.has_value %9 : !fir.array<2x3x!point>
}
fir.global linkonce_odr @flags {alignment = 16 : i64, section = "hot"} constant : !fir.array<3x2x!fir.logical<4>> {
  %0 = arith.constant true
  %1 = fir.convert %0 : (i1) -> !fir.logical<4>
  %2 = fir.undefined !fir.array<3x2x!fir.logical<4>>
  %3 = fir.insert_on_range %2, %1 from (0, 0) to (2, 1) : (!fir.array<3x2x!fir.logical<4>>, !fir.logical<4>) -> !fir.array<3x2x!fir.logical<4>>
  fir.has_value %3 : !fir.array<3x2x!fir.logical<4>>
}
func.func @wrapping(%a: !fir.array<3x3xf32>, %x: f32) -> !fir.array<3x3xf32> {
  %0 = fir.insert_on_range %a, %x from (2, 0) to (0, 2) : (!fir.array<3x3xf32>, f32) -> !fir.array<3x3xf32>
  return %0 : !fir.array<3x3xf32>
}

// -----

func.func @branches(%n: i8, %l: !fir.logical<4>, %i: index) {
  %c1 = arith.constant 1 : i8
  fir.select_case %n : i8 [#fir.interval, %c1, %n, ^one(%l : !fir.logical<4>), #fir.lower, %c1, ^one(%l : !fir.logical<4>), unit, ^two(%i : index)]
^one(%a: !fir.logical<4>):
  fir.select %n : i8 [-1, ^two(%i : index), 5, ^two(%i : index), unit, ^three(%a : !fir.logical<4>)]
^two(%b: index):
  fir.select %b : index [unit, ^three(%l : !fir.logical<4>)]
^three(%c: !fir.logical<4>):
  return
}

// -----

func.func private @erf(f64) -> f64
func.func @library(%h: f16, %x: f64, %n: i64, %s: i8) -> f64 {
  %two = arith.constant 2.0 : f64
  %0 = math.erfc %h : f16
  %1 = math.erf %x : f64
  %2 = math.sqrt %two : f64
  %3 = arith.addf %2, %two : f64
  %4 = math.fpowi %h, %n : f16, i64
  %5 = math.ipowi %s, %s : i8
  %6 = math.cbrt %3 : f64
  %7 = arith.extsi %s : i8 to i32
  %8 = arith.extsi %7 : i32 to i64
  %9 = arith.trunci %8 : i64 to i8
  return %6 : f64
}

// -----

fir.global @computed : f32 {
  %0 = arith.constant 4.0 : f32
  %1 = arith.mulf %0, %0 : f32
  fir.has_value %1 : f32
}
func.func @asserted(%ok: i1) -> ((i1) -> ()) {
  cf.assert %ok, "wrong"
  %f = func.constant @other : (i1) -> ()
  return %f : (i1) -> ()
}
func.func @other(%ok: i1) attributes {llvm.linkage = #llvm.linkage<linkonce>} {
  return
}
