// The ops that flang's passes remove before fir-to-llvm-ir, and those that its cases lack.
!t = !fir.type<t{a:i32}>
!sized = !fir.type<sized(n:i32){a:i32}>
!array = !fir.array<?xf32>
!box = !fir.box<!array>
!any = !fir.box<!fir.array<*:f32>>

fir.type_info @t abstract noinit nofinal : !t dispatch_table {
  fir.dt_entry "area", @loops deferred
} component_info {
  fir.dt_component "a" lbs [2, 3] init @first
}
fir.global internal @first(1 : i32) {alignment = 4 : i64} constant target : i32
fir.local {type = local} @private : i32
fir.declare_reduction @sum : i32 init {
^bb0(%unused: i32):
  %zero = arith.constant 0 : i32
  fir.yield(%zero : i32)
} combiner {
^bb0(%left: i32, %right: i32):
  fir.yield(%left : i32)
}

func.func @loops(%n: index, %x: i32, %go: i1, %r: !fir.ref<i32>) {
  fir.use_stmt "m" only_symbols[[@first]]
  fir.do_loop %i = %n to %n step %n unordered reduce(#fir.reduce_attr<add> -> %r : !fir.ref<i32>) {
    fir.if %go weights([1, 2]) {
      fir.store %x to %r : !fir.ref<i32>
    }
  }
  %0:2 = fir.do_loop %i = %n to %n step %n iter_args(%sum = %x) -> (index, i32) {
    %chosen = fir.if %go -> (i32) {
      fir.result %sum : i32
    } else {
      fir.result %x : i32
    }
    fir.result %i, %chosen : index, i32
  }
  %1 = fir.do_loop %i = %n to %n step %n -> index {
    fir.result %i : index
  }
  %2:2 = fir.iterate_while (%i = %n to %n step %n) and (%ok = %go) iter_args(%last = %x) -> (i32) {
    fir.result %ok, %last : i1, i32
  }
  %3:2 = fir.iterate_while (%i = %n to %n step %n) and (%ok = %go) -> (index, i1) {
    fir.result %i, %ok : index, i1
  }
  fir.do_concurrent {
    fir.do_concurrent.loop (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) local(@private %r -> %own : !fir.ref<i32>) reduce(@sum #fir.reduce_attr<add> %r -> %total : !fir.ref<i32>) {
      fir.store %x to %own : !fir.ref<i32>
    }
  }
  return
}

func.func @arrays(%a: !fir.ref<!array>, %n: index, %x: f32, %any: !any) {
  %scope = fir.dummy_scope : !fir.dscope
  %shape = fir.shape %n : (index) -> !fir.shape<1>
  %shift = fir.shift %n : (index) -> !fir.shift<1>
  %both = fir.shape_shift %n, %n : (index, index) -> !fir.shapeshift<1>
  %slice = fir.slice %n, %n, %n : (index, index, index) -> !fir.slice<1>
  %0 = fir.declare %a(%shape) dummy_scope %scope arg 1 {uniq_name = "a"} : (!fir.ref<!array>, !fir.shape<1>, !fir.dscope) -> !fir.ref<!array>
  %1 = fircg.ext_declare %a(%n) origin %n {uniq_name = "a"} : (!fir.ref<!array>, index, index) -> !fir.ref<!array>
  %2 = fir.array_coor %a(%both) [%slice] %n : (!fir.ref<!array>, !fir.shapeshift<1>, !fir.slice<1>, index) -> !fir.ref<f32>
  %box = fir.embox %a(%shape) [%slice] : (!fir.ref<!array>, !fir.shape<1>, !fir.slice<1>) -> !box
  %3 = fir.rebox %box(%shift) : (!box, !fir.shift<1>) -> !box
  %4 = fir.rebox_assumed_rank %any lbs zeroes : (!any) -> !any
  %5 = fir.is_assumed_size %any : (!any) -> i1
  %6 = fir.is_contiguous_box %box innermost : (!box) -> i1
  %7 = fir.box_total_elements %box : (!box) -> index
  %packed = fir.pack_array %box stack whole no_copy constraints {max_size = 64 : ui64} heuristics <loop_only> : (!box) -> !box
  fir.unpack_array %packed to %box stack no_copy : !box
  %whole = fir.array_load %a(%shape) : (!fir.ref<!array>, !fir.shape<1>) -> !array
  %8 = fir.array_fetch %whole, %n : (!array, index) -> f32
  %9 = fir.array_update %whole, %x, %n : (!array, f32, index) -> !array
  %10:2 = fir.array_modify %whole, %n : (!array, index) -> (!fir.ref<f32>, !array)
  %11 = fir.array_access %whole, %n : (!array, index) -> !fir.ref<f32>
  %12 = fir.array_amend %whole, %11 : (!array, !fir.ref<f32>) -> !array
  fir.array_merge_store %whole, %9 to %a : !array, !array, !fir.ref<!array>
  fir.save_result %9 to %a(%shape) : !array, !fir.ref<!array>, !fir.shape<1>
  %13:3 = fir.box_dims %box, %n : (!box, index) -> (index, index, index)
  %14 = fir.box_elesize %box : (!box) -> index
  %15 = fir.box_rank %any : (!any) -> i32
  %16 = fir.box_isalloc %box : (!box) -> i1
  %17 = fir.box_isarray %box : (!box) -> i1
  %18 = fir.box_isptr %box : (!box) -> i1
  %19 = fir.assumed_size_extent : index
  fir.select_rank %15 : i32 [1, ^stop, unit, ^stop]
^stop:
  fir.unreachable
}

func.func @objects(%self: !fir.class<!t>, %f: (i32) -> i32, %x: i32, %z: complex<f32>, %c: !fir.boxchar<1>,
                   %wide: !fir.ref<!fir.char<4,?>>, %host: !fir.ref<tuple<i32>>, %record: !t) {
  %0 = fir.dispatch "area"(%self : !fir.class<!t>) (%self : !fir.class<!t>) -> f32 proc_attrs <pure> {pass_arg_pos = 0 : i32}
  %1 = fir.call %f(%x) proc_attrs<elemental, pure> fastmath<contract> : (i32 {llvm.signext}) -> i32
  %proc = fir.emboxproc %f, %host : ((i32) -> i32, !fir.ref<tuple<i32>>) -> !fir.boxproc<(i32) -> i32>
  %2 = fir.boxproc_host %proc : (!fir.boxproc<(i32) -> i32>) -> !fir.ref<tuple<i32>>
  %3:2 = fir.unboxproc %proc : (!fir.boxproc<(i32) -> i32>) -> ((i32) -> i32, !fir.ref<tuple<i32>>)
  %4:2 = fir.unboxchar %c : (!fir.boxchar<1>) -> (!fir.ref<!fir.char<1,?>>, index)
  fir.char_convert %4#0 for %x to %wide : !fir.ref<!fir.char<1,?>>, i32, !fir.ref<!fir.char<4,?>>
  %5 = fir.len_param_index n, !sized
  %6 = fir.type_desc !t
  %7 = fir.address_of(@first) : !fir.ref<i32>
  %8 = fir.extract_value %record, ["a", !t] : (!t) -> i32
  %9 = fir.string_lit "a\0Ab"(3) : !fir.char<1,3>
  %10 = fir.string_lit [955, 956](2) : !fir.char<4,2>
  %11 = fir.addc %z, %z {fastmath = #arith.fastmath<fast>} : complex<f32>
  %12 = fir.subc %z, %z : complex<f32>
  %13 = fir.mulc %z, %z : complex<f32>
  %14 = fir.divc %z, %z : complex<f32>
  %15 = fir.negc %z : complex<f32>
  %16 = fir.cmpc "une", %z, %z : complex<f32>
  %17 = fir.no_reassoc %x : i32
  fir.select_type %self : !fir.class<!t> [#fir.type_is<!fir.type<t{a:i32}>>, ^done, unit, ^done]
^done:
  return
}
