#include "os/windows/spawn.h"

#include <stdlib.h>

static bool create(struct spawn *spawn, STARTUPINFOEXW *startup, PROCESS_INFORMATION *started)
{
    wchar_t program[LONGEST_PATH];
    wchar_t *command_line = _wcsdup(spawn->command_line); /* Windows may write in it. */
    bool ok = (command_line && GetModuleFileNameW(NULL, program, LONGEST_PATH) &&
               UpdateProcThreadAttribute(startup->lpAttributeList, 0,
                                         PROC_THREAD_ATTRIBUTE_HANDLE_LIST, spawn->handed_down,
                                         spawn->handed_down_count * sizeof(HANDLE), NULL, NULL) &&
               CreateProcessW(program, command_line, NULL, NULL, TRUE,
                              spawn->flags | EXTENDED_STARTUPINFO_PRESENT, NULL, NULL,
                              &startup->StartupInfo, started)) ||
              windows_fail();
    free(command_line);
    return ok;
}

bool spawn_self(struct spawn spawn, PROCESS_INFORMATION *started)
{
    for (size_t i = 0; i < spawn.handed_down_count; i++)
        SetHandleInformation(spawn.handed_down[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    STARTUPINFOEXW startup = { .StartupInfo = { .cb = sizeof startup,
                                                .dwFlags = STARTF_USESTDHANDLES,
                                                .hStdInput = spawn.input,
                                                .hStdOutput = spawn.output,
                                                .hStdError = spawn.errors },
                               .lpAttributeList = malloc(size) };
    bool ok =
        startup.lpAttributeList &&
        (InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size) || windows_fail());
    if (ok) {
        ok = create(&spawn, &startup, started);
        DeleteProcThreadAttributeList(startup.lpAttributeList);
    }
    free(startup.lpAttributeList);
    return ok;
}

int spawn_status(HANDLE process)
{
    DWORD code = EXIT_FAILURE;
    GetExitCodeProcess(process, &code);
    return code <= INT_MAX ? (int)code : -MAX(LOWORD(code), 1);
}
