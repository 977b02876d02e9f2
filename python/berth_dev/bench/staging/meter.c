// The functions that a program calls once meter.py has put probes in it.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FastSpace = 1, MaxFunctions = 4096 };

static int64_t accesses[MaxFunctions], fastAccesses[MaxFunctions];
static int64_t accessedBytes, dmaBytes, liveBytes, peakBytes;
static uint64_t digest = 14695981039346656037u;

static int64_t limit;

// 0 means none.
void meter_limit(int64_t bytes) { limit = bytes; }

static void checkLimit(void) {
  if (limit && accessedBytes + dmaBytes > limit)
    fputs("error: far too much traffic\n", stderr), _Exit(1);
}

void meter_bound(int64_t index, int64_t size) {
  if (index < 0 || index >= size)
    fputs("error: out of bounds\n", stderr), _Exit(1);
}

void meter_access(int64_t function, int64_t space, int64_t width) {
  meter_bound(function, MaxFunctions);
  ++accesses[function];
  fastAccesses[function] += space == FastSpace;
  accessedBytes += width;
  checkLimit();
}

// Fresh memory gets a pattern, so that writing back what was never fetched
// changes the results.
void meter_alloc(char *base, int64_t bytes, int64_t space) {
  memset(base, 0x5A, bytes);
  if (space == FastSpace && (liveBytes += bytes) > peakBytes)
    peakBytes = liveBytes;
}

void meter_dealloc(char *base, int64_t bytes, int64_t space) {
  if (space == FastSpace)
    liveBytes -= bytes;
}

// Offsets, sizes and steps are in elements.
void meter_transfer(char *from, int64_t fromOffset, int64_t fromSize,
                    int64_t fromStep, char *to, int64_t toOffset,
                    int64_t toSize, int64_t toStep, int64_t count, int64_t run,
                    int64_t width) {
  for (int64_t i = 0; i < count; ++i) {
    int64_t source = fromOffset + i / run * fromStep + i % run;
    int64_t target = toOffset + i / run * toStep + i % run;
    meter_bound(source, fromSize);
    meter_bound(target, toSize);
    memcpy(to + target * width, from + source * width, width);
    dmaBytes += width;
  }
  checkLimit();
}

void meter_digest(unsigned char *base, int64_t bytes) {
  while (bytes--)
    digest = (digest ^ *base++) * 1099511628211u;
}

void meter_report(int64_t functions) {
  printf("%lld %lld %lld %lld", (long long)digest, (long long)peakBytes,
         (long long)dmaBytes, (long long)accessedBytes);
  for (int64_t i = 0; i < functions; ++i)
    printf(" %lld %lld", (long long)accesses[i], (long long)fastAccesses[i]);
  puts("");
}
