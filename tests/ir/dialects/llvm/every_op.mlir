module {
  llvm.comdat @group {
    llvm.comdat_selector @first any
    llvm.comdat_selector @biggest largest
  }
  llvm.mlir.global private hidden thread_local unnamed_addr constant @text("caf\C3\A9") comdat(@group::@first) {addr_space = 0 : i32, alignment = 4 : i64}
  llvm.mlir.global external @outside() {addr_space = 3 : i32} : i32
  llvm.mlir.global internal @table(dense<1> : tensor<2xi32>) {addr_space = 0 : i32, dso_local} : !llvm.array<2 x i32>
  llvm.mlir.global linkonce_odr @computed() {addr_space = 0 : i32} : !llvm.ptr {
    %0 = llvm.mlir.addressof @table : !llvm.ptr
    llvm.return %0 : !llvm.ptr
  }
  llvm.mlir.global_ctors ctors = [@start], priorities = [0 : i32], data = [#llvm.zero]
  llvm.func @start() {
    llvm.unreachable
  }
  llvm.func extern_weak hidden local_unnamed_addr fastcc @variadic(i32, ...) -> (i32 {llvm.noundef}) vscale_range(1, 2) attributes {dso_local, sym_visibility = "private"}
  llvm.func @types(!llvm.struct<"a b", packed (i32, array<2 x vector<2x!llvm.ptr<1>>>, struct<"o", opaque>, struct<()>, target<"t", i32>, !llvm.ppc_fp128)>, !llvm.x86_amx)
  llvm.func @arithmetic(%arg0: i32, %arg1: f32, %arg2: vector<4xi32>, %arg3: !llvm.ptr) {
    %0 = llvm.add %arg0, %arg0 overflow<nsw, nuw> : i32
    %1 = llvm.sub %arg2, %arg2 : vector<4xi32>
    %2 = llvm.sdiv exact %arg0, %arg0 : i32
    %3 = llvm.or disjoint %arg0, %arg0 : i32
    %4 = llvm.xor %arg0, %arg0 {note} : i32
    %5 = llvm.fmul %arg1, %arg1 {fastmathFlags = #llvm.fastmath<nnan, afn>} : f32
    %6 = llvm.fneg %arg1 : f32
    %7 = llvm.icmp "ule" %arg2, %arg2 : vector<4xi32>
    %8 = llvm.fcmp "_true" %arg1, %arg1 : f32
    %9 = llvm.select %7, %arg2, %1 : vector<4xi1>, vector<4xi32>
    %10 = llvm.trunc %arg0 overflow<nuw> : i32 to i8
    %11 = llvm.zext nneg %arg0 : i32 to i64
    %12 = llvm.bitcast %arg1 : f32 to i32
    %13 = llvm.inttoptr %11 dereferenceable<bytes = 4> : i64 to !llvm.ptr
    %14 = llvm.addrspacecast %arg3 : !llvm.ptr to !llvm.ptr<5>
    %15 = llvm.freeze %arg0 : i32
    %16 = llvm.mlir.constant(1 : index) : i64
    %17 = llvm.mlir.constant("ab") : !llvm.array<2 x i8>
    %18 = llvm.mlir.zero : !llvm.ptr
    llvm.return
  }
  llvm.func @aggregates(%arg0: !llvm.struct<(i32, array<2 x f32>)>, %arg1: vector<4xi32>, %arg2: i32) {
    %0 = llvm.extractvalue %arg0[1, 0] : !llvm.struct<(i32, array<2 x f32>)>
    %1 = llvm.insertvalue %0, %arg0[1, 1] : !llvm.struct<(i32, array<2 x f32>)>
    %2 = llvm.extractelement %arg1[%arg2 : i32] : vector<4xi32>
    %3 = llvm.insertelement %2, %arg1[%arg2 : i32] : vector<4xi32>
    %4 = llvm.shufflevector %arg1, %3 [0, 7, -1] : vector<4xi32>
    llvm.return
  }
  llvm.func @memory(%arg0: !llvm.ptr, %arg1: i32) {
    %0 = llvm.alloca inalloca %arg1 x !llvm.array<2 x i32> {alignment = 8 : i64} : (i32) -> !llvm.ptr
    %1 = llvm.getelementptr inbounds|nuw %arg0[%arg1, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32, i32)>
    %2 = llvm.getelementptr nusw %arg0[-3] : (!llvm.ptr) -> !llvm.ptr, i8
    %3 = llvm.load volatile %arg0 atomic acquire invariant {alignment = 4 : i64} : !llvm.ptr -> i32
    llvm.store %3, %arg0 atomic syncscope("agent") release {alignment = 4 : i64} : i32, !llvm.ptr
    llvm.store %3, %arg0 {nontemporal} : i32, !llvm.ptr
    %4 = llvm.atomicrmw _xor %arg0, %arg1 acq_rel : !llvm.ptr, i32
    %5 = llvm.cmpxchg weak %arg0, %3, %4 seq_cst monotonic : !llvm.ptr, i32
    llvm.fence syncscope("agent") seq_cst
    %6 = llvm.va_arg %arg0 : (!llvm.ptr) -> i32
    llvm.return
  }
  llvm.func @calls(%arg0: !llvm.ptr, %arg1: i32, %arg2: f32, %arg3: i1) {
    %0 = llvm.call fastcc tail @variadic(%arg1, %arg2) vararg(!llvm.func<i32 (i32, ...)>) ["a"(%arg1 : i32), "b"()] {no_unwind} : (i32 {llvm.noundef}, f32) -> i32
    llvm.call %arg0(%arg1) : !llvm.ptr, (i32) -> ()
    %1 = llvm.call_intrinsic "llvm.fptosi.sat"(%arg2) : (f32) -> i32
    %2 = llvm.inline_asm has_side_effects tail_call_kind = <tail> asm_dialect = intel "nop", "=r,r" %arg1 : (i32) -> i32
    %3 = llvm.intr.fma(%arg2, %arg2, %arg2) {fastmathFlags = #llvm.fastmath<fast>} : (f32, f32, f32) -> f32
    %4 = llvm.intr.powi(%arg2, %arg1) : (f32, i32) -> f32
    %5 = llvm.intr.sincos(%arg2) : (f32) -> !llvm.struct<(f32, f32)>
    %6 = "llvm.intr.ctlz"(%arg1) <{is_zero_poison = false}> : (i32) -> i32
    %7 = "llvm.intr.uadd.with.overflow"(%arg1, %arg1) : (i32, i32) -> !llvm.struct<(i32, i1)>
    %8 = llvm.intr.experimental.constrained.fptrunc %arg2 tonearestaway strict : f32 to f16
    %9 = llvm.intr.stacksave : !llvm.ptr
    "llvm.intr.memcpy"(%arg0, %9, %arg1) <{isVolatile = true}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
    llvm.intr.stackrestore %9 : !llvm.ptr
    llvm.intr.assume %arg3 : i1
    llvm.intr.assume %arg3 ["align"(%arg0, %arg1 : !llvm.ptr, i32)] : i1
    llvm.intr.trap
    llvm.return
  }
  llvm.func @branches(%arg0: i32, %arg1: i1) -> i32 {
    llvm.switch %arg0 : i32, ^bb1 [
      -1: ^bb2(%arg0 : i32),
      2: ^bb1
    ]
  ^bb1:
    llvm.cond_br %arg1 weights([1, 2]), ^bb3, ^bb2(%arg0 : i32)
  ^bb2(%0: i32):
    llvm.return %0 : i32
  ^bb3:
    llvm.switch %arg0 : i32, ^bb4 [
    ]
  ^bb4:
    llvm.br ^bb2(%arg0 : i32)
  }
}
