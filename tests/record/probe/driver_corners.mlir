// Inputs for the patterns of mlir-opt's --test-legalize-patterns, which reach the driver's corners:
// 1:N and dropped arguments, clones, undone block edits, replaced values and early legalization.

func.func @a() -> i32 {
  %r = "test.illegal_op_a"() : () -> i32
  return %r : i32
}
// -----
func.func @b() -> i32 {
  %r = "test.illegal_op_c"() : () -> i32
  %s = "test.illegal_op_f"() : () -> i32
  "test.return"(%r) : (i32) -> ()
}
// -----
func.func @many(%a: i8, %b: i64, %c: f32, %d: i16, %e: i42) -> f32 {
  "work"(%b, %c, %d, %e) : (i64, f32, i16, i42) -> ()
  "test.return"(%c) : (f32) -> ()
}
// -----
func.func @regions() {
  "test.region"() ({
  ^bb1(%i0: i64, %unused: i16, %i1: i64):
    "test.br"(%i0, %unused, %i1)[^bb2] : (i64, i16, i64) -> ()
  ^bb2(%j0: i64, %u: i16, %j1: i64):
    "test.invalid"(%j0, %j1) : (i64, i64) -> ()
  }) : () -> ()
  "test.region"() ({
  ^bb1(%i0: i64):
    "test.invalid"(%i0) : (i64) -> ()
  }) {legalizer.should_clone} : () -> ()
  "test.drop_region_op"() ({
  ^bb1(%i0: i64, %unused: i16, %i1: i64, %2: f32):
    "test.invalid"(%i0, %i1, %2) : (i64, i64, f32) -> ()
  }) : () -> ()
  "test.return"() : () -> ()
}
// -----
func.func @blocks() {
  "test.create_block"() : () -> ()
  test.recursive_rewrite 3
  "test.return"() : () -> ()
}
// -----
func.func @undo() {
  "test.create_illegal_block"() : () -> ()
  "test.undo_block_erase"() ({
    "unregistered.return"()[^bb1] : () -> ()
  ^bb1:
    "unregistered.return"() : () -> ()
  }) : () -> ()
  "test.illegal_op_with_region_anchor"() : () -> ()
  "test.return"() : () -> ()
}
// -----
func.func @values(%arg: i32) {
  "test.block_arg_replace"() ({
  ^bb0(%arg0: i32, %arg1: i16):
    "test.return"(%arg0) : (i32) -> ()
  }) {trigger_rollback} : () -> ()
  %0 = "test.legal_op"() : () -> i32
  "test.value_replace"(%arg, %0) : (i32, i32) -> ()
  "test.return"(%arg) : (i32) -> ()
}
// -----
func.func @moves() {
  "test.one_region_op"() ({
    %0 = "test.move_before_parent_op"() : () -> i32
    "test.valid"(%0) : (i32) -> ()
  }) : () -> ()
  "test.inline_blocks_into_parent"() ({
  ^bb0(%arg0: i64):
    cf.br ^bb1
  ^bb1:
    "test.valid"() : () -> ()
  }) : () -> ()
  "test.return"() : () -> ()
}
// -----
func.func @early() {
  "test.post_order_legalization"() ({
  ^bb0(%arg0: i64):
    "test.remaining_consumer"(%arg0) : (i64) -> ()
    "test.invalid"(%arg0) : (i64) -> ()
  }) : () -> ()
  %0 = "test.op_in_place_self_fold"() : () -> i32
  %1 = "test.multiple_1_to_n_replacement"() : () -> f16
  "test.invalid"(%1) : (f16) -> ()
}
// -----
func.func @recursive() {
  builtin.module attributes {test.recursively_legal} {
    %ignored = "test.illegal_op_f"() : () -> i32
  }
  %0 = "test.type_producer"() : () -> i32
  "test.type_consumer"(%0) : (i32) -> ()
  %1 = "test.erase_op"() ({ "test.dummy"() : () -> () }) : () -> i64
  "test.return"() : () -> ()
}
