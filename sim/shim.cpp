// Drives a Verilated model in batches, over standard input and output.
//
// A request is three 64-bit words (a count, the first vector to trace, and whether to start again from
// power-up), then that many input vectors. The reply is as many output vectors. For a clocked model it goes on
// with as many again, taken before each edge. A vector holds its ports side by side, the first lowest, in whole
// words. ports.h, which is generated, gives their widths and says whether there is a clock.

#include <sys/time.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "Vdut.h"
#include "ports.h"
#include "verilated.h"
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif

// Most models are compiled without optimisation, which would leave these as calls.
#define INLINE __attribute__((always_inline)) static inline

INLINE uint64_t read_bits(const uint64_t* vector, unsigned low, unsigned width) {
  uint64_t value = vector[low / 64] >> low % 64;
  if (low % 64 + width > 64) value |= vector[low / 64 + 1] << (64 - low % 64);
  return value & ~0ull >> (64 - width);
}

// The bits must be clear before.
INLINE void write_bits(uint64_t* vector, unsigned low, unsigned width, uint64_t value) {
  vector[low / 64] |= value << low % 64;
  if (low % 64 + width > 64) vector[low / 64 + 1] |= value >> (64 - low % 64);
}

template <class Port>
INLINE void put(Port& port, const uint64_t* vector, unsigned low, unsigned width) {
  port = read_bits(vector, low, width);
}

template <class Port>
INLINE void get(const Port& port, uint64_t* vector, unsigned low, unsigned width) {
  write_bits(vector, low, width, port);
}

// Verilator keeps a port of over 64 bits in words of 32.
template <std::size_t Words>
static void put(VlWide<Words>& port, const uint64_t* vector, unsigned low, unsigned width) {
  for (unsigned done = 0; done < width; done += 32)
    port[done / 32] = read_bits(vector, low + done, width - done < 32 ? width - done : 32);
}

template <std::size_t Words>
static void get(const VlWide<Words>& port, uint64_t* vector, unsigned low, unsigned width) {
  for (unsigned done = 0; done < width; done += 32)
    write_bits(vector, low + done, width - done < 32 ? width - done : 32, port[done / 32]);
}

#define INPUT_WORDS ((INPUT_BITS + 63) / 64)
#define OUTPUT_WORDS ((OUTPUT_BITS + 63) / 64)

// A memory file that is missing would otherwise show only as wrong answers.
void vl_warn(const char* file, int, const char*, const char* message) {
  if (!std::strstr(message, "not found")) return;
  std::fprintf(stderr, "%%Error: the file %s, which $readmemh or $readmemb names, was not found\n", file);
  std::exit(1);
}

static pid_t parent;

// Verilog that loops for ever must not outlive a ludogate that was killed outright.
static void leave_if_orphaned(int) {
  if (getppid() != parent) _exit(1);
}

static void watch_parent() {
  parent = getppid();
  std::signal(SIGALRM, leave_if_orphaned);
  const itimerval often = {{0, 200000}, {0, 200000}};
  setitimer(ITIMER_REAL, &often, nullptr);
}

static Vdut* model;
#if VM_TRACE
static VerilatedVcdC trace;
static uint64_t picoseconds;
#endif

// Evaluates the model, and holds it for some time if it is being traced.
INLINE void settle(bool traced, unsigned duration) {
  model->eval();
#if VM_TRACE
  if (traced) trace.dump(picoseconds), picoseconds += duration;
#endif
}

INLINE void sample(uint64_t* out) { get(model->got, out, 0, OUTPUT_BITS); }

// Each vector takes a nanosecond. The clock falls, the inputs change and the clock rises at three different
// moments, so that a register on the wrong edge cannot pass for a right one.
INLINE void apply(const uint64_t* in, uint64_t* after, uint64_t* before, bool traced) {
#ifdef CLOCKED
  model->clock = 0;
  settle(traced, 250);
  put(model->given, in, 0, INPUT_BITS);
  settle(traced, 250);
  sample(before);
  model->clock = 1;
  settle(traced, 500);
#else
  put(model->given, in, 0, INPUT_BITS);
  settle(traced, 1000);
#endif
  sample(after);
}

int main() {
  watch_parent();
  // Whatever the Verilog prints must not be taken for an answer.
  FILE* replies = fdopen(dup(STDOUT_FILENO), "wb");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  Verilated::traceEverOn(VM_TRACE);
  model = new Vdut;
#if VM_TRACE
  model->trace(&trace, 99);
  trace.open("trace.vcd");
#endif
#ifdef CLOCKED
  const uint64_t samples = 2;
#else
  const uint64_t samples = 1;
#endif

  bool fresh = true;
    uint64_t head[3];
  while (std::fread(head, sizeof head, 1, stdin) == 1) {
    const uint64_t count = head[0];
    if (head[2]) {
      delete model;
      model = new Vdut;
            fresh = true;
        }
    uint64_t* inputs = new uint64_t[count * INPUT_WORDS];
    uint64_t* outputs = new uint64_t[samples * count * OUTPUT_WORDS]();
    const bool whole = std::fread(inputs, 8 * INPUT_WORDS, count, stdin) == count;
    // A new model must not see other inputs first, since those could be an asynchronous reset.
        if (fresh && whole && count > 0) put(model->given, inputs, 0, INPUT_BITS), fresh = false;
        for (uint64_t vector = 0; whole && vector < count; vector++) {
      uint64_t* after = outputs + vector * OUTPUT_WORDS;
      apply(inputs + vector * INPUT_WORDS, after, after + count * OUTPUT_WORDS, vector >= head[1]);
    }
#if VM_TRACE
    trace.flush();
#endif
    std::fwrite(outputs, 8 * OUTPUT_WORDS, samples * count, replies);
    std::fflush(replies);
    delete[] inputs;
    delete[] outputs;
  }
  return 0;
}
