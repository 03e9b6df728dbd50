/* Who has access to a file, by its access control list. */
#include "os/windows/fs_private.h"

#include <errno.h>

#include "os/windows/fs_native.h"

#include <aclapi.h>

/* Each allows this user everything, and inherits nothing. A folder's is passed on to its files. */
static struct owner_only {
    SECURITY_DESCRIPTOR descriptor;
    union {
        ACL acl;
        DWORD room[(sizeof(ACL) + sizeof(ACCESS_ALLOWED_ACE) + SECURITY_MAX_SID_SIZE) / 4];
    };
} for_file, for_folder;

static union {
    TOKEN_USER token;
    char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
} user;

static bool describe(struct owner_only *made, DWORD inheritance)
{
    PSID sid = user.token.User.Sid;
    return InitializeAcl(&made->acl, sizeof made->room, ACL_REVISION) &&
           AddAccessAllowedAceEx(&made->acl, ACL_REVISION, inheritance, FILE_ALL_ACCESS, sid) &&
           InitializeSecurityDescriptor(&made->descriptor, SECURITY_DESCRIPTOR_REVISION) &&
           SetSecurityDescriptorDacl(&made->descriptor, TRUE, &made->acl, FALSE) &&
           SetSecurityDescriptorControl(&made->descriptor, SE_DACL_PROTECTED, SE_DACL_PROTECTED);
}

static BOOL CALLBACK prepare(INIT_ONCE *once, void *parameter, void **context)
{
    (void)once, (void)parameter, (void)context;
    HANDLE token = NULL;
    DWORD size;
    bool ok = (OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) &&
               GetTokenInformation(token, TokenUser, &user, sizeof user, &size) &&
               describe(&for_file, 0) &&
               describe(&for_folder, OBJECT_INHERIT_ACE | CONTAINER_INHERIT_ACE)) ||
              windows_fail();
    native_close(token);
    return ok;
}

static bool is_prepared(void)
{
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    return InitOnceExecuteOnce(&once, prepare, NULL, NULL);
}

bool security_for(int mode, void **descriptor)
{
    *descriptor = mode == FS_PRIVATE          ? &for_file.descriptor
                  : mode == FS_PRIVATE_FOLDER ? &for_folder.descriptor
                                              : NULL;
    return !*descriptor || is_prepared();
}

/* The system and its administrators can take any file, as root can. The last two mean the owner. */
static bool is_trusted(PSID sid)
{
    return EqualSid(sid, user.token.User.Sid) || IsWellKnownSid(sid, WinLocalSystemSid) ||
           IsWellKnownSid(sid, WinBuiltinAdministratorsSid) ||
           IsWellKnownSid(sid, WinCreatorOwnerSid) || IsWellKnownSid(sid, WinCreatorOwnerRightsSid);
}

static bool is_private(HANDLE file)
{
    PSID owner;
    ACL *acl;
    void *descriptor;
    if (!is_prepared() || GetSecurityInfo(file, SE_FILE_OBJECT,
                                          OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION,
                                          &owner, NULL, &acl, NULL, &descriptor) != ERROR_SUCCESS)
        return false;
    /* With no list, as on FAT, everyone has access. An owner can always change the list. */
    bool is_private = acl && owner && is_trusted(owner);
    ACCESS_ALLOWED_ACE *entry;
    for (DWORD i = 0; is_private && GetAce(acl, i, (void **)&entry); i++)
        is_private =
            entry->Header.AceType == ACCESS_DENIED_ACE_TYPE ||
            (entry->Header.AceType == ACCESS_ALLOWED_ACE_TYPE && is_trusted(&entry->SidStart));
    LocalFree(descriptor);
    return is_private;
}

bool fs_is_private(int fd)
{
    return is_private(native_handle(fd));
}

/* SetSecurityInfo also changes what the files in a folder have inherited. It has to: anyone may
 * pass through a folder that is closed to them. Wine's adds the entries of the folder above,
 * unasked. */
static void close_to_others(HANDLE file, struct owner_only *made)
{
    if (is_under_wine())
        SetKernelObjectSecurity(file, DACL_SECURITY_INFORMATION, &made->descriptor);
    else
        SetSecurityInfo(file, SE_FILE_OBJECT,
                        DACL_SECURITY_INFORMATION | PROTECTED_DACL_SECURITY_INFORMATION, NULL, NULL,
                        &made->acl, NULL);
}

void fs_make_private(int folder, const char *path)
{
    HANDLE file = native_open(
        folder, path, &(struct opening){ .access = READ_CONTROL | WRITE_DAC, .way = FS_FOLLOW });
    struct fs_info info;
    if (file && is_prepared() && !is_private(file) && native_info(file, &info))
        close_to_others(file, info.type == FS_TYPE_FOLDER ? &for_folder : &for_file);
    native_close(file);
}

static bool is_everyone(PSID sid)
{
    return IsWellKnownSid(sid, WinWorldSid) || IsWellKnownSid(sid, WinBuiltinUsersSid) ||
           IsWellKnownSid(sid, WinAuthenticatedUserSid) || IsWellKnownSid(sid, WinInteractiveSid);
}

/* As C:\Windows\Temp and C:\Users\Public are. That everyone may write says little by itself, since
 * every folder on a second drive inherits that. */
bool fs_is_public(const char *path)
{
    HANDLE folder =
        native_open(FS_CWD, path, &(struct opening){ .access = READ_CONTROL, .way = FS_FOLLOW });
    ACL *acl = NULL;
    void *descriptor = NULL;
    if (folder)
        GetSecurityInfo(folder, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL, &acl, NULL,
                        &descriptor);
    native_close(folder);
    bool anyone_adds = false, creators_own = false;
    ACCESS_ALLOWED_ACE *entry;
    for (DWORD i = 0; acl && GetAce(acl, i, (void **)&entry); i++) {
        if (entry->Header.AceType != ACCESS_ALLOWED_ACE_TYPE ||
            (entry->Header.AceFlags & INHERITED_ACE))
            continue;
        anyone_adds |= (entry->Mask & FILE_ADD_FILE) && is_everyone(&entry->SidStart);
        creators_own |= IsWellKnownSid(&entry->SidStart, WinCreatorOwnerSid);
    }
    LocalFree(descriptor);
    return anyone_adds && creators_own;
}
