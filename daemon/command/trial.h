/* The child's side of a trial build (http/trial.h). */
#ifndef COMMAND_TRIAL_H
#define COMMAND_TRIAL_H

/* Does not return if this process is such a child. */
void trial_run_if_asked(int argc, char **argv);

#endif
