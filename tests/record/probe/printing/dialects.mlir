// Ops that rewritedbg does not declare, in syntax that MLIR 19 to 22 all read.
#same = affine_map<(d0, d1) -> (d0, d1)>
#row = affine_map<(d0, d1) -> (d1)>
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @scale(%data: memref<8xf32>, %by: f32)
        workgroup(%shared: memref<8xf32, #gpu.address_space<workgroup>>) kernel {
      %lane = gpu.thread_id x
      %x = memref.load %data[%lane] : memref<8xf32>
      %y = arith.mulf %x, %by : f32
      memref.store %y, %shared[%lane] : memref<8xf32, #gpu.address_space<workgroup>>
      gpu.return
    }
  }
  func.func @launch(%data: memref<8xf32>, %by: f32, %n: index, %one: index) {
    gpu.launch_func @kernels::@scale blocks in (%one, %one, %one) threads in (%n, %one, %one)
        args(%data : memref<8xf32>, %by : f32)
    gpu.launch_func @kernels::@scale blocks in (%n, %one, %n) threads in (%one, %one, %n)
        args(%data : memref<8xf32>, %by : f32)
    gpu.launch blocks(%bx, %by2, %bz) in (%gx = %n, %gy = %one, %gz = %one)
        threads(%tx, %ty, %tz) in (%sx = %one, %sy = %n, %sz = %one) {
      memref.store %by, %data[%tx] : memref<8xf32>
      gpu.terminator
    }
    return
  }
  func.func @layers(%a: tensor<4x4xf32>, %b: tensor<4x4xf32>, %bias: tensor<4xf32>, %zero: f32)
      -> (tensor<4x4xf32>, tensor<4x4xf32>, tensor<4x4xf32>, tensor<6x4xf32>) {
    %empty = tensor.empty() : tensor<4x4xf32>
    %square = linalg.matmul ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>)
        outs(%empty : tensor<4x4xf32>) -> tensor<4x4xf32>
    %product = linalg.matmul ins(%square, %b : tensor<4x4xf32>, tensor<4x4xf32>)
        outs(%empty : tensor<4x4xf32>) -> tensor<4x4xf32>
    %biased = linalg.generic {indexing_maps = [#row, #same], iterator_types = ["parallel", "parallel"]}
        ins(%bias : tensor<4xf32>) outs(%product : tensor<4x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %sum = arith.addf %in, %out : f32
      linalg.yield %sum : f32
    } -> tensor<4x4xf32>
    %plus = linalg.map { arith.addf } ins(%a, %b : tensor<4x4xf32>, tensor<4x4xf32>)
        outs(%empty : tensor<4x4xf32>)
    %minus = linalg.map { arith.subf } ins(%a, %b : tensor<4x4xf32>, tensor<4x4xf32>)
        outs(%empty : tensor<4x4xf32>)
    %tiled = scf.forall (%i, %j) in (2, 2) shared_outs(%whole = %minus) -> tensor<4x4xf32> {
      %at = affine.apply affine_map<(d0) -> (d0 * 2)>(%i)
      %tile = tensor.extract_slice %biased[%at, %j] [2, 2] [1, 1] : tensor<4x4xf32> to tensor<2x2xf32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %tile into %whole[%j, %at] [2, 2] [1, 1]
            : tensor<2x2xf32> into tensor<4x4xf32>
      }
    }
    %padded = tensor.pad %a low[1, 0] high[1, 0] {
    ^bb0(%p: index, %q: index):
      tensor.yield %zero : f32
    } : tensor<4x4xf32> to tensor<6x4xf32>
    return %biased, %plus, %tiled, %padded : tensor<4x4xf32>, tensor<4x4xf32>, tensor<4x4xf32>, tensor<6x4xf32>
  }
  func.func @loops(%m: memref<?x?xf32>, %n: index, %k: index, %x: f32) -> (f32, vector<4xf32>) {
    %total = affine.for %i = 0 to %n step 2 iter_args(%so_far = %x) -> f32 {
      %y = affine.load %m[%i + symbol(%k), %i floordiv 2] : memref<?x?xf32>
      affine.if affine_set<(d0)[s0] : (d0 - s0 >= 0)>(%i)[%k] {
        affine.store %so_far, %m[%i, symbol(%n) - 1] : memref<?x?xf32>
      } else {
        affine.store %y, %m[0, %i] : memref<?x?xf32>
      }
      affine.yield %y : f32
    }
    affine.parallel (%i, %j) = (0, symbol(%k)) to (min(symbol(%n), 32), symbol(%k) + 4) {
      affine.store %x, %m[%j, %i] : memref<?x?xf32>
    }
    %v = vector.transfer_read %m[%n, %k], %x {in_bounds = [true]} : memref<?x?xf32>, vector<4xf32>
    return %total, %v : f32, vector<4xf32>
  }
  ml_program.global private @table(dense<[1, 2, 3]> : tensor<3xi32>) : tensor<3xi32>
  pdl_interp.func @match(%op: !pdl.operation) {
    pdl_interp.check_operation_name of %op is "a.b`c{0}" -> ^yes, ^no
  ^yes:
    pdl_interp.check_operation_name of %op is "a.b`c{0}" -> ^no, ^no
  ^no:
    pdl_interp.finalize
  }
}
