// The reference engine behind berth/Dma.h: a worker thread copies transfers one
// at a time, in the order in which they were started. Any thread may call it.
//
// Transfers are numbered from 0, and transfer n lies in queue[n % QueueLength].
// Always, copied <= claimed <= started and claimed <= copied + 1. Whoever
// raises `claimed` makes the copy. That is the worker, unless a caller is
// already waiting for a transfer that the worker has not taken up: on a busy
// machine, the worker may not get a core for milliseconds, and a program makes
// millions of transfers.
//
// A bandwidth does not slow the copy. It gives each transfer the time at which
// an engine of that speed would finish it, and the transfer is not complete
// before then. So the model does not depend on when the worker is scheduled.

// NOLINTNEXTLINE(bugprone-reserved-identifier)
#define _POSIX_C_SOURCE 200809L

#include "berth/Dma.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <time.h>

enum {
  QueueLength = 256,
  CacheLine = 64,
  /// A thread that waits reads a counter this often between yields,
  PollsPerYield = 256,
  /// and yields this often before it sleeps.
  YieldsBeforeSleep = 256,
};

/// A sleep may overrun by about this many seconds.
static const double sleepSlack = 200e-6;

typedef struct {
  const void *tag;
  char *to;
  const char *from;
  size_t runs, bytes;
  ptrdiff_t toStep, fromStep;
  /// The transfer is not complete before this time. It never falls from one
  /// transfer to the next, and is 0 until a bandwidth is set.
  double due;
} Transfer;

/// A count that threads can wait on.
typedef struct {
  _Alignas(CacheLine) _Atomic uint64_t value;
  atomic_uint sleepers;
  pthread_mutex_t mutex;
  pthread_cond_t raised;
} Counter;

static Counter started = {.mutex = PTHREAD_MUTEX_INITIALIZER,
                          .raised = PTHREAD_COND_INITIALIZER};
static Counter copied = {.mutex = PTHREAD_MUTEX_INITIALIZER,
                         .raised = PTHREAD_COND_INITIALIZER};
static _Atomic uint64_t claimed;

static pthread_once_t workerOnce = PTHREAD_ONCE_INIT;
static bool hasWorker;

/// Guards what follows, and the raising of `started`. A claimed transfer is
/// read without it, since its slot is not reused before it is copied.
static _Alignas(CacheLine)
    pthread_mutex_t queueMutex = PTHREAD_MUTEX_INITIALIZER;
static _Alignas(CacheLine) Transfer queue[QueueLength];
static double bandwidth;
static double lastDue;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static bool hasPassed(double time) { return time == 0 || time <= now(); }

static void awaitTime(double time) {
  while (!hasPassed(time)) {
    double seconds = time - now() - sleepSlack;
    if (seconds > 0) {
      long nanoseconds = (long)((seconds < 0.5 ? seconds : 0.5) * 1e9);
      nanosleep(&(struct timespec){.tv_nsec = nanoseconds}, NULL);
    }
  }
}

static void increment(Counter *counter) {
  // Both this and `awaitChange` write before they read, in sequentially
  // consistent order, so at least one of them sees the other.
  ++counter->value;
  if (counter->sleepers == 0)
    return;
  pthread_mutex_lock(&counter->mutex);
  pthread_mutex_unlock(&counter->mutex);
  pthread_cond_broadcast(&counter->raised);
}

static bool changesSoon(Counter *counter, uint64_t seen) {
  for (int poll = 0; poll < PollsPerYield; ++poll)
    if (counter->value != seen)
      return true;
  return false;
}

static void awaitChange(Counter *counter, uint64_t seen) {
  for (int yield = 0; yield < YieldsBeforeSleep; ++yield) {
    if (changesSoon(counter, seen))
      return;
    sched_yield();
  }
  pthread_mutex_lock(&counter->mutex);
  ++counter->sleepers;
  while (counter->value == seen)
    pthread_cond_wait(&counter->raised, &counter->mutex);
  --counter->sleepers;
  pthread_mutex_unlock(&counter->mutex);
}

/// Copies transfer `number`, or waits for the thread that does. It must have
/// been started, and all before it copied.
static void advance(uint64_t number) {
  uint64_t expected = number;
  if (!atomic_compare_exchange_strong(&claimed, &expected, number + 1)) {
    awaitChange(&copied, number);
    return;
  }
  Transfer transfer = queue[number % QueueLength];
  for (size_t run = 0; run < transfer.runs; ++run)
    memmove(transfer.to + (ptrdiff_t)run * transfer.toStep,
            transfer.from + (ptrdiff_t)run * transfer.fromStep, transfer.bytes);
  increment(&copied);
}

static void awaitTransfer(uint64_t number, double due) {
  for (uint64_t next; (next = copied.value) <= number;)
    if (!changesSoon(&copied, next))
      advance(next);
  awaitTime(due);
}

static void *work(void *unused) {
  for (;;) {
    uint64_t next = copied.value;
    awaitChange(&started, next);
    advance(next);
  }
  return unused;
}

static void startWorker(void) {
  // The worker inherits the mask, and must not take the program's signals.
  // Faults are its own, and are left for a sanitizer or a handler to report.
  sigset_t blocked, previous;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGSEGV);
  sigdelset(&blocked, SIGBUS);
  pthread_sigmask(SIG_SETMASK, &blocked, &previous);
  pthread_t worker;
  hasWorker = pthread_create(&worker, NULL, work, NULL) == 0;
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
  if (hasWorker)
    pthread_detach(worker);
}

/// Needs `queueMutex`, and `number` still in the queue.
static bool isComplete(uint64_t number) {
  return number < copied.value && hasPassed(queue[number % QueueLength].due);
}

/// Locks `queueMutex` once the queue has room, and returns the next number.
static uint64_t lockWithRoom(void) {
  for (;;) {
    pthread_mutex_lock(&queueMutex);
    uint64_t number = started.value;
    if (number < QueueLength || isComplete(number - QueueLength))
      return number;
    double due = queue[number % QueueLength].due;
    pthread_mutex_unlock(&queueMutex);
    awaitTransfer(number - QueueLength, due);
  }
}

// NOLINTBEGIN(readability-identifier-naming)

void berth_dma_start(void *tag, void *to, const void *from, size_t runs,
                     size_t bytes, ptrdiff_t to_step, ptrdiff_t from_step) {
  if (runs == 0 || bytes == 0)
    return;
  pthread_once(&workerOnce, startWorker);

  uint64_t number = lockWithRoom();
  if (bandwidth > 0) {
    double time = now();
    double begin = time > lastDue ? time : lastDue;
    lastDue = begin + (double)runs * (double)bytes / bandwidth;
  }
  double due = lastDue;
  queue[number % QueueLength] =
      (Transfer){tag, to, from, runs, bytes, to_step, from_step, due};
  increment(&started);
  pthread_mutex_unlock(&queueMutex);

  if (!hasWorker)
    awaitTransfer(number, due);
}

void berth_dma_wait(void *tag) {
  // Transfers complete in order, so only the last with this tag matters, and
  // the search for it ends at the first that is complete.
  pthread_mutex_lock(&queueMutex);
  uint64_t end = started.value;
  uint64_t oldest = end < QueueLength ? 0 : end - QueueLength;
  for (; end > oldest && !isComplete(end - 1); --end) {
    uint64_t number = end - 1;
    const Transfer *transfer = &queue[number % QueueLength];
    if (transfer->tag == tag) {
      double due = transfer->due;
      pthread_mutex_unlock(&queueMutex);
      awaitTransfer(number, due);
      return;
    }
  }
  pthread_mutex_unlock(&queueMutex);
}

void berth_dma_set_bandwidth(double bytes_per_second) {
  pthread_mutex_lock(&queueMutex);
  bandwidth = bytes_per_second;
  pthread_mutex_unlock(&queueMutex);
}

// NOLINTEND(readability-identifier-naming)
