// SPDX-License-Identifier: MIT
// The part in C++ of a checked program. Its exception passes through checked C.
#include <stdexcept>

extern "C" {
#include "toy.h"
void store_and_call(void (*function)());
}

int main() {
  for (int i = 0; i < 3; i++)
    try {
      store_and_call([] { throw std::runtime_error("out"); });
      return 1;
    } catch (const std::runtime_error &) {
    }
  return 0;
}
