cmake_minimum_required(VERSION 3.20)
project(tiny-opt C CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(MLIR REQUIRED CONFIG)
add_executable(tiny-opt tiny-opt.cpp)
target_include_directories(tiny-opt SYSTEM PRIVATE ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
target_link_libraries(tiny-opt PRIVATE MLIRParser MLIRPass MLIRTransformUtils)
