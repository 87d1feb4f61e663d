// Ordinary OpenCL C, for what clang makes of it at each optimization level.
typedef struct { int key; float weight[3]; } Item;
typedef struct Node { global struct Node *next; int value; } Node;
constant int table[4] = {1, 2, 3, 4};
global int counter;

extern float outside(global const float *values, int count);
__attribute__((noinline)) float weigh(global float *scale, Item item) { return scale[1] * item.weight[item.key]; }
__attribute__((noinline)) Item make(int key) { Item item = {key, {1, 2, 3}}; return item; }
__attribute__((noinline)) global float *later(global float *from, uint by) { return from + by; }
__attribute__((noinline)) void swap(int *a, int *b) { int held = *a; *a = *b; *b = held; }
__attribute__((noinline)) uchar narrow(short wide, bool flag) { return flag ? wide : 0; }
__attribute__((noinline)) int first(constant int *values) { return *values; }
__attribute__((overloadable, noinline)) void clear(global float4 *row) { row[1] = 0; }
__attribute__((overloadable, noinline)) void clear(global void *bytes, int unused) {}
uint spin(uint x, uint by) { return x << (by & 31) | x >> (-by & 31); }

kernel void saxpy(global float *restrict y, global const float *restrict x, float a) {
  size_t i = get_global_id(0);
  y[i] = fma(a, x[i], *later(y, i)) + outside(x, 3);
}

kernel void reduce(global volatile int *total, local int *scratch, global const int4 *in) {
  scratch[get_local_id(0)] = in[get_global_id(0)].x;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint step = get_local_size(0) / 2; step; step /= 2)
    swap(scratch, scratch + step);
  atomic_add(total, max(scratch[0], first(table + 2)));
  atomic_inc(&counter);
}

kernel void walk(global Node *node, global uchar *out, Item item, global float *scale) {
  for (; node; node = node->next)
    switch (node->value) {
    case 1: *out++ = narrow(item.key, true); break;
    case 7: *scale = weigh(scale, make(item.key)); break;
    default: printf("%d\n", spin(node->value, *out));
    }
  clear((global float4 *)scale);
  clear(out, 0);
}

kernel void blur(read_only image2d_t in, write_only image2d_t out, sampler_t sampler,
                 global float *raw, local float *tile, global half *halves) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  event_t copied = async_work_group_copy(tile, raw, 16, 0);
  wait_group_events(1, &copied);
  float whole;
  write_imagef(out, at, read_imagef(in, sampler, at) + vload4(0, tile) + fract(*raw, &whole));
  vstore_half(convert_float(at.x), 0, halves);
}
