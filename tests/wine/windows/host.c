#include "tests/wine/windows/host.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static FILE *questions;

void host_connect(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        _setmode(fd, _O_BINARY);
    questions = fdopen(dup(STDOUT_FILENO), "wb");
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

struct message host_ask(struct message message)
{
    if (!message_send(questions, message) || !message_receive(stdin, &message))
        _exit(EXIT_FAILURE);
    return message;
}

struct message host_ask_about(enum question question, const char *text)
{
    return host_ask(
        (struct message){ { .question = question, .size = strlen(text) }, (char *)text });
}

int host_ask_number(struct message message)
{
    struct message answer = host_ask(message);
    free(answer.data);
    return answer.head.numbers[0];
}
