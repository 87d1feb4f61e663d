// An OpenCL kernel that sums squares in a loop and then across its workgroup, to find a norm.
// RUN: rewritedbg %s --convert-spirv-to-llvm=client-api=OpenCL

!rows = !spirv.ptr<!spirv.array<64 x !spirv.array<16 x f32>>, CrossWorkgroup>
!float = !spirv.ptr<f32, CrossWorkgroup>
!id = !spirv.ptr<vector<3xi64>, Input>

spirv.module Physical64 OpenCL {
  spirv.GlobalVariable @id built_in("LocalInvocationId") : !id

  spirv.func @inverse_norm(%rows: !rows, %result: !float) "None" {
    %first = spirv.Constant 0 : i64
    %step = spirv.Constant 1 : i64
    %width = spirv.Constant 16 : i64
    %zero = spirv.Constant 0.0 : f32
    %sum = spirv.Variable init(%zero) : !spirv.ptr<f32, Function>
    %id_address = spirv.mlir.addressof @id : !id
    %id = spirv.Load "Input" %id_address : vector<3xi64>
    %row = spirv.CompositeExtract %id[0 : i32] : vector<3xi64>
    spirv.mlir.loop {
      spirv.Branch ^header(%first : i64)
    ^header(%column: i64):
      %more = spirv.SLessThan %column, %width : i64
      spirv.BranchConditional %more, ^body, ^merge
    ^body:
      %at = spirv.AccessChain %rows[%row, %column] : !rows, i64, i64 -> !float
      %value = spirv.Load "CrossWorkgroup" %at ["Aligned", 4] : f32
      %square = spirv.FMul %value, %value : f32
      %before = spirv.Load "Function" %sum : f32
      %after = spirv.FAdd %before, %square : f32
      spirv.Store "Function" %sum, %after : f32
      %next = spirv.IAdd %step, %column : i64
      spirv.Branch ^header(%next : i64)
    ^merge:
      spirv.mlir.merge
    }
    spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory>
    %own = spirv.Load "Function" %sum : f32
    %total = spirv.GroupFAdd <Workgroup> <Reduce> %own : f32
    %inverse = spirv.GL.InverseSqrt %total : f32
    spirv.Store "CrossWorkgroup" %result, %inverse : f32
    spirv.Return
  }

  spirv.EntryPoint "Kernel" @inverse_norm, @id
}
