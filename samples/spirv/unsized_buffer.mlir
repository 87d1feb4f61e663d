// A shader that fails to lower because a runtime array with a stride has no LLVM type.
// RUN: rewritedbg %s --convert-spirv-to-llvm

!buffer = !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0])>, StorageBuffer>
!id = !spirv.ptr<vector<3xi32>, Input>

spirv.module Logical GLSL450 {
  spirv.GlobalVariable @id built_in("GlobalInvocationId") : !id
  spirv.GlobalVariable @numbers bind(0, 0) : !buffer

  spirv.func @square() "None" {
    %zero = spirv.Constant 0 : i32
    %id_address = spirv.mlir.addressof @id : !id
    %id = spirv.Load "Input" %id_address : vector<3xi32>
    %i = spirv.CompositeExtract %id[0 : i32] : vector<3xi32>
    %numbers = spirv.mlir.addressof @numbers : !buffer
    %at = spirv.AccessChain %numbers[%zero, %i] : !buffer, i32, i32 -> !spirv.ptr<i32, StorageBuffer>
    %number = spirv.Load "StorageBuffer" %at : i32
    %square = spirv.IMul %number, %number : i32
    spirv.Store "StorageBuffer" %at, %square : i32
    spirv.Return
  }

  spirv.EntryPoint "GLCompute" @square, @id
  spirv.ExecutionMode @square "LocalSize", 64, 1, 1
}
