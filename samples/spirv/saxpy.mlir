// A Vulkan compute shader that scales one buffer and adds it to another, behind a bounds check.
// RUN: rewritedbg %s --convert-spirv-to-llvm

!buffer = !spirv.ptr<!spirv.struct<(!spirv.array<1000 x f32, stride=4> [0])>, StorageBuffer>
!element = !spirv.ptr<f32, StorageBuffer>
!id = !spirv.ptr<vector<3xi32>, Input>

spirv.module @blas Logical GLSL450 {
  spirv.GlobalVariable @id built_in("GlobalInvocationId") : !id
  spirv.GlobalVariable @x bind(0, 0) : !buffer
  spirv.GlobalVariable @y bind(0, 1) : !buffer

  spirv.func @saxpy() "None" {
    %zero = spirv.Constant 0 : i32
    %length = spirv.Constant 1000 : i32
    %scale = spirv.Constant 2.5 : f32
    %id_address = spirv.mlir.addressof @id : !id
    %id = spirv.Load "Input" %id_address : vector<3xi32>
    %i = spirv.CompositeExtract %id[0 : i32] : vector<3xi32>
    %inside = spirv.ULessThan %i, %length : i32
    spirv.mlir.selection {
      spirv.BranchConditional %inside, ^update, ^merge
    ^update:
      %x = spirv.mlir.addressof @x : !buffer
      %y = spirv.mlir.addressof @y : !buffer
      %x_at = spirv.AccessChain %x[%zero, %i] : !buffer, i32, i32 -> !element
      %y_at = spirv.AccessChain %y[%zero, %i] : !buffer, i32, i32 -> !element
      %x_value = spirv.Load "StorageBuffer" %x_at : f32
      %y_value = spirv.Load "StorageBuffer" %y_at : f32
      %scaled = spirv.FMul %scale, %x_value : f32
      %sum = spirv.FAdd %scaled, %y_value : f32
      spirv.Store "StorageBuffer" %y_at, %sum : f32
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }

  spirv.EntryPoint "GLCompute" @saxpy, @id
  spirv.ExecutionMode @saxpy "LocalSize", 64, 1, 1
}
