#include "tests/wine/message.h"

#include <stdlib.h>

bool message_send(FILE *pipe, struct message message)
{
    return fwrite(&message.head, sizeof message.head, 1, pipe) == 1 &&
           (!message.head.size || fwrite(message.data, message.head.size, 1, pipe) == 1) &&
           fflush(pipe) == 0;
}

bool message_receive(FILE *pipe, struct message *message)
{
    message->data = NULL;
    if (fread(&message->head, sizeof message->head, 1, pipe) != 1)
        return false;
    message->data = calloc((size_t)message->head.size + 1, 1);
    return message->data && fread(message->data, 1, message->head.size, pipe) == message->head.size;
}
