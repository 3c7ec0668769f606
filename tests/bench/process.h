/* What both benchmarks ask of the system. Failures end the process. */
#pragma once

#include <sys/types.h>

double process_cpu_seconds(pid_t pid);
/* A figure of /proc/PID/status, such as "VmRSS:". */
double process_megabytes(pid_t pid, const char *label);
