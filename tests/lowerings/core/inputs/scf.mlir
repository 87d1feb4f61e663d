#unrolled = #llvm.loop_annotation<disableNonforced = true>
func.func @for_loops(%i: index, %j: i32) -> index {
  %sum = scf.for unsigned %k = %j to %j step %j iter_args(%a = %i) -> index : i32 {
    %inner:2 = scf.for %l = %i to %a step %i iter_args(%b = %a, %c = %i) -> (index, index) {
      scf.yield %c, %l : index, index
    }
    scf.yield %inner#1 : index
  } {dropped, kept = #llvm.linkage<private>, llvm.loop_annotation = #unrolled, type = !llvm.ptr}
  scf.for %k = %j to %j step %j : i32 {
  }
  return %sum : index
}
// -----
func.func @conditionals(%c: i1, %x: f32, %y: f32) -> f32 {
  scf.if %c {
    "test.then"() : () -> ()
  }
  %r:2 = scf.if %c -> (f32, f32) {
    %inner = scf.if %c -> f32 {
      scf.yield %x : f32
    } else {
      scf.yield %y : f32
    }
    scf.yield %inner, %x : f32, f32
  } else {
    scf.yield %y, %y : f32, f32
  } {note}
  return %r#0 : f32
}
// -----
func.func @negated_conditions(%c: i1, %x: f32, %y: f32) -> f32 {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %not_not = arith.xori %not, %true : i1
  %constant_first = arith.xori %true, %c : i1
  scf.if %not {
    "test.without_else"() : () -> ()
  }
  scf.if %not_not {
    "test.then"() : () -> ()
  } else {
    "test.else"() : () -> ()
  }
  scf.if %constant_first {
    "test.then"() : () -> ()
  } else {
    "test.else"() : () -> ()
  }
  %r = scf.if %not -> f32 {
    scf.yield %x : f32
  } else {
    scf.yield %y : f32
  }
  return %r : f32
}
// -----
#unrolled = #llvm.loop_annotation<disableNonforced = true>
func.func @while_loops(%c: i1, %x: i32, %y: i32) -> (i32, i32, i64) {
  %do_while = scf.while (%a = %x) : (i32) -> i32 {
    scf.condition(%c) {note} %a : i32
  } do {
  ^bb0(%b: i32):
    scf.yield %b : i32
  } attributes {dropped, loop = #unrolled}
  %swapped:2 = scf.while (%a = %x, %b = %y) : (i32, i32) -> (i32, i32) {
    scf.condition(%c) %a, %do_while : i32, i32
  } do {
  ^bb0(%d: i32, %e: i32):
    scf.yield %e, %d : i32, i32
  }
  %wide = scf.while : () -> i64 {
    %next = scf.if %c -> i64 {
      %v = arith.extsi %x : i32 to i64
      scf.yield %v : i64
    } else {
      %v = arith.extui %y : i32 to i64
      scf.yield %v : i64
    }
    scf.condition(%c) %next : i64
  } do {
  ^bb0(%w: i64):
    "test.body"(%w) : (i64) -> ()
    scf.yield
  } attributes {loop = #unrolled}
  return %swapped#0, %swapped#1, %wide : i32, i32, i64
}
// -----
func.func @regions(%c: i1, %x: i32, %y: i32) -> i32 {
  scf.execute_region {
    scf.yield
  }
  %r = scf.execute_region -> i32 no_inline {
    cf.cond_br %c, ^left, ^right(%y : i32)
  ^left:
    scf.if %c {
      "test.then"() : () -> ()
    }
    scf.yield %x : i32
  ^right(%z: i32):
    scf.yield %z : i32
  } {note}
  return %r : i32
}
// -----
func.func @switches(%i: index, %x: i32, %y: i32) -> (i32, i32) {
  scf.index_switch %i {note}
  case -2 {
    scf.yield
  }
  case 5000000000 {
    "test.case"() : () -> ()
    scf.yield
  }
  default {
  }
  %only_default = scf.index_switch %i -> i32
  default {
    scf.yield %x : i32
  }
  %r:2 = scf.index_switch %i -> i32, i32
  case 7 {
    scf.yield %x, %only_default : i32, i32
  }
  default {
    scf.yield %y, %x : i32, i32
  }
  return %r#0, %r#1 : i32, i32
}
// -----
func.func @parallel_loops(%n: index, %c: i1, %x: f32, %y: i32) -> (f32, i32) {
  %c1 = arith.constant 1 : index
  scf.parallel (%i, %j) = (%c1, %c1) to (%n, %n) step (%c1, %n) {
    scf.parallel (%k) = (%i) to (%j) step (%c1) {
      "test.body"(%i, %j, %k) : (index, index, index) -> ()
    }
  } {loop = #llvm.loop_annotation<disableNonforced = true>}
  %r:2 = scf.parallel (%i, %j, %k) = (%c1, %c1, %c1) to (%n, %n, %n) step (%c1, %c1, %c1)
      init (%x, %y) -> (f32, i32) {
    %v = arith.index_cast %j : index to i32
    %w = scf.if %c -> f32 {
      scf.yield %x : f32
    } else {
      %f = arith.sitofp %v : i32 to f32
      scf.yield %f : f32
    }
    scf.reduce(%w, %v : f32, i32) {
    ^bb0(%a: f32, %b: f32):
      %larger = scf.if %c -> f32 {
        scf.yield %a : f32
      } else {
        scf.yield %b : f32
      }
      scf.reduce.return %larger : f32
    }, {
    ^bb0(%a: i32, %b: i32):
      scf.reduce.return %b : i32
    }
  }
  return %r#0, %r#1 : f32, i32
}
// -----
func.func @forall_loops(%n: index) {
  scf.forall (%i, %j) in (%n, 4) {
    scf.forall (%k, %l) = (1, %i) to (%j, 4) step (2, %n) {
      "test.body"(%i, %j, %k, %l) : (index, index, index, index) -> ()
    }
  } {mapping = [#gpu.thread<x>, #gpu.thread<y>]}
  return
}
// -----
func.func @forall_without_dimensions() {
  scf.forall () in () { "test.body"() : () -> () }
  "test.after"() : () -> ()
  return
}
