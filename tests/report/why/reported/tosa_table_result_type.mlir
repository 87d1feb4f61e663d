// REPORT: https://github.com/iree-org/iree/issues/8151
// COMMAND: mlir-opt %s --pass-pipeline='builtin.module(func.func(tosa-to-linalg))'
// CAUSE: A table of i16 gives i32, not i16.
// MENTIONS: TableConverter ; -> tensor<?x?xi16>
// AT: tosa.table
func.func @look_up(%x: tensor<?x?xi16>, %table: tensor<513xi16>) -> tensor<?x?xi16> {
  %y = tosa.table %x, %table : (tensor<?x?xi16>, tensor<513xi16>) -> tensor<?x?xi16>
  return %y : tensor<?x?xi16>
}
