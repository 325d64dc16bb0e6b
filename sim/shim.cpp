// Drives a Verilated model in batches, over standard input and output.
//
// A request is two 64-bit words, a count and the first vector to trace, then that many input vectors. The
// reply is as many output vectors. In a vector each port starts on a new 64-bit word. ports.h, which is
// generated, lists the ports and says whether there is a clock.

#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

#include "Vdut.h"
#include "ports.h"
#include "verilated.h"
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "ports are copied as little-endian bytes"
#endif

#define WORDS(port) ((sizeof model.port + 7) / 8)
#define COUNT(port) +WORDS(port)
#define PUT(port) std::memcpy(static_cast<void*>(&model.port), in, sizeof model.port), in += WORDS(port);
#define GET(port) std::memcpy(out, &model.port, sizeof model.port), out += WORDS(port);

int main() {
  // Whatever the Verilog prints must not be taken for an answer.
  FILE* replies = fdopen(dup(STDOUT_FILENO), "wb");
  dup2(STDERR_FILENO, STDOUT_FILENO);

  Verilated::traceEverOn(VM_TRACE);
  static Vdut model;
#if VM_TRACE
  VerilatedVcdC trace;
  model.trace(&trace, 99);
  trace.open("trace.vcd");
  uint64_t picoseconds = 0;
#endif
  // Each vector takes two of these half nanoseconds.
  auto settle = [&](bool traced) {
    model.eval();
#if VM_TRACE
    if (traced) trace.dump(picoseconds), picoseconds += 500;
#endif
  };

  uint64_t request[2];
  while (std::fread(request, sizeof request, 1, stdin) == 1) {
    std::vector<uint64_t> inputs(request[0] * (0 INPUTS(COUNT))), outputs(request[0] * (0 OUTPUTS(COUNT)));
    if (std::fread(inputs.data(), 8, inputs.size(), stdin) != inputs.size()) return 1;
    const uint64_t* in = inputs.data();
    uint64_t* out = outputs.data();
    for (uint64_t vector = 0; vector < request[0]; vector++) {
      INPUTS(PUT)
#if CLOCKED
      model.clk_i = 0;
      settle(vector >= request[1]);
      model.clk_i = 1;
#elif VM_TRACE
      settle(vector >= request[1]);
#endif
      settle(vector >= request[1]);
      OUTPUTS(GET)
    }
#if VM_TRACE
    trace.flush();
#endif
    std::fwrite(outputs.data(), 8, outputs.size(), replies);
    std::fflush(replies);
  }
  return 0;
}
