/* Other processes, for messages that say who is in the way. */
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

/* "process 12 (nginx)", "process 12 (atlasd serve art, in /home/me/game)" or just "process 12",
 * for the caller to free. Only an atlasd's arguments are given: another's may hold a secret. */
char *process_describe(int pid);

#endif
