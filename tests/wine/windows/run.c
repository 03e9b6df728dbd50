#include "tests/support/daemon.h"
#include "tests/wine/windows/host.h"

struct outcome run(const char *command)
{
    struct message answer = host_ask_about(ASK_RUN, command);
    const char *both = keep(answer.data);
    int output_size = answer.head.numbers[1];
    return (struct outcome){ answer.head.numbers[0], text_of("%.*s", output_size, both),
                             both + output_size };
}
