#pragma once

#include "containers.h"

namespace rewritedbg {

/// A running hash of words. Two states of an op are taken to be equal if theirs are.
struct Hash {
  uint64_t value = 0x243f6a8885a308d3;

  void add(uint64_t word) {
    value = (value ^ word) * 0x9e3779b97f4a7c15;
    value ^= value >> 29;
  }
  void add(const void *pointer) { add(reinterpret_cast<uint64_t>(pointer)); }
};

/// XXH64 with the seed 0, so that Python gets the same digest from a library.
inline uint64_t digest(Text bytes) {
  constexpr uint64_t primes[] = {0x9e3779b185ebca87, 0xc2b2ae3d27d4eb4f, 0x165667b19e3779f9,
                                 0x85ebca77c2b2ae63, 0x27d4eb2f165667c5};
  auto turned = [](uint64_t word, int bits) { return word << bits | word >> (64 - bits); };
  auto mixed = [&](uint64_t lane, uint64_t word) {
    return turned(lane + word * primes[1], 31) * primes[0];
  };
  const char *at = bytes.data(), *end = at + bytes.size();
  auto take = [&](auto word) -> uint64_t {
    memcpy(&word, at, sizeof word);
    return at += sizeof word, word;
  };
  uint64_t hash = primes[4];
  if (end - at >= 32) {
    uint64_t lanes[] = {primes[0] + primes[1], primes[1], 0, -primes[0]};
    while (end - at >= 32)
#pragma GCC unroll 4
      for (uint64_t &lane : lanes)
        lane = mixed(lane, take(uint64_t()));
    hash = turned(lanes[0], 1) + turned(lanes[1], 7) + turned(lanes[2], 12) + turned(lanes[3], 18);
    for (uint64_t lane : lanes)
      hash = (hash ^ mixed(0, lane)) * primes[0] + primes[3];
  }
  hash += bytes.size();
  while (end - at >= 8)
    hash = turned(hash ^ mixed(0, take(uint64_t())), 27) * primes[0] + primes[3];
  if (end - at >= 4)
    hash = turned(hash ^ take(uint32_t()) * primes[0], 23) * primes[1] + primes[2];
  while (at < end)
    hash = turned(hash ^ take(uint8_t()) * primes[4], 11) * primes[0];
  hash = (hash ^ hash >> 33) * primes[1];
  hash = (hash ^ hash >> 29) * primes[2];
  return hash ^ hash >> 32;
}

} // namespace rewritedbg
