/* What libmicrohttpd's configure would find, without HTTPS, on the systems that a release is for.
 */
#define _GNU_SOURCE 1
#define _MHD_EXTERN extern
#define _MHD_NORETURN _Noreturn
#define _MHD_static_inline static inline
#define HAVE_ASSERT 1
#define HAVE_CALLOC 1
#define HAVE_C_ALIGNOF 1
#define HAVE_C_VARARRAYS 1
#define HAVE_ERRNO_H 1
#define HAVE_FCNTL_H 1
#define HAVE_GETSOCKNAME 1
#define HAVE_INET6 1
#define HAVE_INTTYPES_H 1
#define HAVE_LIMITS_H 1
#define HAVE_MESSAGES 1
#define HAVE_POLL 1
#define HAVE_REAL_BOOL 1
#define HAVE_SNPRINTF 1
#define HAVE_STDALIGN_H 1
#define HAVE_STDBOOL_H 1
#define HAVE_STDDEF_H 1
#define HAVE_STDINT_H 1
#define HAVE_STDIO_H 1
#define HAVE_STDLIB_H 1
#define HAVE_STRING_H 1
#define HAVE_SYS_STAT_H 1
#define HAVE_SYS_TIME_H 1
#define HAVE_SYS_TYPES_H 1
#define HAVE_TIME_H 1
#define HAVE_UNISTD_H 1
#define HAVE___FUNC__ 1
#define INLINE_FUNC 1
#define MHD_NO_THREAD_NAMES 1
#define MHD_USE_GETSOCKNAME 1
#define SIZEOF_SIZE_T 8
#define SIZEOF_UINT64_T 8
#define SIZEOF_UNSIGNED_INT 4
#define SIZEOF_UNSIGNED_LONG_LONG 8

#ifdef _WIN32
#define _MHD_ITC_SOCKETPAIR 1
#define HAVE_W32_GMTIME_S 1
#define HAVE_WINDOWS_H 1
#define HAVE_WINSOCK2_H 1
#define HAVE_WS2TCPIP_H 1
#define MHD_USE_W32_THREADS 1
#define MINGW 1
#define SIZEOF_STRUCT_TIMEVAL_TV_SEC 4
#define WINDOWS 1
#else
#define HAVE_ARPA_INET_H 1
#define HAVE_CLOCK_GETTIME 1
#define HAVE_GMTIME_R 1
#define HAVE_NETINET_IN_H 1
#define HAVE_NETINET_TCP_H 1
#define HAVE_POLL_H 1
#define HAVE_PREAD 1
#define HAVE_PTHREAD_H 1
#define HAVE_PTHREAD_SIGMASK 1
#define HAVE_SENDMSG 1
#define HAVE_SIGNAL_H 1
#define HAVE_SYSCONF 1
#define HAVE_SYS_MMAN_H 1
#define HAVE_SYS_SELECT_H 1
#define HAVE_SYS_SOCKET_H 1
#define HAVE_WRITEV 1
#define MHD_USE_POSIX_THREADS 1
#define SIZEOF_STRUCT_TIMEVAL_TV_SEC 8
#endif

#ifdef __linux__
#define _MHD_ITC_EVENTFD 1
#define EPOLL_SUPPORT 1
#define HAVE_ACCEPT4 1
#define HAVE_EPOLL_CREATE1 1
#define HAVE_LINUX_SENDFILE 1
#define HAVE_LISTEN_SHUTDOWN 1
#define HAVE_SOCK_NONBLOCK 1
#define HAVE_SYS_EVENTFD_H 1
#define LINUX 1
#endif

#ifdef __APPLE__
#define _MHD_ITC_PIPE 1
#define HAVE_STRUCT_SOCKADDR_IN6_SIN6_LEN 1
#define HAVE_STRUCT_SOCKADDR_IN_SIN_LEN 1
#define OSX 1
#endif
