#ifndef TREADLE_CLI_MEMORY_CAP_H
#define TREADLE_CLI_MEMORY_CAP_H

/* Under ulimit -v or -d, keeps threads from using up the cap with memory that they reserve and never touch. These are
 * settings of the whole process, so the library leaves them alone. Call it before any thread starts. */
void adapt_to_memory_cap(void);

#endif
