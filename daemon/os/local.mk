# A library of its own, so that the POSIX back end is compiled without the C library's extensions.
noinst_LIBRARIES += daemon/libos.a
daemon_libos_a_CPPFLAGS = $(OS_CPPFLAGS) $(LIBC_CPPFLAGS) $(SYSTEMD_CFLAGS) -I$(srcdir)/daemon
daemon_libos_a_SOURCES = \
	daemon/os/child.h \
	daemon/os/clock.h \
	daemon/os/console.h \
	daemon/os/desktop.h \
	daemon/os/endian.h \
	daemon/os/fs.h \
	daemon/os/heap.h \
	daemon/os/lock.h \
	daemon/os/notifier.h \
	daemon/os/printf.h \
	daemon/os/process.h \
	daemon/os/resident.h \
	daemon/os/ranks.h \
	daemon/os/service.h \
	daemon/os/signals.h \
	daemon/os/socket.h \
	daemon/os/thread.h \
	daemon/os/waker.h \
	daemon/os/path.c daemon/os/path.h \
	daemon/os/ranks.c

if OS_WINDOWS
daemon_libos_a_SOURCES += \
	daemon/os/windows/background.c \
	daemon/os/windows/child.c \
	daemon/os/windows/clock.c \
	daemon/os/windows/console.c \
	daemon/os/windows/desktop.c \
	daemon/os/windows/fs.c \
	daemon/os/windows/fs_entries.c \
	daemon/os/windows/fs_info.c \
	daemon/os/windows/fs_links.c \
	daemon/os/windows/fs_lock.c \
	daemon/os/windows/fs_lock.h \
	daemon/os/windows/fs_names.c \
	daemon/os/windows/fs_native.c \
	daemon/os/windows/fs_native.h \
	daemon/os/windows/fs_private.c \
	daemon/os/windows/fs_private.h \
	daemon/os/windows/fs_yield.c \
	daemon/os/windows/fs_yield.h \
	daemon/os/windows/heap.c \
	daemon/os/windows/holder.c \
	daemon/os/windows/libc.c \
	daemon/os/windows/libc.h \
	daemon/os/windows/lock.c \
	daemon/os/windows/notifier.c \
	daemon/os/windows/notifier_listener.c \
	daemon/os/windows/notifier_listener.h \
	daemon/os/windows/process.c \
	daemon/os/windows/resident.c \
	daemon/os/windows/signals.c \
	daemon/os/windows/socket.c \
	daemon/os/windows/spawn.c \
	daemon/os/windows/spawn.h \
	daemon/os/windows/streams.h \
	daemon/os/windows/thread.c \
	daemon/os/windows/timeout.h \
	daemon/os/windows/waker.c \
	daemon/os/windows/windows.c \
	daemon/os/windows/windows.h \
	protocol/windows.h \
	daemon/os/posix/service.c
else
daemon_libos_a_SOURCES += \
	daemon/os/unix/child.c \
	daemon/os/unix/clock.c \
	daemon/os/unix/console.c \
	daemon/os/unix/desktop.c \
	daemon/os/unix/fs.c \
	daemon/os/unix/heap.c \
	daemon/os/unix/interfaces.c \
	daemon/os/unix/lock.c \
	daemon/os/unix/process.c \
	daemon/os/unix/signals.c \
	daemon/os/unix/socket.c \
	daemon/os/unix/thread.c \
	daemon/os/unix/unix.h \
	daemon/os/unix/waker.c
if OS_LINUX
daemon_libos_a_SOURCES += \
	daemon/os/linux/cgroup.c \
	daemon/os/linux/cgroup.h \
	daemon/os/linux/fs.c \
	daemon/os/linux/heap.c \
	daemon/os/linux/holder.c \
	daemon/os/linux/notifier.c \
	daemon/os/linux/process.c \
	daemon/os/linux/resident.c \
	daemon/os/linux/service.c \
	daemon/os/linux/socket.c \
	daemon/os/linux/thread.c
else
daemon_libos_a_SOURCES += \
	daemon/os/posix/fs.c \
	daemon/os/posix/heap.c \
	daemon/os/posix/notifier.c \
	daemon/os/posix/process.c \
	daemon/os/posix/resident.c \
	daemon/os/posix/service.c \
	daemon/os/posix/socket.c \
	daemon/os/posix/thread.c
endif
endif
